import { casesOf, DATE, MOMENT, STAY, TIME } from "./kit.jsx";
import { AMOUNT, CITIES, CITY, COLOURS, FAR_CITY, html, LEVEL, load, show, TAGS, TICK } from "./page.jsx";

const kit = casesOf(async (name, options) => {
  await load("devextreme-dist/css/dx.light.css", "devextreme-dist/js/dx.all.js");
  const widget = new DevExpress.ui[name](html("Order", "<div id=f></div>"), options);
  return () => widget.option("value");
});

show({
  "devextreme/plain": kit(FAR_CITY, "dxSelectBox", { items: CITIES, value: "City 1" }),
  "devextreme/search": kit(CITY, "dxSelectBox", { items: CITIES, value: "City 61", searchEnabled: true }),
  "devextreme/lookup": kit(FAR_CITY, "dxLookup", { items: CITIES }),
  "devextreme/created": kit(TAGS, "dxTagBox", { items: COLOURS, acceptCustomValue: true }),
  "devextreme/date": kit(DATE, "dxDateBox", {}),
  "devextreme/masked-date": kit(DATE, "dxDateBox", { useMaskBehavior: true, displayFormat: "dd.MM.yyyy" }),
  "devextreme/moment": kit(MOMENT, "dxDateBox", { type: "datetime" }),
  "devextreme/time": kit(TIME, "dxDateBox", { type: "time" }),
  "devextreme/stay": kit(STAY, "dxDateRangeBox", {}),
  "devextreme/slider": kit(LEVEL, "dxSlider", { value: 10 }),
  "devextreme/amount": kit(AMOUNT, "dxNumberBox", { value: 5, format: "$ #,##0.00" }),
  "devextreme/masked": kit({ run: ["fill", "5550123456"], want: "5550123456" }, "dxTextBox", {
    mask: "+1 (000) 000-0000",
  }),
  "devextreme/switch": kit({ ...TICK, target: undefined }, "dxSwitch", {}),
});
