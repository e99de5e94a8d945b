import { casesOf, DATA, MOMENT, MONTH, PLACE, STAY, searched, THREE_COLOURS, TIME, TOWN } from "./kit.jsx";
import { CITY, labelled, load, show, TAGS, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("tdesign-vue-next/dist/tdesign.css");
  return vue(initial, template, {
    use: [(await import("tdesign-vue-next")).default],
    ...DATA,
    searched,
    labelled,
    found: [],
  });
});

show({
  "tdesign/remote": kit(
    CITY,
    "",
    `<t-select v-model="value" filterable :options="labelled(found)" @search="async (text) => found = await searched(text)" />`,
  ),
  "tdesign/collapsed": kit(
    THREE_COLOURS,
    [],
    `<t-select v-model="value" multiple :min-collapsed-num="1" :options="colours" />`,
  ),
  "tdesign/created": kit(
    TAGS,
    [],
    `<t-select v-model="value" multiple filterable creatable :options="colours" />`,
  ),
  "tdesign/cascader": kit(PLACE, "", `<t-cascader v-model="value" :options="places" />`),
  "tdesign/tree-select": kit(TOWN, "", `<t-tree-select v-model="value" :data="places" />`),
  "tdesign/moment": kit(MOMENT, "", `<t-date-picker v-model="value" enable-time-picker />`),
  "tdesign/month": kit(MONTH, "", `<t-date-picker v-model="value" mode="month" />`),
  "tdesign/stay": kit(STAY, [], `<t-date-range-picker v-model="value" />`),
  "tdesign/time": kit(TIME, "", `<t-time-picker v-model="value" />`),
  "tdesign/tags": kit(TAGS, [], `<t-tag-input v-model="value" />`),
});
