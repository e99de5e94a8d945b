import {
  BLUE,
  casesOf,
  DATA,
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
import { AMOUNT, CITY, FAR_CITY, LEVEL, show, TAGS, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  const [components, theme] = [await import("primevue"), await import("@primeuix/themes/aura")];
  const use = [(app) => app.use(components.Config, { theme: { preset: theme.default } })];
  return vue(initial, template, { use, components, ...DATA, searched, found: [] });
});

show({
  "primevue/virtual": kit(
    FAR_CITY,
    "City 1",
    `<Select v-model="value" :options="CITIES" :virtual-scroller-options="{ itemSize: 38 }" />`,
  ),
  "primevue/remote": kit(
    CITY,
    null,
    `<AutoComplete v-model="value" force-selection :suggestions="found" @complete="async ({ query }) => found = await searched(query)" />`,
  ),
  "primevue/collapsed": kit(
    THREE_COLOURS,
    [],
    `<MultiSelect v-model="value" :options="COLOURS" filter :max-selected-labels="2" placeholder="Colours" />`,
  ),
  "primevue/created": kit(TAGS, [], `<AutoComplete v-model="value" multiple :typeahead="false" />`),
  "primevue/cascader": kit(
    PLACE,
    null,
    `<CascadeSelect v-model="value" :options="places" option-label="label" option-value="value" option-group-label="label" :option-group-children="['children']" placeholder="Place" />`,
  ),
  "primevue/tree-select": kit(
    { ...TOWN, read: (keys) => Object.keys(keys ?? {}).join() },
    null,
    `<TreeSelect v-model="value" :options="places" placeholder="Place" />`,
  ),
  "primevue/moment": kit(MOMENT, null, `<DatePicker v-model="value" show-time hour-format="24" />`),
  "primevue/month": kit(MONTH, null, `<DatePicker v-model="value" view="month" date-format="mm/yy" />`),
  "primevue/stay": kit(STAY, null, `<DatePicker v-model="value" selection-mode="range" />`),
  "primevue/time": kit(TIME, null, `<DatePicker v-model="value" time-only />`),
  "primevue/slider": kit(LEVEL, 10, `<Slider v-model="value" />`),
  "primevue/knob": kit(LEVEL, 10, `<Knob v-model="value" />`),
  "primevue/amount": kit(
    AMOUNT,
    5,
    `<InputNumber v-model="value" mode="currency" currency="EUR" locale="de-DE" />`,
  ),
  "primevue/masked": kit(
    { run: ["fill", "5550123456"], want: "(555) 012-3456" },
    "",
    `<InputMask v-model="value" mask="(999) 999-9999" />`,
  ),
  "primevue/pin": kit(PIN, "", `<InputOtp v-model="value" :length="6" />`),
  "primevue/stars": kit(FOUR_STARS, 0, `<Rating v-model="value" />`),
  "primevue/list": kit(BLUE, "red", `<Listbox v-model="value" :options="COLOURS" />`),
});
