#include "lib/result/library_calls.h"

#include "lib/depend/evidence.h"

#define GLIBC(names) "^(__GI_)?_*(IO_|libc_|isoc99_)?(" names ")(_chk|64)?$"

/* Each stream and Fortran unit has a lock, and so has each of the generators with hidden state. */
static const TcLibraryCall calls[] = {
    {"_Sp_counted_base.*::_M_(add_ref|release|weak_)|__shared_(weak_)?count::__(add|release)_",
     TC_CAUSE_OWNER_COUNTS, 1e-9},
    {GLIBC("v?f?printf|v?f?scanf"), TC_CAUSE_STREAM, 200e-9},
    {"^_gfortran_(st_(read|write)|transfer_)", TC_CAUSE_FORTRAN_IO, 200e-9},
    {GLIBC("f?puts|f?putc|putchar|f?getc|getchar|fgets|fwrite|fread|fflush"), TC_CAUSE_STREAM,
     10e-9},
    {GLIBC("rand|random") "|^_gfortran_i?rand$", TC_CAUSE_GENERATOR, 10e-9},
    {GLIBC("mmap"), TC_CAUSE_MAPPINGS, 2e-6},
    {GLIBC("munmap|mremap|mprotect|madvise|s?brk"), TC_CAUSE_MAPPINGS, 0},
    {GLIBC("malloc|calloc|realloc|c?free|memalign|posix_memalign") "|^operator (new|delete)",
     TC_CAUSE_ALLOCATOR, 0},
};

static const TcLibraryCall in_libgfortran = {NULL, TC_CAUSE_FORTRAN_IO, 200e-9};

static gboolean matches(GRegex **compiled, const char *pattern, const char *text)
{
    if (!*compiled)
        *compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_match(*compiled, text, 0, NULL);
}

gboolean tc_code_is_users(const TcSampledCode *code)
{
    return !tc_code_module_is_system(code->module) && !tc_is_system_header(code->file) &&
           (code->file || !tc_library_call(code));
}

const TcLibraryCall *tc_library_call(const TcSampledCode *code)
{
    static GRegex *compiled[G_N_ELEMENTS(calls)];
    if (!code->function)
        return strstr(code->module->path, "/libgfortran.so") ? &in_libgfortran : NULL;
    if (code->is_loop ||
        (code->file && !tc_code_module_is_system(code->module) && !tc_is_system_header(code->file)))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(calls); i++)
        if (matches(&compiled[i], calls[i].pattern, code->function))
            return &calls[i];
    return NULL;
}

gboolean tc_library_call_frees(const char *function)
{
    static GRegex *compiled;
    return matches(&compiled, GLIBC("c?free|munmap") "|^operator delete|~vector", function);
}

gboolean tc_library_call_makes_shared(const char *function)
{
    static GRegex *compiled;
    return matches(&compiled, "^std::(make|allocate)_shared|_M_(dispose|destroy|release_last_use)",
                   function);
}
