/* The annotated executables and libraries of this process. */
#pragma once

#include <stdint.h>

struct tcr_module {
    const struct tcr_module *older;
    uintptr_t low, high, bias;
    uint32_t number; /* the same again if the file is loaded again */
    const char *path, *build_id;
};

/* Adds the module that holds `inside`. Callers take turns. */
void tcr_module_add(const void *inside);

/* A module, once listed, never changes. The newest one to cover an address is the live one. */
const struct tcr_module *tcr_module_newest(void);
const struct tcr_module *tcr_module_at(const void *address);
