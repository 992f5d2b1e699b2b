#include "mount/ahead/dir_prefetch.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/memory.h"
#include "mount/ahead/linger.h"
#include "mount/ahead/thread.h"

enum {
    DEEPEST = 32,
    FOLDERS_BEFORE_SCOUTING = 4,
    LONGEST_LEAD = 2048, /* in entries */
    FORESEEN_SLOTS = 2 * LONGEST_LEAD,
    PATIENCE_MS = 100,
    LINGER_US = 1000,
};

/* The folders from where a caller began down to where it is. */
struct trail {
    corefs_node folders[DEEPEST];
    size_t depth;
};

struct scout {
    struct mount *mount;
    atomic_uint route;     /* changes when the caller has gone where the scout had not */
    atomic_size_t leash;   /* how many entries the scout may pass on this route */
    atomic_size_t deepest; /* the longest that the caller's trail has been */
    atomic_bool wants_sizes, is_out;
    _Atomic(corefs_node) foreseen[FORESEEN_SLOTS]; /* a ring of the folders that it has been to */
    size_t foreseen_count;                         /* the thread's own */

    struct helper helper; /* its lock guards all below */
    pid_t caller;
    int64_t last_seen_ms;
    size_t folders_listed, entries_served;
    size_t expected_slot; /* in `foreseen`, of the caller's next folder */
    struct trail trail;
};

struct outing {
    struct scout *scout;
    unsigned route;
    size_t passed;            /* entries */
    size_t depth;             /* of the folder whose subfolders are being entered */
    corefs_node resume_after; /* subfolders up to this one are behind the caller */
    bool is_over;
};

static bool has_news(void *argument)
{
    const struct outing *outing = argument;
    return outing->passed < outing->scout->leash || outing->route != outing->scout->route;
}

/* Ends the outing if the caller goes elsewhere or falls silent, since it keeps tables pinned. */
static bool may_pass(struct outing *outing)
{
    struct scout *scout = outing->scout;
    if (!has_news(outing))
        linger(scout->mount, LINGER_US, has_news, outing);
    if (!has_news(outing)) {
        struct timespec deadline = clock_after_ms(PATIENCE_MS);
        pthread_mutex_lock(&scout->helper.lock);
        while (!has_news(outing) && !outing->is_over)
            outing->is_over = pthread_cond_clockwait(&scout->helper.changed, &scout->helper.lock,
                                                     CLOCK_MONOTONIC, &deadline);
        pthread_mutex_unlock(&scout->helper.lock);
    }
    outing->passed++;
    outing->is_over |= outing->route != scout->route;
    return !outing->is_over;
}

static bool pass_entry(void *argument, const struct corefs_entry *entry)
{
    struct outing *outing = argument;
    if (!may_pass(outing))
        return false;
    if (entry->type == COREFS_FILE && outing->scout->wants_sizes)
        corefs_entry_stat(entry, &(struct corefs_stat){0});
    return true;
}

static void explore(struct outing *outing, corefs_node folder);

static bool enter_entry(void *argument, const struct corefs_entry *entry)
{
    struct outing *outing = argument;
    if (outing->resume_after == entry->node)
        outing->resume_after = 0;
    else if (!outing->resume_after && entry->type == COREFS_FOLDER)
        explore(outing, entry->node);
    return !outing->is_over;
}

static void enter_subfolders(struct outing *outing, corefs_node folder)
{
    if (++outing->depth < outing->scout->deepest && !outing->is_over)
        corefs_list(outing->scout->mount->tree, folder, 0, enter_entry, outing);
    outing->depth--;
}

/* Callers list all of a folder before they enter any of its own. */
static void explore(struct outing *outing, corefs_node folder)
{
    struct scout *scout = outing->scout;
    scout->foreseen[scout->foreseen_count++ % FORESEEN_SLOTS] = folder;
    mount_count(scout->mount, COUNT_SCOUTED);
    if (may_pass(outing))
        corefs_list(scout->mount->tree, folder, 0, pass_entry, outing);
    enter_subfolders(outing, folder);
}

