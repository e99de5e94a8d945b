// A relay between the daemon and Chrome's APIs. It knows nothing about pages.

import * as downloads from "./downloads.js";
import * as front from "./front.js";
import { reconnect, send, stayConnected, tell } from "./link.js";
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
    tell("listed", await tabs.list());
  },
  show: (parts) => update({ shown: { ...state.shown, ...parts } }),
  detach: sessions.detach,
});

const PASSED_ON = [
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
  activate: front.activate,
  download: downloads.find,
  chrome: async ({ api, args }) => {
    const [space, name] = api.split(".");
    const call = PASSED_ON.includes(api) && /** @type {any} */ (chrome)[space]?.[name];
    if (!call) throw new Error(`this browser has no ${api}`);
    return { value: (await call(...args)) ?? null };
  },
});

/** @param {import("./link.js").Command} command */
async function obey({ id, method, params, sessionId }) {
  try {
    const always = !sessionId && ALWAYS[method];
    if (state.paused && !always) throw new Error("paused");
    const result = await (sessionId
      ? sessions.command(sessionId, method, params)
      : (always || CONTROL[method])(params));
    // The switch, or the daemon's leaving, may have overtaken it.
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
      /^(Detached while|Debugger is not attached|No tab with|Cannot access a chrome)/.test(message)
    )
      return;
    send({ id, sessionId, error: message.startsWith("{") ? JSON.parse(message) : { message } });
  }
}

/** @param {import("./link.js").Status} status */
function report(status) {
  if (status === state.status) return;
  update({ status, shown: {} });
  if (status !== "connected") sessions.detachAll("closed");
}

/** @param {{paused?: boolean, name?: string, activate?: number, said?: object}} wish */
async function grant({ paused, name, activate, said }) {
  if (paused !== undefined) await Promise.all([remember({ paused }), paused && sessions.detachAll("paused")]);
  if (name !== undefined) await remember({ name }).then(reconnect);
  if (activate !== undefined) await front.activate({ tabId: activate });
  if (said) tell("popup", said);
}

/** @type {Set<chrome.runtime.Port>} */
const popups = new Set();

function present() {
  const driven = [...sessions.attached.keys()];
  for (const popup of popups) popup.postMessage({ ...state, driven });
  const busy = state.shown.approvals?.length ? "ask" : String(driven.length || "");
  chrome.action.setBadgeText({ text: state.paused ? "off" : busy });
}

chrome.runtime.onConnect.addListener((popup) => {
  popups.add(popup);
  popup.onDisconnect.addListener(() => popups.delete(popup));
  popup.onMessage.addListener(grant);
  present();
});
changes.addEventListener("change", present);
sessions.driving.addEventListener("change", present);

// Having a listener is what makes Chrome start this worker: with the browser, and if it was ever stopped.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
chrome.alarms.create("wake", { periodInMinutes: 0.5 });

restore().then(() => stayConnected(obey, report));
