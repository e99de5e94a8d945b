// The page's one socket. seedb/dashboard/connection.py describes the messages.

/**
 * @typedef {{code: string, message: string, hint?: string}} Fault
 * @typedef {object} Handlers
 * @property {(record: any) => void} [record]
 * @property {(text: string) => void} [note]
 * @property {(progress: {done: number, total: number | null, text: string}) => void} [progress]
 * @property {(failure: {error: Fault, input: unknown}) => void} [failure]
 * @typedef {object} Call
 * @property {Promise<any>} done Rejects with a `Fault`.
 * @property {(input: unknown) => void} send
 * @property {() => void} cancel After it no handler is called, and `done` never settles.
 */

/** @type {Fault} */
export const LOST = {
  code: "DAEMON",
  message: "the page lost its connection to seedb, so the outcome is unknown",
  hint: "check what happened before repeating it",
};
// DASHBOARD_MESSAGE_BYTES: the server hangs up on more.
const MESSAGE_BYTES = 32 * 2 ** 20;

/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
/** @type {Map<number, Handlers & {resolve: (result: any) => void, reject: (fault: Fault) => void}>} */
const running = new Map();

/**
 * Open the socket. The promise resolves when it has closed.
 * @param {() => void} opened
 * @returns {Promise<void>}
 */
export function connect(opened) {
  const opening = new WebSocket(`ws://${location.host}${document.body.dataset.socket}`);
  socket = opening;
  opening.onopen = opened;
  opening.onmessage = ({ data }) => receive(JSON.parse(data));
  return new Promise((resolve) => {
    opening.onclose = () => {
      for (const { reject } of running.values()) reject(LOST);
      running.clear();
      resolve();
    };
  });
}

export const isOpen = () => socket?.readyState === WebSocket.OPEN;

/** @param {any} message */
function receive(message) {
  const waiting = running.get(message.id);
  if (!waiting) return;
  if ("result" in message || "error" in message) {
    running.delete(message.id);
    if (message.error) waiting.reject(message.error);
    else waiting.resolve(message.result);
  }
  for (const kind of /** @type {const} */ (["record", "note", "progress", "failure"])) {
    if (kind in message) waiting[kind]?.(message[kind]);
  }
}

/**
 * Call one of the server's methods.
 * @param {string} method
 * @param {object} params
 * @param {Handlers} handlers
 * @returns {Call}
 */
export function call(method, params = {}, handlers = {}) {
  const id = ++lastId;
  /** @param {object} fields */
  const follow = (fields) => running.has(id) && socket?.send(JSON.stringify({ id, ...fields }));
  const done = new Promise((resolve, reject) => {
    const text = JSON.stringify({ id, method, params });
    if (!isOpen()) return reject({ code: "DAEMON", message: "the page is not connected to seedb" });
    if (new Blob([text]).size > MESSAGE_BYTES) {
      return reject({ code: "TOO_LARGE", message: "that is over 32 MiB", hint: "use the command line" });
    }
    running.set(id, { ...handlers, resolve, reject });
    socket?.send(text);
  });
  return {
    done,
    send: (input) => follow({ input }),
    cancel() {
      follow({ cancel: true });
      running.delete(id);
    },
  };
}

/**
 * Run one of the commands that seedb/dashboard/screens.py lists.
 * @param {string} name
 * @param {object} [request]
 * @param {Handlers} [handlers]
 */
export function command(name, request = {}, handlers = {}) {
  return call("command", { command: name, request }, handlers);
}

/**
 * All the records of a command.
 * @param {string} name
 * @param {object} [request]
 */
export async function records(name, request = {}) {
  /** @type {any[]} */
  const found = [];
  await command(name, request, { record: (record) => found.push(record) }).done;
  return found;
}
