/* A source file, read once: its lines and its annotations. */
#pragma once

#include "lib/source/annotation.h"
#include "lib/source/language.h"

typedef struct TcSourceFile TcSourceFile;

/* Fails for anything but a regular file of a sane size. */
TcSourceFile *tc_source_file_open(const char *path, GError **error);
void tc_source_file_free(TcSourceFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSourceFile, tc_source_file_free)

/* As from tc_language_of_text. */
TcLanguage tc_source_file_language(const TcSourceFile *file);

/* In order of their lines. Owned by `file`. */
const GPtrArray *tc_source_file_annotations(const TcSourceFile *file);

/* The index of the first of those that ends on `line` or later; their number if none does. */
guint tc_source_file_annotation_from(const TcSourceFile *file, guint line);

/* How many of the lines before `line` name the header or the module. */
guint tc_source_file_declarations_before(const TcSourceFile *file, guint line);

/* All of it, with \n after every line. Owned by `file`. */
const GString *tc_source_file_text(const TcSourceFile *file);

/* Line `number`, from 1, as valid UTF-8 without its line ending, or NULL. The caller frees it. */
char *tc_source_file_line(const TcSourceFile *file, guint number);

/* The paths of the source files below `directory`, sorted: those with a language's suffix or an
 * include file's, and any that one of them includes. It passes over hidden entries, links to
 * directories, subdirectories it cannot read, and threadcast's own header and module. The caller
 * owns the array. */
GPtrArray *tc_source_files_below(const char *directory, GError **error);
