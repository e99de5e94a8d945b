import {
  AMOUNT,
  ANY_CONTROL,
  CITIES,
  CITY,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
  LETTER,
  LEVEL,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TAGS,
  TICK,
  unwrapped,
  vue,
} from "./page.jsx";

show({
  "calcite/combobox": {
    ...FAR_CITY,
    async mount() {
      const dist = "@esri/calcite-components/dist/calcite";
      await load(`${dist}/calcite.css`);
      await import(`${location.origin}/node_modules/${dist}/calcite.esm.js`);
      const items = CITIES.map(
        (city) => `<calcite-combobox-item value="${city}" text-label="${city}"></calcite-combobox-item>`,
      );
      const box = html(
        "City",
        `<calcite-combobox id=f label=City selection-mode=single>${items.join("")}</calcite-combobox>`,
      );
      await box.componentOnReady();
      return () => box.value;
    },
  },
  "algolia-autocomplete/choice": {
    run: ["select", "City 3"],
    want: "City 3",
    target: "searchbox|textbox",
    async mount() {
      await load("@algolia/autocomplete-theme-classic/dist/theme.css");
      const [{ autocomplete }, chosen] = [await import("@algolia/autocomplete-js"), []];
      const getSources = ({ query }) => [
        {
          sourceId: "cities",
          getItems: () => CITIES.filter((city) => city.includes(query)).map((name) => ({ name })),
          getItemInputValue: ({ item }) => item.name,
          onSelect: ({ item }) => chosen.push(item.name),
          templates: { item: ({ item }) => item.name },
        },
      ];
      autocomplete({ container: html("City", "<div id=f></div>"), getSources });
      return () => chosen.at(-1);
    },
  },
  "react-data-grid/cell": {
    run: ["fill", "999"],
    want: "999",
    target: "css=[aria-rowindex='3'] [aria-colindex='2']",
    async mount() {
      await load("react-data-grid/lib/styles.css");
      const { default: Grid, textEditor } = await import("react-data-grid");
      const columns = [
        { key: "city", name: "City" },
        { key: "stock", name: "Stock", renderEditCell: textEditor },
      ];
      const state = react(
        CITIES.map((city) => ({ city, stock: "5" })),
        (rows, set) => <Grid columns={columns} rows={rows} onRowsChange={set} />,
      );
      return () => state()[1].stock;
    },
  },
  "react-switch/switch": {
    ...TICK,
    async mount() {
      const Switch = unwrapped(await import("react-switch"));
      return react(false, (value, set) => (
        <Switch aria-label="Rush" checked={value} onChange={(checked) => set(checked)} />
      ));
    },
  },
  "icheck/tick": {
    ...TICK,
    async mount() {
      await load("icheck/skins/square/blue.css", JQUERY, "icheck/icheck.js");
      const [box, ticks] = [$(html("Rush", "<input id=f type=checkbox>")), []];
      box.iCheck({ checkboxClass: "icheckbox_square-blue" }).on("ifChecked", () => ticks.push(true));
      return () => ticks.at(-1);
    },
  },
  "vue-currency-input/amount": {
    ...AMOUNT,
    async mount() {
      const { useCurrencyInput } = await import("vue-currency-input");
      const setup = () => ({ inputRef: useCurrencyInput({ currency: "EUR", locale: "en-IE" }).inputRef });
      const components = { Money: { props: ["modelValue"], template: `<input ref="inputRef">`, setup } };
      return vue(5, `<Money v-model="value" />`, { components });
    },
  },
  "react-payment-inputs/expiry": {
    run: ["fill", "03/31"],
    want: "03 / 31",
    async mount() {
      const { usePaymentInputs } = await import("react-payment-inputs");
      return react("", function Form(value, set) {
        const onChange = ({ target }) => set(target.value);
        return <input {...usePaymentInputs().getExpiryDateProps({ onChange })} value={value} />;
      });
    },
  },
  "vue3-datepicker/date": {
    ...DAY,
    async mount() {
      const components = { Picker: unwrapped(await import("vue3-datepicker")) };
      const state = await vue(undefined, `<Picker v-model="value" />`, { components });
      return () => iso(state());
    },
  },
  "tui-date-picker/date": {
    ...DAY,
    async mount() {
      await load("tui-date-picker/dist/tui-date-picker.css");
      const Picker = unwrapped(await import("tui-date-picker"));
      const element = html(
        "Sails",
        `<div class="tui-datepicker-input"><input id=f></div><div id=popup></div>`,
      );
      const picker = new Picker("#popup", { usageStatistics: false, input: { element } });
      return () => iso(picker.getDate());
    },
  },
  "lightpick/date": {
    ...DAY,
    async mount() {
      await load("lightpick/css/lightpick.css", "moment/moment.js", "lightpick/lightpick.js");
      const picker = new Lightpick({ field: html("Sails") });
      return () => iso(picker.getDate());
    },
  },
  "selectric/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("selectric/public/selectric.css", JQUERY, "selectric/public/jquery.selectric.js");
      const field = $(html("City", `<select id=f>${optionTags(CITIES)}</select>`)).selectric();
      return () => field.val();
    },
  },
  "editable-select/one": {
    ...CITY,
    async mount() {
      const dist = "jquery-editable-select/dist/jquery-editable-select";
      await load(`${dist}.css`, JQUERY, `${dist}.js`);
      const chosen = [];
      $(html("City", `<select id=f>${optionTags(CITIES)}</select>`))
        .editableSelect()
        .on("select.editable-select", (_, item) => item && chosen.push(item.text()));
      return () => chosen.at(-1);
    },
  },
  "bootstrap-typeahead/choice": {
    ...CITY,
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css", JQUERY, "bootstrap-3-typeahead/bootstrap3-typeahead.js");
      const chosen = [];
      $(html("City")).typeahead({ source: CITIES, afterSelect: (city) => chosen.push(city) });
      return () => chosen.at(-1);
    },
  },
  "tag-it/tags": {
    ...TAGS,
    async mount() {
      await load(
        "jquery-ui-dist/jquery-ui.css",
        "tag-it/css/jquery.tagit.css",
        JQUERY,
        "jquery-ui-dist/jquery-ui.js",
        "tag-it/js/tag-it.js",
      );
      // It was written for an older jQuery.
      $.fn.andSelf = $.fn.addBack;
      const list = $(html("Cargo", "<ul id=f></ul>")).tagit();
      return () => list.tagit("assignedTags");
    },
  },
  "react-tag-input-pathofdev/tags": {
    ...TAGS,
    async mount() {
      await load("@pathofdev/react-tag-input/build/index.css");
      const Tags = unwrapped(await import("@pathofdev/react-tag-input"));
      return react([], (value, set) => <Tags tags={value} onChange={set} />);
    },
  },
  "react-draft-wysiwyg/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      await load("react-draft-wysiwyg/dist/react-draft-wysiwyg.css");
      const { Editor } = (await import("react-draft-wysiwyg")).default;
      const state = react(null, (_, set) => <Editor toolbarHidden onEditorStateChange={set} />);
      return () => state()?.getCurrentContent().getPlainText();
    },
  },
  "ckeditor4/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      await load("ckeditor4/ckeditor.js");
      const editor = CKEDITOR.replace(html("Log", "<textarea id=f>Old</textarea>"), { versionCheck: false });
      await new Promise((resolve) => editor.on("instanceReady", resolve));
      return () => paragraphs(editor.getData().replaceAll("\n", ""));
    },
  },
  "paper-slider/slider": {
    ...LEVEL,
    async mount() {
      await import("@polymer/paper-slider/paper-slider.js");
      const slider = html("Level", "<paper-slider id=f value=10></paper-slider>");
      return () => slider.value;
    },
  },
  "react-accessible-treeview/tick": {
    run: ["check"],
    target: "treeitem.*green",
    want: [2],
    async mount() {
      const { default: Tree, flattenTree } = await import("react-accessible-treeview");
      const data = flattenTree({ name: "", children: [{ name: "red" }, { name: "green" }] });
      const draw = ({ element, isSelected, getNodeProps }) => (
        <div {...getNodeProps()}>{`${isSelected ? "☑" : "☐"} ${element.name}`}</div>
      );
      return react([], (_, set) => (
        <Tree
          data={data}
          multiSelect
          togglableSelect
          nodeAction="check"
          nodeRenderer={draw}
          onNodeSelect={({ treeState }) => set([...treeState.selectedIds])}
        />
      ));
    },
  },
});
