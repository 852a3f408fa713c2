/* A hash table from two words to one that is not 0. All zeros is empty. */
#pragma once

#include "valgrind/tool/base.h"

typedef struct {
    struct TableEntry {
        UWord first, second, value;
    } * entries;
    UWord room, used;
} Table;

/* 0 if there is none. */
UWord table_get(const Table *table, UWord first, UWord second);
void table_put(Table *table, UWord first, UWord second, UWord value);

/* For a table used as a set. False if it was there already. */
Bool table_add(Table *table, UWord first, UWord second);
void table_clear(Table *table);

static inline UWord table_mix(UWord first, UWord second)
{
    UWord sum = (first * 0xff51afd7ed558ccdUL + second) * 0x9e3779b97f4a7c15UL;
    return sum ^ sum >> 32;
}
