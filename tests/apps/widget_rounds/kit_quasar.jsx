import { casesOf, DATE, FOUR_STARS, searched, THREE_COLOURS } from "./kit.jsx";
import { AMOUNT, CITY, FAR_CITY, LEVEL, load, show, TAGS, TICK, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("quasar/dist/quasar.prod.css");
  const { Quasar, QDate, QInput, QRating, QSelect, QSlider, QToggle } = await import("quasar");
  // Its icon font is not installed, so each icon is a square.
  const use = [(app) => app.use(Quasar, { config: { iconMapFn: () => ({ icon: "M6 6h12v12H6z" }) } })];
  return vue(initial, template, {
    use,
    components: { QDate, QInput, QRating, QSelect, QSlider, QToggle },
    searched,
    found: [],
  });
});

show({
  "quasar/one": kit(FAR_CITY, "City 1", `<QSelect v-model="value" :options="CITIES" label="City" />`),
  "quasar/slider": kit(LEVEL, 10, `<QSlider v-model="value" />`),
  "quasar/remote": kit(
    CITY,
    null,
    `<QSelect v-model="value" use-input :options="found" label="City" @filter="async (text, update) => { const all = await searched(text); update(() => found = all) }" />`,
  ),
  "quasar/chips": kit(
    THREE_COLOURS,
    [],
    `<QSelect v-model="value" multiple use-chips :options="COLOURS" label="Colours" />`,
  ),
  "quasar/created": kit(
    TAGS,
    [],
    `<QSelect v-model="value" multiple use-chips use-input new-value-mode="add" hide-dropdown-icon label="Cargo" />`,
  ),
  "quasar/inline": kit({ ...DATE, target: 'button "1' }, null, `<QDate v-model="value" />`),
  "quasar/masked": kit(
    { run: ["fill", "5550123456"], want: "5550123456" },
    "",
    `<QInput v-model="value" mask="(###) ###-####" fill-mask unmasked-value label="Phone" />`,
  ),
  "quasar/amount": kit(
    { ...AMOUNT, read: Number },
    "",
    `<QInput v-model="value" mask="#.##" fill-mask="0" reverse-fill-mask label="Amount" />`,
  ),
  "quasar/stars": kit(FOUR_STARS, 0, `<QRating v-model="value" size="2em" />`),
  "quasar/switch": kit(TICK, false, `<QToggle v-model="value" label="Insured" />`),
});
