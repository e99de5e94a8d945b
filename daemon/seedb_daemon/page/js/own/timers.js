/**
 * Runs in the page's own world during one action, and notes the short timers that its input sets: a
 * debounced search or a delayed menu is then waited for, and a page that sets none costs no wait.
 * @param {number} longest
 */
export function watchTimers(longest) {
  /** When each is due. @type {Map<unknown, number>} */
  const due = new Map();
  const INPUT =
    /^(pointer|mouse|key|focus|blur|drag|drop|wheel|scroll|submit|change|(before)?input|(dbl|aux)?click|contextmenu|popstate|hashchange)/;
  // `window.event` is not set for a listener in a shadow tree, so there the event is noted on its way in.
  const ENTERING =
    "pointerover mouseover pointerdown mousedown pointerup mouseup click dblclick keydown keyup input";
  let entered = false;
  function note() {
    entered = true;
    set(() => {
      entered = false;
    });
  }
  for (const type of ENTERING.split(" ")) addEventListener(type, note, true);
  const { setTimeout: set, clearTimeout: clear } = window;
  const watchingSet = new Proxy(set, {
    apply(target, self, args) {
      const id = Reflect.apply(target, self, args);
      const delay = Number(args[1]) || 0;
      if (delay <= longest && (entered || INPUT.test(window.event?.type ?? "")))
        due.set(id, performance.now() + delay);
      return id;
    },
  });
  const watchingClear = new Proxy(clear, {
    apply(target, self, args) {
      due.delete(args[0]);
      return Reflect.apply(target, self, args);
    },
  });
  window.setTimeout = watchingSet;
  window.clearTimeout = watchingClear;
  function restore() {
    for (const type of ENTERING.split(" ")) removeEventListener(type, note, true);
    if (window.setTimeout === watchingSet) window.setTimeout = set;
    if (window.clearTimeout === watchingClear) window.clearTimeout = clear;
  }
  const fallback = set(restore, 60000);

  /** Waits for those timers, and says whether there were any. @param {boolean} last Stop watching. */
  return async (last) => {
    if (last) {
      clear(fallback);
      restore();
    }
    const wait = Math.max(...due.values()) - performance.now();
    due.clear();
    if (wait > -20) await new Promise((resolve) => set(resolve, wait + 1));
    return wait > 0;
  };
}
