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

/** The lists that wait for the user, each with its buttons: the choice that is sent, and its label. */
const CHOICES = {
  approvals: { approve: "Approve once", deny: "Deny" },
  unlocks: { unlock: "Unlock", refuse: "Refuse" },
  pauses: { resume: "Resume" },
};

/** @param {{id: string, text: string}} item @param {Record<string, string>} choices */
function question({ id, text }, choices) {
  const item = make("li");
  item.dataset.id = id;
  item.append(make("pre", text));
  for (const [choice, label] of Object.entries(choices)) {
    item.appendChild(make("button", label)).onclick = () => worker.postMessage({ said: { [choice]: id } });
  }
  return item;
}

/**
 * Updates a list in place, so that no button is replaced under the pointer.
 * @param {HTMLElement} list @param {{id: string, text: string}[]} items @param {Record<string, string>} choices
 */
function listQuestions(list, items, choices) {
  const missing = new Map(items.map((item) => [item.id, item]));
  for (const shown of /** @type {HTMLElement[]} */ ([...list.children])) {
    const item = missing.get(shown.dataset.id ?? "");
    if (item && item.text === shown.firstChild?.textContent) missing.delete(item.id);
    else shown.remove();
  }
  list.append(...[...missing.values()].map((item) => question(item, choices)));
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
  for (const [name, choices] of Object.entries(CHOICES))
    listQuestions(field(name), state.shown[name] ?? [], choices);
  driven = state.driven;
  listDriven();
});
chrome.tabs.onUpdated.addListener(listDriven);

field("paused").onchange = () => worker.postMessage({ paused: field("paused").checked });
field("naming").onsubmit = (event) => event.preventDefault();
field("name").onchange = () => {
  if (field("name").reportValidity()) worker.postMessage({ name: field("name").value });
};
