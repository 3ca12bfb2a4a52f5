// How `console` and `util` lay out values.
const util = require("util");

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}
const ring = { name: "ring" };
ring.next = ring;
const counted = (length, value) => Array.from({ length }, (_, index) => value(index));
const sparse = [1];
sparse[5] = 2;

console.log(1, -0, 10n, "text", null, undefined, Symbol("s"), [-0, "it's", 'a "b"', "line\nbreak"]);
console.log(new Point(1, 2), Point, () => {}, Math.max, async function wait() {}, class extends Point {});
console.log(ring, { a: { b: { c: { d: 1 } } } }, [[[[1]]]], Object.create(null), { "a-b": 1, [Symbol("k")]: 2 });
console.log(new Map([["a", { b: 1 }]]), new Set([1, [2]]), new Map().keys(), new WeakSet(), new Set("ab").entries());
console.log(new Date(0), /a+/gi, new Number(3), new String("ab"), Promise.resolve(4), new Proxy({ a: 1 }, {}));
console.log(new Uint8Array(3), new Float64Array([0.5]), new ArrayBuffer(2), Buffer.from("abc"), sparse);
console.log({ get a() { return 1; }, set b(value) {} }, Object.assign([1], { extra: true }));
for (const length of [6, 7, 16, 17, 26, 100, 101, 150]) {
  console.log(counted(length, (index) => index * index));
  console.log(counted(length, (index) => "ab".repeat(index % 5)));
}
console.log(counted(7, (row) => counted(7, (column) => row * column)));
console.log(counted(8, (index) => new Point(index, [index, { deep: index }])));
for (let width = 60; width < 80; width++) console.log({ key: "x".repeat(width), n: 1 });
console.log({ text: "a long line that goes on for a while\n".repeat(4) }, ["漢字", "é", "😀"].flatMap((it) => [it, it, it]));
console.log("%s is %d, %i, %f, %j, %O %% %c", "it", "4.5", 4.5, "1e3", { a: 1 }, [1], "colour", "rest");
console.log(util.inspect({ a: { b: { c: { d: [1] } } } }, { depth: null }), util.inspect("it's"));
console.log({ [util.inspect.custom]: () => "custom" }, util.isDeepStrictEqual([new Set([1])], [new Set([1])]));
console.group("group");
console.log("two\nlines", { a: 1 });
console.groupEnd();
console.count();
console.count();
console.table([{ a: 1, b: "x" }, { a: 22, c: [1] }]);
console.table([[1, 2], [3, 4]]);
