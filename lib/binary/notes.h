/* Reads the notes that advisor-annotate.h leaves in a binary. Private to lib/binary. */
#pragma once

#include "lib/binary/binary.h"

#define TC_NOTES_SECTION ".note.threadcast"

/* Adds to `marks` what the section's bytes say, whatever they are. It passes over notes that it
 * does not understand, and stops at one that runs past the end. */
void tc_notes_parse(const guint8 *bytes, gsize size, TcMarks *marks);
