// chrome.debugger, presented as flat CDP sessions.

import { send, sendEvent } from "./connection.js";
import { noteInput } from "./focus.js";
import { isForeignFrameRefusal, withoutForeignFrames } from "./foreign_frames.js";

const INTERNAL_URL = /^(view-source:|(chrome|chrome-\w+|devtools|edge|brave|vivaldi):|about:(?!blank))/i;
// Loading this URL shows Chrome's error page without a network request.
const ERROR_PAGE_URL = "blob:https://seedb.invalid/0";
// All tabs share one event queue. A tab is detached after this many late console messages in a row.
const FLOOD_MESSAGES = 3000;
const FLOOD_LATE_MS = 1000;
const REATTACH_TRIES = 20;
const REATTACH_MS = 100;
const DETACH_EVENT_MS = 500;
// The popup holds the user's switches, so no page of this extension may be driven.
const OWN_PAGE = "it is a page of the seedb extension";
/** @param {string | undefined} url */
const isOwn = (url) => URL.canParse(url ?? "") && new URL(url ?? "").host === chrome.runtime.id;

/** The page session of each attached tab. @type {Map<number, string>} */
export const attached = new Map();
/** The debugger target of each page or child session. @type {Map<string, chrome.debugger.DebuggerSession>} */
const targets = new Map();
/**
 * When each tab was attached, and its run of late messages.
 * @type {Map<number, {since: number, late: number}>}
 */
const consoles = new Map();
/** The tabs that seedb opened, as opposed to the user's own. @type {Set<number>} */
const ownTabs = new Set();
/** When each tab that Chrome detached was attached again; Infinity until then. @type {Map<number, number>} */
const detachedUntil = new Map();
/** Fires "change" when a tab is attached or detached. */
export const attachments = new EventTarget();

// A worker that was stopped may have left tabs attached. Only our own attachments can be undone.
/** @type {Promise<unknown>} */
let detaching = chrome.debugger
  .getTargets()
  .then((all) => all.filter((one) => one.attached && one.tabId))
  .then((left) => Promise.allSettled(left.map(({ tabId }) => chrome.debugger.detach({ tabId }))));

/** @template T @param {number} tabId @param {() => Promise<T>} call */
function callDebugger(tabId, call) {
  return ownTabs.has(tabId) ? withoutForeignFrames(tabId, call) : call();
}

/** @param {{tabId: number, own?: boolean}} params */
export async function attach({ tabId, own }) {
  await detaching;
  const tab = await chrome.tabs.get(tabId);
  if (isOwn(tab.url) || isOwn(tab.pendingUrl)) throw new Error(OWN_PAGE);
  if (own) ownTabs.add(tabId);
  await callDebugger(tabId, () => chrome.debugger.attach({ tabId }, "1.3"));
  const sessionId = crypto.randomUUID();
  attached.set(tabId, sessionId);
  targets.set(sessionId, { tabId });
  consoles.set(tabId, { since: Date.now(), late: 0 });
  attachments.dispatchEvent(new Event("change"));
  // A tab that Chrome put to sleep has no page to answer.
  if (tab.discarded || tab.status === "unloaded") await chrome.tabs.reload(tabId);
  return { sessionId };
}

/** @param {{tabId: number, reason: string}} params */
export async function detach({ tabId, reason }) {
  const sessionId = forget(tabId);
  if (!sessionId) return;
  sendEvent("detached", { sessionId, reason });
  detaching = Promise.allSettled([detaching, chrome.debugger.detach({ tabId })]);
  await detaching;
}

/** @param {string} reason */
export function detachAll(reason) {
  return Promise.all([...attached.keys()].map((tabId) => detach({ tabId, reason })));
}

/** @param {string} sessionId @param {string} method @param {any} params */
export async function command(sessionId, method, params) {
  const target = targets.get(sessionId);
  if (!target) throw new Error("Session with given id not found");
  // Chrome would load the page and then detach us, leaving a tab that no command can reach.
  if (method === "Page.navigate") refuseInternalUrl(params.url);
  if (method === "Page.navigateToHistoryEntry") refuseInternalUrl(await addressOf(target, params.entryId));
  if (method.startsWith("Input.") || params?.userGesture) noteInput(target.tabId ?? -1);
  if (method === "Page.navigate" && /^about:blank/i.test(params.url)) return loadBlank(target, params);
  const { tabId = -1 } = target;
  const sent = performance.now();
  try {
    return await callDebugger(tabId, () => chrome.debugger.sendCommand(target, method, params));
  } catch (fault) {
    if (!isForeignFrameRefusal(fault)) throw fault;
    // The PDF viewer's frame is refused only for a moment, and Chrome then detaches. Any other frame stays.
    await new Promise((resolve) => setTimeout(resolve, DETACH_EVENT_MS));
    if ((detachedUntil.get(tabId) ?? 0) > sent) throw new Error("Detached while handling command");
    await detach({ tabId, reason: /** @type {Error} */ (fault).message });
    throw fault;
  }
}

