/* All that a report may hold of threadcast's own wording. A text is ours by what it says, and never
 * by where it stands, so no word of the user's can pass for ours. */
#pragma once

#include <glib.h>

/* Whether it is the name of a member of some report. */
gboolean tc_vocabulary_has_member(const char *name);

/* Whether `text` is one of the values that threadcast itself gives to such a member. */
gboolean tc_vocabulary_has_value(const char *member, const char *text);
