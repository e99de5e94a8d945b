/**
 * Runs in the page's own world during one action, and notes the short timers that its input sets: a
 * debounced search or a delayed menu is then waited for, and a page that sets none costs no wait.
 * Other timers are noted too, so that "nothing changed" is not said while one is about to fire.
 * @param {number} longest
 */
export default function watchTimers(longest) {
  /** When each is due. @type {Map<unknown, number>} */
  const due = new Map();
  /** @type {Map<unknown, number>} */
  const others = new Map();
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
  const { setTimeout: set, clearTimeout: clear, setInterval: repeat } = window;
  const watching = {
    setTimeout: observed(set, (id, given) => {
      const delay = Number(given[1]) || 0;
      const byInput = entered || INPUT.test(window.event?.type ?? "");
      (byInput && delay <= longest ? due : others).set(id, performance.now() + delay);
    }),
    setInterval: observed(repeat, (id, given) => others.set(id, performance.now() + 4 * Number(given[1]))),
    clearTimeout: observed(clear, (_, [id]) => due.delete(id) || others.delete(id)),
  };
  const originals = { setTimeout: set, setInterval: repeat, clearTimeout: clear };
  Object.assign(window, watching);

  /** @param {Function} original @param {(result: unknown, given: unknown[]) => void} tell */
  function observed(original, tell) {
    return new Proxy(original, {
      apply(target, self, given) {
        const result = Reflect.apply(target, self, given);
        tell(result, given);
        return result;
      },
    });
  }

  function restore() {
    for (const type of ENTERING.split(" ")) removeEventListener(type, note, true);
    for (const [name, original] of Object.entries(originals)) {
      if (Reflect.get(window, name) === Reflect.get(watching, name)) Reflect.set(window, name, original);
    }
  }
  const fallback = set(restore, 60000);

  return {
    /** Waits for the input's timers, and says whether there were any. */
    async elapse() {
      const wait = Math.max(...due.values()) - performance.now();
      due.clear();
      if (wait > -20) await new Promise((resolve) => set(resolve, wait + 1));
      return wait > 0;
    },
    /** In how many ms the last other timer that is due within `limit` will fire. @param {number} limit */
    outstanding(limit) {
      const waits = [...others.values()].map((time) => time - performance.now());
      return waits.reduce((most, wait) => (wait <= limit ? Math.max(most, wait) : most), 0);
    },
    stop() {
      clear(fallback);
      restore();
    },
  };
}
