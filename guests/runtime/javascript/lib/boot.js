// Loads the other files here, which are CommonJS modules, and gives main.c what runner.js exports.
(/** @param {typeof import("./host")} host */ (host) => {
  /** @type {Record<string, {exports: unknown}>} */
  const loaded = { host: { exports: host } };
  const room = new Uint8Array(1 << 15);

  /** @param {string} name */
  function load(name) {
    if (!loaded[name]) {
      const file = host.open(`/dev/module/lib/${name}.js`, 0);
      const source = host.decode(room.subarray(0, host.read(file, room)));
      host.close(file);
      const module = (loaded[name] = { exports: {} });
      const require = (/** @type {string} */ path) =>
        load(path.startsWith("../") ? path.slice(3) : name.replace(/[^/]*$/, path.slice(2)));
      host.evaluate(`(function (module, require) {"use strict";${source}\n})`, `/${name}`, false, false)(module, require);
    }
    return loaded[name].exports;
  }

  return load("runner");
});
