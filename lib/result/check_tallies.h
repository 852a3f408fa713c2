/* Follows the logs of a running dependence check, for their counts alone. It reads each record once
 * and opens no binary or source, so it may be asked often. */
#pragma once

#include <glib.h>

/* Of all the sites that have one name, in all processes. Open instances count. */
typedef struct {
    guint64 instances, tasks;
} TcTally;

typedef struct TcCheckTallies TcCheckTallies;

/* `result` must outlive it. */
TcCheckTallies *tc_check_tallies_new(const char *result);
void tc_check_tallies_free(TcCheckTallies *tallies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCheckTallies, tc_check_tallies_free)

/* Takes in what the logs have gained. Gives a TcTally for each site's name, and keeps the table. */
GHashTable *tc_check_tallies_read(TcCheckTallies *tallies);
