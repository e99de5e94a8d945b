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
  LEVEL,
  labelled,
  load,
  PROSE,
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
  "primeng/one": {
    ...FAR_CITY,
    mount: () =>
      angular(
        null,
        `<p-select [options]="CITIES" [filter]="true" placeholder="City" [(ngModel)]="value" />`,
        async () => {
          const preset = (await import("@primeuix/themes/aura")).default;
          const { providePrimeNG } = await import("primeng/config");
          return {
            imports: [(await import("primeng/select")).Select],
            providers: [providePrimeNG({ theme: { preset } })],
          };
        },
      ),
  },
  "ng-bootstrap/date": {
    ...DAY,
    want: { year: 2031, month: 3, day: 9 },
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css");
      await import("@angular/localize/init");
      const template = `<div class="input-group"><input class="form-control" placeholder="yyyy-mm-dd" [(ngModel)]="value" ngbDatepicker #picker="ngbDatepicker">
        <button class="btn btn-outline-secondary" (click)="picker.toggle()">📅</button></div>`;
      return angular(null, template, async () => ({
        imports: [(await import("@ng-bootstrap/ng-bootstrap/datepicker")).NgbInputDatepicker],
      }));
    },
  },
  "ngx-slider/slider": {
    ...LEVEL,
    mount: () =>
      angular(
        10,
        `<ngx-slider [(value)]="value" [options]="options" />`,
        async () => ({
          imports: [(await import("@angular-slider/ngx-slider")).NgxSliderModule],
        }),
        { options: { floor: 0, ceil: 100 } },
      ),
  },
  "ng-otp-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    mount: () =>
      angular(
        "",
        `<ng-otp-input [config]="config" (onInputChange)="value = $event" />`,
        async () => ({
          imports: [(await import("ng-otp-input")).NgOtpInputComponent],
        }),
        { config: { length: 6 } },
      ),
  },
  "ngx-mat-select-search/one": {
    ...FAR_CITY,
    async mount() {
      await load("@angular/material/prebuilt-themes/azure-blue.css");
      const template = `<mat-form-field><mat-label>City</mat-label><mat-select [(ngModel)]="value">
        <mat-option><ngx-mat-select-search placeholderLabel="Find" [(ngModel)]="typed" /></mat-option>
        @for (city of CITIES; track city) { @if (city.includes(typed ?? "")) { <mat-option [value]="city">{{ city }}</mat-option> } }
        </mat-select></mat-form-field>`;
      return angular(
        null,
        template,
        async () => ({
          imports: [
            (await import("@angular/material/select")).MatSelectModule,
            (await import("ngx-mat-select-search")).NgxMatSelectSearchModule,
          ],
        }),
        { typed: "" },
      );
    },
  },
  "svelecte/several": {
    ...TWO_COLOURS,
    mount: async () =>
      svelte(unwrapped(await import("svelecte")), "value", [], {
        multiple: true,
        options: labelled(COLOURS),
      }),
  },
  "date-picker-svelte/date": {
    ...DAY,
    async mount() {
      const { DateInput } = await import("date-picker-svelte");
      const state = await svelte(DateInput, "value", null, {
        format: "dd.MM.yyyy",
        placeholder: "Date",
        max: new Date(2040, 0),
      });
      return () => iso(state());
    },
  },
  "carbon-svelte/slider": {
    ...LEVEL,
    target: "slider",
    async mount() {
      await load("carbon-components-svelte/css/white.css");
      const Slider = unwrapped(await import("carbon-components-svelte/src/Slider/Slider.svelte"));
      return svelte(Slider, "value", 10, { labelText: "Level" });
    },
  },
  "atlaskit/one": {
    ...CITY,
    async mount() {
      const Select = unwrapped(await import("@atlaskit/select"));
      const state = react(null, (value, set) => (
        <Select label="City" options={labelled(CITIES)} value={value} onChange={(one) => set(one)} />
      ));
      return () => state()?.value;
    },
  },
  "react-spectrum/date": {
    ...DAY,
    async mount() {
      const { DatePicker, defaultTheme, Provider } = await import("@adobe/react-spectrum");
      const state = react(null, (value, set) => (
        <Provider theme={defaultTheme}>
          <DatePicker label="Date" value={value} onChange={set} />
        </Provider>
      ));
      return () => state()?.toString();
    },
  },
  "kontur/amount": {
    ...AMOUNT,
    async mount() {
      const { CurrencyInput } = await import("@skbkontur/react-ui");
      return react(5, (value, set) => (
        <CurrencyInput aria-label="Amount" value={value} onValueChange={set} />
      ));
    },
  },
  "leafygreen/several": {
    ...TWO_COLOURS,
    async mount() {
      const { Combobox, ComboboxOption } = await import("@leafygreen-ui/combobox");
      return react([], (value, set) => (
        <Combobox multiselect label="Colours" value={value} onChange={(all) => set(all)}>
          {COLOURS.map((one) => (
            <ComboboxOption key={one} value={one} />
          ))}
        </Combobox>
      ));
    },
  },
  "react-spreadsheet/cell": {
    run: ["fill", "999"],
    want: "999",
    target: "css=tr:nth-child(3) td:last-child",
    async mount() {
      const Sheet = unwrapped(await import("react-spreadsheet"));
      const rows = CITIES.slice(0, 5).map((value) => [{ value }, { value: "5" }]);
      const state = react(rows, (value, set) => <Sheet data={value} onChange={set} />);
      return () => state()[1][1].value;
    },
  },
  "view-ui-plus/one": {
    ...FAR_CITY,
    async mount() {
      await load("view-ui-plus/dist/styles/viewuiplus.css");
      const use = [unwrapped(await import("view-ui-plus"))];
      const template = `<i-select v-model="value" filterable placeholder="City"><i-option v-for="city in CITIES" :value="city">{{ city }}</i-option></i-select>`;
      return vue("", template, { use });
    },
  },
  "md-editor-v3/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    target: "textbox",
    async mount() {
      await import("md-editor-v3/lib/style.css");
      const components = { Box: (await import("md-editor-v3")).MdEditor };
      const template = `<Box v-model="value" language="en-US" no-mermaid no-katex no-highlight no-prettier no-upload-img no-echarts style="width:900px" />`;
      return vue("Old", template, { components });
    },
  },
  "foundation/slider": {
    ...LEVEL,
    async mount() {
      await load(
        "foundation-sites/dist/css/foundation.css",
        JQUERY,
        "foundation-sites/dist/js/foundation.js",
      );
      const field = html(
        "Level",
        `<div class=slider data-slider data-initial-start=10><span class=slider-handle data-slider-handle role=slider tabindex=0></span>
        <span class=slider-fill data-slider-fill></span><input id=f type=hidden></div>`,
      );
      $(document).foundation();
      return () => Number(field.value);
    },
  },
  "syncfusion-calendars/date": {
    ...DAY,
    async mount() {
      await load("@syncfusion/ej2-material3-theme/styles/material3.css");
      const picker = new (await import("@syncfusion/ej2-calendars")).DatePicker({}, html("Date"));
      return () => iso(picker.value);
    },
  },
  "ooui/tags": {
    ...TAGS,
    async mount() {
      await load(
        "oojs-ui/dist/oojs-ui-wikimediaui.css",
        JQUERY,
        "oojs/dist/oojs.js",
        "oojs-ui/dist/oojs-ui.js",
        "oojs-ui/dist/oojs-ui-wikimediaui.js",
      );
      const box = new OO.ui.TagMultiselectWidget({ allowArbitrary: true, placeholder: "Cargo" });
      html("", "<div id=f></div>").append(box.$element[0]);
      return () => box.getValue();
    },
  },
  "onsen/switch": {
    ...TICK,
    async mount() {
      await load(
        "onsenui/css/onsenui-core.css",
        "onsenui/css/onsen-css-components.css",
        "onsenui/js/onsenui.js",
      );
      const box = html("Rush", "<ons-switch id=f></ons-switch>");
      return () => box.checked;
    },
  },
});
