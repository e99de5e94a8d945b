import { casesOf, DATA, DATE, MONTH, TIME } from "../kit.jsx";
import { FAR_CITY, react, show, unwrapped } from "../page.jsx";

const kit = casesOf(async (initial, imported, bind) => {
  const Widget = unwrapped(await imported());
  return react(initial, (value, set) => <Widget ariaLabel="Order" {...bind(value, set)} />);
});
const valued = (props) => (value, set) => ({ value, onChange: ({ detail }) => set(detail.value), ...props });
const datePicker = () => import("@cloudscape-design/components/date-picker");

show({
  "cloudscape/search": kit(
    { ...FAR_CITY, read: (one) => one?.value },
    null,
    () => import("@cloudscape-design/components/select"),
    (value, set) => ({
      options: DATA.cities,
      filteringType: "auto",
      selectedOption: value,
      onChange: ({ detail }) => set(detail.selectedOption),
    }),
  ),
  "cloudscape/date": kit(DATE, "", datePicker, valued({ placeholder: "YYYY/MM/DD" })),
  "cloudscape/month": kit(MONTH, "", datePicker, valued({ granularity: "month", placeholder: "YYYY/MM" })),
  "cloudscape/time": kit(
    TIME,
    "",
    () => import("@cloudscape-design/components/time-input"),
    valued({ format: "hh:mm", placeholder: "hh:mm" }),
  ),
});
