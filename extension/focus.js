// Restores the user's focus when a controlled page brings a tab or a window to the front.

// How long after our input a new window, or a raised one, is put down to that input.
const OPENING_MS = 5000;
const RAISING_MS = 1500;
// During a run of input, the focused window is looked up this often.
const FOCUS_POLL_MS = 250;

/** The controlled tab that opened each tab. Chrome's `openerTabId` is often just the active tab. */
export const openers = /** @type {Map<number, number>} */ (new Map());
/** The last two active tabs of each window, newest first. */
const activeTabs = /** @type {Map<number, number[]>} */ (new Map());
/**
 * The window that had the focus when each tab last got input.
 * @type {Map<number, {time: number, window: Promise<number>}>}
 */
const focusAtInput = new Map();
const ANOTHER_PROGRAM = chrome.windows.WINDOW_ID_NONE;

/** `onFocusChanged` misreports on Linux, and `getLastFocused` names a popup that was refused the focus. */
async function focusedWindow() {
  const windows = await chrome.windows.getAll().catch(() => []);
  return windows.find((window) => window.focused)?.id ?? ANOTHER_PROGRAM;
}

/** @param {number} tabId */
export function noteInput(tabId) {
  if (focusAtRecentInput(tabId, FOCUS_POLL_MS)) return;
  focusAtInput.set(tabId, { time: Date.now(), window: focusedWindow() });
}

/** @param {number} tabId @param {number} ms */
function focusAtRecentInput(tabId, ms) {
  const place = focusAtInput.get(tabId);
  return place && Date.now() - place.time < ms ? place.window : null;
}

/** @param {{tabId: number}} params */
export async function activate({ tabId }) {
  focusAtInput.clear();
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/**
 * Takes the focus back from `tab`, unless the user was looking at `source`, which opened it.
 * @param {chrome.tabs.Tab} tab @param {chrome.tabs.Tab} source
 */
export async function restoreFocus(tab, source) {
  const place = await focusAtRecentInput(source.id ?? -1, OPENING_MS);
  const before = activeTabs.get(tab.windowId)?.find((id) => id !== tab.id);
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
function onRaised(tabId) {
  const opener = openers.get(tabId) ?? -1;
  if (!focusAtRecentInput(opener, RAISING_MS)) return;
  Promise.all([chrome.tabs.get(tabId), chrome.tabs.get(opener)])
    .then(([tab, source]) => restoreFocus(tab, source))
    .catch(() => {});
}

/** @param {{tabId: number, windowId: number}} info */
function onActivated({ tabId, windowId }) {
  activeTabs.set(windowId, [tabId, ...(activeTabs.get(windowId) ?? [])].slice(0, 2));
  onRaised(tabId);
}

chrome.tabs.query({ active: true }).then((tabs) => {
  for (const { id = -1, windowId } of tabs) onActivated({ tabId: id, windowId });
});
chrome.windows.onFocusChanged.addListener((windowId) => onRaised(activeTabs.get(windowId)?.[0] ?? -1));
chrome.tabs.onActivated.addListener(onActivated);
chrome.windows.onRemoved.addListener((windowId) => activeTabs.delete(windowId));
chrome.tabs.onRemoved.addListener((tabId) => {
  openers.delete(tabId);
  focusAtInput.delete(tabId);
});
