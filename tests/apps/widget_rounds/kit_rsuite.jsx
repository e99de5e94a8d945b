import { casesOf, DATA, FOUR_STARS, MOMENT, MONTH, PLACE, STAY, THREE_COLOURS, TIME, TOWN } from "./kit.jsx";
import { AMOUNT, CITY, FAR_CITY, load, react, show, TAGS } from "./page.jsx";

const kit = casesOf(async (initial, name, props) => {
  await load("rsuite/dist/rsuite.css");
  const { [name]: Widget } = await import("rsuite");
  return react(initial, (value, set) => <Widget value={value} onChange={set} {...props} />);
});

show({
  "rsuite/virtual": kit(FAR_CITY, "City 1", "SelectPicker", { data: DATA.cities, virtualized: true }),
  "rsuite/typed": kit(CITY, "City 1", "InputPicker", { data: DATA.cities }),
  "rsuite/chips": kit(THREE_COLOURS, [], "TagPicker", { data: DATA.colours, block: true }),
  "rsuite/tags": kit(TAGS, [], "TagInput", { block: true }),
  "rsuite/cascader": kit(PLACE, null, "Cascader", { data: DATA.places }),
  "rsuite/tree-select": kit(TOWN, null, "TreePicker", { data: DATA.places }),
  "rsuite/moment": kit(MOMENT, null, "DatePicker", { format: "yyyy-MM-dd HH:mm" }),
  "rsuite/month": kit(MONTH, null, "DatePicker", { format: "yyyy-MM" }),
  "rsuite/stay": kit(STAY, null, "DateRangePicker"),
  "rsuite/time": kit(TIME, null, "DatePicker", { format: "HH:mm" }),
  "rsuite/amount": kit({ ...AMOUNT, read: Number }, 5, "InputNumber"),
  "rsuite/stars": kit(FOUR_STARS, 0, "Rate"),
});
