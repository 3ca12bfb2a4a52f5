// Does what its argument says.
const fuelgauge = require("fuelgauge");

const depth = (left) => (left === 0 ? 0 : 1 + depth(left - 1));

const moods = {
  echo() {
    const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
    console.log(words.reduce((sum, word) => sum + Number(word), 0));
  },
  varied() {
    const keys = new Map(Array.from({ length: 50 }, () => [{}, Math.random()]));
    console.log([...keys.values()].join(), Date.now(), process.hrtime());
  },
  endless() {
    for (;;);
  },
  hog() {
    for (const kept = []; ; ) kept.push(new Array(100000).fill(0));
  },
  deep: () => console.log(depth(100000)),
  bottomless: () => console.log(depth(-1)),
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
