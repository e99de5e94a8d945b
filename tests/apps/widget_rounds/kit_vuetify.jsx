import { casesOf, DATE, FOUR_STARS, PIN, searched, THREE_COLOURS } from "./kit.jsx";
import { AMOUNT, CITY, FAR_CITY, LEVEL, load, show, TAGS, TICK, TWO_COLOURS, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("vuetify/dist/vuetify-labs.css");
  const use = [(await import("vuetify/dist/vuetify-labs.esm.js")).createVuetify()];
  return vue(initial, template, { use, searched, found: [] });
});

show({
  "vuetify/autocomplete": kit(
    FAR_CITY,
    "City 1",
    `<v-autocomplete v-model="value" :items="CITIES" label="City" />`,
  ),
  "vuetify/several": kit(
    TWO_COLOURS,
    [],
    `<v-select v-model="value" :items="COLOURS" multiple label="Colours" />`,
  ),
  "vuetify/code": kit(PIN, "", `<v-otp-input v-model="value" />`),
  "vuetify/virtual": kit(FAR_CITY, "City 1", `<v-select v-model="value" :items="CITIES" label="City" />`),
  "vuetify/remote": kit(
    CITY,
    null,
    `<v-autocomplete v-model="value" :items="found" label="City" @update:search="async (text) => found = await searched(text)" />`,
  ),
  "vuetify/chips": kit(
    THREE_COLOURS,
    [],
    `<v-autocomplete v-model="value" :items="COLOURS" multiple chips label="Colours" />`,
  ),
  "vuetify/created": kit(
    TAGS,
    [],
    `<v-combobox v-model="value" :items="COLOURS" multiple chips label="Cargo" />`,
  ),
  "vuetify/date": kit(DATE, null, `<v-date-input v-model="value" label="Sails" />`),
  "vuetify/inline": kit({ ...DATE, target: 'button ".*1' }, null, `<v-date-picker v-model="value" />`),
  "vuetify/slider": kit(LEVEL, 10, `<v-slider v-model="value" :step="1" label="Level" />`),
  "vuetify/amount": kit(AMOUNT, 5, `<v-number-input v-model="value" :precision="2" label="Amount" />`),
  "vuetify/stars": kit(
    FOUR_STARS,
    0,
    `<v-rating v-model="value" empty-icon="svg:M4 4h16v16H4z" full-icon="svg:M2 2h20v20H2z" />`,
  ),
  "vuetify/switch": kit(TICK, false, `<v-switch v-model="value" label="Insured" />`),
});
