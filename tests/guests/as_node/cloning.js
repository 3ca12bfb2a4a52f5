// `structuredClone`, and the order of what is put off.
class Point {
  x = 1;
}
const shared = [1];
const original = { shared, again: shared, point: new Point(), map: new Map([[shared, new Set([2n])]]), when: new Date(5) };
original.self = original;
const copy = structuredClone(original);
console.log(copy, copy.shared === copy.again, copy.shared === shared, copy.map.has(copy.shared));
console.log(structuredClone([/a/g, new Int16Array([1, -1]), Object(1)]), structuredClone(new RangeError("far")).name);
try {
  structuredClone({ act() {} });
} catch (error) {
  console.log(error.name);
}

setTimeout(() => console.log("timer"), 20);
Promise.resolve().then(() => console.log("promise"));
process.nextTick(() => console.log("tick"));
console.log("last line");
