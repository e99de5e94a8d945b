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
  load,
  optionTags,
  PROSE,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  vue,
} from "./page.jsx";

async function mantine(initial, draw) {
  await load("@mantine/core/styles.css", "@mantine/dates/styles.css");
  const parts = { ...(await import("@mantine/core")), ...(await import("@mantine/dates")) };
  return react(initial, (value, set) => (
    <parts.MantineProvider>{draw(parts, { value, onChange: set })}</parts.MantineProvider>
  ));
}

show({
  "mantine/tags": {
    run: ["fill", "rope, tar"],
    want: ["rope", "tar"],
    mount: () => mantine([], ({ TagsInput }, bound) => <TagsInput label="Cargo" {...bound} />),
  },
  "mantine/select": {
    ...FAR_CITY,
    mount: () =>
      mantine(null, ({ Select }, bound) => <Select label="City" data={CITIES} searchable {...bound} />),
  },
  "mantine/date-button": {
    ...DAY,
    target: "button",
    async mount() {
      const state = await mantine(null, ({ DatePickerInput }, bound) => (
        <DatePickerInput label="Sails" {...bound} />
      ));
      return () => iso(state());
    },
  },
  "vue-multiselect/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("vue-multiselect/dist/vue-multiselect.css");
      const components = { Pick: (await import("vue-multiselect")).default };
      return vue([], `<Pick v-model="value" :options="COLOURS" multiple />`, { components });
    },
  },
  "vue-datepicker/confirmed": {
    ...DAY,
    async mount() {
      await load("@vuepic/vue-datepicker/dist/main.css");
      const components = { Pick: (await import("@vuepic/vue-datepicker")).VueDatePicker };
      const state = await vue(null, `<Pick v-model="value" />`, { components });
      return () => iso(state());
    },
  },
  "vant/picker": {
    run: ["fill", "City 9"],
    want: "City 9",
    async mount() {
      await load("vant/lib/index.css");
      const template = `<van-field v-model="value" is-link readonly label="City" @click="open = true" />
        <van-popup v-model:show="open" position="bottom"><van-picker :columns="CITIES.slice(0, 12).map(text => ({ text, value: text }))"
        @cancel="open = false" @confirm="value = $event.selectedValues[0]; open = false" /></van-popup>`;
      return vue("", template, { use: [(await import("vant")).default], open: false });
    },
  },
  "slim-select/one": {
    ...FAR_CITY,
    async mount() {
      await load("slim-select/dist/slimselect.css", "slim-select/dist/slimselect.js");
      const slim = new SlimSelect({ select: html("City", `<select id=f>${optionTags(CITIES)}</select>`) });
      return () => slim.getSelected()[0];
    },
  },
  "selectize/created": {
    run: ["fill", "rope, tar"],
    want: ["oak", "rope", "tar"],
    async mount() {
      await load(
        "@selectize/selectize/dist/css/selectize.default.css",
        JQUERY,
        "@selectize/selectize/dist/js/selectize.js",
      );
      const [field] = $(html("Cargo", "<input id=f value=oak>")).selectize({ create: true });
      return () => field.selectize.items;
    },
  },
  "downshift/combobox": {
    ...CITY,
    async mount() {
      const { useCombobox } = await import("downshift");
      function Box({ set }) {
        const box = useCombobox({
          items: CITIES,
          onSelectedItemChange: (change) => set(change.selectedItem),
        });
        const items = CITIES.map(
          (item, index) =>
            box.isOpen &&
            item.includes(box.inputValue) && (
              <li key={item} {...box.getItemProps({ item, index })}>
                {item}
              </li>
            ),
        );
        return (
          <div>
            <span {...box.getLabelProps()}>City</span>
            <input {...box.getInputProps()} placeholder="Search cities" />
            <ul {...box.getMenuProps()}>{items}</ul>
          </div>
        );
      }
      return react(null, (_, set) => <Box set={set} />);
    },
  },
  "headlessui/listbox": {
    ...TWO_COLOURS,
    target: "button",
    async mount() {
      const { Listbox, ListboxButton, ListboxOption, ListboxOptions } = await import("@headlessui/react");
      return react([], (value, set) => (
        <Listbox value={value} onChange={set} multiple>
          <ListboxButton>{value.length} chosen</ListboxButton>
          <ListboxOptions anchor="bottom">
            {COLOURS.map((one) => (
              <ListboxOption key={one} value={one}>
                {one}
              </ListboxOption>
            ))}
          </ListboxOptions>
        </Listbox>
      ));
    },
  },
  "mui-x/date": {
    ...DAY,
    async mount() {
      const { DatePicker, LocalizationProvider } = await import("@mui/x-date-pickers");
      const { AdapterDayjs } = await import("@mui/x-date-pickers/AdapterDayjs");
      const state = react(null, (value, set) => (
        <LocalizationProvider dateAdapter={AdapterDayjs}>
          <DatePicker label="Sails" value={value} onChange={set} />
        </LocalizationProvider>
      ));
      return () => state()?.format("YYYY-MM-DD");
    },
  },
  "daterangepicker/range": {
    run: ["fill", "2031-03-09 to 2031-03-20"],
    want: ["2031-03-09", "2031-03-20"],
    async mount() {
      await load(
        "daterangepicker/daterangepicker.css",
        JQUERY,
        "moment/moment.js",
        "daterangepicker/daterangepicker.js",
      );
      const picker = $(html("Stay")).daterangepicker().data("daterangepicker");
      return () => [picker.startDate, picker.endDate].map((day) => day?.format("YYYY-MM-DD"));
    },
  },
  "pikaday/birthday": {
    run: ["fill", "1984-11-02"],
    want: "1984-11-02",
    async mount() {
      await load("pikaday/css/pikaday.css", "pikaday/pikaday.js");
      const picker = new Pikaday({ field: html("Born") });
      return () => iso(picker.getDate());
    },
  },
  "ion-rangeslider/slider": {
    run: ["fill", "55"],
    target: "css=#f",
    want: 55,
    async mount() {
      await load("ion-rangeslider/css/ion.rangeSlider.css", JQUERY, "ion-rangeslider/js/ion.rangeSlider.js");
      const field = $(html("Level")).ionRangeSlider({ min: 0, max: 100, from: 10 });
      return () => field.data("ionRangeSlider").result.from;
    },
  },
  "jstree/tick": {
    run: ["check"],
    target: "treeitem .Lima",
    want: ["Lima"],
    async mount() {
      await load("jstree/dist/themes/default/style.css", JQUERY, "jstree/dist/jstree.js");
      const data = [{ text: "Peru", state: { opened: true }, children: ["Lima", "Cusco"] }];
      const tree = $(html("Places", "<div id=f></div>")).jstree({ plugins: ["checkbox"], core: { data } });
      return () => tree.jstree("get_checked", true).map((node) => node.text);
    },
  },
  "react-number-format/amount": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      const { NumericFormat } = await import("react-number-format");
      return react(5, (value, set) => (
        <NumericFormat
          value={value}
          onValueChange={(to) => set(to.floatValue)}
          prefix="€ "
          thousandSeparator="."
          decimalSeparator=","
          decimalScale={2}
          fixedDecimalScale
        />
      ));
    },
  },
  "react-international-phone/phone": {
    run: ["fill", "+4791234567"],
    target: "textbox",
    want: "+4791234567",
    async mount() {
      await load("react-international-phone/dist/index.css");
      const { PhoneInput } = await import("react-international-phone");
      return react("", (value, set) => <PhoneInput defaultCountry="us" value={value} onChange={set} />);
    },
  },
  "imask/date": {
    ...DAY,
    async mount() {
      await load("imask/dist/imask.js");
      const mask = IMask(html("Sails"), { mask: Date, lazy: false });
      return () => iso(mask.typedValue);
    },
  },
  "slate/prose": {
    ...LETTER,
    want: PROSE.split("\n"),
    async mount() {
      const { createEditor, Node } = await import("slate");
      const { Editable, Slate, withReact } = await import("slate-react");
      const editor = withReact(createEditor());
      react(null, () => (
        <Slate editor={editor} initialValue={[{ children: [{ text: "Old" }] }]}>
          <Editable />
        </Slate>
      ));
      return () => editor.children.map(Node.string);
    },
  },
  "trix/prose": {
    ...LETTER,
    async mount() {
      await load("trix/dist/trix.css", "trix/dist/trix.umd.js");
      html("Letter", "<input id=sent type=hidden value=Old><trix-editor id=f input=sent></trix-editor>");
      return () => paragraphs(document.getElementById("sent").value);
    },
  },
  "summernote/prose": {
    ...LETTER,
    async mount() {
      await load("summernote/dist/summernote-lite.css", JQUERY, "summernote/dist/summernote-lite.js");
      const field = $(html("Letter", "<textarea id=f><p>Old</p></textarea>")).summernote();
      return () => paragraphs(field.val());
    },
  },
  "easymde/markdown": {
    run: ["fill", `# Title\n\n- one\n- two\n\n${CODE}`],
    want: `# Title\n\n- one\n- two\n\n${CODE}`,
    async mount() {
      await load("easymde/dist/easymde.min.css", "easymde/dist/easymde.min.js");
      const element = html("Notes", "<textarea id=f>Old</textarea>");
      const editor = new EasyMDE({ element, spellChecker: false, autoDownloadFontAwesome: false });
      return () => editor.value();
    },
  },
  "material-web/select": {
    run: ["fill", "blue"],
    want: "blue",
    async mount() {
      await import("@material/web/select/outlined-select.js");
      await import("@material/web/select/select-option.js");
      const options = COLOURS.map(
        (one) => `<md-select-option value="${one}"><div slot=headline>${one}</div></md-select-option>`,
      );
      const select = html(
        "",
        `<md-outlined-select id=f label=Colour>${options.join("")}</md-outlined-select>`,
      );
      return () => select.value;
    },
  },
});
