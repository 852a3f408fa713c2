#include "lib/depend/findings.h"

#include "lib/binary/names.h"

#include <string.h>

enum { MOST_FINDINGS_OF_A_VARIABLE = 12, DEEPEST_STACK = 16 };

const TcMention *tc_access_place(const TcAccess *access)
{
    TC_EACH (const TcMention, frame, access->stack)
        if (frame->file && !tc_is_system_header(frame->file))
            return frame;
    return NULL;
}

static char *line_of(TcSourceTexts *texts, const TcMention *place)
{
    const TcSourceText *text = texts && place ? tc_source_texts_get(texts, place->file) : NULL;
    if (!text)
        return NULL;
    const char *start = text->bytes + tc_source_text_line_start(text, place->line);
    return g_utf8_make_valid(start, (gssize)strcspn(start, "\r\n"));
}

/* gfortran makes a `main` that calls the user's program. */
static gboolean is_fortran_start(TcCodePlace code)
{
    const TcFunction *function = tc_code_function(code);
    return g_strcmp0(function->symbol, "main") == 0 &&
           g_strcmp0(tc_binary_called_at(function->binary, code.address), "MAIN__") == 0;
}

/* A library's frames are left out, but for the routine that was called. */
static TcAccess *access_of(const TcCallChain *chain, guint64 task, TcSourceTexts *texts)
{
    TcAccess *access = tc_record_new(&tc_access_type);
    const char *called = tc_chain_library_routine(chain);
    g_autofree char *name = called && called[0] ? tc_name_from_symbol(called) : NULL;
    if (name)
        g_ptr_array_add(access->stack, tc_mention_new(name, NULL, 0));
    for (const TcCallChain *user = tc_chain_in_user_code(chain);
         user && access->stack->len < DEEPEST_STACK && !is_fortran_start(user->code);
         user = tc_chain_in_user_code(user->caller)) {
        g_auto(TcLocation) where = tc_binary_locate(user->code.module->binary, user->code.address);
        if (!access->stack->len || !tc_is_system_header(where.file) || tc_access_place(access))
            g_ptr_array_add(access->stack, tc_mention_new(where.function, where.file, where.line));
    }
    access->task = task;
    access->source = line_of(texts, tc_access_place(access));
    return access;
}

static gboolean is_on_line_of(const TcCallChain *chain, const TcAccess *access)
{
    const TcMention *place = tc_access_place(access);
    const TcCallChain *user = tc_chain_in_user_source(chain);
    guint line = 0;
    const char *file = user ? tc_code_line(user->code, &line) : NULL;
    return file ? place && place->line == line && g_str_equal(place->file, file) : !place;
}

static int flow_first(gconstpointer first, gconstpointer second)
{
    const TcConflict *a = *(const TcConflict *const *)first,
                     *b = *(const TcConflict *const *)second;
    return a->order != b->order ? (int)a->order - (int)b->order
                                : (a->tasks[1] > b->tasks[1]) - (a->tasks[1] < b->tasks[1]);
}

void tc_findings_add(GPtrArray *findings, const TcObserved *observed, TcSourceTexts *texts)
{
    g_ptr_array_sort(observed->conflicts, flow_first);
    TC_EACH (const TcConflict, conflict, observed->conflicts) {
        TcFinding *same = NULL;
        TC_EACH (TcFinding, known, findings)
            if (known->order == conflict->order &&
                is_on_line_of(conflict->chains[0], known->accesses->pdata[0]) &&
                is_on_line_of(conflict->chains[1], known->accesses->pdata[1]))
                same = known;
        if (!same && findings->len < MOST_FINDINGS_OF_A_VARIABLE) {
            g_ptr_array_add(findings, same = tc_record_new(&tc_finding_type));
            same->order = conflict->order;
            for (int i = 0; i < 2; i++)
                g_ptr_array_add(same->accesses,
                                access_of(conflict->chains[i], conflict->tasks[i], texts));
        }
        if (same)
            same->count += conflict->count;
    }
}
