import { casesOf, DATE, searched, THREE_COLOURS } from "./kit.jsx";
import { CITY, COLOURS, html, show } from "./page.jsx";

const kit = casesOf(async (markup, props, name = "value") => {
  await Promise.all([
    import("@vaadin/combo-box"),
    import("@vaadin/date-picker"),
    import("@vaadin/multi-select-combo-box"),
  ]);
  const field = Object.assign(html("Order", markup), props);
  return () => field[name];
});
const dataProvider = async ({ filter }, done) => {
  const found = await searched(filter);
  done(found, found.length);
};

show({
  "vaadin/remote": kit(CITY, "<vaadin-combo-box id=f></vaadin-combo-box>", { dataProvider }),
  "vaadin/several": kit(
    THREE_COLOURS,
    "<vaadin-multi-select-combo-box id=f></vaadin-multi-select-combo-box>",
    { items: COLOURS },
    "selectedItems",
  ),
  "vaadin/date": kit(DATE, "<vaadin-date-picker id=f></vaadin-date-picker>", {}),
});
