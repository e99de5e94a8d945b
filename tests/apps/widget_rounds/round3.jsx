import {
  CITIES,
  CITY,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
  LETTER,
  labelled,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  vue,
} from "./page.jsx";

const PRIME_THEME = "primereact/resources/themes/saga-blue/theme.css";

show({
  "radix/select": {
    ...FAR_CITY,
    async mount() {
      const Select = await import("@radix-ui/react-select");
      const items = CITIES.map((city) => (
        <Select.Item key={city} value={city}>
          <Select.ItemText>{city}</Select.ItemText>
        </Select.Item>
      ));
      return react("City 1", (value, set) => (
        <Select.Root value={value} onValueChange={set}>
          <Select.Trigger aria-label="City">
            <Select.Value />
          </Select.Trigger>
          <Select.Portal>
            <Select.Content style={{ background: "#fff" }}>
              <Select.Viewport>{items}</Select.Viewport>
            </Select.Content>
          </Select.Portal>
        </Select.Root>
      ));
    },
  },
  "rc-slider/range": {
    run: ["fill", "35"],
    want: [35, 80],
    async mount() {
      await load("rc-slider/assets/index.css");
      const Slider = (await import("rc-slider")).default;
      return react([10, 80], (_, set) => <Slider range defaultValue={[10, 80]} onChangeComplete={set} />);
    },
  },
  "react-phone-number-input/national": {
    run: ["fill", "2133734253"],
    target: "textbox",
    want: "+12133734253",
    async mount() {
      await load("react-phone-number-input/style.css");
      const Phone = (await import("react-phone-number-input")).default;
      return react(undefined, (value, set) => (
        <Phone international defaultCountry="US" flagUrl="data:," value={value} onChange={set} />
      ));
    },
  },
  "input-otp/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const { OTPInput } = await import("input-otp");
      const draw = ({ slots }) => (
        <div style={{ height: 40, fontSize: 30 }}>{slots.map((slot) => slot.char ?? "_")}</div>
      );
      return react("", (value, set) => <OTPInput maxLength={6} value={value} onChange={set} render={draw} />);
    },
  },
  "react-tag-autocomplete/tags": {
    run: ["fill", "green, teal"],
    want: ["green", "teal"],
    async mount() {
      const { ReactTags } = await import("react-tag-autocomplete/dist/ReactTags.es.js");
      return react([], (value, set) => (
        <ReactTags
          allowNew
          selected={labelled(value)}
          suggestions={labelled(COLOURS)}
          onAdd={(tag) => set([...value, tag.label])}
          onDelete={() => set([])}
        />
      ));
    },
  },
  "primereact/dropdown": {
    ...FAR_CITY,
    target: "textbox|combobox|button",
    async mount() {
      await load(PRIME_THEME);
      const { Dropdown } = await import("primereact/dropdown");
      return react(null, (value, set) => (
        <Dropdown
          filter
          placeholder="Choose a city"
          options={CITIES}
          value={value}
          onChange={(to) => set(to.value)}
        />
      ));
    },
  },
  "primereact/several": {
    ...TWO_COLOURS,
    async mount() {
      await load(PRIME_THEME);
      const { MultiSelect } = await import("primereact/multiselect");
      return react([], (value, set) => (
        <MultiSelect placeholder="Colours" options={COLOURS} value={value} onChange={(to) => set(to.value)} />
      ));
    },
  },
  "primereact/chips": {
    run: ["fill", "rope"],
    target: "textbox",
    want: ["rope"],
    async mount() {
      await load(PRIME_THEME);
      const { Chips } = await import("primereact/chips");
      return react([], (value, set) => <Chips value={value} onChange={(to) => set(to.value)} />);
    },
  },
  "primereact/number": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      await load(PRIME_THEME);
      const { InputNumber } = await import("primereact/inputnumber");
      return react(5, (value, set) => (
        <InputNumber mode="currency" currency="USD" value={value} onValueChange={(to) => set(to.value)} />
      ));
    },
  },
  "lexical/prose": {
    ...LETTER,
    async mount() {
      const { $getRoot, createEditor } = await import("lexical");
      const editor = createEditor();
      editor.setRootElement(
        html("Letter", "<div id=f contenteditable role=textbox style=min-height:80px></div>"),
      );
      (await import("@lexical/rich-text")).registerRichText(editor);
      return () =>
        editor.read(() =>
          $getRoot()
            .getChildren()
            .map((block) => block.getTextContent())
            .join("\n"),
        );
    },
  },
  "react-autosuggest/free-text": {
    run: ["fill", "City"],
    target: "textbox",
    want: "City",
    async mount() {
      const Suggest = (await import("react-autosuggest")).default;
      const nothing = () => {};
      return react("", (value, set) => (
        <Suggest
          suggestions={CITIES.slice(0, 5)}
          onSuggestionsFetchRequested={nothing}
          onSuggestionsClearRequested={nothing}
          getSuggestionValue={String}
          renderSuggestion={String}
          inputProps={{ value, onChange: (_, to) => set(to.newValue) }}
        />
      ));
    },
  },
  "ariakit/select": {
    run: ["fill", "green"],
    want: "green",
    async mount() {
      const { Select, SelectItem, SelectPopover, SelectProvider } = await import("@ariakit/react");
      return react("dark green", (value, set) => (
        <SelectProvider value={value} setValue={set}>
          <Select aria-label="Colour" />
          <SelectPopover>
            {COLOURS.map((one) => (
              <SelectItem key={one} value={one} />
            ))}
          </SelectPopover>
        </SelectProvider>
      ));
    },
  },
  "vueform/tags": {
    ...TWO_COLOURS,
    async mount() {
      await load("@vueform/multiselect/themes/default.css");
      const components = { Pick: (await import("@vueform/multiselect")).default };
      return vue([], `<Pick v-model="value" :options="COLOURS" mode="tags" searchable />`, { components });
    },
  },
  "cleave/card": {
    run: ["fill", "4242424242424242"],
    want: "4242424242424242",
    async mount() {
      await load("cleave.js/dist/cleave.js");
      const card = new Cleave(html("Card"), { creditCard: true });
      return () => card.getRawValue();
    },
  },
  "jquery-mask/date": {
    ...DAY,
    want: "09032031",
    async mount() {
      await load(JQUERY, "jquery-mask-plugin/dist/jquery.mask.js");
      const field = $(html("Sails (DD/MM/YYYY)")).mask("00/00/0000");
      return () => field.cleanVal();
    },
  },
  "vanillajs-datepicker/date": {
    ...DAY,
    async mount() {
      await load(
        "vanillajs-datepicker/dist/css/datepicker.css",
        "vanillajs-datepicker/dist/js/datepicker.js",
      );
      const picker = new Datepicker(html("Sails"));
      return () => iso(picker.getDate());
    },
  },
  "bootstrap-datepicker/date": {
    ...DAY,
    async mount() {
      await load(
        "bootstrap-datepicker/dist/css/bootstrap-datepicker.standalone.css",
        JQUERY,
        "bootstrap-datepicker/dist/js/bootstrap-datepicker.js",
      );
      const field = $(html("Sails", "<input id=f value=01/01/2030>")).datepicker({
        format: "dd/mm/yyyy",
        calendarWeeks: true,
      });
      return () => iso(field.datepicker("getDate"));
    },
  },
  "duet/date": {
    ...DAY,
    async mount() {
      await load("@duetds/date-picker/dist/duet/themes/default.css");
      (await import("@duetds/date-picker/custom-element")).defineCustomElements(window);
      const picker = html("Sails", "<duet-date-picker id=f></duet-date-picker>");
      return () => picker.value;
    },
  },
  "jodit/prose": {
    ...LETTER,
    async mount() {
      await load("jodit/es2021/jodit.min.css", "jodit/es2021/jodit.min.js");
      const editor = Jodit.make(html("Letter", "<textarea id=f><p>Old</p></textarea>"));
      return () => paragraphs(editor.value);
    },
  },
  "suneditor/prose": {
    ...LETTER,
    async mount() {
      await load("suneditor/dist/css/suneditor.min.css", "suneditor/dist/suneditor.min.js");
      const editor = SUNEDITOR.create(html("Letter", "<textarea id=f><p>Old</p></textarea>"), {
        width: "400px",
      });
      return () => paragraphs(editor.getContents());
    },
  },
  "toast-ui/markdown": {
    run: ["fill", "# Title\n\n- one\n  - two\n\nEnd"],
    want: "# Title\n\n- one\n  - two\n\nEnd",
    async mount() {
      await load("@toast-ui/editor/dist/toastui-editor.css");
      const { Editor } = await import("@toast-ui/editor");
      const editor = new Editor({
        el: html("Notes", "<div id=f></div>"),
        initialValue: "Old",
        usageStatistics: false,
      });
      return () => editor.getMarkdown();
    },
  },
  "awesomplete/choice": {
    ...CITY,
    async mount() {
      await load("awesomplete/awesomplete.css", "awesomplete/awesomplete.js");
      const [field, chosen] = [html("City"), []];
      new Awesomplete(field, { list: CITIES });
      field.addEventListener("awesomplete-selectcomplete", (event) => chosen.push(event.text.value));
      return () => chosen.at(-1);
    },
  },
  "accessible-autocomplete/select": {
    ...FAR_CITY,
    async mount() {
      await load(
        "accessible-autocomplete/dist/accessible-autocomplete.min.css",
        "accessible-autocomplete/dist/accessible-autocomplete.min.js",
      );
      const selectElement = html("City", `<select id=f>${optionTags(CITIES)}</select>`);
      accessibleAutocomplete.enhanceSelectElement({ selectElement });
      return () => selectElement.value;
    },
  },
});
