// Chrome refuses every debugger command in a tab that shows another extension's frame, as password managers
// add to login forms. In a tab that seedb opened, such frames are removed and the command is sent again.

const REFUSAL = /^Cannot access a chrome-extension:/;
// A password manager may put its frame back at once.
const TRIES = 8;

/** For each tab being cleared, the commands that wait. @type {Map<number, {order: number, go: () => void}[]>} */
const waiting = new Map();
let commands = 0;

/** @param {unknown} fault */
export function isForeignFrameRefusal(fault) {
  return REFUSAL.test(/** @type {Error} */ (fault).message);
}

/**
 * Runs a debugger call, and again after removing foreign frames if Chrome refused it for one.
 * A refused call never reached the page, so nothing is sent twice.
 * @template T @param {number} tabId @param {() => Promise<T>} call
 */
export async function withoutForeignFrames(tabId, call) {
  const order = ++commands;
  if (waiting.has(tabId)) await cleared(tabId, order);
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (fault) {
      if (tries === TRIES || !isForeignFrameRefusal(fault)) throw fault;
      await cleared(tabId, order);
    }
  }
}

/**
 * Resolves once the frames are removed. Commands go on in their first order, as keys must.
 * @param {number} tabId @param {number} order @returns {Promise<void>}
 */
function cleared(tabId, order) {
  if (!waiting.has(tabId)) {
    waiting.set(tabId, []);
    chrome.scripting
      .executeScript({ target: { tabId, allFrames: true }, func: removeFrames, injectImmediately: true })
      .catch(() => {})
      .then(() => {
        const queue = waiting.get(tabId) ?? [];
        waiting.delete(tabId);
        for (const { go } of queue.sort((a, b) => a.order - b.order)) go();
      });
  }
  return new Promise((go) => waiting.get(tabId)?.push({ order, go }));
}

/** Runs in each frame of the page. Only an extension can look into the closed shadow roots that hold them. */
function removeFrames() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const inner = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (inner) roots.push(inner);
      if (element instanceof HTMLIFrameElement && element.src.startsWith("chrome-extension:"))
        element.remove();
    }
  }
}
