#include "valgrind/tool/startup.h"

#include "valgrind/tool/log.h"

#include <pub_tool_debuginfo.h>

Bool startup_has_recorder, startup_is_instrumented;

static Bool is_annotated, has_called_recorder;

/* In Intel's header. C++ adds the parameters to the name. */
static const HChar intel_loader[] = "__annotate_routines_init";

static const HChar *const instrumentation[] = {"__asan_init",   "__tsan_init", "__msan_init",
                                               "__hwasan_init", "monstartup",  "__monstartup"};

void startup_see_code(Addr code)
{
    const HChar *name;
    if (!VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), code, &name))
        return;
    is_annotated |= VG_STREQ(name, "threadcast_load_v1") ||
                    VG_STREQN(sizeof intel_loader - 1, name, intel_loader);
    has_called_recorder |= VG_STREQ(name, "threadcast_attach_v1");
    if (VG_STREQ(name, "main") && !has_called_recorder) /* SIGKILL would leave no later chance */
        startup_conclude();
    for (UInt i = 0; i < COUNT_OF(instrumentation); i++)
        startup_is_instrumented |= VG_STREQ(name, instrumentation[i]);
    if (startup_is_instrumented)
        log_limit(CHECK_INSTRUMENTED);
}

void startup_conclude(void)
{
    if (is_annotated && !startup_has_recorder)
        log_limit(CHECK_NO_RECORDER);
}
