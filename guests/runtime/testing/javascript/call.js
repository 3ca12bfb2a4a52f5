// Is put after the submission's main file. It calls a function on the JSON array of arguments that is on standard
// input, and writes the file that `toolchain/testing/outcome.rs` reads.

/* exported fuelgaugeCall */
/** @param {(...values: unknown[]) => unknown} target */
async function fuelgaugeCall(target) {
  // An ES module has no `require`.
  const [fs, fuelgauge] = await Promise.all(["fs", "fuelgauge"].map((name) => import(name)));
  const token = fs.readFileSync("/.fuelgauge-token", "utf8");
  const values = JSON.parse(fs.readFileSync(0, "utf8"));
  fuelgauge.begin(token);
  const result = target(...values);
  fuelgauge.end(token);
  const json = JSON.stringify(result ?? null, (_, value) => {
    if (value instanceof Map) return Object.fromEntries(value);
    return value instanceof Set ? [...value] : value;
  });
  fs.writeFileSync("/.fuelgauge-outcome", [token, "passed", "", "", "", "", json, "", ""].join("\0"));
}
