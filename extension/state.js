// What this browser remembers, and what the popup shows.

export const state = {
  /** @type {import("./link.js").Status} */
  status: "waiting",
  // Names this browser profile for ever.
  instance: "",
  // Names the time until the browser quits, for which its tab numbers hold.
  run: "",
  // The name that the user or the daemon gave; empty before either did.
  name: "",
  paused: false,
  /** What the daemon has put up for the popup. @type {Record<string, any>} */
  shown: {},
};

/** Fires "change". */
export const changes = new EventTarget();

/** @param {Partial<typeof state>} facts */
export function update(facts) {
  Object.assign(state, facts);
  changes.dispatchEvent(new Event("change"));
}

/** Like `update`, and it lasts through a restart. @param {{name?: string, paused?: boolean}} facts */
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

/** Load the files that the daemon has renewed. That empties session storage, though the tabs stay. */
export async function reload() {
  await chrome.storage.local.set({ carriedRun: state.run });
  chrome.runtime.reload();
}
