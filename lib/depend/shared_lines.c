#include "lib/depend/shared_lines.h"

static TcSharedLines *entry_for(TcVerdict *verdict, const char *file, guint line)
{
    TC_EACH (TcSharedLines, known, verdict->shared_lines)
        if (known->at.line == line && g_str_equal(known->at.file, file))
            return known;
    TcSharedLines *shared = tc_record_new(&tc_shared_lines_type);
    tc_mention_set(&shared->at, NULL, file, line);
    g_ptr_array_add(verdict->shared_lines, shared);
    return shared;
}

static void add_chains_of_copies(GHashTable *chains, const TcSiteContext *context)
{
    TC_EACH (const TcSubject, subject, context->subjects) {
        TcClass class = subject->verdict ? subject->verdict->class : TC_CLASS_SHARED;
        if (class != TC_CLASS_REDUCTION &&
            (class < TC_CLASS_PRIVATE || class > TC_CLASS_THREADPRIVATE))
            continue;
        TC_EACH (const TcObserved, observed, subject->observed)
            TC_EACH (TcCallChain, chain, observed->chains)
                g_hash_table_add(chains, chain);
    }
}

void tc_note_shared_lines(const TcSiteContext *contexts, guint count)
{
    const TcCheckedSite *site = contexts->site;
    g_autoptr(GHashTable) of_copies = g_hash_table_new(NULL, NULL);
    for (guint i = 0; site->neighbours->len && i < count; i++)
        add_chains_of_copies(of_copies, &contexts[i]);
    for (guint i = 0; i < site->neighbours->len; i++) {
        const TcNeighbourWrites *writes = &g_array_index(site->neighbours, TcNeighbourWrites, i);
        guint line;
        const char *file = tc_chain_in_user_code(writes->chain) == writes->chain &&
                                   !g_hash_table_contains(of_copies, writes->chain)
                               ? tc_code_line(writes->chain->code, &line)
                               : NULL;
        TcSharedLines *shared = file ? entry_for(contexts->verdict, file, line) : NULL;
        double lines = (double)(writes->lines + writes->boundaries) / (double)writes->tasks;
        if (!shared || lines <= shared->lines)
            continue;
        shared->tasks_in_line = 1 + (double)writes->boundaries / (double)writes->lines;
        shared->lines = lines;
        shared->stores = (double)tc_code_stores(writes->chain->code) / (double)MAX(site->tasks, 1);
    }
}
