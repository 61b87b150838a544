class Solution {
    public boolean solution(int[][] key, int[][] lock) {
        int m = key.length, n = lock.length;
        for (int turn = 0; turn < 4; turn++, key = turned(key))
            for (int down = -m; down < n; down++)
                for (int right = -m; right < n; right++)
                    if (fits(key, lock, down, right)) return true;
        return false;
    }

    static boolean fits(int[][] key, int[][] lock, int down, int right) {
        for (int r = 0; r < lock.length; r++)
            for (int c = 0; c < lock.length; c++) {
                int y = r - down, x = c - right;
                boolean on = y >= 0 && x >= 0 && y < key.length && x < key.length;
                if (lock[r][c] + (on ? key[y][x] : 0) != 1) return false;
            }
        return true;
    }

    static int[][] turned(int[][] grid) {
        int[][] to = new int[grid.length][grid.length];
        for (int r = 0; r < grid.length; r++)
            for (int c = 0; c < grid.length; c++) to[c][grid.length - 1 - r] = grid[r][c];
        return to;
    }
} // Solution
