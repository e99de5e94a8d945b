import { casesOf, DATA, MOMENT, MONTH, STAY, TOWN } from "./kit.jsx";
import { CITIES, CITY, load, react, show } from "./page.jsx";

const kit = casesOf(async (initial, imported, name, props) => {
  await load("primereact/resources/themes/lara-light-blue/theme.css");
  const { [name]: Widget } = await imported();
  return react(initial, (value, set) => <Widget value={value} onChange={(to) => set(to.value)} {...props} />);
});
const calendar = [() => import("primereact/calendar"), "Calendar"];

show({
  "primereact/moment": kit(MOMENT, null, ...calendar, { showTime: true, hourFormat: "12" }),
  "primereact/month": kit(MONTH, null, ...calendar, { view: "month", dateFormat: "mm/yy" }),
  "primereact/stay": kit(STAY, null, ...calendar, { selectionMode: "range", readOnlyInput: true }),
  "primereact/tree-select": kit(TOWN, null, () => import("primereact/treeselect"), "TreeSelect", {
    options: DATA.places,
    placeholder: "Place",
  }),
  "primereact/editable": kit(CITY, null, () => import("primereact/dropdown"), "Dropdown", {
    options: CITIES,
    editable: true,
  }),
});
