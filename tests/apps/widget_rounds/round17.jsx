import {
  AMOUNT,
  ANY_CONTROL,
  CITIES,
  CITY,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  LEVEL,
  labelled,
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

const MARKDOWN = { run: ["fill", `# Log\n${PROSE}`], want: `# Log\n${PROSE}`, target: "textbox" };

show({
  "arco-react/tags": {
    ...TAGS,
    async mount() {
      await load("@arco-design/web-react/dist/css/arco.css");
      const { InputTag } = await import("@arco-design/web-react");
      return react([], (value, set) => (
        <InputTag placeholder="Cargo" value={value} onChange={(tags) => set(tags)} />
      ));
    },
  },
  "tdesign-react/one": {
    ...FAR_CITY,
    async mount() {
      await load("tdesign-react/dist/tdesign.css");
      const { Select } = await import("tdesign-react");
      return react("City 1", (value, set) => (
        <Select filterable options={labelled(CITIES)} value={value} onChange={(city) => set(city)} />
      ));
    },
  },
  "zent/several": {
    ...TWO_COLOURS,
    target: ANY_CONTROL,
    async mount() {
      await load("zent/css/index.css");
      const { Select } = await import("zent");
      const options = COLOURS.map((text) => ({ key: text, text }));
      const state = react([], (value, set) => (
        <Select multiple placeholder="Colours" options={options} value={value} onChange={set} />
      ));
      return () => state().map((one) => one.text);
    },
  },
  "vexip/amount": {
    ...AMOUNT,
    async mount() {
      await load("vexip-ui/css/index.css");
      const components = { Box: (await import("vexip-ui")).NumberInput };
      return vue(5, `<Box v-model:value="value" />`, { components });
    },
  },
  "wave-ui/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("wave-ui/dist/wave-ui.css");
      const use = [unwrapped(await import("wave-ui"))];
      return vue(null, `<w-select v-model="value" :items="items" label="City" />`, {
        use,
        items: labelled(CITIES),
      });
    },
  },
  "carbon-web/combo-box": {
    ...FAR_CITY,
    async mount() {
      await import("@carbon/web-components/es/components/combo-box/index.js");
      const items = CITIES.map((city) => `<cds-combo-box-item value="${city}">${city}</cds-combo-box-item>`);
      const box = html("", `<cds-combo-box id=f title-text=City>${items.join("")}</cds-combo-box>`);
      return () => box.value;
    },
  },
  "shineout/date": {
    ...DAY,
    target: ANY_CONTROL,
    async mount() {
      await load("shineout/dist/theme.default.css");
      const { DatePicker } = (await import("shineout/dist/shineout.min.js")).default;
      return react("", (value, set) => (
        <DatePicker placeholder="Date" value={value} onChange={(day) => set(day)} />
      ));
    },
  },
  "dropkick/one": {
    ...CITY,
    async mount() {
      await load("dropkickjs/dist/dropkick.css", "dropkickjs/dist/dropkick.js");
      const field = html("City", `<select id=f>${optionTags(CITIES)}</select>`);
      new Dropkick(field);
      return () => field.value;
    },
  },
  "bootstrap5-toggle/switch": {
    ...TICK,
    async mount() {
      await load("@coreui/coreui/dist/css/coreui.css", "bootstrap5-toggle/css/bootstrap5-toggle.min.css");
      await load("bootstrap5-toggle/js/bootstrap5-toggle.ecmas.min.js");
      const box = html("Rush", "<input id=f type=checkbox>");
      box.bootstrapToggle();
      return () => box.checked;
    },
  },
  "react-intl-tel-input/phone": {
    run: ["fill", "+4791234567"],
    want: "+4791234567",
    target: "textbox",
    async mount() {
      await load("react-intl-tel-input/dist/main.css");
      const Box = unwrapped(await import("react-intl-tel-input"));
      const state = react("", (_, set) => <Box onPhoneNumberChange={(...told) => set(told[3])} />);
      return () => state().replaceAll(" ", "");
    },
  },
  "rangeslider-pure/slider": {
    ...LEVEL,
    target: "slider|clickable",
    async mount() {
      await load("rangeslider-pure/dist/range-slider.css", "rangeslider-pure/dist/range-slider.js");
      const field = html("Level", "<input id=f type=range min=0 max=100 value=10>");
      rangeSlider.create(field, { polyfill: true });
      return () => field.rangeSlider.value;
    },
  },
  "react-markdown-editor-lite/markdown": {
    ...MARKDOWN,
    async mount() {
      await load("react-markdown-editor-lite/lib/index.css");
      const Editor = unwrapped(await import("react-markdown-editor-lite"));
      return react("Old", (value, set) => (
        <Editor value={value} renderHTML={String} onChange={({ text }) => set(text)} />
      ));
    },
  },
  "cherry/markdown": {
    ...MARKDOWN,
    async mount() {
      await load("cherry-markdown/dist/cherry-markdown.css", "cherry-markdown/dist/cherry-markdown.core.js");
      html("Log", "<div id=f style=width:900px;height:300px></div>");
      const editor = new Cherry({ id: "f", value: "Old" });
      return () => editor.getValue();
    },
  },
  "revogrid/cell": {
    run: ["fill", "999"],
    want: "999",
    target: "css=[data-rgrow='1'][data-rgcol='1'][role=gridcell]",
    async mount() {
      await import(`${location.origin}/node_modules/@revolist/revogrid/dist/revo-grid/revo-grid.esm.js`);
      await customElements.whenDefined("revo-grid");
      const grid = html("Stock", "<revo-grid id=f style=height:200px></revo-grid>");
      grid.columns = ["city", "stock"].map((prop) => ({ prop, name: prop }));
      grid.source = CITIES.map((city) => ({ city, stock: "5" }));
      await grid.componentOnReady();
      return () => grid.source[1].stock;
    },
  },
  "otp-input-react/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const Boxes = unwrapped(await import("otp-input-react"));
      return react("", (value, set) => <Boxes OTPLength={6} otpType="number" value={value} onChange={set} />);
    },
  },
});
