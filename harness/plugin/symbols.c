#include "plugin/symbols.h"

#include <elf.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t length;
    Elf64_Ehdr header; // zeroed if it is no ELF file
} elf_file;

static bool copy_out(const elf_file *file, void *to, uint64_t offset, size_t size) {
    if (offset > file->length || size > file->length - offset) {
        return false;
    }
    memcpy(to, file->bytes + offset, size);
    return true;
}

static elf_file read_elf(const char *path) {
    elf_file file = {0};
    if (g_file_get_contents(path, &file.bytes, &file.length, NULL) &&
        g_str_has_prefix(file.bytes, ELFMAG)) {
        copy_out(&file, &file.header, 0, sizeof file.header);
    }
    return file;
}

// Copies the header of that section. False past the last.
static bool section_at(const elf_file *file, size_t index, Elf64_Shdr *section) {
    return index < file->header.e_shnum &&
           copy_out(file, section, file->header.e_shoff + index * sizeof *section, sizeof *section);
}

// Copies that entry of a table of symbols, and returns its name. NULL past the last.
static const char *symbol_at(const elf_file *file, const Elf64_Shdr *table, size_t index,
                             Elf64_Sym *symbol) {
    Elf64_Shdr names;
    uint64_t at = index * sizeof *symbol;
    if (at >= table->sh_size || !section_at(file, table->sh_link, &names) ||
        !copy_out(file, symbol, table->sh_offset + at, sizeof *symbol)) {
        return NULL;
    }
    uint64_t offset = names.sh_offset + symbol->st_name;
    return offset < file->length ? file->bytes + offset : "";
}

void kf_add_symbols(GPtrArray *names, const char *path, kf_symbol_kind kind) {
    elf_file file = read_elf(path);
    Elf64_Word wanted = file.header.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM;
    Elf64_Shdr table;
    for (size_t section = 0; section_at(&file, section, &table); section++) {
        Elf64_Sym symbol;
        const char *name;
        for (size_t i = 0; table.sh_type == wanted && (name = symbol_at(&file, &table, i, &symbol));
             i++) {
            if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
                (symbol.st_shndx == SHN_UNDEF) == (kind == KF_UNDEFINED)) {
                g_ptr_array_add(names, (char *)g_intern_string(name));
            }
        }
    }
    g_free(file.bytes);
}

// Names other than that of the check, and so what it imports and from which libraries.
static void add_names(GChecksum *sum, const char *names, uint64_t size, const char *entry) {
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        if (strcmp(name, entry) != 0) {
            g_checksum_update(sum, (const guchar *)name, (gssize)strlen(name) + 1);
        }
    }
}

static void add_place_of_entry(GChecksum *sum, const elf_file *file, const Elf64_Shdr *table,
                               const char *entry) {
    Elf64_Sym symbol;
    const char *name;
    for (size_t i = 0; (name = symbol_at(file, table, i, &symbol)); i++) {
        if (g_str_equal(name, entry)) {
            g_checksum_update(sum, (const guchar *)&symbol.st_value, sizeof symbol.st_value);
        }
    }
}

// Of all that a plug-in of our own linking loads, apart from its build id, the name of its check,
// and the tables by which a name is looked up. To be freed.
static char *digest_of(const kf_build *build) {
    const char *entry = build->entry;
    elf_file file = read_elf(build->plugins[KF_TIMED][0]);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    Elf64_Shdr section;
    for (size_t index = 0; section_at(&file, index, &section); index++) {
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
            add_names(sum, bytes, section.sh_size, entry);
            break;
        case SHT_DYNSYM:
            add_place_of_entry(sum, &file, &section, entry);
            break;
        case SHT_NOBITS:
            g_checksum_update(sum, (const guchar *)&section.sh_size, sizeof section.sh_size);
            break;
        default:
            g_checksum_update(sum, (const guchar *)bytes, (gssize)section.sh_size);
        }
    }
    g_free(file.bytes);
    return g_strdup(g_checksum_get_string(sum));
}

// A user's shared object is fixed under a path that stands for it and for its libraries.
char *kf_code_identity(const kf_build *build) {
    if (build->language == KF_SHARED_OBJECT) {
        return g_strconcat(build->plugins[KF_TIMED][0], " ", build->entry, NULL);
    }
    return digest_of(build);
}
