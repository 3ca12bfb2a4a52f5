"""Does what its argument says."""

import datetime
import random
import sys
import threading
import time

import fuelgauge


def depth(left):
    return 0 if left == 0 else 1 + depth(left - 1)


def divide(by):
    return 1 // by  # the crash


def main():
    mood = sys.argv[1]
    if mood == "echo":
        print(sum(map(int, sys.stdin.read().split())))
    elif mood == "varied":
        print({str(random.random()) for _ in range(50)}, time.time(), datetime.datetime.now(), id(mood))
    elif mood == "endless":
        while True:
            pass
    elif mood == "hog":
        kept = []
        while True:
            kept.append([0] * 100000)
    elif mood == "deep":
        print(depth(100000))
    elif mood == "bottomless":
        print(depth(-1))
    elif mood == "region":
        with fuelgauge.region("work"):
            print(depth(50))


sys.setrecursionlimit(10**9)
threading.stack_size(1 << 26)
threading.Thread(target=main).start()
if sys.argv[1] == "crash":
    divide(0)
