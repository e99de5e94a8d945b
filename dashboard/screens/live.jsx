// Every agent's tabs as a grid of live pictures.

import { Bot, MonitorPlay, UserRound } from "lucide-preact";
import { Await, Badge, Command, Empty, Heading, Outcome } from "../components/basics.jsx";
import { LivePicture } from "../components/picture.jsx";
import { useLoad, usePolling } from "../hooks.js";
import { href } from "../route.js";
import { commands } from "../session.js";
import { useShared } from "../shared.js";
import { records } from "../socket.js";
import { count, shortAddress } from "../text.js";
import { isPaused, PauseButton } from "./pausing.jsx";
import { TabView } from "./tab_view.jsx";

/**
 * @typedef {object} Tab
 * @property {string} tab
 * @property {string} url
 * @property {string} title
 * @property {string} browser
 * @property {string} owner
 * @property {string[]} agents
 * @property {string | null} opener
 * @property {boolean} paused
 * @property {boolean} taken_over
 * @property {boolean} wants_login `seedb login` waits until the user has handed it back.
 * @typedef {{tabs: Tab[], pauses: import("./pausing.jsx").Pause[]}} Scene
 */

const NOT_AGENTS = new Map([
  ["user", "Yours"],
  ["seedb", "Reading and site functions"],
]);

/** @returns {Promise<Scene>} */
async function scene() {
  const [tabs, pauses] = await Promise.all([records("live tabs"), records("paused")]);
  return { tabs, pauses };
}

/** @param {{path: string[]}} props */
export function Live({ path: [id] }) {
  const loaded = useLoad(scene, ["tab", "pause", "browser"]);
  // For the titles.
  usePolling(loaded);
  return (
    <Await loaded={loaded}>
      {(value) => (id ? <TabView key={id} id={id} {...value} /> : <Grid {...value} />)}
    </Await>
  );
}

/** @param {Scene} props */
function Grid({ tabs, pauses }) {
  const groups = Map.groupBy(
    tabs.toSorted((a, b) => +b.wants_login - +a.wants_login),
    (tab) => tab.agents[0] ?? tab.owner,
  );
  const agents = new Set(tabs.flatMap((tab) => tab.agents));
  // An agent with no tab can be paused too, and must be there to be resumed.
  for (const { agent } of pauses) if (agent !== "*" && !groups.has(agent)) groups.set(agent, []);
  const about = tabs.length
    ? `${count(agents.size, "agent")} in ${count(tabs.length, "tab")}`
    : "What agents see";
  return (
    <>
      <Heading title="Live" about={about}>
        <PauseButton pauses={pauses} />
      </Heading>
      {!groups.size && (
        <Empty icon={MonitorPlay} title="No agent has a tab open">
          <p>Each tab shows here as soon as an agent opens it. To try it:</p>
          <Command text="seedb open example.com" />
        </Empty>
      )}
      <div class="agents">
        {[...groups].map(([agent, own]) => (
          <section key={agent} class="agent" aria-label={agent} style={{ "--tabs": Math.max(own.length, 1) }}>
            <header>
              {NOT_AGENTS.has(agent) ? <UserRound aria-hidden="true" /> : <Bot aria-hidden="true" />}
              <h2>{NOT_AGENTS.get(agent) ?? agent}</h2>
              {!NOT_AGENTS.has(agent) && isPaused(pauses, agent) && <Badge tone="warn">paused</Badge>}
              {!NOT_AGENTS.has(agent) && <PauseButton pauses={pauses} agent={agent} brief />}
            </header>
            <ul class="tiles">
              {own.map((tab) => (
                <Tile key={tab.tab} tab={tab} />
              ))}
            </ul>
            {!own.length && <p class="faint">It has no tab of its own.</p>}
          </section>
        ))}
      </div>
    </>
  );
}

/** @param {{tab: Tab}} props */
function Tile({ tab }) {
  return (
    <li class="tile">
      <LivePicture tab={tab.tab} label={`Picture of ${tab.tab}`} small />
      <div class="caption">
        <a href={href("live", tab.tab)} class="clip">
          {tab.title || "Untitled"}
        </a>
        <span class="faint">{tab.tab}</span>
        <span class="faint clip">{shortAddress(tab.url)}</span>
        <span class="faint">{tab.browser}</span>
      </div>
      <LastCommand tab={tab} />
    </li>
  );
}

/** @param {{tab: Tab}} props */
function LastCommand({ tab }) {
  const last = useShared(commands).findLast((one) => one.tab === tab.tab);
  if (tab.wants_login && !tab.taken_over) {
    return (
      <p class="last-command">
        <Badge tone="warn">waits for you to log in</Badge>
      </p>
    );
  }
  return (
    <p class="last-command">
      <span class="clip">
        {last ? <code>{last.command}</code> : <span class="faint">Idle</span>} {last?.details?.join(", ")}
      </span>
      {tab.taken_over && <Badge tone="info">taken over</Badge>}
      {last && !tab.taken_over && <Outcome outcome={last.outcome} />}
    </p>
  );
}
