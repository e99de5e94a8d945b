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
  LEVEL,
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

async function chakra(initial, draw) {
  const parts = await import("@chakra-ui/react");
  return react(initial, (value, set) => (
    <parts.ChakraProvider>{draw(parts, value, set)}</parts.ChakraProvider>
  ));
}

async function tdesign(initial, template) {
  await load("tdesign-vue-next/dist/tdesign.min.css");
  return vue(initial, template, { use: [unwrapped(await import("tdesign-vue-next"))] });
}

show({
  "chakra/code": {
    run: ["fill", "4071"],
    want: "4071",
    mount: () =>
      chakra("", ({ PinInput, PinInputField }, value, set) => (
        <PinInput value={value} onChange={set}>
          {[0, 1, 2, 3].map((key) => (
            <PinInputField key={key} />
          ))}
        </PinInput>
      )),
  },
  "chakra/slider": {
    ...LEVEL,
    mount: () =>
      chakra(10, ({ Slider, SliderTrack, SliderThumb }, _, set) => (
        <Slider defaultValue={10} onChangeEnd={set}>
          <SliderTrack />
          <SliderThumb />
        </Slider>
      )),
  },
  "tdesign/several": {
    ...TWO_COLOURS,
    mount: () =>
      tdesign(
        [],
        `<t-select v-model="value" multiple :options="COLOURS.map((one) => ({ label: one, value: one }))" />`,
      ),
  },
  "tdesign/date": { ...DAY, mount: () => tdesign("", `<t-date-picker v-model="value" />`) },
  "carbon/combo-box": {
    ...CITY,
    async mount() {
      await load("@carbon/styles/css/styles.min.css");
      const { ComboBox } = await import("@carbon/react");
      return react(null, (_, set) => (
        <ComboBox id="f" titleText="City" items={CITIES} onChange={({ selectedItem }) => set(selectedItem)} />
      ));
    },
  },
  "semi/one": {
    ...FAR_CITY,
    async mount() {
      await load("@douyinfe/semi-ui/dist/css/semi.min.css");
      const Select = unwrapped(await import("@douyinfe/semi-ui/lib/es/select"));
      return react(undefined, (value, set) => (
        <Select filter optionList={labelled(CITIES)} value={value} onChange={set} style={{ width: 200 }} />
      ));
    },
  },
  "vue-select/one": {
    ...CITY,
    async mount() {
      await load("vue-select/dist/vue-select.css");
      const components = { Picker: unwrapped(await import("vue-select")) };
      return vue("City 61", `<Picker v-model="value" :options="CITIES" />`, { components });
    },
  },
  "syncfusion/one": {
    ...FAR_CITY,
    async mount() {
      await load(
        ...["base", "inputs", "popups", "dropdowns"].map(
          (part) => `@syncfusion/ej2-${part}/styles/bootstrap.css`,
        ),
      );
      const { DropDownList } = await import("@syncfusion/ej2-dropdowns");
      const list = new DropDownList({ dataSource: CITIES, allowFiltering: true }, html("City"));
      return () => list.value;
    },
  },
  "ui5/date": {
    ...DAY,
    async mount() {
      await import("@ui5/webcomponents/dist/Assets.js");
      await import("@ui5/webcomponents/dist/DatePicker.js");
      const field = html("Sails", "<ui5-date-picker id=f></ui5-date-picker>");
      return () => iso(field.dateValue);
    },
  },
  "sumoselect/confirmed": {
    ...TWO_COLOURS,
    target: "(button|combobox|listbox|clickable).*Select",
    async mount() {
      await load("sumoselect/sumoselect.css", JQUERY, "sumoselect/jquery.sumoselect.js");
      const field = $(html("Colours", `<select id=f multiple>${optionTags(COLOURS)}</select>`));
      field.SumoSelect({ okCancelInMulti: true });
      return () => field.val();
    },
  },
  "bootstrap-tagsinput/tags": {
    run: ["fill", "rope, tar"],
    want: ["rope", "tar"],
    async mount() {
      const files = ["css", "js"].map((kind) => `bootstrap-tagsinput/dist/bootstrap-tagsinput.${kind}`);
      await load(JQUERY, ...files);
      const field = $(html("Tags"));
      field.tagsinput();
      return () => field.tagsinput("items");
    },
  },
  "jquery-datetimepicker/date": {
    ...DAY,
    async mount() {
      const build = "jquery-datetimepicker/build/jquery.datetimepicker";
      await load(`${build}.min.css`, JQUERY, `${build}.full.js`);
      const field = $(html("Sails")).datetimepicker({ timepicker: false, format: "d.m.Y" });
      return () => field.val() && iso(field.datetimepicker("getValue"));
    },
  },
  "jquery-timepicker/time": {
    run: ["fill", "14:30"],
    want: 14.5 * 3600,
    async mount() {
      await load("timepicker/jquery.timepicker.css", JQUERY, "timepicker/jquery.timepicker.js");
      const field = $(html("At")).timepicker();
      return () => field.timepicker("getSecondsFromMidnight");
    },
  },
  "react-slider/slider": {
    ...LEVEL,
    async mount() {
      const Slider = unwrapped(await import("react-slider"));
      const thumb = ({ key, ...props }, { valueNow }) => (
        <div key={key} {...props}>
          {valueNow}
        </div>
      );
      return react(10, (_, set) => <Slider defaultValue={10} onAfterChange={set} renderThumb={thumb} />);
    },
  },
  "react-text-mask/phone": {
    run: ["fill", "5554953947"],
    want: "(555) 495-3947",
    async mount() {
      const Masked = unwrapped(await import("react-text-mask"));
      const mask = [..."(000) 000-0000"].map((sign) => (sign === "0" ? /\d/ : sign));
      return react("(111) 222-3333", (value, set) => (
        <Masked mask={mask} value={value} onChange={({ target }) => set(target.value)} />
      ));
    },
  },
  "ckeditor5/prose": {
    ...LETTER,
    async mount() {
      await load("ckeditor5/dist/browser/ckeditor5.css", "ckeditor5/dist/browser/ckeditor5.umd.js");
      const { ClassicEditor, Essentials, Paragraph } = CKEDITOR;
      const field = html("Letter", "<textarea id=f><p>Old</p></textarea>");
      const editor = await ClassicEditor.create(field, {
        licenseKey: "GPL",
        plugins: [Essentials, Paragraph],
      });
      return () => paragraphs(editor.getData());
    },
  },
  "wangeditor/prose": {
    ...LETTER,
    async mount() {
      await load("@wangeditor/editor/dist/css/style.css", "@wangeditor/editor/dist/index.js");
      const selector = html("Letter", "<div id=f style=height:320px></div>");
      const editor = wangEditor.createEditor({ selector, html: "<p>Old</p>" });
      return () => editor.getText();
    },
  },
});
