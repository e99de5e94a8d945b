// seedb's own agent: a conversation, beside the page that it works on.

import "./chat.css";
import { Bookmark, MonitorOff, Play, Repeat, SendHorizontal, Square, SquarePen } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Button, Field, Heading, Loading } from "../components/basics.jsx";
import { Confirm, Dialog } from "../components/dialog.jsx";
import { LivePicture } from "../components/picture.jsx";
import { toast } from "../components/toasts.jsx";
import { useAction, useLoad } from "../hooks.js";
import { href } from "../route.js";
import { commands, epoch } from "../session.js";
import { useShared } from "../shared.js";
import { call, command, records } from "../socket.js";
import { ChatLog, Question } from "./chat_log.jsx";
import { ChatStart, Choices, PromptBox } from "./chat_start.jsx";

/**
 * @typedef {object} ChatState
 * @property {string} model
 * @property {string} mode
 * @property {string} approve
 * @property {string} agent
 * @property {string | null} browser
 * @property {string | null} saved
 * @property {string | null} keep
 * @property {string} cost
 * @property {boolean} busy
 * @property {boolean} unfinished
 * @property {import("./approvals.jsx").Approval | null} approval
 * @typedef {{state: ChatState | null, entries: import("./chat_log.jsx").Entry[]}} Watched
 */

export function Chat() {
  const [watched, setWatched] = useState(/** @type {Watched | null} */ (null));
  const connection = useShared(epoch);
  useEffect(() => {
    /** @type {Watched["entries"]} */
    let entries = [];
    /** @param {Watched & {count: number}} change */
    function record(change) {
      entries = entries.slice(0, change.count);
      for (const entry of change.entries) entries[entry.index] = entry;
      setWatched({ state: change.state, entries });
    }
    const stream = call("chat watch", {}, { record });
    stream.done.catch(toast);
    return stream.cancel;
  }, [connection]);
  if (!watched) return <Loading />;
  return watched.state ? <Conversation state={watched.state} entries={watched.entries} /> : <ChatStart />;
}

/** @param {{state: ChatState, entries: Watched["entries"]}} props */
function Conversation({ state, entries }) {
  const [dialog, setDialog] = useState("");
  const [busy, run] = useAction();
  const close = () => setDialog("");
  const end = () =>
    run(async () => (await call("chat end").done).forEach((/** @type {string} */ told) => void toast(told)));
  const facts = [
    state.model,
    state.browser && `only in ${state.browser}`,
    state.saved && `saved as ${state.saved}`,
  ];
  return (
    <>
      <Heading title="Chat" about={[...facts, state.cost].filter(Boolean).join(" · ")}>
        {state.keep && (
          <Button
            icon={Repeat}
            off={busy || state.busy || state.unfinished}
            onClick={() => run(() => call("chat keep").done)}
          >
            Keep the steps
          </Button>
        )}
        {!state.saved && (
          <Button icon={Bookmark} onClick={() => setDialog("save")}>
            Save
          </Button>
        )}
        <Button
          icon={SquarePen}
          off={busy}
          onClick={state.saved && !state.busy ? end : () => setDialog("end")}
        >
          New chat
        </Button>
      </Heading>
      <div class="chat">
        <div class="card talk">
          <ChatLog entries={entries} thinking={state.busy && !state.approval} />
          {state.approval && <Question key={state.approval.id} approval={state.approval} />}
          <Composer state={state} />
        </div>
        <Page agent={state.agent} approval={state.approval} />
      </div>
      {dialog === "save" && <SaveDialog onClose={close} />}
      {dialog === "end" && (
        <Confirm
          title="End this conversation?"
          text={
            state.saved
              ? "Its job stops. Its tabs stay open."
              : "It is not saved, so it will be gone. Its tabs stay open."
          }
          verb="End it"
          onConfirm={end}
          onClose={close}
        />
      )}
    </>
  );
}

/** @param {{state: ChatState}} props */
function Composer({ state }) {
  const [text, setText] = useState("");
  const [, run] = useAction();
  /** @param {string | null} prompt */
  const send = (prompt) =>
    run(() => call("chat send", { text: prompt }).done.then(() => prompt && setText("")));
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!state.busy && text.trim()) send(text);
  }
  const { mode, approve } = state;
  return (
    <form class="composer" onSubmit={submit} hidden={!!state.approval}>
      <PromptBox label="Message" rows={2} text={text} onInput={setText} />
      <div class="actions">
        <Choices
          mode={mode}
          approve={approve}
          onChange={(change) => run(() => call("chat change", { mode, approve, ...change }).done)}
        />
        <span class="grow" />
        {state.unfinished && !state.busy && (
          <Button icon={Play} onClick={() => send(null)}>
            Go on
          </Button>
        )}
        {state.busy ? (
          <Button key="stop" icon={Square} onClick={() => run(() => call("chat stop").done)}>
            Stop
          </Button>
        ) : (
          <Button key="send" kind="primary" icon={SendHorizontal} submit off={!text.trim()}>
            Send
          </Button>
        )}
      </div>
    </form>
  );
}

/**
 * The tab that the chat used last, with the targets of a step that waits.
 * @param {{agent: string, approval: ChatState["approval"]}} props
 */
function Page({ agent, approval }) {
  /** @type {{tab: string, url: string, agents: string[]}[]} */
  const tabs = useLoad(() => records("live tabs"), ["tab", "browser"]).value ?? [];
  const own = tabs.filter((one) => one.agents.includes(agent));
  const used = useShared(commands).findLast(
    (one) => one.agent === agent && own.some(({ tab }) => tab === one.tab),
  );
  const tab = own.find((one) => one.tab === (approval?.tab ?? used?.tab)) ?? own.at(-1);
  const id = approval?.id;
  const marked = useLoad(
    async () => id && { id, ...(await command("live approval", { id }).done) },
    [],
    [id],
  ).value;
  return (
    <section class="card stage" aria-label="The chat's page">
      {tab ? (
        <>
          <p class="address">
            <span class="clip">{tab.url}</span>
            <a href={href("live", tab.tab)}>Pause or take over</a>
          </p>
          <LivePicture
            tab={tab.tab}
            label={`Picture of ${tab.tab}`}
            boxes={id && marked?.id === id ? marked.boxes : undefined}
          />
        </>
      ) : (
        <div class="picture blank">
          <MonitorOff aria-hidden="true" />
          <p>The page shows here once the model opens one.</p>
        </div>
      )}
    </section>
  );
}

/** @param {{onClose: () => void}} props */
function SaveDialog({ onClose }) {
  const [name, setName] = useState("");
  const [fault, setFault] = useState("");
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    call("chat save", { name }).done.then(onClose, ({ message }) => setFault(message));
  }
  return (
    <Dialog title="Save this conversation" onClose={onClose}>
      <form onSubmit={submit}>
        <Field label="Name" help={fault || "It is stored on this machine, now and after each step."}>
          {(props) => (
            <input
              {...props}
              required
              aria-invalid={!!fault}
              value={name}
              onInput={(event) => setName(event.currentTarget.value)}
            />
          )}
        </Field>
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" submit>
            Save it
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
