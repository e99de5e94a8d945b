/**
 * Runs in the page's own world during one action, and notes the short timers that its input sets: a
 * debounced search or a delayed menu is then waited for, and a page that sets none costs no wait.
 * Other timers are noted too, so that "nothing changed" is not said while one is about to fire.
 * It avoids globals such as Map, Promise and performance, since pages put their own things under those names.
 * @param {number} longest
 */
export default function watchTimers(longest) {
  /** When each is due, by its id. @type {Record<string, number>} */
  let due = {};
  /** @type {Record<string, number>} */
  const others = {};
  const INPUT =
    /^(pointer|mouse|key|focus|blur|drag|drop|wheel|scroll|submit|change|paste|(before)?input|(dbl|aux)?click|contextmenu|popstate|hashchange)/;
  // `window.event` is not set for a listener in a shadow tree, so there the event is noted on its way in.
  const ENTERING =
    "pointerover mouseover pointerdown mousedown pointerup mouseup click dblclick keydown keyup input paste";
  const now = () => document.createEvent("Event").timeStamp;
  let entered = false;
  // Text has come in, or a timer that this set is running: a debounced search often takes two in a row.
  let typed = false;
  let debounced = false;
  /** @param {Event} event */
  function note(event) {
    entered = true;
    typed ||= event.type === "input" && Boolean(/** @type {InputEvent} */ (event).inputType);
    set(() => {
      entered = typed = false;
    });
  }
  /** @param {Function} callback */
  function followed(callback) {
    /** @this {unknown} @param {unknown[]} given */
    return function (...given) {
      debounced = true;
      set(() => {
        debounced = false;
      });
      return callback.apply(this, given);
    };
  }
  for (const type of ENTERING.split(" ")) addEventListener(type, note, true);
  const { setTimeout: set, clearTimeout: clear, setInterval: repeat } = window;
  const restorers = [
    observe("setTimeout", set, (id, given) => {
      const delay = +given[1] || 0;
      const byInput = entered || debounced || INPUT.test(window.event?.type ?? "");
      (byInput && delay <= longest ? due : others)[id] = now() + delay;
    }),
    observe("setInterval", repeat, (id, given) => {
      others[id] = now() + 4 * given[1];
      // RxJS debounces with an interval, which it ends at the first tick. A caret blinks more slowly.
      if (typed && given[1] <= longest / 2) due[id] = now() + +given[1];
    }),
    observe("clearTimeout", clear, (_, [id]) => {
      delete due[id];
      delete others[id];
    }),
  ];

  /** Wraps a global function, and returns the function that undoes this.
   * @param {string} name @param {Function} original @param {(result: any, given: any[]) => void} tell */
  function observe(name, original, tell) {
    const globals = /** @type {any} */ (window);
    const apply = (/** @type {unknown} */ _, /** @type {unknown} */ self, /** @type {any[]} */ given) => {
      if (typed && name === "setTimeout" && typeof given[0] === "function") given[0] = followed(given[0]);
      const result = original.apply(self, given);
      tell(result, given);
      return result;
    };
    // A proxy still looks native to the page.
    const wrapper = globals.Proxy?.revocable
      ? new Proxy(original, { apply })
      : (/** @type {any[]} */ ...given) => apply(original, window, given);
    globals[name] = wrapper;
    return () => {
      if (globals[name] === wrapper) globals[name] = original;
    };
  }

  function restore() {
    for (const type of ENTERING.split(" ")) removeEventListener(type, note, true);
    for (const undo of restorers) undo();
  }
  const fallback = set(restore, 60000);

  /** In how many ms the last timer that is due within `limit` fires, or `least` if that is more.
   * @param {Record<string, number>} timers @param {number} limit @param {number} least */
  function latest(timers, limit, least) {
    const start = now();
    let most = least;
    for (const id in timers) {
      const wait = timers[id] - start;
      if (wait <= limit && wait > most) most = wait;
    }
    return most;
  }

  return {
    /** Waits for the input's timers, and says whether there were any. */
    async elapse() {
      let hasWaited = false;
      for (let round = 0; round < 2; round++) {
        const wait = latest(due, longest + 1, -longest);
        due = {};
        // biome-ignore lint/suspicious/noThenProperty: the page may have replaced Promise.
        if (wait > -20) await { then: (/** @type {() => void} */ resolve) => set(resolve, wait + 1) };
        hasWaited ||= wait > 0;
      }
      return hasWaited;
    },
    /** In how many ms the last other timer that is due within `limit` will fire. @param {number} limit */
    outstanding(limit) {
      return latest(others, limit, 0);
    },
    stop() {
      clear(fallback);
      restore();
    },
  };
}
