#include "lib/survey/code.h"

gboolean tc_code_module_is_system(const TcCodeModule *module)
{
    static const char *const places[] = {"[",        "/lib",      "/bin/",     "/sbin/",
                                         "/usr/lib", "/usr/bin/", "/usr/sbin/"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (g_str_has_prefix(module->path, places[i]))
            return TRUE;
    return g_str_has_suffix(module->path, "/threadcast-recorder.so");
}

gboolean tc_code_is_recorder(const TcSampledCode *code)
{
    const char *name = code->function ? code->function : "";
    return g_str_has_suffix(code->module->path, "/threadcast-recorder.so") ||
           g_str_has_prefix(name, "threadcast_") || g_str_has_prefix(name, "annotate_");
}
