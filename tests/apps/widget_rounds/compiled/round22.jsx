import {
  ANY_CONTROL,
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
  TWO_COLOURS,
  unwrapped,
  vue,
} from "../page.jsx";
import { angular, svelte } from "./frameworks.js";

show({
  "owl-datetime/date": {
    ...DAY,
    async mount() {
      await load("@danielmoncada/angular-datetime-picker/assets/style/picker.min.css");
      const template = `<input placeholder="Date" [owlDateTime]="picker" [owlDateTimeTrigger]="picker" [(ngModel)]="value"><owl-date-time pickerType="calendar" #picker />`;
      const state = await angular(null, template, async () => {
        const { OwlDateTimeModule, OwlNativeDateTimeModule } = await import(
          "@danielmoncada/angular-datetime-picker"
        );
        const { provideAnimations } = await import("@angular/platform-browser/animations");
        return { imports: [OwlDateTimeModule, OwlNativeDateTimeModule], providers: [provideAnimations()] };
      });
      return () => iso(state());
    },
  },
  "angular2-multiselect/several": {
    ...TWO_COLOURS,
    target: ANY_CONTROL,
    async mount() {
      await load("angular2-multiselect-dropdown/themes/default.theme.css");
      const items = COLOURS.map((itemName, id) => ({ id, itemName }));
      const state = await angular(
        [],
        `<angular2-multiselect [data]="items" [settings]="settings" [(ngModel)]="value" />`,
        async () => ({
          imports: [(await import("angular2-multiselect-dropdown")).AngularMultiSelectModule],
        }),
        { items, settings: { text: "Colours" } },
      );
      return () => state().map((one) => one.itemName);
    },
  },
  "simple-svelte-autocomplete/one": {
    ...FAR_CITY,
    mount: async () =>
      svelte(unwrapped(await import("simple-svelte-autocomplete")), "selectedItem", undefined, {
        items: CITIES,
        placeholder: "City",
      }),
  },
  "svelte-tel-input/phone": {
    run: ["fill", "+4791234567"],
    want: "+4791234567",
    mount: async () => svelte((await import("svelte-tel-input")).TelInput, "value", ""),
  },
  "instructure/one": {
    ...CITY,
    async mount() {
      const { SimpleSelect: Select } = await import("@instructure/ui-simple-select");
      return react("City 1", (value, set) => (
        <Select renderLabel="City" value={value} onChange={(_, chosen) => set(chosen.value)}>
          {CITIES.map((city) => (
            <Select.Option key={city} id={city} value={city}>
              {city}
            </Select.Option>
          ))}
        </Select>
      ));
    },
  },
  "designsystemet/several": {
    ...TWO_COLOURS,
    async mount() {
      await import("@digdir/designsystemet-css");
      await import("@digdir/designsystemet-css/theme");
      const { EXPERIMENTAL_Suggestion: Box } = await import("@digdir/designsystemet-react");
      const state = react([], (value, set) => (
        <Box multiple selected={value} onSelectedChange={set}>
          <Box.Input aria-label="Colours" />
          <Box.List>
            {COLOURS.map((one) => (
              <Box.Option key={one} value={one} label={one}>
                {one}
              </Box.Option>
            ))}
          </Box.List>
        </Box>
      ));
      return () => state().map((one) => one.value);
    },
  },
  "react-color/colour": {
    run: ["fill", "#22aa66"],
    want: "#22aa66",
    async mount() {
      const { SketchPicker } = await import("react-color");
      return react("#ff0000", (value, set) => (
        <SketchPicker color={value} onChange={({ hex }) => set(hex)} />
      ));
    },
  },
  "reach/listbox": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("@reach/listbox/styles.css");
      const { Listbox, ListboxOption } = await import("@reach/listbox");
      return react("City 1", (value, set) => (
        <Listbox aria-label="City" value={value} onChange={set}>
          {CITIES.slice(0, 20).map((city) => (
            <ListboxOption key={city} value={city}>
              {city}
            </ListboxOption>
          ))}
        </Listbox>
      ));
    },
  },
  "react-nice-dates/date": {
    ...DAY,
    async mount() {
      await load("react-nice-dates/build/style.css");
      const { DatePicker } = await import("react-nice-dates");
      const locale = unwrapped(await import("date-fns/locale/en-GB"));
      const state = react(undefined, (value, set) => (
        <DatePicker date={value} onDateChange={set} locale={locale}>
          {({ inputProps }) => <input {...inputProps} />}
        </DatePicker>
      ));
      return () => iso(state());
    },
  },
  "formkit/text": {
    run: ["fill", "Harbour Books"],
    want: "Harbour Books",
    async mount() {
      const { defaultConfig, plugin } = await import("@formkit/vue");
      const use = [(app) => app.use(plugin, defaultConfig)];
      return vue("Old", `<FormKit v-model="value" type="text" label="Recipient" :delay="300" />`, { use });
    },
  },
  "balm/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("balm-ui/dist/balm-ui.css");
      const use = [unwrapped(await import("balm-ui"))];
      return vue("", `<ui-select v-model="value" :options="options">City</ui-select>`, {
        use,
        options: labelled(CITIES),
      });
    },
  },
  "ignite-ui/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("igniteui-webcomponents/themes/light/bootstrap.css");
      const { defineComponents, IgcComboComponent } = await import("igniteui-webcomponents");
      defineComponents(IgcComboComponent);
      const box = html("", "<igc-combo id=f label=Colours value-key=value display-key=label></igc-combo>");
      box.data = labelled(COLOURS);
      return () => box.value;
    },
  },
  "bulma-calendar/date": {
    ...DAY,
    async mount() {
      await load(
        "bulma-calendar/dist/css/bulma-calendar.min.css",
        "bulma-calendar/dist/js/bulma-calendar.min.js",
      );
      const [picker] = bulmaCalendar.attach(html("Date", "<input id=f type=date>"));
      return () => iso(picker.startDate);
    },
  },
  "clockpicker/time": {
    run: ["fill", "18:45"],
    want: "18:45",
    async mount() {
      await load("clockpicker/dist/jquery-clockpicker.css", JQUERY, "clockpicker/dist/jquery-clockpicker.js");
      const field = html("Time", "<input id=f value=09:30>");
      $(field).clockpicker({ donetext: "Done" });
      return () => field.value;
    },
  },
  "typeahead-standalone/one": {
    ...FAR_CITY,
    async mount() {
      await load("typeahead-standalone/dist/basic.css");
      const typeahead = unwrapped(await import("typeahead-standalone"));
      const input = html("City");
      typeahead({ input, source: { local: CITIES } });
      return () => input.value;
    },
  },
  "metro/tags": {
    ...TAGS,
    async mount() {
      await load("@olton/metroui/lib/metro.css", "@olton/metroui/lib/metro.js");
      const field = html("Cargo", "<input id=f type=text>");
      Metro.makePlugin(field, "tag-input");
      return () => field.value.split(",");
    },
  },
  "radix-themes/slider": {
    ...LEVEL,
    async mount() {
      await load("@radix-ui/themes/styles.css");
      const { Slider, Theme } = await import("@radix-ui/themes");
      return react(10, (value, set) => (
        <Theme>
          <Slider defaultValue={[value]} onValueCommit={([level]) => set(level)} />
        </Theme>
      ));
    },
  },
  "mavon/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    target: "textbox",
    async mount() {
      await load("mavon-editor/dist/css/index.css");
      const use = [unwrapped(await import("mavon-editor"))];
      return vue(
        "Old",
        `<mavon-editor v-model="value" language="en" :external-link="false" style="width:900px" />`,
        { use },
      );
    },
  },
});
