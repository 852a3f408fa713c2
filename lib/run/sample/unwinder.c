#include "lib/run/sample/unwinder.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/uio.h>

enum { MOST_FRAMES = 2048, PAGE_BYTES = 4096 };

#define VDSO "[vdso]"

struct TcUnwinder {
    GPid process, thread;
    Dwfl *dwfl;
    gboolean attached;
    char *layout; /* the mappings that `dwfl` was told of */
    const TcSnapshot *snapshot;
    GArray *frames;
    guint64 page_address;
    guint8 page[PAGE_BYTES];
};

gsize tc_read_memory(GPid thread, guint64 address, void *buffer, gsize size)
{
    ssize_t got = process_vm_readv(thread, &(struct iovec){buffer, size}, 1,
                                   &(struct iovec){(void *)address, size}, 1, 0);
    return got > 0 ? (gsize)got : 0;
}

/* elfutils' own way to read the vDSO stops the process. Ours is the same one. */
static int find_elf(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                    char **file, Elf **elf)
{
    (void)data, (void)base;
    Dwarf_Addr start, end;
    dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL);
    if (strcmp(name, VDSO) == 0) {
        static void *copy;
        if (!copy)
            copy = g_memdup2((void *)getauxval(AT_SYSINFO_EHDR), end - start);
        *elf = copy ? elf_memory(copy, end - start) : NULL;
        return -1;
    }
    *file = strdup(name);
    return g_file_test(name, G_FILE_TEST_IS_REGULAR) ? open(name, O_RDONLY | O_CLOEXEC) : -1;
}

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

static pid_t no_next_thread(Dwfl *dwfl, void *unwinder, void **thread)
{
    (void)dwfl, (void)unwinder, (void)thread;
    return 0;
}

static bool get_thread(Dwfl *dwfl, pid_t id, void *unwinder, void **thread)
{
    (void)dwfl, (void)id;
    *thread = unwinder;
    return true;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *data)
{
    (void)dwfl;
    TcUnwinder *unwinder = data;
    const TcSnapshot *snapshot = unwinder->snapshot;
    guint64 offset = address - snapshot->registers[TC_STACK_POINTER],
            page = address / PAGE_BYTES * PAGE_BYTES;
    if (offset < snapshot->stack_size && offset + sizeof *word <= snapshot->stack_size) {
        memcpy(word, snapshot->stack + offset, sizeof *word);
        return true;
    }
    if (address % sizeof *word || !page)
        return false;
    if (page != unwinder->page_address)
        unwinder->page_address =
            tc_read_memory(unwinder->thread, page, unwinder->page, PAGE_BYTES) == PAGE_BYTES ? page
                                                                                             : 0;
    memcpy(word, unwinder->page + (address - page), sizeof *word);
    return page == unwinder->page_address;
}

static bool set_registers(Dwfl_Thread *thread, void *data)
{
    const TcSnapshot *snapshot = ((TcUnwinder *)data)->snapshot;
    int first = snapshot->only_stack_pointer ? TC_STACK_POINTER : 0;
    dwfl_thread_state_register_pc(thread, snapshot->pc);
    return dwfl_thread_state_registers(thread, first,
                                       snapshot->only_stack_pointer ? 1 : TC_REGISTERS,
                                       snapshot->registers + first);
}

TcUnwinder *tc_unwinder_new(GPid process)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = find_elf,
                                             .find_debuginfo = find_no_debug_file};
    TcUnwinder *unwinder = g_new0(TcUnwinder, 1);
    unwinder->process = process;
    unwinder->dwfl = dwfl_begin(&callbacks);
    return unwinder;
}

void tc_unwinder_free(TcUnwinder *unwinder)
{
    dwfl_end(unwinder->dwfl);
    g_free(unwinder->layout);
    g_free(unwinder);
}

/* One line for each file that holds code: its first and last address, and its path. */
static char *read_layout(GPid thread)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", thread), *maps = NULL;
    if (!g_file_get_contents(path, &maps, NULL, NULL) || !maps[0])
        return NULL;
    g_auto(GStrv) lines = g_strsplit(maps, "\n", -1);
    GString *layout = g_string_new(NULL);
    const char *file = "";
    guint64 start = 0;
    for (char **line = lines; *line && **line; line++) {
        char *rest;
        const char *name = *line + strcspn(*line, "/[");
        guint64 low = g_ascii_strtoull(*line, &rest, 16),
                high = g_ascii_strtoull(rest + 1, &rest, 16);
        if (name[0] != '/' && strcmp(name, VDSO) != 0)
            continue;
        if (strcmp(name, file) != 0) {
            file = name;
            start = low;
        }
        if (strlen(rest) > 3 && rest[3] == 'x')
            g_string_append_printf(layout, "%" G_GINT64_MODIFIER "x %" G_GINT64_MODIFIER "x %s\n",
                                   start, high, file);
    }
    return g_string_free(layout, FALSE);
}

