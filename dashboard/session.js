// Keeps the page connected, and passes on the daemon's events.

import { Shared } from "./shared.js";
import { call, command, connect, isOpen } from "./socket.js";

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {object} LiveEvent
 * @property {string} time
 * @property {string} kind
 * @property {string} event
 * @property {string} [id]
 * @property {string} [agent]
 * @property {string} [tab]
 * @property {string} [command]
 * @property {string[]} [details]
 * @property {Box} [box]
 * @property {string} [outcome]
 * @property {number} [seconds]
 * @typedef {"connecting" | "ready" | "failing" | "stopped" | "lost"} State
 */

const RETRY_MS = 1500;
const KEPT_COMMANDS = 1000;
// A quick agent's commands are drawn together, since the page often shares its machine.
const [GATHER_MS, BUSY_MS] = [100, 500];

export const isInspector = document.body.dataset.kind === "inspector";
/** @type {Shared<{state: State, fault?: import("./socket.js").Fault}>} */
export const link = new Shared({ state: /** @type {State} */ ("connecting") });
/** Goes up whenever events may have been missed, and all that is shown must be asked for again. */
export const epoch = new Shared(0);
export const latestEvent = new Shared(/** @type {LiveEvent | null} */ (null));
/** The commands since the page opened, oldest first, each with the fields of all its events. */
export const commands = new Shared(/** @type {LiveEvent[]} */ ([]));

/** @type {import("./socket.js").Call | undefined} */
let events;
/** @type {number | undefined} */
let retry;
/** @type {LiveEvent[]} */
const unshown = [];
let shownAt = -Infinity;

export async function stayConnected() {
  for (;;) {
    await connect(isInspector ? ready : listen);
    link.set({ state: "lost" });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Subscribe to events afresh. It starts the daemon if that is stopped. */
export function listen() {
  clearTimeout(retry);
  events?.cancel();
  events = command("events", {}, { note: ready, record: take });
  events.done.catch(waitForDaemon);
}

function ready() {
  link.set({ state: "ready" });
  epoch.set(epoch.value + 1);
}

/**
 * Only waits: an open page must not undo `seedb daemon stop`.
 * @param {import("./socket.js").Fault} fault
 */
async function waitForDaemon(fault) {
  showCommands();
  commands.set(commands.value.map((one) => ({ outcome: "unknown", ...one })));
  const about = await call("about").done.catch(() => null);
  if (!isOpen()) return;
  link.set({ state: about?.ready ? "failing" : "stopped", fault });
  clearTimeout(retry);
  retry = setTimeout(async () => {
    if ((await call("about").done.catch(() => null))?.ready) listen();
    else waitForDaemon(fault);
  }, RETRY_MS);
}

/** @param {LiveEvent} event */
function take(event) {
  if (event.kind === "command" && unshown.push(event) === 1)
    setTimeout(showCommands, Math.max(GATHER_MS, shownAt + BUSY_MS - performance.now()));
  latestEvent.set(event);
}

function showCommands() {
  shownAt = performance.now();
  const all = [...commands.value];
  for (const event of unshown.splice(0)) {
    const at = event.event === "started" ? -1 : all.findLastIndex((one) => one.id === event.id);
    if (at < 0) all.push(event);
    else all[at] = { ...all[at], ...event, time: all[at].time };
  }
  commands.set(all.slice(-KEPT_COMMANDS));
}
