#include "plugin/symbols.h"

#include "base/array.h"
#include "base/files.h"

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

// Copies the header of that section. False past the last, and if the file cannot be read.
static bool section_of(const object *file, size_t index, Elf64_Shdr *section) {
    Elf64_Ehdr header;
    return file->bytes && copy_out(file, &header, 0, sizeof header) && index < header.e_shnum &&
           copy_out(file, section, header.e_shoff + index * sizeof *section, sizeof *section);
}

static object open_object(const char *path) {
    object file = {0};
    file.bytes = kf_read_file(path, &file.length);
    return file;
}

kf_argv kf_dynamic_symbols(const char *path, bool defined) {
    object file = open_object(path);
    kf_argv found = {0};
    Elf64_Shdr table;
    Elf64_Shdr names;
    Elf64_Sym symbol;
    for (size_t index = 0; section_of(&file, index, &table); index++) {
        if (table.sh_type != SHT_DYNSYM || !section_of(&file, table.sh_link, &names)) {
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

static uint64_t bytes_of_variables(const char *path) {
    static const char *const holders[] = {".data", ".bss", ".tdata", ".tbss", ".ldata", ".lbss"};
    object file = open_object(path);
    Elf64_Ehdr header;
    Elf64_Shdr names;
    Elf64_Shdr section;
    uint64_t bytes = 0;
    bool has_names = file.bytes && copy_out(&file, &header, 0, sizeof header) &&
                     section_of(&file, header.e_shstrndx, &names);
    for (size_t index = 0; has_names && section_of(&file, index, &section); index++) {
        uint64_t name = names.sh_offset + section.sh_name;
        for (int i = 0; name < file.length && i < KF_COUNT(holders); i++) {
            if (strcmp(file.bytes + name, holders[i]) == 0) {
                bytes += section.sh_size;
            }
        }
    }
    free(file.bytes);
    return bytes;
}

// To find its heap again, a build needs a static pointer. So what counts is whether it has more
// variables than the start-up code and kf_opens bring.
bool kf_may_keep_state(const char *path) {
    enum { OF_THE_START_UP_CODE = 16, OF_KF_OPENS = 8 };
    kf_argv defined = kf_dynamic_symbols(path, true);
    uint64_t not_its_own = OF_THE_START_UP_CODE;
    if (kf_argv_has(&defined, "kf_opens_name")) {
        not_its_own += OF_KF_OPENS;
    }
    kf_argv_free(&defined);
    return bytes_of_variables(path) > not_its_own;
}
