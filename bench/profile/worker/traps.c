#include "bench/profile/worker/traps.h"

#include "base/process.h"
#include "bench/profile/driver.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INT3 = 0xcc, LONGEST_INSTRUCTION = 15 };

// The header of the object's .text, which is the only code that callgrind places in an object. Its
// size is 0 if there is none. The file stays open and mapped, since this process is soon over.
static Elf64_Shdr text_of(const char *path, size_t length) {
    int opened = open(path, O_RDONLY | O_CLOEXEC);
    const char *file =
        opened < 0 ? MAP_FAILED : mmap(NULL, length, PROT_READ, MAP_PRIVATE, opened, 0);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    if (file != MAP_FAILED && header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) <= length) {
        const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
        for (int i = 0; i < header->e_shnum; i++) {
            const char *names = file + sections[header->e_shstrndx].sh_offset;
            if (strcmp(names + sections[i].sh_name, ".text") == 0) {
                return sections[i];
            }
        }
    }
    return (Elf64_Shdr){0};
}

// Only the starts of instructions are known, so each keeps as many bytes as the longest has.
static bool set_traps_in(const struct link_map *object, const kf_code_place *kept, size_t count) {
    struct stat file;
    if (stat(object->l_name, &file) != 0) {
        return false;
    }
    Elf64_Shdr text = text_of(object->l_name, (size_t)file.st_size);
    if (text.sh_size == 0) {
        return false;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the base as a number
    char *code = (char *)(object->l_addr + text.sh_addr);
    size_t into_page = (uintptr_t)code % (size_t)sysconf(_SC_PAGESIZE);
    // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): another thread may be running there
    if (mprotect(code - into_page, into_page + text.sh_size, PROT_READ | PROT_WRITE | PROT_EXEC)) {
        return false;
    }
    bool *keeps = kf_allocate(text.sh_size + LONGEST_INSTRUCTION, sizeof *keeps);
    for (size_t i = 0; i < count; i++) {
        uint64_t offset = kept[i].address - text.sh_addr;
        if (kept[i].inode == file.st_ino && offset < text.sh_size) {
            memset(keeps + offset, true, LONGEST_INSTRUCTION);
        }
    }
    for (size_t offset = 0; offset < text.sh_size; offset++) {
        if (!keeps[offset]) {
            code[offset] = (char)INT3;
        }
    }
    free(keeps);
    return true;
}

// The loader, or a library that the program needs for itself.
static bool is_the_programs(const struct link_map *object) {
    const char *names = NULL;
    for (const Elf64_Dyn *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) {
            names = (const char *)entry->d_un.d_ptr; // NOLINT(performance-no-int-to-ptr)
        }
    }
    for (const Elf64_Dyn *entry = _DYNAMIC; names && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED &&
            strcmp(names + entry->d_un.d_val, basename(object->l_name)) == 0) {
            return true;
        }
    }
    return object->l_addr == getauxval(AT_BASE);
}

bool kf_set_traps(void *plugin, int file) {
    struct stat places;
    struct link_map *object = NULL;
    if (fstat(file, &places) != 0 || dlinfo(plugin, RTLD_DI_LINKMAP, (void *)&object) != 0) {
        return false;
    }
    const kf_code_place *kept = kf_map(file, (size_t)places.st_size);
    size_t count = (size_t)places.st_size / sizeof *kept;
    // The loader lists objects in the order in which they came, and the plug-in came first.
    while (object && (is_the_programs(object) || set_traps_in(object, kept, count))) {
        object = object->l_next;
    }
    return !object;
}
