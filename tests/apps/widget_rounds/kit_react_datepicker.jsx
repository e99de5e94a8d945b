import { casesOf, DATE, MOMENT, MONTH, STAY, TIME } from "./kit.jsx";
import { load, react, show, unwrapped } from "./page.jsx";

const kit = casesOf(async (initial, props) => {
  await load("react-datepicker/dist/react-datepicker.css");
  const Picker = unwrapped(await import("react-datepicker"));
  const bound = (value) =>
    props.selectsRange ? { startDate: value[0], endDate: value[1] } : { selected: value };
  return react(initial, (value, set) => (
    <Picker popperPlacement="bottom-start" onChange={set} {...bound(value)} {...props} />
  ));
});

show({
  "react-datepicker/moment": kit(MOMENT, null, {
    showTimeSelect: true,
    timeIntervals: 15,
    dateFormat: "MMMM d, yyyy h:mm aa",
  }),
  "react-datepicker/time-box": kit(MOMENT, null, { showTimeInput: true, dateFormat: "dd/MM/yyyy HH:mm" }),
  "react-datepicker/time": kit(TIME, null, {
    showTimeSelect: true,
    showTimeSelectOnly: true,
    dateFormat: "h:mm aa",
  }),
  "react-datepicker/month": kit(MONTH, null, { showMonthYearPicker: true, dateFormat: "MM/yyyy" }),
  "react-datepicker/stay": kit(STAY, [null, null], { selectsRange: true }),
  "react-datepicker/birthday": kit({ ...DATE, run: ["fill", "1974-03-09"], want: "1974-03-09" }, null, {
    showYearDropdown: true,
    showMonthDropdown: true,
    dropdownMode: "select",
    dateFormat: "dd/MM/yyyy",
  }),
});
