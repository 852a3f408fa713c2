#include "lib/plan/revision.h"

#include "lib/plan/edits.h"
#include "lib/source/diff.h"

#include <string.h>

typedef struct {
    const TcSourceText *old;
    TcSourceText *new;
    GArray *moves;
} File;

static void free_file(gpointer data)
{
    File *file = data;
    g_clear_pointer(&file->new, tc_source_text_free);
    g_array_unref(file->moves);
    g_free(file);
}

TcRevision *tc_revision_new(TcSourceTexts *sources, const GPtrArray *edits)
{
    g_autoptr(TcRevision) revision = g_new0(TcRevision, 1);
    revision->texts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    revision->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
    g_autoptr(GTree) by_file = tc_edits_by_file(edits);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (GTreeNode *node = g_tree_node_first(by_file); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node);
        File *file = g_new(File, 1);
        *file = (File){tc_source_texts_get(sources, path), NULL,
                       g_array_new(FALSE, FALSE, sizeof(TcMove))};
        g_hash_table_insert(revision->files, g_strdup(path), file);
        GBytes *bytes =
            file->old ? tc_edits_apply(file->old, g_tree_node_value(node), file->moves) : NULL;
        if (!bytes)
            return NULL;
        g_hash_table_insert(revision->texts, g_strdup(path), bytes);
        file->new =
            tc_source_text_new(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        g_checksum_update(sum, (const guchar *)path, (gssize)strlen(path) + 1);
        g_checksum_update(sum, (const guchar *)file->new->bytes, file->new->length);
    }
    revision->digest = g_strdup(g_checksum_get_string(sum));
    return g_steal_pointer(&revision);
}

void tc_revision_free(TcRevision *revision)
{
    g_hash_table_unref(revision->texts);
    g_hash_table_unref(revision->files);
    g_free(revision->digest);
    g_free(revision);
}

typedef struct {
    const TcRevision *revision;
    TcPathFinder *find;
    gconstpointer data;
} Undoing;

/* NULL if it has no edits. */
static const File *undo_path(const Undoing *undoing, char **path)
{
    if (!*path)
        return NULL;
    g_autofree char *revised = *path;
    *path = undoing->find(undoing->data, revised);
    return g_hash_table_lookup(undoing->revision->files, *path);
}

/* A place inside new text goes to where that was put in. */
static guint old_offset(const File *file, guint offset)
{
    for (guint i = file->moves->len; i-- > 0;) {
        const TcMove *move = &g_array_index(file->moves, TcMove, i);
        if (offset >= move->new_end)
            return MIN(move->old_end + (offset - move->new_end), file->old->length);
        if (offset >= move->new_start)
            return move->old_start;
    }
    return offset;
}

static void undo_line(const File *file, guint *line)
{
    if (file && *line)
        *line = tc_source_text_line(file->old,
                                    old_offset(file, tc_source_text_line_start(file->new, *line)));
}

GArray *tc_revision_added_lines(const TcRevision *revision, const char *path)
{
    const File *file = g_hash_table_lookup(revision->files, path);
    GArray *added = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint line = 1; line <= tc_source_text_line(file->new, file->new->length); line++) {
        guint old = line;
        undo_line(file, &old);
        if (old + added->len < line)
            g_array_append_val(added, line);
    }
    return added;
}

/* What had a line to itself beside an annotation may have to share one again. */
static void undo_anchor(const File *file, TcAnchor *anchor)
{
    if (!file)
        return;
    guint offset = old_offset(file, anchor->offset), line = tc_source_text_line(file->old, offset),
          start = tc_source_text_line_start(file->old, line);
    const char *bytes = file->old->bytes;
    gboolean ends_line = bytes[offset + strspn(bytes + offset, " \t\r")] == '\n';
    *anchor = start + strspn(bytes + start, " \t") >= offset ? (TcAnchor){start, line, FALSE}
              : ends_line
                  ? (TcAnchor){tc_source_text_line_start(file->old, line + 1), line + 1, FALSE}
                  : (TcAnchor){offset, line, TRUE};
}

