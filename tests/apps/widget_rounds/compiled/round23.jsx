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
  load,
  react,
  show,
  TICK,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "../page.jsx";
import { angular, svelte } from "./frameworks.js";

const TIME = { run: ["fill", "18:45"], want: "18:45" };

show({
  "kendo-react/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("@progress/kendo-theme-default/dist/all.css");
      const { MultiSelect } = await import("@progress/kendo-react-dropdowns");
      return react([], (value, set) => (
        <MultiSelect
          placeholder="Colours"
          data={COLOURS}
          value={value}
          onChange={(event) => set(event.value)}
        />
      ));
    },
  },
  "trussworks/date": {
    ...DAY,
    want: "03/09/2031",
    async mount() {
      await load("@uswds/uswds/dist/css/uswds.min.css");
      const { DatePicker } = await import("@trussworks/react-uswds");
      return react("", (_, set) => <DatePicker id="f" name="date" aria-label="Date" onChange={set} />);
    },
  },
  "headless-vue/one": {
    ...FAR_CITY,
    async mount() {
      const { Combobox, ComboboxInput, ComboboxOption, ComboboxOptions } = await import("@headlessui/vue");
      const template = `<Combobox v-model="value"><ComboboxInput aria-label="City" @change="typed = $event.target.value" />
        <ComboboxOptions><ComboboxOption v-for="city in CITIES.filter((one) => one.includes(typed))" :key="city" :value="city">{{ city }}</ComboboxOption></ComboboxOptions></Combobox>`;
      return vue("City 1", template, {
        components: { Combobox, ComboboxInput, ComboboxOption, ComboboxOptions },
        typed: "",
      });
    },
  },
  "react-input-slider/slider": {
    ...LEVEL,
    target: "slider|clickable",
    async mount() {
      const Slider = unwrapped(await import("react-input-slider"));
      return react(10, (value, set) => <Slider x={value} onChange={({ x }) => set(x)} />);
    },
  },
  "carbon-angular/one": {
    ...FAR_CITY,
    async mount() {
      await load("@carbon/styles/css/styles.css");
      const items = CITIES.map((content) => ({ content, selected: false }));
      const template = `<cds-combo-box label="City" [items]="items" itemValueKey="content" [(ngModel)]="value"><cds-dropdown-list /></cds-combo-box>`;
      return angular(
        null,
        template,
        async () => ({ imports: [(await import("carbon-components-angular/combobox")).ComboBoxModule] }),
        { items },
      );
    },
  },
  "coreui-vue/switch": {
    ...TICK,
    async mount() {
      await load("@coreui/coreui/dist/css/coreui.css");
      const components = { Box: (await import("@coreui/vue")).CFormSwitch };
      return vue(false, `<Box id="f" v-model="value" label="Rush" />`, { components });
    },
  },
  "blueprint-datetime/date": {
    ...DAY,
    async mount() {
      await load(
        "@blueprintjs/core/lib/css/blueprint.css",
        "@blueprintjs/datetime/lib/css/blueprint-datetime.css",
      );
      const { DateInput } = await import("@blueprintjs/datetime");
      const formats = {
        formatDate: (date) => date.toLocaleDateString("en-US"),
        parseDate: (text) => new Date(text),
      };
      return react(null, (value, set) => (
        <DateInput
          {...formats}
          placeholder="M/D/YYYY"
          maxDate={new Date(2040, 0)}
          value={value}
          onChange={(day) => set(day)}
        />
      ));
    },
  },
  "mui-tree/tick": {
    run: ["check"],
    target: "(treeitem|checkbox).*green",
    want: ["green"],
    async mount() {
      const { RichTreeView } = await import("@mui/x-tree-view");
      const items = COLOURS.map((id) => ({ id, label: id }));
      return react([], (value, set) => (
        <RichTreeView
          checkboxSelection
          multiSelect
          items={items}
          selectedItems={value}
          onSelectedItemsChange={(_, all) => set(all)}
        />
      ));
    },
  },
  "vaadin-time/time": {
    ...TIME,
    async mount() {
      await import("@vaadin/time-picker");
      const picker = html("", "<vaadin-time-picker id=f label=Time value=09:30></vaadin-time-picker>");
      return () => picker.value;
    },
  },
  "strapi/several": {
    ...TWO_COLOURS,
    async mount() {
      const { DesignSystemProvider, MultiSelect, MultiSelectOption } = await import("@strapi/design-system");
      return react([], (value, set) => (
        <DesignSystemProvider locale="en">
          <MultiSelect withTags placeholder="Colours" value={value} onChange={set}>
            {COLOURS.map((one) => (
              <MultiSelectOption key={one} value={one}>
                {one}
              </MultiSelectOption>
            ))}
          </MultiSelect>
        </DesignSystemProvider>
      ));
    },
  },
  "ng2-date-picker/date": {
    ...DAY,
    want: "09-03-2031",
    async mount() {
      await load("@angular/cdk/overlay-prebuilt.css");
      const state = await angular(
        "",
        `<dp-date-picker theme="dp-material" placeholder="Date" [(ngModel)]="value" />`,
        async () => ({
          imports: [(await import("ng2-date-picker")).DpDatePickerModule],
        }),
      );
      return () => state()?.format?.("DD-MM-YYYY") ?? state();
    },
  },
  "remirror/prose": {
    ...LETTER,
    async mount() {
      const { createDomEditor, createDomManager } = await import("remirror/dom");
      const element = html("Letter", "<div id=f style='border:1px solid'></div>");
      const initialContent = {
        type: "doc",
        content: [{ type: "paragraph", content: [{ type: "text", text: "Old" }] }],
      };
      const editor = createDomEditor({ manager: createDomManager([]), element, initialContent });
      return () => editor.helpers.getText({ lineBreakDivider: "\n" });
    },
  },
  "react-input-verification-code/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const Boxes = unwrapped(await import("react-input-verification-code"));
      return react("", (_, set) => <Boxes length={6} onChange={set} />);
    },
  },
  "svelte-currency-input/amount": {
    ...AMOUNT,
    async mount() {
      const library = await import("@canutin/svelte-currency-input");
      const state = await svelte(library.CurrencyInput ?? library.default, "value", "5");
      return () => Number(state());
    },
  },
  "vue-slider-component/slider": {
    ...LEVEL,
    async mount() {
      await load("vue-slider-component/theme/default.css");
      const components = { Box: unwrapped(await import("vue-slider-component")) };
      return vue(10, `<Box v-model="value" lazy />`, { components });
    },
  },
  "react-native-web/switch": {
    ...TICK,
    async mount() {
      const { Switch } = await import("react-native-web");
      return react(false, (value, set) => <Switch aria-label="Rush" value={value} onValueChange={set} />);
    },
  },
  "canvas-kit/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      const { Combobox } = await import("@workday/canvas-kit-react/combobox");
      return react(null, (_, set) => (
        <Combobox onSelect={({ id }) => set(id)}>
          <Combobox.Input aria-label="City" />
          <Combobox.Menu.Popper>
            <Combobox.Menu.Card>
              <Combobox.Menu.List maxHeight={200}>
                {CITIES.slice(0, 20).map((city) => (
                  <Combobox.Menu.Item key={city} data-id={city}>
                    {city}
                  </Combobox.Menu.Item>
                ))}
              </Combobox.Menu.List>
            </Combobox.Menu.Card>
          </Combobox.Menu.Popper>
        </Combobox>
      ));
    },
  },
  "timepicker-ui/time": {
    ...TIME,
    async mount() {
      await import("timepicker-ui/main.css");
      const field = html("Time", "<input id=f value=09:30>");
      new (await import("timepicker-ui")).TimepickerUI(field, { clock: { type: "24h" } }).create();
      return () => field.value;
    },
  },
  "react-datetime-picker/date": {
    ...DAY,
    async mount() {
      await import("react-datetime-picker/dist/DateTimePicker.css");
      await import("react-calendar/dist/Calendar.css");
      const Picker = unwrapped(await import("react-datetime-picker"));
      const state = react(new Date(2030, 0, 5, 12), (value, set) => <Picker value={value} onChange={set} />);
      return () => iso(state());
    },
  },
  "ng-matero/date": {
    ...DAY,
    async mount() {
      await load(
        "@angular/material/prebuilt-themes/azure-blue.css",
        "@ng-matero/extensions/prebuilt-themes/azure-blue.css",
      );
      const template = `<mat-form-field><mat-label>Date</mat-label><mtx-datetimepicker #picker type="date" />
        <input matInput [mtxDatetimepicker]="picker" [(ngModel)]="value"><mtx-datetimepicker-toggle matSuffix [for]="picker" /></mat-form-field>`;
      const state = await angular(null, template, async () => ({
        imports: [
          (await import("@ng-matero/extensions/datetimepicker")).MtxDatetimepickerModule,
          (await import("@angular/material/input")).MatInputModule,
        ],
        providers: [(await import("@ng-matero/extensions/core")).provideNativeDatetimeAdapter()],
      }));
      return () => iso(state());
    },
  },
});
