# shellcheck shell=bash
# Completion for corefs and corefs-tool. The options come from --help, so they cannot go stale.

_corefs_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# $2 is the list of options so far. Bash replaces only what follows its last = or colon.
_corefs_option() {
    local option=${2##*,} kept=${2%"${2##*[,=:]}"} last=${2##*[,=:]}
    kept=${kept##*[=:]}
    case $option in
    data=* | base=* | mod=* | oodle=*)
        compopt -o filenames 2>/dev/null
        _corefs_offer -f -- "$last"
        ;;
    views=*) _corefs_offer -W "raw json text media meta resolved" -- "$last" ;;
    names=*) _corefs_offer -W "id title" -- "$last" ;;
    *=*) ;;
    *)
        compopt -o nospace 2>/dev/null
        _corefs_offer -P "$kept" -W "$("$1" --help | sed -n 's/^  -o \([a-z_]*=\?\).*/\1/p')" \
            -- "$last"
        ;;
    esac
}

_corefs() {
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##* } help=()
    COMPREPLY=()
    compopt +o default 2>/dev/null
    if [[ ${line%"$word"} =~ \ -o\ +$ ]]; then
        _corefs_option "$1" "$word"
    elif [[ $word == -* ]]; then
        [[ $1 == *corefs-tool && $line =~ ^[^\ ]+\ +([a-z]+)\  ]] && help=("${BASH_REMATCH[1]}")
        _corefs_offer -W "-o $("$1" "${help[@]}" --help |
            sed -n 's/^  \(-.,\|   \) \(--[a-z-]*\).*/\2/p')" -- "$word"
    elif [[ $1 == *corefs-tool && $COMP_CWORD == 1 ]]; then
        _corefs_offer -W "$("$1" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')" -- "$word"
    else
        compopt -o default 2>/dev/null
    fi
}

complete -F _corefs corefs corefs-tool
