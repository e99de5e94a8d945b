import { DATA, STAY, TOWN } from "../kit.jsx";
import {
  AMOUNT,
  CITIES,
  CITY,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  JQUERY,
  LEVEL,
  load,
  optionTags,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
} from "../page.jsx";
import { angularJs, vue2 } from "./frameworks.js";

show({
  "element-ui/one": {
    ...FAR_CITY,
    mount: () =>
      vue2(
        ["element-ui/lib/theme-chalk/index.css", "element-ui/lib/index.js"],
        "City 1",
        `<el-select v-model="value" filterable><el-option v-for="c in CITIES" :key="c" :value="c" /></el-select>`,
      ),
  },
  "bootstrap-vue/date": {
    ...DAY,
    mount: () =>
      vue2(
        [
          "bootstrap4/dist/css/bootstrap.css",
          "bootstrap-vue/dist/bootstrap-vue.min.css",
          "bootstrap-vue/dist/bootstrap-vue.min.js",
        ],
        "",
        `<b-form-datepicker v-model="value" />`,
      ),
  },
  "vue-treeselect/one": {
    ...TOWN,
    mount: () =>
      vue2(
        [
          "@riophae/vue-treeselect/dist/vue-treeselect.min.css",
          "@riophae/vue-treeselect/dist/vue-treeselect.umd.min.js",
        ],
        null,
        `<Tree v-model="value" :options="places" />`,
        () => ({ components: { Tree: VueTreeselect.Treeselect }, computed: { places: () => DATA.places } }),
      ),
  },
  "ui-select/one": {
    ...FAR_CITY,
    mount: () =>
      angularJs(
        [
          "bootstrap3/dist/css/bootstrap.css",
          "ui-select/dist/select.min.css",
          "ui-select/dist/select.min.js",
        ],
        "ui.select",
        undefined,
        `<ui-select ng-model="order.value" theme="bootstrap"><ui-select-match placeholder="Select a city">{{$select.selected}}</ui-select-match><ui-select-choices repeat="city in CITIES | filter: $select.search">{{city}}</ui-select-choices></ui-select>`,
      ),
  },
  "ng-tags-input/tags": {
    ...TAGS,
    async mount() {
      const state = await angularJs(
        ["ng-tags-input/build/ng-tags-input.min.css", "ng-tags-input/build/ng-tags-input.min.js"],
        "ngTagsInput",
        [],
        `<tags-input ng-model="order.value"></tags-input>`,
      );
      return () => state().map((one) => one.text);
    },
  },
  "dijit/one": {
    ...CITY,
    async mount() {
      await load("dijit/themes/claro/claro.css", "dojo/dojo.js");
      document.body.className = "claro";
      const field = html("City", `<select id=f>${optionTags(CITIES)}</select>`);
      const Select = await new Promise((resolve) => window.require(["dijit/form/FilteringSelect"], resolve));
      const box = new Select({}, field);
      box.startup();
      return () => box.get("value");
    },
  },
  "react-pin-field/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const Pin = unwrapped(await import("react-pin-field"));
      return react("", (_, set) => <Pin length={6} onComplete={set} style={{ width: 36, height: 36 }} />);
    },
  },
  "slickgrid/cell": {
    run: ["fill", "Rope"],
    target: "text=Tar",
    want: "Rope",
    async mount() {
      const parts = ["core", "interactions", "grid", "editors"].map(
        (name) => `slickgrid/dist/browser/slick.${name}.js`,
      );
      await load("slickgrid/dist/styles/css/slick.grid.css", ...parts);
      const rows = [{ cargo: "Tar" }, { cargo: "Oak" }];
      const columns = [
        { id: "cargo", field: "cargo", name: "Cargo", width: 200, editor: Slick.Editors.Text },
      ];
      new Slick.Grid(html("Hold", "<div id=f style=height:120px></div>"), rows, columns, {
        editable: true,
        enableColumnReorder: false,
      });
      return () => rows[0].cargo;
    },
  },
  "stacks-editor/prose": {
    run: ["fill", "The boat is in."],
    want: "The boat is in.",
    async mount() {
      await load(
        "@stackoverflow/stacks/dist/css/stacks.css",
        "@stackoverflow/stacks-editor/dist/styles.css",
        "@stackoverflow/stacks-editor/dist/app.bundle.js",
      );
      const editor = new stacksEditor.StacksEditor(html("Answer", "<div id=f></div>"), "Old **text**");
      return () => editor.content.trim();
    },
  },
  "crayons/several": {
    ...TWO_COLOURS,
    async mount() {
      const src = "/node_modules/@freshworks/crayons/dist/crayons/crayons.esm.js";
      document.head.append(Object.assign(document.createElement("script"), { type: "module", src }));
      const field = html("", "<fw-select id=f multiple label=Colours></fw-select>");
      field.options = COLOURS.map((text) => ({ text, value: text }));
      await customElements.whenDefined("fw-select");
      await field.componentOnReady();
      return () => field.value;
    },
  },
  "mwc-select/one": {
    ...FAR_CITY,
    async mount() {
      await import("@material/mwc-select");
      await import("@material/mwc-list/mwc-list-item.js");
      const items = CITIES.map((city) => `<mwc-list-item value="${city}">${city}</mwc-list-item>`).join("");
      const field = html("", `<mwc-select id=f label=City>${items}</mwc-select>`);
      return () => field.value;
    },
  },
  "astro/slider": {
    ...LEVEL,
    async mount() {
      const dist = "@astrouxds/astro-web-components/dist/astro-web-components/astro-web-components";
      await load(`${dist}.css`);
      await import(`${location.origin}/node_modules/${dist}.esm.js`);
      const field = html("", "<rux-slider id=f label=Level value=10></rux-slider>");
      await customElements.whenDefined("rux-slider");
      await field.componentOnReady();
      return () => field.value;
    },
  },
  "flexdatalist/tags": {
    ...TAGS,
    async mount() {
      await load(
        JQUERY,
        "jquery-flexdatalist/jquery.flexdatalist.min.css",
        "jquery-flexdatalist/jquery.flexdatalist.min.js",
      );
      const field = $(html("Cargo", "<input id=f name=cargo multiple>"));
      field.flexdatalist({ minLength: 1, data: COLOURS.map((name) => ({ name })), searchIn: "name" });
      return () => field.flexdatalist("value");
    },
  },
  "hotel-datepicker/stay": {
    run: STAY.run,
    want: "2031-03-09 - 2031-04-02",
    async mount() {
      await load(
        "hotel-datepicker/dist/css/hotel-datepicker.css",
        "fecha/dist/fecha.min.js",
        "hotel-datepicker/dist/js/hotel-datepicker.min.js",
      );
      const picker = new HotelDatepicker(html("Stay"));
      return () => picker.getValue();
    },
  },
  "wijmo/amount": {
    ...AMOUNT,
    async mount() {
      await load("@mescius/wijmo.styles/wijmo.css");
      const { InputNumber } = await import("@mescius/wijmo.input");
      const box = new InputNumber(html("Amount", "<div id=f></div>"), { format: "c2", value: 5, step: 1 });
      return () => box.value;
    },
  },
  "jscolor/colour": {
    run: ["fill", "#22aa66"],
    want: "#22AA66",
    async mount() {
      await load("@eastdesire/jscolor/jscolor.js");
      const picker = new JSColor(html("Colour"), { value: "#000000" });
      return () => picker.toHEXString();
    },
  },
  "salesforce/one": {
    ...CITY,
    async mount() {
      await load("@salesforce-ux/design-system/assets/styles/salesforce-lightning-design-system.min.css");
      const Combobox = unwrapped(await import("@salesforce/design-system-react/module/components/combobox"));
      const options = CITIES.map((label) => ({ id: label, label }));
      const state = react([], (value, set) => (
        <Combobox
          variant="readonly"
          labels={{ label: "City", placeholderReadOnly: "Select a city" }}
          options={options}
          selection={value}
          events={{ onSelect: (_, { selection }) => set(selection) }}
        />
      ));
      return () => state()[0]?.label;
    },
  },
  "vue-the-mask/phone": {
    run: ["fill", "5550123456"],
    want: "5550123456",
    mount: () =>
      vue2(
        ["vue-the-mask/dist/vue-the-mask.js"],
        "",
        `<the-mask v-model="value" mask="(###) ###-####" aria-label="Phone" />`,
      ),
  },
});
