// The loader of keyfit's own files: as it saves them, as other tools rewrite them, and as release
// d7a51a1 saved them.
#include "base/spawn.h"
#include "runner/saved.h"
#include "tests/precompiled.h"
#include "tests/test_read.h"

#include "cli/tools/page.h"
#include "fuzz/bytes.h"
#include "paste/puzzles.h"

#include <signal.h>
#include <unistd.h>

#define RELEASED "tests/released/d7a51a1/"
#define GRIDS "\"key\":" KEY ",\"lock\":" LOCK
#define PLACED "\"key_address\":52,\"lock_address\":44,\"stack\":2"

// Three calls, which use every field between them.
#define FIRST "{" GRIDS ",\"opens\":true,\"times\":99999,\"varied\":true}"
#define SECOND "{" GRIDS ",\"opens\":true}"
#define THIRD "{\"key\":" LOCK ",\"lock\":" LOCK "," PLACED ",\"same_grid\":true,\"times\":1}"
#define SAVED FIRST "\n" SECOND "\n" THIRD "\n"

static const char *file_of(const char *text) {
    return write_file(fresh_folder(), "saved.json", text);
}

static kf_script loaded(const char *path, int count) {
    kf_script script;
    char *error = NULL;
    if (!kf_load_script(path, KF_MOST_LOADED, &script, &error)) {
        fail_msg("%s", error);
    }
    assert_int_equal(script.count, count);
    return script;
}

static void check_call(const kf_call *call, uint64_t times, bool varied, kf_addresses at) {
    assert_int_equal(call->times, times);
    assert_int_equal(call->varied, varied);
    assert_int_equal(call->at.key, at.key);
    assert_int_equal(call->at.lock, at.lock);
    assert_int_equal(call->at.same, at.same);
    assert_int_equal(call->at.filling, at.filling);
}

static void check_three_calls(const char *path) {
    kf_script script = loaded(path, 3);
    kf_puzzle example = {grid_of("... #.. .##"), grid_of("### ##. #.#")};
    assert_true(kf_puzzle_equal(&script.calls[0].puzzle, &example));
    assert_true(script.calls[0].opens);
    assert_false(script.calls[2].opens);
    check_call(&script.calls[0], 99999, true, (kf_addresses){0});
    check_call(&script.calls[1], 1, false, (kf_addresses){0});
    check_call(&script.calls[2], 1, false,
               (kf_addresses){.key = 52, .lock = 44, .same = true, .filling = KF_ONES});
    free(script.calls);
}

TEST(a_saved_failure_loads_as_it_was_saved) {
    const char *path = file_of(SAVED);
    check_three_calls(path);
    kf_script script = loaded(path, 3);
    check_three_calls(kf_save_script(KF_FAILURES_FOLDER, "again", &script));
    free(script.calls);
}

TEST(the_fields_survive_any_layout) {
    static const char *const texts[] = {
        "[" FIRST "," SECOND "," THIRD "]",
        "{\"times\":7,\"calls\":[" FIRST ",\n" SECOND ",\n" THIRD "]}",
        FIRST SECOND THIRD,
        "\xef\xbb\xbf" FIRST "\r\n" SECOND "\r\n" THIRD "\r\n",
        FIRST "\r" SECOND "\r" THIRD,
        "{\"varied\":true,\"times\":99999,\"lock\":" LOCK ",\"key\":" KEY "}\n" SECOND "\n" THIRD,
        "{" GRIDS ",'times': 9.9999e4 , 'varied': True}\n" KEY LOCK "\n" THIRD,
        "{" GRIDS ",note:{times:5},times:99999, // often\nvaried:true}\n" SECOND "\n" THIRD,
    };
    for (int i = 0; i < KF_COUNT(texts); i++) {
        check_three_calls(file_of(texts[i]));
    }
}

TEST(the_fields_survive_pretty_printing_and_utf_16) {
    static const char *const filters[] = {
        "sed 's/[[{,]/&\\n  /g; s/[]}]/\\n&/g; s/:/: /g'",
        "iconv -t UTF-16",
        "{ printf '\\376\\377'; iconv -t UTF-16BE; }",
    };
    const char *path = file_of(SAVED);
    for (int i = 0; i < KF_COUNT(filters); i++) {
        assert_status(shell(kf_intern("%s <%s >%s.new", filters[i], path, path)), 0);
        check_three_calls(kf_intern("%s.new", path));
    }
}

TEST(addresses_count_without_times) {
    kf_script script = loaded(file_of("{" GRIDS "," PLACED "}"), 1);
    check_call(&script.calls[0], 1, false,
               (kf_addresses){.key = 52, .lock = 44, .filling = KF_ONES});
    free(script.calls);
}

