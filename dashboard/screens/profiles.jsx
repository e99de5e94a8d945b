// The list of profiles, with what can be done to one or several.

import { CircleStop, Eraser, Pencil, Play, Plus, Trash2, UserRound } from "lucide-preact";
import { useState } from "preact/hooks";
import { Await, Badge, Button, Card, Empty } from "../components/basics.jsx";
import { Confirm } from "../components/dialog.jsx";
import { toast } from "../components/toasts.jsx";
import { useLoad } from "../hooks.js";
import { command, records } from "../socket.js";
import { ProfileForm } from "./profile_form.jsx";

/** @typedef {import("./profile_form.jsx").Profile} Profile */

/** @type {Record<string, {verb: string, text: string}>} */
const QUESTIONS = {
  "browser close": { verb: "Stop", text: "Agents have tabs there, which will close. The logins stay." },
  "profile clear": { verb: "Clear", text: "Logins and browsing data are wiped for good. The settings stay." },
  "profile delete": { verb: "Delete", text: "Logins, browsing data and settings are deleted for good." },
};

/** @param {{browsers: import("./browsers.jsx").Browser[]}} props */
export function Profiles({ browsers }) {
  /** @type {import("../hooks.js").Loaded<Profile[]>} */
  const loaded = useLoad(() => records("profile list"), ["browser", "command"]);
  const [ticked, setTicked] = useState(/** @type {string[]} */ ([]));
  const [busy, setBusy] = useState(/** @type {string[]} */ ([]));
  const [withWindow, setWithWindow] = useState(false);
  const [editing, setEditing] = useState(/** @type {Profile | "new" | null} */ (null));
  const [question, setQuestion] = useState(/** @type {{what: string, names: string[]} | null} */ (null));
  const profiles = loaded.value ?? [];
  const chosen = profiles.filter(({ name }) => ticked.includes(name));

  /**
   * @param {string} what A command that takes a profile's name.
   * @param {string[]} names
   * @param {object} [options]
   */
  function forEach(what, names, options) {
    setBusy((others) => [...others, ...names]);
    for (const name of names) {
      command(what, { name, ...options }, { note: toast })
        .done.then((result) => result.message && toast(result.message), toast)
        .finally(() => {
          setBusy((all) => all.filter((one) => one !== name));
          loaded.reload();
        });
    }
  }

  /** @param {string[]} names */
  const start = (names) => forEach("browser launch", names, { headless: !withWindow });

  /** @param {string[]} names */
  async function stop(names) {
    const tabs = await records("live tabs").catch(() => null);
    if (tabs?.every((tab) => !names.includes(tab.browser))) forEach("browser close", names);
    else setQuestion({ what: "browser close", names });
  }

  /** @param {boolean} running */
  const chosenNames = (running) => chosen.filter((one) => one.running === running).map((one) => one.name);
  const add = (
    <Button kind="primary" icon={Plus} onClick={() => setEditing("new")}>
      New profile
    </Button>
  );
  return (
    <Card title="Profiles" actions={add}>
      <Await loaded={loaded}>
        {() =>
          profiles.length ? (
            <div class="toolbar">
              <label class="tick grow">
                <input
                  type="checkbox"
                  checked={chosen.length === profiles.length}
                  onChange={(event) =>
                    setTicked(event.currentTarget.checked ? profiles.map(({ name }) => name) : [])
                  }
                />
                Select all
              </label>
              <label class="tick">
                <input type="checkbox" checked={withWindow} onChange={() => setWithWindow(!withWindow)} />
                Start with a window
              </label>
              <Button icon={Play} off={!chosenNames(false).length} onClick={() => start(chosenNames(false))}>
                Start selected
              </Button>
              <Button
                icon={CircleStop}
                off={!chosenNames(true).length}
                onClick={() => stop(chosenNames(true))}
              >
                Stop selected
              </Button>
            </div>
          ) : (
            <Empty icon={UserRound} title="No profile yet" level={3}>
              <p>Make one for each account that agents should keep apart.</p>
            </Empty>
          )
        }
      </Await>
      <ul class="rows">
        {profiles.map((profile) => {
          const { name, running } = profile;
          const browser = browsers.find((one) => one.name === name);
          const stopFirst = running ? " (stop it first)" : "";
          const toggle = () =>
            setTicked(ticked.includes(name) ? ticked.filter((one) => one !== name) : [...ticked, name]);
          return (
            <li key={name}>
              <input
                type="checkbox"
                aria-label={`Select ${name}`}
                checked={ticked.includes(name)}
                onChange={toggle}
              />
              <div class="grow">
                <p>
                  <strong>{name}</strong>{" "}
                  <Badge tone={running ? "good" : "plain"}>{running ? "running" : "stopped"}</Badge>
                </p>
                <small>{summary(profile, browser)}</small>
              </div>
              <div class="actions">
                <Button
                  icon={running ? CircleStop : Play}
                  label={`${running ? "Stop" : "Start"} ${name}`}
                  busy={busy.includes(name)}
                  onClick={() => (running ? stop : start)([name])}
                >
                  {running ? "Stop" : "Start"}
                </Button>
                <Button
                  kind="quiet"
                  icon={Pencil}
                  label={`Edit ${name}`}
                  onClick={() => setEditing(profile)}
                />
                <Button
                  kind="quiet"
                  icon={Eraser}
                  label={`Clear ${name}${stopFirst}`}
                  off={running}
                  onClick={() => setQuestion({ what: "profile clear", names: [name] })}
                />
                <Button
                  kind="quiet"
                  icon={Trash2}
                  label={`Delete ${name}${stopFirst}`}
                  off={running}
                  onClick={() => setQuestion({ what: "profile delete", names: [name] })}
                />
              </div>
            </li>
          );
        })}
      </ul>
      {editing && (
        <ProfileForm
          profile={editing === "new" ? undefined : editing}
          onSaved={loaded.reload}
          onClose={() => setEditing(null)}
        />
      )}
      {question && (
        <Confirm
          {...QUESTIONS[question.what]}
          title={`${QUESTIONS[question.what].verb} ${question.names.join(", ")}?`}
          onConfirm={() =>
            forEach(question.what, question.names, question.what === "browser close" ? {} : { yes: true })
          }
          onClose={() => setQuestion(null)}
        />
      )}
    </Card>
  );
}

/**
 * @param {Profile} profile
 * @param {import("./browsers.jsx").Browser} [browser]
 */
function summary(profile, browser) {
  const process = browser ? [browser.headless ? "headless" : "with a window", `pid ${browser.pid}`] : [];
  const { proxy, locale, timezone, viewport, geolocation, user_agent, extensions, args } = profile;
  const settings = [proxy, locale, timezone, viewport, geolocation, user_agent, ...extensions, ...args];
  return [...process, ...settings].filter(Boolean).join(" · ") || "Default settings";
}
