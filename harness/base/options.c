#include "base/options.h"

#include "base/table.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *program = "keyfit";

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const char *usage(const kf_command *command) {
    return kf_intern("%s %s [OPTIONS]%s%s", program, command->name, *command->operands ? " " : "",
                     command->operands);
}

static _Noreturn void show_help(const kf_command *command, const kf_option *options) {
    printf("Usage: %s\n\n%s\n", usage(command), command->summary);
    if (command->details) {
        printf("\n%s\n", command->details);
    }
    kf_table table = {.alignment = "ll"};
    for (const kf_option *option = options; option->name; option++) {
        kf_cell(&table, "%s %s", option->name, option->value ? option->value : "");
        kf_cell(&table, "%s", option->help);
    }
    kf_cell(&table, "--help");
    kf_cell(&table, "show this help");
    puts("\nOptions:");
    kf_table_print(&table, stdout, false);
    printf("\nExample:\n  %s %s\n", program, command->example);
    kf_flush_output();
    exit(KF_EXIT_OK);
}

int kf_parse_integer(const char *what, const char *text, int low, int high) {
    uint64_t count = 0;
    if (!g_ascii_string_to_unsigned(text, 10, (uint64_t)low, (uint64_t)high, &count, NULL)) {
        kf_die("%s expects a whole number from %d to %d, not \"%s\"", what, low, high, text);
    }
    return (int)count;
}

static void store(const kf_option *option, const char *text) {
    if (option->text) {
        *option->text = text;
    } else if (option->integer) {
        *option->integer =
            kf_parse_integer(option->name, text, (int)option->low, (int)option->high);
    } else if (option->number) {
        char *end = NULL;
        double number = strtod(text, &end);
        if (end != text && *end == '%' && strcmp(option->value, "PERCENT") == 0) {
            end++;
        }
        if (end == text || *end || !(number >= option->low && number <= option->high)) {
            kf_die("%s expects a number from %g to %.10g, not \"%s\"", option->name, option->low,
                   option->high, text);
        }
        *option->number = number;
    } else if (!g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, option->count, NULL)) {
        kf_die("%s expects a whole number from 0 to %" PRIu64 ", not \"%s\"", option->name,
               UINT64_MAX, text);
    }
}

static const kf_option *find_option(const kf_command *command, const kf_option *options,
                                    const char *word) {
    size_t length = strcspn(word, "=");
    g_autoptr(GString) known = g_string_new(NULL);
    for (const kf_option *option = options; option->name; option++) {
        if (strlen(option->name) == length && strncmp(option->name, word, length) == 0) {
            return option;
        }
        g_string_append_printf(known, "%s, ", option->name);
    }
    kf_die("%s has no option %.*s. Expected one of: %s--help", command->name, (int)length, word,
           known->str);
}

int kf_parse_options(const kf_command *command, const kf_option *options, int argc, char **argv) {
    int operands = 0;
    bool only_operands = false;
    uint64_t given = 0;
    for (int i = 0; i < argc; i++) {
        char *word = argv[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            argv[operands++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            only_operands = true;
            continue;
        }
        if (is_help(word)) {
            show_help(command, options);
        }
        const kf_option *option = find_option(command, options, word);
        const char *equals = strchr(word, '=');
        uint64_t bit = UINT64_C(1) << (option - options);
        if (option->flag && equals) {
            kf_die("%s takes no value", option->name);
        } else if (option->flag) {
            *option->flag = true;
        } else if (given & bit) {
            kf_die("%s is given twice; expected it once", option->name);
        } else if (equals) {
            store(option, equals + 1);
        } else if (i + 1 < argc) {
            i++;
            store(option, argv[i]);
        } else {
            kf_die("%s expects a value: %s %s", option->name, option->name, option->value);
        }
        given |= bit;
    }
    if (operands > command->most) {
        kf_die("unexpected argument \"%s\": %s takes at most %d besides its options. Usage: %s",
               argv[command->most], command->name, command->most, usage(command));
    }
    if (operands < command->fewest) {
        kf_die("%s expects %s. For example: %s %s", command->name, command->operands, program,
               command->example);
    }
    return operands;
}

static void list_commands(FILE *out, const char *about, const kf_command *const *commands) {
    fprintf(out, "%s\n\nUsage: %s COMMAND [OPTIONS]\n\nCommands:\n", about, program);
    kf_table table = {.alignment = "ll"};
    for (; *commands; commands++) {
        kf_cell(&table, "%s %s", (*commands)->name, (*commands)->operands);
        kf_cell(&table, "%s", (*commands)->summary);
    }
    kf_table_print(&table, out, false);
    fprintf(out,
            "\n`%s COMMAND --help` gives its options and an example; `--version` the version.\n"
            "Exit status: 0 all is well; 1 something under test is wrong; 2 unable to run.\n",
            program);
}

// GLib's errors, such as a lack of memory, are keyfit's own trouble.
static void on_error(const char *domain, GLogLevelFlags level, const char *message, void *context) {
    (void)domain, (void)level, (void)context;
    kf_die("%s", message);
}

int kf_dispatch(const char *about, const kf_command *const *commands, int argc, char **argv) {
    program = program_invocation_short_name;
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_error, NULL);
    kf_hold_standard_files();
    if (argc < 2) {
        list_commands(stderr, about, commands);
        return KF_EXIT_UNABLE;
    }
    int status = KF_EXIT_OK;
    if (is_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        list_commands(stdout, about, commands);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("keyfit " KF_VERSION);
    } else {
        g_autoptr(GString) known = g_string_new(NULL);
        for (; *commands && strcmp((*commands)->name, argv[1]) != 0; commands++) {
            g_string_append_printf(known, "%s, ", (*commands)->name);
        }
        if (!*commands) {
            kf_die("no command is named \"%s\". Expected one of: %s--help, --version", argv[1],
                   known->str);
        }
        status = (*commands)->run(*commands, argc - 2, argv + 2);
    }
    kf_progress_clear();
    kf_flush_output();
    return status;
}
