import { casesOf, MOMENT, MONTH, STAY, TIME } from "./kit.jsx";
import { load, show, vue } from "./page.jsx";

const kit = casesOf(async (template) => {
  await load("@vuepic/vue-datepicker/dist/main.css");
  return vue(null, template, {
    components: { Picker: (await import("@vuepic/vue-datepicker")).VueDatePicker },
  });
});

show({
  "vue-datepicker/moment": kit(MOMENT, `<Picker v-model="value" />`),
  "vue-datepicker/month": kit(
    { ...MONTH, read: (one) => one && `${one.year}-0${one.month + 1}` },
    `<Picker v-model="value" month-picker />`,
  ),
  "vue-datepicker/time": kit(
    { ...TIME, read: (one) => one && `${one.hours}:${one.minutes}` },
    `<Picker v-model="value" time-picker />`,
  ),
  "vue-datepicker/stay": kit(STAY, `<Picker v-model="value" range />`),
});
