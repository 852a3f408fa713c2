/* Looks for strings among a binary's constants. */
#include "lib/binary/internal.h"

#include <string.h>

gboolean tc_binary_has_text(const TcBinary *binary, const char *text)
{
    Elf_Scn *section = NULL;
    while ((section = tc_elf_file_next_section(binary->file, section, ".rodata"))) {
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text)))
            return TRUE;
    }
    return FALSE;
}
