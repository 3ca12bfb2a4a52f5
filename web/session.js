// Signing in and out, on both pages.
import * as api from "./api.js";
import { byId, say } from "./dom.js";
import { forgetDrafts, loadToken, saveToken } from "./drafts.js";

/** A token that was copied from a letter may have quotes and spaces around it. */
const WRAPPING = /^[\s"'“”‘’„«»\u200b]+|[\s"'“”‘’„«»\u200b]+$/g;

/** @param {string} [reason] */
export function askForToken(reason = "") {
  byId("login").hidden = false;
  say(byId("login-status"), reason, "bad");
  byId("token").focus();
  byId("token").select();
}

/** @param {string} token @returns {Promise<api.Me | undefined>} */
async function holder(token) {
  // A header can hold no other letters.
  if (!/^[!-~]*$/.test(token)) return undefined;
  api.useToken(token);
  return api.get("me").catch((error) => (error.status === 401 ? undefined : Promise.reject(error)));
}

/**
 * Calls `open` each time that someone who `mayEnter` has signed in.
 * @param {(me: api.Me) => boolean} mayEnter @param {(me: api.Me) => unknown} open
 */
export function startSession(mayEnter, open) {
  /** @param {string[]} candidates */
  async function signIn(...candidates) {
    for (const token of candidates) {
      const me = await holder(token);
      if (!me || !mayEnter(me) || (token && me.role === "anonymous")) continue;
      saveToken(token);
      byId("login").hidden = byId("sign-in").hidden = true;
      byId("token").value = "";
      byId(token ? "sign-out" : "sign-in").hidden = false;
      byId("who").textContent = me.learner ?? "";
      byId("to-other-page").hidden = me.role !== "admin";
      return void open(me);
    }
    api.useToken(loadToken());
    askForToken(candidates[0] ? "That is not right. Try again." : "");
  }
  const unreachable = () => askForToken("The server cannot be reached. Try again.");

  byId("login").addEventListener("submit", (event) => {
    event.preventDefault();
    signIn(byId("token").value.trim(), byId("token").value.replace(WRAPPING, "")).catch(unreachable);
  });
  byId("sign-in").addEventListener("click", () => askForToken());
  byId("sign-out").addEventListener("click", () => {
    if (!confirm("Signing out removes your drafts from this browser.")) return;
    forgetDrafts();
    saveToken("");
    location.replace(location.pathname + location.search);
  });
  // A key in a link must not stay in the address, where it would be copied with the next link.
  const place = new URLSearchParams(location.hash.slice(1));
  const key = place.get("key");
  place.delete("key");
  if (key) history.replaceState(null, "", `#${place}`);
  signIn(key ?? loadToken(), ...(key ? [] : [""])).catch(unreachable);
}
