import { MOMENT, STAY, stamp } from "../kit.jsx";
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
  labelled,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TAGS,
  TICK,
  TWO_COLOURS,
  unwrapped,
} from "../page.jsx";
import { angularJs, vue2 } from "./frameworks.js";

show({
  "vue2-datepicker/moment": {
    run: MOMENT.run,
    want: MOMENT.want,
    async mount() {
      const state = await vue2(
        ["vue2-datepicker/index.css", "vue2-datepicker/index.min.js"],
        null,
        `<Picker v-model="value" type="datetime" />`,
        () => ({ components: { Picker: DatePicker } }),
      );
      return () => stamp(state());
    },
  },
  "vuejs-datepicker/date": {
    ...DAY,
    async mount() {
      const state = await vue2(
        ["vuejs-datepicker/dist/vuejs-datepicker.min.js"],
        null,
        `<Picker v-model="value" />`,
        () => ({ components: { Picker: vuejsDatepicker } }),
      );
      return () => iso(state());
    },
  },
  "angularjs-material/several": {
    ...TWO_COLOURS,
    mount: () =>
      angularJs(
        [
          "angular-animate/angular-animate.js",
          "angular-aria/angular-aria.js",
          "angular-material/angular-material.min.css",
          "angular-material/angular-material.min.js",
        ],
        "ngMaterial",
        [],
        `<md-input-container><label>Colours</label><md-select multiple ng-model="order.value"><md-option ng-repeat="one in COLOURS" ng-value="one">{{one}}</md-option></md-select></md-input-container>`,
      ),
  },
  "ui-bootstrap/choice": {
    ...CITY,
    mount: () =>
      angularJs(
        ["bootstrap3/dist/css/bootstrap.css", "angular-ui-bootstrap/dist/ui-bootstrap-tpls.js"],
        "ui.bootstrap",
        undefined,
        `<input class="form-control" placeholder="City" ng-model="order.value" typeahead-editable="false" uib-typeahead="city for city in CITIES | filter:$viewValue | limitTo:8">`,
      ),
  },
  "react-timezone-select/one": {
    run: ["fill", "(GMT-10:00) Hawaii"],
    want: "Pacific/Honolulu",
    async mount() {
      const Select = unwrapped(await import("react-timezone-select"));
      return react("Europe/London", (value, set) => (
        <Select value={value} onChange={(zone) => set(zone.value)} />
      ));
    },
  },
  "reactgrid/cell": {
    run: ["fill", "Rope"],
    target: "css=[data-cell-rowidx='0'][data-cell-colidx='0']",
    want: "Rope",
    async mount() {
      await load("@silevis/reactgrid/styles.css");
      const { ReactGrid } = await import("@silevis/reactgrid");
      return react("Tar", (value, set) => (
        <ReactGrid
          columns={[{ columnId: "cargo" }]}
          rows={[value, "Oak"].map((text, rowId) => ({ rowId, cells: [{ type: "text", text }] }))}
          onCellsChanged={([{ newCell }]) => set(newCell.text)}
        />
      ));
    },
  },
  "ink-mde/markdown": {
    run: ["fill", "# Cargo\n\n- rope\n- tar"],
    want: "# Cargo\n\n- rope\n- tar",
    async mount() {
      const editor = (await import("ink-mde")).ink(html("Notes", "<div id=f></div>"), { doc: "Old text" });
      await editor;
      return () => editor.getDoc();
    },
  },
  "refinitiv/one": {
    ...FAR_CITY,
    async mount() {
      await import("@refinitiv-ui/elements/combo-box");
      await import("@refinitiv-ui/elements/combo-box/themes/halo/light");
      const field = html("City", "<ef-combo-box id=f></ef-combo-box>");
      field.data = labelled(CITIES);
      return () => field.value;
    },
  },
  "umbraco/switch": {
    ...TICK,
    async mount() {
      await load("@umbraco-ui/uui/dist/uui.min.js");
      const field = html("", "<uui-toggle id=f label=Insured></uui-toggle>");
      return () => field.checked;
    },
  },
  "vscode-toolkit/one": {
    ...FAR_CITY,
    async mount() {
      const { provideVSCodeDesignSystem, vsCodeDropdown, vsCodeOption } = await import(
        "@vscode/webview-ui-toolkit"
      );
      provideVSCodeDesignSystem().register(vsCodeDropdown(), vsCodeOption());
      const field = html(
        "City",
        `<vscode-dropdown id=f>${optionTags(CITIES).replaceAll("option", "vscode-option")}</vscode-dropdown>`,
      );
      return () => field.value;
    },
  },
  "dhtmlx/several": {
    ...TWO_COLOURS,
    async mount() {
      // The sheet applies, though the icons that it imports cannot be had.
      await load("dhx-suite/codebase/suite.min.css").catch(() => {});
      await load("dhx-suite/codebase/suite.min.js");
      const box = new dhx.Combobox(html("Colours", "<div id=f></div>"), {
        multiselection: true,
        data: COLOURS.map((id) => ({ id, value: id })),
      });
      await dhx.awaitRedraw();
      return () => box.getValue(true);
    },
  },
  "round-slider/slider": {
    ...LEVEL,
    async mount() {
      await load(JQUERY, "round-slider/dist/roundslider.min.css", "round-slider/dist/roundslider.min.js");
      const slider = $(html("Level", "<div id=f></div>")).roundSlider({ value: 10 });
      return () => slider.roundSlider("getValue");
    },
  },
  "bootstrap-combobox/one": {
    ...CITY,
    async mount() {
      const dist = "@danielfarrell/bootstrap-combobox";
      await load(
        "bootstrap3/dist/css/bootstrap.css",
        JQUERY,
        `${dist}/css/bootstrap-combobox.css`,
        `${dist}/js/bootstrap-combobox.js`,
      );
      const field = $(
        html(
          "City",
          `<select id=f name=city class=form-control><option></option>${optionTags(CITIES)}</select>`,
        ),
      ).combobox();
      return () => document.querySelector("[name=city]").value || field.val();
    },
  },
  "react-daterange-picker/stay": {
    run: STAY.run,
    want: STAY.want,
    async mount() {
      await load(
        "@wojtekmaj/react-daterange-picker/dist/DateRangePicker.css",
        "react-calendar/dist/Calendar.css",
      );
      const Picker = unwrapped(await import("@wojtekmaj/react-daterange-picker"));
      const state = react(null, (value, set) => <Picker value={value} onChange={set} />);
      return () => STAY.read(state());
    },
  },
  "aieditor/prose": {
    ...LETTER,
    async mount() {
      await load("aieditor/dist/style.css");
      const editor = new (await import("aieditor")).AiEditor({
        element: html("Letter", "<div id=f style=height:400px></div>"),
        content: "Old text",
        lang: "en",
      });
      return () => paragraphs(editor.getHtml());
    },
  },
  "material-ui-chip-input/tags": {
    ...TAGS,
    async mount() {
      const Chips = unwrapped(await import("material-ui-chip-input"));
      return react([], (_, set) => <Chips label="Cargo" fullWidth onChange={set} />);
    },
  },
  "rainbow/amount": {
    ...AMOUNT,
    async mount() {
      const Amount = unwrapped(await import("react-rainbow-components/components/CurrencyInput/index.js"));
      const state = react(5, (value, set) => <Amount label="Amount" value={value} onChange={set} />);
      return () => Number(state());
    },
  },
});
