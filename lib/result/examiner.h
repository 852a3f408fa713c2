/* Works out places from a module's binary and sources. It trusts only the build that ran. */
#pragma once

#include "lib/binary/binary.h"
#include "lib/result/place.h"
#include "lib/trace/catalog.h"

#include <sys/stat.h>

typedef struct {
    char *directory;     /* in which the program ran; may be NULL */
    GStrv search_dirs;   /* may be NULL */
    gint64 built_before; /* a binary with no build id is trusted if no newer; seconds since 1970 */
} TcSearch;

typedef struct TcExaminer TcExaminer;

/* Fills in `module`, and sets `examined` if its binary was found. A module with a NULL build id
 * stands for whatever file is at its path. Both arguments must outlive the examiner. */
TcExaminer *tc_examiner_new(TcModule *module, const TcSearch *search);
void tc_examiner_free(TcExaminer *examiner);

/* The caller owns what these return. */
TcPlace *tc_examiner_place(TcExaminer *examiner, const TcTracePoint *point);
GPtrArray *tc_examiner_annotations(TcExaminer *examiner, const char *kind); /* NULL for any kind */
GPtrArray *tc_examiner_sites(TcExaminer *examiner); /* with those that are only in its sources */

/* The file at `path`, or under a search directory, that has this build id; with NULL, any. */
TcBinary *tc_search_open_binary(const TcSearch *search, const char *path, const char *build_id,
                                struct stat *status);

/* The file under a search directory whose path ends most like `path`, or NULL. The caller frees it.
 */
char *tc_search_moved(const TcSearch *search, const char *path);

/* That file if there is none at `path`, and otherwise `path`. The caller frees it. */
char *tc_search_source(const TcSearch *search, const char *path);
