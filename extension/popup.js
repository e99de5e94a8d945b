// The popup: shows the worker's state, and sends it the user's choices.

/** @typedef {typeof import("./state.js").state & {driven: number[]}} Shown */

const WORDS = {
  connected: ["Connected", "Agents on this computer can use this browser."],
  paused: ["Paused", "Agents can neither see nor do anything here."],
  waiting: ["Not connected", "It connects by itself when a seedb command runs."],
  unpaired: ["Not paired", "Run “seedb extension install”, and load the folder that it names."],
  outdated: ["Out of date", "Run “seedb extension install”, and load the folder that it names."],
};

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const worker = chrome.runtime.connect();

/** @param {string} tag @param {string} textContent */
const make = (tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });

/** @param {chrome.tabs.Tab} tab */
function row({ id, title, url = "" }) {
  const button = make("button");
  button.append(make("b", title), make("small", url));
  button.onclick = () => worker.postMessage({ activate: id });
  const item = make("li");
  item.append(button);
  return item;
}

/** @param {{id: string, text: string}} approval */
function question({ id, text }) {
  const [approve, deny] = [make("button", "Approve once"), make("button", "Deny")];
  approve.onclick = () => worker.postMessage({ said: { approve: id } });
  deny.onclick = () => worker.postMessage({ said: { deny: id } });
  const item = Object.assign(make("li"), { id });
  item.append(make("pre", text), approve, deny);
  return item;
}

/**
 * Updates the list in place, so that no button is replaced under the pointer.
 * @param {{id: string, text: string}[]} approvals
 */
function listApprovals(approvals) {
  const list = field("approvals");
  for (const item of [...list.children]) if (!approvals.some(({ id }) => id === item.id)) item.remove();
  list.append(...approvals.filter(({ id }) => !field(id)).map(question));
}

/** @type {number[]} */
let driven = [];

async function listDriven() {
  const tabs = await chrome.tabs.query({});
  field("driven").replaceChildren(...tabs.filter(({ id = -1 }) => driven.includes(id)).map(row));
}

worker.onMessage.addListener((/** @type {Shown} */ state) => {
  const status = state.paused ? "paused" : state.shown.outdated ? "outdated" : state.status;
  field("status").className = status;
  [field("status").textContent, field("advice").textContent] = WORDS[status];
  field("paused").checked = state.paused;
  if (field("name").defaultValue !== state.name)
    field("name").value = field("name").defaultValue = state.name;
  listApprovals(state.shown.approvals ?? []);
  driven = state.driven;
  listDriven();
});
chrome.tabs.onUpdated.addListener(listDriven);

field("paused").onchange = () => worker.postMessage({ paused: field("paused").checked });
field("naming").onsubmit = (event) => event.preventDefault();
field("name").onchange = () => {
  if (field("name").reportValidity()) worker.postMessage({ name: field("name").value });
};
