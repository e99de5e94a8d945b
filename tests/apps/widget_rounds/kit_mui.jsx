import { casesOf, DATE, FOUR_STARS, MOMENT, MONTH, THREE_COLOURS, TIME } from "./kit.jsx";
import { CITIES, CITY, COLOURS, react, show, TAGS } from "./page.jsx";

const kit = casesOf(async (initial, draw) => {
  const parts = await import("@mui/material");
  return react(initial, (value, set) => draw(parts, value, set));
});
const autocomplete =
  (props) =>
  ({ Autocomplete, TextField }, value, set) => (
    <Autocomplete
      value={value}
      onChange={(_, to) => set(to)}
      renderInput={(box) => <TextField {...box} label="Order" />}
      {...props}
    />
  );
const picker = casesOf(async (name, props) => {
  const { LocalizationProvider, [name]: Widget } = await import("@mui/x-date-pickers");
  const { AdapterDayjs } = await import("@mui/x-date-pickers/AdapterDayjs");
  return react(null, (value, set) => (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Widget label="Sails" value={value} onChange={set} {...props} />
    </LocalizationProvider>
  ));
});

show({
  "mui/collapsed": kit(THREE_COLOURS, [], autocomplete({ multiple: true, limitTags: 1, options: COLOURS })),
  "mui/created": kit(TAGS, [], autocomplete({ multiple: true, freeSolo: true, options: COLOURS })),
  "mui/free": kit(CITY, "", autocomplete({ freeSolo: true, options: CITIES })),
  "mui/several": kit(THREE_COLOURS, [], ({ MenuItem, Select }, value, set) => (
    <Select fullWidth multiple value={value} onChange={({ target }) => set(target.value)}>
      {COLOURS.map((one) => (
        <MenuItem key={one} value={one}>
          {one}
        </MenuItem>
      ))}
    </Select>
  )),
  "mui/stars": kit(FOUR_STARS, 0, ({ Rating }, value, set) => (
    <Rating value={value} onChange={(_, to) => set(to)} />
  )),
  "mui/moment": picker(MOMENT, "DesktopDateTimePicker"),
  "mui/month": picker(MONTH, "DesktopDatePicker", { views: ["month", "year"] }),
  "mui/time": picker(TIME, "DesktopTimePicker"),
  "mui/mobile-date": picker(DATE, "MobileDatePicker"),
  "mui/sections": picker(DATE, "DateField", { enableAccessibleFieldDOMStructure: true }),
  "mui/time-sections": picker(TIME, "TimeField", { enableAccessibleFieldDOMStructure: true }),
});
