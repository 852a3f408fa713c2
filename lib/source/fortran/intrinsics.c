/* The procedures that gfortran and its modules provide. */
#include "lib/source/fortran/parser.h"

#include "lib/source/expression.h"

/* Where a function's type comes from. */
typedef enum {
    FIRST,
    SECOND,
    MAGNITUDE,
    INTEGER,
    LONG,
    REAL,
    DOUBLE,
    COMPLEX,
    DOUBLE_COMPLEX,
    LOGICAL,
    STRING,
    POINTER,
    UNKNOWN,
    NO_RESULT
} Result;

/* And its rank. */
typedef enum {
    ELEMENTAL,
    SCALAR,
    VECTOR,
    MATRIX,
    REDUCED,
    LOCATION,
    PER_DIMENSION,
    SPREAD,
    PRODUCT,
    SHAPED
} Shape;

typedef struct {
    const char *names;
    Result result;
    Shape shape;
    TcNodeKind kind;
    TcOperator operation;
    guint flags;
    guint kind_argument; /* counting from 1, if KIND can be given by position */
    /* Each after < if it is only read, > if it is only written, = for both, or ? or & for a pointer
     * that is itself read or written. All of a function's are only read unless they are listed. */
    const char *dummies;
} Intrinsic;

#define PURE .kind = TC_CALL, .flags = TC_NODE_STATELESS
#define OPERATOR(name) .kind = TC_BINARY, .operation = TC_OP_##name
#define SUBROUTINE(list) NO_RESULT, SCALAR, TC_CALL, .dummies = list

