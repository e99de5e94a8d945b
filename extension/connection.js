// The socket to the daemon. It reconnects when lost, and is trusted only after the daemon proves the secret.

const RETRY_MS = 500;
const HANDSHAKE_MS = 10_000;
// Chrome stops a worker after 30 s without a message or an API call. Protocol pings do not count.
const KEEPALIVE_MS = 20_000;

/** @typedef {{port: number, secret: string}} Pairing */
/** @typedef {{id: number, method: string, params: any, sessionId?: string}} Command */
/** @typedef {"unpaired" | "waiting" | "connected"} Status */

/** @type {WebSocket | null} */
let trusted = null;

// The daemon's BROWSER_MESSAGE_BYTES. It closes the socket on a larger message.
const MESSAGE_BYTES = 128 * 1024 * 1024;

/**
 * Sends a message. An oversized reply becomes an error, and an oversized event is dropped.
 * @param {Record<string, unknown>} message
 */
export function send(message) {
  const text = JSON.stringify(message);
  if (text.length * 3 <= MESSAGE_BYTES || new Blob([text]).size <= MESSAGE_BYTES) trusted?.send(text);
  else if (message.id) send({ id: message.id, error: { message: "The reply is too large" } });
}

/** @param {string} method @param {object} params */
export function sendEvent(method, params) {
  send({ method, params });
}

export function reconnect() {
  trusted?.close();
}

/** @param {(command: Command) => void} handleCommand @param {(status: Status) => void} report */
export async function stayConnected(handleCommand, report) {
  setInterval(chrome.runtime.getPlatformInfo, KEEPALIVE_MS);
  for (;;) {
    const pairing = await readPairing();
    report(pairing ? "waiting" : "unpaired");
    if (pairing && (await isListening(pairing.port))) {
      await runConnection(pairing, handleCommand, () => report("connected"));
      report("waiting");
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Read on each attempt, since the daemon's port can change. @returns {Promise<Pairing | null>} */
function readPairing() {
  return fetch("pairing.json", { cache: "no-store" })
    .then((reply) => reply.json())
    .catch(() => null);
}

/** Probes with a request, since Chrome throttles WebSockets that keep failing. @param {number} port */
function isListening(port) {
  const signal = AbortSignal.timeout(HANDSHAKE_MS);
  return fetch(`http://127.0.0.1:${port}/`, { mode: "no-cors", credentials: "omit", signal }).then(
    () => true,
    () => false,
  );
}

/**
 * Connects, authenticates and handles commands until the socket closes.
 * @param {Pairing} pairing @param {(command: Command) => void} handleCommand @param {() => void} connected
 */
async function runConnection(pairing, handleCommand, connected) {
  const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}/`);
  socket.binaryType = "arraybuffer";
  const closed = new Promise((resolve) => socket.addEventListener("close", resolve));
  const late = setTimeout(() => socket.close(), HANDSHAKE_MS);
  const ours = hex(crypto.getRandomValues(new Uint8Array(32)));
  socket.onopen = () => socket.send(JSON.stringify({ nonce: ours }));
  socket.onmessage = async (event) => {
    socket.onmessage = null;
    const answer = await answerChallenge(pairing, ours, event.data).catch(() => null);
    if (!answer || socket.readyState !== WebSocket.OPEN) return socket.close();
    clearTimeout(late);
    socket.onmessage = ({ data }) => handleCommand(decode(data));
    trusted = socket;
    send({ proof: answer });
    connected();
  };
  await closed;
  trusted = null;
}

/**
 * Our proof, or null if the daemon's is wrong. Both include the port, so neither can be relayed.
 * @param {Pairing} pairing @param {string} ours @param {ArrayBuffer} challenge
 */
async function answerChallenge({ port, secret }, ours, challenge) {
  const { nonce, proof } = decode(challenge);
  const bytes = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes.encode(secret), hmac, false, ["sign"]);
  /** @param {string} role */
  const sign = async (role) =>
    hex(
      new Uint8Array(await crypto.subtle.sign(hmac, key, bytes.encode(`${role} ${port} ${ours} ${nonce}`))),
    );
  return proof === (await sign("daemon")) ? sign("extension") : null;
}

const text = new TextDecoder();

/** @param {ArrayBuffer} data */
function decode(data) {
  return JSON.parse(text.decode(data));
}

/** @param {Uint8Array} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
