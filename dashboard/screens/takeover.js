// The user's control of a tab. It lasts as long as the `live takeover` call.

import { useEffect, useRef, useState } from "preact/hooks";
import { toast } from "../components/toasts.jsx";
import { asUser, unlocked } from "../rights.jsx";
import { command } from "../socket.js";

/** @typedef {{type: string, message: string, default: string}} PageDialog */

const BATCH = 100;

/** @param {string} id */
export function useTakeover(id) {
  const [control, setControl] = useState(/** @type {{dialog: PageDialog | null} | null} */ (null));
  const session = useRef(
    /** @type {{end: () => void, inputs: InputQueue, before: Set<string>} | null} */ (null),
  );

  const left = useRef(false);

  async function handBack() {
    const ending = session.current;
    session.current = null;
    setControl(null);
    // What was typed last must reach the page before the agent does.
    await ending?.inputs.sent;
    ending?.end();
  }

  /** @param {string[]} open The tabs that are open already, and so are no popups of the person's. */
  function take(open) {
    // The person may have left while the page was being unlocked.
    if (left.current) return;
    session.current?.end();
    const stream = command(
      "live takeover",
      { id },
      { record: (next) => session.current && setControl(next) },
    );
    session.current = { end: stream.cancel, inputs: new InputQueue(), before: new Set(open) };
    stream.done.catch((fault) => fault.code !== "NO_TAB" && toast(fault)).finally(handBack);
  }

  useEffect(() => {
    const stop = unlocked.listen((still) => still || handBack());
    return () => {
      left.current = true;
      stop();
      if (session.current) toast(`You left ${id}, so it was handed back.`);
      handBack();
    };
  }, [id]);

  return {
    held: control !== null,
    dialog: control?.dialog,
    before: session.current?.before ?? new Set(),
    take: (/** @type {string[]} */ open) => asUser("take over", () => take(open)),
    handBack,
    send: (/** @type {string} */ tab, /** @type {object} */ input) => session.current?.inputs.add(tab, input),
  };
}

/** Sends input in order, one call at a time, with all that has gathered meanwhile. */
class InputQueue {
  /** @type {{id: string, inputs: any[]} | null} */
  #gathering = null;
  /** @type {Promise<unknown>} */
  sent = Promise.resolve();

  /**
   * @param {string} id
   * @param {any} input
   */
  add(id, input) {
    // The input that opened a dialog may be waiting for its answer.
    if (input.type === "dialog") return void deliver({ id, inputs: [input] });
    if (this.#gathering?.id !== id || this.#gathering.inputs.length >= BATCH) {
      const batch = { id, inputs: [] };
      this.#gathering = batch;
      this.sent = this.sent.then(() => {
        if (this.#gathering === batch) this.#gathering = null;
        return deliver(batch);
      });
    }
    const { inputs } = this.#gathering;
    if (input.action === "move" && inputs.at(-1)?.action === "move") inputs.pop();
    inputs.push(input);
  }
}

/** @param {{id: string, inputs: object[]}} batch */
function deliver(batch) {
  // A click often closes the popup that it is in.
  return command("live input", batch).done.catch((fault) => fault.code !== "NO_TAB" && toast(fault));
}
