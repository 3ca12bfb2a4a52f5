// The functions of main.c. Those on files give a negative errno on failure.

/** The mode is 0 to read, 1 to write and 2 to append. */
export function open(path: string, mode: number): number;
export function close(file: number): number;
export function read(file: number, into: Uint8Array): number;
export function write(file: number, content: string | Uint8Array): number;
export function decode(bytes: Uint8Array): string;
export function encode(text: string): ArrayBuffer;
export function evaluate(source: string, name: string, isModule: boolean, onlyChecks: boolean): any;
export function runJobs(): void;
/** In nanoseconds, as for `sleep`. */
export function now(): number;
export function sleep(time: number): void;
export function random(): number;
export function heapSize(): number;
export function exit(status: number): never;
export function begin(region: string): void;
export function end(region: string): void;
/** The engine's own name for what an object is, such as `Map` or `Date`, whatever its prototype says. */
export function kindOf(value: unknown): string;
/** The object behind a proxy, or else the value itself. */
export function proxyTarget(value: unknown): any;
/** The state is 0 while pending, 1 once fulfilled and 2 once rejected. */
export function promiseState(promise: unknown): [number, unknown];
/** See `engine.c`. */
export function previewIterator(iterator: object): any[];
/** As `localeCompare`, if both texts are printable ASCII. */
export function collateAscii(left: string, right: string): number | undefined;
