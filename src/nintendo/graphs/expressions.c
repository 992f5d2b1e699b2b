/*
 * Offsets count from the magic, and strings from the section's own pool.
 *
 *     "EXB ", u32 version, 16 bytes, u32 offsets of the expressions, instructions, signatures,
 *     constants and strings. The first three start with a u32 count.
 *
 *     expression   s32 first set-up instruction, u32 count, u32 first main one, u32 count, 8 bytes,
 *                  u16 type of the result, u16 of the argument. Version 1 lacks the counts.
 *     instruction  u8 operation, u8 type, u8 kinds of A and B, u16 A, u16 B
 *     call         u8 operation, u8 type, u16 offset in global memory, u32 signature
 */
#include "nintendo/graphs/expressions.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "format/document_errors.h"
#include "text/decimal.h"
#include "text/text.h"

enum field {
    VERSION = 0x04,
    EXPRESSIONS = 0x18,
    INSTRUCTIONS = 0x1C,
    SIGNATURES = 0x20,
    CONSTANTS = 0x24,
    STRINGS = 0x28,
};

/* As version 3 numbers them. The earlier ones lack TYPE_UINT. */
enum type {
    TYPE_BOOL = 2,
    TYPE_INT,
    TYPE_UINT,
    TYPE_FLOAT,
    TYPE_STRING,
    TYPE_VECTOR,
};

enum operation {
    OP_END = 1,
    OP_NEGATE = 3,
    OP_NOT = 4,
    OP_INCREMENT = 10,
    OP_DECREMENT = 11,
    OP_SCALE = 12,
    OP_SHRINK = 13,
    OP_CALL = 27,
    OP_JUMP_IF_FALSE = 28,
    OP_JUMP = 29,
};

enum operand_kind {
    OPERAND_IMMEDIATE = 0,
    OPERAND_STRING = 1,
    OPERAND_CONSTANT = 3,
    OPERAND_CONSTANT_STRING = 4,
    OPERAND_OUTPUT = 9,
};

enum {
    INSTRUCTION_SIZE = 8,
    COMPONENT_FLAG = 0x8000,
    LAST_VERSION = 3,
};

static const char *const type_names[] = {"none", "caller", "bool",   "int",
                                         "uint", "float",  "string", "vec3"};

static const char *const operators[] = {
    NULL,  "end", "=",   "neg", "not", "+=",  "-=", "*=",   "/=", "%=",
    "inc", "dec", "*=s", "/=s", "<<=", ">>=", "<",  "<=",   ">",  ">=",
    "==",  "!=",  "&=",  "^=",  "|=",  "&&",  "||", "call", "jz", "jmp",
};

static const char *const memories[] = {
    [2] = "global",       [5] = "result", [6] = "argument", [7] = "local",
    [8] = "local_string", [9] = "output", [10] = "input",
};

struct section {
    struct document *document;
    uint64_t start;
    uint32_t version;
    struct buffer line;
};

static uint64_t locate(const struct section *section, enum field field)
{
    return section->start + document_u32(section->document, section->start + field);
}

static struct bytes pool_string(const struct section *section, uint32_t offset)
{
    return document_string(section->document, locate(section, STRINGS) + offset);
}

static unsigned type_of(const struct section *section, unsigned stored)
{
    return stored + (section->version < LAST_VERSION && stored >= TYPE_UINT);
}

/* A whole number gets a point, as in C. */
static void append_float(struct buffer *line, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    char text[DECIMAL_SIZE + 1];
    *decimal_float(text, bits, FLOAT_32) = '\0';
    buffer_append_string(line, text);
    if (text[strspn(text, "-0123456789")] == '\0')
        buffer_append_string(line, ".0");
}

static void append_integer(struct buffer *line, unsigned type, uint32_t value)
{
    if (type == TYPE_BOOL)
        buffer_append_string(line, value != 0 ? "true" : "false");
    else
        buffer_printf(line, "%" PRId64, type == TYPE_INT ? (int64_t)(int32_t)value : value);
}

static void append_constant(struct section *section, unsigned type, uint64_t at)
{
    struct buffer *line = &section->line;
    if (type == TYPE_FLOAT) {
        append_float(line, document_f32(section->document, at));
    } else if (type == TYPE_VECTOR) {
        for (uint64_t i = 0; i < 3; i++) {
            buffer_append_string(line, i == 0 ? "(" : ", ");
            append_float(line, document_f32(section->document, at + 4 * i));
        }
        buffer_append_byte(line, ')');
    } else {
        append_integer(line, type, document_u32(section->document, at));
    }
}

/* Of a float in a node's input or output, bits 8-14 may be the offset of a vector's component. */
static bool append_memory(struct buffer *line, unsigned type, unsigned kind, unsigned value)
{
    if (kind >= COUNT_OF(memories) || !memories[kind])
        return false;
    if (kind < OPERAND_OUTPUT || type != TYPE_FLOAT || !(value & COMPONENT_FLAG)) {
        buffer_printf(line, "%s[%u]", memories[kind], value);
        return true;
    }
    unsigned offset = (value & ~(unsigned)COMPONENT_FLAG) >> 8;
    if (offset > 8 || offset % 4 != 0)
        return false;
    buffer_printf(line, "%s[%u].%c", memories[kind], value & UINT8_MAX, "xyz"[offset / 4]);
    return true;
}

