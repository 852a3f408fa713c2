/* The kinds of annotation and their spellings. Private to lib/source and lib/binary. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;   /* "site_begin" */
    const char *member; /* of the C++ class: "SiteBegin" */
    gboolean named;     /* its argument is its name */
    gboolean bare;      /* its macro takes no parentheses */
    gboolean c_only;
} TcKind;

/* Each gives NULL for any other word. A name may be in either case. */
const TcKind *tc_kind_by_name(const char *name, gsize length);
const TcKind *tc_kind_by_member(const char *member, gsize length);
