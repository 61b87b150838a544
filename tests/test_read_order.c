// Which grid is the key. Each text holds the problem's example, or else is refused.
#include "tests/test_read.h"

#include "base/array.h"
#include "tests/ideas.h"

// @K and @L stand for the grids in brackets, @{K and @{L in braces, and @k and @l in rows.
static reading read_example(const char *layout) {
    static const char *const grids[][2] = {
        {"@K", KEY},
        {"@L", LOCK},
        {"@{K", "{{0,0,0},{1,0,0},{0,1,1}}"},
        {"@{L", "{{1,1,1},{1,1,0},{1,0,1}}"},
        {"@k", "0 0 0\n1 0 0\n0 1 1"},
        {"@l", "1 1 1\n1 1 0\n1 0 1"},
    };
    GString *text = g_string_new(NULL);
    while (*layout) {
        int i = 0;
        while (i < KF_COUNT(grids) && !g_str_has_prefix(layout, grids[i][0])) {
            i++;
        }
        bool is_grid = i < KF_COUNT(grids);
        g_string_append_printf(text, "%s", is_grid ? grids[i][1] : (char[]){*layout, '\0'});
        layout += is_grid ? strlen(grids[i][0]) : 1;
    }
    return read_text(text->str);
}

static void check_read(const char *const *texts, int count) {
    for (int i = 0; i < count; i++) {
        reading result = read_example(texts[i]);
        if (*result.error || !holds_only_the_example(&result)) {
            fail_msg("%s\n=> %s", texts[i], *result.error ? result.error : "misread");
        }
    }
}

static void check_refused(const char *const *texts, int count, const char *message) {
    for (int i = 0; i < count; i++) {
        reading result = read_example(texts[i]);
        if (!strstr(result.error, message) || !holds_only_the_example(&result)) {
            fail_msg("%s\n=> %d puzzles, %s", texts[i], result.count, result.error);
        }
    }
}

TEST(headers) {
    static const char *const texts[] = {
        "locks,keys\n\"@L\",\"@K\"",
        "lock (N×N),key (M×M)\n\"@L\",\"@K\"",
        "lock(N×N),key(M×M)\n@L,@K",
        "\"lock (N×N)\",\"key (M×M)\",\"result\"\n\"@L\",\"@K\",true",
        "lock [N][N]\tkey [M][M]\n@L\t@K",
        "lock: int[][] | key: int[][]\n@L | @K",
        "lock int[][],key int[][]\n@L,@K",
        "Lock Grid;Key Grid;Expected\n@L;@K;TRUE\n@L;@K;TRUE",
        "lock_grid,key_grid\n@L,@K",
        "lockGrid,keyGrid\n@L,@K",
        "LOCK_GRID,KEY_GRID\n@L,@K",
        "LOCKGRID,KEYGRID\n@L,@K",
        "input_lock,input_key,expected_output\n@L,@K,true",
        "big_lock,small_key\n@L,@K",
        "lock pattern,key pattern\n@L,@K",
        "the lock,the key\n@L,@K",
        "lock 3x3,key 3x3\n@L,@K",
        "lock (20×20 at most),key (bumps are 1)\n@L,@K",
        "lock (list of lists),key (list of lists)\n@L,@K",
        "lock List<List<Integer>>,key List<List<Integer>>\n@L,@K",
        "lock (2D array)\tkey (2D array)\treturn\n@L\t@K\ttrue",
        "lock 2차원 배열,key 2차원 배열\n@L,@K",
        "자물쇠(lock),열쇠(key)\n@L,@K",
        "자물쇠 정보,열쇠 정보\n@L,@K",
        "자물쇠배열,열쇠배열\n@L,@K",
        "lock(s),key(s)\n@L,@K",
        "lock's grid,key's grid\n@L,@K",
        "lock-grid,key-grid\n@L,@K",
        "lock.grid,key.grid\n@L,@K",
        "id,lock,note,key\n1,@L,hi,@K",
        "#,lock,key\n1,@L,@K",
        "#\tlock\tkey\n1\t@L\t@K",
        "\"#\",\"lock\",\"key\"\n1,@L,@K",
        "#   lock   key\n1   @L   @K",
        "no   lock   key   note\n1   @L  @K\n2   @L @K",
        "lock key\n@L @K",
        "lock key result\n@L @K true",
        "lock_size,key_size,lock,key\n3,3,@L,@K",
        "key_size,lock,key\n3,@L,@K",
        "name,lock,key\nbig_key,@L,@K\nsmall_lock,@L,@K\na key that fits the lock,@L,@K",
        "name,key,lock\nbig_lock,@K,@L\nno holes in the lock and no key,@K,@L",
        "key,lock,note\n@K,@L,lock first\n@K,@L,small_key\n@K,@L,\"lock big, key small\"",
        "lock,key\nEasy ones\n@L,@K\n\nHard ones\n@L,@K",
        "lock,key\n@L,@K\nkey,lock\n@K,@L",
        "lock,key\n@L,@K\n입력값 〉 @K, @L\n기댓값 〉 true",
        "lock,key\n@L,@K\nprint(solution(@K, @L))",
        "lock,key\n@L,@K\n{\"key\":@K,\"lock\":@L}\n@K,@L",
        "lock,key\n(@L, @K)\n[@L, @K]",
        "locks\nkeys\n@L\n@K",
        "lock\nkey\nresult\n@L\n@K\ntrue\n@L\n@K\ntrue",
        "L,K\n@L,@K",
        "l = @L\nk = @K",
        "key,block\n@K,@L",
        "block,lock\n@K,@L",
        "| key size | lock | key | why the lock opens |\n| 3 | @L | @K | no |",
        "lock size,key,lock\n3,@K,@L",
        "lock(NxN) key(MxM) result\n@L @K true",
        "│ lock │ key │\n├───┼───┤\n│ @L │ @K │",
        "<th>lock</th><th>key</th>\n<td>@L</td><td>@K</td>",
    };
    check_read(texts, KF_COUNT(texts));
}

