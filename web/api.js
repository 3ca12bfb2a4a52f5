// The pages' side of /api/v1. Paths are relative, so that a proxy may put the server under a prefix.

/**
 * @typedef {string | {base64: string}} Data
 * @typedef {{verdict: string, score?: number, max_score?: number, message?: string}} Marked
 * @typedef {{time_ns?: number, memory_bytes?: number}} Figures
 * @typedef {Marked & Figures & {name: string, sample?: boolean}} CaseLine
 * @typedef {{static_bytes: number, heap_bytes: number, stack_bytes: number}} Memory
 * @typedef {{compile_output?: string, warnings?: string[]}} Notes
 * @typedef {Notes & Figures & {fuel?: number, memory?: Memory, limits?: Figures, memory_faults?: {message: string}[]}} Run
 * @typedef {{line: number, input: string, expected: string, got: string}} Difference
 * @typedef {{team_message?: string, stderr?: string, difference?: Difference, dialogue?: {speaker: string, text: string}[]}} Evidence
 * @typedef {Marked & Evidence & {name: string, sample?: boolean, run: Run}} Case
 * @typedef {Notes & Marked & {id: string, cases: Case[], time_limit?: {time_ns: number}}} Grade
 * @typedef {Grade & {agrees?: boolean, disagreement?: string}} Verified
 * @typedef {{submissions: Verified[], faults?: string[], notes?: string[], validated_inputs: number}} Verification
 * @typedef {{run?: Run, stdout?: Data, stderr?: Data, functions?: {name: string, fuel: number}[]}} Ran
 * @typedef {Marked & Ran & {grade?: Grade, verification?: Verification}} Result
 * @typedef {{language?: string, source?: Data, entry?: string, files?: Record<string, Data>, stdin?: Data}} Job
 * @typedef {{problem?: string, purpose?: string, language?: string, learner?: string, student?: string}} Labels
 * @typedef {Partial<Marked> & Labels & {id: string, state: string, created_at?: string}} Summary
 * @typedef {Summary & {cases?: CaseLine[], result?: Result, job?: Job, isLost?: boolean}} Submission
 * @typedef {{time_limit_ns?: number, memory_limit_bytes: number, starter: Record<string, Data>}} ForLanguage
 * @typedef {{name: string, input?: Data, answer?: Data}} Sample
 * @typedef {{statement?: string, has_pdf: boolean, samples: Sample[], languages: Record<string, ForLanguage>}} Handout
 * @typedef {{role: string, learner?: string, time_limit_ns: number}} Me
 */

const RETRY_MS = 1000;
/** The server sends a sign of life every 15 s. */
const SILENCE_MS = 20_000;

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

let token = "";

/** @param {string} given */
export function useToken(given) {
  token = given;
}

/** @param {string} path @param {RequestInit} [options] */
export async function call(path, options) {
  const asked = fetch(`api/v1/${path}`, { ...options, headers: token ? { "X-Auth-Token": token } : {} });
  const response = await asked.catch(() => Promise.reject(new Refusal(0, "the server cannot be reached")));
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: `the answer was ${response.status}` }));
    throw new Refusal(response.status, error);
  }
  return response;
}

/** @param {string} path */
export const get = async (path) => (await call(path)).json();

/** @param {string} path @param {object} [body] @param {string} [method] */
export async function send(path, body, method = "POST") {
  const response = await call(path, { method, body: body instanceof Blob ? body : JSON.stringify(body) });
  return response.status === 204 ? undefined : response.json();
}

/**
 * A tag for paths, which keeps each value within its part.
 * @param {TemplateStringsArray} parts @param {string[]} values
 */
export const at = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * The stream is read here, since EventSource hides both a refusal and a silence.
 * @param {string} id @param {AbortSignal} signal
 * @returns {AsyncGenerator<[string, any]>}
 */
async function* events(id, signal) {
  const connection = new AbortController();
  const drop = () => connection.abort();
  let watchdog = setTimeout(drop, SILENCE_MS);
  addEventListener("offline", drop, { signal: connection.signal });
  try {
    const response = await call(at`submissions/${id}/events`, { signal: AbortSignal.any([signal, connection.signal]) });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (let chunk; (chunk = await reader?.read()) && !chunk.done;) {
      clearTimeout(watchdog);
      watchdog = setTimeout(drop, SILENCE_MS);
      const blocks = (unread + chunk.value).split("\n\n");
      unread = blocks.pop() ?? "";
      for (const block of blocks) {
        const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)/s) ?? [];
        if (name) yield [name, JSON.parse(data)];
      }
    }
  } finally {
    drop();
  }
}

/**
 * Gives the submission each time it changes, until it is done. It outlasts a restart of the server.
 * @param {string} id @param {AbortSignal} signal
 * @returns {AsyncGenerator<Submission>}
 */
export async function* follow(id, signal) {
  for (;;) {
    /** @type {CaseLine[]} */
    const cases = [];
    let state = "queued";
    try {
      for await (const [name, data] of events(id, signal)) {
        if (name === "done") return yield data;
        if (name === "case") cases.push(data);
        if (name === "state") state = data.state;
        yield { id, state, cases };
      }
    } catch (error) {
      if (signal.aborted || (error instanceof Refusal && error.status >= 400 && error.status < 500)) throw error;
      yield { id, state, cases, isLost: true };
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {Data} data */
export function asText(data) {
  if (typeof data === "string") return data;
  return new TextDecoder().decode(Uint8Array.from(atob(data.base64), (letter) => letter.charCodeAt(0)));
}

/** @param {Record<string, Data>} files */
export const asTexts = (files) => Object.fromEntries(Object.entries(files).map(([name, data]) => [name, asText(data)]));
