import {
  BLUE,
  casesOf,
  DATA,
  FOUR_STARS,
  MOMENT,
  MONTH,
  PLACE,
  STAY,
  searched,
  THREE_COLOURS,
  TIME,
  TOWN,
} from "./kit.jsx";
import { AMOUNT, CITY, FAR_CITY, LEVEL, labelled, show, TAGS, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) =>
  vue(initial, template, {
    use: [(await import("ant-design-vue")).default],
    ...DATA,
    searched,
    labelled,
    found: [],
  }),
);

show({
  "ant-design/cascader": kit(
    PLACE,
    [],
    `<a-cascader v-model:value="value" :options="places" style="width:200px" />`,
  ),
  "ant-design/stay": kit(STAY, [], `<a-range-picker v-model:value="value" value-format="YYYY-MM-DD" />`),
  "ant-design/virtual": kit(
    FAR_CITY,
    "City 1",
    `<a-select v-model:value="value" :options="cities" style="width:200px" />`,
  ),
  "ant-design/remote": kit(
    CITY,
    undefined,
    `<a-select v-model:value="value" show-search :filter-option="false" :options="labelled(found)" @search="async (text) => found = await searched(text)" style="width:200px" />`,
  ),
  "ant-design/collapsed": kit(
    THREE_COLOURS,
    [],
    `<a-select v-model:value="value" mode="multiple" :max-tag-count="1" :options="colours" style="width:200px" />`,
  ),
  "ant-design/created": kit(
    TAGS,
    [],
    `<a-select v-model:value="value" mode="tags" :options="colours" style="width:300px" />`,
  ),
  "ant-design/suggested": kit(
    CITY,
    "",
    `<a-auto-complete v-model:value="value" :options="cities" filter-option style="width:200px" />`,
  ),
  "ant-design/tree-select": kit(
    TOWN,
    undefined,
    `<a-tree-select v-model:value="value" :tree-data="places" style="width:200px" />`,
  ),
  "ant-design/tree-search": kit(
    TOWN,
    undefined,
    `<a-tree-select v-model:value="value" show-search :tree-data="places" style="width:200px" />`,
  ),
  "ant-design/moment": kit(MOMENT, null, `<a-date-picker v-model:value="value" show-time />`),
  "ant-design/month": kit(MONTH, null, `<a-date-picker v-model:value="value" picker="month" />`),
  "ant-design/time": kit(TIME, null, `<a-time-picker v-model:value="value" />`),
  "ant-design/slider": kit(LEVEL, 10, `<a-slider v-model:value="value" />`),
  "ant-design/amount": kit(AMOUNT, 5, `<a-input-number v-model:value="value" />`),
  "ant-design/stars": kit(FOUR_STARS, 0, `<a-rate v-model:value="value" />`),
  "ant-design/segments": kit(BLUE, "red", `<a-segmented v-model:value="value" :options="COLOURS" />`),
});
