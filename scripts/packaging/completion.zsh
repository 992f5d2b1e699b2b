#compdef corefs corefs-tool
# The names of the -o options come from --help, so they cannot go stale.

local program=$words[1] state line context state_descr
local -A opt_args
local -a names common=(
    '*-o[set options]:option:->option'
    '(- *)'{-h,--help}'[show help]'
    '(- *)'{-V,--version}'[show the version]'
)
local json='--json[write JSON]'

if [[ $service == corefs ]]; then
    _arguments -s $common {-f,--foreground}'[stay in the foreground]' \
        {-d,--debug}'[trace every request]' {-u,--unmount}'[unmount]' \
        '1:source:_files' '2:mount point:_files -/'
elif ((CURRENT == 2)); then
    _arguments $common '1:command:(ls cat extract grep text verify diff conflicts show refs data)'
else
    shift words
    ((CURRENT--))
    case $words[1] in
    ls) common+=({-l,--long}'[show details]' {-R,--recursive}'[show every path]') ;;
    extract)
        common+=({-f,--force}'[replace files]' {-k,--keep}'[pass over files that exist]'
            '--flat[put all files into one folder]')
        ;;
    grep)
        common+=($json {-E,--extended-regexp}'[an extended regular expression]'
            {-F,--fixed-strings}'[plain text]' {-P,--perl-regexp}'[the syntax of PCRE2]'
            '*'{-e,--regexp}'[a pattern]:pattern:' {-i,--ignore-case}'[ignore letter case]'
            {-w,--word-regexp}'[match whole words]' {-l,--files-with-matches}'[print only paths]'
            {-c,--count}'[count the lines]' {-n,--line-number}'[number the lines]'
            '--no-filename[leave out the paths]' {-r,--recursive}'[no effect]'
            '*--include[search only such files]:glob:')
        ;;
    text) common+=($json '*--language[give only this language]:language:') ;;
    diff)
        common+=($json '--mod[compare a mod with its game]' '--stat[count the changes of each file]'
            '--labels[name elements by their identity]')
        ;;
    data) common+=($json '--fetch[download what is lacking]') ;;
    verify | conflicts | refs) common+=($json) ;;
    esac
    _arguments -s $common '*:file:_files'
fi

[[ $state == option ]] || return
compset -P '*,'
if compset -P '(data|base|mod|oodle)='; then
    _files
elif compset -P 'views='; then
    _values -s : view raw json text media meta resolved
elif compset -P 'names='; then
    compadd id title
else
    names=(${(f)"$($program --help | sed -n 's/^  -o \([a-z_]*=\?\).*/\1/p')"})
    compadd -S '' -a names
fi
