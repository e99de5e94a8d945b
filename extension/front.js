// Gives the user their place back when a driven page brings a tab or a window to the front.

// For how long input lets a page open a window, and for how long it is blamed for raising an old one.
const OPENING_MS = 5000;
const RAISING_MS = 1500;
// A run of input asks where the user is this often.
const ASKING_MS = 250;

/** The driven tab that opened each. Chrome's `openerTabId` is often just the tab in front. */
export const openers = /** @type {Map<number, number>} */ (new Map());
/** The last two tabs in front of each window, newest first. */
const fronts = /** @type {Map<number, number[]>} */ (new Map());
/**
 * The id of the user's window as each tab last had input.
 * @type {Map<number, {time: number, window: Promise<number>}>}
 */
const places = new Map();
const ANOTHER_PROGRAM = chrome.windows.WINDOW_ID_NONE;

/** `onFocusChanged` misreports on Linux, and `getLastFocused` names a popup that was refused the focus. */
async function usersWindow() {
  const windows = await chrome.windows.getAll().catch(() => []);
  return windows.find((window) => window.focused)?.id ?? ANOTHER_PROGRAM;
}

/** @param {number} tabId */
export function noteInput(tabId) {
  if (placeWithin(tabId, ASKING_MS)) return;
  places.set(tabId, { time: Date.now(), window: usersWindow() });
}

/** @param {number} tabId @param {number} ms */
function placeWithin(tabId, ms) {
  const place = places.get(tabId);
  return place && Date.now() - place.time < ms ? place.window : null;
}

/** @param {{tabId: number}} params */
export async function activate({ tabId }) {
  places.clear();
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/** Unless the user was looking at the source. @param {chrome.tabs.Tab} tab @param {chrome.tabs.Tab} source */
export async function sendBack(tab, source) {
  const place = await placeWithin(source.id ?? -1, OPENING_MS);
  const before = fronts.get(tab.windowId)?.find((id) => id !== tab.id);
  const wasInFront = source.active || (source.windowId === tab.windowId && before === source.id);
  if (wasInFront && (place === null || place === source.windowId)) return;
  if (tab.active && before !== undefined) await chrome.tabs.update(before, { active: true });
  if (place === null || place === tab.windowId) return;
  if (place !== ANOTHER_PROGRAM) {
    await chrome.windows.update(place, { focused: true });
  } else if ((await chrome.windows.get(tab.windowId)).focused) {
    await chrome.windows.update(tab.windowId, { focused: false });
  }
}

/** A link with a named target raises the tab that it opened before. @param {number} tabId */
function raised(tabId) {
  const opener = openers.get(tabId) ?? -1;
  if (!placeWithin(opener, RAISING_MS)) return;
  Promise.all([chrome.tabs.get(tabId), chrome.tabs.get(opener)])
    .then(([tab, source]) => sendBack(tab, source))
    .catch(() => {});
}

/** @param {{tabId: number, windowId: number}} front */
function cameToFront({ tabId, windowId }) {
  fronts.set(windowId, [tabId, ...(fronts.get(windowId) ?? [])].slice(0, 2));
  raised(tabId);
}

chrome.tabs.query({ active: true }).then((tabs) => {
  for (const { id = -1, windowId } of tabs) cameToFront({ tabId: id, windowId });
});
chrome.windows.onFocusChanged.addListener((windowId) => raised(fronts.get(windowId)?.[0] ?? -1));
chrome.tabs.onActivated.addListener(cameToFront);
chrome.windows.onRemoved.addListener((windowId) => fronts.delete(windowId));
chrome.tabs.onRemoved.addListener((tabId) => {
  openers.delete(tabId);
  places.delete(tabId);
});
