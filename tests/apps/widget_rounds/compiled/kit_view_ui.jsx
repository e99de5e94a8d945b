import { casesOf, DATA, MOMENT, PLACE, STAY, THREE_COLOURS, TIME } from "../kit.jsx";
import { load, show, unwrapped, vue } from "../page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("view-ui-plus/dist/styles/viewuiplus.css");
  return vue(initial, template, { use: [unwrapped(await import("view-ui-plus"))], ...DATA });
});

show({
  "view-ui/collapsed": kit(
    THREE_COLOURS,
    [],
    `<Select v-model="value" multiple :max-tag-count="1"><Option v-for="c in COLOURS" :key="c" :value="c">{{ c }}</Option></Select>`,
  ),
  "view-ui/cascader": kit(PLACE, [], `<Cascader v-model="value" :data="places" />`),
  "view-ui/moment": kit(MOMENT, "", `<DatePicker v-model="value" type="datetime" />`),
  "view-ui/stay": kit(STAY, [], `<DatePicker v-model="value" type="daterange" />`),
  "view-ui/time": kit(TIME, "", `<TimePicker v-model="value" />`),
});
