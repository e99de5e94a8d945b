import { casesOf, DATA, searched, TOWN } from "./kit.jsx";
import { CITY, FAR_CITY, labelled, react, show, TAGS } from "./page.jsx";

const kit = casesOf(async (initial, imported, props) => {
  const Select = (await imported()).default;
  const state = react(initial, (value, set) => (
    <Select aria-label="Order" value={value} onChange={set} {...props} />
  ));
  return () => (Array.isArray(state()) ? state().map((one) => one.value) : state()?.value);
});
const [plain, creatable, remote] = [
  () => import("react-select"),
  () => import("react-select/creatable"),
  () => import("react-select/async"),
];
const loadOptions = async (text) => labelled(await searched(text));
const groups = DATA.places.map(({ label, children }) => ({ label, options: children }));

show({
  "react-select/remote": kit(CITY, null, remote, { loadOptions }),
  "react-select/remote-several": kit(
    { run: ["fill", "City 3, City 41"], want: ["City 3", "City 41"] },
    [],
    remote,
    { loadOptions, isMulti: true },
  ),
  "react-select/tags": kit(TAGS, [], creatable, { isMulti: true, options: DATA.colours }),
  "react-select/new-one": kit({ run: ["fill", "Lee, Ann"], want: "Lee, Ann" }, null, creatable, {
    options: DATA.colours,
  }),
  "react-select/groups": kit(TOWN, null, plain, { options: groups, menuPortalTarget: document.body }),
  "react-select/unsearched": kit(FAR_CITY, DATA.cities[1], plain, {
    options: DATA.cities,
    isSearchable: false,
  }),
});
