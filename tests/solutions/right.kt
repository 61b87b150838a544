package kakao

import org.junit.jupiter.api.Test

class 열쇠 {
    @Test
    fun example() {
        assertTrue(true)
    }

    fun solution(key: Array<IntArray>, lock: Array<IntArray>): Boolean {
        val m = key.size
        val slides = -m until lock.size
        val turns = generateSequence(key) { old -> Array(m) { r -> IntArray(m) { c -> old[m - 1 - c][r] } } }
        return turns.take(4).any { turned -> slides.any { down -> slides.any { fits(turned, lock, down, it) } } }
    }

    private fun fits(key: Array<IntArray>, lock: Array<IntArray>, down: Int, right: Int) =
        lock.indices.all { r ->
            lock.indices.all { c -> lock[r][c] + (key.getOrNull(r - down)?.getOrNull(c - right) ?: 0) == 1 }
        }
}
