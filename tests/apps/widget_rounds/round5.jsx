import {
  CITIES,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  JQUERY,
  LETTER,
  labelled,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  unwrapped,
} from "./page.jsx";

const BOOTSTRAP = "bootstrap/dist/css/bootstrap.css";
async function ionic(markup) {
  await load("@ionic/core/css/core.css");
  const src = "/node_modules/@ionic/core/dist/ionic/ionic.esm.js";
  document.head.append(Object.assign(document.createElement("script"), { type: "module", src }));
  const widget = html("", markup);
  await customElements.whenDefined(widget.localName);
  await widget.componentOnReady();
  return () => widget.value;
}

show({
  "ionic/confirmed": {
    ...TWO_COLOURS,
    target: "button",
    mount: () =>
      ionic(
        `<ion-select id=f label=Colours multiple>${optionTags(COLOURS).replaceAll("option", "ion-select-option")}</ion-select>`,
      ),
  },
  "ionic/slider": {
    run: ["fill", "55"],
    want: 55,
    mount: () => ionic("<ion-range id=f label=Level value=10></ion-range>"),
  },
  "bootstrap-select/one": {
    ...FAR_CITY,
    target: "combobox(?!.*options)",
    async mount() {
      await load(
        BOOTSTRAP,
        "bootstrap-select/dist/css/bootstrap-select.css",
        JQUERY,
        "bootstrap/dist/js/bootstrap.bundle.js",
        "bootstrap-select/dist/js/bootstrap-select.js",
      );
      const select = $(html("City", `<select id=f>${optionTags(CITIES)}</select>`)).selectpicker({
        liveSearch: true,
      });
      return () => select.val();
    },
  },
  "maskedinput/phone": {
    run: ["fill", "5550142777"],
    want: "5550142777",
    async mount() {
      await load(JQUERY, "jquery.maskedinput/src/jquery.maskedinput.js");
      const field = $(html("Phone", "<input id=f value=1112223333>")).mask("(999) 999-9999");
      return () => field.data("rawMaskFn")();
    },
  },
  "tempus-dominus/date": {
    ...DAY,
    async mount() {
      await load(
        "@eonasdan/tempus-dominus/dist/css/tempus-dominus.css",
        "@popperjs/core/dist/umd/popper.js",
        "@eonasdan/tempus-dominus/dist/js/tempus-dominus.js",
      );
      const picker = new tempusDominus.TempusDominus(html("Sails"));
      return () => picker.dates.picked[0]?.format("yyyy-MM-dd");
    },
  },
  "react-multi-date-picker/date": {
    ...DAY,
    async mount() {
      const Picker = unwrapped(await import("react-multi-date-picker"));
      const state = react(null, (value, set) => <Picker value={value} onChange={set} />);
      return () => state()?.format("YYYY-MM-DD");
    },
  },
  "react-input-mask/expiry": {
    run: ["fill", "09/31"],
    want: "09/31",
    async mount() {
      const Mask = unwrapped(await import("react-input-mask"));
      return react("01/20", (value, set) => (
        <Mask mask="99/99" value={value} onChange={(event) => set(event.target.value)} />
      ));
    },
  },
  "medium-editor/prose": {
    ...LETTER,
    async mount() {
      await load("medium-editor/dist/css/medium-editor.css", "medium-editor/dist/js/medium-editor.js");
      const editor = new MediumEditor(html("Letter", "<div id=f><p>Old</p></div>"));
      return () => paragraphs(editor.getContent());
    },
  },
  "squire/prose": {
    ...LETTER,
    async mount() {
      await load("dompurify/dist/purify.js", "squire-rte/dist/squire.js");
      const editor = new Squire(html("Letter", "<div id=f></div>"));
      editor.setHTML("<div>Old</div>");
      return () => paragraphs(editor.getHTML());
    },
  },
  "bootstrap-slider/slider": {
    run: ["fill", "55"],
    want: 55,
    async mount() {
      await load(
        "bootstrap-slider/dist/css/bootstrap-slider.css",
        "bootstrap-slider/dist/bootstrap-slider.js",
      );
      const slider = new Slider(html("Level"), { min: 0, max: 100, value: 10 });
      return () => slider.getValue();
    },
  },
  "mui-data-grid/cell": {
    run: ["fill", "999"],
    target: "css=[role=gridcell][data-field=qty]",
    want: 999,
    async mount() {
      const { DataGrid } = await import("@mui/x-data-grid");
      const columns = [{ field: "sku" }, { field: "qty", type: "number", editable: true }];
      const state = react({ id: 1, sku: "Rope", qty: 14 }, (row, set) => (
        <DataGrid autoHeight rows={[row]} columns={columns} processRowUpdate={(to) => set(to) ?? to} />
      ));
      return () => state().qty;
    },
  },
  "jspreadsheet/cell": {
    run: ["fill", "999"],
    target: "css=td[data-x='1'][data-y='0']",
    want: "999",
    async mount() {
      await load(
        "jspreadsheet-ce/dist/jspreadsheet.css",
        "jsuites/dist/jsuites.js",
        "jspreadsheet-ce/dist/index.js",
      );
      const sheet = jspreadsheet(html("Stock", "<div id=f></div>"), { data: [["Rope", "14"]] });
      return () => sheet.getValue("B1");
    },
  },
  "react-multi-select-component/several": {
    ...TWO_COLOURS,
    target: "clickable",
    async mount() {
      const { MultiSelect } = await import("react-multi-select-component");
      return react([], (value, set) => (
        <MultiSelect
          options={labelled(COLOURS)}
          value={labelled(value)}
          onChange={(all) => set(all.map((one) => one.value))}
        />
      ));
    },
  },
  "spectrum/picker": {
    run: ["fill", "blue"],
    target: "button|combobox",
    want: "blue",
    async mount() {
      await import("@spectrum-web-components/theme/sp-theme.js");
      await import("@spectrum-web-components/theme/theme-light.js");
      await import("@spectrum-web-components/theme/scale-medium.js");
      await import("@spectrum-web-components/picker/sp-picker.js");
      await import("@spectrum-web-components/menu/sp-menu-item.js");
      const items = optionTags(COLOURS).replaceAll("option", "sp-menu-item");
      const picker = html(
        "",
        `<sp-theme system=spectrum color=light scale=medium><sp-picker id=f label=Colour>${items}</sp-picker></sp-theme>`,
      );
      return () => picker.value;
    },
  },
  "fancytree/tick": {
    run: ["check"],
    target: "treeitem .Lima",
    want: ["Lima"],
    async mount() {
      await load(
        "jquery.fancytree/dist/skin-lion/ui.fancytree.css",
        JQUERY,
        "jquery.fancytree/dist/jquery.fancytree-all-deps.js",
      );
      $(html("Places", "<div id=f></div>")).fancytree({
        checkbox: true,
        source: [{ title: "Lima" }, { title: "Cusco" }],
      });
      return () =>
        $.ui.fancytree
          .getTree("#f")
          .getSelectedNodes()
          .map((node) => node.title);
    },
  },
  "nice-select2/one": {
    ...FAR_CITY,
    target: "css=#f",
    want: ["City 97", "City 97"],
    async mount() {
      await load("nice-select2/dist/css/nice-select2.css", "nice-select2/dist/js/nice-select2.js");
      const select = html("City", `<select id=f>${optionTags(CITIES)}</select>`);
      NiceSelect.bind(select, { searchable: true });
      return () => [select.value, document.querySelector(".current").textContent];
    },
  },
  "use-bootstrap-tag/tags": {
    run: ["fill", "rope, tar"],
    target: "textbox(?!.*oak)",
    want: ["oak", "rope", "tar"],
    async mount() {
      await load(BOOTSTRAP, "use-bootstrap-tag/dist/use-bootstrap-tag.css");
      const tags = (await import("use-bootstrap-tag")).default(
        html("Cargo", "<input id=f class=form-control value=oak>"),
      );
      return () => tags.getValues();
    },
  },
});
