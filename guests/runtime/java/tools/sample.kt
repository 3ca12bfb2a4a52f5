// Set-up compiles this, so that HotSpot learns which parts of kotlinc a usual program needs.

private data class Item(val name: String, val weight: Long)

fun main() {
    val (count, least) = readln().split(" ").map { it.toInt() }
    val items = MutableList(count) { Item(readln(), readln().toLong()) }
    items.sortWith(compareBy(Item::weight))
    val totals = LongArray(count + 1)
    for (index in 0 until count) {
        totals[index + 1] += totals[index] + items[index].weight
        when {
            totals[index] < least -> println("${items[index].name} $index")
            else -> println(items.filter { it.weight > 0 }.joinToString(" "))
        }
    }
}
