/* Works out places from a module's binary and sources. It trusts only the build that ran. */
#pragma once

#include "lib/binary/binary.h"
#include "lib/store/place.h"
#include "lib/trace/catalog.h"

#include <sys/stat.h>

typedef struct {
    char *directory;     /* in which the program ran; may be NULL */
    GStrv search_dirs;   /* may be NULL */
    gint64 built_before; /* a binary with no build id is trusted if no newer; seconds since 1970 */
} TcSearch;

typedef struct TcSymbolizer TcSymbolizer;

/* Fills in `module`, and sets `examined` if its binary was found. A module with a NULL build id
 * stands for whatever file is at its path. Both arguments must outlive the symbolizer. */
TcSymbolizer *tc_symbolizer_new(TcModule *module, const TcSearch *search);
void tc_symbolizer_free(TcSymbolizer *symbolizer);

/* The caller owns what these return. */
TcPlace *tc_symbolizer_place(TcSymbolizer *symbolizer, const TcTracePoint *point);
GPtrArray *tc_symbolizer_annotations(TcSymbolizer *symbolizer,
                                     const char *kind); /* NULL for any kind */
GPtrArray *
tc_symbolizer_sites(TcSymbolizer *symbolizer); /* with those that are only in its sources */

/* The file at `path`, or under a search directory, that has this build id; with NULL, any. */
TcBinary *tc_search_open_binary(const TcSearch *search, const char *path, const char *build_id,
                                struct stat *status);

/* The file under a search directory whose path ends most like `path`, or NULL. The caller frees it.
 */
char *tc_search_moved(const TcSearch *search, const char *path);

/* That file if there is none at `path`, and otherwise `path`. The caller frees it. */
char *tc_search_source(const TcSearch *search, const char *path);
