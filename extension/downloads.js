// CDP names a download's tab and chrome.downloads its file, with no id in common. They are paired by address.

import { sendEvent } from "./connection.js";
import { attached } from "./sessions.js";

const PAIRING_MS = 10_000;
const REMEMBERED = 1000;
// Chrome shortens the address of a large data: download.
const ADDRESS_LENGTH = 1000;

/** @typedef {{urls: string[], time: number, guid?: string, id?: number}} PartialDownload */

/** @type {PartialDownload[]} */
let unpaired = [];
/** Chrome's id for each download from a controlled tab, by CDP's guid. @type {Map<string, number>} */
const ids = new Map();
/** Downloads to discard as soon as Chrome lists them. @type {Set<string>} */
const unwanted = new Set();

/** Tabs recently opened by controlled tabs. One that is a download closes before CDP reports it. */
let opened = /** @type {{url: string, sourceTabId: number}[]} */ ([]);

/** @param {string[]} addresses @param {{guid: string} | {id: number}} known */
function pair(addresses, known) {
  const time = Date.now();
  /** @type {PartialDownload} */
  const half = { urls: addresses.map((url) => url.slice(0, ADDRESS_LENGTH)), time, ...known };
  unpaired = unpaired.filter((one) => time - one.time < PAIRING_MS);
  const other = unpaired.findLast(
    (one) => "guid" in one !== "guid" in half && one.urls.some((url) => half.urls.includes(url)),
  );
  if (!other) return void unpaired.push(half);
  unpaired.splice(unpaired.indexOf(other), 1);
  const { guid = "", id = -1 } = { ...other, ...half };
  remember(guid, id);
}

/** @param {string} guid @param {number} id */
function remember(guid, id) {
  ids.set(guid, id);
  if (ids.size > REMEMBERED) ids.delete([...ids.keys()][0]);
  if (unwanted.delete(guid)) void discard({ guid, evenFinished: true });
}

/** Stop a download and remove what has arrived. @param {{guid: string, evenFinished: boolean}} params */
export async function discard({ guid, evenFinished }) {
  const id = ids.get(guid);
  if (id === undefined) {
    unwanted.add(guid);
    if (unwanted.size > REMEMBERED) unwanted.delete([...unwanted][0]);
    return {};
  }
  await chrome.downloads.cancel(id);
  const [item] = await chrome.downloads.search({ id });
  if (evenFinished && item?.state === "complete" && item.exists) await chrome.downloads.removeFile(id);
  return {};
}

/** The download's current state, or null until Chrome has listed it. @param {{guid: string}} params */
export async function find({ guid }) {
  const id = ids.get(guid);
  return { item: id === undefined ? null : ((await chrome.downloads.search({ id }))[0] ?? null) };
}

chrome.debugger.onEvent.addListener((_source, method, /** @type {any} */ params) => {
  if (method === "Page.downloadWillBegin") pair([params.url], { guid: params.guid });
});
chrome.downloads.onCreated.addListener(({ id, url, finalUrl, state }) => {
  // At start-up Chrome also announces old downloads.
  if (state !== "in_progress") return;
  pair([url, finalUrl], { id });
  const tab = opened.findLast((one) => one.url === url);
  if (!tab) return;
  opened = opened.filter((one) => one !== tab);
  remember(`opened ${id}`, id);
  sendEvent("download", { guid: `opened ${id}`, url: finalUrl, frameId: String(tab.sourceTabId) });
});
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ url, sourceTabId }) => {
  if (attached.has(sourceTabId)) opened = [...opened.slice(-20), { url, sourceTabId }];
});
