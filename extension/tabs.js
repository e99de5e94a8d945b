// Opens and closes tabs without disturbing the user, and reports tab events.

import { sendEvent } from "./connection.js";
import { openers, restoreFocus } from "./focus.js";
import { attach, attached, detach } from "./sessions.js";
import { state } from "./state.js";

const NO_GROUP = -1;

/** @param {chrome.tabs.Tab} tab */
function describe(tab) {
  const opener = openers.get(tab.id ?? -1);
  return {
    key: String(tab.id),
    url: state.paused ? "" : tab.url || tab.pendingUrl || "about:blank",
    title: state.paused ? "" : (tab.title ?? ""),
    active: tab.active,
    opener: opener === undefined ? null : String(opener),
  };
}

export async function list() {
  return { targets: (await chrome.tabs.query({})).map(describe) };
}

/** @param {{owner: string, newWindow: boolean}} params */
export async function open({ owner, newWindow }) {
  const url = "about:blank";
  const home = newWindow ? null : await usualWindow();
  const tab = home
    ? await chrome.tabs.create({ url, windowId: home.id, active: false })
    : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Error("Chrome opened no tab");
  await Promise.all([
    chrome.tabs.update(tab.id, { autoDiscardable: false }),
    gather(tab.id, tab.windowId, owner),
  ]);
  return describe(tab);
}

async function usualWindow() {
  const windows = (await chrome.windows.getAll({ windowTypes: ["normal"] })).filter((one) => !one.incognito);
  const last = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => null);
  return windows.find((one) => one.id === last?.id) ?? windows[0];
}

/** @type {Promise<unknown>} */
let grouping = Promise.resolve();

/**
 * Puts a tab in its owner's group. Calls are queued, or two at once would each create a group.
 * @param {number} tabId @param {number} windowId @param {string} owner
 */
function gather(tabId, windowId, owner) {
  const join = async () => {
    const key = `group ${windowId} ${owner}`;
    const known = (await chrome.storage.session.get(key))[key];
    const groups = await chrome.tabGroups.query({ windowId });
    const groupId = groups.find((group) => group.id === known && group.title === owner)?.id;
    if (groupId !== undefined) return chrome.tabs.group({ tabIds: tabId, groupId });
    const made = await chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
    await chrome.tabGroups.update(made, { title: owner });
    return chrome.storage.session.set({ [key]: made });
  };
  // Some browsers have no groups, and Chrome refuses during a tab drag. The tab then stays ungrouped.
  grouping = grouping.then(join).catch(() => {});
  return grouping;
}

/** Closes a tab. `chrome.tabs.remove` could show its beforeunload prompt. @param {{tabId: number}} params */
export async function close({ tabId }) {
  try {
    if (!attached.has(tabId)) await attach({ tabId });
    const target = (await chrome.debugger.getTargets()).find((one) => one.tabId === tabId);
    await chrome.debugger.sendCommand({ tabId }, "Target.closeTarget", { targetId: target?.id });
  } catch {
    await detach({ tabId, reason: "closed" });
    await chrome.tabs.remove(tabId).catch(() => {});
  }
}

/** A tab opened by a controlled background tab joins its group, and the user's focus is restored. */
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  if (!attached.has(sourceTabId)) return;
  openers.set(tabId, sourceTabId);
  try {
    const [source, tab] = await Promise.all([chrome.tabs.get(sourceTabId), chrome.tabs.get(tabId)]);
    sendEvent("target", describe(tab));
    await restoreFocus(tab, source);
    if (source.windowId === tab.windowId && (source.groupId ?? NO_GROUP) !== NO_GROUP) {
      await chrome.tabs.group({ tabIds: tabId, groupId: source.groupId });
    }
  } catch {
    // It closed itself already.
  }
});

chrome.tabs.onUpdated.addListener((_id, change, tab) => {
  if (change.url || change.title) sendEvent("target", describe(tab));
});
chrome.tabs.onRemoved.addListener((tabId) => sendEvent("closed tab", { key: String(tabId) }));
chrome.tabs.onReplaced.addListener((by, tabId) =>
  sendEvent("replaced tab", { key: String(tabId), by: String(by) }),
);
