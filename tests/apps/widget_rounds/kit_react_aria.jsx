import { casesOf, MOMENT, STAY, TIME } from "./kit.jsx";
import { AMOUNT, react, show } from "./page.jsx";

const kit = casesOf(async (initial, draw) => {
  const parts = await import("react-aria-components");
  return react(initial, (value, set) => draw(parts, { "aria-label": "Order", value, onChange: set }));
});
const segments = ({ DateInput, DateSegment }, slot) => (
  <DateInput slot={slot} style={{ display: "flex" }}>
    {(part) => <DateSegment segment={part} />}
  </DateInput>
);
const spelled = (value) =>
  String(value)
    .replace("T", " ")
    .replace(/(:\d\d):\d\d$/, "$1");

show({
  "react-aria/moment": kit({ ...MOMENT, read: spelled }, null, (aria, bound) => (
    <aria.DateField granularity="minute" {...bound}>
      {segments(aria)}
    </aria.DateField>
  )),
  "react-aria/time": kit({ ...TIME, read: spelled }, null, (aria, bound) => (
    <aria.TimeField {...bound}>{segments(aria)}</aria.TimeField>
  )),
  "react-aria/stay": kit(
    { ...STAY, read: (ends) => [ends?.start, ends?.end].map(String) },
    null,
    (aria, bound) => (
      <aria.DateRangePicker {...bound}>
        <aria.Group style={{ display: "flex", gap: 20 }}>
          {segments(aria, "start")}
          {segments(aria, "end")}
        </aria.Group>
      </aria.DateRangePicker>
    ),
  ),
  "react-aria/amount": kit(AMOUNT, 5, ({ Input, NumberField }, bound) => (
    <NumberField formatOptions={{ style: "currency", currency: "USD" }} {...bound}>
      <Input />
    </NumberField>
  )),
});
