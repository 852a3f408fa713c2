/* Calls a linked library, then loads and unloads each library named as an argument. */
#include <advisor-annotate.h>
#include <dlfcn.h>

void library_loop(int count);
void library_task(void);

int main(int count, char **arguments)
{
    ANNOTATE_SITE_BEGIN(in_program);
    for (int i = 0; i < 3; i++) {
        library_task();
        library_loop(4);
    }
    ANNOTATE_SITE_END();
    for (int i = 1; i < count; i++) {
        void *plugin = dlopen(arguments[i], RTLD_NOW);
        if (!plugin)
            return 1;
        ((void (*)(int))dlsym(plugin, "library_loop"))(5);
        dlclose(plugin);
    }
    return 0;
}
