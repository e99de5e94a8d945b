import {
  casesOf,
  DATA,
  DATE,
  FOUR_STARS,
  MOMENT,
  MONTH,
  PIN,
  PLACE,
  STAY,
  searched,
  THREE_COLOURS,
  TIME,
  TOWN,
} from "./kit.jsx";
import { AMOUNT, CITY, FAR_CITY, LEVEL, load, show, TAGS, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("@arco-design/web-vue/dist/arco.css");
  const use = [(await import("@arco-design/web-vue")).default];
  return vue(initial, template, { use, ...DATA, searched, found: [] });
});

show({
  "arco/select": kit(FAR_CITY, "City 1", `<a-select v-model="value" :options="CITIES" allow-search />`),
  "arco/time": kit(TIME, "09:00", `<a-time-picker v-model="value" format="HH:mm" />`),
  "arco/remote": kit(
    CITY,
    "",
    `<a-select v-model="value" allow-search :filter-option="false" :options="found" @search="async (text) => found = await searched(text)" />`,
  ),
  "arco/collapsed": kit(
    THREE_COLOURS,
    [],
    `<a-select v-model="value" multiple :max-tag-count="1" :options="COLOURS" />`,
  ),
  "arco/cascader": kit(PLACE, "", `<a-cascader v-model="value" :options="places" />`),
  "arco/tree-select": kit(TOWN, "", `<a-tree-select v-model="value" :data="places" />`),
  "arco/date": kit(DATE, "", `<a-date-picker v-model="value" />`),
  "arco/moment": kit(MOMENT, "", `<a-date-picker v-model="value" show-time />`),
  "arco/month": kit(MONTH, "", `<a-month-picker v-model="value" />`),
  "arco/stay": kit(STAY, [], `<a-range-picker v-model="value" />`),
  "arco/slider": kit(LEVEL, 10, `<a-slider v-model="value" />`),
  "arco/amount": kit(AMOUNT, 5, `<a-input-number v-model="value" />`),
  "arco/tags": kit(TAGS, [], `<a-input-tag v-model="value" />`),
  "arco/pin": kit(PIN, "", `<a-verification-code v-model="value" />`),
  "arco/stars": kit(FOUR_STARS, 0, `<a-rate v-model="value" />`),
});
