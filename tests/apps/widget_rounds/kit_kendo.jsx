import { casesOf, DATE, MOMENT, THREE_COLOURS, TIME } from "./kit.jsx";
import { CITIES, CITY, COLOURS, FAR_CITY, html, LEVEL, load, show } from "./page.jsx";

const kit = casesOf(async (name, options) => {
  await load("kendo-ui-core/css/web/kendo.common.css", "kendo-ui-core/css/web/kendo.default.css");
  await import("kendo-ui-core/js/kendo.ui.core");
  const box = html("Order", name === "MultiSelect" ? "<select id=f></select>" : "<input id=f>");
  const widget = new kendo.ui[name](box, options);
  return () => widget.value();
});

show({
  "kendo/plain": kit(FAR_CITY, "DropDownList", { dataSource: CITIES }),
  "kendo/search": kit(CITY, "ComboBox", { dataSource: CITIES, filter: "contains", value: "City 61" }),
  "kendo/chips": kit(THREE_COLOURS, "MultiSelect", { dataSource: COLOURS }),
  "kendo/date": kit(DATE, "DatePicker", {}),
  "kendo/masked-date": kit(DATE, "DateInput", {}),
  "kendo/moment": kit(MOMENT, "DateTimePicker", {}),
  "kendo/time": kit(TIME, "TimePicker", {}),
  "kendo/slider": kit(LEVEL, "Slider", { max: 100, value: 10 }),
  "kendo/masked": kit({ run: ["fill", "5550123456"], want: "(555) 012-3456" }, "MaskedTextBox", {
    mask: "(000) 000-0000",
  }),
});
