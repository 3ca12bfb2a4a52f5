// Does what its argument says.

import fuelgauge.Regions

fun depth(left: Int): Int = if (left == 0) 0 else 1 + depth(left - 1)

fun main(arguments: Array<String>) {
    when (arguments[0]) {
        "echo" -> println(readln().split(" ").sumOf { it.toInt() })
        "varied" -> println(List(50) { listOf(Any(), kotlin.random.Random.nextInt(), System.nanoTime()) }.toHashSet())
        "endless" -> while (true) continue
        "hog" -> println(generateSequence { LongArray(100_000) }.toList())
        "deep" -> println(depth(100_000))
        "bottomless" -> println(depth(-1))
        "crash" -> println(arguments.drop(9).first()) // the crash
        else -> {
            Regions.begin("work")
            println(depth(50))
            Regions.end("work")
        }
    }
}
