// Every MCP tool and site function, to run by hand.

import { CircleStop, Play, SquareTerminal } from "lucide-preact";
import { useState } from "preact/hooks";
import { Await, Badge, Button, Card, Empty, Field, Heading, Prose } from "../components/basics.jsx";
import { useLoad } from "../hooks.js";
import { href } from "../route.js";
import { call } from "../socket.js";
import { count } from "../text.js";
import { RunResult, useRun } from "./run_result.jsx";
import { SchemaForm } from "./schema_form.jsx";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} [site] Only a site function has one.
 * @property {string} description
 * @property {string[]} [examples]
 * @property {import("./schema_form.jsx").Schema} inputSchema
 * @property {{readOnlyHint?: boolean, destructiveHint: boolean}} annotations
 */

const TOOLS = "tools";

/** @param {Tool} tool */
const groupOf = (tool) => tool.site ?? TOOLS;

/** @param {{path: string[]}} props */
export function Console({ path: [group, name] }) {
  /** @type {import("../hooks.js").Loaded<Tool[]>} */
  const loaded = useLoad(() => call("catalogue").done);
  return (
    <>
      <Heading
        title="Console"
        about="Run a tool or a site function as an agent would. The policy holds here too."
      />
      <Await loaded={loaded}>
        {(tools) => {
          const chosen = tools.find((tool) => groupOf(tool) === group && tool.name === name);
          return (
            <div class="split">
              <Chooser tools={tools} chosen={chosen} />
              {chosen ? (
                <Runner key={`${group} ${name}`} tool={chosen} />
              ) : (
                <Empty icon={SquareTerminal} title={name ? `There is no ${name}` : "Choose what to run"}>
                  <p>
                    To begin, <a href={href("console", TOOLS, "read")}>read a page</a> or{" "}
                    <a href={href("console", TOOLS, "tab_list")}>list the tabs</a>.
                  </p>
                </Empty>
              )}
            </div>
          );
        }}
      </Await>
    </>
  );
}

/** @param {{tools: Tool[], chosen?: Tool}} props */
function Chooser({ tools, chosen }) {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(" ").filter(Boolean);
  /** @param {(tool: Tool) => string} text */
  const matching = (text) =>
    tools.filter((tool) => words.every((word) => text(tool).toLowerCase().includes(word)));
  const byName = matching((tool) => `${groupOf(tool)} ${tool.name}`);
  const found = byName.length ? byName : matching((tool) => `${groupOf(tool)} ${tool.description}`);
  return (
    <nav class="card choices" aria-label="Tools and functions">
      <input
        type="search"
        aria-label="Search tools and functions"
        placeholder="Search"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {!found.length && <p class="faint padded">Nothing matches.</p>}
      {[...Map.groupBy(found, groupOf)].map(([group, members]) => (
        <details key={group} open={!!words.length || (!!chosen && group === groupOf(chosen))}>
          <summary>
            {group === TOOLS ? "MCP tools" : group} <small>{members.length}</small>
          </summary>
          {members.map((tool) => (
            <a
              key={tool.name}
              href={href("console", group, tool.name)}
              aria-current={tool === chosen || undefined}
            >
              <code>{tool.name}</code>
            </a>
          ))}
        </details>
      ))}
    </nav>
  );
}

/** @param {{tool: Tool}} props */
function Runner({ tool }) {
  // The JSON box is what is sent. The form shows the last of it that could be read.
  const [json, setJson] = useState("{}");
  const [values, setValues] = useState({});
  const [mistake, setMistake] = useState("");
  const { run, start, stop } = useRun();
  const title = [tool.site, tool.name].filter(Boolean).join(" ");
  const fields = Object.keys(tool.inputSchema.properties).length;

  /** @param {string} text */
  function editJson(text) {
    setJson(text);
    try {
      const parsed = JSON.parse(text, keepLongNumbers);
      if (parsed?.constructor !== Object) throw new Error("it must be an object");
      setValues(parsed);
      setMistake("");
    } catch (error) {
      setMistake(`Not valid: ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    start({ name: tool.name, site: tool.site, arguments: json });
  }

  const { readOnlyHint, destructiveHint } = tool.annotations;
  const badge = destructiveHint ? (
    <Badge tone="warn">may change things</Badge>
  ) : (
    readOnlyHint && <Badge>read-only</Badge>
  );
  return (
    <div class="stack">
      <Card title={title} actions={badge}>
        <form class="padded stack" onSubmit={submit} autocomplete="off" noValidate>
          <p>
            <Prose text={tool.description} />
          </p>
          {!!tool.examples?.length && (
            <p class="faint">
              For example: <code>{tool.examples[0]}</code>
            </p>
          )}
          <div class="arguments">
            <fieldset disabled={!!mistake} aria-label={count(fields, "argument")}>
              <SchemaForm
                schema={tool.inputSchema}
                values={values}
                onChange={(changed) => editJson(JSON.stringify(changed, null, 2))}
              />
            </fieldset>
            <div class="json stack">
              <Field label="As JSON" help={mistake}>
                {(props) => (
                  <textarea
                    {...props}
                    rows={8}
                    spellcheck={false}
                    aria-invalid={!!mistake}
                    value={json}
                    onInput={(event) => editJson(event.currentTarget.value)}
                  />
                )}
              </Field>
              <div class="actions">
                <Button kind="primary" icon={Play} submit busy={run?.running} off={!!mistake}>
                  Run
                </Button>
                {run?.running && (
                  <Button icon={CircleStop} onClick={stop}>
                    Stop
                  </Button>
                )}
              </div>
            </div>
          </div>
        </form>
      </Card>
      {run && <RunResult run={run} name={title.replace(" ", "-")} />}
    </div>
  );
}

/**
 * A reviver that keeps a long id as its digits, which a number would round.
 * @param {string} _
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepLongNumbers(_, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
}
