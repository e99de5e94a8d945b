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
  labelled,
  load,
  PROSE,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "../page.jsx";
import { angular, svelte } from "./frameworks.js";

show({
  "ng-zorro/one": {
    ...FAR_CITY,
    async mount() {
      await load("ng-zorro-antd/ng-zorro-antd.min.css");
      const template = `<nz-select nzShowSearch nzPlaceHolder="City" style="width:200px" [nzOptions]="options" [(ngModel)]="value" />`;
      return angular(
        null,
        template,
        async () => ({ imports: [(await import("ng-zorro-antd/select")).NzSelectModule] }),
        { options: labelled(CITIES) },
      );
    },
  },
  "ngx-bootstrap/date": {
    ...DAY,
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css", "ngx-bootstrap/datepicker/bs-datepicker.css");
      const state = await angular(
        null,
        `<input class="form-control" placeholder="Date" bsDatepicker [(ngModel)]="value">`,
        async () => ({
          imports: [(await import("ngx-bootstrap/datepicker")).BsDatepickerModule],
        }),
      );
      return () => iso(state());
    },
  },
  "angular-editor/prose": {
    ...LETTER,
    async mount() {
      const state = await angular("<p>Old</p>", `<angular-editor [(ngModel)]="value" />`, async () => ({
        imports: [(await import("@kolkov/angular-editor")).AngularEditorModule],
      }));
      return () => paragraphs(state());
    },
  },
  "ngx-currency/amount": {
    ...AMOUNT,
    mount: () =>
      angular(5, `<label>Amount <input currencyMask [(ngModel)]="value"></label>`, async () => ({
        imports: [(await import("ngx-currency")).NgxCurrencyDirective],
      })),
  },
  "bits-ui/date": {
    ...DAY,
    async mount() {
      const state = await svelte(unwrapped(await import("./BitsDate.svelte")), "value", undefined);
      return () => state()?.toString();
    },
  },
  "svelte-multiselect/several": {
    ...TWO_COLOURS,
    mount: async () =>
      svelte(unwrapped(await import("svelte-multiselect/MultiSelect.svelte")), "selected", [], {
        options: COLOURS,
        placeholder: "Colours",
      }),
  },
  "gravity-ui/one": {
    ...FAR_CITY,
    async mount() {
      await load("@gravity-ui/uikit/styles/styles.css");
      const { Select, ThemeProvider } = await import("@gravity-ui/uikit");
      const options = CITIES.map((value) => ({ value, content: value }));
      const state = react([], (value, set) => (
        <ThemeProvider theme="light">
          <Select filterable placeholder="City" options={options} value={value} onUpdate={set} />
        </ThemeProvider>
      ));
      return () => state()[0];
    },
  },
  "aksel/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("@navikt/ds-css/dist/index.css");
      const { UNSAFE_Combobox: Combobox } = await import("@navikt/ds-react");
      return react([], (value, set) => (
        <Combobox
          isMultiSelect
          label="Colours"
          options={COLOURS}
          selectedOptions={value}
          onToggleSelected={(one, isOn) =>
            set(isOn ? [...value, one] : value.filter((other) => other !== one))
          }
        />
      ));
    },
  },
  "vibe/slider": {
    ...LEVEL,
    async mount() {
      await import("@vibe/core/tokens");
      const { Slider } = await import("@vibe/core");
      return react(10, (value, set) => <Slider aria-label="Level" value={value} onChange={set} />);
    },
  },
  "react-date-range/date": {
    ...DAY,
    target: 'button "15"',
    async mount() {
      await load("react-date-range/dist/styles.css", "react-date-range/dist/theme/default.css");
      const { Calendar } = (await import("react-date-range")).default;
      const state = react(undefined, (value, set) => <Calendar date={value} onChange={set} />);
      return () => iso(state());
    },
  },
  "react-colorful/colour": {
    run: ["fill", "#22aa66"],
    want: "#22aa66",
    async mount() {
      const { HexColorInput } = await import("react-colorful");
      return react("#ff0000", (value, set) => (
        <HexColorInput aria-label="Colour" color={value} onChange={set} />
      ));
    },
  },
  "vue-number-input/amount": {
    ...AMOUNT,
    async mount() {
      const components = { Box: unwrapped(await import("@chenfengyuan/vue-number-input")) };
      return vue(5, `<Box v-model="value" controls placeholder="Amount" />`, { components });
    },
  },
  "vue-search-select/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("vue-search-select/dist/VueSearchSelect.css");
      const components = { Box: (await import("vue-search-select")).ModelSelect };
      const options = CITIES.map((value) => ({ value, text: value }));
      return vue("", `<Box v-model="value" :options="options" placeholder="City" />`, {
        components,
        options,
      });
    },
  },
  "tui-grid/cell": {
    run: ["fill", "999"],
    want: "999",
    target: "css=td[data-row-key='1'][data-column-name=stock]",
    async mount() {
      await load("tui-grid/dist/tui-grid.css");
      const Grid = unwrapped(await import("tui-grid"));
      const columns = ["city", "stock"].map((name) => ({ name, header: name, editor: "text" }));
      const data = CITIES.slice(0, 5).map((city) => ({ city, stock: "5" }));
      const grid = new Grid({ el: html("Stock", "<div id=f></div>"), columns, data, usageStatistics: false });
      return () => grid.getValue(1, "stock");
    },
  },
  "simplemde/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    target: "textbox",
    async mount() {
      await load("simplemde/dist/simplemde.min.css", "simplemde/dist/simplemde.min.js");
      const element = html("Log", "<textarea id=f>Old</textarea>");
      const editor = new SimpleMDE({ element, spellChecker: false, autoDownloadFontAwesome: false });
      return () => editor.value();
    },
  },
  "framework7/date": {
    ...DAY,
    async mount() {
      await load("framework7/framework7-bundle.css", "framework7/framework7-bundle.js");
      const inputEl = html("Date", "<input id=f type=text placeholder=Date readonly>");
      document.getElementById("root").style.height = "800px";
      const calendar = new Framework7({ el: "#root" }).calendar.create({ inputEl });
      return () => iso(calendar.getValue()?.[0]);
    },
  },
});
