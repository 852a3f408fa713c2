#include "lib/binary/unwind_ranges.h"

#include "lib/binary/ranges.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum { FORMAT_BITS = 0x0f, BASE_BITS = 0x70 };

/* 0 for the encodings that compilers do not use for code. */
static gsize encoded_size(guint encoding)
{
    switch (encoding & FORMAT_BITS) {
    case DW_EH_PE_udata4:
    case DW_EH_PE_sdata4:
        return 4;
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return 8;
    default:
        return 0;
    }
}

static guint64 read_encoded(const guint8 *bytes, guint encoding)
{
    guint64 value = 0;
    for (gsize i = encoded_size(encoding); i > 0; i--)
        value = value << 8 | bytes[i - 1];
    return (encoding & FORMAT_BITS) == DW_EH_PE_sdata4 ? (guint64)(gint64)(gint32)value : value;
}

static guint address_encoding(const Dwarf_CIE *common)
{
    gsize at = 0;
    for (const char *letter = common->augmentation;
         *letter && common->augmentation_data && at < common->augmentation_data_size; letter++) {
        if (*letter == 'R')
            return common->augmentation_data[at];
        if (*letter == 'P')
            at += 1 + encoded_size(common->augmentation_data[at]);
        else if (*letter == 'L')
            at++;
    }
    return DW_EH_PE_absptr;
}

GArray *tc_unwind_ranges(const TcElfFile *file)
{
    GArray *ranges = tc_ranges_new();
    Elf_Scn *section = tc_elf_file_next_section(file, NULL, ".eh_frame");
    Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    GElf_Shdr header;
    if (!data || !data->d_buf || !gelf_getshdr(section, &header))
        return ranges;

    const unsigned char *identity = file->header.e_ident;
    Dwarf_CFI_Entry entry, common;
    for (Dwarf_Off at = 0, next, unused;
         dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0; at = next) {
        if (dwarf_cfi_cie_p(&entry) ||
            dwarf_next_cfi(identity, data, true, entry.fde.CIE_pointer, &unused, &common) != 0 ||
            !dwarf_cfi_cie_p(&common))
            continue;
        const guint encoding = address_encoding(&common.cie);
        const gsize size = encoded_size(encoding);
        if (!size || (gsize)(entry.fde.end - entry.fde.start) < 2 * size)
            continue;
        guint64 low = read_encoded(entry.fde.start, encoding);
        if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
            low += header.sh_addr + (guint64)(entry.fde.start - (const guint8 *)data->d_buf);
        tc_ranges_add(ranges, low, low + read_encoded(entry.fde.start + size, encoding), NULL);
    }
    tc_ranges_seal(ranges);
    return ranges;
}