TEST(labels) {
    static const char *const texts[] = {
        "block = @K\nboard = @L",
        "block = @K\nmonkey = @L",
        "clock = @K\nkeyboard = @L",
        "unlock = @K\nlock = @L",
        "lock_grid = @L\nkey_grid = @K",
        "testLock = @L; testKey = @K",
        "LOCK_1 = @L\nKEY_1 = @K",
        "mylock = @L\nmykey = @K",
        "locks = @L\nkeys = @K",
        "locks = [@L]\nkeys = [@K]",
        "self.lock = @L\nself.key = @K",
        "lock (N×N): @L\nkey (M×M): @K",
        "lock (3x3)\n@l\nkey (3x3)\n@k",
        "Lock grid\n@l\nKey grid\n@k",
        "Locks:\n@l\nKeys:\n@k",
        "lock pattern:\n@l\nkey pattern:\n@k",
        "lock_grid\n@l\nkey_grid\n@k",
        "lock_grid,,\n@l\nkey_grid,,\n@k",
        "The lock looks like this:\n@l\nAnd the key looks like this:\n@k",
        "Test 1 lock\n@l\nTest 1 key\n@k",
        "Example 1, lock\n@l\nExample 1, key\n@k",
        "lock = 3\n@l\nkey = 3\n@k",
        "lock: 3x3\n@l\nkey: 3x3\n@k",
        "lock of size 3:\n@l\nkey of size 3:\n@k",
        "=== lock ===\n@l\n=== key ===\n@k",
        "**Lock**\n```\n@l\n```\n**Key**\n```\n@k\n```",
        "[lock]\n@l\n[key]\n@k",
        "<lock>@L</lock><key>@K</key>",
        "lock =\n@l\nkey =\n@k",
        "@L lock\n@K key",
        "@L <- lock\n@K <- key",
        "@L,lock\n@K,key",
        "lock,@L\nkey,@K",
        "lock,@L,key,@K",
        "[(\"lock\", @L), (\"key\", @K)]",
        "[(@L, \"lock\"), (@K, \"key\")]",
        "locks      keys\n1 1 1    0 0 0\n1 1 0    1 0 0\n1 0 1    0 1 1",
        "lock (N×N),,,,key (M×M),,\n1,1,1,,0,0,0\n1,1,0,,1,0,0\n1,0,1,,0,1,1",
        "1 1 1 // lock\n1 1 0\n1 0 1\n\n0 0 0 // key\n1 0 0\n0 1 1",
        ">>> print(lock)\n@L\n>>> print(key)\n@K",
        "solution(/*lock=*/@L, /*key=*/@K)",
        "def lock():\n    return @L\ndef key():\n    return @K",
        "Grid getLock() { return @{L; }\nGrid getKey() { return @{K; }",
        "### 자물쇠 (lock)\n@l\n### 열쇠 (key)\n@k",
    };
    check_read(texts, KF_COUNT(texts));
}

