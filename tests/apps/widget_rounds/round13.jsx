import {
  CITIES,
  CITY,
  CODE,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
  LETTER,
  LEVEL,
  labelled,
  load,
  OLD_CODE,
  optionTags,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

show({
  "primer/autocomplete": {
    ...CITY,
    async mount() {
      const { Autocomplete, ThemeProvider } = await import("@primer/react");
      const items = CITIES.slice(0, 20).map((text) => ({ text, id: text }));
      return react(null, (value, set) => (
        <ThemeProvider>
          <label id="name" htmlFor="city">
            City
          </label>
          <Autocomplete>
            <Autocomplete.Input id="city" value={value ?? ""} />
            <Autocomplete.Overlay>
              <Autocomplete.Menu
                items={items}
                aria-labelledby="name"
                selectedItemIds={value ? [value] : []}
                onSelectedChange={(chosen) => set(chosen.at(-1)?.id)}
              />
            </Autocomplete.Overlay>
          </Autocomplete>
        </ThemeProvider>
      ));
    },
  },
  "coreui-react/switch": {
    run: ["check"],
    target: "switch|checkbox",
    want: true,
    async mount() {
      await load("@coreui/coreui/dist/css/coreui.css");
      const { CFormSwitch } = await import("@coreui/react");
      return react(false, (value, set) => (
        <CFormSwitch id="rush" label="Rush" checked={value} onChange={({ target }) => set(target.checked)} />
      ));
    },
  },
  "fluent-web/one": {
    ...CITY,
    async mount() {
      const { provideFluentDesignSystem, fluentSelect, fluentOption } = await import(
        "@fluentui/web-components"
      );
      provideFluentDesignSystem().register(fluentSelect(), fluentOption());
      const options = optionTags(CITIES).replaceAll("option>", "fluent-option>");
      const select = html("City", `<fluent-select id=f>${options}</fluent-select>`);
      return () => select.value;
    },
  },
  "smart-elements/one": {
    target: "button",
    ...FAR_CITY,
    async mount() {
      await load(
        "smart-webcomponents-community/source/styles/smart.default.css",
        "smart-webcomponents-community/source/modules/smart.dropdownlist.js",
      );
      const list = html("City", "<smart-drop-down-list id=f></smart-drop-down-list>");
      list.dataSource = CITIES;
      return () => list.selectedValues[0];
    },
  },
  "easyui/combo": {
    ...CITY,
    async mount() {
      await load("jquery-easyui/css/easyui.css", JQUERY, "jquery-easyui/js/jquery.easyui.min.js");
      const data = CITIES.map((text, value) => ({ text, value }));
      const box = $(html("City")).combobox({ data, width: 200 });
      return () => CITIES[box.combobox("getValue")];
    },
  },
  "gijgo/date": {
    ...DAY,
    async mount() {
      await load("gijgo/css/gijgo.css", JQUERY, "gijgo/js/gijgo.js");
      const picker = $(html("Sails")).datepicker();
      return () => iso(picker.value());
    },
  },
  "nutui/slider": {
    ...LEVEL,
    async mount() {
      await load("@nutui/nutui/dist/style.css");
      const use = [(await import("@nutui/nutui")).Range];
      return vue(10, `<nut-range v-model="value" />`, { use });
    },
  },
  "react-dropdown-tree-select/several": {
    ...TWO_COLOURS,
    target: "textbox|combobox",
    async mount() {
      await load("react-dropdown-tree-select/dist/styles.css");
      const Picker = unwrapped(await import("react-dropdown-tree-select"));
      const [data, chosen] = [labelled(COLOURS), [[]]];
      react(null, () => (
        <Picker data={data} onChange={(_, nodes) => chosen.push(nodes.map((one) => one.label))} />
      ));
      return () => chosen.at(-1);
    },
  },
  "bootstrap-tokenfield/tags": {
    ...TAGS,
    async mount() {
      await load(
        "bootstrap/dist/css/bootstrap.css",
        "bootstrap-tokenfield/dist/css/bootstrap-tokenfield.css",
      );
      await load(JQUERY, "bootstrap-tokenfield/dist/bootstrap-tokenfield.js");
      const field = $(html("Cargo", "<input id=f class=form-control>")).tokenfield();
      return () => field.tokenfield("getTokens").map((token) => token.value);
    },
  },
  "vue-tags-input/tags": {
    ...TAGS,
    async mount() {
      const components = { Tags: unwrapped(await import("@sipec/vue3-tags-input")) };
      const template = `<Tags v-model="text" :tags="value" placeholder="Cargo" @tags-changed="value = $event" />`;
      const state = await vue([], template, { components, text: "" });
      return () => state().map((tag) => tag.text);
    },
  },
  "react-tailwindcss-select/one": {
    ...FAR_CITY,
    target: "combobox|button|clickable",
    async mount() {
      await load("react-tailwindcss-select/dist/index.css");
      const Picker = unwrapped(await import("react-tailwindcss-select"));
      const state = react(null, (value, set) => (
        <Picker isSearchable options={labelled(CITIES)} value={value} onChange={set} />
      ));
      return () => state()?.value;
    },
  },
  "mui-tel-input/phone": {
    run: ["fill", "+4791234567"],
    want: "+4791234567",
    async mount() {
      const { MuiTelInput } = await import("mui-tel-input");
      const state = react("", (value, set) => (
        <MuiTelInput defaultCountry="FR" value={value} onChange={set} />
      ));
      return () => state().replaceAll(" ", "");
    },
  },
  "react-rangeslider/slider": {
    ...LEVEL,
    async mount() {
      await load("react-rangeslider/lib/index.css");
      const Slider = unwrapped(await import("react-rangeslider"));
      return react(10, (value, set) => <Slider value={value} onChange={set} />);
    },
    target: "slider|clickable",
  },
  "react-mentions/prose": {
    ...LETTER,
    async mount() {
      const { Mention, MentionsInput } = await import("react-mentions");
      return react("Old", (value, set) => (
        <MentionsInput value={value} onChange={({ target }) => set(target.value)}>
          <Mention trigger="@" data={[{ id: "ann", display: "Ann" }]} />
        </MentionsInput>
      ));
    },
  },
  "react-textarea-code-editor/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      await load("@uiw/react-textarea-code-editor/dist.css");
      const Editor = unwrapped(await import("@uiw/react-textarea-code-editor"));
      return react(OLD_CODE, (value, set) => (
        <Editor language="python" value={value} onChange={({ target }) => set(target.value)} />
      ));
    },
  },
  "simple-mask-money/amount": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      const mask = await import("simple-mask-money");
      const field = html("Amount", "<input id=f value=5,00>");
      mask.setMask(field);
      return () => mask.formatToNumber(field.value);
    },
  },
  "rc-time-picker/time": {
    run: ["fill", "14:30"],
    want: "14:30",
    async mount() {
      await load("rc-time-picker/assets/index.css");
      const Picker = unwrapped(await import("rc-time-picker"));
      const state = react(null, (_, set) => <Picker showSecond={false} onChange={set} />);
      return () => state()?.format("HH:mm");
    },
  },
  "mc-datepicker/date": {
    ...DAY,
    async mount() {
      // Its style imports a font, which cannot load here.
      await load("mc-datepicker/dist/mc-calendar.min.css").catch(() => {});
      await load("mc-datepicker/dist/mc-calendar.min.js");
      html("Sails");
      const picker = MCDatepicker.create({ el: "#f" });
      return () => iso(picker.getFullDate());
    },
  },
});
