const turned = (grid) => grid.map((_, r) => grid.map((_, c) => grid[grid.length - 1 - c][r]));

function solution(key, lock) {
  const m = key.length, n = lock.length;
  for (let turn = 0; turn < 4; turn++, key = turned(key))
    for (let down = -m; down < n; down++)
      for (let right = -m; right < n; right++)
        if (lock.every((row, r) => row.every((cell, c) => cell + (key[r - down]?.[c - right] ?? 0) === 1)))
          return true;
  return false;
}
