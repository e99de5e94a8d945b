import {
  AMOUNT,
  ANY_CONTROL,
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
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "../page.jsx";

show({
  "react-windowed-select/one": {
    ...FAR_CITY,
    async mount() {
      const Select = unwrapped(await import("react-windowed-select"));
      const state = react(null, (value, set) => (
        <Select
          aria-label="City"
          windowThreshold={10}
          options={labelled(CITIES)}
          value={value}
          onChange={(one) => set(one)}
        />
      ));
      return () => state()?.value;
    },
  },
  "paper-dropdown/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await import("@polymer/paper-dropdown-menu/paper-dropdown-menu.js");
      await import("@polymer/paper-listbox/paper-listbox.js");
      await import("@polymer/paper-item/paper-item.js");
      const items = CITIES.map((city) => `<paper-item>${city}</paper-item>`);
      const menu = html(
        "",
        `<paper-dropdown-menu id=f label=City no-animations><paper-listbox slot=dropdown-content>${items.join("")}</paper-listbox></paper-dropdown-menu>`,
      );
      return () => menu.value;
    },
  },
  "reach-combobox/one": {
    ...FAR_CITY,
    async mount() {
      await load("@reach/combobox/styles.css");
      const { Combobox, ComboboxInput, ComboboxList, ComboboxOption, ComboboxPopover } = await import(
        "@reach/combobox"
      );
      const state = react({ typed: "" }, ({ typed }, set) => (
        <Combobox aria-label="City" onSelect={(city) => set({ typed, city })}>
          <ComboboxInput onChange={({ target }) => set({ typed: target.value })} />
          <ComboboxPopover>
            <ComboboxList>
              {CITIES.filter((city) => city.includes(typed)).map((city) => (
                <ComboboxOption key={city} value={city} />
              ))}
            </ComboboxList>
          </ComboboxPopover>
        </Combobox>
      ));
      return () => state().city;
    },
  },
  "jquery-typeahead/one": {
    ...FAR_CITY,
    async mount() {
      await load(
        "jquery-typeahead/dist/jquery.typeahead.min.css",
        JQUERY,
        "jquery-typeahead/dist/jquery.typeahead.min.js",
      );
      html(
        "City",
        "<div class=typeahead__container><div class=typeahead__field><div class=typeahead__query><input id=f name=city autocomplete=off></div></div></div>",
      );
      let chosen;
      const onClickAfter = (_box, _link, item) => {
        chosen = item.display;
      };
      $.typeahead({ input: "#f", source: { data: CITIES }, callback: { onClickAfter } });
      return () => chosen;
    },
  },
  "opentiny/one": {
    ...FAR_CITY,
    async mount() {
      const components = { Box: unwrapped(await import("@opentiny/vue-select")) };
      return vue("", `<Box v-model="value" filterable placeholder="City" :options="options" />`, {
        components,
        options: labelled(CITIES),
      });
    },
  },
  "react-edit-text/text": {
    run: ["fill", "Harbour Books"],
    want: "Harbour Books",
    target: ANY_CONTROL,
    async mount() {
      await load("react-edit-text/dist/index.css");
      const { EditText } = await import("react-edit-text");
      return react("Old", (_, set) => <EditText defaultValue="Old" onSave={({ value }) => set(value)} />);
    },
  },
  "lou-multiselect/several": {
    ...TWO_COLOURS,
    target: "css=#f",
    async mount() {
      await load("multiselect/css/multi-select.css", JQUERY, "multiselect/js/jquery.multi-select.js");
      const field = $(
        html(
          "Colours",
          `<select id=f multiple>${COLOURS.map((one) => `<option value="${one}">${one}`).join("")}</select>`,
        ),
      );
      field.multiSelect();
      return () => field.val();
    },
  },

  "twilio-paste/several": {
    ...TWO_COLOURS,
    async mount() {
      const { Theme } = await import("@twilio-paste/theme");
      const { MultiselectCombobox } = await import("@twilio-paste/combobox");
      return react([], (_, set) => (
        <Theme.Provider theme="default">
          <MultiselectCombobox
            labelText="Colours"
            selectedItemsLabelText="Selected"
            items={COLOURS}
            onSelectedItemsChange={set}
          />
        </Theme.Provider>
      ));
    },
  },
  "gestalt/one": {
    ...FAR_CITY,
    async mount() {
      await load("gestalt/dist/gestalt.css");
      const { ComboBox } = await import("gestalt");
      return react(null, (_, set) => (
        <ComboBox id="f" label="City" options={labelled(CITIES)} onSelect={({ item }) => set(item.value)} />
      ));
    },
  },
  "sanity/one": {
    ...FAR_CITY,
    async mount() {
      const { Autocomplete, studioTheme, ThemeProvider } = await import("@sanity/ui");
      return react("", (value, set) => (
        <ThemeProvider theme={studioTheme}>
          <Autocomplete id="f" placeholder="City" options={labelled(CITIES)} value={value} onChange={set} />
        </ThemeProvider>
      ));
    },
  },
  "mui-base/amount": {
    run: ["fill", "1234"],
    want: 1234,
    async mount() {
      const { Unstable_NumberInput: Box } = await import("@mui/base");
      return react(5, (value, set) => (
        <Box aria-label="Amount" value={value} onChange={(_, amount) => set(amount)} />
      ));
    },
  },
  "spectrum-number/amount": {
    ...AMOUNT,
    async mount() {
      await import("@spectrum-web-components/theme/sp-theme.js");
      await import("@spectrum-web-components/theme/src/themes.js");
      await import("@spectrum-web-components/number-field/sp-number-field.js");
      const box = html(
        "",
        "<sp-theme system=spectrum color=light scale=medium><sp-number-field id=f label=Amount value=5></sp-number-field></sp-theme>",
      );
      return () => box.value;
    },
  },
  "syncfusion-inputs/mask": {
    run: ["fill", "2125550147"],
    want: "2125550147",
    async mount() {
      await load("@syncfusion/ej2-material3-theme/styles/material3.css");
      const box = new (await import("@syncfusion/ej2-inputs")).MaskedTextBox(
        { mask: "(000) 000-0000", value: "4155550100" },
        html("Phone"),
      );
      return () => box.value;
    },
  },
  "syncfusion-editor/prose": {
    ...LETTER,
    async mount() {
      await load("@syncfusion/ej2-material3-theme/styles/material3.css");
      const { HtmlEditor, Image, Link, QuickToolbar, RichTextEditor, Toolbar } = await import(
        "@syncfusion/ej2-richtexteditor"
      );
      RichTextEditor.Inject(HtmlEditor, Image, Link, QuickToolbar, Toolbar);
      const editor = new RichTextEditor({ value: "<p>Old</p>" }, html("Letter", "<div id=f></div>"));
      return () => paragraphs(editor.value);
    },
  },
  "mobiledoc/prose": {
    ...LETTER,
    async mount() {
      const { Editor } = await import("mobiledoc-kit");
      const editor = new Editor({ html: "<p>Old</p>", autofocus: false });
      editor.render(html("Letter", "<div id=f style='border:1px solid'></div>"));
      return () => editor.serializeTo("text");
    },
  },
  "vditor/prose": {
    run: ["fill", "The boat is in."],
    want: "The boat is in.",
    target: "textbox",
    async mount() {
      await load("vditor/dist/index.css", "vditor/dist/index.js");
      const place = html("Log", "<div id=f style=width:900px></div>");
      let editor;
      await new Promise((after) => {
        editor = new Vditor(place, {
          cdn: "/node_modules/vditor",
          lang: "en_US",
          cache: { enable: false },
          value: "Old",
          after,
        });
      });
      return () => editor.getValue().trim();
    },
  },
  "kendo-dateinputs/date": {
    ...DAY,
    async mount() {
      await load("@progress/kendo-theme-default/dist/all.css");
      const { DatePicker } = await import("@progress/kendo-react-dateinputs");
      const state = react(null, (value, set) => (
        <DatePicker value={value} onChange={(event) => set(event.value)} />
      ));
      return () => iso(state());
    },
  },
  "atlaskit-datetime/date": {
    ...DAY,
    async mount() {
      const { DatePicker } = await import("@atlaskit/datetime-picker");
      return react("", (_, set) => <DatePicker label="Date" onChange={set} />);
    },
  },
  "gravity-date/date": {
    ...DAY,
    async mount() {
      await load("@gravity-ui/uikit/styles/styles.css");
      const { ThemeProvider } = await import("@gravity-ui/uikit");
      const { DatePicker } = await import("@gravity-ui/date-components");
      const state = react(null, (value, set) => (
        <ThemeProvider theme="light">
          <DatePicker value={value} onUpdate={set} />
        </ThemeProvider>
      ));
      return () => state()?.format("YYYY-MM-DD");
    },
  },
  "react-rte/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      const Editor = unwrapped(await import("react-rte"));
      const state = react(Editor.createValueFromString("<p>Old</p>", "html"), (value, set) => (
        <Editor value={value} onChange={set} />
      ));
      return () => state().getEditorState().getCurrentContent().getPlainText();
    },
  },
});
