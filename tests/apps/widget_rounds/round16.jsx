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
  LETTER,
  LEVEL,
  load,
  optionTags,
  PROSE,
  react,
  show,
  TAGS,
  TICK,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

show({
  "telekom-scale/one": {
    ...CITY,
    async mount() {
      const dist = "@telekom/scale-components/dist/scale-components";
      await load(`${dist}/scale-components.css`);
      await import(`${location.origin}/node_modules/${dist}/scale-components.esm.js`);
      await customElements.whenDefined("scale-dropdown-select");
      const tag = "scale-dropdown-select";
      const items = CITIES.map((city) => `<${tag}-item value="${city}">${city}</${tag}-item>`);
      const select = html("", `<${tag} id=f label=City>${items.join("")}</${tag}>`);
      await select.componentOnReady();
      return () => select.value;
    },
  },
  "kobalte/combobox": {
    ...FAR_CITY,
    async mount() {
      const [{ Combobox: Box }, { createComponent: make, render }] = [
        await import("@kobalte/core/combobox"),
        await import("solid-js/web"),
      ];
      const chosen = [];
      const part = (kind, draw, props = {}) =>
        make(kind, {
          ...props,
          get children() {
            return draw();
          },
        });
      const itemComponent = ({ item }) => part(Box.Item, () => item.rawValue, { item });
      const list = () => part(Box.Content, () => make(Box.Listbox, {}), { style: "background:white" });
      const parts = () => [
        part(Box.Control, () => [make(Box.Input, {}), part(Box.Trigger, () => "▾")]),
        part(Box.Portal, list),
      ];
      render(
        () => part(Box, parts, { options: CITIES, itemComponent, onChange: (city) => chosen.push(city) }),
        html("City", "<div id=f></div>"),
      );
      return () => chosen.at(-1);
    },
  },
  "react-datalist-input/choice": {
    ...CITY,
    async mount() {
      await load("react-datalist-input/dist/styles.css");
      const Box = unwrapped(await import("react-datalist-input"));
      const items = CITIES.map((city) => ({ id: city, value: city }));
      return react(null, (_, set) => <Box label="City" items={items} onSelect={(item) => set(item.value)} />);
    },
  },
  "pixabay-autocomplete/choice": {
    ...CITY,
    async mount() {
      await load("js-autocomplete/auto-complete.css", "js-autocomplete/auto-complete.js");
      const chosen = [];
      const source = (text, give) => give(CITIES.filter((city) => city.includes(text)));
      new autoComplete({ selector: html("City"), source, onSelect: (_, city) => chosen.push(city) });
      return () => chosen.at(-1);
    },
  },
  "use-bootstrap-select/several": {
    ...TWO_COLOURS,
    target: ANY_CONTROL,
    async mount() {
      await load("@coreui/coreui/dist/css/coreui.css", "use-bootstrap-select/dist/use-bootstrap-select.css");
      const Select = unwrapped(await import("use-bootstrap-select"));
      const field = html(
        "Colours",
        `<select id=f multiple class=form-select data-searchable=true>${optionTags(COLOURS)}</select>`,
      );
      new Select(field);
      return () => [...field.selectedOptions].map((option) => option.value);
    },
  },
  "vue-next-select/one": {
    ...FAR_CITY,
    async mount() {
      await load("vue-next-select/dist/index.css");
      const components = { Picker: unwrapped(await import("vue-next-select")) };
      return vue(null, `<Picker v-model="value" :options="CITIES" searchable close-on-select />`, {
        components,
      });
    },
  },
  "react-chips/tags": {
    ...TAGS,
    async mount() {
      const Chips = unwrapped(await import("react-chips"));
      return react([], (value, set) => (
        <Chips value={value} onChange={set} suggestions={COLOURS} createChipKeys={[13]} />
      ));
    },
  },
  "tags-input/tags": {
    ...TAGS,
    async mount() {
      await load("tags-input/tags-input.css");
      const field = html("Cargo");
      unwrapped(await import("tags-input"))(field);
      return () => field.value.split(",");
    },
  },
  "rc-switch/switch": {
    ...TICK,
    async mount() {
      await load("rc-switch/assets/index.css");
      const Switch = unwrapped(await import("rc-switch"));
      return react(false, (value, set) => <Switch checked={value} onChange={(checked) => set(checked)} />);
    },
  },
  "react-currency-format/amount": {
    ...AMOUNT,
    async mount() {
      const Box = unwrapped(await import("react-currency-format"));
      return react(5, (value, set) => (
        <Box value={value} thousandSeparator prefix="$" onValueChange={({ floatValue }) => set(floatValue)} />
      ));
    },
  },
  "formatter-js/phone": {
    run: ["fill", "5554953947"],
    want: "(555) 495-3947",
    async mount() {
      await load("formatter.js/dist/formatter.js");
      const field = html("Phone");
      new Formatter(field, { pattern: "({{999}}) {{999}}-{{9999}}" });
      return () => field.value;
    },
  },
  "react-modern-calendar-datepicker/date": {
    ...DAY,
    async mount() {
      await load("@hassanmojab/react-modern-calendar-datepicker/lib/DatePicker.css");
      const Picker = unwrapped(await import("@hassanmojab/react-modern-calendar-datepicker"));
      const state = react(null, (value, set) => <Picker value={value} onChange={set} />);
      return () => state() && iso(new Date(state().year, state().month - 1, state().day));
    },
  },
  "tiny-date-picker/date": {
    ...DAY,
    async mount() {
      await load("tiny-date-picker/tiny-date-picker.css", "tiny-date-picker/dist/tiny-date-picker.js");
      const picker = TinyDatePicker(html("Sails"), { mode: "dp-below" });
      return () => iso(picker.state.selectedDate);
    },
  },
  "react-compound-slider/slider": {
    ...LEVEL,
    async mount() {
      const { Handles, Slider } = await import("react-compound-slider");
      const thumb = { position: "absolute", width: 20, height: 20, marginLeft: -10, background: "navy" };
      const draw = ({ handles: [{ id, value, percent }], getHandleProps }) => (
        <div
          role="slider"
          tabIndex={0}
          aria-valuemin={0}
          aria-valuemax={100}
          aria-valuenow={value}
          style={{ ...thumb, left: `${percent}%` }}
          {...getHandleProps(id)}
        />
      );
      return react(10, (value, set) => (
        <Slider
          domain={[0, 100]}
          step={1}
          values={[value]}
          onChange={([level]) => set(level)}
          rootStyle={{ position: "relative", height: 20, background: "silver" }}
        >
          <Handles>{draw}</Handles>
        </Slider>
      ));
    },
  },
  "prosemirror/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      await load("prosemirror-view/style/prosemirror.css", "prosemirror-menu/style/menu.css");
      const [{ EditorState }, { EditorView }] = [
        await import("prosemirror-state"),
        await import("prosemirror-view"),
      ];
      const [{ schema }, { exampleSetup }] = [
        await import("prosemirror-schema-basic"),
        await import("prosemirror-example-setup"),
      ];
      const view = new EditorView(html("Log", "<div id=f></div>"), {
        state: EditorState.create({ schema, plugins: exampleSetup({ schema }) }),
      });
      return () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n");
    },
  },
  "overtype/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    async mount() {
      const OverType = unwrapped(await import("overtype"));
      const [editor] = new OverType(html("Log", "<div id=f style=height:200px></div>"), { value: "Old" });
      return () => editor.getValue();
    },
  },
  "react-datasheet-grid/cell": {
    run: ["fill", "999"],
    want: "999",
    target: "css=.dsg-row:nth-child(3) input",
    async mount() {
      await load("react-datasheet-grid/dist/style.css");
      const { DataSheetGrid, keyColumn, textColumn } = (await import("react-datasheet-grid")).default;
      const columns = [{ ...keyColumn("stock", textColumn), title: "Stock" }];
      const state = react(
        COLOURS.map(() => ({ stock: "5" })),
        (rows, set) => <DataSheetGrid columns={columns} value={rows} onChange={set} />,
      );
      return () => state()[1].stock;
    },
  },
});