static const Intrinsic intrinsics[] = {
    {"max max0 amax1 dmax1", FIRST, OPERATOR(MAXIMUM)},
    {"min min0 amin1 dmin1", FIRST, OPERATOR(MINIMUM)},
    {"mod amod dmod modulo", FIRST, OPERATOR(REMAINDER)},
    {"iand and", FIRST, OPERATOR(BIT_AND)},
    {"ior or", FIRST, OPERATOR(BIT_OR)},
    {"ieor xor", FIRST, OPERATOR(BIT_XOR)},
    {"int ifix idint", INTEGER, .kind = TC_CONVERT, .kind_argument = 2},
    {"int8", LONG, .kind = TC_CONVERT},
    {"real float sngl", REAL, .kind = TC_CONVERT, .kind_argument = 2},
    {"dble dfloat dreal", DOUBLE, .kind = TC_CONVERT},
    {"cmplx", COMPLEX, .kind = TC_CONVERT, .kind_argument = 3},
    {"dcmplx", DOUBLE_COMPLEX, .kind = TC_CONVERT},
    {"logical", LOGICAL, .kind = TC_CONVERT, .kind_argument = 2},
    {"size", INTEGER, SCALAR, TC_INQUIRY, .kind_argument = 3},
    {"len storage_size", INTEGER, SCALAR, TC_INQUIRY, .kind_argument = 2},
    {"kind bit_size digits precision range radix maxexponent minexponent rank", INTEGER, SCALAR,
     .kind = TC_INQUIRY},
    {"sizeof c_sizeof", LONG, SCALAR, .kind = TC_INQUIRY},
    {"lbound ubound", INTEGER, PER_DIMENSION, TC_INQUIRY, .kind_argument = 3},
    {"shape", INTEGER, VECTOR, TC_INQUIRY, .kind_argument = 2},
    {"present allocated is_contiguous same_type_as extends_type_of", LOGICAL, SCALAR,
     .kind = TC_INQUIRY},
    {"huge tiny epsilon new_line", FIRST, SCALAR, .kind = TC_INQUIRY},
    {"sqrt dsqrt csqrt zsqrt cdsqrt exp dexp cexp zexp cdexp log alog dlog clog zlog cdlog log10 "
     "alog10 dlog10 sin dsin csin zsin cdsin cos dcos ccos zcos cdcos tan dtan cotan asin dasin "
     "acos "
     "dacos atan datan atan2 datan2 sinh dsinh cosh dcosh tanh dtanh asinh dasinh acosh dacosh "
     "atanh "
     "datanh sind cosd tand asind acosd atand atan2d erf derf erfc derfc erfc_scaled gamma dgamma "
     "log_gamma lgamma algama dlgama hypot bessel_j0 bessel_j1 bessel_y0 bessel_y1 besj0 besj1 "
     "besy0 "
     "besy1 dbesj0 dbesj1 dbesy0 dbesy1 sign isign dsign dim idim ddim dint dnint conjg dconjg not "
     "ishft ishftc lshift rshift shiftl shiftr shifta dshiftl dshiftr ibset ibclr ibits merge "
     "merge_bits fraction nearest scale set_exponent spacing rrspacing adjustl adjustr cshift "
     "eoshift ieee_value ieee_copy_sign ieee_next_after ieee_scalb ieee_logb ieee_rem",
     FIRST, PURE},
    {"aint anint", FIRST, PURE, .kind_argument = 2},
    {"bessel_jn bessel_yn besjn besyn dbesjn dbesyn unpack", SECOND, PURE},
    {"abs iabs dabs cabs zabs cdabs aimag imag dimag imagpart realpart", MAGNITUDE, PURE},
    {"nint idnint ceiling floor ichar iachar len_trim lnblnk maskl maskr", INTEGER, PURE,
     .kind_argument = 2},
    {"index scan verify", INTEGER, PURE, .kind_argument = 4},
    {"max1 min1 exponent leadz trailz popcnt poppar selected_int_kind selected_char_kind", INTEGER,
     PURE},
    {"selected_real_kind", INTEGER, PURE, .dummies = "<p<r<radix"},
    {"amax0 amin0", REAL, PURE},
    {"dprod", DOUBLE, PURE},
    {"complex", COMPLEX, PURE},
    {"btest lge lgt lle llt bge bgt ble blt isnan is_iostat_end is_iostat_eor ieee_is_nan "
     "ieee_is_finite ieee_is_negative ieee_is_normal ieee_unordered c_associated",
     LOGICAL, PURE},
    {"associated", LOGICAL, SCALAR, PURE, .dummies = "?pointer?target"},
    {"char achar trim repeat compiler_version compiler_options", STRING, PURE},
    {"sum product maxval minval iall iany iparity norm2 all any parity", FIRST, REDUCED, PURE},
    {"count", INTEGER, REDUCED, PURE, .kind_argument = 3},
    {"maxloc minloc", INTEGER, LOCATION, PURE},
    {"findloc", INTEGER, LOCATION, PURE},
    {"dot_product matmul", FIRST, PRODUCT, PURE},
    {"transpose", FIRST, MATRIX, PURE},
    {"pack", FIRST, VECTOR, PURE},
    {"spread", FIRST, SPREAD, PURE},
    {"reshape", FIRST, SHAPED, PURE},
    {"transfer", SECOND, SHAPED, PURE},
    {"null", POINTER, SCALAR, .kind = TC_CONSTANT},
    {"loc", LONG, SCALAR, TC_CALL, .flags = TC_NODE_STATELESS | TC_NODE_KEEPS, .dummies = "=x"},
    {"c_loc c_funloc", UNKNOWN, SCALAR, TC_CALL, .flags = TC_NODE_STATELESS | TC_NODE_KEEPS,
     .dummies = "=x"},
    {"command_argument_count iargc this_image num_images", INTEGER, SCALAR, PURE},
    {"omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_get_num_procs irand time "
     "mclock getpid getuid getgid ierrno access",
     INTEGER, SCALAR, .kind = TC_CALL},
    {"system chdir unlink rename getcwd hostnm stat", INTEGER, SCALAR, TC_CALL, .dummies = ""},
    {"time8 mclock8", LONG, SCALAR, .kind = TC_CALL},
    {"rand ran second secnds", REAL, SCALAR, .kind = TC_CALL},
    {"etime dtime", REAL, SCALAR, TC_CALL, .dummies = ">values"},
    {"omp_get_wtime omp_get_wtick", DOUBLE, SCALAR, .kind = TC_CALL},
    {"omp_in_parallel isatty", LOGICAL, SCALAR, .kind = TC_CALL},
    {"fdate ctime", STRING, SCALAR, .kind = TC_CALL},

    {"mvbits", SUBROUTINE("<from<frompos<len=to<topos"), .flags = TC_NODE_STATELESS},
    {"move_alloc", SUBROUTINE("=from=to"), .flags = TC_NODE_STATELESS},
    {"c_f_pointer c_f_procpointer", SUBROUTINE("<cptr&fptr<shape"),
     .flags = TC_NODE_STATELESS | TC_NODE_KEEPS},
    {"random_number", SUBROUTINE(">harvest")},
    {"random_seed", SUBROUTINE(">size<put>get")},
    {"cpu_time second", SUBROUTINE(">time")},
    {"system_clock", SUBROUTINE(">count>count_rate>count_max")},
    {"date_and_time", SUBROUTINE(">date>time>zone>values")},
    {"etime dtime itime idate fdate getlog getcwd hostnm", SUBROUTINE(">values>time")},
    {"get_command", SUBROUTINE(">command>length>status")},
    {"get_command_argument getarg", SUBROUTINE("<number>value>length>status")},
    {"get_environment_variable getenv", SUBROUTINE("<name>value>length>status<trim_name")},
    {"execute_command_line", SUBROUTINE("<command<wait=exitstat>cmdstat=cmdmsg"),
     .flags = TC_NODE_OUTPUT},
    {"system", SUBROUTINE("<command>status"), .flags = TC_NODE_OUTPUT},
    {"chdir unlink", SUBROUTINE("<name>status")},
    {"srand sleep random_init umask", SUBROUTINE("<seed")},
    {"flush perror backtrace", SUBROUTINE("<unit"), .flags = TC_NODE_OUTPUT},
    {"rename link symlnk chmod signal alarm kill stat fstat lstat fseek ftell fget fgetc fput "
     "fputc "
     "ltime gmtime ctime gerror free",
     SUBROUTINE("")},
    {"exit abort", SUBROUTINE("<status"), .flags = TC_NODE_STOPS}};

