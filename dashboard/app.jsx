// The frame around every screen.

import "./base.css";
import "./components.css";
import "./screens.css";
import { Eye, Power, Unplug } from "lucide-preact";
import { render } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { Button, Command, Empty, Loading, Problem } from "./components/basics.jsx";
import { Toasts } from "./components/toasts.jsx";
import { RightsControl } from "./rights.jsx";
import { href, route } from "./route.js";
import { pendingCount } from "./screens/approvals.jsx";
import { SCREENS } from "./screens.js";
import { isInspector, link, listen, stayConnected } from "./session.js";
import { useShared } from "./shared.js";

const screens = SCREENS.filter(({ name }) => !isInspector || name === "console");

function App() {
  const [name, ...path] = useShared(route);
  const { state } = useShared(link);
  const screen = screens.find((one) => one.name === name) ?? screens[0];
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const pending = useShared(pendingCount);
  useEffect(() => {
    document.title = `${pending ? `(${pending}) ` : ""}${screen.title} · seedb`;
  }, [screen, pending]);
  useEffect(() => void scrollTo(0, 0), [screen, path[0]]);
  return (
    <>
      <header class="sidebar">
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <p class="brand">
          <Eye aria-hidden="true" /> seedb {isInspector && <span class="faint">inspector</span>}
        </p>
        <nav aria-label="Screens">
          {screens.map((one) => (
            <a key={one.name} href={href(one.name)} aria-current={one === screen ? "page" : undefined}>
              <one.icon aria-hidden="true" />
              <span>{one.title}</span>
              {one.Mark && state === "ready" && <one.Mark />}
            </a>
          ))}
        </nav>
        {!isInspector && state === "ready" && <RightsControl />}
      </header>
      <main ref={main} tabIndex={-1}>
        <Content key={screen.name} screen={screen} path={path} />
      </main>
      <Toasts />
    </>
  );
}

/** @param {{screen: import("./screens.js").Screen, path: string[]}} props */
function Content({ screen, path }) {
  const { state, fault } = useShared(link);
  const [crash, reset] = useErrorBoundary();
  if (state === "connecting") return <Loading />;
  if (state === "lost") {
    return (
      <Empty icon={Unplug} title="The server has stopped" level={1}>
        <p>Start it again, and open the new address that it prints.</p>
        <Command text={isInspector ? "seedb mcp --http 0" : "seedb dashboard"} />
      </Empty>
    );
  }
  if (state === "stopped") {
    return (
      <Empty icon={Power} title="The daemon has stopped" level={1}>
        <p>
          This page goes on as soon as a command starts it. If you have updated seedb, start a new dashboard.
        </p>
        <Button kind="primary" onClick={listen}>
          Start the daemon
        </Button>
      </Empty>
    );
  }
  if (crash) {
    return (
      <Problem fault={{ code: "INTERNAL", message: String(crash), hint: "please report it" }} retry={reset} />
    );
  }
  return (
    <>
      {fault && <Problem fault={{ ...fault, message: `this page is not live: ${fault.message}` }} />}
      <screen.View path={path} />
    </>
  );
}

render(<App />, document.body);
stayConnected();
