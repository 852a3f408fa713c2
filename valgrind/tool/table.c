#include "valgrind/tool/table.h"

static struct TableEntry *find(const Table *table, UWord first, UWord second)
{
    for (UWord i = table_mix(first, second);; i++) {
        struct TableEntry *entry = &table->entries[i & (table->room - 1)];
        if (!entry->value || (entry->first == first && entry->second == second))
            return entry;
    }
}

UWord table_get(const Table *table, UWord first, UWord second)
{
    return table->room ? find(table, first, second)->value : 0;
}

static void grow(Table *table)
{
    Table old = *table;
    table->room = GREATER(2 * old.room, 16);
    table->entries = VG_(calloc)("threadcast", table->room, sizeof *table->entries);
    for (UWord i = 0; i < old.room; i++)
        if (old.entries[i].value)
            *find(table, old.entries[i].first, old.entries[i].second) = old.entries[i];
    table_clear(&old);
}

void table_put(Table *table, UWord first, UWord second, UWord value)
{
    if (2 * table->used >= table->room)
        grow(table);
    struct TableEntry *entry = find(table, first, second);
    table->used += !entry->value;
    *entry = (struct TableEntry){first, second, value};
}

Bool table_add(Table *table, UWord first, UWord second)
{
    if (table_get(table, first, second))
        return False;
    table_put(table, first, second, 1);
    return True;
}

void table_clear(Table *table)
{
    VG_(free)(table->entries);
    *table = (Table){0};
}
