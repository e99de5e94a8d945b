import { casesOf, DATE, STAY, THREE_COLOURS } from "./kit.jsx";
import { CITIES, COLOURS, FAR_CITY, LEVEL, load, react, show } from "./page.jsx";

const kit = casesOf(async (initial, draw) => {
  await load("@carbon/styles/css/styles.min.css");
  const parts = await import("@carbon/react");
  return react(initial, (value, set) => draw(parts, set, value));
});
const list = { id: "f", titleText: "Order", label: "Choose", itemToString: (one) => one ?? "" };

show({
  "carbon/plain": kit(FAR_CITY, null, (ui, set) => (
    <ui.Dropdown {...list} items={CITIES} onChange={(to) => set(to.selectedItem)} />
  )),
  "carbon/counted": kit(THREE_COLOURS, [], (ui, set) => (
    <ui.MultiSelect {...list} items={COLOURS} onChange={(to) => set(to.selectedItems)} />
  )),
  "carbon/search-counted": kit(THREE_COLOURS, [], (ui, set) => (
    <ui.FilterableMultiSelect {...list} items={COLOURS} onChange={(to) => set(to.selectedItems)} />
  )),
  "carbon/date": kit(DATE, null, (ui, set) => (
    <ui.DatePicker datePickerType="single" onChange={([day]) => set(day)}>
      <ui.DatePickerInput id="f" labelText="Sails" placeholder="mm/dd/yyyy" />
    </ui.DatePicker>
  )),
  "carbon/stay": kit(STAY, [], (ui, set) => (
    <ui.DatePicker datePickerType="range" onChange={set}>
      <ui.DatePickerInput id="f" labelText="Start" placeholder="mm/dd/yyyy" />
      <ui.DatePickerInput id="g" labelText="End" placeholder="mm/dd/yyyy" />
    </ui.DatePicker>
  )),
  "carbon/slider": kit(LEVEL, 10, (ui, set, value) => (
    <ui.Slider labelText="Level" min={0} max={100} value={value} onChange={(to) => set(to.value)} />
  )),
});
