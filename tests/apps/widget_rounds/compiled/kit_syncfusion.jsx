import { casesOf, MOMENT, MONTH, STAY, TIME } from "../kit.jsx";
import { html, load, show } from "../page.jsx";

const kit = casesOf(async (name, options) => {
  await load("@syncfusion/ej2-material3-theme/styles/material3.css");
  const widget = new (await import("@syncfusion/ej2-calendars"))[name](options, html("Sails"));
  return () => widget.value;
});

show({
  "syncfusion/moment": kit(MOMENT, "DateTimePicker", {}),
  "syncfusion/month": kit(MONTH, "DatePicker", { start: "Year", depth: "Year", format: "MMMM y" }),
  "syncfusion/stay": kit(STAY, "DateRangePicker", {}),
  "syncfusion/time": kit(TIME, "TimePicker", {}),
});
