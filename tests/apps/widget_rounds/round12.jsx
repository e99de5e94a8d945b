import {
  ANY_CONTROL,
  CITIES,
  CITY,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
  LEVEL,
  labelled,
  load,
  optionTags,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

show({
  "patternfly/slider": {
    ...LEVEL,
    async mount() {
      await load("@patternfly/patternfly/patternfly.css");
      const { Slider } = await import("@patternfly/react-core");
      return react(10, (value, set) => <Slider value={value} onChange={(_, level) => set(level)} />);
    },
  },
  "garden/combobox": {
    ...FAR_CITY,
    async mount() {
      const { Combobox, Field, Option } = await import("@zendeskgarden/react-dropdowns");
      const { ThemeProvider } = await import("@zendeskgarden/react-theming");
      return react(null, (_, set) => (
        <ThemeProvider>
          <Field>
            <Field.Label>City</Field.Label>
            <Combobox isAutocomplete onChange={({ selectionValue }) => selectionValue && set(selectionValue)}>
              {CITIES.map((city) => (
                <Option key={city} value={city} />
              ))}
            </Combobox>
          </Field>
        </ThemeProvider>
      ));
    },
  },
  "antd-mobile/slider": {
    ...LEVEL,
    async mount() {
      await load("antd-mobile/bundle/style.css");
      const { Slider } = await import("antd-mobile");
      return react(10, (_, set) => <Slider defaultValue={10} onAfterChange={set} />);
    },
  },
  "varlet/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("@varlet/ui/es/varlet.css");
      const use = [(await import("@varlet/ui")).default];
      return vue(undefined, `<var-select v-model="value" placeholder="City" :options="options" />`, {
        use,
        options: labelled(CITIES),
      });
    },
  },
  "lion/combobox": {
    ...FAR_CITY,
    async mount() {
      await import("@lion/ui/define/lion-combobox.js");
      await import("@lion/ui/define/lion-option.js");
      const options = CITIES.map((city) => `<lion-option value="${city}">${city}</lion-option>`).join("");
      const box = html("", `<lion-combobox id=f name=city label=City>${options}</lion-combobox>`);
      for (const option of box.querySelectorAll("lion-option")) option.choiceValue = option.textContent;
      return () => box.modelValue;
    },
  },
  "jqwidgets/one": {
    ...CITY,
    async mount() {
      const folder = "jqwidgets-scripts/jqwidgets";
      const parts = ["core", "buttons", "scrollbar", "listbox", "dropdownlist"].map(
        (one) => `${folder}/jqx${one}.js`,
      );
      await load(`${folder}/styles/jqx.base.css`, JQUERY, ...parts);
      const list = $(html("City", "<div id=f></div>")).jqxDropDownList({ source: CITIES, selectedIndex: 1 });
      return () => list.jqxDropDownList("getSelectedItem").label;
    },
  },
  "react-dates/date": {
    ...DAY,
    async mount() {
      await load("react-dates/lib/css/_datepicker.css");
      await import("react-dates/initialize");
      const { SingleDatePicker } = (await import("react-dates")).default;
      const { useState } = await import("react").then(unwrapped);
      const state = react(null, function Form(value, set) {
        const [focused, focus] = useState(false);
        return (
          <SingleDatePicker
            id="day"
            date={value}
            onDateChange={set}
            focused={focused}
            onFocusChange={(now) => focus(now.focused)}
          />
        );
      });
      return () => iso(state());
    },
  },
  "treeselectjs/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("treeselectjs/dist/treeselectjs.css");
      const Treeselect = unwrapped(await import("treeselectjs"));
      const options = COLOURS.map((name) => ({ name, value: name, children: [] }));
      const select = new Treeselect({
        parentHtmlContainer: html("Colours", "<div id=f></div>"),
        value: [],
        options,
      });
      return () => select.value;
    },
  },
  "magicsuggest/tags": {
    ...TAGS,
    async mount() {
      await load(
        "bootstrap/dist/css/bootstrap.css",
        "magicsuggest/magicsuggest.css",
        JQUERY,
        "magicsuggest/magicsuggest.js",
      );
      const box = $(html("Cargo", "<div id=f></div>")).magicSuggest({ data: COLOURS });
      return () => box.getValue();
    },
  },
  "jquery-tags-input/tags": {
    ...TAGS,
    async mount() {
      await load(
        "jquery-tags-input/src/jquery.tagsinput.css",
        JQUERY,
        "jquery-tags-input/src/jquery.tagsinput.js",
      );
      const field = $(html("Cargo")).tagsInput();
      return () => field.val().split(",");
    },
  },
  "easy-autocomplete/choice": {
    ...CITY,
    async mount() {
      await load(
        "easy-autocomplete/dist/easy-autocomplete.css",
        JQUERY,
        "easy-autocomplete/dist/jquery.easy-autocomplete.js",
      );
      const [field, chosen] = [$(html("City")), []];
      const onChooseEvent = () => chosen.push(field.getSelectedItemData());
      field.easyAutocomplete({ data: CITIES, list: { match: { enabled: true }, onChooseEvent } });
      return () => chosen.at(-1);
    },
  },
  "fengyuanchen/date": {
    ...DAY,
    async mount() {
      await load(
        "@chenfengyuan/datepicker/dist/datepicker.css",
        JQUERY,
        "@chenfengyuan/datepicker/dist/datepicker.js",
      );
      const field = $(html("Sails")).datepicker({ format: "dd/mm/yyyy" });
      return () => iso(field.datepicker("getDate"));
    },
  },
  "react-multi-email/tags": {
    run: ["fill", "ann@example.test, bo@example.test"],
    want: ["ann@example.test", "bo@example.test"],
    async mount() {
      await load("react-multi-email/dist/style.css");
      const { ReactMultiEmail } = (await import("react-multi-email")).default;
      return react([], (value, set) => (
        <ReactMultiEmail
          placeholder="To"
          emails={value}
          onChange={set}
          getLabel={(email) => (
            <div data-tag key={email}>
              {email}
            </div>
          )}
        />
      ));
    },
  },
  "mui-chips-input/tags": {
    ...TAGS,
    async mount() {
      const { MuiChipsInput } = await import("mui-chips-input");
      return react([], (value, set) => <MuiChipsInput value={value} onChange={set} />);
    },
  },
  "react-search-autocomplete/choice": {
    ...CITY,
    async mount() {
      const { ReactSearchAutocomplete } = (await import("react-search-autocomplete")).default;
      const items = CITIES.map((name, id) => ({ id, name }));
      return react(null, (_, set) => (
        <ReactSearchAutocomplete items={items} placeholder="City" onSelect={({ name }) => set(name)} />
      ));
    },
  },
  "jquery-payment/card": {
    run: ["fill", "4242424242424242"],
    want: "4242 4242 4242 4242",
    async mount() {
      await load(JQUERY, "jquery.payment/lib/jquery.payment.js");
      const field = $(html("Voucher")).payment("formatCardNumber");
      return () => field.val();
    },
  },
  "rangeslider-js/slider": {
    ...LEVEL,
    target: "slider|clickable",
    async mount() {
      await load("rangeslider.js/dist/rangeslider.css", JQUERY, "rangeslider.js/dist/rangeslider.js");
      const field = $(html("Level", "<input id=f type=range value=10>")).rangeslider({ polyfill: false });
      return () => Number(field.val());
    },
  },
  "react-code-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const Boxes = unwrapped(await import("react-code-input"));
      return react("", (_, set) => <Boxes type="text" fields={6} onChange={set} />);
    },
  },
  "tail-select/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("tail.select/css/default/tail.select-light.css", "tail.select/js/tail.select.js");
      const field = html("City", `<select id=f>${optionTags(CITIES)}</select>`);
      tail.select(field, { search: true });
      return () => field.value;
    },
  },
});
