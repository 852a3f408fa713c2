#include "lib/result/check_tallies.h"

#include "lib/base/each.h"
#include "lib/result/check_log.h"

#include <stdio.h>

typedef struct {
    TcTally own, *total;
} LoggedSite;

typedef struct {
    off_t offset;
    gboolean is_over; /* it is damaged, or too new to read */
    GString *text;
    GHashTable *sites; /* LoggedSite, by the log's own ids */
} Log;

struct TcCheckTallies {
    const char *result;
    GHashTable *logs;   /* by path */
    GHashTable *totals; /* TcTally, by name */
};

static void free_log(gpointer data)
{
    Log *log = data;
    g_string_free(log->text, TRUE);
    g_hash_table_unref(log->sites);
    g_free(log);
}

TcCheckTallies *tc_check_tallies_new(const char *result)
{
    TcCheckTallies *tallies = g_new(TcCheckTallies, 1);
    *tallies =
        (TcCheckTallies){result, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_log),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return tallies;
}

void tc_check_tallies_free(TcCheckTallies *tallies)
{
    g_hash_table_unref(tallies->logs);
    g_hash_table_unref(tallies->totals);
    g_free(tallies);
}

static void add_site(TcCheckTallies *tallies, Log *log, const unsigned long *value)
{
    g_autofree char *name = tc_logged_site_name(log->text, value);
    if (!g_hash_table_contains(tallies->totals, name))
        g_hash_table_insert(tallies->totals, g_strdup(name), g_new0(TcTally, 1));
    LoggedSite *site = g_new(LoggedSite, 1);
    *site = (LoggedSite){.total = g_hash_table_lookup(tallies->totals, name)};
    g_hash_table_insert(log->sites, GSIZE_TO_POINTER(value[0]), site);
}

/* A record may leave out an open instance that an earlier one counted, so the greatest stands. */
static void add_tally(Log *log, const unsigned long *value)
{
    LoggedSite *site = g_hash_table_lookup(log->sites, GSIZE_TO_POINTER(value[0]));
    if (!site)
        return;
    TcTally now = {MAX(site->own.instances, value[1] + value[2]), MAX(site->own.tasks, value[3])};
    site->total->instances += now.instances - site->own.instances;
    site->total->tasks += now.tasks - site->own.tasks;
    site->own = now;
}

static void take(TcCheckTallies *tallies, Log *log, const struct check_record *record)
{
    if (record->kind == CHECK_TEXT) {
        g_string_append_len(log->text, (const char *)record->value, sizeof record->value);
        return;
    }
    if (record->kind == CHECK_SITE)
        add_site(tallies, log, record->value);
    else if (record->kind == CHECK_TALLY)
        add_tally(log, record->value);
    g_string_truncate(log->text, 0);
}

/* A record that is only partly written is left for the next time. */
static void read_on(TcCheckTallies *tallies, Log *log, const char *path)
{
    FILE *file = log->is_over ? NULL : fopen(path, "rbe");
    if (!file)
        return;
    struct check_record record;
    log->is_over = fseeko(file, log->offset, SEEK_SET) != 0;
    while (!log->is_over && fread(&record, sizeof record, 1, file) == 1) {
        log->offset += (off_t)sizeof record;
        log->is_over = record.checksum != check_checksum(&record) ||
                       (record.kind == CHECK_START && record.value[0] > CHECK_VERSION);
        if (!log->is_over)
            take(tallies, log, &record);
    }
    fclose(file);
}

GHashTable *tc_check_tallies_read(TcCheckTallies *tallies)
{
    g_autoptr(GPtrArray) paths = tc_evidence_files(tallies->result, CHECK_LOG_SUFFIX);
    TC_EACH (const char, path, paths) {
        Log *log = g_hash_table_lookup(tallies->logs, path);
        if (!log) {
            log = g_new(Log, 1);
            *log = (Log){.text = g_string_new(NULL),
                         .sites = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
            g_hash_table_insert(tallies->logs, g_strdup(path), log);
        }
        read_on(tallies, log, path);
    }
    return tallies->totals;
}
