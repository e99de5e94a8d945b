import { casesOf, FOUR_STARS, THREE_COLOURS } from "./kit.jsx";
import { CITIES, COLOURS, FAR_CITY, LEVEL, react, show, TWO_COLOURS } from "./page.jsx";

const kit = casesOf(async (initial, draw) => {
  const parts = await import("@fluentui/react-components");
  return react(initial, (value, set) => (
    <parts.FluentProvider theme={parts.webLightTheme}>{draw(parts, value, set)}</parts.FluentProvider>
  ));
});
const options = ({ Option }, labels) => labels.map((label) => <Option key={label}>{label}</Option>);

show({
  "fluent/several": kit(TWO_COLOURS, [], (ui, _, set) => (
    <ui.Dropdown multiselect onOptionSelect={(_, to) => set(to.selectedOptions)}>
      {options(ui, COLOURS)}
    </ui.Dropdown>
  )),
  "fluent/number": kit(LEVEL, 10, (ui, value, set) => (
    <ui.SpinButton value={value} onChange={(_, to) => set(to.value ?? Number(to.displayValue))} />
  )),
  "fluent/search": kit(FAR_CITY, null, (ui, _, set) => (
    <ui.Combobox onOptionSelect={(_, to) => set(to.optionValue)}>{options(ui, CITIES)}</ui.Combobox>
  )),
  "fluent/search-several": kit(THREE_COLOURS, [], (ui, _, set) => (
    <ui.Combobox multiselect onOptionSelect={(_, to) => set(to.selectedOptions)}>
      {options(ui, COLOURS)}
    </ui.Combobox>
  )),
  "fluent/slider": kit(LEVEL, 10, (ui, value, set) => (
    <ui.Slider value={value} onChange={(_, to) => set(to.value)} />
  )),
  "fluent/stars": kit(FOUR_STARS, 0, (ui, value, set) => (
    <ui.Rating value={value} onChange={(_, to) => set(to.value)} />
  )),
});
