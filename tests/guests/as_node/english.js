// Sorting, numbers and dates for readers of English.
const words = ["zebra", "Éclair", "apple", "Apple", "eclair", "_id", "10", "9", "file10", "file2", "Ångström", "a b", "ab"];
console.log([...words].sort((left, right) => left.localeCompare(right)).join());
for (const options of [{ numeric: true }, { sensitivity: "base" }, { sensitivity: "accent" }, { caseFirst: "upper" }]) {
  console.log([...words].sort(new Intl.Collator("en", options).compare).join());
}

const styles = [
  {},
  { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  { maximumSignificantDigits: 3 },
  { useGrouping: false, minimumIntegerDigits: 3 },
  { style: "percent" },
  { style: "currency", currency: "USD" },
  { style: "currency", currency: "JPY" },
  { style: "currency", currency: "EUR", signDisplay: "always" },
  { notation: "compact" },
  { notation: "scientific" },
];
const numbers = [0, -0, 0.5, 1.005, -1234.5678, 999999.5, 1234567891, 1e21, 0.000123, NaN, Infinity];
for (const style of styles) console.log(numbers.map((number) => number.toLocaleString("en-US", style)).join(" "));
console.log((12345678n).toLocaleString(), (12345678).toLocaleString("en-IN"), [1000, 2000].toLocaleString());

const forms = [
  {},
  { weekday: "long", year: "numeric", month: "long", day: "numeric" },
  { month: "short", day: "numeric" },
  { year: "2-digit", month: "2-digit", day: "2-digit" },
  { hour: "2-digit", minute: "2-digit" },
  { hour: "numeric", minute: "numeric", hourCycle: "h23" },
  { month: "long", year: "numeric" },
  { dateStyle: "medium", timeStyle: "short" },
  { dateStyle: "full" },
];
for (const date of [new Date("2024-03-05T14:07:09Z"), new Date("1999-12-31T00:30:00Z")]) {
  console.log(date.toLocaleString(), date.toLocaleDateString(), date.toLocaleTimeString());
  for (const locale of ["en-US", "en-GB"]) {
    for (const form of forms) console.log(new Intl.DateTimeFormat(locale, form).format(date));
  }
}

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
console.log([1, 2, 3, 11, 22].map((number) => ordinals.select(number)), new Intl.PluralRules("en").select(1));
console.log(new Intl.ListFormat("en").format(["a", "b", "c"]));
console.log(new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "day"));
console.log(new Intl.RelativeTimeFormat("en").format(3, "weeks"));
