import { casesOf, DATA, DATE, FOUR_STARS, MOMENT, PLACE, STAY, THREE_COLOURS, TIME, TOWN } from "./kit.jsx";
import { LEVEL, load, react, show, TAGS, unwrapped } from "./page.jsx";

const kit = casesOf(async (initial, imported, props) => {
  await load("@douyinfe/semi-ui/dist/css/semi.min.css");
  const Widget = unwrapped(await imported());
  return react(initial, (value, set) => (
    <Widget value={value} onChange={set} style={{ width: 320 }} {...props} />
  ));
});
const datePicker = () => import("@douyinfe/semi-ui/lib/es/datePicker");

show({
  "semi/collapsed": kit(THREE_COLOURS, [], () => import("@douyinfe/semi-ui/lib/es/select"), {
    multiple: true,
    maxTagCount: 1,
    optionList: DATA.colours,
  }),
  "semi/tags": kit(TAGS, [], () => import("@douyinfe/semi-ui/lib/es/tagInput")),
  "semi/cascader": kit(PLACE, [], () => import("@douyinfe/semi-ui/lib/es/cascader"), {
    treeData: DATA.places,
  }),
  "semi/tree-select": kit(TOWN, undefined, () => import("@douyinfe/semi-ui/lib/es/treeSelect"), {
    treeData: DATA.places,
  }),
  "semi/date": kit(DATE, undefined, datePicker),
  "semi/moment": kit(MOMENT, undefined, datePicker, { type: "dateTime" }),
  "semi/stay": kit(STAY, undefined, datePicker, { type: "dateRange" }),
  "semi/time": kit(TIME, undefined, () => import("@douyinfe/semi-ui/lib/es/timePicker")),
  "semi/slider": kit(LEVEL, 10, () => import("@douyinfe/semi-ui/lib/es/slider")),
  "semi/stars": kit(FOUR_STARS, 0, () => import("@douyinfe/semi-ui/lib/es/rating")),
});
