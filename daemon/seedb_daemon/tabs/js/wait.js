// Waits for frames, paints and DOM changes.

/** Resolves after `ms`. Unlike setTimeout, it works in a sandbox that forbids scripts. @param {number} ms */
export function pause(ms) {
  return scheduler.postTask(() => false, { delay: ms });
}

/** Resolves after the next frame is drawn, or soon anyway: a hidden tab may never draw one. */
export function nextFrame() {
  return new Promise((resolve) => {
    pause(50).then(resolve);
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    });
  });
}

/** Waits for a new page's first paint. Until then, for up to 500 ms, Chrome drops input. */
export async function waitForFirstPaint() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const end = (load?.loadEventStart || performance.now()) + 600;
  let isOver = false;
  while (!isOver && !performance.getEntriesByName("first-contentful-paint").length) {
    isOver = performance.now() > end;
    // Chrome notices that the time is up only as it draws a frame.
    await nextFrame();
  }
}

export async function waitForParser() {
  if (document.readyState === "loading")
    await new Promise((resolve) => document.addEventListener("readystatechange", resolve));
}

export const MUTATIONS = { subtree: true, childList: true, attributes: true, characterData: true };

/** Whether a short animation, such as a menu sliding in, is still running. */
function isAnimating() {
  return document.getAnimations().some((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime ?? 0);
    if (animation.playState !== "running" || end > 1000) return false;
    // A colour that fades under the pointer changes nothing that a snapshot shows.
    const property = animation instanceof CSSTransition ? animation.transitionProperty : "";
    return !/color|shadow|background|outline|border|filter|fill|stroke/.test(property);
  });
}

/**
 * Resolves once a frame has passed with no change to the DOM, or after `limit` ms.
 * @param {number} limit
 */
export async function waitForStableDom(limit) {
  const deadline = performance.now() + limit;
  let changed = false;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(document, MUTATIONS);
  do {
    changed = false;
    await nextFrame();
    // A frame overtakes queued tasks, such as one that reads a response and asks for more.
    await Promise.race([scheduler.postTask(() => {}, { priority: "background" }), pause(50)]);
  } while ((changed || isAnimating()) && performance.now() < deadline);
  observer.disconnect();
}

/** Resolves a frame after the DOM next changes, or after `limit` ms. True if it changed.
 * @param {number} limit @returns {Promise<boolean>} */
export function waitForMutation(limit) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => finish(true));
    pause(limit).then(finish);
    /** @param {boolean} changed */
    function finish(changed) {
      observer.disconnect();
      resolve(changed && nextFrame().then(() => true));
    }
    observer.observe(document, MUTATIONS);
  });
}

let mutated = false;
const mutationWatch = new MutationObserver(() => {
  mutated = true;
  mutationWatch.disconnect();
});

export function watchMutations() {
  mutated = false;
  mutationWatch.observe(document, MUTATIONS);
}

export function hasMutated() {
  return mutated;
}

/** Whether a Navigation API transition is pending. A busy page needs a frame to start one. */
export async function isInTransition() {
  await nextFrame();
  return Boolean(/** @type {any} */ (window).navigation?.transition);
}
