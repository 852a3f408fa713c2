/* What is known of the system's functions, whose bodies are not read. */
#include "lib/source/c/helper/lowering.h"

enum { PURE = TC_NODE_STATELESS };

/* Old programs declare these themselves, or not at all. The first match holds. */
static const struct {
    guint flags;
    const char *names;
} functions[] = {
    {TC_NODE_STOPS,
     "exit _exit _Exit quick_exit abort terminate __assert_fail __assert_perror_fail "
     "__assert MPI_Abort trap unreachable err errx"},
    {PURE | TC_NODE_ALLOCATES,
     "malloc calloc aligned_alloc memalign valloc strdup strndup _mm_malloc "
     "make_unique make_shared"},
    {PURE | TC_NODE_ALLOCATES | TC_NODE_FREES, "realloc reallocarray"},
    {PURE | TC_NODE_FREES, "free _mm_free"},
    {PURE | TC_NODE_ON_STACK, "alloca"},
    {TC_NODE_OUTPUT,
     "printf fprintf vprintf vfprintf dprintf puts fputs putchar putc fputc fwrite fflush "
     "perror putc_unlocked putchar_unlocked fwrite_unlocked wprintf fwprintf write pwrite"},
    {TC_NODE_INPUT,
     "scanf fscanf vscanf vfscanf gets fgets getchar getc fgetc ungetc fread getline getdelim "
     "getc_unlocked getchar_unlocked fread_unlocked read"},
    {0, "strerror strsignal strfry lgamma lgammaf lgammal gamma random_shuffle _mm_setcsr "
        "_mm_getcsr __rdtsc "
        "__rdtscp _rdtsc rand srand random srandom drand48 srand48 getenv time clock longjmp"},
    {TC_NODE_KEEPS, "strtok setbuf setvbuf putenv"},
    {PURE | TC_NODE_KEEPS,
     "strchr strrchr strstr strpbrk memchr strtok_r strsep strtol strtoul strtoll strtoull "
     "strtod strtof strtold bsearch assume_aligned"},
    {PURE,
     "sprintf snprintf vsprintf vsnprintf sscanf vsscanf atoi atol atoll atof abs labs llabs div "
     "ldiv "
     "lldiv qsort rand_r erand48 nrand48 jrand48 drand48_r random_r posix_memalign "
     "__errno_location "
     "memset memcpy memmove memcmp bzero strcpy strncpy strcat strncat strcmp strncmp strlen sqrt "
     "fabs pow exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh floor ceil fmod hypot "
     "htonl htons ntohl ntohs"},
};

/* By the header that declares a function, or the start of its name. */
static const char *const stateless_headers[] = {"math",
                                                "cmath",
                                                "tgmath",
                                                "quadmath",
                                                "complex",
                                                "string.h",
                                                "strings.h",
                                                "ctype.h",
                                                "wctype",
                                                "byteswap",
                                                "std_abs.h",
                                                "cstdlib",
                                                "specfun.h",
                                                "limits",
                                                "stl_",
                                                "vector",
                                                "deque",
                                                "list",
                                                "forward_list",
                                                "array",
                                                "valarray",
                                                "span",
                                                "string_view",
                                                "basic_string",
                                                "char_traits.h",
                                                "unordered_",
                                                "hashtable",
                                                "tuple",
                                                "utility",
                                                "optional",
                                                "variant",
                                                "bit",
                                                "move.h",
                                                "range_access.h",
                                                "ranges_",
                                                "algorithm",
                                                "numeric",
                                                "unique_ptr.h",
                                                "shared_ptr",
                                                "allocator.h",
                                                "initializer_list",
                                                "random",
                                                "uniform_int_dist.h",
                                                "sstream",
                                                "stdexcept",
                                                "exception",
                                                "functional_hash.h",
                                                "iomanip",
                                                "refwrap.h",
                                                "compare",
                                                "atomic",
                                                NULL};

static const char *plain_name(CXCursor function)
{
    const char *name = cursor_name(function);
    return g_str_has_prefix(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

static gboolean find_function(CXCursor function, guint *flags)
{
    const char *name = plain_name(function);
    for (gsize i = 0; function.kind == CXCursor_FunctionDecl && i < G_N_ELEMENTS(functions); i++)
        if (is_one_of(name, functions[i].names)) {
            *flags = functions[i].flags;
            return TRUE;
        }
    return FALSE;
}

gboolean is_library_function(CXCursor function)
{
    const CXCursor definition = clang_getCursorDefinition(function);
    if (!clang_Cursor_isNull(definition))
        return !cursor_is_users(definition);
    const char *name = cursor_name(function);
    guint flags;
    return !cursor_is_users(function) || !cursor_is_users(clang_getCanonicalCursor(function)) ||
           g_str_has_prefix(name, "__builtin_") || g_str_has_prefix(name, "__sync_") ||
           g_str_has_prefix(name, "MPI_") ||
           (find_function(function, &flags) &&
            name == take_string(clang_Cursor_getMangling(function)));
}

static guint stream_flags(CXCursor function)
{
    const CXType owner = function.kind == CXCursor_FunctionDecl
                             ? clang_getArgType(clang_getCursorType(function), 0)
                             : clang_getCursorType(clang_getCursorSemanticParent(function));
    const char *class = type_library_name(owner);
    return is_one_of(class, "basic_ostream basic_ofstream")   ? TC_NODE_OUTPUT
           : is_one_of(class, "basic_istream basic_ifstream") ? TC_NODE_INPUT
                                                              : 0;
}

static gboolean is_stateless(CXCursor function)
{
    const char *name = cursor_name(function);
    if (g_str_has_prefix(name, "__builtin_"))
        return !strstr(name, "mxcsr") && !strstr(name, "rdtsc") && !strstr(name, "rdrand") &&
               !strstr(name, "jmp");
    if (strstr(name, "_rdrand") || strstr(name, "_rdseed") ||
        g_str_equal(cursor_name(clang_getCursorSemanticParent(function)), "random_device"))
        return FALSE;
    g_autofree char *header = g_path_get_basename(cursor_file_name(function));
    for (const char *const *start = stateless_headers; *start; start++)
        if (g_str_has_prefix(header, *start))
            return !g_str_equal(header, "random.h") ||
                   clang_getCursorLanguage(function) != CXLanguage_C;
    return g_str_has_suffix(header, "intrin.h");
}

static gboolean holds_address(CXType type)
{
    const TcTypeKind kind = type_of(type).kind;
    return kind == TC_KIND_POINTER || kind == TC_KIND_ITERATOR || kind == TC_KIND_RECORD;
}

/* A function can return an address that it is given, and a container can store one. */
static gboolean may_keep(CXCursor function)
{
    const CXType result = clang_getCursorResultType(function);
    if (type_is_reference(result) || holds_address(result))
        return TRUE;
    for (int i = 0;
         function.kind != CXCursor_FunctionDecl && i < clang_Cursor_getNumArguments(function); i++)
        if (holds_address(clang_getArgType(clang_getCursorType(function), (unsigned)i)))
            return TRUE;
    return FALSE;
}

guint library_flags(CXCursor function)
{
    guint flags = stream_flags(function);
    if (flags || find_function(function, &flags))
        return flags;
    if (is_stateless(function))
        return PURE | (may_keep(function) ? TC_NODE_KEEPS : 0);
    return TC_NODE_KEEPS;
}

gboolean library_overwrites_first(const char *name)
{
    return is_one_of(
        name, "memset memcpy memmove bzero strcpy strncpy sprintf snprintf vsprintf vsnprintf "
              "__builtin_memset __builtin_memcpy");
}