static const Intrinsic other_function = {"", UNKNOWN, SCALAR, TC_CALL, .dummies = ""};
static const Intrinsic other_subroutine = {"", SUBROUTINE("")};

/* A subroutine's key starts with a blank, as a name can be both. */
GHashTable *tcf_intrinsics_new(void)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(intrinsics); i++) {
        g_auto(GStrv) names = g_strsplit(intrinsics[i].names, " ", -1);
        for (GStrv name = names; *name; name++)
            g_hash_table_insert(
                table, g_strconcat(intrinsics[i].result == NO_RESULT ? " " : "", *name, NULL),
                (gpointer)&intrinsics[i]);
    }
    return table;
}

gboolean tcf_is_library_name(const char *name)
{
    static const char *const c_names[] = {"c_ptr",
                                          "c_funptr",
                                          "c_null_ptr",
                                          "c_null_funptr",
                                          "c_null_char",
                                          "c_new_line",
                                          "c_carriage_return",
                                          "c_horizontal_tab",
                                          "c_vertical_tab",
                                          "c_backspace",
                                          "c_form_feed",
                                          "c_alert",
                                          NULL};
    return g_str_has_prefix(name, "omp_") || g_str_has_prefix(name, "ieee_") ||
           g_strv_contains(c_names, name);
}

