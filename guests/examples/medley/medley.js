// A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language.

let state = 1;
const numbers = Array.from({ length: 1_000_000 }, () => (state = (state * 48271) % 2147483647));

/** @type {Map<number, number>} */
const counts = new Map();
for (const number of numbers) counts.set(number % 100_003, (counts.get(number % 100_003) ?? 0) + 1);

const best = new Int32Array(10_001);
for (const item of numbers.slice(0, 500)) {
  const [weight, value] = [(item % 97) + 1, item % 1009];
  for (let room = 10_000; room >= weight; room--) best[room] = Math.max(best[room], best[room - weight] + value);
}

numbers.sort((left, right) => left - right);
console.log(`${numbers[500_000]} ${counts.size} ${best[10_000]}`);
