#include "valgrind/tool/core_changes.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_xarray.h>

Bool core_has_loaded_program;

/* The core gives up on a whole program for DWARF 5 as clang writes it. Lines are looked up
 * afterwards, with elfutils. */
void skip_line_tables(void) __asm__("__wrap_vgModuleLocal_read_debuginfo_dwarf3");
void skip_line_tables(void)
{
}

/* With this variable set, the core sends build ids to servers. The program still sees it. */
HChar *real_getenv(const HChar *name) __asm__("__real_vgPlain_getenv");
HChar *offline_getenv(const HChar *name) __asm__("__wrap_vgPlain_getenv");
HChar *offline_getenv(const HChar *name)
{
    return VG_STREQ(name, "DEBUGINFOD_URLS") ? NULL : real_getenv(name);
}

/* The core copies its message file's descriptor out of the program's range, but some releases leave
 * the original open, where it may pass for a closed stderr. */
Int real_fcntl(Int descriptor, Int command, Addr argument) __asm__("__real_vgPlain_fcntl");
Int move_descriptor(Int descriptor, Int command, Addr argument) __asm__("__wrap_vgPlain_fcntl");
Int move_descriptor(Int descriptor, Int command, Addr argument)
{
    Int result = real_fcntl(descriptor, command, argument);
    if (command == VKI_F_DUPFD && result >= 0)
        VG_(close)(descriptor);
    return result;
}

/* The core ends a process that cannot make its message file, as after a change of user. The process
 * before it has said so: see log_check_access. */
SysRes real_open(const HChar *path, Int flags, Int mode) __asm__("__real_vgPlain_open");
SysRes open_or_discard(const HChar *path, Int flags, Int mode) __asm__("__wrap_vgPlain_open");
SysRes open_or_discard(const HChar *path, Int flags, Int mode)
{
    SysRes result = real_open(path, flags, mode);
    const HChar *suffix =
        sr_isError(result) && flags & VKI_O_CREAT ? VG_(strrchr)(path, '.') : NULL;
    return suffix && VG_STREQ(suffix, CHECK_MESSAGES_SUFFIX)
               ? real_open("/dev/null", VKI_O_WRONLY, 0)
               : result;
}

static void leave_message(const HChar *message)
{
    static const HChar option[] = "--result=";
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        const HChar *argument = *(HChar **)VG_(indexXA)(VG_(args_for_valgrind), i);
        if (!VG_STREQN(sizeof option - 1, argument, option))
            continue;
        HChar path[VKI_PATH_MAX + 64];
        VG_(snprintf)
        (path, sizeof path, "%s/%d" CHECK_MESSAGES_SUFFIX, argument + sizeof option - 1,
         VG_(getpid)());
        Int descriptor = VG_(fd_open)(path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_APPEND, 0600);
        VG_(write)(descriptor, message, VG_(strlen)(message));
    }
}

/* The program is loaded before the options are read, so the core would complain on stderr. */
SysRes real_map(Addr start, SizeT length,
                UInt protection) __asm__("__real_vgPlain_am_mmap_anon_fixed_client");
SysRes map_or_explain(Addr start, SizeT length,
                      UInt protection) __asm__("__wrap_vgPlain_am_mmap_anon_fixed_client");
SysRes map_or_explain(Addr start, SizeT length, UInt protection)
{
    SysRes result = real_map(start, length, protection);
    if (sr_isError(result) && !core_has_loaded_program) {
        leave_message(sr_Err(result) == VKI_ENOMEM ? CHECK_NO_ROOM_FOR_BLOCK "\n"
                                                   : CHECK_NO_ROOM_FOR_STATICS "\n");
        VG_(exit)(1);
    }
    return result;
}
