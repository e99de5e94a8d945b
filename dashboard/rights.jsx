// The user's own rights. They last as long as the `unlock` call, and so end with this page.

import { Lock, LockOpen } from "lucide-preact";
import { Button, Command, Spinner } from "./components/basics.jsx";
import { Dialog } from "./components/dialog.jsx";
import { toast } from "./components/toasts.jsx";
import { commands, link, listen } from "./session.js";
import { Shared, useShared } from "./shared.js";
import { call } from "./socket.js";

export const unlocked = new Shared(false);
const asking = new Shared(/** @type {{code: string, purpose: string} | null} */ (null));
/** @type {import("./socket.js").Call | undefined} */
let held;

/**
 * Do something that takes the user's rights, after asking for them if need be.
 * @param {string} purpose Completes "Unlock this page to …".
 * @param {() => unknown} [action]
 */
export function asUser(purpose, action) {
  if (unlocked.value) return void action?.();
  held?.cancel();
  /** @param {{code: string, unlocked: boolean}} rights */
  function record(rights) {
    asking.set(rights.unlocked ? null : { code: rights.code, purpose });
    if (!rights.unlocked) return;
    unlocked.set(true);
    listen();
    action?.();
  }
  held = call("unlock", {}, { record });
  held.done.catch((fault) => {
    if (!unlocked.value) toast(fault);
    forget();
  });
}

function forget() {
  held?.cancel();
  asking.set(null);
  unlocked.set(false);
}

function lock() {
  forget();
  // Some may be of sites that the policy hides.
  commands.set([]);
  if (link.value.state === "ready") listen();
}

export function RightsControl() {
  const isUnlocked = useShared(unlocked);
  const asked = useShared(asking);
  return (
    <div class="rights">
      <p class="faint">
        {isUnlocked ? "This page has your rights." : "This page has only an agent's rights."}
      </p>
      {isUnlocked ? (
        <Button icon={LockOpen} onClick={lock}>
          Lock
        </Button>
      ) : (
        <Button icon={Lock} onClick={() => asUser("approve, resume and take over")}>
          Unlock
        </Button>
      )}
      {asked && (
        <Dialog title={`Unlock this page to ${asked.purpose}`} onClose={forget}>
          <p>
            An agent can open a dashboard too, so seedb needs to know that this is you. Run this in a
            terminal:
          </p>
          <Command text={`seedb unlock ${asked.code}`} />
          <p>
            Or confirm the code <strong>{asked.code}</strong> in the extension's popup. The page stays
            unlocked until you lock, reload or close it.
          </p>
          <div class="answers">
            <span class="faint waiting">
              <Spinner /> Waiting for you
            </span>
            <Button onClick={forget}>Cancel</Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
