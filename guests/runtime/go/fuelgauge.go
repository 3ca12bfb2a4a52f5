// Package fuelgauge marks regions: stretches of a program that the report lists with their calls, time and heap.
package fuelgauge

import (
	"os"
	"runtime"
	"strconv"
	"time"
)

var (
	device    = openDevice()
	startedAt = map[string][]time.Time{}
)

// Begin starts the region of this name.
func Begin(name string) {
	if runtime.GOOS == "wasip1" {
		write("+ " + name)
		return
	}
	startedAt[name] = append(startedAt[name], time.Now())
}

// End ends it.
func End(name string) {
	if runtime.GOOS == "wasip1" {
		write("- " + name)
		return
	}
	open := startedAt[name]
	if len(open) == 0 {
		return
	}
	var spent time.Duration
	if len(open) == 1 {
		spent = time.Since(open[0])
	}
	startedAt[name] = open[:len(open)-1]
	// Go has no hook at exit, so natively each call is a record of its own.
	write("1 " + strconv.FormatInt(spent.Nanoseconds(), 10) + " 0 " + name + "\x00")
}

func write(text string) {
	// Without the device there is nobody to tell.
	_, _ = device.WriteString(text)
}

func openDevice() *os.File {
	path, flags := "/dev/fuelgauge", os.O_WRONLY
	if runtime.GOOS != "wasip1" {
		path, flags = os.Getenv("FUELGAUGE_REGIONS"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	}
	file, _ := os.OpenFile(path, flags, 0o600)
	return file
}
