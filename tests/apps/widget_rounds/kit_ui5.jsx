import { casesOf, FOUR_STARS, MOMENT, STAY, THREE_COLOURS, TIME } from "./kit.jsx";
import { CITIES, CITY, COLOURS, FAR_CITY, html, LEVEL, show } from "./page.jsx";

const kit = casesOf(async (markup, read) => {
  await import("@ui5/webcomponents/dist/Assets.js");
  await Promise.all([
    import("@ui5/webcomponents/dist/ComboBox.js"),
    import("@ui5/webcomponents/dist/MultiComboBox.js"),
    import("@ui5/webcomponents/dist/Select.js"),
    import("@ui5/webcomponents/dist/Option.js"),
    import("@ui5/webcomponents/dist/DateTimePicker.js"),
    import("@ui5/webcomponents/dist/DateRangePicker.js"),
    import("@ui5/webcomponents/dist/TimePicker.js"),
    import("@ui5/webcomponents/dist/Slider.js"),
    import("@ui5/webcomponents/dist/RatingIndicator.js"),
  ]);
  const field = html("Order", markup);
  return () => read(field);
});
const items = (tag, labels) => labels.map((label) => `<${tag} text="${label}">${label}</${tag}>`).join("");

show({
  "ui5/plain": kit(
    FAR_CITY,
    `<ui5-select id=f>${items("ui5-option", CITIES)}</ui5-select>`,
    (field) => field.selectedOption.textContent,
  ),
  "ui5/search": kit(
    CITY,
    `<ui5-combobox id=f value="City 61">${items("ui5-cb-item", CITIES)}</ui5-combobox>`,
    (field) => field.value,
  ),
  "ui5/several": kit(
    THREE_COLOURS,
    `<ui5-multi-combobox id=f>${items("ui5-mcb-item", COLOURS)}</ui5-multi-combobox>`,
    (field) => [...field.children].filter((one) => one.selected).map((one) => one.text),
  ),
  "ui5/moment": kit(MOMENT, "<ui5-datetime-picker id=f></ui5-datetime-picker>", (field) => field.dateValue),
  "ui5/stay": kit(STAY, "<ui5-daterange-picker id=f></ui5-daterange-picker>", (field) => [
    field.startDateValue,
    field.endDateValue,
  ]),
  "ui5/time": kit(TIME, "<ui5-time-picker id=f></ui5-time-picker>", (field) => field.dateValue),
  "ui5/slider": kit(LEVEL, "<ui5-slider id=f></ui5-slider>", (field) => field.value),
  "ui5/stars": kit(FOUR_STARS, "<ui5-rating-indicator id=f></ui5-rating-indicator>", (field) => field.value),
});
