#include "tool/grep/posix_syntax.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/utf8.h"

#define NO_ATOM SIZE_MAX

/* As in glibc, which leaves out the no-break spaces. */
#define BLANKS "\\t \\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200a}\\x{205f}\\x{3000}"
#define SPACES BLANKS "\\x0b\\f\\r\\x{2028}\\x{2029}"

/* glibc counts digits outside ASCII as letters. These are the Arabic, Hindi, Thai and wide ones. */
#define OTHER_DIGITS \
    "\\x{660}-\\x{669}\\x{6f0}-\\x{6f9}\\x{966}-\\x{96f}\\x{e50}-\\x{e59}\\x{ff10}-\\x{ff19}"

enum {
    MAX_GROUP_DEPTH = 200,
};

struct translation {
    const uint8_t *at, *end;
    bool is_basic, ignore_case;
    struct buffer *out;
    size_t atom;      /* where in `out` the thing that a quantifier would repeat starts */
    bool needs_group; /* PCRE2 would misread a quantifier right after it */
    size_t groups[MAX_GROUP_DEPTH];
    size_t depth;
    const char *fault;
};

static bool looks_at(const struct translation *self, const char *text)
{
    return bytes_start_with(bytes_of(self->at, (size_t)(self->end - self->at)), text);
}

static bool take(struct translation *self, const char *text)
{
    bool is_there = looks_at(self, text);
    self->at += is_there ? strlen(text) : 0;
    return is_there;
}

/* One that needs a backslash in the basic syntax, and none in the extended one. */
static bool take_operator(struct translation *self, char symbol)
{
    return take(self, (char[]){'\\', symbol, '\0'} + !self->is_basic);
}

static void copy_character(struct translation *self)
{
    size_t length = MAX(utf8_length(self->at, self->end), 1);
    if (*self->at < 0x80 && ispunct(*self->at))
        buffer_append_byte(self->out, '\\');
    buffer_append(self->out, self->at, length);
    self->at += length;
}

static void begin_atom(struct translation *self, const char *text, bool needs_group)
{
    self->atom = self->out->size;
    self->needs_group = needs_group;
    buffer_append_string(self->out, text);
}

/* In POSIX, a+? is (a+)?. One that follows nothing is dropped, as GNU grep does. */
static void repeat(struct translation *self, const char *quantifier)
{
    static const char opening[] = "(?:";
    struct buffer *out = self->out;
    if (self->atom == NO_ATOM)
        return;
    if (self->needs_group && buffer_reserve(out, strlen(opening))) {
        uint8_t *atom = out->data + self->atom;
        memmove(atom + strlen(opening), atom, out->size - self->atom);
        memcpy(atom, opening, strlen(opening));
        out->size += strlen(opening);
        buffer_append_byte(out, ')');
    }
    buffer_append_string(out, quantifier);
    self->needs_group = true;
}

static int count_digits(struct translation *self)
{
    int count = 0;
    for (; self->at < self->end && isdigit(*self->at); self->at++)
        count++;
    return count;
}

/* In the extended syntax, a brace that starts no interval is plain text. */
static bool take_interval(struct translation *self)
{
    const uint8_t *start = self->at;
    if (!take_operator(self, '{'))
        return false;
    const uint8_t *bounds = self->at;
    bool has_minimum = count_digits(self) > 0;
    if (take(self, ","))
        count_digits(self);
    int length = (int)(self->at - bounds);
    if (length == 0 || !take_operator(self, '}')) {
        self->fault = self->is_basic ? "\\{ starts no interval such as \\{1,3\\}" : NULL;
        self->at = start;
        return false;
    }
    SCOPED(buffer_free) struct buffer interval = buffer_empty(SIZE_MAX);
    buffer_printf(&interval, "{%s%.*s}", has_minimum ? "" : "0", length, bounds);
    repeat(self, buffer_string(&interval));
    return true;
}

static bool take_quantifier(struct translation *self)
{
    if (self->is_basic && self->atom == NO_ATOM)
        return false;
    const char *quantifier = take(self, "*")            ? "*"
                             : take_operator(self, '+') ? "+"
                             : take_operator(self, '?') ? "?"
                                                        : NULL;
    if (quantifier)
        repeat(self, quantifier);
    return quantifier || take_interval(self);
}

/*
 * PCRE2's own classes differ from grep's, and the JIT of 10.42 gets some pairs of them wrong. None
 * of these has a line break, since many lines are searched at once.
 */
static void copy_class(struct translation *self, struct bytes name)
{
    static const char *const classes[][2] = {
        {"alnum", "\\p{L}\\p{Nl}\\p{Nd}"},
        {"alpha", "\\p{L}\\p{Nl}" OTHER_DIGITS},
        {"blank", BLANKS},
        {"cntrl", "\\x00-\\t\\x0b-\\x1f\\x7f-\\x9f\\x{2028}\\x{2029}"},
        {"digit", "0-9"},
        {"graph", "!-~\\xa0-\\x{167f}\\x{1681}-\\x{1fff}\\x{2007}\\x{200b}-\\x{2027}"
                  "\\x{202a}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{10ffff}"},
        {"lower", "\\p{Ll}"},
        {"print", " -~\\xa0-\\x{2027}\\x{202a}-\\x{10ffff}"},
        {"punct", "\\p{P}\\p{S}\\p{M}\\p{No}\\xa0"},
        {"space", SPACES},
        {"upper", "\\p{Lu}"},
        {"xdigit", "0-9A-Fa-f"},
    };
    bool is_cased =
        bytes_equal(name, bytes_of_string("lower")) || bytes_equal(name, bytes_of_string("upper"));
    name = is_cased && self->ignore_case ? bytes_of_string("alpha") : name;
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (bytes_equal(name, bytes_of_string(classes[i][0]))) {
            buffer_append_string(self->out, classes[i][1]);
            return;
        }
    }
    self->fault = "it names an unknown [:class:]";
}

