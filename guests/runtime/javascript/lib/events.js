// Node's `events`.

/** @typedef {(...args: any[]) => unknown} Listener */

class EventEmitter {
  /** @type {Map<string, Listener[]>} */
  #listeners = new Map();

  /** @param {string} event @param {Listener} listener */
  on(event, listener) {
    this.#listeners.set(event, [...this.listeners(event), listener]);
    return this;
  }

  /** @param {string} event @param {Listener} listener */
  once(event, listener) {
    /** @type {Listener} */
    const single = (...args) => this.off(event, single) && listener.apply(this, args);
    return this.on(event, single);
  }

  /** @param {string} event @param {Listener} listener */
  off(event, listener) {
    this.#listeners.set(event, this.listeners(event).filter((other) => other !== listener));
    return this;
  }

  /** @param {string} [event] */
  removeAllListeners(event) {
    if (event === undefined) this.#listeners.clear();
    else this.#listeners.delete(event);
    return this;
  }

  /** @param {string} event */
  listeners(event) {
    return this.#listeners.get(event) ?? [];
  }

  /** @param {string} event @param {unknown[]} args */
  emit(event, ...args) {
    const listeners = this.listeners(event);
    for (const listener of listeners) listener.apply(this, args);
    return listeners.length > 0;
  }

  setMaxListeners() {
    return this;
  }

  /** @param {EventEmitter} emitter @param {string} event */
  static once = (emitter, event) => new Promise((resolve) => emitter.once(event, (...args) => resolve(args)));
  static EventEmitter = EventEmitter;

  /** What an emitter sends as `item` until it sends `last`, for `for await`.
   * @param {EventEmitter} emitter @param {string} item @param {string} last */
  static iterate(emitter, item, last) {
    /** @type {unknown[]} */
    const items = [];
    /** @type {((result: unknown) => void)[]} */
    const askers = [];
    let [taken, hasEnded] = [0, false];
    const take = () => {
      const result = { done: taken === items.length, value: items[taken] };
      if (++taken >= items.length) taken = items.length = 0;
      return result;
    };
    emitter.on(item, (value) => items.push(value) && askers.shift()?.(take()));
    emitter.on(last, () => {
      hasEnded = true;
      for (const asker of askers.splice(0)) asker(take());
    });
    const next = () =>
      items.length || hasEnded ? Promise.resolve(take()) : new Promise((resolve) => askers.push(resolve));
    const iterator = { next, [Symbol.asyncIterator]: () => iterator };
    return iterator;
  }
}

Object.assign(EventEmitter.prototype, {
  /** @this {EventEmitter} @param {string} event @param {Listener} listener */
  addListener(event, listener) {
    return this.on(event, listener);
  },
  removeListener: EventEmitter.prototype.off,
});

module.exports = EventEmitter;
