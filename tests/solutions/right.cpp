#include <vector>
using namespace std;

bool fits(vector<vector<int>> &key, vector<vector<int>> &lock, int down, int right) {
    int m = key.size(), n = lock.size();
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int y = r - down, x = c - right;
            bool on = y >= 0 && x >= 0 && y < m && x < m;
            if (lock[r][c] + (on ? key[y][x] : 0) != 1) return false;
        }
    return true;
}

bool solution(vector<vector<int>> key, vector<vector<int>> lock) {
    int m = key.size(), n = lock.size();
    for (int turn = 0; turn < 4; turn++) {
        for (int down = -m; down < n; down++)
            for (int right = -m; right < n; right++)
                if (fits(key, lock, down, right)) return true;
        auto old = key;
        for (int r = 0; r < m; r++)
            for (int c = 0; c < m; c++) key[c][m - 1 - r] = old[r][c];
    }
    return false;
}