/* `operand` is 0 for A and 1 for B. */
static void append_operand(struct section *section, uint64_t instruction, unsigned operand,
                           unsigned type)
{
    struct document *document = section->document;
    struct buffer *line = &section->line;
    unsigned kind = document_u8(document, instruction + 2 + operand);
    uint16_t value = document_u16(document, instruction + 4 + 2 * operand);
    uint64_t constant = locate(section, CONSTANTS) + value;
    buffer_append_byte(line, ' ');
    if (kind == OPERAND_IMMEDIATE && type == TYPE_FLOAT)
        append_float(line, value);
    else if (kind == OPERAND_IMMEDIATE)
        append_integer(line, type, value);
    else if (kind == OPERAND_STRING)
        json_quote(line, pool_string(section, value));
    else if (kind == OPERAND_CONSTANT_STRING)
        json_quote(line, pool_string(section, document_u32(document, constant)));
    else if (kind == OPERAND_CONSTANT)
        append_constant(section, type, constant);
    else if (!append_memory(line, type, kind, value))
        format_error(document->error, instruction, "an operand has the unknown kind %u", kind);
}

static void append_call(struct section *section, uint64_t instruction)
{
    struct document *document = section->document;
    uint64_t signatures = locate(section, SIGNATURES);
    uint64_t index = document_u32(document, instruction + 4);
    if (index < document_u32(document, signatures))
        text_append(&section->line,
                    pool_string(section, document_u32(document, signatures + 4 + 4 * index)));
    else
        buffer_printf(&section->line, "%" PRIu64, index);
    buffer_printf(&section->line, " global[%u]", document_u16(document, instruction + 2));
}

static void append_control(struct section *section, uint64_t instruction, unsigned operation)
{
    buffer_append_string(&section->line, operators[operation]);
    if (operation == OP_CALL) {
        buffer_append_byte(&section->line, ' ');
        append_call(section, instruction);
    } else if (operation != OP_END) {
        if (operation == OP_JUMP_IF_FALSE)
            append_operand(section, instruction, 0, TYPE_BOOL);
        buffer_printf(&section->line, " %u", document_u16(section->document, instruction + 6));
    }
}

/* Returns its operation. */
static unsigned append_instruction(struct section *section, uint64_t instruction)
{
    struct document *document = section->document;
    unsigned operation = document_u8(document, instruction);
    unsigned type = type_of(section, document_u8(document, instruction + 1));
    if (operation == 0 || operation >= COUNT_OF(operators) || type >= COUNT_OF(type_names)) {
        format_error(document->error, instruction, "an instruction is of an unknown kind");
    } else if (operation == OP_END || operation >= OP_CALL) {
        append_control(section, instruction, operation);
    } else if (operation == OP_NEGATE || operation == OP_NOT || operation == OP_INCREMENT ||
               operation == OP_DECREMENT) {
        buffer_printf(&section->line, "%s %s", type_names[type], operators[operation]);
        append_operand(section, instruction, 0, type);
    } else {
        buffer_append_string(&section->line, type_names[type]);
        append_operand(section, instruction, 0, type);
        buffer_printf(&section->line, " %s", operators[operation]);
        append_operand(section, instruction, 1,
                       operation == OP_SCALE || operation == OP_SHRINK ? TYPE_FLOAT : type);
    }
    return operation;
}

/* Reads where the instructions are. With no count, they run to the first end. */
static void put_code(struct section *section, const char *key, struct cursor *in)
{
    struct document *document = section->document;
    bool has_count = section->version > 1;
    int64_t first = cursor_signed(in, 4);
    uint32_t count = has_count ? cursor_u32(in) : UINT32_MAX;
    if (first < 0)
        return;
    uint64_t instructions = locate(section, INSTRUCTIONS);
    json_put_array(document->json, key);
    for (uint64_t i = (uint64_t)first; count > 0 && document_ok(document); i++, count--) {
        if (i >= document_u32(document, instructions))
            format_error(document->error, instructions, "an expression runs past the instructions");
        buffer_rewind(&section->line, 0);
        unsigned operation = append_instruction(section, instructions + 4 + i * INSTRUCTION_SIZE);
        json_text(document->json, buffer_bytes(&section->line));
        if (operation == OP_END && !has_count)
            break;
    }
    json_end_array(document->json);
}

static void put_type(const struct section *section, const char *key, uint64_t at)
{
    json_put_enum(section->document->json, key, type_names, COUNT_OF(type_names),
                  type_of(section, document_u16(section->document, at)));
}

static void write_expression(struct section *section, uint32_t index)
{
    struct document *document = section->document;
    document_expect(document, section->start, "EXB ", "the section of expressions");
    section->version = document_u32(document, section->start + VERSION);
    if (section->version == 0 || section->version > LAST_VERSION)
        document_unsupported(document, "EXB version %" PRIu32 " is not supported",
                             section->version);
    uint64_t expressions = locate(section, EXPRESSIONS);
    if (index >= document_u32(document, expressions)) {
        json_number(document->json, index);
        return;
    }
    uint64_t size = section->version > 1 ? 28 : 20;
    uint64_t record = expressions + 4 + index * size;
    struct cursor in = document_at(document, record);
    json_begin_object(document->json);
    put_type(section, "input", record + size - 2);
    put_type(section, "output", record + size - 4);
    put_code(section, "setup", &in);
    put_code(section, "main", &in);
    json_end_object(document->json);
}

void expression_write(const struct graph *graph, uint32_t index)
{
    if (graph->expressions == 0 || !document_ok(graph->document)) {
        json_number(graph->json, index);
        return;
    }
    char storage[KIB];
    struct section section = {graph->document, graph->expressions,
                              .line = buffer_over(storage, sizeof storage, SIZE_MAX)};
    struct json_mark mark = json_mark(graph->json);
    write_expression(&section, index);
    document_recover_value(graph->document, &mark);
    buffer_free(&section.line);
}
