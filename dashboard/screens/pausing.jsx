import { Pause, Play } from "lucide-preact";
import { Button } from "../components/basics.jsx";
import { useAction } from "../hooks.js";
import { asUser } from "../rights.jsx";
import { command } from "../socket.js";

/** @typedef {{agent: string, but: string[], tab: string | null}} Pause */

/**
 * Whether a `pause` holds this agent. A takeover does not count: it ends by handing back.
 * @param {Pause[]} pauses
 * @param {string} agent A name, or `*` for all.
 */
export const isPaused = (pauses, agent) =>
  pauses.some((one) => !one.tab && (one.agent === agent || (one.agent === "*" && !one.but.includes(agent))));

/**
 * Pauses or resumes one agent, or with none, all.
 * @param {{pauses: Pause[], agent?: string, brief?: boolean}} props
 */
export function PauseButton({ pauses, agent, brief }) {
  const [busy, run] = useAction();
  const paused = isPaused(pauses, agent ?? "*");
  const send = () => run(() => command(paused ? "resume" : "pause", { name: agent }).done);
  const verb = paused ? "Resume" : "Pause";
  return (
    <Button
      kind={brief ? "quiet" : undefined}
      icon={paused ? Play : Pause}
      label={`${verb} ${agent ?? "all"}`}
      busy={busy}
      onClick={paused ? () => asUser("resume", send) : send}
    >
      {brief ? verb : <span class="clip">{`${verb} ${agent ?? "all"}`}</span>}
    </Button>
  );
}
