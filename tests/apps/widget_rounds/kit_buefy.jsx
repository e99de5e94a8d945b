import { casesOf, MOMENT, MONTH, searched, TIME } from "./kit.jsx";
import { CITY, LEVEL, load, show, unwrapped, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("buefy/dist/css/buefy.css");
  return vue(initial, template, { use: [unwrapped(await import("buefy"))], searched, found: [] });
});

show({
  "buefy/remote": kit(
    CITY,
    null,
    `<b-autocomplete :data="found" @typing="async (text) => found = await searched(text)" @select="value = $event" />`,
  ),
  "buefy/moment": kit(MOMENT, null, `<b-datetimepicker v-model="value" />`),
  "buefy/month": kit(MONTH, null, `<b-datepicker v-model="value" type="month" />`),
  "buefy/time": kit(TIME, null, `<b-timepicker v-model="value" />`),
  "buefy/slider": kit(LEVEL, 10, `<b-slider v-model="value" />`),
});
