/* These tests write small ELF files of their own, so they need no compiler. */
#include "lib/binary/binary.h"

#include <criterion/criterion.h>
#include <elf.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TEXT = 0x1000, ROUTINES = 0x1020, RODATA = 0x2000 };

typedef struct {
    guint16 machine;
    const void *code; /* of `solve`, at TEXT */
    gsize code_size;
    guint8 build_id; /* each of its four bytes; 0 for none */
    gboolean stripped, without_stub;
    const char *debuglink;
    guint32 debuglink_crc;
} Program;

typedef struct {
    GByteArray *bytes;
    GArray *headers;
    GString *names;
} Image;

static char *scratch;

static void enter_scratch(void)
{
    scratch = g_dir_make_tmp("threadcast-binary-XXXXXX", NULL);
    cr_assert(scratch && chdir(scratch) == 0);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position)
{
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}

TestSuite(binary_file, .init = enter_scratch, .fini = remove_scratch);

static guint32 add_string(GString *table, const char *text)
{
    guint32 offset = table->len;
    g_string_append_len(table, text, (gssize)strlen(text) + 1);
    return offset;
}

static void add_section(Image *image, const char *name, Elf64_Shdr header, const void *data,
                        gsize size)
{
    static const guint8 zeros[7];
    header.sh_name = *name ? add_string(image->names, name) : 0;
    header.sh_offset = image->bytes->len;
    header.sh_size = size;
    header.sh_addralign = 4;
    g_array_append_val(image->headers, header);
    g_byte_array_append(image->bytes, data, size);
    g_byte_array_append(image->bytes, zeros, -size & 7);
}

static void add_symbols(Image *image, gsize code_size)
{
    g_autoptr(GString) names = g_string_new_len("", 1);
    const guint8 function = ELF64_ST_INFO(STB_LOCAL, STT_FUNC);
    const Elf64_Sym symbols[] = {
        {0},
        {add_string(names, "solve"), function, 0, 1, TEXT, code_size},
        {add_string(names, "annotate_site_begin_"), function, 0, 1, ROUTINES, 4},
        {add_string(names, "annotate_site_begin__"), function, 0, 1, ROUTINES, 4},
        {add_string(names, "annotate_site_end"), function, 0, 1, ROUTINES + 4, 4},
    };
    const Elf64_Shdr table = {.sh_type = SHT_SYMTAB, .sh_link = image->headers->len + 1};
    add_section(image, ".symtab", table, symbols, sizeof symbols);
    add_section(image, ".strtab", (Elf64_Shdr){.sh_type = SHT_STRTAB}, names->str, names->len);
}

static void add_sections(Image *image, const Program *program)
{
    const Elf64_Shdr note = {.sh_type = SHT_NOTE}, plain = {.sh_type = SHT_PROGBITS};
    Elf64_Shdr loaded = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC, .sh_addr = TEXT};
    add_section(image, ".text", loaded, program->code, program->code_size);
    loaded.sh_addr = RODATA;
    add_section(image, ".rodata", loaded, "rows  next", 10);

    if (!program->without_stub)
        add_section(image, ".note.threadcast", note, "\13\0\0\0\0\0\0\0\3\0\0\0threadcast\0", 24);
    if (program->build_id) {
        char id[20] = "\4\0\0\0\4\0\0\0\3\0\0\0GNU";
        memset(id + 16, program->build_id, 4);
        add_section(image, ".note.gnu.build-id", note, id, sizeof id);
    }
    if (program->debuglink) {
        char link[12] = "";
        cr_assert_geq(g_strlcpy(link, program->debuglink, 8), 4);
        memcpy(link + 8, &program->debuglink_crc, 4);
        add_section(image, ".gnu_debuglink", plain, link, sizeof link);
    }
    if (!program->stripped)
        add_symbols(image, program->code_size);
}

static void write_program(const char *path, Program program)
{
    g_autoptr(GByteArray) bytes = g_byte_array_set_size(g_byte_array_new(), sizeof(Elf64_Ehdr));
    g_autoptr(GArray) headers = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Elf64_Shdr)), 1);
    g_autoptr(GString) names = g_string_new_len("", 1);
    Image image = {bytes, headers, names};
    add_sections(&image, &program);
    add_section(&image, "", (Elf64_Shdr){.sh_type = SHT_STRTAB}, names->str, names->len);

    const Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_DYN,
        .e_machine = program.machine,
        .e_version = EV_CURRENT,
        .e_shoff = bytes->len,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = headers->len,
        .e_shstrndx = headers->len - 1,
    };
    memcpy(bytes->data, &header, sizeof header);
    g_byte_array_append(bytes, (const guint8 *)headers->data, headers->len * sizeof(Elf64_Shdr));

    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0700);
    cr_assert(g_file_set_contents(path, (const char *)bytes->data, bytes->len, NULL));
}

static Program x86_program(void)
{
    static const char code[] = "\x48\x8d\x3d\xf9\x0f\0\0" /* lea RODATA(%rip), %rdi */
                               "\xbe\x06\0\0\0"           /* mov $6, %esi */
                               "\xe8\x0f\0\0\0"           /* call annotate_site_begin_ */
                               "\xe8\x0a\0\0\0"           /* call annotate_site_begin_ */
                               "\xe9\x09\0\0\0";          /* jmp annotate_site_end */
    return (Program){.machine = EM_X86_64, .code = code, .code_size = sizeof code - 1};
}

