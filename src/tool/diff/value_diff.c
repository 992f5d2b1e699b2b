#include "tool/diff/value_diff.h"

#include "base/memory.h"
#include "tool/diff/values/field_names.h"
#include "tool/diff/values/json_text.h"
#include "tool/diff/values/pairing.h"
#include "tool/output.h"

struct comparison {
    struct changes *changes;
    const char *path;
    unsigned flags;
    struct similarity similarity;
    struct field_names names;
    struct buffer texts[SIDE_COUNT];
};

static void report(struct comparison *comparison, struct change *change)
{
    struct field_names *names = &comparison->names;
    bool is_root = names->field.size == 0;
    change->path = comparison->path;
    change->field = is_root ? "." : buffer_string(&names->field);
    change->label = is_root ? "." : buffer_string(&names->label);
    change->place = buffer_string(&names->place);
    need_memory(!names->field.failed && !names->label.failed && !names->place.failed);
    changes_add(comparison->changes, change);
}

static struct bytes text_of(struct comparison *comparison, enum side side,
                            const struct json_node *node)
{
    struct buffer *text = &comparison->texts[side];
    buffer_rewind(text, 0);
    if (node)
        json_append_value(text, json_tree_text(&comparison->similarity.trees[side], node->start));
    need_memory(!text->failed);
    return buffer_bytes(text);
}

static const char *type_name(const struct json_node *node)
{
    static const char *const kinds[] = {
        [JSON_NUMBER] = "number",
        [JSON_STRING] = "string",
        [JSON_ARRAY] = "array",
        [JSON_OBJECT] = "dictionary",
    };
    const char *name = json_type_name(node->type);
    return name ? name : kinds[node->kind];
}

/* One of the values may be NULL. Types are named unless the JSON shows the change. */
static void report_values(struct comparison *comparison, const struct json_node *old,
                          const struct json_node *new)
{
    struct change change = {
        .what = "value",
        .old = text_of(comparison, OLD, old),
        .new = text_of(comparison, NEW, new),
    };
    if (old && new && old->type != new->type &&
        (old->kind == new->kind || (old->type != JSON_UNTYPED && new->type != JSON_UNTYPED))) {
        change.old_type = type_name(old);
        change.new_type = type_name(new);
    }
    report(comparison, &change);
}

static void compare_values(struct comparison *comparison, const struct json_node *old,
                           const struct json_node *new);

static void compare_member(struct comparison *comparison, const struct json_node *old,
                           const struct json_node *new)
{
    const struct json_tree *tree = &comparison->similarity.trees[new ? NEW : OLD];
    bool is_entity =
        comparison->flags & NAMES_ENTITIES &&
        bytes_equal(buffer_bytes(&comparison->names.field), bytes_of_string("entities"));
    struct field_mark mark = (is_entity ? field_names_push_named_member : field_names_push_member)(
        &comparison->names, tree, new ? new : old);
    compare_values(comparison, old, new);
    field_names_pop(&comparison->names, mark);
}

static void compare_objects(struct comparison *comparison, const struct json_node *old,
                            const struct json_node *new)
{
    SCOPED(json_members_free) struct json_members old_members = {.object = old};
    SCOPED(json_members_free) struct json_members new_members = {.object = new};
    for (const struct json_node *at = NULL; (at = json_next(new, at));) {
        const struct json_node *partner = json_members_find(&old_members, at->key_hash);
        if (!partner || !json_nodes_equal(partner, at))
            compare_member(comparison, partner, at);
    }
    if (comparison->flags & IGNORES_LOST_KEYS && comparison->names.field.size == 0)
        return;
    for (const struct json_node *at = NULL; (at = json_next(old, at));) {
        if (!json_members_find(&new_members, at->key_hash))
            compare_member(comparison, at, NULL);
    }
}

