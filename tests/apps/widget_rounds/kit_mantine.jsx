import { BLUE, casesOf, DATE, FOUR_STARS, MOMENT, MONTH, PIN, STAY, THREE_COLOURS } from "./kit.jsx";
import { AMOUNT, CITIES, CITY, COLOURS, FAR_CITY, LEVEL, load, react, show } from "./page.jsx";

const kit = casesOf(async (initial, name, props) => {
  await load("@mantine/core/styles.css", "@mantine/dates/styles.css");
  const { MantineProvider, [name]: Widget } = {
    ...(await import("@mantine/core")),
    ...(await import("@mantine/dates")),
  };
  return react(initial, (value, set) => (
    <MantineProvider>
      <Widget label="Order" value={value} onChange={set} {...props} />
    </MantineProvider>
  ));
});

show({
  "mantine/plain": kit(FAR_CITY, "City 1", "Select", { data: CITIES }),
  "mantine/chips": kit(THREE_COLOURS, [], "MultiSelect", { data: COLOURS }),
  "mantine/suggested": kit(CITY, "", "Autocomplete", { data: CITIES }),
  "mantine/typed-date": kit(DATE, null, "DateInput"),
  "mantine/moment": kit(MOMENT, null, "DateTimePicker"),
  "mantine/month": kit(MONTH, null, "MonthPickerInput"),
  "mantine/stay": kit(STAY, [null, null], "DatePickerInput", { type: "range" }),
  "mantine/slider": kit(LEVEL, 10, "Slider"),
  "mantine/amount": kit(AMOUNT, 5, "NumberInput", { prefix: "$", thousandSeparator: "," }),
  "mantine/pin": kit(PIN, "", "PinInput", { length: 6 }),
  "mantine/stars": kit(FOUR_STARS, 0, "Rating"),
  "mantine/colour": kit({ run: ["fill", "#22aa66"], want: "#22aa66" }, "#000000", "ColorInput"),
  "mantine/segments": kit(BLUE, "red", "SegmentedControl", { data: COLOURS }),
});