TEST(fields_and_lists_of_parameters) {
    static const char *const texts[] = {
        "{\"lock_grid\":@L,\"key_grid\":@K}",
        "{\"locks\":@L,\"keys\":@K}",
        "{\"locks\":[@L],\"keys\":[@K]}",
        "{\"lock (N×N)\":@L,\"key (M×M)\":@K}",
        "{\"big_lock\":[[2]],\"key\":@K,\"turned_key\":@L,\"lock\":@L,\"key2\":@L}",
        "{\"key_size\":3,\"lock_shape\":[3,3],\"lock\":@L,\"key\":@K}",
        "{\"lock_tests\":[{\"key\":@K,\"lock\":@L}]}",
        "{lock: np.array(@L), key: np.array(@K)}",
        "@pytest.mark.parametrize(\"lock,key,want\", [\n    (@L, @K, True),\n    (@L, @K, "
        "True),\n])\ndef test_it(lock, key, want):\n    assert solution(key, lock) == want",
        "@pytest.mark.parametrize(\n    (\"lock\", \"key\", \"want\"),\n    [\n        "
        "pytest.param(@L, @K, True, id=\"small_key\"),\n    ],\n)",
        "@pytest.mark.parametrize([\"key\", \"lock\"], [(@K, @L)])\ndef test_it(lock, key): pass",
        "@pytest.mark.parametrize(\"lock, key\", [(@L, @K)])\ndef test_a(lock, key): "
        "pass\n@pytest.mark.parametrize(\"key, lock\", [(@K, @L)])\ndef test_b(key, lock): pass",
        "for lock, key in [(@L, @K), (@L, @K)]:\n    print(solution(key, lock))",
        "for i, (lock, key) in enumerate([(@L, @K)]):",
        "for (const [lock, key] of [[@L, @K]]) {}",
        "const [lock, key] = [@L, @K];",
        "(lock, key) = (@L, @K)",
        "lock, key = \\\n   @L, @K",
        "def solution(lock, key):\n    answer = False\n    return answer\nprint(solution(@L, @K))",
        "def solution(\n    lock: List[List[int]],\n    key: List[List[int]]\n) -> bool:\n    "
        "pass\nsolution(@L, @K)",
        "def opens(lock, key):\n    pass\nassert opens(@L, @K)",
        "def fits(lock, key): pass\ndef solution(key, lock): return fits(lock, "
        "key)\nprint(solution(@K, @L))",
        "def solution(key, lock):\n    n, m = len(lock), len(key)\n    if lock[i][j] == 1 and "
        "key[x][y] == 1:\n        t = lock[i][j] + key[x][y]\n    return True\ntests = [(@K, "
        "@L)]\nfor key, lock in tests:\n    print(solution(key, lock))",
        "boolean solution(int[][] lock, int[][] key) { return true; }\nvoid main() { solution(new "
        "int[][]@{L, new int[][]@{K); }",
        "void main() { solution(@{K, @{L); }\nboolean check(int[][] lock, int[][] key) { boolean "
        "answer = false; return answer; }",
        "set_lock(@L)\nset_key(@K)",
        "solution(Lock(@L), Key(@K))",
    };
    check_read(texts, KF_COUNT(texts));
}