static Argument *find_argument(const GArray *arguments, guint position, const char *keyword)
{
    for (guint i = 0; i < arguments->len; i++) {
        Argument *argument = &g_array_index(arguments, Argument, i);
        if (argument->keyword ? tcf_is(argument->keyword, keyword) : i + 1 == position)
            return argument;
    }
    return NULL;
}

static TcType type_at(const GArray *arguments, guint index)
{
    return index < arguments->len ? g_array_index(arguments, Argument, index).value->type
                                  : (TcType){0};
}

static TcType result_type(const Input *input, const Intrinsic *intrinsic, const char *name,
                          const GArray *arguments)
{
    TcType first = type_at(arguments, 0), second = type_at(arguments, 1);
    TcType part = {.kind = TC_KIND_REAL, .bytes = first.bytes / 2};
    switch (intrinsic->result) {
    case FIRST:
        return intrinsic->shape == PRODUCT && second.kind > first.kind ? second : first;
    case SECOND:
        return second;
    case MAGNITUDE:
        return first.kind == TC_KIND_COMPLEX ? part : first;
    case INTEGER:
        return tcf_default_type(input, TC_KIND_INTEGER);
    case LONG:
        return tcf_type(input, TC_KIND_INTEGER, 8);
    case REAL:
        return first.kind == TC_KIND_COMPLEX && tcf_is(name, "real")
                   ? part
                   : tcf_default_type(input, TC_KIND_REAL);
    case DOUBLE:
        return tcf_type(input, TC_KIND_REAL, input->double_bytes);
    case COMPLEX:
        return tcf_default_type(input, TC_KIND_COMPLEX);
    case DOUBLE_COMPLEX:
        return tcf_type(input, TC_KIND_COMPLEX, input->double_bytes);
    case LOGICAL:
        return tcf_default_type(input, TC_KIND_LOGICAL);
    case STRING:
        return (TcType){.kind = TC_KIND_CHARACTER};
    case POINTER:
        return (TcType){.kind = TC_KIND_POINTER};
    default:
        return (TcType){0};
    }
}

static guint result_rank(const Intrinsic *intrinsic, const char *name, const GArray *arguments)
{
    guint first = type_at(arguments, 0).rank, second = type_at(arguments, 1).rank, greatest = 0;
    const Argument *dimension = find_argument(arguments, tcf_is(name, "findloc") ? 3 : 2, "dim");
    gboolean has_dimension = dimension && dimension->value->type.kind != TC_KIND_LOGICAL;
    switch (intrinsic->shape) {
    case ELEMENTAL:
        for (guint i = 0; i < arguments->len; i++)
            greatest = MAX(greatest, type_at(arguments, i).rank);
        return greatest;
    case VECTOR:
        return 1;
    case MATRIX:
        return 2;
    case REDUCED:
        return has_dimension && first ? first - 1 : 0;
    case LOCATION:
        return has_dimension && first ? first - 1 : 1;
    case PER_DIMENSION:
        return !has_dimension;
    case SPREAD:
        return first + 1;
    case PRODUCT:
        return MAX(first + second, 2) - 2;
    case SHAPED:
        if (intrinsic->result == SECOND)
            return second || arguments->len > 2;
        dimension = find_argument(arguments, 2, "shape");
        return dimension ? MAX(dimension->value->count, 1) : 1;
    default:
        return 0;
    }
}

static TcNode *pass_as(Parser *p, Argument argument, char mode)
{
    if (mode == '&' || mode == '?')
        argument.value = tcf_bare(argument.value);
    return tcf_pass(p, &argument,
                    mode == '<' || mode == '?' ? TC_NODE_READ_ONLY
                    : mode == '='              ? 0
                                               : TC_NODE_WRITE_ONLY);
}

