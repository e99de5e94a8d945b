// One run in the console, and what it gave.

import { Download } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Badge, Button, Card, Code, CopyButton, Problem } from "../components/basics.jsx";
import { Table } from "../components/table.jsx";
import { useAction } from "../hooks.js";
import { call } from "../socket.js";
import { count, save } from "../text.js";

/**
 * @typedef {import("../socket.js").Fault} Fault
 * @typedef {object} Run
 * @property {boolean} running
 * @property {{line: string, cells: Map<string, string>}[]} rows
 * @property {Set<string>} columns
 * @property {string[]} notes
 * @property {Fault[]} failures Of single records, after which it went on.
 * @property {string} [progress]
 * @property {{text?: string, json?: string, picture?: string}} [result]
 * @property {Fault} [fault]
 * @property {boolean} [stopped]
 * @property {number} [seconds]
 */

const SHOWN_REMARKS = 20;
const REDRAW_MS = 100;

export function useRun() {
  const [run, setRun] = useState(/** @type {Run | null} */ (null));
  const stop = useRef(() => {});
  useEffect(() => () => stop.current(), []);

  /** @param {object} params */
  function start(params) {
    /** @type {Run} */
    const now = { running: true, rows: [], columns: new Set(), notes: [], failures: [] };
    const began = performance.now();
    const redraw = setInterval(() => setRun({ ...now }), REDRAW_MS);
    const running = call("run", params, {
      record({ line, cells }) {
        now.rows.push({ line, cells: new Map(cells) });
        for (const [name] of cells) now.columns.add(name);
      },
      note: (text) => now.notes.push(text),
      failure: ({ error }) => now.failures.push(error),
      progress({ done, total, text }) {
        now.progress = `${done} of ${total ?? "?"} ${text}`;
      },
    });
    /** @param {Partial<Run>} outcome */
    function end(outcome) {
      clearInterval(redraw);
      running.cancel();
      setRun({ ...now, ...outcome, running: false, seconds: (performance.now() - began) / 1000 });
    }
    running.done.then(
      (result) => end({ result }),
      (fault) => end({ fault }),
    );
    stop.current = () => end({ stopped: true });
    setRun({ ...now });
  }
  return { run, start, stop: () => stop.current() };
}

/** @param {{run: Run}} props */
function Status({ run }) {
  if (run.running) return <Badge tone="info">{run.progress ?? "running"}</Badge>;
  if (run.stopped) return <Badge tone="warn">stopped; it may have acted</Badge>;
  if (run.fault) return <Badge tone="bad">{run.rows.length ? "incomplete" : "failed"}</Badge>;
  if (run.failures.length) return <Badge tone="warn">{count(run.failures.length, "failure")}</Badge>;
  return <Badge tone="good">done in {run.seconds?.toFixed(2)} s</Badge>;
}

/** @param {{run: Run, name: string}} props */
export function RunResult({ run, name }) {
  const { rows, result, running } = run;
  const [asJson, setAsJson] = useState(false);
  const [saving, attempt] = useAction();
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => {
    if (!running) holder.current?.scrollIntoView({ block: "nearest" });
  }, [running]);

  const lines = () => rows.map((row) => row.line);
  const json = asJson ? (result?.json ?? lines().join("\n")) : "";
  const saveCsv = async () => save(`${name}.csv`, await call("csv", { lines: lines() }).done);
  const actions = (
    <>
      <span role="status">
        <Status run={run} /> {!!rows.length && <span class="faint">{count(rows.length, "record")}</span>}
      </span>
      <label class="tick">
        <input type="checkbox" checked={asJson} onChange={() => setAsJson(!asJson)} /> JSON
      </label>
      {(json || (!rows.length && result?.text)) && (
        <CopyButton text={json || result?.text || ""} label="Copy the result" />
      )}
      {!!rows.length && (
        <Button icon={Download} busy={saving} off={running} onClick={() => attempt(saveCsv)}>
          Save as CSV
        </Button>
      )}
    </>
  );
  const unshown = [run.notes, run.failures].reduce(
    (sum, all) => sum + Math.max(0, all.length - SHOWN_REMARKS),
    0,
  );
  return (
    <div ref={holder} class="result">
      <Card title="Result" actions={actions}>
        <div class="padded stack remarks">
          {[run.fault ?? [], run.failures.slice(0, SHOWN_REMARKS)].flat().map((fault, index) => (
            <Problem key={index} fault={fault} />
          ))}
          {!!run.notes.length && <p class="notice">{run.notes.slice(-SHOWN_REMARKS).join("\n")}</p>}
          {!!unshown && <p class="faint">{count(unshown, "more message")} left out.</p>}
          {result && !rows.length && !result.text && <p class="faint">It gave nothing.</p>}
          {result?.picture && <img src={result.picture} alt="The screenshot" />}
        </div>
        {json ? (
          <Code label="The result as JSON" text={json} />
        ) : rows.length ? (
          <Table
            label="Records"
            rows={rows}
            columns={[...run.columns].map((column) => [
              column,
              (/** @type {Run["rows"][0]} */ row) => <div class="cell">{row.cells.get(column)}</div>,
            ])}
          />
        ) : (
          result?.text && <Code label="The result as text" text={result.text} />
        )}
      </Card>
    </div>
  );
}
