// The extension's stored state, and what the popup shows.

export const state = {
  /** @type {import("./connection.js").Status} */
  status: "waiting",
  // A permanent id for this browser profile.
  instance: "",
  // An id for this run of the browser. Tab ids are valid only within one run.
  run: "",
  // The name that the user or the daemon gave; empty before either did.
  name: "",
  paused: false,
  /** What the daemon has sent for the popup to show. @type {Record<string, any>} */
  shown: {},
};

/** Fires "change". */
export const changes = new EventTarget();

/** @param {Partial<typeof state>} facts */
export function update(facts) {
  Object.assign(state, facts);
  changes.dispatchEvent(new Event("change"));
}

/** Like `update`, but also saved across restarts. @param {{name?: string, paused?: boolean}} facts */
export function remember(facts) {
  update(facts);
  return chrome.storage.local.set(facts);
}

export async function restore() {
  /** @type {Record<string, any>[]} */
  const [kept, session] = await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]);
  const instance = kept.instance ?? crypto.randomUUID();
  const run = session.run ?? kept.carriedRun ?? crypto.randomUUID();
  await Promise.all([
    chrome.storage.local.set({ instance, carriedRun: null }),
    chrome.storage.session.set({ run }),
  ]);
  update({ instance, run, name: kept.name ?? "", paused: kept.paused ?? false });
}

/** Reloads the extension's files. That clears session storage, so the run's id is carried over. */
export async function reload() {
  await chrome.storage.local.set({ carriedRun: state.run });
  chrome.runtime.reload();
}
