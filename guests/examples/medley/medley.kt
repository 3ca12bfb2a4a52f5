// A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language.

fun main() {
    var state = 1L
    val numbers = IntArray(1_000_000) {
        state = state * 48271 % 2147483647
        state.toInt()
    }

    val counts = HashMap<Int, Int>()
    for (number in numbers) {
        counts.merge(number % 100_003, 1, Int::plus)
    }

    val best = LongArray(10_001)
    for (item in numbers.take(500)) {
        val weight = item % 97 + 1
        val value = item % 1009
        for (room in 10_000 downTo weight) {
            best[room] = maxOf(best[room], best[room - weight] + value)
        }
    }

    numbers.sort()
    println("${numbers[500_000]} ${counts.size} ${best[10_000]}")
}