static void expect_calls(Program program, const char *expected)
{
    write_program("app", program);
    g_autoptr(TcBinary) binary = tc_binary_open("app", NULL, NULL);
    g_auto(TcMarks) marks = tc_binary_marks(binary);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < marks.annotations->len; i++) {
        const TcAnnotation *call = marks.annotations->pdata[i];
        g_string_append_printf(text, "%s(%s)%x ", call->kind, call->name ? call->name : "?",
                               (guint)call->address);
    }
    cr_expect_str_eq(text->str, expected);
    cr_expect_eq(marks.fortran_stub, !program.without_stub);
}

static gboolean has_symbols(const char *path)
{
    static const char *const search_dirs[] = {"missing", "symbols", NULL};
    g_autoptr(TcBinary) binary = tc_binary_open(path, search_dirs, NULL);
    return tc_binary_has_symbols(binary);
}

Test(binary_file, finds_x86_calls_and_tail_jumps)
{
    expect_calls(x86_program(), "site_begin(rows)1011 site_begin(?)1016 site_end()101b ");
}

Test(binary_file, finds_aarch64_calls_and_tail_jumps)
{
    static const guint32 code[] = {0x94000008 /* bl */, 0xd503201f /* nop */, 0x14000007 /* b */};
    expect_calls((Program){.machine = EM_AARCH64, .code = code, .code_size = sizeof code},
                 "site_begin(?)1004 site_end()100c ");
}

Test(binary_file, lists_no_calls_without_symbols_or_without_the_stub)
{
    Program stripped = x86_program(), stubless = x86_program();
    stripped.stripped = stubless.without_stub = TRUE;
    expect_calls(stripped, "");
    expect_calls(stubless, "");
}

Test(binary_file, without_dwarf_a_location_is_only_a_function)
{
    Program program = x86_program();
    program.build_id = 0xab;
    write_program("app", program);
    g_autoptr(TcBinary) binary = tc_binary_open("app", NULL, NULL);
    g_auto(TcLocation) inside = tc_binary_locate(binary, TEXT + 3);
    g_auto(TcLocation) outside = tc_binary_locate(binary, RODATA);
    g_autoptr(GPtrArray) sources = tc_binary_source_files(binary);

    cr_expect_str_eq(tc_binary_build_id(binary), "abababab");
    cr_expect_null(tc_binary_interpreter(binary));
    cr_expect_not(tc_binary_has_debug_info(binary));
    cr_expect_str_eq(inside.function, "solve");
    cr_expect(!inside.file && !inside.line && !inside.unoptimized);
    cr_expect_null(outside.function);
    cr_expect_eq(sources->len, 0);
}

Test(binary_file, a_debug_file_must_have_the_same_build_id)
{
    static const char *const places[] = {"bin/app.dbg", "bin/.debug/app.dbg", "symbols/app.dbg",
                                         "symbols/.build-id/ab/ababab.debug"};
    write_program("bin/app", (Program){.build_id = 0xab, .stripped = TRUE, .debuglink = "app.dbg"});
    cr_assert_eq(symlink("bin/app", "link"), 0);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        write_program(places[i], (Program){.build_id = 0xab});
        cr_expect(has_symbols("bin/app") && has_symbols("link"), "%s", places[i]);
        write_program(places[i], (Program){.build_id = 0xcd});
        cr_expect_not(has_symbols("bin/app"), "%s", places[i]);
    }
}

static guint32 crc32_of_file(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    guint32 crc = G_MAXUINT32;
    cr_assert(g_file_get_contents(path, &bytes, &size, NULL));
    for (gsize bit = 0; bit < 8 * size; bit++)
        crc = (crc >> 1) ^ ((crc ^ ((guint8)bytes[bit / 8] >> bit % 8)) & 1 ? 0xedb88320 : 0);
    return ~crc;
}

Test(binary_file, without_a_build_id_the_checksum_decides)
{
    write_program("app.dbg", x86_program());
    Program program = {.stripped = TRUE, .debuglink = "app.dbg"};
    program.debuglink_crc = crc32_of_file("app.dbg");
    write_program("app", program);
    cr_expect(has_symbols("app"));
    program.debuglink_crc++;
    write_program("app", program);
    cr_expect_not(has_symbols("app"));
}

Test(binary_file, says_why_a_file_cannot_be_read)
{
    g_autoptr(GError) script = NULL;
    g_autoptr(GError) cut = NULL;
    cr_assert(g_file_set_contents("script", "#!/bin/sh\n", -1, NULL));
    write_program("cut", x86_program());
    cr_assert_eq(truncate("cut", 100), 0);

    cr_assert_null(tc_binary_open("script", NULL, &script));
    cr_assert_null(tc_binary_open("cut", NULL, &cut));
    cr_expect_str_eq(script->message,
                     "script is not an ELF executable, shared library or object file");
    cr_expect_str_eq(cut->message, "cut is an incomplete ELF file");
}
