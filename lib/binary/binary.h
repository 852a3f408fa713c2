/* An executable or shared library on disk, with its debug information wherever that is kept.
 * Addresses are the ELF file's own, before any load bias. */
#pragma once

#include "lib/source/annotation.h"
#include "lib/source/language.h"

typedef struct TcBinary TcBinary;

/* `search_dirs` (NULL-terminated, or NULL) are further places for a separate debug file, and for
 * sources that are not where the debug information says. */
TcBinary *tc_binary_open(const char *path, const char *const *search_dirs, GError **error);
void tc_binary_free(TcBinary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBinary, tc_binary_free)

/* Such sources are also looked for in the directories that hold the binary, and in those that hold
 * `directory`. Call it before anything is looked up. */
void tc_binary_seek_sources_around(TcBinary *binary, const char *directory);

/* In lower-case hex; "" if it has none. Owned by `binary`. */
const char *tc_binary_build_id(const TcBinary *binary);

/* The dynamic loader that it asks for, or NULL. Owned by `binary`. */
const char *tc_binary_interpreter(const TcBinary *binary);

gboolean tc_binary_has_symbols(const TcBinary *binary);
gboolean tc_binary_has_debug_info(const TcBinary *binary);

/* Why debug information that was built cannot be used. The numbers are stored. */
typedef enum {
    TC_DEBUG_SOUND,
    TC_DEBUG_ZSTD, /* libelf lacks that compression */
    TC_DEBUG_DAMAGED,
    TC_DEBUG_DWO_LOST, /* a .dwo file is missing or from another build; the lines are known */
} TcDebugFault;

TcDebugFault tc_binary_debug_fault(const TcBinary *binary);

/* Whether `text` is in one of its string constants. */
gboolean tc_binary_has_text(const TcBinary *binary, const char *text);

typedef struct {
    char *file;     /* as absolute as the debug information makes it; NULL without any */
    guint line;     /* 0 without debug information for this address */
    char *function; /* NULL without symbols */
    TcLanguage language;
    /* True only where the debug information shows that this code was built with -O0. */
    gboolean unoptimized;
    gboolean built_by_gcc; /* likewise */
} TcLocation;

/* Where the instruction that holds `address` came from. Release with tc_location_clear. */
TcLocation tc_binary_locate(TcBinary *binary, guint64 address);
void tc_location_clear(TcLocation *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcLocation, tc_location_clear)

/* The source files and headers that its debug information names, less the system's and
 * threadcast's own. The caller owns the array. */
GPtrArray *tc_binary_source_files(TcBinary *binary);

typedef struct {
    /* The C annotations' notes and the Fortran calls. One C annotation is listed once; a Fortran
     * one is listed for each call that the compiler made of it. */
    GPtrArray *annotations;
    gboolean compiled_out; /* some file was built with ANNOTATE_EXPAND_NULL */
    gboolean fortran_stub; /* libadvisor is linked in, so something calls it */
    gboolean class_calls;  /* members of class Annotate are called */
    gboolean intel_header; /* Intel's advisor-annotate.h is used, which leaves no notes */
} TcMarks;

/* Release with tc_marks_clear. */
TcMarks tc_binary_marks(TcBinary *binary);
void tc_marks_clear(TcMarks *marks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcMarks, tc_marks_clear)
