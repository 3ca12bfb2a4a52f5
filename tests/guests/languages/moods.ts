// Does what its argument says.
import { readFileSync } from "fs";
import * as fuelgauge from "fuelgauge";

interface Moods {
  [name: string]: () => unknown;
}

enum Level {
  Bottomless = -1,
  Deep = 100000,
}

const depth = (left: number): number => (left === 0 ? 0 : 1 + depth(left - 1));

const moods: Moods = {
  echo() {
    const words: string[] = readFileSync(0, "utf8").trim().split(/\s+/);
    console.log(words.reduce((sum, word) => sum + Number(word), 0));
  },
  varied: () => console.log(Math.random(), Date.now(), process.hrtime()),
  endless() {
    for (;;);
  },
  hog() {
    for (const kept: number[][] = []; ; ) kept.push(new Array<number>(100000).fill(0));
  },
  deep: () => console.log(depth(Level.Deep)),
  bottomless: () => console.log(depth(Level.Bottomless)),
  crash() {
    return moods.none.length; // the crash
  },
  region() {
    fuelgauge.begin("work");
    console.log(depth(50));
    fuelgauge.end("work");
  },
};
moods[process.argv[2]]();