TEST(titles_comments_and_functions_give_no_order) {
    static const char *const texts[] = {
        "Lock and Key\n@K\n@L",
        "LOCK AND KEY\n@K @L",
        "Lock,and,Key\n@K,@L",
        "Lock and Key,,\n@k\n\n@l",
        "The Lock and the Key\n@K\n@L",
        "Locks and keys\n@K\n@L",
        "Programmers 60059: Lock and Key (Kakao 2020), level 3\n@K\n@L",
        "Lock and Key (자물쇠와 열쇠)\n@K\n@L",
        "자물쇠와열쇠\n@K\n@L",
        "[프로그래머스] 자물쇠와 열쇠 - Python\n@K\n@L",
        "lock_and_key.txt\n@K\n@L",
        "https://example.org/lock-and-key/\n@K\n@L",
        "Lock and Key\nlock,key\n@L,@K",
        "Lock puzzle\n[@K, @L]",
        "Lock puzzle\n@K\n@L",
        "Testing the lock\n@K\n@L",
        "A lock that the key opens\n@K\n@L",
        "Key test\n@K\n@L",
        "자물쇠 문제\n@k\n\n@l",
        "Lock test 1\n@K\n@L\nLock test 2\n@K\n@L",
        "=== Lock puzzle ===\n@K\n@L",
        "# lock, key\n@K\n@L",
        "// the lock has a hole, and the key fits\n@K, @L",
        "# test_lock\n@K\n@L",
        "# the lock has a hole\n@K\n# turn the key\n@L",
        "@K, @L  # lock then key? no",
        "test_lock(@K, @L)",
        "lock(@K, @L)",
        "lock_key(@K, @L)",
        "check_lock_with_key(@K, @L)",
        "lock.open(@K, @L)",
        "Lock.solve(@K, @L)",
        "assert open_lock(@K, @L)",
        "def test_lock():\n    assert f(@K, @L)\ndef test_key():\n    assert f(@K, @L)",
        "def test_lock(self):\n    a = @K\n    b = @L",
        "void testLockKey() {\n  assertTrue(s.solution(@{K, @{L));\n}",
        "class Lock {\n  int[][] a = @{K;\n  int[][] b = @{L;\n}",
        "class LockAndKeyTest { void t() { f(@{K, @{L); } }",
        "TEST(Lock, Key) { EXPECT_TRUE(solution(@{K, @{L)); }",
        "it(\"opens the lock\", () => { expect(f(@K, @L)).toBe(true) })",
        "it(\"opens the lock\", () => expect(f(@K, @L)).toBe(true))",
        "print(\"Lock test:\", f(@K, @L))",
        "lock_size = 3\nkey_size = 3\n@K\n@L",
        "lock size: 3\nkey size: 3\n@K\n@L",
        "cases = [(\"big_lock\", @K, @L), (\"small_key\", @K, @L)]",
        "자물쇠가 열쇠보다 큰 경우\n@K, @L",
    };
    check_read(texts, KF_COUNT(texts));
}

TEST(names_among_other_text) {
    static const char *const texts[] = {
        "key\n@K\n@L",
        "@K\nlock\n@L",
        "lock:\n  - @L\nkey:\n  - @K",
        "lock\n\"@L\"\nkey\n\"@K\"",
        "key\n@K\n@L\nkey\n@K\nlock\n@L\nlock\n@L\nkey\n@K",
        "key\n@K\n@L\n{\"lock\":@L,\"key\":@K}\nlock = @L\nkey = @K",
        "key = @K\nsolution(key, @L)",
        "Input: key = @K, lock = @L\nOutput: true",
        "Example 1: lock = @L, key = @K",
        "int[][] lock; int[][] key = @{K; lock = @{L;",
        "key  = @K\nlock = @L\nprint(solution(key, lock))",
        "Input (lock, key):\n@L\n@K",
        "(lock, key)\n@L @K",
        "test.each`\nlock | key\n${@L} | ${@K}\n`",
        "@L @K (lock, key)",
        "@L, @K <- lock, key",
        "solution(rotate_key(@K), @L)",
        "solution(@K, pad_lock(@L))",
        "solution(make_lock(@L), make_key(@K))",
        "solution(@K, # the key to use\n @L) # the lock",
        "# check the key\n@K\n# check it against the lock\n@L",
        "@K @L the key must be turned",
        "def solution(lock, key): pass\ndef other(key, lock): pass\nsolution(@L, @K)",
        "f(@L /* lock */, @K /* key */)",
        "Key\nlock, key = @L, @K",
        "60059\n@k\n\n@l",
        "Test 001\n@k\n\n@l",
        "2020-09-12\n2020-09-13\n@k\n\n@l",
        "1.\n@k\n\n@l\n\n2.\n@k\n\n@l",
        "3 3\n@k\n@l\n3 3\n@k\n@l",
        "lock,1,1,1\n,1,1,0\n,1,0,1\nkey,0,0,0\n,1,0,0\n,0,1,1",
        "lock_a,1,1,1\n,1,1,0\n,1,0,1\nkey_b,0,0,0\n,1,0,0\n,0,1,1",
        "locks: 111 110 101\nkeys: 000 100 011",
        "**lock:** 111 110 101\n**key:** 000 100 011",
        "@L <- big lock\n@K <- big key",
        "lock pattern\nkey pattern\n@L\n@K",
        "key first, then lock:\n@K\n@L",
        "key first, lock second\n@K\n@L",
        "First the lock:\n@l\nthen the key:\n@k",
    };
    check_read(texts, KF_COUNT(texts));
}

