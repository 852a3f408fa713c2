#include "valgrind/tool/log.h"

#include "valgrind/tool/table.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>

const HChar *log_directory = ".";

static HChar path[VKI_PATH_MAX + 64];
static struct check_record pending[1024];
static UInt pending_count;
static Bool failed; /* nothing may follow a gap */
static Table logged, module_ids;

void log_limit(const HChar *message)
{
    static Table said;
    if (table_add(&said, (UWord)message, 0))
        VG_(umsg)("%s\n", message);
}

void log_check_access(void)
{
    HChar messages[sizeof path];
    VG_(snprintf)
    (messages, sizeof messages, "%s/%d" CHECK_MESSAGES_SUFFIX, log_directory, VG_(getpid)());
    Int descriptor = VG_(fd_open)(messages, VKI_O_WRONLY, 0);
    if (descriptor < 0)
        log_limit(CHECK_NO_LOG);
    else
        VG_(close)(descriptor);
}

void log_flush(void)
{
    Int size = pending_count * sizeof *pending;
    pending_count = 0;
    if (!size || failed)
        return;
    Int descriptor = VG_(fd_open)(path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_APPEND, 0600);
    failed = descriptor < 0 || VG_(write)(descriptor, pending, size) != size;
    if (failed)
        log_limit(CHECK_NO_LOG);
    if (descriptor >= 0)
        VG_(close)(descriptor);
}

static void append(enum check_kind kind, const UWord *values)
{
    if (pending_count == COUNT_OF(pending))
        log_flush();
    struct check_record *record = &pending[pending_count++];
    record->kind = kind;
    VG_(memcpy)(record->value, values, sizeof record->value);
    record->checksum = check_checksum(record);
}

void log_record(enum check_kind kind, const UWord *values)
{
    if (!path[0]) {
        struct vki_timespec now;
        VG_(clock_gettime)(&now, VKI_CLOCK_REALTIME);
        VG_(snprintf)
        (path, sizeof path, "%s/%d-%ld%09ld" CHECK_LOG_SUFFIX, log_directory, VG_(getpid)(),
         now.tv_sec, now.tv_nsec);
        append(CHECK_START, (const UWord[CHECK_VALUES]){CHECK_VERSION});
    }
    append(kind, values);
}

typedef struct {
    UWord first, second;
} Digest;

static Digest digest_of(enum check_kind kind, const UWord *values)
{
    Digest digest = {kind, 0};
    for (Int i = 0; i < CHECK_VALUES; i++)
        digest = (Digest){table_mix(digest.first, values[i]), table_mix(values[i], digest.second)};
    return digest;
}

Bool log_has_record(enum check_kind kind, const UWord *values)
{
    Digest digest = digest_of(kind, values);
    return table_get(&logged, digest.first, digest.second) != 0;
}

Bool log_new_record(enum check_kind kind, const UWord *values)
{
    Digest digest = digest_of(kind, values);
    if (!table_add(&logged, digest.first, digest.second))
        return False;
    log_record(kind, values);
    return True;
}

Bool log_lacks(enum check_kind kind, UWord id)
{
    return table_add(&logged, kind, id);
}

void log_text(const HChar *text, SizeT length)
{
    UWord values[CHECK_VALUES];
    for (SizeT done = 0; done <= length; done += sizeof values) {
        VG_(memset)(values, 0, sizeof values);
        VG_(memcpy)(values, text + done, LESSER(length - done, sizeof values));
        log_record(CHECK_TEXT, values);
    }
}

void log_end(Bool by_signal)
{
    if (path[0])
        LOG(CHECK_END, by_signal);
    log_flush();
}

void log_restart(void)
{
    path[0] = 0;
    pending_count = 0;
    table_clear(&logged);
}

static Span extent_of(const DebugInfo *module)
{
    Addr text = VG_(DebugInfo_get_text_avma)(module), bss = VG_(DebugInfo_get_bss_avma)(module);
    if (bss)
        return (Span){text, bss + VG_(DebugInfo_get_bss_size)(module)};
    return (Span){text, text + VG_(DebugInfo_get_text_size)(module)};
}

UWord log_module(Addr address, Span *extent, Addr *bias)
{
    for (const DebugInfo *module = NULL; (module = VG_(next_DebugInfo)(module));) {
        *extent = extent_of(module);
        if (!span_holds(*extent, address))
            continue;
        const HChar *file = VG_(DebugInfo_get_filename)(module);
        UWord name = 0;
        for (const HChar *letter = file; *letter; letter++)
            name = table_mix(name, *letter);
        if (!table_get(&module_ids, name, 0))
            table_put(&module_ids, name, 0, module_ids.used + 1);
        UWord id = table_get(&module_ids, name, 0);
        if (log_lacks(CHECK_MODULE, id)) {
            log_text(file, VG_(strlen)(file));
            LOG(CHECK_MODULE, id);
        }
        *bias = VG_(DebugInfo_get_text_bias)(module);
        return id << CHECK_MODULE_SHIFT;
    }
    return 0;
}

UWord log_code(Addr address)
{
    Span extent;
    Addr bias;
    UWord module = log_module(address, &extent, &bias);
    return module ? module | (address - bias) : 0;
}
