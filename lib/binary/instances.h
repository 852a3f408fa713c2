/* A function and the functions inlined into it, as a tree. Private to lib/binary. */
#pragma once

#include "lib/binary/units.h"

typedef struct TcInstance TcInstance;
struct TcInstance {
    TcInstance *parent; /* NULL for the function itself */
    guint depth;
    Dwarf_Die die;
    guint64 low, high; /* `high` is just past the end */
    GArray *children;  /* ranges of TcInstance */
    char *name;        /* made on first use */
};

typedef struct {
    const char *file; /* as the DWARF has it, and owned by that; NULL if not known */
    guint line;
} TcPosition;

/* An array that owns its TcInstance, of which the first is `function`. */
GPtrArray *tc_instances_read(Dwarf_Die *function);

/* The innermost at `address`, from `root` down. */
TcInstance *tc_instance_at(TcInstance *root, guint64 address);

/* The innermost that holds both. A NULL `left` gives `right`. */
TcInstance *tc_instance_common(TcInstance *left, TcInstance *right);

/* Owned by `instance`; NULL if it has none. */
const char *tc_instance_name(TcInstance *instance);

TcPosition tc_instance_declaration(TcInstance *instance);
TcPosition tc_instance_call(TcInstance *instance);

/* Where `address` is in the source of `instance`: at a call, if it lies in code inlined there. */
TcPosition tc_instance_position(TcInstance *instance, TcDwarfUnit *unit, guint64 address);
