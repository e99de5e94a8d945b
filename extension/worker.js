// A relay between the daemon and Chrome's APIs. It knows nothing about pages.

import { reconnect, send, sendEvent, stayConnected } from "./connection.js";
import * as downloads from "./downloads.js";
import * as focus from "./focus.js";
import * as sessions from "./sessions.js";
import { changes, reload, remember, restore, state, update } from "./state.js";
import * as tabs from "./tabs.js";

/** @typedef {Record<string, (params: any) => unknown>} Methods */

/** These work while paused. `hello` and `reload` keep their form, so any daemon can update any extension. */
const ALWAYS = /** @type {Methods} */ ({
  hello: () => ({
    instance: state.instance,
    run: state.run,
    name: state.name,
    brands: /** @type {any} */ (navigator).userAgentData?.brands.map((/** @type {any} */ one) => one.brand),
    build: chrome.runtime.getManifest().version_name,
  }),
  reload,
  welcome: async ({ name }) => {
    await remember({ name });
    sendEvent("listed", await tabs.list());
  },
  show: (parts) => update({ shown: { ...state.shown, ...parts } }),
  detach: sessions.detach,
});

const ALLOWED_APIS = [
  "bookmarks.getTree",
  "history.search",
  "tabGroups.query",
  "tabGroups.update",
  "tabs.group",
  "tabs.query",
  "tabs.ungroup",
];

const CONTROL = /** @type {Methods} */ ({
  attach: sessions.attach,
  list: tabs.list,
  open: tabs.open,
  close: tabs.close,
  activate: focus.activate,
  download: downloads.find,
  "discard download": downloads.discard,
  chrome: async ({ api, args }) => {
    const [space, name] = api.split(".");
    const call = ALLOWED_APIS.includes(api) && /** @type {any} */ (chrome)[space]?.[name];
    if (!call) throw new Error(`this browser has no ${api}`);
    return { value: (await call(...args)) ?? null };
  },
});

/** @param {import("./connection.js").Command} command */
async function handleCommand({ id, method, params, sessionId }) {
  try {
    const always = !sessionId && ALWAYS[method];
    if (state.paused && !always) throw new Error("paused");
    const result = await (sessionId
      ? sessions.command(sessionId, method, params)
      : (always || CONTROL[method])(params));
    // The user may have paused, or the daemon disconnected, during the attach.
    if (method === "attach" && (state.paused || state.status !== "connected")) {
      await sessions.detachAll("paused");
      throw new Error("paused");
    }
    send({ id, sessionId, result: result ?? {} });
  } catch (fault) {
    const message = /** @type {Error} */ (fault).message;
    // An event follows that says whether the tab is lost, and why.
    if (
      sessionId &&
      /^(Detached while|Debugger is not attached|No tab with|Cannot access a chrome:)/.test(message)
    )
      return;
    send({ id, sessionId, error: message.startsWith("{") ? JSON.parse(message) : { message } });
  }
}

/** @param {import("./connection.js").Status} status */
function report(status) {
  if (status === state.status) return;
  update({ status, shown: {} });
  if (status !== "connected") sessions.detachAll("closed");
}

/** @param {{paused?: boolean, name?: string, activate?: number, said?: object}} message */
async function handlePopupMessage({ paused, name, activate, said }) {
  if (paused !== undefined) await Promise.all([remember({ paused }), paused && sessions.detachAll("paused")]);
  if (name !== undefined) await remember({ name }).then(reconnect);
  if (activate !== undefined) await focus.activate({ tabId: activate });
  if (said) sendEvent("popup", said);
}

/** @type {Set<chrome.runtime.Port>} */
const popups = new Set();

function updateUi() {
  const driven = [...sessions.attached.keys()];
  for (const popup of popups) popup.postMessage({ ...state, driven });
  const asks = state.shown.approvals?.length || state.shown.unlocks?.length;
  const busy = asks ? "ask" : String(driven.length || "");
  chrome.action.setBadgeText({ text: state.paused ? "off" : busy });
}

chrome.runtime.onConnect.addListener((popup) => {
  popups.add(popup);
  popup.onDisconnect.addListener(() => popups.delete(popup));
  popup.onMessage.addListener(handlePopupMessage);
  updateUi();
});
changes.addEventListener("change", updateUi);
sessions.attachments.addEventListener("change", updateUi);

// Having a listener is what makes Chrome start this worker: with the browser, and if it was ever stopped.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
chrome.alarms.create("wake", { periodInMinutes: 0.5 });

restore().then(() => stayConnected(handleCommand, report));
