#include "advisor/installation.h"

#include "lib/base/error.h"

char *tc_installed_file(const char *name, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : "/");
    const char *places[] = {
        ".",          "include",        "../libexec/threadcast", "../lib",
        "../include", HELPER_DIRECTORY, LIBRARY_DIRECTORY,       INCLUDE_DIRECTORY};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *directory = g_canonicalize_filename(places[i], home);
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "%s/%s is missing; install threadcast again",
                HELPER_DIRECTORY, name);
    return NULL;
}
