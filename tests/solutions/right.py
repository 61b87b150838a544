def turned(grid):
    return [list(row) for row in zip(*grid[::-1])]


def solution(key, lock):
    m, n = len(key), len(lock)
    holes = {(r, c) for r in range(n) for c in range(n) if lock[r][c] == 0}
    for turn in range(4):
        bumps = {(r, c) for r in range(m) for c in range(m) if key[r][c]}
        for down in range(-m, n):
            for right in range(-m, n):
                if any((r - down, c - right) not in bumps for r, c in holes):
                    continue
                moved = ((r + down, c + right) for r, c in bumps)
                if {(r, c) for r, c in moved if 0 <= r < n and 0 <= c < n} == holes:
                    return True
        key = turned(key)
    return False
