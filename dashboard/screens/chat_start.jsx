// Starting a conversation, or going on with a saved one.

import { SendHorizontal, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Await, Button, Card, Field, Heading, Problem } from "../components/basics.jsx";
import { Confirm } from "../components/dialog.jsx";
import { useAction, useLoad } from "../hooks.js";
import { call } from "../socket.js";
import { moment } from "../text.js";

/**
 * @typedef {import("../socket.js").Fault} Fault
 * @typedef {{name: string, updated: string, model: string, prompt: string}} Saved
 * @typedef {{model: string | null, browser: string | null, saved: Saved[], damaged: Fault[]}} Setup
 */

export function ChatStart() {
  /** @type {import("../hooks.js").Loaded<Setup>} */
  const loaded = useLoad(() => call("chat setup").done);
  return (
    <>
      <Heading
        title="Chat"
        about="Give a job in words, approve its steps, and keep it to run again with no model."
      />
      <Await loaded={loaded}>{(setup) => <Forms setup={setup} reload={loaded.reload} />}</Await>
    </>
  );
}

/** @param {{setup: Setup, reload: () => void}} props */
function Forms({ setup, reload }) {
  const [text, setText] = useState("");
  const [names, setNames] = useState({
    model: setup.model ?? "",
    browser: setup.browser ?? "",
    keep: "",
    save: "",
  });
  const [choices, setChoices] = useState({ mode: "agent", approve: "each" });
  const [allowed, setAllowed] = useState({ allow_code: false, allow_files: false });
  const [fault, setFault] = useState(/** @type {Fault | null} */ (null));
  const [busy, run] = useAction();
  const given = Object.fromEntries(
    Object.entries(names).map(([name, value]) => [name, value.trim() || null]),
  );

  /** @param {object} options */
  const start = (options) => call("chat start", { ...given, ...choices, ...allowed, ...options }).done;
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!busy && text.trim()) run(() => start({}).then(() => call("chat send", { text }).done, setFault));
  }
  /** @param {string} name */
  const resume = (name) => run(() => start({ resume: name, mode: null, save: null }).catch(setFault));

  /**
   * @param {keyof typeof names} name
   * @param {string} label
   * @param {string} help
   */
  const field = (name, label, help) => (
    <Field label={label} help={help}>
      {(props) => (
        <input
          {...props}
          readOnly={name === "browser" && !!setup.browser}
          spellcheck={false}
          value={names[name]}
          onInput={(event) => setNames({ ...names, [name]: event.currentTarget.value })}
        />
      )}
    </Field>
  );
  /**
   * @param {keyof typeof allowed} name
   * @param {string} label
   */
  const tick = (name, label) => (
    <label class="tick">
      <input
        type="checkbox"
        checked={allowed[name]}
        onChange={(event) => setAllowed({ ...allowed, [name]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
  return (
    <div class="stack chat-start">
      {fault && <Problem fault={fault} />}
      <form class="card stack padded" onSubmit={submit}>
        <PromptBox label="The job" rows={3} text={text} onInput={setText} />
        <div class="fields">
          {field(
            "model",
            "Model",
            "Such as `openai:gpt-5`. Its key, and the setting `base_url`, are the dashboard's own.",
          )}
          {field("keep", "Keep the steps as", "Optional. For `seedb replay NAME`.")}
          {field("save", "Save the conversation as", "Optional. Else it is only in memory.")}
          {field("browser", "Only in the browser", "Optional. It can then reach no other.")}
        </div>
        {choices.approve === "auto" && choices.mode === "agent" && (
          <div>
            {tick("allow_code", "Run its JavaScript without asking")}
            {tick("allow_files", "Open and upload local files without asking")}
          </div>
        )}
        <div class="actions">
          <Choices
            {...choices}
            onChange={(change) => {
              setChoices({ ...choices, ...change });
              setAllowed({ allow_code: false, allow_files: false });
            }}
          />
          <span class="grow" />
          <Button kind="primary" icon={SendHorizontal} submit busy={busy} off={!text.trim()}>
            Start
          </Button>
        </div>
      </form>
      {setup.damaged.map((one) => (
        <Problem key={one.message} fault={one} />
      ))}
      {!!setup.saved.length && <SavedChats saved={setup.saved} busy={busy} resume={resume} reload={reload} />}
    </div>
  );
}

/** @param {{saved: Saved[], busy: boolean, resume: (name: string) => void, reload: () => void}} props */
function SavedChats({ saved, busy, resume, reload }) {
  const [deleting, setDeleting] = useState("");
  const [, run] = useAction(reload);
  return (
    <Card title="Saved conversations">
      <ul class="rows">
        {saved.map(({ name, prompt, updated }) => (
          <li key={name}>
            <div class="grow">
              <strong>{name}</strong> <small>{moment(updated)}</small>
              <p class="clip faint">{prompt}</p>
            </div>
            <Button label={`Resume ${name}`} off={busy} onClick={() => resume(name)}>
              Resume
            </Button>
            <Button kind="quiet" icon={Trash2} label={`Delete ${name}`} onClick={() => setDeleting(name)} />
          </li>
        ))}
      </ul>
      {deleting && (
        <Confirm
          title={`Delete ${deleting}?`}
          text="The conversation cannot be brought back. Steps that it kept stay."
          verb="Delete"
          onConfirm={() => run(() => call("chat remove", { name: deleting }).done)}
          onClose={() => setDeleting("")}
        />
      )}
    </Card>
  );
}

/**
 * Enter sends its form, and Shift+Enter starts a line.
 * @param {{label: string, rows: number, text: string, onInput: (text: string) => void}} props
 */
export const PromptBox = ({ label, rows, text, onInput }) => (
  <textarea
    class="prompt-box"
    aria-label={label}
    placeholder="What should it do?"
    rows={rows}
    value={text}
    onInput={(event) => onInput(event.currentTarget.value)}
    onKeyDown={(event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      event.currentTarget.form?.requestSubmit();
    }}
  />
);

/** @param {{mode: string, approve: string, onChange: (change: {mode?: string, approve?: string}) => void}} props */
export const Choices = ({ mode, approve, onChange }) => (
  <>
    <select
      class="brief"
      aria-label="Mode"
      value={mode}
      onChange={(event) => onChange({ mode: event.currentTarget.value })}
    >
      <option value="agent">May act</option>
      <option value="chat">Only looks</option>
    </select>
    {mode === "agent" && (
      <select
        class="brief"
        aria-label="Approval"
        value={approve}
        onChange={(event) => onChange({ approve: event.currentTarget.value })}
      >
        <option value="each">Approve each</option>
        <option value="auto">Automatic</option>
      </select>
    )}
  </>
);
