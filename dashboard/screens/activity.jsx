// What agents did: the audit, traces and jobs.

import { Heading, Sections } from "../components/basics.jsx";
import { Audit } from "./audit.jsx";
import { Jobs } from "./jobs.jsx";
import { Traces } from "./traces.jsx";

/** @param {{path: string[]}} props */
export function Activity({ path: [part, ...rest] }) {
  const parts = { Audit, Traces, Jobs };
  const all = Object.entries(parts);
  const [title, View] = all.find(([name]) => name.toLowerCase() === part) ?? all[0];
  return (
    <>
      <Heading title="Activity" about="What agents did, recorded and still have to do." />
      <Sections
        label="Activity"
        under={["activity"]}
        titles={Object.keys(parts)}
        current={title.toLowerCase()}
      />
      <View path={rest} />
    </>
  );
}
