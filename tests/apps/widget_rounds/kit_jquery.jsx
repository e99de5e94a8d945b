import { casesOf, MOMENT, MONTH, searched } from "./kit.jsx";
import { CITY, html, JQUERY, LEVEL, load, show } from "./page.jsx";

const kit = casesOf(async (files, draw) => {
  await load(JQUERY, ...files);
  return draw($(html("Order")));
});
const RANGES = [
  "moment/moment.js",
  "daterangepicker/daterangepicker.js",
  "daterangepicker/daterangepicker.css",
];
const BOOTSTRAP = [
  "bootstrap/dist/css/bootstrap.css",
  "bootstrap-datepicker/dist/js/bootstrap-datepicker.js",
  "bootstrap-datepicker/dist/css/bootstrap-datepicker.css",
];
const XDSOFT = [
  "jquery-datetimepicker/build/jquery.datetimepicker.full.js",
  "jquery-datetimepicker/jquery.datetimepicker.css",
];
const UI = ["jquery-ui-dist/jquery-ui.css", "jquery-ui-dist/jquery-ui.js"];

show({
  "daterangepicker/moment": kit(MOMENT, RANGES, (field) => {
    field.daterangepicker({
      singleDatePicker: true,
      timePicker: true,
      locale: { format: "M/DD/YYYY hh:mm A" },
    });
    return () => field.data("daterangepicker").startDate.toDate();
  }),
  "bootstrap-datepicker/month": kit(MONTH, BOOTSTRAP, (field) => {
    field.datepicker({ format: "mm-yyyy", minViewMode: "months", autoclose: true });
    return () => field.datepicker("getDate");
  }),
  "jquery-datetimepicker/moment": kit(MOMENT, XDSOFT, (field) => {
    field.datetimepicker({ step: 15 });
    return () => field.datetimepicker("getValue");
  }),
  "jquery-ui/remote": kit(CITY, UI, (field) => {
    let chosen;
    field.autocomplete({
      source: ({ term }, done) => searched(term).then(done),
      select: (_, { item }) => {
        chosen = item.value;
      },
    });
    return () => chosen;
  }),
  "jquery-ui/slider": kit(LEVEL, UI, () => {
    const slider = $(html("Level", "<div id=f></div>")).slider({ value: 10 });
    return () => slider.slider("value");
  }),
});
