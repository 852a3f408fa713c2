/* Valgrind runs these in the place of the C library's, which read past the end of a string and
 * into its neighbour, or move large blocks a byte at a time. */
#include <pub_tool_basics.h>
#include <pub_tool_redir.h>

/* A class of its own for each, since the C library gives one function several names. */
#define REPLACE(class, result, name, ...)                                                          \
    result VG_REPLACE_FUNCTION_EZU(class, VG_Z_LIBC_SONAME, name)(__VA_ARGS__);                    \
    result VG_REPLACE_FUNCTION_EZU(class, VG_Z_LIBC_SONAME, name)(__VA_ARGS__)

#define INLINE static inline __attribute__((always_inline))

typedef UWord __attribute__((may_alias)) Word8;
typedef UInt __attribute__((may_alias)) Word4;

#define MOVE(type)                                                                                 \
    for (SizeT i = 0, count = size / sizeof(type); i < count; i++) {                               \
        SizeT at = backward ? count - 1 - i : i;                                                   \
        ((type *)to)[at] = ((const type *)from)[at];                                               \
    }

INLINE void *move(void *to, const void *from, SizeT size)
{
    UWord misfit = (UWord)to | (UWord)from | size;
    Bool backward = (UWord)to - (UWord)from < size;
    if (misfit % sizeof(Word8) == 0)
        MOVE(Word8)
    else if (misfit % sizeof(Word4) == 0)
        MOVE(Word4)
    else
        MOVE(UChar)
    return to;
}

INLINE SizeT length(const HChar *text, SizeT most)
{
    SizeT count = 0;
    while (count < most && text[count])
        count++;
    return count;
}

INLINE Int compare(const UChar *first, const UChar *second, SizeT most, Bool are_strings)
{
    for (SizeT i = 0; i < most; i++)
        if (first[i] != second[i] || (are_strings && !first[i]))
            return first[i] - second[i];
    return 0;
}

INLINE HChar *copy(HChar *to, const HChar *from)
{
    while ((*to = *from++))
        to++;
    return to;
}

#define ANY ((SizeT)-1)

REPLACE(30010, void *, memcpy, void *to, const void *from, SizeT size)
{
    return move(to, from, size);
}

REPLACE(30010, void *, memmove, void *to, const void *from, SizeT size)
{
    return move(to, from, size);
}

REPLACE(30020, void *, memset, void *to, Int byte, SizeT size)
{
    UWord misfit = (UWord)to | size, pattern = (UChar)byte * (ANY / 255);
    for (SizeT i = 0; i < size;) {
        if (misfit % sizeof(Word8) == 0)
            *(Word8 *)((UChar *)to + i) = pattern, i += sizeof(Word8);
        else if (misfit % sizeof(Word4) == 0)
            *(Word4 *)((UChar *)to + i) = pattern, i += sizeof(Word4);
        else
            ((UChar *)to)[i++] = pattern;
    }
    return to;
}

REPLACE(30030, SizeT, strlen, const HChar *text)
{
    return length(text, ANY);
}

REPLACE(30040, SizeT, strnlen, const HChar *text, SizeT most)
{
    return length(text, most);
}

REPLACE(30050, Int, strcmp, const UChar *first, const UChar *second)
{
    return compare(first, second, ANY, True);
}

REPLACE(30060, Int, strncmp, const UChar *first, const UChar *second, SizeT most)
{
    return compare(first, second, most, True);
}

REPLACE(30070, Int, memcmp, const UChar *first, const UChar *second, SizeT size)
{
    return compare(first, second, size, False);
}

REPLACE(30080, HChar *, strcpy, HChar *to, const HChar *from)
{
    copy(to, from);
    return to;
}

REPLACE(30090, HChar *, strcat, HChar *to, const HChar *from)
{
    copy(to + length(to, ANY), from);
    return to;
}

REPLACE(30100, HChar *, strncpy, HChar *to, const HChar *from, SizeT size)
{
    for (SizeT i = 0, count = length(from, size); i < size; i++)
        to[i] = i < count ? from[i] : 0;
    return to;
}

REPLACE(30110, const HChar *, strchr, const HChar *text, Int letter)
{
    while (*text && *text != (HChar)letter)
        text++;
    return *text == (HChar)letter ? text : NULL;
}

REPLACE(30120, const HChar *, strrchr, const HChar *text, Int letter)
{
    const HChar *last = NULL;
    do
        last = *text == (HChar)letter ? text : last;
    while (*text++);
    return last;
}

REPLACE(30130, const UChar *, memchr, const UChar *bytes, Int byte, SizeT size)
{
    for (SizeT i = 0; i < size; i++)
        if (bytes[i] == (UChar)byte)
            return bytes + i;
    return NULL;
}
