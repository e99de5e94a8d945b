// Profiles, other browsers, and seedb's own state.

import { CircleAlert, CircleCheck, Stethoscope } from "lucide-preact";
import { useState } from "preact/hooks";
import { Await, Badge, Button, Card, Command, Facts, Heading, Prose } from "../components/basics.jsx";
import { Confirm } from "../components/dialog.jsx";
import { useAction, useLoad } from "../hooks.js";
import { call, command, records } from "../socket.js";
import { Profiles } from "./profiles.jsx";

/** @typedef {{name: string, kind: string, pid: number | null, headless: boolean}} Browser */

export function Browsers() {
  const browsers = useLoad(() => records("browser list"), ["browser"]);
  const remote = browsers.value?.filter((one) => one.kind === "remote") ?? [];
  return (
    <>
      <Heading
        title="Browsers and profiles"
        about="A profile keeps its own logins, in a Chrome of its own."
      />
      <div class="stack">
        <Profiles browsers={browsers.value ?? []} />
        {!!remote.length && <Remote browsers={remote} />}
        <div class="columns">
          <Extension />
          <Connection />
        </div>
        <Doctor />
      </div>
    </>
  );
}

/** @param {{browsers: Browser[]}} props */
function Remote({ browsers }) {
  const [busy, run] = useAction();
  const [leaving, setLeaving] = useState("");
  return (
    <Card title="Connected by address">
      <ul class="rows">
        {browsers.map(({ name }) => (
          <li key={name}>
            <strong class="grow">{name}</strong>
            <Button label={`Disconnect ${name}`} off={busy} onClick={() => setLeaving(name)}>
              Disconnect
            </Button>
          </li>
        ))}
      </ul>
      {leaving && (
        <Confirm
          title={`Disconnect ${leaving}?`}
          text="It goes on running, but agents lose its tabs and seedb forgets its address."
          verb="Disconnect"
          onConfirm={() => run(() => command("browser disconnect", { name: leaving }).done)}
          onClose={() => setLeaving("")}
        />
      )}
    </Card>
  );
}

function Extension() {
  const loaded = useLoad(() => command("extension status").done, ["browser", "command"]);
  const state = loaded.value;
  const badge = state?.connected.length ? (
    <Badge tone="good">connected</Badge>
  ) : (
    state && (
      <Badge tone={state.installed ? "warn" : "plain"}>
        not {state.installed ? "connected" : "installed"}
      </Badge>
    )
  );
  return (
    <Card title="Extension" actions={badge}>
      <div class="padded stack">
        <Await loaded={loaded}>
          {({ installed, path, known, connected }) => {
            if (!installed) {
              return (
                <>
                  <p>With the extension, agents use your own Chrome and its logins. This sets it up:</p>
                  <Command text="seedb extension install" />
                </>
              );
            }
            if (!known.length) {
              return (
                <>
                  <p>
                    Open <code>chrome://extensions</code>, turn on Developer mode, press Load unpacked, and
                    choose:
                  </p>
                  <Command text={path} />
                </>
              );
            }
            const away = known.filter((/** @type {string} */ name) => !connected.includes(name));
            return (
              <Facts
                of={[
                  ["Connected", connected.join(", ")],
                  ["Closed or off", away.join(", ")],
                  ["Folder", <code key="path">{path}</code>],
                ]}
              />
            );
          }}
        </Await>
      </div>
    </Card>
  );
}

function Connection() {
  const loaded = useLoad(() => call("about").done);
  return (
    <Card title="Connection">
      <div class="padded stack">
        <Await loaded={loaded}>
          {(about) => (
            <Facts
              of={[
                [
                  "Daemon",
                  about.daemon.running
                    ? `version ${about.daemon.version}, pid ${about.daemon.pid}`
                    : "stopped",
                ],
                ["Socket", <code key="socket">{about.address}</code>],
                ["Settings", <code key="settings">{about.config}</code>],
                ["State", <code key="state">{about.state}</code>],
              ]}
            />
          )}
        </Await>
        <p>To connect an agent's host by MCP:</p>
        <Command text='{"mcpServers": {"seedb": {"command": "seedb", "args": ["mcp"]}}}' />
      </div>
    </Card>
  );
}

function Doctor() {
  const [checks, setChecks] = useState(
    /** @type {{check: string, ok: boolean, message: string, fix?: string}[]} */ ([]),
  );
  const [busy, run] = useAction();
  function examine() {
    setChecks([]);
    return call("doctor", {}, { record: (check) => setChecks((earlier) => [...earlier, check]) }).done;
  }
  const button = (
    <Button icon={Stethoscope} busy={busy} onClick={() => run(examine)}>
      Run the checks
    </Button>
  );
  return (
    <Card title="Doctor" actions={button}>
      {!checks.length && (
        <p class="faint padded">
          It tries the settings, the policy, a browser, the proxies and the site modules. It may start a
          browser.
        </p>
      )}
      <ul class="rows checks" aria-live="polite">
        {checks.map(({ check, ok, message, fix }, index) => (
          <li key={index} class={ok ? "passed" : "failed"}>
            {ok ? (
              <CircleCheck role="img" aria-label="Fine" />
            ) : (
              <CircleAlert role="img" aria-label="Fault" />
            )}
            <strong>{check}</strong>
            <div class="grow">
              <p>
                <Prose text={message} />
              </p>
              {fix && (
                <p class="hint">
                  <Prose text={fix} />
                </p>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
