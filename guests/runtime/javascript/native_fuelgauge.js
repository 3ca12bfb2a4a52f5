// `fuelgauge` for a native run. It writes the same records as fuelgauge_native.h, without a figure for the heap.

/** @type {Map<string, {calls: number, depth: number, time: bigint}>} */
const regions = new Map();

/** @param {string} name */
function begin(name) {
  const region = regions.get(name) ?? { calls: 0, depth: 0, time: 0n };
  regions.set(name, region);
  region.calls++;
  if (region.depth++ === 0) region.time -= process.hrtime.bigint();
}

/** @param {string} name */
function end(name) {
  const region = regions.get(name);
  if (region?.depth && --region.depth === 0) region.time += process.hrtime.bigint();
}

process.on("exit", () => {
  for (const [name, region] of regions) {
    while (region.depth) end(name);
    const file = process.env.FUELGAUGE_REGIONS;
    if (file) require("fs").appendFileSync(file, `${region.calls} ${region.time} 0 ${name}\0`);
  }
});

module.exports = { begin, end };
