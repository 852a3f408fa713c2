#include "lib/binary/notes.h"

#include "lib/source/kind.h"

#include <elf.h>
#include <string.h>

enum { NOTE_ANNOTATION = 1, NOTE_COMPILED_OUT, NOTE_FORTRAN_STUB, NOTE_CLASS_CALL };
enum { FIELD_KIND, FIELD_LINE, FIELD_NAME, FIELD_FILE, FIELD_COUNT };

static const char owner[] = "threadcast";

static void add_annotation(const char *body, gsize size, GPtrArray *annotations)
{
    const char *fields[FIELD_COUNT];
    for (int i = 0; i < FIELD_COUNT; i++) {
        gsize length = strnlen(body, size);
        if (length == size)
            return;
        fields[i] = body;
        body += length + 1;
        size -= length + 1;
    }
    const TcKind *kind = tc_kind_by_name(fields[FIELD_KIND], strlen(fields[FIELD_KIND]));
    guint64 line;
    if (!kind || !g_ascii_string_to_unsigned(fields[FIELD_LINE], 10, 0, G_MAXUINT, &line, NULL))
        return;
    g_autofree char *name = tc_annotation_name_from_macro(kind->named ? fields[FIELD_NAME] : "");
    const char *file = *fields[FIELD_FILE] ? fields[FIELD_FILE] : NULL;
    g_ptr_array_add(annotations, tc_annotation_new(kind->name, name, file, (guint)line));
}

static guint64 padded(guint32 size)
{
    return ((guint64)size + 3) & ~(guint64)3;
}

void tc_notes_parse(const guint8 *bytes, gsize size, TcMarks *marks)
{
    Elf64_Nhdr header;
    for (guint64 at = 0; at + sizeof header <= size;) {
        memcpy(&header, bytes + at, sizeof header);
        const guint64 name = at + sizeof header, body = name + padded(header.n_namesz);
        if (body + header.n_descsz > size)
            return;
        at = body + padded(header.n_descsz);
        if (header.n_namesz != sizeof owner || memcmp(bytes + name, owner, sizeof owner) != 0)
            continue;

        if (header.n_type == NOTE_ANNOTATION)
            add_annotation((const char *)bytes + body, header.n_descsz, marks->annotations);
        marks->compiled_out |= header.n_type == NOTE_COMPILED_OUT;
        marks->fortran_stub |= header.n_type == NOTE_FORTRAN_STUB;
        marks->class_calls |= header.n_type == NOTE_CLASS_CALL;
    }
}