static void undo_edits(const Undoing *undoing, const GPtrArray *edits)
{
    TC_EACH (TcEdit, edit, edits) {
        const File *file = undo_path(undoing, &edit->file);
        if (!file)
            continue;
        if (!edit->inserts_lines) {
            edit->start = old_offset(file, edit->start);
            edit->end = old_offset(file, edit->end);
            edit->line = tc_source_text_line(file->old, edit->start);
            continue;
        }
        TcAnchor anchor = {.offset = edit->start};
        undo_anchor(file, &anchor);
        g_autofree char *indent =
            tc_extent_indent((TcExtent){file->old, anchor.offset, anchor.offset});
        g_autoptr(TcEdit) moved =
            tc_edit_insert(edit->file, anchor, edit->text, indent, edit->rank);
        TcEdit old = *edit;
        *edit = *moved;
        *moved = old;
    }
}

static void undo_mention(const Undoing *undoing, TcMention *mention)
{
    undo_line(undo_path(undoing, &mention->file), &mention->line);
}

static void undo_mentions(const Undoing *undoing, const GPtrArray *mentions)
{
    TC_EACH (TcMention, mention, mentions)
        undo_mention(undoing, mention);
}

static void undo_placements(const Undoing *undoing, const GPtrArray *placements)
{
    TC_EACH (TcPlacement, placement, placements) {
        const File *file = undo_path(undoing, &placement->file);
        undo_path(undoing, &placement->id.file);
        undo_line(file, &placement->line);
        undo_anchor(file, &placement->before);
        undo_anchor(file, &placement->after);
        undo_anchor(file, &placement->body);
        undo_edits(undoing, placement->rewrites);
    }
}

static void undo_variable(const Undoing *undoing, const File *home, TcVariableVerdict *variable)
{
    undo_edits(undoing, variable->declarations);
    undo_edits(undoing, variable->edits);
    undo_edits(undoing, variable->atomics);
    undo_mention(undoing, &variable->culprit);
    undo_line(home, &variable->remedy_line);
    TC_EACH (const TcFinding, finding, variable->findings)
        TC_EACH (const TcAccess, access, finding->accesses)
            undo_mentions(undoing, access->stack);
}

static void undo_verdict(const Undoing *undoing, TcVerdict *verdict)
{
    const File *home = undo_path(undoing, &verdict->file);
    undo_line(home, &verdict->line);
    undo_mention(undoing, &verdict->doubted);
    undo_mention(undoing, &verdict->obstructed);
    TC_EACH (TcVariableVerdict, variable, verdict->variables)
        undo_variable(undoing, home, variable);
    TC_EACH (TcGap, gap, verdict->gaps)
        undo_mention(undoing, &gap->at);
    TC_EACH (TcSharedLines, shared, verdict->shared_lines)
        undo_mention(undoing, &shared->at);
    TC_EACH (TcAssumption, assumption, verdict->assumptions) {
        const File *file = undo_path(undoing, &assumption->at.file);
        undo_line(file, &assumption->at.line);
        undo_anchor(file, &assumption->before);
    }
    const GPtrArray *mentions[] = {verdict->inside, verdict->own_arrays, verdict->ordered_calls,
                                   verdict->messages},
                    *placements[] = {verdict->loops, verdict->task_blocks, verdict->locks};
    for (gsize i = 0; i < G_N_ELEMENTS(mentions); i++)
        undo_mentions(undoing, mentions[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(placements); i++)
        undo_placements(undoing, placements[i]);
    undo_edits(undoing, verdict->team);
    undo_edits(undoing, verdict->to_collapse);
    TC_EACH (TcInnerLoop, inner, verdict->inner_loops)
        undo_edits(undoing, inner->to_vectorise);
}

void tc_revision_undo(const TcRevision *revision, TcCheck *check, TcPathFinder *find,
                      gconstpointer data)
{
    const Undoing undoing = {revision, find, data};
    TC_EACH (TcVerdict, verdict, check->verdicts)
        undo_verdict(&undoing, verdict);
    TC_EACH (TcLargeArray, array, check->large_arrays) {
        undo_mention(&undoing, &array->declared);
        undo_edits(&undoing, array->to_keep_static);
        undo_edits(&undoing, array->to_heap);
    }
    TC_EACH (TcMention, file, check->files) {
        const File *revised = undo_path(&undoing, &file->file);
        if (!revised)
            continue;
        g_free(file->name);
        file->name = tc_source_text_digest(revised->old);
    }
}
