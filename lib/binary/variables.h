/* A program's variables, from the DWARF of code that was built with -O0 for x86-64. */
#pragma once

#include "lib/binary/binary.h"

#include <elfutils/libdw.h>

typedef struct {
    char *name, *file;
    guint line;
    enum { TC_IN_MODULE, TC_FROM_FRAME_POINTER, TC_FROM_STACK_POINTER } base;
    gint64 offset;
    guint64 slot_size; /* of what lies at `offset` */
    guint64 size;      /* of its value; 0 if that is known only at run time */
    /* `offset` holds its address. It is a dummy argument, a reference or an automatic array. */
    gboolean is_indirect;
    gboolean has_descriptor; /* whose first word is the address of its data */
    gboolean is_array, is_fortran, is_external;
    gboolean may_point; /* its elements are not numbers */
    const char *common; /* the COMMON block that holds it, "" for the blank one; or NULL */
    guint64 owner;      /* the entry of the function that declares it, or 0 */
    Dwarf_Die scope;
} TcVariable;

/* These own nothing, and `binary` owns the variables. Arrays are the caller's. */
GPtrArray *tc_binary_statics_at(TcBinary *binary, guint64 address);

/* The first address above this one at which a static variable starts, or G_MAXINT64. */
gint64 tc_binary_next_static(TcBinary *binary, guint64 address);

/* The extent and name of the symbol that holds `address`: all of a COMMON block, say. NULL if none
 * does. */
const char *tc_binary_data_symbol(TcBinary *binary, guint64 address, gint64 *low, gint64 *high);

/* Those of a function's frame. The array owns them. One whose type is only declared has no
 * `slot_size`. */
GPtrArray *tc_frame_variables(TcBinary *binary, Dwarf_Die *function);

gboolean tc_variable_is_in_scope(const TcVariable *variable, guint64 address);
