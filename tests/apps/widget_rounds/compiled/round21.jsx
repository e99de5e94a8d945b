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
  optionTags,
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
  "clarity/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("@clr/ui/clr-ui.min.css");
      const template = `<clr-combobox-container><label>Colours</label><clr-combobox clrMulti="true" name="colours" [(ngModel)]="value">
        <ng-container *clrOptionSelected="let chosen">{{ chosen }}</ng-container>
        <clr-options><clr-option *clrOptionItems="let one of COLOURS" [clrValue]="one">{{ one }}</clr-option></clr-options></clr-combobox></clr-combobox-container>`;
      return angular([], template, async () => ({
        imports: [(await import("@clr/angular")).ClarityModule],
        providers: [(await import("@angular/platform-browser/animations")).provideAnimations()],
      }));
    },
  },
  "ngx-chips/tags": {
    ...TAGS,
    mount: () =>
      angular([], `<tag-input [modelAsStrings]="true" [(ngModel)]="value" />`, async () => ({
        imports: [(await import("ngx-chips")).TagInputModule],
        providers: [(await import("@angular/platform-browser/animations")).provideAnimations()],
      })),
  },
  "angular-code-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    mount: () =>
      angular("", `<code-input [codeLength]="6" (codeChanged)="value = $event" />`, async () => ({
        imports: [(await import("angular-code-input")).CodeInputModule],
      })),
  },
  "ngx-select-dropdown/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    mount: () =>
      angular(
        null,
        `<ngx-select-dropdown [config]="config" [options]="CITIES" [(ngModel)]="value" />`,
        async () => ({
          imports: [(await import("ngx-select-dropdown")).SelectDropDownModule],
        }),
        { config: { search: true, height: "200px" } },
      ),
  },
  "smui/slider": {
    ...LEVEL,
    async mount() {
      await load("@smui/slider/bare.css");
      return svelte(unwrapped(await import("@smui/slider")), "value", 10, { "input$aria-label": "Level" });
    },
  },
  "svelty-picker/date": {
    ...DAY,
    mount: async () =>
      svelte(unwrapped(await import("svelty-picker")), "value", null, { placeholder: "Date" }),
  },
  "contentful/one": {
    ...FAR_CITY,
    async mount() {
      const { Autocomplete } = await import("@contentful/f36-autocomplete");
      const state = react({ typed: "" }, (value, set) => (
        <Autocomplete
          items={CITIES.filter((city) => city.includes(value.typed))}
          onInputValueChange={(typed) => set((old) => ({ ...old, typed }))}
          onSelectItem={(city) => set((old) => ({ ...old, city }))}
          placeholder="City"
        />
      ));
      return () => state().city;
    },
  },
  "material-ui-4/several": {
    ...TWO_COLOURS,
    async mount() {
      const { Autocomplete } = await import("@material-ui/lab");
      const { TextField } = await import("@material-ui/core");
      return react([], (value, set) => (
        <Autocomplete
          multiple
          options={COLOURS}
          value={value}
          onChange={(_, all) => set(all)}
          renderInput={(given) => <TextField {...given} label="Colours" />}
        />
      ));
    },
  },
  "react-flags-select/one": {
    run: ["fill", "Norway"],
    want: "NO",
    target: ANY_CONTROL,
    async mount() {
      const Select = unwrapped(await import("react-flags-select"));
      return react("", (value, set) => <Select searchable selected={value} onSelect={set} />);
    },
  },
  "blocknote/prose": {
    ...LETTER,
    async mount() {
      await import("@blocknote/core/style.css");
      const editor = (await import("@blocknote/core")).BlockNoteEditor.create({
        initialContent: [{ type: "paragraph", content: "Old" }],
      });
      editor.mount(html("Letter", "<div id=f></div>"));
      return () =>
        editor.document
          .map((block) => block.content.map((part) => part.text).join(""))
          .join("\n")
          .trim();
    },
  },
  "geist/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      const { GeistProvider, Select } = await import("@geist-ui/core");
      return react(undefined, (value, set) => (
        <GeistProvider>
          <Select placeholder="City" value={value} onChange={set}>
            {CITIES.map((city) => (
              <Select.Option key={city} value={city}>
                {city}
              </Select.Option>
            ))}
          </Select>
        </GeistProvider>
      ));
    },
  },
  "react-numeric-input/amount": {
    ...AMOUNT,
    async mount() {
      const Box = unwrapped(await import("react-numeric-input"));
      return react(5, (value, set) => <Box precision={2} value={value} onChange={(amount) => set(amount)} />);
    },
  },
  "devui/date": {
    ...DAY,
    async mount() {
      await load("vue-devui/style.css");
      const use = [unwrapped(await import("vue-devui"))];
      const state = await vue("", `<d-date-picker-pro v-model="value" />`, { use });
      return () => iso(state());
    },
  },
  "vue-number-format/amount": {
    ...AMOUNT,
    async mount() {
      const components = { Box: (await import("@coders-tm/vue-number-format")).component };
      const state = await vue(5, `<Box v-model="value" prefix="$ " />`, { components });
      return () => Number(state());
    },
  },
  "nord/date": {
    ...DAY,
    async mount() {
      await load("@nordhealth/css/lib/nord.min.css");
      await import("@nordhealth/components");
      const picker = html("", "<nord-date-picker id=f label=Date></nord-date-picker>");
      return () => picker.value;
    },
  },
  "ngx-ui-switch/switch": {
    ...TICK,
    async mount() {
      await load("ngx-ui-switch/ui-switch.component.css");
      return angular(false, `<ui-switch [(ngModel)]="value" />`, async () => ({
        imports: [(await import("ngx-ui-switch")).UiSwitchModule],
      }));
    },
  },
  "multi-js/several": {
    ...TWO_COLOURS,
    target: "css=#f",
    async mount() {
      await load("multi.js/dist/multi.min.css", "multi.js/dist/multi.min.js");
      const field = html("Colours", `<select id=f multiple>${optionTags(COLOURS)}</select>`);
      multi(field);
      return () => [...field.selectedOptions].map((one) => one.value);
    },
  },
  "jsoneditor/code": {
    run: ["fill", '{\n  "cargo": ["rope"]\n}'],
    want: '{\n  "cargo": ["rope"]\n}',
    async mount() {
      await load("jsoneditor/dist/jsoneditor.css", "jsoneditor/dist/jsoneditor.js");
      const editor = new JSONEditor(
        html("Order", "<div id=f style=height:300px></div>"),
        { mode: "code" },
        { old: 1 },
      );
      return () => editor.getText();
    },
  },
  "trevoreyre/one": {
    ...FAR_CITY,
    async mount() {
      await load("@trevoreyre/autocomplete-js/dist/style.css");
      const Box = unwrapped(await import("@trevoreyre/autocomplete-js"));
      html(
        "City",
        "<div id=box class=autocomplete><input id=f class=autocomplete-input><ul class=autocomplete-result-list></ul></div>",
      );
      let chosen;
      const onSubmit = (city) => {
        chosen = city;
      };
      new Box("#box", {
        search: (typed) => CITIES.filter((city) => typed && city.includes(typed)),
        onSubmit,
      });
      return () => chosen;
    },
  },
  "pickmeup/date": {
    ...DAY,
    want: "09-03-2031",
    async mount() {
      await load("pickmeup/css/pickmeup.css", "pickmeup/js/pickmeup.js");
      const picker = pickmeup(html("Date"), { hide_on_select: true });
      return () => picker.get_date(true);
    },
  },
});