TEST(two_keys_are_never_one_puzzle) {
    static const char *const texts[] = {
        "keys = [@K,\n @K]\nlocks = [@L,\n @L]",
        "key = [@K, @K]",
        "keys = np.array([@K, @K])",
        "keys = torch.tensor([@K, @K])",
        "keys = List.of(@K, @K)",
        "vector<vector<vector<int>>> keys{@{K, @{K};",
        "int keys[2][3][3] = {@{K, @{K};",
        "int[][][] keys = {\n  @{K,\n  @{K\n};",
        "key_list = (@K, @K)",
        "keys:\n- @K\n- @K\nlocks:\n- @L\n- @L",
        "Keys\n@k\n\n@k\nLocks\n@l\n\n@l",
        "# keys\n@K\n@K",
        "key1 = @K\nkey2 = @K\nlock1 = @L\nlock2 = @L",
        "key_a = @K\nkey_b = @K",
        "key: @K, @K",
        "key,@K,@K\nlock,@L,@L",
        "key1,key2\n@K,@K",
        "key1,key2,lock1,lock2\n@K,@K,@L,@L",
        "key1\tkey2\tlock1\tlock2\n@K\n@K\n@L\n@L",
        "first key\n@k\nsecond key\n@k",
        "Key A\n@k\nKey B\n@k",
        "keys.append(@K)\nkeys.append(@K)",
        "add_key(@K)\nadd_key(@K)",
        "{\"keys\":[@K,@K],\"locks\":[@L,@L]}",
        "{\"key\":[@K,@K],\"lock\":[@L,@L]}",
        "{\"key1\":@K,\"key2\":@K}",
        "{\"key1\":@K,\"lock1\":@L,\"key2\":@K,\"lock2\":@L}",
        "keys, locks = [@K, @K], [@L, @L]",
        "for key, lock in zip([@K, @K], [@L, @L]):",
        "열쇠들 = [@K, @K]",
        "열쇠 목록\n@K\n@K",
        "@pytest.mark.parametrize(\"key\", [@K, @K])",
        "for key in [@K, @K]:",
        "id,key\n1,@K\n2,@K",
        "Test keys\n@k\n\n@k",
        "key\n@k\n\n@k\nlock\n@l\n\n@l",
        "key:\n- @K\n- @K\n- @K\nlock:\n- @L\n- @L\n- @L",
        "Key\n@K\n@K\nLock\n@L",
        "key = @K\n@K\nlock = @L\n@L",
        "key:\n  - @K\n  - @K",
        "key\n\"@K\"\n\"@K\"",
        ">>> print(keys)\n[@K, @K]",
        "| key | turned key |\n| @K | @K |",
    };
    check_refused(texts, KF_COUNT(texts), "line ");
}

