import {
  casesOf,
  DATA,
  FOUR_STARS,
  MOMENT,
  MONTH,
  PIN,
  PLACE,
  STAY,
  searched,
  THREE_COLOURS,
  TIME,
  TOWN,
} from "../kit.jsx";
import { CITY, FAR_CITY, labelled, react, show, TAGS } from "../page.jsx";

const kit = casesOf(async (initial, name, props) => {
  const parts = await import("antd");
  const Widget = name.split(".").reduce((owner, part) => owner[part], parts);
  return react(initial, (value, set) => (
    <Widget value={value} onChange={set} style={{ width: 320 }} {...props} />
  ));
});
const remote = casesOf(async () => {
  const { Select } = await import("antd");
  const state = react({}, ({ city, found = [] }, set) => (
    <Select
      showSearch
      filterOption={false}
      style={{ width: 320 }}
      value={city}
      options={labelled(found)}
      onChange={(city) => set({ city, found })}
      onSearch={async (text) => {
        const found = await searched(text);
        set((now) => ({ ...now, found }));
      }}
    />
  ));
  return () => state().city;
});

show({
  "antd/virtual": kit(FAR_CITY, "City 1", "Select", { options: DATA.cities }),
  "antd/remote": remote(CITY),
  "antd/collapsed": kit(THREE_COLOURS, [], "Select", {
    mode: "multiple",
    maxTagCount: 1,
    options: DATA.colours,
  }),
  "antd/created": kit(TAGS, [], "Select", { mode: "tags", options: DATA.colours }),
  "antd/cascader": kit({ ...PLACE, run: ["fill", "Peru / Lima"] }, [], "Cascader", { options: DATA.places }),
  "antd/tree-select": kit(TOWN, undefined, "TreeSelect", { treeData: DATA.places }),
  "antd/tree-ticks": kit({ run: ["select", "Talca", "Lima"], want: ["Talca", "Lima"] }, [], "TreeSelect", {
    treeData: DATA.places,
    treeCheckable: true,
  }),
  "antd/moment": kit(MOMENT, null, "DatePicker", { showTime: true }),
  "antd/month": kit(MONTH, null, "DatePicker", { picker: "month" }),
  "antd/stay": kit(STAY, null, "DatePicker.RangePicker"),
  "antd/time": kit(TIME, null, "TimePicker", { use12Hours: true, format: "h:mm a" }),
  "antd/pin": kit(PIN, "", "Input.OTP"),
  "antd/stars": kit(FOUR_STARS, 0, "Rate", { allowHalf: true }),
});
