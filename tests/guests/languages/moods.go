// Does what its argument says.
package main

import (
	"fmt"
	"fuelgauge"
	"math/rand"
	"os"
	"time"
)

func depth(left int) int {
	if left == 0 {
		return 0
	}
	return 1 + depth(left-1)
}

func main() {
	switch os.Args[1] {
	case "echo":
		var a, b int
		fmt.Scan(&a, &b)
		fmt.Println(a + b)
	case "varied":
		keys := map[int]bool{}
		for range 50 {
			keys[rand.Int()] = true
		}
		for key := range keys {
			fmt.Println(key, time.Now())
		}
	case "endless":
		for {
		}
	case "hog":
		for kept := [][]int{}; ; {
			kept = append(kept, make([]int, 100000))
		}
	case "deep":
		fmt.Println(depth(100000))
	case "bottomless":
		fmt.Println(depth(-1))
	case "crash":
		fmt.Println(os.Args[9]) // the crash
	case "region":
		fuelgauge.Begin("work")
		fmt.Println(depth(50))
		fuelgauge.End("work")
	}
}
