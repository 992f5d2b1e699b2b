#include "tool/grep/pattern.h"

#include "base/bounds.h"
#include "tool/grep/posix_syntax.h"

#define FIRST_STACK_SIZE (32 * KIB)
#define MAX_STACK_SIZE (64 * MIB)
#define MAX_STEPS 10000000 /* from one starting position */

static bool join_patterns(const struct word_list *texts, enum pattern_syntax syntax,
                          bool ignore_case, struct buffer *out)
{
    size_t count = 0;
    for (size_t i = 0; i < texts->count; i++) {
        for (const char *line = texts->all[i], *end; line; line = *end != '\0' ? end + 1 : NULL) {
            end = strchrnul(line, '\n');
            if (count++ > 0)
                buffer_append_byte(out, '|');
            const char *fault = posix_syntax_translate(bytes_of(line, (size_t)(end - line)), syntax,
                                                       ignore_case, out);
            if (fault)
                return complain("the pattern '%s' is bad: %s; -F takes it as plain text",
                                texts->all[i], fault);
        }
    }
    return syntax != SYNTAX_PERL || count == 1 || complain("-P takes only one pattern");
}

static pcre2_code *compile(struct buffer *source, bool ignore_case, int *error)
{
    pcre2_compile_context *context = allocated(pcre2_compile_context_create(NULL));
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_MULTILINE |
                       PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)buffer_string(source), source->size,
                      options | (ignore_case ? PCRE2_CASELESS : 0), error, &offset, context);
    pcre2_compile_context_free(context);
    need_memory(!source->failed);
    return code;
}

static const char *describe(int error, char text[ERROR_PART_SIZE])
{
    pcre2_get_error_message(error, (PCRE2_UCHAR *)text, ERROR_PART_SIZE);
    return text;
}

bool pattern_compile(struct pattern *pattern, const struct word_list *texts,
                     const struct invocation *invocation)
{
    *pattern = (struct pattern){.needs_single_lines = invocation->is_perl};
    if (invocation->is_extended + invocation->is_fixed + invocation->is_perl > 1)
        return complain("give only one of -E, -F and -P");
    enum pattern_syntax syntax = invocation->is_extended ? SYNTAX_EXTENDED
                                 : invocation->is_fixed  ? SYNTAX_FIXED
                                 : invocation->is_perl   ? SYNTAX_PERL
                                                         : SYNTAX_BASIC;
    /* (?| numbers the groups of each pattern from 1. */
    bool is_wrapped = invocation->wants_words || syntax != SYNTAX_PERL;
    SCOPED(buffer_free) struct buffer source = buffer_empty(SIZE_MAX);
    buffer_printf(&source, "%s%s", invocation->wants_words ? "(?<!\\w)" : "",
                  is_wrapped ? "(?|" : "");
    if (!join_patterns(texts, syntax, invocation->ignore_case, &source))
        return false;
    buffer_printf(&source, "%s%s", is_wrapped ? ")" : "", invocation->wants_words ? "(?!\\w)" : "");

    int error;
    char text[ERROR_PART_SIZE];
    pattern->code = compile(&source, invocation->ignore_case, &error);
    if (!pattern->code)
        return complain("the pattern is bad: %s", describe(error, text));
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE); /* without it, matching is only slower */
    return true;
}

void pattern_free(struct pattern *pattern)
{
    pcre2_code_free(pattern->code);
}

void matcher_open(struct matcher *matcher, const struct pattern *pattern)
{
    *matcher = (struct matcher){
        pattern, allocated(pcre2_match_data_create(1, NULL)),
        allocated(pcre2_match_context_create(NULL)),
        pcre2_jit_stack_create(FIRST_STACK_SIZE, MAX_STACK_SIZE, NULL), /* NULL without a JIT */
    };
    pcre2_set_match_limit(matcher->context, MAX_STEPS);
    pcre2_set_heap_limit(matcher->context, MAX_STACK_SIZE / KIB);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
}

void matcher_close(struct matcher *matcher)
{
    pcre2_jit_stack_free(matcher->stack);
    pcre2_match_context_free(matcher->context);
    pcre2_match_data_free(matcher->data);
}

bool matcher_find(struct matcher *matcher, struct bytes text, size_t offset, struct bytes *match)
{
    int result = pcre2_match(matcher->pattern->code, text.data, text.size, offset, 0, matcher->data,
                             matcher->context);
    if (result < 0) {
        matcher->error = result != PCRE2_ERROR_NOMATCH ? result : matcher->error;
        return false;
    }
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(matcher->data);
    *match = bytes_of(text.data + ends[0], ends[1] > ends[0] ? ends[1] - ends[0] : 0);
    return true;
}

bool matcher_find_line(struct matcher *matcher, struct bytes lines, size_t offset,
                       struct bytes *line)
{
    bool is_single = matcher->pattern->needs_single_lines;
    const uint8_t *end = lines.data + lines.size;
    while (offset <= lines.size && matcher->error == 0) {
        const uint8_t *from = lines.data + offset;
        struct bytes match = bytes_of(from, 0);
        if (!is_single && !matcher_find(matcher, lines, offset, &match))
            return false;
        const uint8_t *before = memrchr(from, '\n', (size_t)(match.data - from));
        const uint8_t *after = memchr(match.data, '\n', (size_t)(end - match.data));
        from = before ? before + 1 : from;
        after = after ? after : end;
        *line = bytes_of(from, (size_t)(after - from));
        /* A range that starts with a tab can take a match past the end of its line. */
        if ((!is_single && match.data + match.size <= after) ||
            matcher_find(matcher, *line, 0, &match))
            return true;
        offset = (size_t)(after - lines.data) + 1;
    }
    return false;
}

void matcher_complain(const struct matcher *matcher, const char *path)
{
    char text[ERROR_PART_SIZE];
    complain("%s: the pattern backtracks too much (%s), so the search ends here; avoid a repeat "
             "within a repeat, such as (a+)+",
             path, describe(matcher->error, text));
}
