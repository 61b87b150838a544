#include "plugin/symbols.h"

#include "base/files.h"

#include <elf.h>
#include <glib.h>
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

// Names other than that of the check, and so what it imports and from which libraries.
static void add_names(GChecksum *sum, const char *names, uint64_t size, const char *entry) {
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        if (strcmp(name, entry) != 0) {
            g_checksum_update(sum, (const guchar *)name, (gssize)strlen(name) + 1);
        }
    }
}

static void add_place_of_entry(GChecksum *sum, const object *file, const Elf64_Shdr *table,
                               const char *entry) {
    Elf64_Shdr names;
    Elf64_Sym symbol;
    for (uint64_t at = 0; at < table->sh_size && section_of(file, table->sh_link, &names) &&
                          copy_out(file, &symbol, table->sh_offset + at, sizeof symbol);
         at += sizeof symbol) {
        if (strcmp(file->bytes + names.sh_offset + symbol.st_name, entry) == 0) {
            g_checksum_update(sum, (const guchar *)&symbol.st_value, sizeof symbol.st_value);
        }
    }
}

// Of all that a plug-in of our own linking loads, apart from its build id, the name of its check,
// and the tables by which a name is looked up. To be freed.
static char *digest_of(const kf_build *build) {
    kf_text entry = kf_format("kf_%s", build->name);
    object file = open_object(build->plugins[KF_TIMED][0]);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    Elf64_Shdr section;
    for (size_t index = 0; section_of(&file, index, &section); index++) {
        const char *bytes = file.bytes + section.sh_offset;
        switch (section.sh_flags & SHF_ALLOC ? section.sh_type : SHT_NULL) {
        case SHT_NULL:
        case SHT_NOTE:
        case SHT_DYNAMIC:
        case SHT_HASH:
        case SHT_GNU_HASH:
        case SHT_GNU_versym:
        case SHT_GNU_verneed:
            break;
        case SHT_STRTAB:
            add_names(sum, bytes, section.sh_size, entry.text);
            break;
        case SHT_DYNSYM:
            add_place_of_entry(sum, &file, &section, entry.text);
            break;
        case SHT_NOBITS:
            g_checksum_update(sum, (const guchar *)&section.sh_size, sizeof section.sh_size);
            break;
        default:
            g_checksum_update(sum, (const guchar *)bytes, (gssize)section.sh_size);
        }
    }
    free(file.bytes);
    return g_strdup(g_checksum_get_string(sum));
}

// A user's shared object is fixed under a path that stands for it and for its libraries.
char *kf_code_identity(const kf_build *build) {
    if (build->language == KF_SHARED_OBJECT) {
        return g_strconcat(build->plugins[KF_TIMED][0], " ", build->name, NULL);
    }
    return digest_of(build);
}
