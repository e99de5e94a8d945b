import {
  AMOUNT,
  ANY_CONTROL,
  CITIES,
  CITY,
  CODE,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
  LEVEL,
  labelled,
  load,
  react,
  show,
  TAGS,
  TICK,
  unwrapped,
  vue,
} from "../page.jsx";
import { angular } from "./frameworks.js";

async function fluent(initial, draw) {
  const { FluentProvider } = await import("@fluentui/react-provider");
  const { webLightTheme } = await import("@fluentui/react-theme");
  return react(initial, (value, set) => (
    <FluentProvider theme={webLightTheme}>{draw(value, set)}</FluentProvider>
  ));
}

show({
  "grafana/tags": {
    ...TAGS,
    async mount() {
      // Its modules are written for webpack alone.
      const { TagsInput } = require("@grafana/ui");
      return react([], (value, set) => <TagsInput tags={value} onChange={set} />);
    },
  },
  "fast/combo-box": {
    ...FAR_CITY,
    async mount() {
      const { fastCombobox, fastOption, provideFASTDesignSystem } = await import(
        "@microsoft/fast-components"
      );
      provideFASTDesignSystem().register(fastCombobox(), fastOption());
      const options = CITIES.map((city) => `<fast-option>${city}</fast-option>`);
      const box = html("City", `<fast-combobox id=f autocomplete=both>${options.join("")}</fast-combobox>`);
      return () => box.value;
    },
  },
  "leafygreen-date/date": {
    ...DAY,
    async mount() {
      const { DatePicker } = await import("@leafygreen-ui/date-picker");
      const state = react(null, (value, set) => <DatePicker label="Date" value={value} onDateChange={set} />);
      return () => iso(state());
    },
  },
  "instructure-date/date": {
    ...DAY,
    async mount() {
      const { DateInput2 } = await import("@instructure/ui-date-input");
      const screenReaderLabels = {
        calendarIcon: "Calendar",
        nextMonthButton: "Next month",
        prevMonthButton: "Previous month",
      };
      const state = react({ text: "" }, ({ text }, set) => (
        <DateInput2
          renderLabel="Date"
          screenReaderLabels={screenReaderLabels}
          value={text}
          onChange={(_, typed, date) => set({ text: typed, date })}
        />
      ));
      return () => iso(state().date);
    },
  },
  "fluent-date/date": {
    ...DAY,
    async mount() {
      const { DatePicker } = await import("@fluentui/react-datepicker-compat");
      const state = await fluent(null, (value, set) => (
        <DatePicker placeholder="Date" value={value} onSelectDate={set} />
      ));
      return () => iso(state());
    },
  },
  "fluent-time/time": {
    run: ["fill", "18:30"],
    want: "18:30",
    async mount() {
      const { TimePicker } = await import("@fluentui/react-timepicker-compat");
      const state = await fluent(null, (_, set) => (
        <TimePicker aria-label="Time" onTimeChange={(_, { selectedTime }) => set(selectedTime)} />
      ));
      return () => state()?.toTimeString().slice(0, 5);
    },
  },
  "radix-otp/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const { HiddenInput, Input, Root } = await import("@radix-ui/react-one-time-password-field");
      return react("", (value, set) => (
        <Root value={value} onValueChange={set}>
          {[..."abcdef"].map((key) => (
            <Input key={key} style={{ width: 30, height: 30 }} />
          ))}
          <HiddenInput />
        </Root>
      ));
    },
  },
  "blueprint-table/cell": {
    run: ["fill", "999"],
    want: "999",
    target: "css=.bp5-table-quadrant-main .bp5-table-cell-row-1.bp5-table-cell-col-0",
    async mount() {
      await load("@blueprintjs/core/lib/css/blueprint.css", "@blueprintjs/table/lib/css/table.css");
      const { HotkeysProvider } = await import("@blueprintjs/core");
      const { Column, EditableCell2, Table2 } = await import("@blueprintjs/table");
      const state = react(["5", "5", "5"], (value, set) => (
        <HotkeysProvider>
          <Table2 numRows={3} cellRendererDependencies={value}>
            <Column
              name="Stock"
              cellRenderer={(row) => (
                <EditableCell2 value={value[row]} onConfirm={(text) => set(value.with(row, text))} />
              )}
            />
          </Table2>
        </HotkeysProvider>
      ));
      return () => state()[1];
    },
  },
  "vaadin-select/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await import("@vaadin/select");
      const select = html("", "<vaadin-select id=f label=City></vaadin-select>");
      select.items = labelled(CITIES);
      return () => select.value;
    },
  },
  "spectrum-slider/slider": {
    ...LEVEL,
    async mount() {
      await import("@spectrum-web-components/theme/sp-theme.js");
      await import("@spectrum-web-components/theme/src/themes.js");
      await import("@spectrum-web-components/slider/sp-slider.js");
      const slider = html(
        "",
        "<sp-theme system=spectrum color=light scale=medium><sp-slider id=f label=Level value=10></sp-slider></sp-theme>",
      );
      return () => slider.value;
    },
  },
  "paper-toggle/switch": {
    ...TICK,
    target: "switch|checkbox|button|clickable",
    async mount() {
      await import("@polymer/paper-toggle-button/paper-toggle-button.js");
      const toggle = html("", "<paper-toggle-button id=f>Rush</paper-toggle-button>");
      return () => toggle.checked;
    },
  },
  "react-live/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      const { Editor } = await import("react-live");
      const state = react("old = 1", (value, set) => (
        <Editor code={value} language="python" onChange={set} />
      ));
      return () => state().replace(/\n$/, "");
    },
  },
  "ngx-daterangepicker/date": {
    ...DAY,
    async mount() {
      const template = `<input ngxDaterangepickerMd placeholder="Date" readonly [singleDatePicker]="true" [(ngModel)]="value">`;
      const state = await angular(null, template, async () => {
        const { NgxDaterangepickerMd } = await import("ngx-daterangepicker-material");
        return { imports: [NgxDaterangepickerMd], providers: NgxDaterangepickerMd.forRoot().providers };
      });
      return () => state()?.startDate?.format("YYYY-MM-DD");
    },
  },
  "atlaskit-range/slider": {
    ...LEVEL,
    async mount() {
      const Range = unwrapped(await import("@atlaskit/range"));
      return react(10, (value, set) => <Range aria-label="Level" value={value} onChange={set} />);
    },
  },
  "bootstrap-datetimepicker/date": {
    ...DAY,
    async mount() {
      const styles = "eonasdan-bootstrap-datetimepicker/build/css/bootstrap-datetimepicker.css";
      await load("bootstrap/dist/css/bootstrap.css", styles, JQUERY, "moment/moment.js");
      await load("eonasdan-bootstrap-datetimepicker/src/js/bootstrap-datetimepicker.js");
      const field = $(html("Date", "<div style=position:relative><input id=f class=form-control></div>"));
      field.datetimepicker({ format: "L" });
      return () => field.data("DateTimePicker").date()?.format("YYYY-MM-DD");
    },
  },
  "szhsin/one": {
    ...FAR_CITY,
    async mount() {
      const { autocomplete, useCombobox } = await import("@szhsin/react-autocomplete");
      function Box({ typed, selected, set }) {
        const items = CITIES.filter((city) => city.includes(typed ?? ""));
        const onChange = (text) => set((old) => ({ ...old, typed: text }));
        const onSelectChange = (city) => set((old) => ({ ...old, selected: city }));
        const box = useCombobox({
          items,
          value: typed,
          onChange,
          selected,
          onSelectChange,
          feature: autocomplete({ select: true }),
        });
        return (
          <>
            <input aria-label="City" {...box.getInputProps()} />
            <ul {...box.getListProps()} hidden={!box.open} style={{ maxHeight: 200, overflow: "auto" }}>
              {items.map((item, index) => (
                <li key={item} {...box.getItemProps({ item, index })}>
                  {item}
                </li>
              ))}
            </ul>
          </>
        );
      }
      const state = react({}, (value, set) => <Box {...value} set={set} />);
      return () => state().selected;
    },
  },
  "syncfusion-tree/tick": {
    run: ["check"],
    target: "(treeitem|checkbox).*green",
    want: ["green"],
    async mount() {
      await load("@syncfusion/ej2-material3-theme/styles/material3.css");
      const { TreeView } = await import("@syncfusion/ej2-navigations");
      const fields = { dataSource: labelled(COLOURS), id: "value", text: "label" };
      const tree = new TreeView({ showCheckBox: true, fields }, html("Colours", "<div id=f></div>"));
      return () => tree.checkedNodes;
    },
  },
  "v-selectpage/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      const components = { Box: (await import("v-selectpage")).SelectPageList };
      const fetched = ({ search, pageNumber, pageSize }, give) => {
        const found = CITIES.filter((city) => city.includes(search)).map((name) => ({ id: name, name }));
        give(found.slice((pageNumber - 1) * pageSize, pageNumber * pageSize), found.length);
      };
      const state = await vue([], `<Box v-model="value" language="en" @fetch-data="fetched" />`, {
        components,
        fetched,
      });
      return () => state()[0];
    },
  },
  "ngneat-mask/amount": {
    ...AMOUNT,
    async mount() {
      const data = {};
      const state = await angular(
        "5",
        `<input aria-label="Amount" [inputMask]="mask" [(ngModel)]="value">`,
        async () => {
          const { createMask, InputMaskModule } = await import("@ngneat/input-mask");
          data.mask = createMask({
            alias: "numeric",
            groupSeparator: ",",
            digits: 2,
            digitsOptional: false,
            prefix: "$ ",
          });
          return { imports: [InputMaskModule], providers: InputMaskModule.forRoot().providers };
        },
        data,
      );
      return () => Number(state().replace(/[$, ]/g, ""));
    },
  },
  "rc-picker/date": {
    ...DAY,
    async mount() {
      await load("rc-picker/assets/index.css");
      const Picker = unwrapped(await import("rc-picker"));
      const generateConfig = unwrapped(await import("rc-picker/es/generate/dayjs.js"));
      const locale = unwrapped(await import("rc-picker/es/locale/en_US.js"));
      const state = react(null, (value, set) => (
        <Picker {...{ generateConfig, locale, value }} placeholder="Date" onChange={(day) => set(day)} />
      ));
      return () => state()?.format("YYYY-MM-DD");
    },
  },
});
