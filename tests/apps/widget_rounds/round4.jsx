import {
  CITIES,
  CITY,
  CODE,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  LETTER,
  labelled,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

async function primeVue(initial, template, component) {
  const [config, theme] = [await import("primevue/config"), await import("@primeuix/themes/aura")];
  const plugin = (app) => app.use(config.default, { theme: { preset: theme.default } });
  return vue(initial, template, { use: [plugin], components: { Pick: (await component).default } });
}

show({
  "primevue/select": {
    ...FAR_CITY,
    mount: () =>
      primeVue(
        null,
        `<Pick v-model="value" :options="CITIES" filter placeholder="City" />`,
        import("primevue/select"),
      ),
  },
  "primevue/date": {
    ...DAY,
    async mount() {
      const state = await primeVue(
        null,
        `<Pick v-model="value" dateFormat="dd/mm/yy" />`,
        import("primevue/datepicker"),
      );
      return () => iso(state());
    },
  },
  "base-ui/combobox": {
    ...CITY,
    async mount() {
      const { Combobox: Box } = await import("@base-ui/react/combobox");
      return react(null, (value, set) => (
        <Box.Root items={CITIES} value={value} onValueChange={set}>
          <Box.Input aria-label="City" />
          <Box.Portal>
            <Box.Positioner>
              <Box.Popup style={{ maxHeight: 200, overflow: "auto", background: "#fff" }}>
                <Box.List>
                  {(city) => (
                    <Box.Item key={city} value={city}>
                      {city}
                    </Box.Item>
                  )}
                </Box.List>
              </Box.Popup>
            </Box.Positioner>
          </Box.Portal>
        </Box.Root>
      ));
    },
  },
  "ark-ui/code": {
    run: ["fill", "4071"],
    want: "4071",
    async mount() {
      const { PinInput: Pin } = await import("@ark-ui/react/pin-input");
      return react("", (_, set) => (
        <Pin.Root onValueComplete={(to) => set(to.valueAsString)}>
          <Pin.Control>
            {[0, 1, 2, 3].map((index) => (
              <Pin.Input key={index} index={index} style={{ width: 40, height: 40 }} />
            ))}
          </Pin.Control>
          <Pin.HiddenInput />
        </Pin.Root>
      ));
    },
  },
  "semantic-ui/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("semantic-ui-css/components/dropdown.css", "semantic-ui-css/components/transition.css");
      const { Dropdown } = await import("semantic-ui-react");
      const options = COLOURS.map((text) => ({ text, value: text }));
      return react([], (value, set) => (
        <Dropdown
          multiple
          search
          selection
          options={options}
          value={value}
          onChange={(_, to) => set(to.value)}
        />
      ));
    },
  },
  "react-bootstrap-typeahead/one": {
    ...FAR_CITY,
    async mount() {
      await load("react-bootstrap-typeahead/css/Typeahead.css");
      const { Typeahead } = await import("react-bootstrap-typeahead");
      const state = react([], (value, set) => (
        <Typeahead id="city" options={CITIES} selected={value} onChange={set} />
      ));
      return () => state()[0];
    },
  },
  "react-date-picker/date": {
    ...DAY,
    target: "spinbutton",
    async mount() {
      await load("react-date-picker/dist/DatePicker.css", "react-calendar/dist/Calendar.css");
      const Picker = (await import("react-date-picker")).default;
      const state = react(null, (value, set) => <Picker value={value} onChange={set} />);
      return () => iso(state());
    },
  },
  "react-day-picker/inline": {
    ...DAY,
    target: "15",
    async mount() {
      await load("react-day-picker/src/style.css");
      const { DayPicker } = await import("react-day-picker");
      const state = react(undefined, (value, set) => (
        <DayPicker mode="single" selected={value} onSelect={set} />
      ));
      return () => iso(state());
    },
  },
  "litepicker/range": {
    run: ["fill", "2031-03-29 to 2031-04-02"],
    want: ["2031-03-29", "2031-04-02"],
    async mount() {
      await load("litepicker/dist/litepicker.js");
      const picker = new Litepicker({ element: html("Stay"), singleMode: false });
      return () => [picker.getStartDate(), picker.getEndDate()].map((day) => day?.format("YYYY-MM-DD"));
    },
  },
  "react-range/slider": {
    run: ["fill", "62.5"],
    want: [62.5],
    async mount() {
      const Range = unwrapped(await import("react-range/lib/Range"));
      const track = ({ props, children }) => (
        <div {...props} style={{ height: 6, background: "#ccc" }}>
          {children}
        </div>
      );
      const thumb = ({ props }) => (
        <div {...props} style={{ ...props.style, width: 20, height: 20, background: "#333" }} />
      );
      return react([10], (values, set) => (
        <Range
          step={0.1}
          min={0}
          max={100}
          values={values}
          onChange={set}
          renderTrack={track}
          renderThumb={thumb}
        />
      ));
    },
  },
  "react-tagsinput/tags": {
    run: ["fill", "rope, tar"],
    want: ["oak", "rope", "tar"],
    async mount() {
      await load("react-tagsinput/react-tagsinput.css");
      const Tags = unwrapped(await import("react-tagsinput"));
      return react(["oak"], (value, set) => <Tags value={value} onChange={set} />);
    },
  },
  "virtual-select/several": {
    run: ["select", "City 97", "City 3"],
    want: ["City 3", "City 97"],
    async mount() {
      await load(
        "virtual-select-plugin/dist/virtual-select.min.css",
        "virtual-select-plugin/dist/virtual-select.min.js",
      );
      const box = html("Cities", "<div id=f></div>");
      VirtualSelect.init({ ele: box, options: labelled(CITIES), multiple: true });
      return () => box.value.toSorted();
    },
  },
  "multiple-select/several": {
    ...TWO_COLOURS,
    target: "button|combobox",
    async mount() {
      await load(
        "multiple-select/dist/multiple-select.css",
        "jquery/dist/jquery.js",
        "multiple-select/dist/multiple-select.js",
      );
      const select = $(
        html("Colours", `<select id=f multiple style=width:200px>${optionTags(COLOURS)}</select>`),
      );
      select.multipleSelect();
      return () => select.multipleSelect("getSelects");
    },
  },
  "maska/plate": {
    run: ["fill", "AB123CD"],
    want: "AB123CD",
    async mount() {
      const [{ MaskInput }, seen] = [await import("maska"), []];
      new MaskInput(html("Plate"), { mask: "@@-###-@@", onMaska: (to) => seen.push(to.unmasked) });
      return () => seen.at(-1);
    },
  },
  "cmdk/command": {
    run: ["select", "City 97"],
    want: "City 97",
    async mount() {
      const { Command } = await import("cmdk");
      return react(null, (_, set) => (
        <Command label="City">
          <Command.Input />
          <Command.List style={{ height: 200, overflow: "auto" }}>
            {CITIES.map((city) => (
              <Command.Item key={city} onSelect={set}>
                {city}
              </Command.Item>
            ))}
          </Command.List>
        </Command>
      ));
    },
  },
  "editorjs/block": {
    run: ["fill", "The boat is in."],
    want: ["The boat is in.", "Second"],
    async mount() {
      const blocks = ["First", "Second"].map((text) => ({ type: "paragraph", data: { text } }));
      const Editor = (await import("@editorjs/editorjs")).default;
      const editor = new Editor({ holder: html("Letter", "<div id=f></div>"), data: { blocks } });
      await editor.isReady;
      return async () => (await editor.save()).blocks.map((block) => block.data.text);
    },
  },
  "pell/prose": {
    ...LETTER,
    async mount() {
      await load("pell/dist/pell.css", "pell/dist/pell.js");
      const seen = [""];
      pell.init({ element: html("Letter", "<div id=f></div>"), onChange: (markup) => seen.push(markup) });
      return () => paragraphs(seen.at(-1));
    },
  },
  "codejar/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      const box = html("Script", "<div id=f style=font-family:monospace>old = 1</div>");
      const jar = (await import("codejar")).CodeJar(box, () => {});
      return () => jar.toString();
    },
  },
  "react-currency-input-field/amount": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      const Amount = (await import("react-currency-input-field")).default;
      return react(5, (_, set) => (
        <Amount
          prefix="£"
          defaultValue={5}
          decimalScale={2}
          onValueChange={(_text, _name, to) => set(to.float)}
        />
      ));
    },
  },
  "react-checkbox-tree/tick": {
    run: ["check"],
    target: "checkbox .Lima",
    want: ["Lima"],
    async mount() {
      await load("react-checkbox-tree/lib/react-checkbox-tree.css");
      const Tree = unwrapped(await import("react-checkbox-tree"));
      const nodes = [{ value: "Peru", label: "Peru", children: labelled(["Lima", "Cusco"]) }];
      return react([], (value, set) => (
        <Tree nodes={nodes} expanded={["Peru"]} checked={value} onCheck={set} />
      ));
    },
  },
  "autocomplete-js/choice": {
    ...CITY,
    async mount() {
      await load(
        "@tarekraafat/autocomplete.js/dist/css/autoComplete.css",
        "@tarekraafat/autocomplete.js/dist/autoComplete.js",
      );
      const [field, chosen] = [html("City"), []];
      new autoComplete({ selector: "#f", data: { src: CITIES }, resultItem: { highlight: true } });
      field.addEventListener("selection", ({ detail }) => chosen.push(detail.selection.value));
      return () => chosen.at(-1);
    },
  },
});
