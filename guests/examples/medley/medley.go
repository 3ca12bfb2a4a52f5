// A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language.
package main

import (
	"fmt"
	"slices"
)

func main() {
	numbers, state := make([]int, 1_000_000), 1
	for index := range numbers {
		state = state * 48271 % 2147483647
		numbers[index] = state
	}

	counts := map[int]int{}
	for _, number := range numbers {
		counts[number%100_003]++
	}

	best := make([]int, 10_001)
	for _, item := range numbers[:500] {
		weight, value := item%97+1, item%1009
		for room := 10_000; room >= weight; room-- {
			best[room] = max(best[room], best[room-weight]+value)
		}
	}

	slices.Sort(numbers)
	fmt.Println(numbers[500_000], len(counts), best[10_000])
}
