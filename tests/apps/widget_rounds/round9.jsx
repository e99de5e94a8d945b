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
  optionTags,
  paragraphs,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

async function grommet(initial, draw) {
  const parts = await import("grommet");
  return react(initial, (value, set) => (
    <parts.Grommet theme={parts.grommet}>{draw(parts, value, set)}</parts.Grommet>
  ));
}

show({
  "grommet/one": {
    ...FAR_CITY,
    target: "button|textbox",
    mount: () =>
      grommet("City 1", ({ Select }, value, set) => (
        <Select options={CITIES} value={value} onChange={({ option }) => set(option)} />
      )),
  },
  "evergreen/tags": {
    ...TAGS,
    async mount() {
      const { TagInput } = await import("evergreen-ui");
      return react([], (value, set) => <TagInput values={value} onChange={set} width={300} />);
    },
  },
  "bootstrap-vue-next/tags": {
    ...TAGS,
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css", "bootstrap-vue-next/dist/bootstrap-vue-next.css");
      const { BFormTags } = await import("bootstrap-vue-next");
      return vue([], `<BFormTags v-model="value" />`, { components: { BFormTags } });
    },
  },
  "mdc/select": {
    ...CITY,
    async mount() {
      await load("@material/select/dist/mdc.select.css", "@material/menu-surface/dist/mdc.menu-surface.css");
      const { MDCSelect } = await import("@material/select");
      const items = CITIES.slice(0, 8).map(
        (city) => `<li class=mdc-deprecated-list-item role=option data-value="${city}">
          <span class=mdc-deprecated-list-item__text>${city}</span></li>`,
      );
      const markup = `<div id=f class="mdc-select mdc-select--filled">
        <div class=mdc-select__anchor role=button aria-haspopup=listbox aria-expanded=false>
        <span class=mdc-select__selected-text-container><span class=mdc-select__selected-text></span></span></div>
        <div class="mdc-select__menu mdc-menu mdc-menu-surface">
        <ul class=mdc-deprecated-list role=listbox>${items.join("")}</ul></div></div>`;
      const select = new MDCSelect(html("City", markup));
      return () => select.value;
    },
    target: "button|combobox",
  },
  "rc-select/one": {
    ...FAR_CITY,
    async mount() {
      await load("rc-select/assets/index.css");
      const Select = unwrapped(await import("rc-select"));
      return react(undefined, (value, set) => (
        <Select showSearch options={labelled(CITIES)} value={value} onChange={set} style={{ width: 200 }} />
      ));
    },
  },
  "multiselect-react-dropdown/several": {
    ...TWO_COLOURS,
    async mount() {
      const Select = unwrapped(await import("multiselect-react-dropdown"));
      return react([], (_, set) => <Select isObject={false} options={COLOURS} onSelect={set} />);
    },
  },
  "typeahead/choice": {
    ...CITY,
    target: "(combobox|textbox)(?!.*readonly)",
    async mount() {
      await load(JQUERY, "corejs-typeahead/dist/typeahead.jquery.js");
      const source = (query, give) => give(CITIES.filter((city) => city.includes(query)));
      const chosen = [];
      $(html("City"))
        .typeahead({}, { source })
        .on("typeahead:select", (_, city) => chosen.push(city));
      return () => chosen.at(-1);
    },
  },
  "jquery-nice-select/one": {
    ...CITY,
    target: "combobox|listbox|clickable",
    async mount() {
      await load(
        "jquery-nice-select/css/nice-select.css",
        JQUERY,
        "jquery-nice-select/js/jquery.nice-select.js",
      );
      const field = $(html("City", `<select id=f>${optionTags(CITIES.slice(0, 8))}</select>`));
      field.niceSelect();
      return () => field.val();
    },
  },
  "react-tag-input/tags": {
    ...TAGS,
    async mount() {
      const { WithContext } = await import("react-tag-input");
      const state = react([], (value, set) => (
        <WithContext tags={value} handleAddition={(tag) => set([...value, tag])} allowDragDrop={false} />
      ));
      return () => state().map((tag) => tag.text);
    },
  },
  "react-datetime/date": {
    ...DAY,
    async mount() {
      await load("react-datetime/css/react-datetime.css");
      const Picker = unwrapped(await import("react-datetime"));
      const state = react("", (_, set) => <Picker timeFormat={false} onChange={set} />);
      return () => state().format?.("YYYY-MM-DD");
    },
  },
  "react-calendar/inline": {
    ...DAY,
    target: "css=#root > div",
    async mount() {
      await load("react-calendar/dist/Calendar.css");
      const Calendar = unwrapped(await import("react-calendar"));
      const state = react(null, (value, set) => <Calendar value={value} onChange={set} />);
      return () => iso(state());
    },
  },
  "vue-datepicker-next/date": {
    ...DAY,
    async mount() {
      await load("vue-datepicker-next/index.css");
      const components = { Picker: unwrapped(await import("vue-datepicker-next")) };
      const state = await vue(null, `<Picker v-model:value="value" format="DD/MM/YYYY" />`, { components });
      return () => iso(state());
    },
  },
  "zebra-datepicker/date": {
    ...DAY,
    async mount() {
      const dist = "zebra_datepicker/dist";
      await load(`${dist}/css/default/zebra_datepicker.css`, JQUERY, `${dist}/zebra_datepicker.min.js`);
      const field = $(html("Sails"));
      field.Zebra_DatePicker();
      return () => field.val();
    },
  },
  "react-input-range/slider": {
    ...LEVEL,
    async mount() {
      await load("react-input-range/lib/css/index.css");
      const Range = unwrapped(await import("react-input-range"));
      return react(10, (value, set) => <Range minValue={0} maxValue={100} value={value} onChange={set} />);
    },
  },
  "toolcool-range-slider/slider": {
    ...LEVEL,
    async mount() {
      await load("toolcool-range-slider/dist/toolcool-range-slider.min.js");
      const slider = html("Level", "<tc-range-slider id=f value=10 step=1></tc-range-slider>");
      return () => slider.value;
    },
  },
  "rifm/amount": {
    run: ["fill", "1234567"],
    want: "1,234,567",
    async mount() {
      const { Rifm } = await import("rifm");
      const format = (text) => text.replace(/\D/g, "").replace(/\B(?=(\d{3})+$)/g, ",");
      return react("5", (value, set) => (
        <Rifm value={value} onChange={set} format={format}>
          {(bound) => <input {...bound} />}
        </Rifm>
      ));
    },
  },
  "jquery-maskmoney/amount": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      await load(JQUERY, "jquery-maskmoney/dist/jquery.maskMoney.min.js");
      const field = $(html("Amount", "<input id=f value=5.00>"));
      field.maskMoney();
      return () => field.maskMoney("unmasked")[0];
    },
  },
  "prism-code-editor/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      await load("prism-code-editor/dist/layout.css");
      const { createEditor } = await import("prism-code-editor");
      const { defaultCommands } = await import("prism-code-editor/commands");
      const editor = createEditor(html("Code", "<div id=f></div>"), { value: "old = 1" }, defaultCommands());
      return () => editor.value;
    },
  },
  "react-contenteditable/prose": {
    ...LETTER,
    async mount() {
      const Editable = unwrapped(await import("react-contenteditable"));
      const state = react("Old", (value, set) => (
        <Editable html={value} onChange={({ target }) => set(target.value)} />
      ));
      return () => paragraphs(state());
    },
  },
  "froala/prose": {
    ...LETTER,
    async mount() {
      await load("froala-editor/css/froala_editor.min.css", "froala-editor/js/froala_editor.min.js");
      const field = html("Letter", "<textarea id=f><p>Old</p></textarea>");
      const editor = await new Promise((ready) => {
        const made = new FroalaEditor(field, {}, () => ready(made));
      });
      return () => paragraphs(editor.html.get().replace(/<p data-f-id.*/, ""));
    },
  },
});
