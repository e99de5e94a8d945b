// Jobs, with their progress, failures and retry.

import { CircleStop, ListChecks, RotateCw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Await, Badge, Button, Card, Command, Empty } from "../components/basics.jsx";
import { Confirm } from "../components/dialog.jsx";
import { Table } from "../components/table.jsx";
import { toast } from "../components/toasts.jsx";
import { useAction, useLoad, usePolling } from "../hooks.js";
import { Shared, useShared } from "../shared.js";
import { command, records } from "../socket.js";
import { count, moment } from "../text.js";

/**
 * @typedef {"done" | "skipped" | "failed" | "unknown" | "waiting"} ItemState
 * @typedef {Record<ItemState, number> & {name: string, command: string, status: "running" | "stopped" | "finished", workers: number, created: string}} Job
 */

/** @type {ItemState[]} */
const STATES = ["done", "skipped", "failed", "unknown", "waiting"];
const TONES = /** @type {const} */ ({ running: "info", stopped: "warn", finished: "plain" });
const SHOWN_FAILURES = 1000;
/** The retries that this page runs, by job. They go on while it shows another screen. */
const retries = new Shared(/** @type {Map<string, () => void>} */ (new Map()));
addEventListener("beforeunload", (event) => retries.value.size && event.preventDefault());

/**
 * @param {string} name
 * @param {boolean} unknown
 */
function retry(name, unknown) {
  const running = command("job retry", { name, unknown });
  function end() {
    running.cancel();
    retries.set(new Map([...retries.value].filter(([other]) => other !== name)));
  }
  retries.set(new Map([...retries.value, [name, end]]));
  running.done.then((job) => toast(`${name}: ${tally(job).join(", ")}`), toast).finally(end);
}

/** @param {Job} job */
const tally = (job) =>
  STATES.filter((state) => job[state]).map((state) => `${job[state].toLocaleString("en")} ${state}`);

/** @param {{path: string[]}} _ */
export function Jobs(_) {
  /** @type {import("../hooks.js").Loaded<Job[]>} */
  const loaded = useLoad(() => records("job list"), ["job", "command"], [useShared(retries).size]);
  // A worker on another machine sends no events here.
  usePolling(loaded);
  return (
    <Await loaded={loaded}>
      {(jobs) =>
        jobs.length ? (
          <div class="stack">
            {jobs.map((job) => (
              <JobCard key={job.name} job={job} changed={loaded.reload} />
            ))}
          </div>
        ) : (
          <Empty icon={ListChecks} title="No job yet">
            <p>A job keeps the progress of a long command, so that it can go on after a stop:</p>
            <Command text="seedb crawl docs.example --job docs" />
          </Empty>
        )
      }
    </Await>
  );
}

/** @param {{job: Job, changed: () => void}} props */
function JobCard({ job, changed }) {
  const { name } = job;
  const [busy, run] = useAction(changed);
  const [question, setQuestion] = useState("");
  const stop = useShared(retries).get(name);
  const idle = !stop && job.status !== "running";
  const actions = (
    <>
      <Badge tone={TONES[job.status]}>{job.status}</Badge>
      {stop && (
        <Button icon={CircleStop} label={`Stop ${name}`} onClick={stop}>
          Stop
        </Button>
      )}
      {idle && job.failed + job.waiting > 0 && (
        <Button
          icon={RotateCw}
          label={`${job.failed ? "Retry" : "Continue"} ${name}`}
          onClick={() => retry(name, false)}
        >
          {job.failed ? "Retry" : "Continue"}
        </Button>
      )}
      {idle && job.unknown > 0 && (
        <Button label={`Retry unknown too, in ${name}`} onClick={() => setQuestion("unknown")}>
          Retry unknown too
        </Button>
      )}
      {idle && (
        <Button
          kind="quiet"
          icon={Trash2}
          label={`Delete ${name}`}
          busy={busy}
          onClick={() => setQuestion("delete")}
        />
      )}
    </>
  );
  return (
    <Card title={name} actions={actions}>
      <div class="padded stack">
        <p>
          <code>{job.command}</code>{" "}
          <small>
            {[moment(job.created), job.workers && count(job.workers, "worker")].filter(Boolean).join(" · ")}
          </small>
        </p>
        <div class="progress" aria-hidden="true">
          {STATES.map(
            (state) => job[state] > 0 && <span key={state} class={state} style={{ flexGrow: job[state] }} />,
          )}
        </div>
        <ul class="legend">
          {tally(job).map((text) => (
            <li key={text} class={text.split(" ")[1]}>
              {text}
            </li>
          ))}
        </ul>
      </div>
      {job.failed + job.unknown > 0 && <Failures job={job} />}
      {question === "unknown" && (
        <Confirm
          title={`Run ${count(job.unknown, "unknown item")} again?`}
          text="They may have written already, and would then do so twice. Check the site first."
          verb="Run them again"
          onConfirm={() => retry(name, true)}
          onClose={() => setQuestion("")}
        />
      )}
      {question === "delete" && (
        <Confirm
          title={`Delete the job ${name}?`}
          text="Its progress and stored records are deleted for good."
          verb="Delete"
          onConfirm={() => run(() => command("job rm", { name }).done)}
          onClose={() => setQuestion("")}
        />
      )}
    </Card>
  );
}

/** @param {{job: Job}} props */
function Failures({ job: { name, failed, unknown, status } }) {
  const load = () => command("job show", { name, limit: SHOWN_FAILURES }).done;
  const loaded = useLoad(load, [], [failed, unknown, status]);
  return (
    <Await loaded={loaded}>
      {(/** @type {{failures: any[]}} */ { failures }) => (
        <div class="failures">
          <Table
            label={`Failures of ${name}`}
            rows={failures}
            columns={[
              ["Item", (one) => one.item],
              [
                "Status",
                (one) => <Badge tone={one.status === "failed" ? "bad" : "warn"}>{one.status}</Badge>,
              ],
              ["Input", (one) => (typeof one.input === "string" ? one.input : JSON.stringify(one.input))],
              ["Error", (one) => `${one.error.code}: ${one.error.message}`],
            ]}
          />
          {failures.length === SHOWN_FAILURES && (
            <p class="faint padded">
              For all of them: <code>seedb job show {name} --limit 0</code>
            </p>
          )}
        </div>
      )}
    </Await>
  );
}