TEST(a_bad_field_is_refused_only_where_it_is_used) {
    static const char *const cases[][2] = {
        {"\"times\":\"5\"", "\"times\" is \"5\"; expected a whole number from 1 to"},
        {"\"times\":0", "\"times\" is 0; expected a whole number from 1 to"},
        {"\"times\":-3", "\"times\" is -3; expected"},
        {"\"times\":2.5", "\"times\" is 2.5; expected"},
        {"\"times\":1 000", "\"times\" is 1 000; expected"},
        {"\"times\":1e30", "\"times\" is 1e30; expected"},
        {"\"times\":null", "\"times\" is null; expected"},
        {"\"times\":[5]", "\"times\" is [5]; expected"},
        {"\"times\":", "\"times\" is empty; expected"},
        {"\"times\":2,\"times\":3", "a second \"times\" in one object"},
        {"\"varied\":1", "\"varied\" is 1; expected true or false"},
        {"\"key_address\":64", "\"key_address\" is 64; expected a whole number from 0 to 60"},
        {"\"lock_address\":6", "\"lock_address\" is 6; expected a multiple of 4"},
        {"\"stack\":4", "\"stack\" is 4; expected a whole number from 0 to 3"},
        {"\"same_grid\":true", "\"same_grid\" is true; expected false, since the key and the lock"},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        const char *path = file_of(kf_intern(STORED "{" GRIDS ",\n%s}\n", cases[i][0]));
        kf_script script;
        char *error = NULL;
        assert_false(kf_load_script(path, 2, &script, &error));
        assert_has(error, kf_intern("saved.json: line 3: %s", cases[i][1]));
        assert_int_equal(script.count, 0);
        int count = 0;
        free(kf_load_puzzles(path, 2, &count));
        assert_int_equal(count, 2);
    }
}

TEST(the_caller_sets_the_limit) {
    kf_script script;
    char *error = NULL;
    assert_false(kf_load_script(file_of(SAVED), 2, &script, &error));
    assert_has(error, "line 3: this command takes at most 2 puzzles");

    const char *path = file_of("");
    assert_status(shell(kf_intern("head -n 120000 <(yes '" SECOND "') >%s", path)), 0);
    int count = 0;
    kf_puzzle *puzzles = kf_load_puzzles(path, 120000, &count);
    assert_int_equal(count, 120000);
    assert_true(kf_puzzle_equal(&puzzles[0], &puzzles[count - 1]));
    free(puzzles);
}

TEST(a_pretty_printed_failure_replays_from_standard_input) {
    const char *idea = check_that("idea", "static int calls; if (++calls == 300) return false;");
    outcome result = keyfit_with_input("{\n" GRIDS ",\n\"times\": 300\n}\n", "fuzz", idea,
                                       "--replay", "-", "--shrink-seconds", "0");
    assert_status(result, 1);
    assert_has(result.out, "WRONG after earlier calls");
}

TEST(released_failures_open_whole) {
    g_autoptr(GArray) files = kf_load_saved(RELEASED KF_FAILURES_FOLDER);
    assert_int_equal(files->len, 4);
    const kf_saved *saved = &g_array_index(files, kf_saved, 0);
    check_call(&saved[0].script.calls[0], 1, false, (kf_addresses){.key = 52, .lock = 44});
    check_call(&saved[1].script.calls[0], 99999, true, (kf_addresses){0});
    assert_int_equal(kf_total_calls(&saved[1].script), 100000);
    check_call(&saved[2].script.calls[0], 1, false, (kf_addresses){.same = true});
    check_call(&saved[3].script.calls[0], 1, false, (kf_addresses){.filling = KF_ZEROS});
}

static void check_not_saved_twice(const char *release, const char *folder) {
    g_autoptr(GArray) files = kf_load_saved(kf_intern("%s%s", release, folder));
    assert_true(files->len > 0);
    setenv("RELEASE", release, 1);
    fresh_saves();
    assert_status(shell("cp -r \"$RELEASE\"{fuzz,bench} \"$KEYFIT_SAVE_DIR\""), 0);
    int count = files_saved_in(folder);
    for (guint i = 0; i < files->len; i++) {
        kf_saved *file = &g_array_index(files, kf_saved, i);
        const char *base = basename(file->path);
        g_autofree char *name = g_strndup(base, strcspn(base, "-"));
        assert_string_equal(basename(kf_save_script(folder, name, &file->script)), base);
        assert_int_equal(files_saved_in(folder), count);

        file->script.calls->times++;
        const char *other = kf_save_script(folder, name, &file->script);
        assert_string_equal(kf_save_script(folder, name, &file->script), other);
        count++;
        assert_int_equal(files_saved_in(folder), count);
    }
}

// The name of each holds a hash of its text, by a function that its release chose.
TEST(a_released_file_is_not_saved_twice) {
    check_not_saved_twice(RELEASED, KF_FAILURES_FOLDER);
    check_not_saved_twice(RELEASED, KF_WORST_FOLDER);
    check_not_saved_twice(RELEASED, "bench/profiles");
    check_not_saved_twice("tests/released/", KF_FAILURES_FOLDER);
    check_not_saved_twice("tests/released/", KF_WORST_FOLDER);
}

