// What was said and done in a conversation, and the step that waits for the person.

import { Check, Square, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Badge, Button, Facts, Problem, Spinner } from "../components/basics.jsx";
import { useAction } from "../hooks.js";
import { asUser } from "../rights.jsx";
import { call } from "../socket.js";
import { visible } from "../text.js";

/**
 * @typedef {object} Entry
 * @property {"prompt" | "words" | "step" | "notice" | "error"} kind
 * @property {number} index
 * @property {string} [text]
 * @property {string} [tool]
 * @property {string} [arguments]
 * @property {string} [outcome]
 * @property {import("../socket.js").Fault} [fault]
 */

/** @type {Record<string, import("../components/basics.jsx").Tone>} */
const TONES = { done: "good", failed: "bad", denied: "bad", unknown: "warn" };
// A question comes where the last one was. A click that soon was meant for the last.
const STILL_MS = 600;
const NEAR_END_PIXELS = 40;

/**
 * It follows the newest entry, unless the person has scrolled up.
 * @param {{entries: Entry[], thinking: boolean}} props
 */
export function ChatLog({ entries, thinking }) {
  const log = useRef(/** @type {HTMLDivElement | null} */ (null));
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) log.current?.scrollTo(0, log.current.scrollHeight);
  });
  /** @param {{currentTarget: Element}} event */
  function scrolled({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) {
    follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  }
  const last = entries.at(-1);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must be within the keyboard's reach
    <div ref={log} class="log" role="log" aria-label="Conversation" tabIndex={0} onScroll={scrolled}>
      {entries.map((entry) => (
        <Line key={entry.index} entry={entry} />
      ))}
      {thinking && last?.kind !== "words" && (last?.kind !== "step" || last.outcome) && (
        <p class="faint waiting">
          <Spinner /> Working
        </p>
      )}
    </div>
  );
}

/** @param {{entry: Entry}} props */
function Line({ entry }) {
  if (entry.fault) return <Problem fault={entry.fault} />;
  if (entry.kind !== "step") return <p class={`said ${entry.kind}`}>{entry.text}</p>;
  return (
    <details class="step">
      <summary>
        <code>{entry.tool}</code>
        <span class="clip faint">
          {visible((entry.outcome === "done" && entry.text?.split("\n")[0]) || entry.arguments || "")}
        </span>
        {entry.outcome ? <Badge tone={TONES[entry.outcome]}>{entry.outcome}</Badge> : <Spinner />}
      </summary>
      <pre>{visible([entry.arguments, entry.text].filter(Boolean).join("\n\n"))}</pre>
    </details>
  );
}

/** @param {{approval: import("./approvals.jsx").Approval}} props */
export function Question({ approval }) {
  const [comment, setComment] = useState("");
  const [settled, setSettled] = useState(false);
  const [busy, run] = useAction();
  const box = useRef(/** @type {HTMLFormElement | null} */ (null));
  useEffect(() => {
    if (document.activeElement === document.body || document.activeElement?.closest(".composer")) {
      box.current?.focus({ preventScroll: true });
    }
    const timer = setTimeout(() => setSettled(true), STILL_MS);
    return () => clearTimeout(timer);
  }, []);
  /** @param {boolean} approved */
  const decide = (approved) => run(() => call("chat decide", { id: approval.id, approved, comment }).done);
  /** @param {Event} event */
  function deny(event) {
    event.preventDefault();
    decide(false);
  }
  const sites = approval.sites.filter((site) => site !== "*").join(", ");
  return (
    <form
      ref={box}
      class="question wish"
      aria-label="A step needs your approval"
      tabIndex={-1}
      onSubmit={deny}
    >
      <h2>
        Let it <code>{approval.command}</code>
        {sites && ` on ${sites}`}?
      </h2>
      {!!approval.details.length && (
        <ul class="details">
          {approval.details.map((line) => (
            <li key={line}>{visible(line)}</li>
          ))}
        </ul>
      )}
      <Facts of={approval.arguments.map(([name, json]) => [name, <code key={name}>{visible(json)}</code>])} />
      <input
        aria-label="What to do instead"
        placeholder="If not, what should it do instead?"
        value={comment}
        onInput={(event) => setComment(event.currentTarget.value)}
      />
      <div class="actions">
        <Button
          kind="primary"
          icon={Check}
          off={busy || !settled}
          onClick={() => asUser("approve this step", () => decide(true))}
        >
          Approve
        </Button>
        <Button icon={X} submit off={busy}>
          Deny
        </Button>
        <span class="grow" />
        <Button kind="quiet" icon={Square} onClick={() => run(() => call("chat stop").done)}>
          Stop the job
        </Button>
      </div>
    </form>
  );
}
