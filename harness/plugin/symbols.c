#include "symbols.h"

#include "files.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t length;
} object;

static bool copy_out(const object *file, void *to, uint64_t offset, size_t size) {
    if (offset > file->length || size > file->length - offset) {
        return false;
    }
    memcpy(to, file->bytes + offset, size);
    return true;
}

kf_argv kf_dynamic_symbols(const char *path, bool defined) {
    object file = {0};
    file.bytes = kf_read_file(path, &file.length);
    kf_argv found = {0};
    Elf64_Ehdr header = {0};
    Elf64_Shdr table;
    Elf64_Shdr names;
    Elf64_Sym symbol;
    bool is_elf = file.bytes && copy_out(&file, &header, 0, sizeof header);
    for (size_t section = 0; is_elf && section < header.e_shnum; section++) {
        if (!copy_out(&file, &table, header.e_shoff + section * sizeof table, sizeof table) ||
            table.sh_type != SHT_DYNSYM ||
            !copy_out(&file, &names, header.e_shoff + table.sh_link * sizeof names, sizeof names)) {
            continue;
        }
        for (uint64_t at = 0;
             at < table.sh_size && copy_out(&file, &symbol, table.sh_offset + at, sizeof symbol);
             at += sizeof symbol) {
            uint64_t offset = names.sh_offset + symbol.st_name;
            if (offset < file.length && (symbol.st_shndx != SHN_UNDEF) == defined) {
                kf_argv_add(&found, file.bytes + offset);
            }
        }
    }
    free(file.bytes);
    return found;
}
