import { casesOf, searched } from "./kit.jsx";
import { CITY, load, show, TAGS, unwrapped, vue } from "./page.jsx";

const kit = casesOf(async (initial, template) => {
  await load("vue-multiselect/dist/vue-multiselect.css", "vue-select/dist/vue-select.css");
  const components = {
    Multi: unwrapped(await import("vue-multiselect")),
    Pick: unwrapped(await import("vue-select")),
  };
  return vue(initial, template, { components, searched, found: [] });
});

show({
  "vue-multiselect/remote": kit(
    CITY,
    null,
    `<Multi v-model="value" :options="found" @search-change="async (text) => found = await searched(text)" />`,
  ),
  "vue-multiselect/created": kit(
    TAGS,
    [],
    `<Multi v-model="value" multiple taggable :options="COLOURS" @tag="value.push($event)" />`,
  ),
  "vue-select/remote": kit(
    CITY,
    null,
    `<Pick v-model="value" :options="found" @search="async (text) => found = await searched(text)" />`,
  ),
  "vue-select/created": kit(TAGS, [], `<Pick v-model="value" multiple taggable :options="COLOURS" />`),
});
