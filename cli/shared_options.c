#include "cli/shared_options.h"

#include <glib.h>
#include <string.h>

static bool stands_for(const char *name, const kf_family *family) {
    return strcmp(name, family->name) == 0 ||
           (strcmp(name, "searched") == 0 && family->is_searched);
}

static _Noreturn void refuse_family(const char *name) {
    GString *known = g_string_new(NULL);
    for (int family = 0; family < KF_FAMILIES; family++) {
        g_string_append_printf(known, "%s, ", kf_families[family].name);
    }
    kf_die("no family is named \"%s\". Known: %sand searched for four of them", name, known->str);
}

kf_family_list kf_parse_families(const char *text) {
    if (!text) {
        return kf_headline_families();
    }
    kf_family_list list = {0};
    bool listed[KF_FAMILIES] = {false};
    g_autofree char *copy = g_strdup(text);
    for (char *rest = copy; rest;) {
        const char *name = strsep(&rest, ",");
        bool known = false;
        for (int family = 0; family < KF_FAMILIES; family++) {
            bool matches = stands_for(name, &kf_families[family]);
            known |= matches;
            if (matches && !listed[family]) {
                listed[family] = true;
                list.at[list.count++] = family;
            }
        }
        if (!known) {
            refuse_family(name);
        }
    }
    return list;
}
