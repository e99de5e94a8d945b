import { useEffect, useRef, useState } from "preact/hooks";
import { toast } from "./components/toasts.jsx";
import { epoch, latestEvent } from "./session.js";
import { Shared, useShared } from "./shared.js";

/**
 * @template T
 * @typedef {{value?: T, fault?: import("./socket.js").Fault, reload: () => void}} Loaded
 */

// Between two loads of one thing, so that a busy agent does not keep the daemon busy with lists.
const REST_MS = 250;
const POLL_MS = 2000;

/**
 * Load something, and again after each event of these kinds. The last value stays until the next comes.
 * @template T
 * @param {() => Promise<T>} load
 * @param {string[]} [kinds]
 * @param {unknown[]} [inputs] What `load` depends on.
 * @returns {Loaded<T>}
 */
export function useLoad(load, kinds = [], inputs = []) {
  const [state, setState] = useState(/** @type {Omit<Loaded<T>, "reload">} */ ({}));
  const again = useRef(() => {});
  const key = JSON.stringify([useShared(epoch), kinds, inputs]);
  useEffect(() => {
    let [wanted, busy, ended] = [false, false, false];
    again.current = async () => {
      wanted = true;
      if (busy) return;
      busy = true;
      while (wanted && !ended) {
        wanted = false;
        const next = await load().then(
          (value) => ({ value }),
          (fault) => ({ fault }),
        );
        if (!ended) setState(next);
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      busy = false;
    };
    again.current();
    const stop = latestEvent.listen((event) => event && kinds.includes(event.kind) && again.current());
    return () => {
      ended = true;
      stop();
    };
  }, [key]);
  return { ...state, reload: () => again.current() };
}

/**
 * Gives whether an action is running, and a function that runs one and shows its error.
 * @param {() => void} [after]
 * @returns {[boolean, (action: () => Promise<unknown>) => Promise<void>]}
 */
export function useAction(after) {
  const [busy, setBusy] = useState(false);
  return [
    busy,
    async (action) => {
      setBusy(true);
      await action().catch(toast);
      setBusy(false);
      after?.();
    },
  ];
}

/**
 * Load again every few seconds while the page is in sight, for what changes without an event.
 * @param {Loaded<unknown>} loaded
 */
export function usePolling({ reload }) {
  const visible = useShared(pageVisible);
  useEffect(() => {
    const timer = visible ? setInterval(reload, POLL_MS) : 0;
    return () => clearInterval(timer);
  }, [visible]);
}

/** False while the page is in the background, where nothing needs to be live. */
export const pageVisible = new Shared(!document.hidden);
document.addEventListener("visibilitychange", () => pageVisible.set(!document.hidden));
