import { X } from "lucide-preact";
import { Shared, useShared } from "../shared.js";
import { Button, Problem } from "./basics.jsx";

/** @typedef {{id: number, said: string | import("../socket.js").Fault}} Toast */

const SHOWN_MS = 6000;
const MOST = 4;
const toasts = new Shared(/** @type {Toast[]} */ ([]));
let lastId = 0;

/** @param {number} id */
const dismiss = (id) => toasts.set(toasts.value.filter((one) => one.id !== id));

/**
 * Show a remark for a few seconds, or an error until it is dismissed.
 * @param {Toast["said"]} said
 */
export function toast(said) {
  const id = ++lastId;
  toasts.set([...toasts.value.slice(1 - MOST), { id, said }]);
  if (typeof said === "string") setTimeout(() => dismiss(id), SHOWN_MS);
}

export function Toasts() {
  return (
    <section class="toasts" aria-label="Messages" aria-live="polite">
      {useShared(toasts).map(({ id, said }) => (
        <div key={id} class="toast">
          {typeof said === "string" ? <p>{said}</p> : <Problem fault={said} />}
          <Button kind="quiet" icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </section>
  );
}
