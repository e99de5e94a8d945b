import { casesOf, MOMENT, TIME } from "../kit.jsx";
import { CITIES, CITY, COLOURS, load, react, show, TAGS } from "../page.jsx";

const kit = casesOf(async (initial, name, props) => {
  await load("@progress/kendo-theme-default/dist/all.css");
  const { [name]: Widget } = {
    ...(await import("@progress/kendo-react-dateinputs")),
    ...(await import("@progress/kendo-react-dropdowns")),
  };
  return react(initial, (value, set) => <Widget value={value} onChange={(to) => set(to.value)} {...props} />);
});

show({
  "kendo-react/moment": kit(MOMENT, null, "DateTimePicker"),
  "kendo-react/time": kit(TIME, null, "TimePicker"),
  "kendo-react/search": kit(CITY, "City 61", "ComboBox", { data: CITIES }),
  "kendo-react/created": kit(TAGS, [], "MultiSelect", { data: COLOURS, allowCustom: true }),
});