static void compare_element(struct comparison *comparison, const struct element *old,
                            const struct element *new, bool is_replaced)
{
    if (old && new &&json_nodes_equal(old->node, new->node))
        return;
    struct field_mark mark =
        field_names_push_element(&comparison->names, comparison->similarity.trees, old, new);
    (is_replaced ? report_values : compare_values)(comparison, old ? old->node : NULL,
                                                   new ? new->node : NULL);
    field_names_pop(&comparison->names, mark);
}

static void compare_vectors(struct comparison *comparison, const struct json_node *old,
                            const struct json_node *new)
{
    for (uint32_t i = 0; i + 1 < new->size; i++) {
        compare_element(comparison, &(struct element){.node = &old[i + 1], .index = i},
                        &(struct element){.node = &new[i + 1], .index = i}, false);
    }
}

static void compare_arrays(struct comparison *comparison, const struct json_node *old,
                           const struct json_node *new)
{
    struct similarity *similarity = &comparison->similarity;
    SCOPED(elements_free) struct elements elements = elements_read(similarity->trees, old, new);
    similarity_allow_search(similarity, &elements);
    SCOPED(pairs_free) struct pairs pairs = pairing_find(similarity, &elements);
    if (pairs_are_reordered(&pairs))
        report(comparison, &(struct change){.what = "changed"});
    uint32_t passed = 0; /* in OLD */
    for (uint32_t i = 0; i <= elements.count[NEW]; i++) {
        for (; passed < elements.count[OLD]; passed++) {
            if (pairs.partners[OLD][passed] == NO_MATCH)
                compare_element(comparison, &elements.all[OLD][passed], NULL, false);
            else if (pairs.partners[OLD][passed] >= i)
                break;
        }
        if (i == elements.count[NEW])
            break;
        uint32_t partner = pairs.partners[NEW][i];
        const struct element *now = &elements.all[NEW][i];
        if (partner == NO_MATCH)
            compare_element(comparison, NULL, now, false);
        else if (pairs.costs[i] > 0 || now->is_identified)
            compare_element(comparison, &elements.all[OLD][partner], now,
                            pairs.costs[i] == COST_UNRELATED);
    }
}

/* They differ, and one of them may be NULL. */
static void compare_values(struct comparison *comparison, const struct json_node *old,
                           const struct json_node *new)
{
    static void (*const compare[])(struct comparison *, const struct json_node *,
                                   const struct json_node *) = {
        [COMPARE_WHOLE] = report_values,
        [COMPARE_MEMBERS] = compare_objects,
        [COMPARE_COMPONENTS] = compare_vectors,
        [COMPARE_ELEMENTS] = compare_arrays,
    };
    struct similarity *similarity = &comparison->similarity;
    enum comparison_kind kind =
        old && new ? similarity_comparison(similarity, old, new) : COMPARE_WHOLE;
    similarity->depth++;
    compare[kind](comparison, old, new);
    similarity->depth--;
}

static const struct json_node *root_of(const struct json_tree *tree)
{
    return tree->count > 0 ? tree->nodes : NULL;
}

void value_diff(struct changes *changes, const char *path, struct bytes old, struct bytes new,
                unsigned flags)
{
    if (bytes_equal(old, new))
        return;
    if (MAX(old.size, new.size) >= MAX_JSON_TREE_TEXT) {
        complain("%s: JSON of 4 GiB or more cannot be compared by value", path);
        return;
    }
    struct comparison comparison = {
        .changes = changes,
        .path = path,
        .flags = flags,
        .similarity.trees = {json_tree_parse(old), json_tree_parse(new)},
        .names = field_names_empty(),
        .texts = {buffer_empty(SIZE_MAX), buffer_empty(SIZE_MAX)},
    };
    const struct json_node *before = root_of(&comparison.similarity.trees[OLD]);
    const struct json_node *now = root_of(&comparison.similarity.trees[NEW]);
    if (before && now ? !json_nodes_equal(before, now) : before != now)
        compare_values(&comparison, before, now);
    similarity_free(&comparison.similarity);
    field_names_free(&comparison.names);
    buffer_free(&comparison.texts[OLD]);
    buffer_free(&comparison.texts[NEW]);
}