TEST(an_unclear_order_is_refused) {
    static const char *const texts[] = {
        "lock first:\n@L\n@K",
        "The lock comes first, then the key.\n@L\n@K",
        "lock then key\n@L @K",
        "lock and key, in that order\n@L @K",
        "자물쇠 먼저\n@L\n@K",
        "the key is second\n@L\n@K",
        "lock/key\n@L @K",
        "lock -> key\n@L @K",
        "lock (N×N) and key (M×M)\n@L @K",
        "lock with holes,key to try\n@L,@K",
        "id lock key note\n1 @L @K",
        "lock,piece\n@L,@K",
        "board,key\n@L,@K",
        "lock_key_pairs = [(@L, @K)]",
        "The lock and the key are @L and @K",
        "@L is the lock and @K is the key.",
        "@L (lock), @K (key)",
        "@L (lock), @K (key), true",
        "@L는 자물쇠, @K는 열쇠",
        "Lock grid:\n@l\n\n@k",
        "big_lock\n@L\n@K",
        "@L\nkey pattern\n@K",
        "board = @L\nkey = @K",
        "a = @L\nsolution(@K, a)",
        "# Test 1: lock\n@L\n# Test 1: key\n@K",
        "{\"columns\":[\"lock\",\"key\"],\"data\":[[@L,@K]]}",
        "{\"params\":\"lock, key\",\"args\":[@L,@K]}",
        "struct Case { Grid lock; Grid key; };\nCase cases[] = {{@{L, @{K}};",
        "struct Case {\n  Grid lock;\n  Grid key;\n};\nCase cases[] = {{@{L, @{K}};",
        "class Case:\n    lock: list\n    key: list\nc = Case(@L, @K)",
        "Case = namedtuple(\"Case\", \"lock key\")\nc = Case(@L, @K)",
        "tests := []struct{ lock, key [][]int }{\n  {[][]int@{L, [][]int@{K},\n}",
        "void opens(int[][] lock, int[][] key) {}\nArguments.of(@{L, @{K)",
        "const f = (lock, key) => true;\nf(@L, @K)",
        "solution = lambda lock, key: True\nsolution(@L, @K)",
        "const solution = (lock, key) => {\n}\nsolution(@L, @K)",
        "var solution = function(lock, key) {\n}\nsolution(@L, @K)",
        "def solution(lock=None, key=None): pass\nsolution(@L, @K)",
        "solution(lock, key)\n@L @K",
        "lock, key: @L, @K\n@L, @K",
        "lock,key\n@L,@K\n\n@K\n@L",
        "lock,key\n@l\n\n@k",
        "lock,key\n\"@L\",\"@K\"\n\n@K, @L",
        "# sample lock\n@L\n# sample key\n@K",
        "## Lock pattern\n@l\n## Key pattern\n@k",
        "@L # sample lock\n@K # sample key",
        "struct C {\n vvi lock;\n vvi key;\n};\nC c = {@{L, @{K};",
        "lock B\n@L\nlock C\n@L",
        "first the lock, then the key:\n@L\n@K",
        "lock first, then key: @L\n@K",
        "key after lock\n@L\n@K",
        "lock / key / result\n@L / @K / true",
        "lock & key & result\n@L & @K & true",
        "a lock followed by a key\n@L @K",
        "The lock is below.\nIt has two holes.\n@L\nThe key is below.\nIt has three bumps.\n@K",
        "func f() {\n  tests := []struct {\n    lock, key [][]int\n  }{{@{L, @{K}}\n}",
    };
    check_refused(texts, KF_COUNT(texts), "line ");
}

TEST(an_order_that_comes_too_late_is_refused) {
    static const char *const texts[] = {
        "cases = [(@L, @K)]\nfor lock, key in cases:\n    pass",
        "cases = [(@L, @K)]\nfor case in cases:\n    lock, key = case",
        "test.each([[@L, @K]])(\"it\", (lock, key) => {})",
        "Arguments.of(@{L, @{K)\nvoid opens(int[][] lock, int[][] key) {}",
        "void main() { solution(@{L, @{K); }\nboolean solution(int[][] lock, int[][] key) {}",
        "@l\nlock\n\n@k\nkey",
        "{\"data\":[[@L,@K]],\"columns\":[\"lock\",\"key\"]}",
        "ALL = [(@L, @K)]\n@mark.parametrize(\"lock,key\", ALL)\ndef test(key, lock): pass",
        "- grid: @L\n  type: lock\n- grid: @K\n  type: key",
    };
    check_refused(texts, KF_COUNT(texts), "but comes after the grids from line");
}

TEST(a_pipe_has_been_answered_when_a_late_order_is_refused) {
    const char *script = "printf '%s\\n' \"$1\" 'for lock, key in cases:' | \"$0\" solve";
    const char *cases = "cases = [(" LOCK ", " KEY ")]";
    outcome result = keyfit_in_script(script, cases);
    assert_status(result, 2);
    assert_has(result.err, "line 2: ambiguous layout: this line may put the lock first, but comes "
                           "after the grids from line 1, so do not trust any answer to them");
}

