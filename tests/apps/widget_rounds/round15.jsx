import {
  AMOUNT,
  CITIES,
  CITY,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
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
  "siemens-ix/one": {
    ...FAR_CITY,
    async mount() {
      const dist = "@siemens/ix/dist/siemens-ix";
      document.body.className = "theme-classic-light";
      await load(`${dist}/siemens-ix.css`);
      await import(`${location.origin}/node_modules/${dist}/siemens-ix.esm.js`);
      const items = CITIES.map((city) => `<ix-select-item value="${city}" label="${city}"></ix-select-item>`);
      const select = html("City", `<ix-select id=f>${items.join("")}</ix-select>`);
      await customElements.whenDefined("ix-select");
      await select.componentOnReady();
      return () => `${select.value}`;
    },
  },
  "react-autocomplete/choice": {
    ...CITY,
    async mount() {
      const [Box, chosen] = [unwrapped(await import("react-autocomplete")), []];
      react("", (value, set) => (
        <Box
          items={CITIES.filter((city) => city.includes(value))}
          value={value}
          getItemValue={String}
          renderItem={(city) => <div key={city}>{city}</div>}
          onChange={({ target }) => set(target.value)}
          onSelect={(city) => chosen.push(city) && set(city)}
        />
      ));
      return () => chosen.at(-1);
    },
  },
  "vue3-simple-typeahead/choice": {
    ...CITY,
    async mount() {
      await load("vue3-simple-typeahead/dist/vue3-simple-typeahead.css");
      const components = { Box: unwrapped(await import("vue3-simple-typeahead")) };
      return vue(null, `<Box :items="CITIES" @selectItem="value = $event" />`, { components });
    },
  },
  "bsmultiselect/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css", JQUERY, "@popperjs/core/dist/umd/popper.js");
      await load("@dashboardcode/bsmultiselect/dist/js/BsMultiSelect.js");
      const field = $(
        html("Colours", `<select id=f multiple style=display:none>${optionTags(COLOURS)}</select>`),
      );
      field.bsMultiSelect();
      return () => field.val();
    },
  },
  "custom-select/one": {
    ...CITY,
    async mount() {
      await load("custom-select/build/custom-select.css", "custom-select/build/custom-select.min.js");
      const field = html("City", `<select id=f>${optionTags(CITIES)}</select>`);
      customSelect(field);
      return () => field.value;
    },
  },
  "bulma-tagsinput/tags": {
    ...TAGS,
    async mount() {
      const dist = "@creativebulma/bulma-tagsinput/dist";
      await load(`${dist}/css/bulma-tagsinput.css`, `${dist}/js/bulma-tagsinput.js`);
      const tags = new BulmaTagsInput(html("Cargo"));
      return () => tags.items;
    },
  },
  "insignia/tags": {
    ...TAGS,
    async mount() {
      await load("insignia/dist/insignia.css", "insignia/dist/insignia.js");
      const tags = insignia(html("Cargo", "<div style='border:1px solid'><input id=f></div>"));
      return () => tags.value();
    },
  },
  "vueform-toggle/switch": {
    ...TICK,
    async mount() {
      await load("@vueform/toggle/themes/default.css");
      const components = { Toggle: unwrapped(await import("@vueform/toggle")) };
      return vue(false, `<Toggle v-model="value" />`, { components });
    },
  },
  "bootstrap-switch/switch": {
    ...TICK,
    async mount() {
      await load(
        "bootstrap-switch/dist/css/bootstrap3/bootstrap-switch.css",
        JQUERY,
        "bootstrap-switch/dist/js/bootstrap-switch.js",
      );
      const box = $(html("Rush", "<input id=f type=checkbox>")).bootstrapSwitch();
      return () => box.bootstrapSwitch("state");
    },
  },
  "rc-input-number/amount": {
    ...AMOUNT,
    async mount() {
      await load("rc-input-number/assets/index.css");
      const Box = unwrapped(await import("rc-input-number"));
      const formatter = (value) => `$ ${value}`.replace(/\B(?=(\d{3})+(?!\d))/g, ",");
      return react(5, (value, set) => <Box value={value} onChange={set} formatter={formatter} />);
    },
  },
  "price-format/amount": {
    ...AMOUNT,
    async mount() {
      await load(JQUERY, "jquery-price-format/jquery.priceformat.js");
      const field = $(html("Amount", "<input id=f value=500>")).priceFormat();
      return () => field.unmask() / 100;
    },
  },
  "bootstrap-timepicker/time": {
    run: ["fill", "14:30"],
    want: [2, 30, "PM"],
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css", "bootstrap-timepicker/css/bootstrap-timepicker.css");
      await load(JQUERY, "bootstrap-timepicker/js/bootstrap-timepicker.js");
      const picker = $(html("Sails")).timepicker({ defaultTime: "9:00 AM" }).data("timepicker");
      return () => [picker.hour, picker.minute, picker.meridian];
    },
  },
  "rome/date": {
    ...DAY,
    async mount() {
      await load("@bevacqua/rome/dist/rome.css", "@bevacqua/rome/dist/rome.js");
      const picker = rome(html("Sails"), { time: false });
      return () => iso(picker.getDate());
    },
  },
  "wc-datepicker/inline": {
    ...DAY,
    target: "css=wc-datepicker",
    async mount() {
      await load("wc-datepicker/dist/themes/light.css");
      const { WcDatepicker } = await import("wc-datepicker/dist/components/wc-datepicker");
      customElements.define("wc-datepicker", WcDatepicker);
      const calendar = html("Sails", "<wc-datepicker id=f></wc-datepicker>");
      return () => iso(calendar.value);
    },
  },
  "mui-otp-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const { MuiOtpInput } = await import("mui-one-time-password-input");
      return react("", (value, set) => <MuiOtpInput length={6} value={value} onChange={set} />);
    },
  },
  "multi-range-slider/slider": {
    ...LEVEL,
    async mount() {
      await load("multi-range-slider-react/lib/multirangeslider.css");
      const Slider = unwrapped(await import("multi-range-slider-react"));
      return react(10, (_, set) => (
        <Slider
          min={0}
          max={100}
          step={1}
          minValue={10}
          maxValue={90}
          onChange={({ minValue }) => set(minValue)}
        />
      ));
    },
  },
  "roosterjs/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      const { createEditor, exportContent } = await import("roosterjs");
      const editor = createEditor(
        html("Log", "<div id=f contenteditable style='border:1px solid'>Old</div>"),
      );
      return () => exportContent(editor, "PlainText").replaceAll("\r", "").trim();
    },
  },
  "bytemd/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    target: "textbox",
    async mount() {
      await load("bytemd/dist/index.css");
      const [{ Editor }, texts] = [await import("bytemd"), []];
      const editor = new Editor({ target: html("Log", "<div id=f></div>"), props: { value: "Old" } });
      editor.$on("change", ({ detail }) => texts.push(detail.value) && editor.$set(detail));
      return () => texts.at(-1);
    },
  },
});
