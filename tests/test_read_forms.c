// The problem's example, in the forms that people paste.
#include "tests/test_read.h"

#include <stdlib.h>

#define KEY_BRACES "{{0,0,0},{1,0,0},{0,1,1}}"
#define LOCK_BRACES "{{1,1,1},{1,1,0},{1,0,1}}"

// Each text comes with the answer that it states for each puzzle: t, f, or - for none.
static void check_texts(const char *const (*texts)[2], size_t count) {
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        reading result = read_text(texts[i][1]);
        char answers[MOST_RECORDS + 1] = {0};
        for (int j = 0; j < result.count; j++) {
            answers[j] = "-ft"[result.records[j].has_opens + result.records[j].opens];
        }
        if (!holds_only_the_example(&result) || *result.error ||
            strcmp(answers, texts[i][0]) != 0) {
            print_error("%s\n=> \"%s\" %s\n\n", texts[i][1], answers, result.error);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

#define CHECK(texts) check_texts(texts, sizeof(texts) / sizeof(texts)[0])

TEST(json) {
    static const char *const texts[][2] = {
        {"---", STORED STORED "\n" STORED},
        {"f", "{\"opens\":false,\"LOCK\":" LOCK ",\"Key\":" KEY "}"},
        {"-", "{\"name\":\"key: [[2]] \\\" // } “x\",\"key\":" KEY ",\"lock\":" LOCK "}"},
        {"-", "{\"seen\":[[7,8],[9]],\"key\":" KEY ",\"m\":{\"key\":[1]},\"lock\":" LOCK "}"},
        {"-", "{\"m\":{\"key\":\"a\"},\"tags\":[\"100\",\"b\"],\"key\":" KEY ",\"lock\":" LOCK "}"},
        {"--", "[" STORED "," STORED "]"},
        {"--", "{\"version\":1,\"puzzles\":[" STORED "," STORED "]}"},
        {"t", "{\"input\":" STORED ",\"expected\":true}"},
        {"t", "{\"input\":[" KEY "," LOCK "],\"output\":true}"},
        {"--", "[[" KEY "," LOCK "],[" KEY "," LOCK "]]"},
        {"t", "{'key': " KEY ", 'lock': " LOCK ", 'opens': True}"},
        {"-", "const test = { lock: " LOCK ", // it's small\n key: " KEY ", };"},
        {"-", "{\"\\uc5f4\\uc1e0\":" KEY ",\"\\uc790\\ubb3c\\uc1e0\":" LOCK "}"},
        {"-", "{“key”: " KEY ", “lock”: " LOCK "}"},
        {"-", "{\"key\":\"" KEY "\",\"lock\":\"" LOCK "\"}"},
        {"-", "{\"key\":[\"000\",\"100\",\"011\"],\"lock\":[\"###\",\"##.\",\"#.#\"]}"},
        {"-", "{\"열쇠\":[[0.0,0,0],[\"1\",0,0],[0,1.0,1]],\"자물쇠\":" LOCK "}"},
        {"-", "\"{\"\"key\"\":" KEY ",\"\"lock\"\":" LOCK "}\""},
    };
    CHECK(texts);
}

TEST(code) {
    static const char *const texts[][2] = {
        {"-", KEY " " LOCK},
        {"-", KEY ",\n\n" LOCK "\n"},
        {"t", "assert solution(" KEY ", " LOCK ") == True"},
        {"-", "assert solution(" KEY ", " LOCK ") != True"},
        {"tf", "f(" KEY ", " LOCK "); // true\nf(" KEY ", " LOCK ") # False"},
        {"-", "solution(lock=" LOCK ", key=" KEY ")"},
        {"--", "lock, key = " LOCK ", " KEY "\n" KEY LOCK},
        {"--", "key = " KEY "\nlock = " LOCK "\nassert f(lock, key) == g(lock) == 1\n" KEY LOCK},
        {"-", "print(\"Lock # 1:\", solution(" KEY ", " LOCK "))"},
        {"-", "# solution([[2]], [[2]])\n/* [[3]]\n*/ solution(" KEY ", " LOCK ")"},
        {"-", "// lock\n" LOCK "\n// key\n" KEY},
        {"-", LOCK " // lock\n" KEY " // key"},
        {"-", "f(/* lock */ " LOCK ", /* key */ " KEY ")"},
        {"-", "vector<vector<int>> myLock = " LOCK_BRACES ";\nauto key_1{" KEY_BRACES "};"},
        {"-", "int lock[][3] =\n" LOCK_BRACES ", key[3][3] = " KEY_BRACES ";"},
        {"-", "int[][] lock = " LOCK_BRACES "; int[][] key = new int[][] " KEY_BRACES ";"},
        {"-", "lock := [][]int" LOCK_BRACES "\nkey := [3][3]int" KEY_BRACES},
        {"-", "lock: list[list[int]] = " LOCK "\nkey: list[list[int]] = np.array(" KEY ")"},
        {"-", "s.solution(new int[][]" KEY_BRACES ", new int[][]" LOCK_BRACES ");"},
        {"-", "solution(arrayOf(intArrayOf(0,0,0), intArrayOf(1,0,0), intArrayOf(0,1,1)), " LOCK},
        {"-", "((0,0,0),(1,0,0),(0,1,1)), [[1 1 1]\n [1 1 0]\n [1 0 1]]"},
        {"-", "#include <vector>\nbool solution(vector<vector<int>> key, vector<vector<int>> lock);"
              "\nint main() {\n  cout << solution(" KEY_BRACES ", " LOCK_BRACES ");\n}\n"},
        {"t-", "key = " KEY "\nlock = " LOCK "\nresult = true\n\nkey = " KEY "\nlock = " LOCK},
        {"ft", "result: false\n" KEY LOCK "\nresult: true\n" KEY LOCK},
        {"-", "자물쇠는 " LOCK "이고 열쇠는 " KEY "입니다."},
        {"-", "The lock is " LOCK " and the key is " KEY "."},
    };
    CHECK(texts);
}

TEST(tables_and_titles) {
    static const char *const texts[][2] = {
        {"tf", "lock\tkey\tresult\n" LOCK "\t" KEY "\ttrue\n" LOCK "\t" KEY "\tfalse\n"},
        {"t", "입출력 예\nkey lock result\n" KEY " " LOCK " true\n입출력 예 설명\n"},
        {"t", "key\nlock\nresult\n" KEY "\n" LOCK "\ntrue\n"},
        {"t", "| # | **lock** | **key** | result |\n|-|-|-|-|\n| #1 |" LOCK "|" KEY "| true |"},
        {"tf", "입력값 〉 " KEY ", " LOCK "\n기댓값 〉 true\n입력값 〉 " KEY ", " LOCK
               "\n기댓값 〉 false"},
        {"-", "lock (int[][])\tkey (int[][])\n" LOCK "\t" KEY},
        {"-", "#10\nM=3, N=3\n" KEY_ROWS LOCK_ROWS},
        {"-", "Lock and Key\n" KEY "\n" LOCK},
        {"-", "Key and Lock:\n" KEY "\n" LOCK},
        {"-", "Lock & Key: " KEY LOCK},
        {"-", "Lock puzzle (level 3\n" KEY_ROWS "\n" LOCK_ROWS},
        {"-", "[2020 KAKAO] 자물쇠와 열쇠\n60059\n" KEY_ROWS "\n" LOCK_ROWS},
        {"-", "1) Programmers 60059, 2020-09-12\n" KEY_ROWS "\n" LOCK_ROWS},
        {"-", "#######\n# Test 1\n#######\n\n" KEY_ROWS "-----\n" LOCK_ROWS},
        {"-", "https://example.org/60059 " KEY LOCK},
    };
    CHECK(texts);
}

TEST(rows) {
    static const char *const texts[][2] = {
        {"--", KEY_ROWS "\n" LOCK_ROWS "\n\n" KEY_ROWS "\n" LOCK_ROWS},
        {"--", "2\n3 3\n" KEY_ROWS LOCK_ROWS "3 3\n" KEY_ROWS "\n" LOCK_ROWS},
        {"-", "3\n" KEY_ROWS "3\n" LOCK_ROWS},
        {"t", "LOCK (3×3)\n" LOCK_ROWS "## Key\n" KEY_ROWS "true\n"},
        {"-", "자물쇠(lock)\n\n" LOCK_ROWS "\n키\n\n" KEY_ROWS},
        {"-", "0;0;0;;\n1;0;0;;\n0;1;1;;\n;;;;\n\"1\",\"1\",\"1\"\n1\t1\t0\n1, 0, 1,\n"},
        {"-", "key\n000\n\n100\n\n011\n\nlock\n111\n\n110\n\n101\n"},
        {"-", "lock,1,1,1\n,1,1,0\n,1,0,1\nkey,0,0,0\nkey,1,0,0\nkey,0,1,1\n"},
        {"-", "key,,,,lock,,\n0,0,0,,1,1,1\n1,0,0,,1,1,0\n0,1,1,,1,0,1\n"},
        {"-", "lock key\n111 000\n110 100\n101 011\n"},
        {"-", "0.00e+00 0.0 0\n1.00e+00 0 0\n0 1 1\n\n" LOCK_ROWS},
        {"-", "Here is the lock:\n" LOCK_ROWS "Key grid:\n" KEY_ROWS},
        {"-", "key: 000 100 011\nlock: 111 110 101\n"},
        {"-", "key:\n  - [0, 0, 0]\n  - [1, 0, 0]\n  - [0, 1, 1]\nlock: " LOCK},
        {"-", "```\n...\n#..\n.##\n\n###\n##.\n#.#\n```\n"},
        {"-", "lock\n# # #\n# # .\n# . #\nkey\n. . .\n# . .\n. # #\n"},
        {"-", ". . .    # # #\n# . .    # # .\n. # #    # . #\n"},
        {"-", "> ０ ０ ０\r> １\u00a0０\u3000０ // a bump\r> 0 1  1\r>\r" LOCK_ROWS},
    };
    CHECK(texts);
}

TEST(the_fuzzers_seeds) {
    int count = 0;
    GStrv paths = kf_files_in("tests/fuzz_reader/seeds", "");
    count = (int)g_strv_length(paths);
    assert_true(count > 0);
    for (int i = 0; i < count; i++) {
        size_t length = 0;
        char *bytes = NULL;
        assert_true(g_file_get_contents(paths[i], &bytes, &length, NULL));
        reading result = read_bytes(bytes, length);
        if (!holds_only_the_example(&result) || *result.error) {
            fail_msg("%s: %s", paths[i], result.error);
        }
        free(bytes);
    }
    g_strfreev(paths);
}

TEST(a_record_names_its_first_line) {
    reading result = read_text("title\r\n\r\n" STORED STORED "key\n" KEY_ROWS "lock\n" LOCK_ROWS);
    assert_int_equal(result.count, 3);
    assert_int_equal(result.records[0].line, 3);
    assert_int_equal(result.records[1].line, 4);
    assert_int_equal(result.records[2].line, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json),
        cmocka_unit_test(code),
        cmocka_unit_test(tables_and_titles),
        cmocka_unit_test(rows),
        cmocka_unit_test(the_fuzzers_seeds),
        cmocka_unit_test(a_record_names_its_first_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