TEST(a_file_is_read_from_where_it_stands) {
    const char text[] = "lock,key\n" KEY "," LOCK "\n";
    int file = kf_memory_file();
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    lseek(file, strlen("lock,key\n"), SEEK_SET);
    reading result = read_to_end(file);
    assert_int_equal(result.count, 1);
    assert_true(holds_only_the_example(&result));
}

TEST(a_refusal_gives_the_line_and_how_to_write_it) {
    reading result = read_example("Some tests\nthe lock, then the key\n@L\n@K\n");
    assert_int_equal(result.count, 0);
    assert_has(result.error, "line 2: ambiguous layout: this line leaves it unclear which of "
                             "the grids from line 3 is the key; label each grid, as in");
    assert_has(read_example("\nkeys = [@K, @K]").error,
               "line 2: the lock is missing: the 3×3 key here is followed by another; write each");
}

TEST(a_stated_answer_that_the_rule_contradicts_gets_a_warning) {
    static const char *const contradicted[] = {
        "{\"key\":" KEY ",\"lock\":" LOCK ",\"opens\":false}\n",
        STORED "false\n",
        "입력값 〉 " KEY ", " LOCK "\n기댓값 〉 false\n",
        "result,key,lock\nFALSE," KEY "," LOCK "\n",
        KEY_ROWS "\n" LOCK_ROWS "\nexpected: false\n",
        "assert solution(" KEY ", " LOCK ") == False",
    };
    for (int i = 0; i < KF_COUNT(contradicted); i++) {
        outcome result = keyfit_with_input(contradicted[i], "solve");
        assert_status(result, 0);
        assert_string_equal(result.out, "true\n");
        assert_has(result.err, ": the text states false for this puzzle, but the rule says true");
    }
    outcome result = keyfit_with_input("\n" KEY LOCK " false", "fuzz", "skyline", "--replay", "-");
    assert_status(result, 0);
    assert_has(result.err, "warning: standard input: line 2: the text states false");

    result = keyfit_with_input("[[1,1,1],[1,0,1],[1,1,1]] [[1,0,0],[0,0,0],[0,0,0]] true", "solve");
    assert_has(result.err, "It would agree if the key and the lock changed places");
}

TEST(only_the_rule_contradicts_and_only_an_answer_is_one) {
    static const char *const texts[] = {
        KEY LOCK " true\n{\"key\":" KEY ",\"lock\":" LOCK ",\"opens\":true}\n",
        "def solution(key, lock):\n    answer = False\n    return answer\nsolution(" KEY "," LOCK
        ")",
        "solution(" KEY "," LOCK ");\nboolean f() {\n  boolean answer = false;\n}",
        "assert solution(" KEY "," LOCK ") != False",
        "f(" KEY "," LOCK ", verbose=False)",
    };
    for (int i = 0; i < KF_COUNT(texts); i++) {
        assert_string_equal(keyfit_with_input(texts[i], "solve").err, "");
    }
    const char *idea = drop_idea(fresh_folder(), "idea", "return false;");
    outcome result = keyfit_with_input(texts[0], "solve", "--impl", idea);
    assert_string_equal(result.out, "false\nfalse\n");
    assert_null(strstr(result.err, "states"));
    assert_has(keyfit_with_input(KEY LOCK " false", "solve", "--impl", idea).err, "states false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers),
        cmocka_unit_test(labels),
        cmocka_unit_test(fields_and_lists_of_parameters),
        cmocka_unit_test(titles_comments_and_functions_give_no_order),
        cmocka_unit_test(names_among_other_text),
        cmocka_unit_test(two_keys_are_never_one_puzzle),
        cmocka_unit_test(an_unclear_order_is_refused),
        cmocka_unit_test(an_order_that_comes_too_late_is_refused),
        cmocka_unit_test(a_pipe_has_been_answered_when_a_late_order_is_refused),
        cmocka_unit_test(a_file_is_read_from_where_it_stands),
        cmocka_unit_test(a_refusal_gives_the_line_and_how_to_write_it),
        cmocka_unit_test(a_stated_answer_that_the_rule_contradicts_gets_a_warning),
        cmocka_unit_test(only_the_rule_contradicts_and_only_an_answer_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
