// Opens and closes tabs out of the user's way, and reports all that happens to them.

import { openers, sendBack } from "./front.js";
import { tell } from "./link.js";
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
 * Put a tab in its owner's group. They take turns, or two at once would each make one.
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
  // Some browsers have no groups, and Chrome refuses while the user drags a tab. The tab goes without.
  grouping = grouping.then(join).catch(() => {});
  return grouping;
}

/** `chrome.tabs.remove` would let the page ask the user to stay. @param {{tabId: number}} params */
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

/** A tab that a driven background tab opens joins its group, and hands the front back. */
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  if (!attached.has(sourceTabId)) return;
  openers.set(tabId, sourceTabId);
  try {
    const [source, tab] = await Promise.all([chrome.tabs.get(sourceTabId), chrome.tabs.get(tabId)]);
    tell("target", describe(tab));
    await sendBack(tab, source);
    if (source.windowId === tab.windowId && (source.groupId ?? NO_GROUP) !== NO_GROUP) {
      await chrome.tabs.group({ tabIds: tabId, groupId: source.groupId });
    }
  } catch {
    // It closed itself already.
  }
});

chrome.tabs.onUpdated.addListener((_id, change, tab) => {
  if (change.url || change.title) tell("target", describe(tab));
});
chrome.tabs.onRemoved.addListener((tabId) => tell("closed tab", { key: String(tabId) }));
chrome.tabs.onReplaced.addListener((by, tabId) =>
  tell("replaced tab", { key: String(tabId), by: String(by) }),
);
