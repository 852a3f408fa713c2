#include "lib/binary/notes.h"

#include <criterion/criterion.h>
#include <string.h>

static void append_padded(GByteArray *section, const char *bytes, gsize size)
{
    static const guint8 zeros[3];
    g_byte_array_append(section, (const guint8 *)bytes, size);
    g_byte_array_append(section, zeros, -size & 3);
}

/* In `fields`, | stands for a NUL. */
static void append_note(GByteArray *section, const char *owner, guint32 type, const char *fields)
{
    const guint32 header[] = {strlen(owner) + 1, strlen(fields), type};
    g_autofree char *body = g_strdup(fields);
    for (guint32 i = 0; i < header[1]; i++)
        body[i] = body[i] == '|' ? '\0' : body[i];
    append_padded(section, (const char *)header, sizeof header);
    append_padded(section, owner, header[0]);
    append_padded(section, body, header[1]);
}

/* From a copy of the exact size, so that a sanitizer sees any read past the end. */
static TcMarks parse(const void *bytes, gsize size)
{
    g_autofree guint8 *copy = g_memdup2(bytes, size);
    TcMarks marks = {.annotations = tc_annotation_list_new()};
    tc_notes_parse(copy, size, &marks);
    return marks;
}

Test(binary_notes, reads_each_type)
{
    g_autoptr(GByteArray) section = g_byte_array_new();
    append_note(section, "threadcast", 1, "site_begin|18|\"first pass\"|src/a.c|");
    for (guint32 type = 2; type <= 4; type++) {
        append_note(section, "threadcast", type, "");
        g_auto(TcMarks) marks = parse(section->data, section->len);
        cr_expect(marks.compiled_out);
        cr_expect_eq(marks.fortran_stub, type >= 3);
        cr_expect_eq(marks.class_calls, type >= 4);

        cr_assert_eq(marks.annotations->len, 1);
        const TcAnnotation *site = marks.annotations->pdata[0];
        cr_expect_str_eq(site->kind, "site_begin");
        cr_expect_str_eq(site->name, "first pass");
        cr_expect_str_eq(site->file, "src/a.c");
        cr_expect_eq(site->line, 18);
    }
}

Test(binary_notes, passes_over_what_it_does_not_understand)
{
    g_autoptr(GByteArray) section = g_byte_array_new();
    append_note(section, "GNU", 2, "abc");
    append_note(section, "threadcast", 99, "later");
    append_note(section, "threadcast", 1, "new_kind|1||a.c|");
    append_note(section, "threadcast", 1, "site_end|-1||a.c|");
    append_note(section, "threadcast", 1, "site_end|1||unterminated");
    append_note(section, "threadcast", 1, "site_end|7||a.c|a later field|");

    g_auto(TcMarks) marks = parse(section->data, section->len);
    cr_expect_not(marks.compiled_out);
    cr_assert_eq(marks.annotations->len, 1);
    cr_expect_eq(((TcAnnotation *)marks.annotations->pdata[0])->line, 7);
}

Test(binary_notes, stops_at_a_note_that_runs_past_the_end)
{
    g_autoptr(GByteArray) section = g_byte_array_new();
    append_note(section, "threadcast", 1, "site_end|7||a.c|");
    for (gsize size = 0; size <= section->len; size++) {
        g_auto(TcMarks) marks = parse(section->data, size);
        cr_expect_eq(marks.annotations->len, size == section->len);
    }
    const guint32 huge[] = {G_MAXUINT32, G_MAXUINT32, 1};
    g_auto(TcMarks) marks = parse(huge, sizeof huge);
    cr_expect_eq(marks.annotations->len, 0);
}