/* Given no file that tells the machine, elfutils borrows from a module, which an exec frees. */
static Elf *own_executable(void)
{
    static Elf *elf;
    if (!elf)
        elf = elf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), ELF_C_READ_MMAP, NULL);
    return elf;
}

void tc_unwinder_refresh(TcUnwinder *unwinder, GPid thread)
{
    static const Dwfl_Thread_Callbacks callbacks = {.next_thread = no_next_thread,
                                                    .get_thread = get_thread,
                                                    .memory_read = read_word,
                                                    .set_initial_registers = set_registers};
    g_autofree char *layout = read_layout(thread);
    if (!layout || g_strcmp0(layout, unwinder->layout) == 0)
        return;
    g_auto(GStrv) lines = g_strsplit(layout, "\n", -1);
    dwfl_report_begin(unwinder->dwfl);
    for (char **line = lines; *line && **line; line++) {
        char *rest;
        guint64 low = g_ascii_strtoull(*line, &rest, 16), high = g_ascii_strtoull(rest, &rest, 16);
        if (!line[1][0] ||
            g_ascii_strtoull(line[1], NULL, 16) != low) /* else the next covers this */
            dwfl_report_module(unwinder->dwfl, rest + 1, low, high);
    }
    dwfl_report_end(unwinder->dwfl, NULL, NULL);
    if (!unwinder->attached)
        unwinder->attached = dwfl_attach_state(unwinder->dwfl, own_executable(), unwinder->process,
                                               &callbacks, unwinder);
    g_free(unwinder->layout);
    unwinder->layout = g_steal_pointer(&layout);
}

/* Equal modules are one pointer, in every process. Only the sampler's thread comes here. */
static const TcTraceModule *intern_module(Dwfl_Module *module, const char *path)
{
    static GHashTable *known;
    const unsigned char *bits;
    int length = dwfl_module_build_id(module, &bits, &(GElf_Addr){0});
    g_autoptr(GString) id = g_string_new(NULL);
    for (int i = 0; i < length; i++)
        g_string_append_printf(id, "%02x", bits[i]);
    g_autofree char *key = g_strconcat(id->str, " ", path, NULL);
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    TcTraceModule *interned = g_hash_table_lookup(known, key);
    if (!interned) {
        interned = g_new(TcTraceModule, 1);
        *interned = (TcTraceModule){g_strdup(path), g_strdup(id->str)};
        g_hash_table_insert(known, g_steal_pointer(&key), interned);
    }
    return interned;
}

static TcStackFrame frame_at(const TcUnwinder *unwinder, Dwarf_Addr address)
{
    Dwfl_Module *module = dwfl_addrmodule(unwinder->dwfl, address);
    void **interned;
    Dwarf_Addr bias, low = 0, high = 0;
    const char *path =
        module ? dwfl_module_info(module, &interned, &low, &high, NULL, NULL, NULL, NULL) : NULL;
    if (!path || address < low || address >= high)
        return (TcStackFrame){NULL, 0};
    if (!dwfl_module_getelf(module, &bias))
        bias = low;
    if (!*interned)
        *interned = (void *)intern_module(module, path);
    return (TcStackFrame){*interned, address - bias};
}

static int add_frame(Dwfl_Frame *state, void *data)
{
    TcUnwinder *unwinder = data;
    Dwarf_Addr pc;
    bool executing;
    if (!dwfl_frame_pc(state, &pc, &executing))
        return DWARF_CB_ABORT;
    TcStackFrame frame = frame_at(unwinder, pc - !executing);
    if (frame.module)
        g_array_append_val(unwinder->frames, frame);
    return frame.module && unwinder->frames->len < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

void tc_unwind(TcUnwinder *unwinder, GPid thread, const TcSnapshot *snapshot, GArray *frames)
{
    if (!frame_at(unwinder, snapshot->pc).module)
        tc_unwinder_refresh(unwinder, thread);
    unwinder->thread = thread;
    unwinder->snapshot = snapshot;
    unwinder->frames = g_array_set_size(frames, 0);
    unwinder->page_address = 0;
    if (unwinder->attached)
        dwfl_getthread_frames(unwinder->dwfl, thread, add_frame, unwinder);
    TcStackFrame leaf = frame_at(unwinder, snapshot->pc);
    if (!frames->len)
        g_array_append_val(frames, leaf);
}
