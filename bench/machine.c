#include "machine.h"

#include "encoding.h"
#include "files.h"
#include "places.h"
#include "plugin.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

static kf_text field_of(const char *cpuinfo, const char *name) {
    const char *line = cpuinfo ? strstr(cpuinfo, name) : NULL;
    const char *value = line ? strstr(line, ": ") : NULL;
    return kf_format("%.*s", value ? (int)strcspn(value + 2, "\n") : 0, value ? value + 2 : "");
}

// A virtual machine may give a vague name, so the family and model go beside it.
static kf_text cpu_name(void) {
    char *cpuinfo = kf_read_file("/proc/cpuinfo", NULL);
    kf_text name = field_of(cpuinfo, "\nmodel name");
    struct utsname system;
    if (name.text[0]) {
        kf_append(&name, " (family %s, model %s)", field_of(cpuinfo, "\ncpu family").text,
                  field_of(cpuinfo, "\nmodel\t").text);
    } else if (uname(&system) == 0) {
        name = kf_format("%s", system.machine);
    }
    free(cpuinfo);
    return name;
}

static kf_text git(const char *arguments) {
    kf_argv argv = {0};
    kf_argv_split(&argv, "git -C");
    kf_argv_add(&argv, kf_source_path("").text);
    kf_argv_split(&argv, arguments);
    kf_text line = kf_in_checkout() ? kf_first_line(&argv) : kf_format("%s", "");
    kf_argv_free(&argv);
    return line;
}

static kf_text commit_name(void) {
    kf_text commit = git("rev-parse --short=12 HEAD");
    if (!commit.text[0]) {
        return kf_format("keyfit " KF_VERSION);
    }
    bool changed =
        git("--no-optional-locks status --porcelain -- . :!results :!docs :!*.md").text[0];
    return kf_format("%s%s", commit.text, changed ? " with changes" : "");
}

json_t *kf_result_header(const char *format, const kf_builds *built) {
    char date[16];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%d", gmtime(&now));
    return json_pack("{s:s, s:i, s:s, s:s, s:s, s:s, s:s}", "format", format, "version", 1, "date",
                     date, "cpu", kf_as_utf8(cpu_name().text).text, "compiler",
                     built->items->compiler.version, "flags", kf_flavour_flags(KF_TIMED), "commit",
                     commit_name().text);
}
