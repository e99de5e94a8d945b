import { casesOf, DATA, MOMENT, MONTH, PLACE, STAY, THREE_COLOURS, TIME } from "../kit.jsx";
import { show } from "../page.jsx";

import { vue2 } from "./frameworks.js";

const kit = casesOf((initial, template) =>
  vue2(["element-ui/lib/theme-chalk/index.css", "element-ui/lib/index.js"], initial, template, () => ({
    computed: { places: () => DATA.places },
  })),
);

show({
  "element-ui/collapsed": kit(
    THREE_COLOURS,
    [],
    `<el-select v-model="value" multiple collapse-tags><el-option v-for="c in COLOURS" :key="c" :value="c" /></el-select>`,
  ),
  "element-ui/cascader": kit(PLACE, [], `<el-cascader v-model="value" :options="places" />`),
  "element-ui/moment": kit(MOMENT, null, `<el-date-picker v-model="value" type="datetime" />`),
  "element-ui/month": kit(MONTH, null, `<el-date-picker v-model="value" type="month" />`),
  "element-ui/stay": kit(STAY, null, `<el-date-picker v-model="value" type="daterange" />`),
  "element-ui/time": kit(TIME, null, `<el-time-picker v-model="value" />`),
});
