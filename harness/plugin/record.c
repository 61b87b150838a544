#include "plugin/record.h"

#include "plugin/places.h"
#include "plugin/revision.h"

#include <string.h>
#include <sys/utsname.h>
#include <time.h>

// Of the first line "NAME: VALUE" whose start matches; interned.
static const char *field_of(const char *lines, const char *start) {
    const char *line = lines ? strstr(lines, start) : NULL;
    const char *value = line ? strchr(line, ':') : NULL;
    value = value ? value + 1 + strspn(value + 1, " ") : "";
    return kf_intern("%.*s", (int)strcspn(value, "\n"), value);
}

static const char *architecture(void) {
    struct utsname system;
    return g_intern_string(uname(&system) == 0 ? system.machine : "unknown");
}

// Linux gives only numbers for an Arm core, and lscpu knows their names. It lists each kind of
// core, with "-" for one that it does not know, as in a virtual machine on Apple silicon.
static const char *arm_name(const char *root, const char *cpuinfo) {
    static const char model_line[] = "\nModel name:";
    g_autofree char *listing = NULL; // only a complaint, if lscpu is missing or fails
    kf_run_capturing(KF_WORDS("env", "LC_ALL=C", "lscpu", "--sysroot", root), &listing);
    const char *maker = field_of(listing, "\nVendor ID:");
    if (!*maker || g_str_has_prefix(maker, "0x")) {
        maker = architecture();
    }
    g_autoptr(GString) models = g_string_new("");
    bool knows_any = false;
    for (const char *at = strstr(listing, model_line); at; at = strstr(at + 1, model_line)) {
        const char *model = field_of(at, model_line);
        bool known = !g_str_equal(model, "-");
        g_string_append_printf(models, "%s%s", models->len ? " + " : "", known ? model : "unknown");
        knows_any |= known;
    }
    if (knows_any) {
        return kf_intern("%s %s", maker, models->str);
    }
    return kf_intern("%s (implementer %s, part %s)", maker, field_of(cpuinfo, "\nCPU implementer"),
                     field_of(cpuinfo, "\nCPU part"));
}

const char *kf_cpu_name(const char *root) {
    g_autofree char *path = g_build_filename(root, "proc/cpuinfo", NULL);
    g_autofree char *cpuinfo = NULL;
    g_file_get_contents(path, &cpuinfo, NULL, NULL);
    if (*field_of(cpuinfo, "\nCPU implementer")) {
        return arm_name(root, cpuinfo);
    }
    const char *name = field_of(cpuinfo, "\nmodel name");
    if (!*name) {
        return architecture();
    }
    // A virtual machine may give a vague name, so the family and model go beside it.
    return kf_intern("%s (family %s, model %s)", name, field_of(cpuinfo, "\ncpu family"),
                     field_of(cpuinfo, "\nmodel\t"));
}

json_t *kf_json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

kf_origin kf_origin_of_this_run(void) {
    const char *commit = kf_commit_of_folder(kf_source_path("include"));
    kf_origin origin = {.cpu = kf_cpu_name("/"), .commit = *commit ? commit : "keyfit " KF_VERSION};
    time_t now = time(NULL);
    strftime(origin.date.text, sizeof origin.date.text, "%Y-%m-%d", gmtime(&now));
    return origin;
}

json_t *kf_new_result(const char *format) {
    kf_origin origin = kf_origin_of_this_run();
    return json_pack("{s:s, s:i, s:s, s:o, s:s}", "format", format, "version", 1, "date",
                     origin.date.text, "cpu", kf_json_text(origin.cpu), "commit", origin.commit);
}

const char *kf_compiler_shown(const kf_build *build) {
    return kf_is_source(build->language) ? build->compiler.version : "";
}

json_t *kf_record_of(const kf_build *build) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "word", kf_json_text(build->word), "label",
                     kf_json_text(build->label), "compiler", kf_json_text(kf_compiler_shown(build)),
                     "flags", kf_json_text(kf_build_flags(build)), "commit",
                     kf_json_text(kf_build_commit(build)));
}

void kf_print_json_line(FILE *out, const json_t *result, int digits) {
    json_dumpf(result, out, (size_t)JSON_REAL_PRECISION(digits));
    fputc('\n', out);
}
