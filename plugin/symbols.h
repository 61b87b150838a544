#ifndef KF_SYMBOLS_H
#define KF_SYMBOLS_H

typedef enum { KF_SYMBOL_ABSENT, KF_SYMBOL_NEEDED, KF_SYMBOL_DEFINED } kf_symbol_state;

// What a 64-bit ELF object file does with the global symbol of that name.
kf_symbol_state kf_object_symbol(const char *path, const char *name);

#endif
