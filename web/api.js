// The page's side of /api/v1. Paths are relative, so that a proxy may put the server under a prefix.

/**
 * @typedef {string | {base64: string}} Data
 * @typedef {{name: string, verdict: string, score?: number, time_ns?: number, memory_bytes?: number}} Case
 * @typedef {{static_bytes: number, heap_bytes: number, stack_bytes: number}} Memory
 * @typedef {{compile_output?: string, warnings?: string[]}} Notes
 * @typedef {Notes & {fuel?: number, time_ns?: number, memory_bytes?: number, memory?: Memory}} Run
 * @typedef {Notes & {score?: number, max_score?: number}} Grade
 * @typedef {{verdict: string, message?: string, run?: Run, stdout?: Data, stderr?: Data, grade?: Grade}} Result
 * @typedef {{language?: string, source?: Data, stdin?: Data, problem?: string}} Job
 * @typedef {{id: string, state: string, language?: string, cases?: Case[], result?: Result, job?: Job}} Submission
 */

const RETRY_MS = 1000;

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} token */
export function useToken(token) {
  sessionStorage.setItem("token", token);
}

/** @param {string} path @param {RequestInit} [options] */
async function call(path, options) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { "X-Auth-Token": token }) };
  const response = await fetch(`api/v1/${path}`, { ...options, headers });
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: `the answer was ${response.status}` }));
    throw new Refusal(response.status, error);
  }
  return response;
}

/** @returns {Promise<{name: string}[]>} */
export async function problems() {
  return (await (await call("problems")).json()).problems;
}

/** @param {Job} job @returns {Promise<Submission>} */
export async function submit(job) {
  return (await call("submissions", { method: "POST", body: JSON.stringify(job) })).json();
}

/** @param {string} id @returns {Promise<Submission>} */
export async function find(id) {
  return (await call(`submissions/${encodeURIComponent(id)}?job=true`)).json();
}

/**
 * EventSource cannot send a token, so the stream is read here.
 * @param {Response} response
 * @returns {AsyncGenerator<[string, any]>}
 */
async function* events(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk; (chunk = await reader?.read()) && !chunk.done; ) {
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)/s) ?? [];
      if (name) yield [name, JSON.parse(data)];
    }
  }
}

/**
 * Gives the submission each time it changes, until it is done. It outlasts a restart of the server.
 * @param {string} id @param {AbortSignal} signal
 * @returns {AsyncGenerator<Submission>}
 */
export async function* follow(id, signal) {
  for (;;) {
    /** @type {Case[]} */
    const cases = [];
    let state = "queued";
    try {
      for await (const [name, data] of events(await call(`submissions/${encodeURIComponent(id)}/events`, { signal }))) {
        if (name === "done") return yield data;
        if (name === "case") cases.push(data);
        if (name === "state") state = data.state;
        yield { id, state, cases };
      }
    } catch (error) {
      if (signal.aborted || (error instanceof Refusal && error.status < 500)) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {Data} data */
export function asText(data) {
  if (typeof data === "string") return data;
  return new TextDecoder().decode(Uint8Array.from(atob(data.base64), (letter) => letter.charCodeAt(0)));
}