static void pass_arguments(Parser *p, TcNode *call, const char *dummies, const GArray *arguments)
{
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    guint position = 1;
    for (const char *at = dummies; at && *at && g_hash_table_size(passed) < arguments->len;
         position++) {
        g_autofree char *keyword = g_strndup(at + 1, strcspn(at + 1, "<>=&?"));
        Argument *argument = find_argument(arguments, position, keyword);
        tc_node_append(call, argument ? pass_as(p, *argument, *at) : tcf_empty(p));
        if (argument)
            g_hash_table_add(passed, argument);
        at += 1 + strlen(keyword);
    }
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        if (!g_hash_table_contains(passed, argument))
            tc_node_append(call, pass_as(p, *argument, dummies ? '=' : '<'));
    }
}

/* What is not asked about, such as DIM, is evaluated. */
static TcNode *inquiry(Parser *p, const char *name, TcType type, const GArray *arguments,
                       guint start)
{
    TcNode *node = tcf_node(p, TC_INQUIRY, start), *whole = node;
    node->text = name;
    node->type = type;
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        gboolean is_subject = argument->keyword ? !tcf_is(argument->keyword, "dim") &&
                                                      !tcf_is(argument->keyword, "kind")
                                                : !i || type.kind == TC_KIND_LOGICAL;
        if (is_subject) {
            tc_node_append(node,
                           tcf_is(name, "present") ? tcf_bare(argument->value) : argument->value);
        } else if (argument->value->kind != TC_CONSTANT) {
            whole = whole == node ? tcf_wrap(p, TC_COMPOUND, node) : whole;
            whole->type = type;
            tc_node_append(whole, argument->value);
        } else {
            tc_node_append(node, argument->value);
        }
    }
    return whole;
}

TcNode *tcf_intrinsic(Parser *p, const char *name, GArray *arguments, guint start,
                      gboolean is_function)
{
    g_autofree char *key = g_strconcat(is_function ? "" : " ", name, NULL);
    const Intrinsic *intrinsic = g_hash_table_lookup(p->program->intrinsics, key);
    if (!intrinsic && tcf_is_library_name(name))
        intrinsic = is_function ? &other_function : &other_subroutine;
    if (!intrinsic)
        return NULL;
    const Argument *first = arguments->len ? &g_array_index(arguments, Argument, 0) : NULL;
    if (intrinsic->kind == TC_BINARY && arguments->len > 1) {
        TcNode *node = first->value;
        for (guint i = 1; i < arguments->len; i++) {
            node = tcf_operation(p, intrinsic->operation, node,
                                 g_array_index(arguments, Argument, i).value, start);
            node->text = name;
        }
        return node;
    }

    TcType type = result_type(p->scope->input, intrinsic, name, arguments);
    const Argument *kind = find_argument(arguments, intrinsic->kind_argument, "kind");
    gint64 value;
    if (kind)
        type = tcf_type(p->scope->input, type.kind, tcf_fold(kind->value, &value) ? value : 0);
    type.rank = result_rank(intrinsic, name, arguments);
    if (intrinsic->kind == TC_INQUIRY)
        return inquiry(p, name, type, arguments, start);

    TcNode *node = tcf_node(p, intrinsic->kind == TC_CONSTANT ? TC_CONSTANT : TC_CALL, start);
    const TypeSpec *record =
        first && intrinsic->result == FIRST ? tcf_record_of(p, first->value) : NULL;
    if (record)
        tcf_set_type(p, node, record, 0);
    node->text = name;
    node->type = type;
    if (intrinsic->kind == TC_CONVERT && arguments->len == (kind ? 2 : 1) && first != kind) {
        node->kind = TC_CONVERT;
        tc_node_append(node, first->value);
    } else if (intrinsic->kind == TC_CONSTANT) {
        node->flags |= TC_NODE_EVALUATED;
    } else {
        node->name = name;
        node->flags |=
            TC_NODE_LIBRARY | (intrinsic->kind == TC_CALL ? intrinsic->flags : TC_NODE_STATELESS);
        pass_arguments(p, node, intrinsic->dummies, arguments);
    }
    return node;
}