/* [.a.] and [=a=] are that character. */
static void copy_bracket_item(struct translation *self)
{
    const uint8_t *start = self->at;
    if (!take(self, "[:") && !take(self, "[.") && !take(self, "[=")) {
        copy_character(self);
        return;
    }
    const uint8_t closing[] = {start[1], ']'};
    const uint8_t *end = memmem(self->at, (size_t)(self->end - self->at), closing, sizeof closing);
    if (end && start[1] == ':')
        copy_class(self, bytes_of(self->at, (size_t)(end - self->at)));
    else if (end && self->at + utf8_length(self->at, end) == end)
        copy_character(self);
    else
        self->fault = "it has a bad [: :], [. .] or [= =]";
    self->at = end ? end + sizeof closing : self->end;
}

/* A backslash is no escape here, and a ] that comes first does not close. */
static void copy_bracket(struct translation *self)
{
    const uint8_t *start = self->at;
    begin_atom(self, take(self, "^") ? "[^\\n" : "[", false);
    while (self->at < self->end) {
        copy_bracket_item(self);
        if (!looks_at(self, "-]") && take(self, "-") && self->at < self->end) {
            buffer_append_byte(self->out, '-');
            copy_bracket_item(self);
        }
        if (take(self, "]")) {
            if (self->at - start > 3 && start[0] == ':' && self->at[-2] == ':')
                self->fault = "a class is written [[:space:]], not [:space:]";
            buffer_append_byte(self->out, ']');
            return;
        }
    }
    self->fault = "a [ is not closed";
}

static void copy_escape(struct translation *self)
{
    static const char *const escapes[UINT8_MAX + 1] = {
        ['w'] = "\\w",
        ['W'] = "[^\\w\\n]",
        ['s'] = ("[" SPACES "]"),
        ['S'] = ("[^\\n" SPACES "]"),
        ['d'] = "[0-9]",
        ['D'] = "[^0-9\\n]",
        ['t'] = "\\t",
        ['b'] = "\\b",
        ['B'] = "\\B",
        ['<'] = "\\b(?=\\w)",
        ['`'] = "^",
        ['\''] = "$",
        ['>'] = "\\b(?<=\\w)",
    };
    if (self->at == self->end) {
        self->fault = "it ends in a backslash";
    } else if (escapes[*self->at]) {
        begin_atom(self, escapes[*self->at], strchr("bB<>`'", *self->at));
        self->at++;
    } else if (*self->at >= '1' && *self->at <= '9') {
        begin_atom(self, (char[]){'\\', 'g', '{', (char)*self->at++, '}', '\0'}, false);
    } else {
        begin_atom(self, "", false);
        copy_character(self);
    }
}

static bool take_group_operator(struct translation *self)
{
    if (take_operator(self, '(')) {
        if (self->depth == MAX_GROUP_DEPTH)
            self->fault = "its groups are nested too deeply";
        else
            self->groups[self->depth++] = self->out->size;
        buffer_append_byte(self->out, '(');
        self->atom = NO_ATOM;
    } else if (take_operator(self, '|')) {
        buffer_append_byte(self->out, '|');
        self->atom = NO_ATOM;
    } else if ((self->is_basic || self->depth > 0) && take_operator(self, ')')) {
        begin_atom(self, ")", false);
        if (self->depth == 0)
            self->fault = "a \\) closes no group";
        else
            self->atom = self->groups[--self->depth];
    } else {
        return false;
    }
    return true;
}

/* In the basic syntax, ^ and $ are anchors only at the ends of a branch. */
static bool take_anchor(struct translation *self)
{
    bool starts_branch = self->atom == NO_ATOM &&
                         (self->out->size == 0 || self->out->data[self->out->size - 1] != '^');
    if ((!self->is_basic || starts_branch) && take(self, "^")) {
        begin_atom(self, "^", true);
        self->atom = self->is_basic ? NO_ATOM : self->atom;
        return true;
    }
    bool ends_branch =
        self->at + 1 == self->end || looks_at(self, "$\\)") || looks_at(self, "$\\|");
    if ((!self->is_basic || ends_branch) && take(self, "$")) {
        begin_atom(self, "$", true);
        return true;
    }
    return false;
}

static void translate_next(struct translation *self)
{
    if (take_quantifier(self) || take_group_operator(self) || take_anchor(self))
        return;
    if (take(self, "[")) {
        copy_bracket(self);
    } else if (take(self, "\\")) {
        copy_escape(self);
    } else if (take(self, ".")) {
        begin_atom(self, ".", false);
    } else {
        begin_atom(self, "", false);
        copy_character(self);
    }
}

const char *posix_syntax_translate(struct bytes pattern, enum pattern_syntax syntax,
                                   bool ignore_case, struct buffer *out)
{
    if (syntax == SYNTAX_PERL) {
        buffer_append(out, pattern.data, pattern.size);
        return NULL;
    }
    struct translation self = {
        pattern.data, pattern.data + pattern.size, syntax == SYNTAX_BASIC, ignore_case, out,
        NO_ATOM};
    while (self.at < self.end && !self.fault && !out->failed)
        (syntax == SYNTAX_FIXED ? copy_character : translate_next)(&self);
    return !self.fault && self.depth > 0 ? "a ( is not closed" : self.fault;
}
