/* The Valgrind tool has no C library: only Valgrind's core, whose licence is the GPL. */
#pragma once

#include "valgrind/log-format.h"

#include <pub_tool_basics.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#define LIKELY_TRUE(condition) __builtin_expect(!!(condition), 1)
#define LIKELY_FALSE(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define NEW(type) ((type *)VG_(calloc)("threadcast", 1, sizeof(type)))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/* An array that grows. All zeros is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        UInt length, room;                                                                         \
    }

#define APPEND(list, ...)                                                                          \
    do {                                                                                           \
        if ((list).length == (list).room) {                                                        \
            (list).room = 2 * (list).room + 4;                                                     \
            (list).at = VG_(realloc)("threadcast", (list).at, (list).room * sizeof *(list).at);    \
        }                                                                                          \
        (list).at[(list).length] = (__VA_ARGS__);                                                  \
        (list).length++;                                                                           \
    } while (0)

#define LAST(list) ((list).at[(list).length - 1])

#define EACH(type, element, list)                                                                  \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                               \
    for (type *element = (list).at; element != (list).at + (list).length; element++)

typedef struct {
    Addr low, high; /* `high` is past the end */
} Span;

static inline Bool span_holds(Span span, Addr address)
{
    return address - span.low < span.high - span.low;
}
