"""Threads and tasks whose results do not depend on their order."""

import asyncio
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor

there = queue.Queue(1)
back = queue.Queue(1)


def doubler():
    while (number := there.get()) is not None:
        back.put(2 * number)


worker = threading.Thread(target=doubler)
worker.start()
for number in range(5):
    there.put(number)
    print(back.get())
there.put(None)
worker.join()

own = threading.local()
barrier = threading.Barrier(3)


def meet(number):
    own.number = number
    barrier.wait()
    time.sleep(0.01)
    return own.number**2


with ThreadPoolExecutor(3) as pool:
    print(list(pool.map(meet, range(6))))
    print(repr(pool.submit(int, "x").exception()))
print(threading.Event().wait(0.01))


async def after(seconds, word):
    await asyncio.sleep(seconds)
    print(word)
    return word


async def main():
    print(await asyncio.gather(after(0.3, "slow"), after(0, "quick")))
    print(await asyncio.to_thread(sum, range(10)))
    try:
        await asyncio.wait_for(after(60, "never"), 0.01)
    except TimeoutError:
        print("too late")


asyncio.run(main())
