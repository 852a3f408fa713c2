/* Calls the recorder as Intel's Fortran module does: by name, with strings that have a length. */
#include "work.h"

#include <dlfcn.h>
#include <stdlib.h>

int main(void)
{
    void *collector = dlopen(getenv("INTEL_LIBITTNOTIFY64"), RTLD_LAZY);
    void (*site_begin)(const char *, int) = dlsym(collector, "__itt_model_site_beginAL");
    void (*iteration)(const char *, int) = dlsym(collector, "__itt_model_iteration_taskAL");
    void (*site_end)(void) = dlsym(collector, "__itt_model_site_end_2");
    site_begin("solve   and more", 8);
    for (int i = 0; i < 7; i++) {
        iteration("cell", 4);
        work(2000);
    }
    site_end();
    return 0;
}
