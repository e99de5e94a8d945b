import { casesOf, MOMENT, STAY, TIME } from "../kit.jsx";
import { html, load, show } from "../page.jsx";

const kit = casesOf(async (options) => {
  await load("flatpickr/dist/flatpickr.css", "flatpickr/dist/flatpickr.js");
  const picker = flatpickr(html("Sails"), options);
  return () => (options.mode ? picker.selectedDates : picker.selectedDates[0]);
});

show({
  "flatpickr/moment": kit(MOMENT, { enableTime: true }),
  "flatpickr/moment-24": kit(MOMENT, {
    enableTime: true,
    time_24hr: true,
    altInput: true,
    altFormat: "j F Y, H:i",
  }),
  "flatpickr/typed": kit(MOMENT, { enableTime: true, allowInput: true, dateFormat: "d.m.Y H:i" }),
  "flatpickr/time": kit(TIME, { enableTime: true, noCalendar: true }),
  "flatpickr/stay": kit(STAY, { mode: "range" }),
});
