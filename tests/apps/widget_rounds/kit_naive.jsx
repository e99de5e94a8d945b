import {
  casesOf,
  DATA,
  DATE,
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
import { AMOUNT, CITY, FAR_CITY, LEVEL, labelled, show, TAGS, TICK, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) =>
  vue(initial, template, {
    use: [(await import("naive-ui")).default],
    ...DATA,
    searched,
    labelled,
    found: [],
  }),
);

show({
  "naive-ui/select": kit(FAR_CITY, null, `<n-select v-model:value="value" :options="cities" />`),
  "naive-ui/date": kit(DATE, null, `<n-date-picker v-model:value="value" type="date" />`),
  "naive-ui/virtual": kit(FAR_CITY, "City 1", `<n-select v-model:value="value" :options="cities" />`),
  "naive-ui/remote": kit(
    CITY,
    null,
    `<n-select v-model:value="value" filterable remote :options="labelled(found)" @search="async (text) => found = await searched(text)" />`,
  ),
  "naive-ui/collapsed": kit(
    THREE_COLOURS,
    [],
    `<n-select v-model:value="value" multiple :max-tag-count="1" :options="colours" />`,
  ),
  "naive-ui/created": kit(
    TAGS,
    [],
    `<n-select v-model:value="value" multiple filterable tag :options="colours" />`,
  ),
  "naive-ui/cascader": kit(
    PLACE,
    null,
    `<n-cascader v-model:value="value" :options="places" check-strategy="child" />`,
  ),
  "naive-ui/tree-select": kit(TOWN, null, `<n-tree-select v-model:value="value" :options="places" />`),
  "naive-ui/moment": kit(MOMENT, null, `<n-date-picker v-model:value="value" type="datetime" />`),
  "naive-ui/month": kit(MONTH, null, `<n-date-picker v-model:value="value" type="month" />`),
  "naive-ui/stay": kit(STAY, null, `<n-date-picker v-model:value="value" type="daterange" />`),
  "naive-ui/time": kit(TIME, null, `<n-time-picker v-model:value="value" />`),
  "naive-ui/slider": kit(LEVEL, 10, `<n-slider v-model:value="value" />`),
  "naive-ui/amount": kit(AMOUNT, 5, `<n-input-number v-model:value="value" />`),
  "naive-ui/pin": kit(PIN, [], `<n-input-otp v-model:value="value" />`),
  "naive-ui/switch": kit(TICK, false, `<n-switch v-model:value="value" />`),
});
