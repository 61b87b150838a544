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

static kf_symbol_state look_up(const object *file, const char *name) {
    Elf64_Ehdr header;
    Elf64_Shdr table;
    Elf64_Shdr names;
    Elf64_Sym symbol;
    if (!copy_out(file, &header, 0, sizeof header)) {
        return KF_SYMBOL_ABSENT;
    }
    for (size_t section = 0; section < header.e_shnum; section++) {
        if (!copy_out(file, &table, header.e_shoff + section * sizeof table, sizeof table) ||
            table.sh_type != SHT_SYMTAB ||
            !copy_out(file, &names, header.e_shoff + table.sh_link * sizeof names, sizeof names)) {
            continue;
        }
        for (uint64_t at = 0;
             at < table.sh_size && copy_out(file, &symbol, table.sh_offset + at, sizeof symbol);
             at += sizeof symbol) {
            uint64_t offset = names.sh_offset + symbol.st_name;
            if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL && offset < file->length &&
                strcmp(file->bytes + offset, name) == 0) {
                return symbol.st_shndx == SHN_UNDEF ? KF_SYMBOL_NEEDED : KF_SYMBOL_DEFINED;
            }
        }
    }
    return KF_SYMBOL_ABSENT;
}

kf_symbol_state kf_object_symbol(const char *path, const char *name) {
    object file = {0};
    file.bytes = kf_read_file(path, &file.length);
    kf_symbol_state state = file.bytes ? look_up(&file, name) : KF_SYMBOL_ABSENT;
    free(file.bytes);
    return state;
}
