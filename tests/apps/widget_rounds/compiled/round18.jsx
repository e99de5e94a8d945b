import {
  ANY_CONTROL,
  CITIES,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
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
  vue,
} from "../page.jsx";
import { angular, svelte } from "./frameworks.js";

show({
  "angular-material/date": {
    ...DAY,
    async mount() {
      await load("@angular/material/prebuilt-themes/azure-blue.css");
      const template = `<mat-form-field><mat-label>Date</mat-label><input matInput [matDatepicker]="picker" [(ngModel)]="value">
        <mat-datepicker-toggle matIconSuffix [for]="picker" /><mat-datepicker #picker /></mat-form-field>`;
      const state = await angular(null, template, async () => ({
        imports: [
          (await import("@angular/material/datepicker")).MatDatepickerModule,
          (await import("@angular/material/input")).MatInputModule,
        ],
        providers: [(await import("@angular/material/core")).provideNativeDateAdapter()],
      }));
      return () => iso(state());
    },
  },
  "ng-select/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("@ng-select/ng-select/themes/default.theme.css");
      const template = `<ng-select [items]="COLOURS" [multiple]="true" placeholder="Colours" [(ngModel)]="value" />`;
      return angular([], template, async () => ({
        imports: [(await import("@ng-select/ng-select")).NgSelectComponent],
      }));
    },
  },
  "ngx-mask/phone": {
    run: ["fill", "2125550147"],
    want: "2125550147",
    mount: () =>
      angular(
        "4155550100",
        `<label>Phone <input mask="(000) 000-0000" [(ngModel)]="value"></label>`,
        async () => {
          const { NgxMaskDirective, provideNgxMask } = await import("ngx-mask");
          return { imports: [NgxMaskDirective], providers: [provideNgxMask()] };
        },
      ),
  },
  "ngx-editor/prose": {
    ...LETTER,
    async mount() {
      const data = {};
      const state = await angular(
        "<p>Old</p>",
        `<ngx-editor [editor]="editor" [(ngModel)]="value" />`,
        async () => {
          const { Editor, NgxEditorModule } = await import("ngx-editor");
          data.editor = new Editor();
          return { imports: [NgxEditorModule] };
        },
        data,
      );
      return () => paragraphs(state());
    },
  },
  "ng-multiselect-dropdown/several": {
    ...TWO_COLOURS,
    target: ANY_CONTROL,
    mount: () =>
      angular(
        [],
        `<ng-multiselect-dropdown placeholder="Colours" [settings]="{}" [data]="COLOURS" [(ngModel)]="value" />`,
        async () => {
          const { ListFilterPipe, NgMultiSelectDropDownModule } = await import("ng-multiselect-dropdown");
          return {
            imports: [NgMultiSelectDropDownModule],
            providers: ListFilterPipe ? [ListFilterPipe] : [],
          };
        },
      ),
  },
  "svelte-select/one": {
    ...FAR_CITY,
    async mount() {
      const state = await svelte(unwrapped(await import("svelte-select")), "value", undefined, {
        items: labelled(CITIES),
      });
      return () => state()?.value ?? state();
    },
  },
  "svelte-range-slider-pips/slider": {
    ...LEVEL,
    mount: async () => svelte(unwrapped(await import("svelte-range-slider-pips")), "value", 10),
  },
  "svelte-tags-input/tags": {
    ...TAGS,
    mount: async () =>
      svelte(unwrapped(await import("svelte-tags-input")), "tags", [], { placeholder: "Cargo" }),
  },
  "cloudscape/several": {
    ...TWO_COLOURS,
    target: ANY_CONTROL,
    async mount() {
      const Select = unwrapped(await import("@cloudscape-design/components/multiselect"));
      const state = react([], (value, set) => (
        <Select
          placeholder="Colours"
          options={labelled(COLOURS)}
          selectedOptions={value}
          onChange={({ detail }) => set(detail.selectedOptions)}
        />
      ));
      return () => state().map((one) => one.value);
    },
  },
  "baseui/date": {
    ...DAY,
    async mount() {
      const { Client } = await import("styletron-engine-monolithic");
      const { Provider } = await import("styletron-react");
      const { BaseProvider, LightTheme } = (await import("baseui")).default;
      const { DatePicker } = (await import("baseui/datepicker")).default;
      const engine = new Client();
      const state = react(null, (value, set) => (
        <Provider value={engine}>
          <BaseProvider theme={LightTheme}>
            <DatePicker value={value} onChange={({ date }) => set(date)} />
          </BaseProvider>
        </Provider>
      ));
      return () => iso(state());
    },
  },
  "ring-ui/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("@jetbrains/ring-ui-built/components/style.css");
      const Select = unwrapped(await import("@jetbrains/ring-ui-built/components/select/select.js"));
      const data = CITIES.map((label) => ({ key: label, label }));
      const state = react(data[1], (value, set) => (
        <Select filter data={data} selected={value} onChange={set} />
      ));
      return () => state().label;
    },
  },
  "mdxeditor/prose": {
    run: ["fill", "The boat is in."],
    want: "The boat is in.",
    async mount() {
      await load("@mdxeditor/editor/dist/style.css");
      const { MDXEditor } = await import("@mdxeditor/editor");
      return react("Old", (_, set) => <MDXEditor markdown="Old" onChange={(text) => set(text)} />);
    },
  },
  "codex/tags": {
    ...TAGS,
    async mount() {
      await load("@wikimedia/codex/dist/codex.style.css");
      const components = { Box: (await import("@wikimedia/codex")).CdxChipInput };
      const state = await vue([], `<Box v-model:input-chips="value" aria-label="Cargo" />`, { components });
      return () => state().map((one) => one.value);
    },
  },
  "vue3-timepicker/time": {
    run: ["fill", "18:45"],
    want: "18:45",
    async mount() {
      await load("vue3-timepicker/dist/VueTimepicker.css");
      const components = { Box: unwrapped(await import("vue3-timepicker")) };
      return vue("", `<Box v-model="value" />`, { components });
    },
  },
  "uswds/combo-box": {
    ...FAR_CITY,
    async mount() {
      html(
        "City",
        `<div class=usa-combo-box><select class=usa-select id=f name=city><option value="">Choose</option>${optionTags(CITIES)}</select></div>`,
      );
      const field = document.querySelector("select");
      await load("@uswds/uswds/dist/css/uswds.min.css", "@uswds/uswds/dist/js/uswds.min.js");
      return () => field.value;
    },
  },
  "jsuites/date": {
    ...DAY,
    async mount() {
      await load("jsuites/dist/jsuites.css", "jsuites/dist/jsuites.js");
      const calendar = jSuites.calendar(html("Date"), { format: "DD/MM/YYYY" });
      return () => calendar.getValue()?.slice(0, 10);
    },
  },
  "switchery/switch": {
    ...TICK,
    async mount() {
      await load("switchery-npm/index.css");
      const box = html("Rush", "<input id=f type=checkbox>");
      new (unwrapped(await import("switchery-npm")))(box);
      return () => box.checked;
    },
  },
  "coloris/colour": {
    run: ["fill", "#22aa66"],
    want: "#22aa66",
    async mount() {
      await load("@melloware/coloris/dist/coloris.css");
      const Coloris = unwrapped(await import("@melloware/coloris"));
      const field = html("Colour", "<input id=f value=#ff0000>");
      Coloris.init();
      Coloris({ el: "#f" });
      return () => field.value;
    },
  },
});
