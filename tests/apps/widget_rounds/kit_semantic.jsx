import { casesOf } from "./kit.jsx";
import { CITIES, CITY, FAR_CITY, load, react, show, TAGS } from "./page.jsx";

const kit = casesOf(async (initial, props) => {
  await load(
    "semantic-ui-css/components/dropdown.css",
    "semantic-ui-css/components/transition.css",
    "semantic-ui-css/components/label.css",
  );
  const { Dropdown } = await import("semantic-ui-react");
  const options = (value) =>
    [...new Set([...CITIES, value].flat())].filter(Boolean).map((text) => ({ text, value: text }));
  return react(initial, (value, set) => (
    <Dropdown
      selection
      options={options(value)}
      value={value}
      onChange={(_, to) => set(to.value)}
      {...props}
    />
  ));
});

show({
  "semantic-ui/plain": kit(FAR_CITY, "City 1", {}),
  "semantic-ui/search": kit(CITY, "City 61", { search: true }),
  "semantic-ui/created": kit(TAGS, [], { search: true, multiple: true, allowAdditions: true }),
});
