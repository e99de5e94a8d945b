// What agents have asked to do, each with a picture of its page.

import { Check, ShieldCheck, X } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { Await, Badge, Button, Card, Empty, Facts, Heading } from "../components/basics.jsx";
import { Picture } from "../components/picture.jsx";
import { Table } from "../components/table.jsx";
import { toast } from "../components/toasts.jsx";
import { useAction, useLoad } from "../hooks.js";
import { asUser } from "../rights.jsx";
import { href } from "../route.js";
import { Shared } from "../shared.js";
import { call, command, records } from "../socket.js";
import { visible } from "../text.js";

/**
 * @typedef {object} Approval
 * @property {string} id
 * @property {"pending" | "approved" | "denied"} status
 * @property {string} agent
 * @property {string | null} browser
 * @property {string | null} tab
 * @property {string[]} sites
 * @property {string | null} page
 * @property {string} command
 * @property {[string, string][]} arguments Each value as JSON.
 * @property {string[]} details
 */

// When one approval goes, the next moves under the pointer. A click that soon was meant for the first.
const STILL_MS = 600;

/** @returns {import("../hooks.js").Loaded<Approval[]>} */
const useApprovals = () => useLoad(() => call("approvals").done, ["approval"]);

/** @param {Approval} approval */
const isPending = (approval) => approval.status === "pending";

/** For the window's title, which shows while the person is elsewhere. */
export const pendingCount = new Shared(0);

export function PendingCount() {
  const pending = useApprovals().value?.filter(isPending).length ?? 0;
  useEffect(() => {
    pendingCount.set(pending);
    return () => pendingCount.set(0);
  }, [pending]);
  return pending ? <span class="count">{pending}</span> : null;
}

export function Approvals() {
  const loaded = useApprovals();
  return (
    <>
      <Heading
        title="Approvals"
        about="An approval is for one command with exactly these inputs, and works once."
      />
      <Await loaded={loaded}>
        {(all) => (
          <div class="stack">
            {all.filter(isPending).map((approval, index) => (
              <Pending key={approval.id} approval={approval} index={index} />
            ))}
            {!all.some(isPending) && <Nothing />}
            {!all.every(isPending) && <Decided approvals={all.filter((one) => !isPending(one))} />}
          </div>
        )}
      </Await>
    </>
  );
}

function Nothing() {
  const rules = useLoad(() => records("policy show")).value;
  const asking = rules?.filter((one) => one.rule === "ask").map((one) => one.site);
  const about = useLoad(() => call("about").done).value;
  return (
    <Empty icon={ShieldCheck} title="No agent is waiting for you">
      {!!asking?.length && <p>Agents must ask before they change anything on {asking.join(", ")}.</p>}
      {asking?.length === 0 && (
        <>
          <p>
            To have agents ask before they act on a site, name it in <code>{about?.policy}</code>:
          </p>
          <pre class="command">{'[sites]\n"shop.example" = "ask"'}</pre>
        </>
      )}
    </Empty>
  );
}

/** @param {{approval: Approval, index: number}} props */
function Pending({ approval, index }) {
  const { id, agent, tab } = approval;
  const [busy, run] = useAction();
  const picture = useLoad(() => command("live approval", { id }).done);
  const placed = useMemo(() => performance.now(), [index]);

  /** @param {string} verb */
  const decide = (verb) => run(async () => toast((await command(`approvals ${verb}`, { id }).done).message));
  function approve() {
    if (performance.now() - placed < STILL_MS) toast("The list has just changed. Check it, and press again.");
    else asUser(`approve ${id}`, () => decide("approve"));
  }

  const unseen = picture.fault && { jpeg: "", width: 0, height: 0, withheld: picture.fault.message };
  return (
    <article class="card approval" aria-label={id}>
      <div class="wish">
        <h2>
          {visible(agent)} wants to <code>{approval.command}</code>
          {!!approval.sites.length && ` on ${approval.sites.join(", ")}`}
        </h2>
        {!!approval.details.length && (
          <ul class="details">
            {approval.details.map((line) => (
              <li key={line}>{visible(line)}</li>
            ))}
          </ul>
        )}
        <Facts
          of={approval.arguments.map(([name, json]) => [name, <code key={name}>{visible(json)}</code>])}
        />
        <Facts
          of={[
            ["Page", approval.page],
            ["Tab", tab && <a href={href("live", tab)}>Watch {tab}</a>],
            ["Browser", approval.browser],
            ["Approval", id],
          ]}
        />
        <div class="actions">
          <Button kind="primary" icon={Check} label={`Approve ${id}`} off={busy} onClick={approve}>
            Approve
          </Button>
          <Button icon={X} label={`Deny ${id}`} off={busy} onClick={() => decide("deny")}>
            Deny
          </Button>
        </div>
      </div>
      <Picture frame={picture.value ?? unseen} label={`The page of ${id}`} />
    </article>
  );
}

/** @param {{approvals: Approval[]}} props */
function Decided({ approvals }) {
  return (
    <Card title="Decided">
      <Table
        label="Decided approvals"
        rows={approvals}
        columns={[
          ["Approval", (one) => <code>{one.id}</code>],
          ["Agent", (one) => one.agent],
          ["Command", (one) => visible([one.command, ...one.details.slice(0, 1)].join(" "))],
          ["Site", (one) => one.sites.join(", ")],
          [
            "Decision",
            (one) =>
              one.status === "approved" ? (
                <Badge tone="good">approved, not yet used</Badge>
              ) : (
                <Badge tone="bad">denied</Badge>
              ),
          ],
        ]}
      />
    </Card>
  );
}