static void go_on_from(struct outing *outing, const struct trail *trail)
{
    outing->depth = trail->depth - 1;
    explore(outing, trail->folders[outing->depth]);
    for (size_t level = trail->depth - 1; level > 0; level--) {
        outing->depth = level - 1;
        outing->resume_after = trail->folders[level];
        enter_subfolders(outing, trail->folders[level - 1]);
    }
}

static void *run(void *argument)
{
    struct scout *scout = argument;
    struct outing outing = {0};
    pthread_mutex_lock(&scout->helper.lock);
    while (!scout->helper.is_stopping) {
        if (outing.route == scout->route) {
            pthread_cond_wait(&scout->helper.changed, &scout->helper.lock);
            continue;
        }
        outing = (struct outing){.scout = scout, .route = scout->route};
        struct trail trail = scout->trail;
        pthread_mutex_unlock(&scout->helper.lock);
        scout->is_out = true;
        if (trail.depth > 0)
            go_on_from(&outing, &trail);
        scout->is_out = false;
        pthread_mutex_lock(&scout->helper.lock);
    }
    pthread_mutex_unlock(&scout->helper.lock);
    return NULL;
}

static void extend_trail(struct trail *trail, const struct listing_note *note)
{
    if (note->folder == COREFS_ROOT) /* it is its own parent */
        trail->depth = 0;
    while (trail->depth == DEEPEST ||
           (trail->depth > 0 && trail->folders[trail->depth - 1] != note->parent))
        trail->depth--;
    trail->folders[trail->depth++] = note->folder;
}

/* Needs the lock. */
static bool was_foreseen(struct scout *scout, corefs_node folder)
{
    for (size_t i = 0; i < FORESEEN_SLOTS; i++) {
        size_t slot = (scout->expected_slot + i) % FORESEEN_SLOTS;
        if (scout->foreseen[slot] == folder) {
            scout->expected_slot = slot + 1;
            return true;
        }
    }
    return false;
}

/* Needs the lock. */
static void follow(struct scout *scout, const struct listing_note *note)
{
    if (note->parent)
        extend_trail(&scout->trail, note);
    scout->deepest = MAX(scout->deepest, scout->trail.depth);
    scout->wants_sizes = note->wants_sizes;
    scout->folders_listed += note->parent != 0;
    if (scout->folders_listed < FOLDERS_BEFORE_SCOUTING)
        return;
    if (note->parent && !was_foreseen(scout, note->folder)) {
        scout->entries_served = 0;
        scout->route++;
    }
    scout->entries_served += note->entry_count + (note->parent != 0);
    scout->leash = scout->entries_served + MIN(scout->entries_served, LONGEST_LEAD);
    helper_wake(&scout->helper);
}

void scout_note_listing(struct scout *scout, const struct listing_note *note)
{
    int64_t now = clock_ms();
    pthread_mutex_lock(&scout->helper.lock);
    if (note->caller != scout->caller && note->parent && now - scout->last_seen_ms > PATIENCE_MS) {
        scout->caller = note->caller;
        scout->folders_listed = scout->trail.depth = 0;
        scout->deepest = 0;
        scout->leash = 0;
    }
    if (note->caller == scout->caller) {
        scout->last_seen_ms = now;
        follow(scout, note);
    }
    pthread_mutex_unlock(&scout->helper.lock);
}

bool scout_is_out(const struct scout *scout)
{
    return scout->is_out;
}

struct scout *scout_new(struct mount *mount)
{
    struct scout *scout = memory_zeroed(1, sizeof *scout);
    if (!scout)
        return NULL;
    scout->mount = mount;
    scout->caller = -1;
    helper_init(&scout->helper, run, scout);
    return scout;
}

void scout_free(struct scout *scout)
{
    if (!scout)
        return;
    pthread_mutex_lock(&scout->helper.lock);
    scout->trail.depth = 0; /* a route that leads nowhere ends the outing */
    scout->route++;
    pthread_mutex_unlock(&scout->helper.lock);
    helper_stop(&scout->helper);
    free(scout);
}
