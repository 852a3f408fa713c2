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

void tc_note_shared_lines(TcVerdict *verdict, const TcCheckedSite *site)
{
    for (guint i = 0; i < site->neighbours->len; i++) {
        const TcNeighbourWrites *writes = &g_array_index(site->neighbours, TcNeighbourWrites, i);
        guint line;
        const char *file = tc_chain_in_user_code(writes->chain) == writes->chain
                               ? tc_code_line(writes->chain->code, &line)
                               : NULL;
        TcSharedLines *shared = file ? entry_for(verdict, file, line) : NULL;
        double lines = (double)(writes->lines + writes->boundaries) / (double)writes->tasks;
        if (!shared || lines <= shared->lines)
            continue;
        shared->tasks_in_line = 1 + (double)writes->boundaries / (double)writes->lines;
        shared->lines = lines;
        shared->stores = (double)tc_code_stores(writes->chain->code) / (double)MAX(site->tasks, 1);
    }
}
