import {
  BLUE,
  casesOf,
  DATA,
  DATE,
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
import { AMOUNT, CITY, FAR_CITY, LEVEL, load, show, TAGS, TICK, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("element-plus/dist/index.css");
  const use = [(await import("element-plus")).default];
  return vue(initial, template, { use, ...DATA, searched, found: [] });
});

show({
  "element-plus/select": kit(
    FAR_CITY,
    "",
    `<el-select v-model="value" filterable aria-label="City"><el-option v-for="c in CITIES" :value="c" /></el-select>`,
  ),
  "element-plus/date": kit(
    DATE,
    "2030-01-01",
    `<el-date-picker v-model="value" format="DD/MM/YYYY" value-format="YYYY-MM-DD" />`,
  ),
  "element-plus/tree": kit(
    { run: ["check"], target: "treeitem .Lima", want: ["Lima"] },
    [],
    `<el-tree :data="places" show-checkbox default-expand-all node-key="label" @check="(_, all) => value = all.checkedKeys" />`,
  ),
  "element-plus/virtual": kit(FAR_CITY, "City 1", `<el-select-v2 v-model="value" :options="cities" />`),
  "element-plus/remote": kit(
    CITY,
    "",
    `<el-select v-model="value" filterable remote :remote-method="async (text) => found = await searched(text)"><el-option v-for="c in found" :key="c" :value="c" /></el-select>`,
  ),
  "element-plus/collapsed": kit(
    THREE_COLOURS,
    [],
    `<el-select v-model="value" multiple collapse-tags><el-option v-for="c in COLOURS" :value="c" /></el-select>`,
  ),
  "element-plus/created": kit(
    TAGS,
    [],
    `<el-select v-model="value" multiple filterable allow-create><el-option v-for="c in COLOURS" :value="c" /></el-select>`,
  ),
  "element-plus/cascader": kit(PLACE, [], `<el-cascader v-model="value" :options="places" />`),
  "element-plus/tree-select": kit(TOWN, "", `<el-tree-select v-model="value" :data="places" />`),
  "element-plus/moment": kit(MOMENT, null, `<el-date-picker v-model="value" type="datetime" />`),
  "element-plus/month": kit(MONTH, null, `<el-date-picker v-model="value" type="month" />`),
  "element-plus/stay": kit(STAY, null, `<el-date-picker v-model="value" type="daterange" />`),
  "element-plus/time": kit(TIME, null, `<el-time-picker v-model="value" format="HH:mm" />`),
  "element-plus/time-select": kit(
    TIME,
    "",
    `<el-time-select v-model="value" start="08:00" step="00:15" end="20:00" />`,
  ),
  "element-plus/slider": kit(LEVEL, 10, `<el-slider v-model="value" />`),
  "element-plus/amount": kit(AMOUNT, 5, `<el-input-number v-model="value" :precision="2" />`),
  "element-plus/tags": kit(TAGS, [], `<el-input-tag v-model="value" />`),
  "element-plus/stars": kit(FOUR_STARS, 0, `<el-rate v-model="value" />`),
  "element-plus/switch": kit(TICK, false, `<el-switch v-model="value" />`),
  "element-plus/segments": kit(BLUE, "red", `<el-segmented v-model="value" :options="COLOURS" />`),
});