TEST(the_released_corpus_keeps_its_meaning) {
    static const kf_placement placements[] = {{3, 2, 0}, {2, 0, -19}, {2, 6, 7}};
    g_auto(GStrv) paths = kf_files_in(RELEASED KF_CORPUS_FOLDER, "");
    assert_int_equal(g_strv_length(paths), KF_COUNT(placements));
    for (int i = 0; i < KF_COUNT(placements); i++) {
        size_t length = 0;
        g_autofree char *bytes = NULL;
        assert_true(g_file_get_contents(paths[i], &bytes, &length, NULL));
        kf_sketch sketch = kf_decode((const uint8_t *)bytes, length);
        assert_int_equal(sketch.puzzle.key.size, 20);
        assert_memory_equal(&sketch.placement, &placements[i], sizeof placements[i]);
        uint8_t again[KF_MAX_BYTES];
        assert_int_equal(kf_encode(&sketch, again), length);
        assert_memory_equal(again, bytes, length);
    }
}

TEST(released_results_make_a_page) {
    const char *copy = fresh_folder();
    assert_status(shell(kf_intern("cp -r " RELEASED "results %s", copy)), 0);
    kf_write_page(kf_intern("%s/results", copy));
    const char *page = text_of(kf_intern("%s/results/README.md", copy));
    assert_has(page, "| kf_opens | 11,380× | 1,681× |");
    assert_has(page, "| overall | N = 3 | N = 20 |");
    assert_has(page, "| 256 | 50.5 ns | 9.59 ns | 5.27× |");
    assert_has(page, "| bitset_rows | 10.2 µs | 13.4 µs | \\~1.314 | 1.167 to 1.479 |");
    assert_has(page, "| sieve | skyline | 5% | 2 faster |");
    assert_has(page, "| 3, 3 | 262,144 | 20,470 |");
}

static void check_given_up(outcome result, const char *build) {
    assert_status(result, 2);
    assert_has(result.err, "long one.json would take over 30 s");
    assert_has(result.err, kf_intern("fuzz --only %s --replay '", kf_word_to_paste(build)));
    assert_has(result.err, "rm '");
}

// No machine makes so many calls in half a minute. They sleep, since the test need not compute.
TEST(an_endless_saved_failure_is_named_and_only_replay_waits_for_it) {
    const char *path = write_file(kf_save_path(KF_FAILURES_FOLDER), "long one.json",
                                  "{" GRIDS ",\"times\":1000000000000000}\n" SECOND "\n");
    const char *idle = check_that("idle", "usleep(10000);");
    int output = kf_memory_file();
    pid_t replay = kf_spawn(&(kf_launch){
        .argv = KF_WORDS(keyfit_path(), "fuzz", idle, "--replay", path), .output = output});
    check_given_up(keyfit("fuzz", idle), idle);
    for (int i = 0; i < 1000 && !strstr(kf_memory_file_text(output), "replaying"); i++) {
        kf_sleep(0.1);
    }
    // The replay is under way, and must outlast another command that gives up.
    check_given_up(keyfit("compare", idle, right_check(), BRIEFLY), idle);
    assert_true(g_file_test(path, G_FILE_TEST_EXISTS));
    kill(replay, SIGINT);
    assert_int_equal(kf_wait(replay), KF_EXIT_INTERRUPTED);
    assert_has(kf_memory_file_text(output), "%  replaying puzzles on idle");
    assert_has(kf_memory_file_text(output), "not judged: interrupted");
}

TEST(each_field_is_saved_though_it_is_the_only_one) {
    static const kf_addresses alone[] = {
        {.key = 4}, {.lock = 8}, {.same = true}, {.filling = KF_ZEROS}};
    kf_grid grid = grid_of("#.. .#. ###");
    for (int i = 0; i < KF_COUNT(alone); i++) {
        kf_call call = kf_call_of(&(kf_puzzle){grid, grid});
        call.at = alone[i];
        const char *path =
            kf_save_script(KF_FAILURES_FOLDER, "alone", &(kf_script){.calls = &call, .count = 1});
        kf_script script = loaded(path, 1);
        check_call(script.calls, 1, false, alone[i]);
        free(script.calls);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_saved_failure_loads_as_it_was_saved),
        FRESH_TEST(the_fields_survive_any_layout),
        FRESH_TEST(the_fields_survive_pretty_printing_and_utf_16),
        FRESH_TEST(addresses_count_without_times),
        FRESH_TEST(a_bad_field_is_refused_only_where_it_is_used),
        FRESH_TEST(the_caller_sets_the_limit),
        FRESH_TEST(a_pretty_printed_failure_replays_from_standard_input),
        FRESH_TEST(released_failures_open_whole),
        FRESH_TEST(a_released_file_is_not_saved_twice),
        FRESH_TEST(the_released_corpus_keeps_its_meaning),
        FRESH_TEST(released_results_make_a_page),
        FRESH_TEST(an_endless_saved_failure_is_named_and_only_replay_waits_for_it),
        FRESH_TEST(each_field_is_saved_though_it_is_the_only_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
