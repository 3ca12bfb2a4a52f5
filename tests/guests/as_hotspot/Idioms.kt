import java.util.PriorityQueue
import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.startCoroutine
import kotlin.math.hypot
import kotlin.properties.Delegates
import kotlin.random.Random
import kotlin.time.Duration.Companion.seconds

// What kotlinc makes of the language's own constructs, and its standard library.

sealed interface Term
data class Number(val value: Int) : Term
data class Sum(val left: Term, val right: Term) : Term
data object Zero : Term

enum class Way(val step: Int) { UP(1), DOWN(-1) }

@JvmInline
value class Metres(val value: Double)

class Account {
    var balance: Int by Delegates.observable(0) { property, old, new -> println("${property.name} $old $new") }
    val greeting by lazy { "hello".uppercase() }
    lateinit var owner: String

    companion object {
        operator fun invoke(start: Int) = Account().apply { balance = start }
    }
}

fun worth(term: Term): Int = when (term) {
    is Number -> term.value
    is Sum -> worth(term.left) + worth(term.right)
    Zero -> 0
}

tailrec fun gcd(a: Long, b: Long): Long = if (b == 0L) a else gcd(b, a % b)

inline fun <reified T> List<Any>.first() = filterIsInstance<T>().firstOrNull()

val fibonacci = sequence {
    var (a, b) = 0.toBigInteger() to 1.toBigInteger()
    while (true) {
        for (turn in 1..2) {
            yield(a)
            a = b.also { b += a }
        }
    }
}

fun main() {
    val words = "pear fig apple kiwi plum fig".split(" ")
    println(words.groupBy { it.length }.mapValues { (_, all) -> all.distinct().sortedDescending() }.toSortedMap())
    println(words.groupingBy { it }.eachCount().toList().windowed(2, 2) + words.zipWithNext().take(1))
    println(Sum(Number(1), Sum(Zero, Number(2))).let { "$it ${worth(it)} ${it.copy(left = Zero) == it}" })
    println("${Way.entries.map(Way::step)} ${Way.valueOf("UP")} ${Metres(hypot(3.0, 4.0))} ${gcd(84, 36)}")
    println(listOf(1, "two", 3.0).first<String>() + fibonacci.drop(100).take(2).joinToString(prefix = " "))
    println("${UInt.MAX_VALUE / 7u} ${(-1L).toULong()} ${7.mod(-3)} ${(10 downTo 1 step 3).toList()} ${90.seconds}")
    println("%.2f %5d".format(2.345, Random(7).nextInt(100)) + Regex("(\\d+)-(\\w)").find("x 12-b")?.groupValues)
    println(Array(2) { row -> IntArray(3) { row * it } }.contentDeepToString() + ArrayDeque(listOf(1, 2)).removeLast())
    println(PriorityQueue(compareBy<Pair<Int, String>>({ -it.first }, { it.second })).apply { add(1 to "a"); add(2 to "b") })
    val account = Account(5)
    println(runCatching { account.owner }.exceptionOrNull()?.message + account.greeting + Account::class.simpleName)
    println(runCatching { require(words.isEmpty()) { "not empty" } }.toString() + "12x".toIntOrNull())
    suspend { 6 * 7 }.startCoroutine(Continuation(EmptyCoroutineContext) { println(it) })
    println(DeepRecursiveFunction<Int, Int> { if (it == 0) 0 else callRecursive(it - 1) + 1 }(10_000))
    java.io.File("notes.txt").apply { writeText("a\nb\n") }.useLines { println(it.count()) }
    println(readln().trim().split(" ").sumOf(String::toInt).toString() + readLine() + readlnOrNull())
    kotlin.concurrent.thread { println("in a thread") }.join()
}