/** @param {string} url */
function refuseInternalUrl(url) {
  if (INTERNAL_URL.test(url))
    throw new Error(`Cannot access ${url.slice(0, 200)}, which is a page of the browser's own`);
}

/** @param {chrome.debugger.DebuggerSession} target @param {number} entryId */
async function addressOf(target, entryId) {
  /** @type {any} */
  const { entries } = await chrome.debugger.sendCommand(target, "Page.getNavigationHistory");
  return entries.find((/** @type {any} */ entry) => entry.id === entryId)?.url ?? "";
}

/**
 * Loads about:blank via an error page. A direct load would share the extension's origin and process.
 * @param {chrome.debugger.DebuggerSession} target @param {object} params
 */
async function loadBlank(target, params) {
  /** @type {any} */
  const reply = await chrome.debugger.sendCommand(target, "Page.navigate", {
    ...params,
    url: ERROR_PAGE_URL,
  });
  if (reply.errorText === "net::ERR_ABORTED") return reply;
  // The evaluation fails when the error page unloads, which is what we wait for.
  const leave = { expression: 'new Promise(() => location.replace("about:blank"))', awaitPromise: true };
  await chrome.debugger.sendCommand(target, "Runtime.evaluate", leave).catch(() => {});
  return { ...reply, errorText: undefined };
}

/** @param {number} tabId */
function forget(tabId) {
  const sessionId = attached.get(tabId);
  attached.delete(tabId);
  consoles.delete(tabId);
  ownTabs.delete(tabId);
  detachedUntil.delete(tabId);
  for (const [id, target] of targets) if (target.tabId === tabId) targets.delete(id);
  attachments.dispatchEvent(new Event("change"));
  return sessionId;
}

/**
 * Whether the tab is flooding the console. Messages replayed from before attaching do not count.
 * @param {number} tabId @param {number} logged
 */
function isFlooding(tabId, logged) {
  const seen = consoles.get(tabId);
  if (!seen || logged < seen.since) return false;
  seen.late = Date.now() - logged > FLOOD_LATE_MS ? seen.late + 1 : 0;
  return seen.late > FLOOD_MESSAGES;
}

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, /** @type {any} */ params) => {
  if (!attached.has(tabId)) return;
  if (method === "Target.attachedToTarget")
    targets.set(params.sessionId, { tabId, sessionId: params.sessionId });
  if (method === "Target.detachedFromTarget") targets.delete(params.sessionId);
  const logs = method === "Runtime.consoleAPICalled" || method === "Runtime.exceptionThrown";
  if (logs && isFlooding(tabId, params.timestamp)) detach({ tabId, reason: "flood" });
  else if (method === "Page.frameNavigated" && isOwn(params.frame.url)) detach({ tabId, reason: OWN_PAGE });
  else send({ method, params, sessionId: sessionId ?? attached.get(tabId) });
});

/**
 * Reattaches a tab. Chrome detaches when another extension's frame appears, as the PDF viewer's does briefly.
 * Returns why the tab is lost, or "" once it is attached again.
 * @param {number} tabId @param {string} sessionId
 */
async function reattach(tabId, sessionId) {
  for (let tries = 1; ; tries++) {
    const tab = await chrome.tabs.get(tabId).catch(() => null);
    if (!tab || attached.get(tabId) !== sessionId) return "closed";
    try {
      await callDebugger(tabId, () => chrome.debugger.attach({ tabId }, "1.3"));
    } catch (fault) {
      if (tries === REATTACH_TRIES || INTERNAL_URL.test(tab.url ?? ""))
        return /** @type {Error} */ (fault).message;
      await new Promise((resolve) => setTimeout(resolve, REATTACH_MS));
      continue;
    }
    if (attached.get(tabId) === sessionId) return "";
    await chrome.debugger.detach({ tabId }).catch(() => {});
  }
}

chrome.debugger.onDetach.addListener(async ({ tabId = -1 }, why) => {
  const sessionId = attached.get(tabId);
  if (!sessionId) return;
  detachedUntil.set(tabId, Number.POSITIVE_INFINITY);
  const reason = why === "canceled_by_user" ? "cancelled" : await reattach(tabId, sessionId);
  if (attached.get(tabId) !== sessionId) return;
  if (reason) {
    forget(tabId);
    sendEvent("detached", { sessionId, reason });
  } else {
    detachedUntil.set(tabId, performance.now());
    send({ method: "Relay.reattached", sessionId });
  }
});
