#include "annotate/module.h"

#include "annotate/system.h"

#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUILD_ID = 64 };

struct search {
    uintptr_t inside;
    struct tcr_module module;
    char build_id[2 * MAX_BUILD_ID + 1];
};

static const struct tcr_module *newest;
static struct tcr_arena arena;
static uint32_t distinct;

static void find_build_id(const char *notes, size_t size, size_t alignment, char *hex)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t body = (at + sizeof *note + note->n_namesz + alignment - 1) & ~(alignment - 1);
        at = (body + note->n_descsz + alignment - 1) & ~(alignment - 1);
        if (note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof "GNU" ||
            note->n_descsz > MAX_BUILD_ID || body + note->n_descsz > size)
            continue;
        for (size_t i = 0; i < note->n_descsz; i++) {
            hex[2 * i] = "0123456789abcdef"[(unsigned char)notes[body + i] >> 4];
            hex[2 * i + 1] = "0123456789abcdef"[notes[body + i] & 15];
        }
    }
}

static int visit(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    struct tcr_module module = {.low = UINTPTR_MAX, .bias = info->dlpi_addr};
    const ElfW(Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++) {
        uintptr_t start = module.bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && start < module.low)
            module.low = start;
        if (segment->p_type == PT_LOAD && start + segment->p_memsz > module.high)
            module.high = start + segment->p_memsz;
    }
    if (search->inside < module.low || search->inside >= module.high)
        return 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            find_build_id((const char *)(module.bias + segment->p_vaddr), segment->p_memsz,
                          segment->p_align == 8 ? 8 : 4, search->build_id);
    module.path = info->dlpi_name && info->dlpi_name[0] ? info->dlpi_name : "/proc/self/exe";
    search->module = module;
    return 1;
}

void tcr_module_add(const void *inside)
{
    static char path[PATH_MAX];
    struct search search = {.inside = (uintptr_t)inside};
    if (!dl_iterate_phdr(visit, &search))
        return;
    struct tcr_module found = search.module;
    if (!realpath(found.path, path))
        path[0] = 0;

    const struct tcr_module *same = newest;
    while (same && (strcmp(same->path, path) != 0 || strcmp(same->build_id, search.build_id) != 0))
        same = same->older;
    if (same && same == newest && same->low == found.low)
        return;
    found.older = newest;
    found.path = same ? same->path : tcr_arena_copy(&arena, path, strlen(path));
    found.build_id =
        same ? same->build_id : tcr_arena_copy(&arena, search.build_id, strlen(search.build_id));
    struct tcr_module *module = tcr_arena_take(&arena, sizeof *module);
    if (!module || !found.path || !found.build_id)
        return;
    found.number = same ? same->number : distinct++;
    *module = found;
    __atomic_store_n(&newest, module, __ATOMIC_RELEASE);
}

const struct tcr_module *tcr_module_newest(void)
{
    return __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
}

const struct tcr_module *tcr_module_at(const void *address)
{
    const struct tcr_module *module = tcr_module_newest();
    while (module && ((uintptr_t)address < module->low || (uintptr_t)address >= module->high))
        module = module->older;
    return module;
}
