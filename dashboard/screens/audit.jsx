import { History, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { Await, Button, Empty, Field, Outcome } from "../components/basics.jsx";
import { Table } from "../components/table.jsx";
import { useLoad } from "../hooks.js";
import { records } from "../socket.js";
import { count, moment, shortAddress } from "../text.js";

const FIRST_LIMIT = 500;
const REFUSALS = ["DENIED", "NEEDS_APPROVAL", "PAUSED", "denied", "withheld"];
const SUCCESSES = ["done", "repeat", "approved"];

/** @type {Record<string, (outcome: string) => boolean>} */
const OUTCOMES = {
  Any: () => true,
  Done: (outcome) => SUCCESSES.includes(outcome),
  Refused: (outcome) => REFUSALS.includes(outcome),
  "Failed or unknown": (outcome) => !SUCCESSES.includes(outcome) && !REFUSALS.includes(outcome),
};

/** @param {{path: string[]}} _ */
export function Audit(_) {
  const [filter, setFilter] = useState({ by: "", site: "", outcome: "Any", text: "" });
  const [limit, setLimit] = useState(FIRST_LIMIT);
  const request = { by: filter.by.trim() || undefined, site: filter.site.trim() || undefined, limit };
  const loaded = useLoad(() => records("audit", request), ["command", "approval", "pause"], [request]);
  const entries = loaded.value ?? [];
  const wanted = filter.text.trim().toLowerCase();
  const rows = entries
    .filter((one) => OUTCOMES[filter.outcome](one.outcome))
    .filter((one) =>
      [one.command, one.outcome, one.url, one.tab, ...one.details].join(" ").toLowerCase().includes(wanted),
    )
    .reverse();
  const filtered = request.by || request.site || entries.length;

  /** @param {keyof typeof filter} key */
  const bound = (key) => ({
    value: filter[key],
    onInput: (/** @type {{currentTarget: {value: string}}} */ { currentTarget: { value } }) =>
      setFilter((others) => ({ ...others, [key]: value })),
  });
  return (
    <div class="card">
      <search class="toolbar filters">
        <Field label="Text">{(props) => <input {...props} {...bound("text")} type="search" />}</Field>
        <Field label="Agent">{(props) => <input {...props} {...bound("by")} list="agents" />}</Field>
        <Field label="Site">
          {(props) => <input {...props} {...bound("site")} placeholder="shop.example" />}
        </Field>
        <Field label="Outcome">
          {(props) => (
            <select {...props} {...bound("outcome")}>
              {Object.keys(OUTCOMES).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Field>
        <datalist id="agents">
          {[...new Set(entries.map((one) => one.agent))].map((agent) => (
            <option key={agent} value={agent} />
          ))}
        </datalist>
      </search>
      <Await loaded={loaded}>
        {() =>
          rows.length ? (
            <Entries rows={rows} />
          ) : (
            <Empty
              icon={filtered ? SearchX : History}
              title={filtered ? "Nothing matches" : "Nothing has happened yet"}
            >
              <p>The audit lists actions, navigations, refusals and approvals, and nothing that was typed.</p>
            </Empty>
          )
        }
      </Await>
      {entries.length === limit && (
        <div class="more">
          <span class="faint">Only the last {count(limit, "command")} were searched.</span>
          <Button onClick={() => setLimit(limit * 10)}>Load earlier ones</Button>
        </div>
      )}
    </div>
  );
}

/** @param {{rows: any[]}} props */
const Entries = ({ rows }) => (
  <Table
    label="The audit"
    rows={rows}
    columns={[
      [
        "Time",
        (one) => (
          <time dateTime={one.time} title={one.time}>
            {moment(one.time)}
          </time>
        ),
      ],
      ["Agent", (one) => one.agent],
      [
        "Command",
        (one) => (
          <>
            <code>{one.command}</code> {one.details.join(", ")}
          </>
        ),
      ],
      ["Outcome", (one) => <Outcome outcome={one.outcome} />],
      ["Page", (one) => one.url && shortAddress(one.url)],
      ["Tab", (one) => [one.tab, one.browser].filter(Boolean).join(" in ")],
    ]}
  />
);
