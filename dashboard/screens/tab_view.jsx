// One tab, large, beside its commands.

import { ArrowLeft, ArrowRight, ChevronLeft, Hand, MonitorOff, RotateCw, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Badge, Button, Card, Empty, Field, Outcome, Scroller } from "../components/basics.jsx";
import { Dialog } from "../components/dialog.jsx";
import { LivePicture } from "../components/picture.jsx";
import { useLoad } from "../hooks.js";
import { href } from "../route.js";
import { commands } from "../session.js";
import { useShared } from "../shared.js";
import { records } from "../socket.js";
import { moment } from "../text.js";
import { InputLayer } from "./input_layer.jsx";
import { PauseButton } from "./pausing.jsx";
import { useTakeover } from "./takeover.js";

/** @typedef {(input: object) => void} Send */

const SHOWN_COMMANDS = 100;

/** @param {import("./live.jsx").Scene & {id: string}} props */
export function TabView({ id, tabs, pauses }) {
  const control = useTakeover(id);
  const tab = tabs.find((one) => one.tab === id);
  if (!tab) {
    return (
      <Empty icon={MonitorOff} title={`${id} is not open`} level={1}>
        <p>It was closed, no agent uses it any more, or the policy hides it until you unlock this page.</p>
        <a href={href("live")}>See all tabs</a>
      </Empty>
    );
  }
  // A login often goes on in a popup, so the person follows the newest.
  const shown =
    (control.held && tabs.findLast((one) => one.opener === id && !control.before.has(one.tab))) || tab;
  /** @type {Send} */
  const send = (input) => control.send(shown.tab, input);
  return (
    <>
      <div class="heading">
        <div class="titled">
          <a class="button quiet square" href={href("live")} aria-label="All tabs">
            <ChevronLeft aria-hidden="true" />
          </a>
          <h1 class="clip">{shown.title || "Untitled"}</h1>
          {shown !== tab && <Badge>popup</Badge>}
          {tab.taken_over && <Badge tone="info">{control.held ? "you have control" : "taken over"}</Badge>}
          {tab.paused && !tab.taken_over && <Badge tone="warn">paused</Badge>}
        </div>
        <div class="actions">
          {tab.agents.map((agent) => (
            <PauseButton key={agent} pauses={pauses} agent={agent} />
          ))}
          <Button
            kind="primary"
            icon={control.held ? Undo2 : Hand}
            onClick={control.held ? control.handBack : () => control.take(tabs.map((one) => one.tab))}
          >
            {control.held ? "Hand back" : "Take over"}
          </Button>
        </div>
      </div>
      {tab.wants_login && (
        <p class="notice warn">
          An agent needs this login. Take over and log in; the tab closes when you hand back.
        </p>
      )}
      <div class="tab-view">
        <div class={`card stage ${control.held ? "held" : ""}`}>
          {control.held ? (
            <AddressBar key={shown.url} url={shown.url} send={send} />
          ) : (
            <p class="address">
              <span class="clip">{tab.url}</span>
              <span class="faint">{`${tab.tab} in ${tab.browser}`}</span>
            </p>
          )}
          <LivePicture
            tab={shown.tab}
            label={`Picture of ${shown.tab}`}
            overlay={(frame) => control.held && <InputLayer frame={frame} send={send} />}
          />
          {control.held && (
            <p class="help" id="takeover-help">
              Your mouse, keys and paste go to the page, and its agents wait. <kbd>Shift</kbd>+<kbd>Esc</kbd>{" "}
              takes the keyboard out of it.
            </p>
          )}
        </div>
        <Commands tab={id} />
      </div>
      {control.dialog && <PageDialog dialog={control.dialog} send={send} />}
    </>
  );
}

/** @param {{url: string, send: Send}} props */
function AddressBar({ url, send }) {
  const [typed, setTyped] = useState(url);
  /** @param {string} to */
  const navigate = (to) => send({ type: "navigate", to });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    navigate(typed);
  }
  return (
    <form class="address" onSubmit={submit}>
      <Button kind="quiet" icon={ArrowLeft} label="Back" onClick={() => navigate("back")} />
      <Button kind="quiet" icon={ArrowRight} label="Forward" onClick={() => navigate("forward")} />
      <Button kind="quiet" icon={RotateCw} label="Reload" onClick={() => navigate("reload")} />
      <input
        aria-label="Address"
        required
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </form>
  );
}

/** @param {{dialog: import("./takeover.js").PageDialog, send: Send}} props */
function PageDialog({ dialog, send }) {
  const [text, setText] = useState(dialog.default);
  const dismiss = () => send({ type: "dialog", accept: false });
  /** @param {Event} event */
  function accept(event) {
    event.preventDefault();
    send({ type: "dialog", accept: true, text });
  }
  return (
    <Dialog title="The page in this tab says" onClose={dismiss}>
      <form onSubmit={accept}>
        <blockquote>{dialog.message || "Leave this page?"}</blockquote>
        {dialog.type === "prompt" && (
          <Field label="Your answer">
            {(props) => (
              <input {...props} value={text} onInput={(event) => setText(event.currentTarget.value)} />
            )}
          </Field>
        )}
        <div class="answers">
          {dialog.type !== "alert" && <Button onClick={dismiss}>Cancel</Button>}
          <Button kind="primary" submit>
            OK
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/**
 * Newest first: those that this page saw, and before them the audit's.
 * @param {{tab: string}} props
 */
function Commands({ tab }) {
  const seen = useShared(commands).filter((one) => one.tab === tab);
  const audit = useLoad(() => records("audit", { limit: 1000 })).value ?? [];
  // The audit's times are cut to the second.
  const since = seen.length ? Math.floor(Date.parse(seen[0].time) / 1000) * 1000 : Infinity;
  const earlier = audit.filter((one) => one.tab === tab && Date.parse(one.time) < since);
  /** @type {import("../session.js").LiveEvent[]} */
  const all = [...earlier, ...seen].slice(-SHOWN_COMMANDS).reverse();
  return (
    <Card title="Commands">
      {!all.length && <p class="faint padded">Each command shows here as it happens.</p>}
      <Scroller label="Commands, newest first">
        <ol class="commands">
          {all.map((one, index) => (
            <li key={one.id ?? all.length - index}>
              <code>{one.command}</code>
              <Outcome outcome={one.outcome} />
              {!!one.details?.length && <p>{one.details.join(", ")}</p>}
              <small>
                {[moment(one.time), one.agent, one.seconds && `${one.seconds.toFixed(2)} s`]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
            </li>
          ))}
        </ol>
      </Scroller>
    </Card>
  );
}
