// Traces, with their steps, report and export.

import { CircleStop, Download, FileCode, Route, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Await,
  Badge,
  Button,
  Card,
  Code,
  Command,
  CopyButton,
  Empty,
  Problem,
  Sections,
} from "../components/basics.jsx";
import { Confirm } from "../components/dialog.jsx";
import { useAction, useLoad } from "../hooks.js";
import { go, href } from "../route.js";
import { command, records } from "../socket.js";
import { moment, save } from "../text.js";

/** @typedef {{name: string, goal: string, state: "recording" | "stopped" | "interrupted", started: string}} Trace */

const TONES = /** @type {const} */ ({ recording: "info", stopped: "plain", interrupted: "warn" });

/** @param {{path: string[]}} props */
export function Traces({ path: [name, part = "steps"] }) {
  /** @type {import("../hooks.js").Loaded<Trace[]>} */
  const loaded = useLoad(() => records("trace list"), ["command"]);
  return (
    <Await loaded={loaded}>
      {(found) => {
        const traces = found.toSorted((a, b) => b.started.localeCompare(a.started));
        const chosen = name ? traces.find((one) => one.name === name) : traces[0];
        if (!traces.length) {
          return (
            <Empty icon={Route} title="No trace yet">
              <p>
                A trace records one visit, so that it can be replayed or become a site function. To start one:
              </p>
              <Command text="seedb trace start orders" />
            </Empty>
          );
        }
        return (
          <div class="split">
            <nav class="card choices" aria-label="Traces">
              {traces.map((one) => (
                <a
                  key={one.name}
                  href={href("activity", "traces", one.name)}
                  aria-current={one === chosen || undefined}
                >
                  <strong>{one.name}</strong> <Badge tone={TONES[one.state]}>{one.state}</Badge>
                  <small>{moment(one.started)}</small>
                </a>
              ))}
            </nav>
            {chosen ? (
              <Details key={chosen.name} trace={chosen} part={part} changed={loaded.reload} />
            ) : (
              <Empty icon={Route} title={`There is no trace ${name}`} />
            )}
          </div>
        );
      }}
    </Await>
  );
}

/** @param {{trace: Trace, part: string, changed: () => void}} props */
function Details({ trace, part, changed }) {
  const { name } = trace;
  const [busy, run] = useAction(changed);
  const [deleting, setDeleting] = useState(false);
  const action =
    trace.state === "recording" ? (
      <Button icon={CircleStop} busy={busy} onClick={() => run(() => command("trace stop", { name }).done)}>
        Stop recording
      </Button>
    ) : (
      <Button icon={Trash2} label={`Delete ${name}`} busy={busy} onClick={() => setDeleting(true)}>
        Delete
      </Button>
    );
  const View = part === "report" ? Report : part === "export" ? Export : Steps;
  return (
    <Card title={name} actions={action}>
      <div class="padded stack">
        {trace.goal && <p>{trace.goal}</p>}
        <Sections
          label="The trace"
          under={["activity", "traces", name]}
          titles={["Steps", "Report", "Export"]}
          current={part}
        />
        <View trace={trace} />
      </div>
      {deleting && (
        <Confirm
          title={`Delete the trace ${name}?`}
          text="Its steps, requests and report are deleted for good."
          verb="Delete"
          onConfirm={() => run(() => command("trace rm", { name }).done.then(() => go("activity", "traces")))}
          onClose={() => setDeleting(false)}
        />
      )}
    </Card>
  );
}

/** @param {{trace: Trace}} props */
function Steps({ trace: { name, state } }) {
  const loaded = useLoad(
    () => records("trace steps", { name }),
    state === "recording" ? ["command", "tab"] : [],
  );
  return (
    <Await loaded={loaded}>
      {(steps) => (
        <div class="steps">
          {!steps.length && <p class="faint">It has no step yet.</p>}
          {steps.map((step) => (
            <Step key={step.number} name={name} step={step} />
          ))}
        </div>
      )}
    </Await>
  );
}

/** @param {{name: string, step: {number: number, line: string, by: string, error: string}}} props */
function Step({ name, step }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="faint">{step.number}</span> <code>{step.line}</code>{" "}
        {step.by === "person" && <Badge tone="info">by a person</Badge>}
        {step.error && <Badge tone="bad">failed</Badge>}
      </summary>
      {open && <StepDetails name={name} id={String(step.number)} />}
    </details>
  );
}

/** @param {{name: string, id: string}} props */
function StepDetails({ name, id }) {
  const loaded = useLoad(() => command("trace show", { name, id }).done);
  return <Await loaded={loaded}>{(text) => <Code label={`Step ${id}`} text={text} />}</Await>;
}

/** @param {{trace: Trace}} props */
function Report({ trace: { name, state } }) {
  const loaded = useLoad(() => command("trace show", { name }).done, [], [state]);
  return <Await loaded={loaded}>{(text) => <File name={`${name}.md`} text={text} />}</Await>;
}

/** @param {{trace: Trace}} props */
function Export({ trace: { name } }) {
  const [state, setState] = useState(/** @type {{kind?: string, made?: any, fault?: any}} */ ({}));
  const busy = !!state.kind && !state.made && !state.fault;
  /**
   * @param {string} kind
   * @param {string} text
   */
  function button(kind, text) {
    function make() {
      setState({ kind });
      command("trace export", { name, kind }).done.then(
        (made) => setState({ kind, made }),
        (fault) => setState({ kind, fault }),
      );
    }
    return (
      <Button icon={FileCode} busy={busy && state.kind === kind} off={busy} onClick={make}>
        {text}
      </Button>
    );
  }
  const findings = /** @type {const} */ ([
    ["failed", "bad"],
    ["unconfirmed", "warn"],
    ["confirmed", "good"],
  ]);
  return (
    <>
      <p class="faint">A site module gives the data that the visit showed. A script does its steps again.</p>
      <div class="actions">
        {button("lib", "Export a site module")}
        {button("script", "Export a script")}
      </div>
      {state.fault && <Problem fault={state.fault} />}
      {findings.map(
        ([key, tone]) =>
          !!state.made?.[key].length && (
            <p key={key}>
              <Badge tone={tone}>{key}</Badge> {state.made[key].join("; ")}
            </p>
          ),
      )}
      {state.made && <File name={`${name}.py`} text={state.made.code} />}
    </>
  );
}

/** @param {{name: string, text: string}} props */
const File = ({ name, text }) => (
  <div class="file">
    <header>
      <code class="grow">{name}</code>
      <CopyButton text={text} label={`Copy ${name}`} />
      <Button kind="quiet" icon={Download} label={`Save ${name}`} onClick={() => save(name, text)} />
    </header>
    <Code label={name} text={text} />
  </div>
);
