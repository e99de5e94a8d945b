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
  LETTER,
  LEVEL,
  labelled,
  load,
  optionTags,
  PROSE,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

show({
  "elastic-ui/several": {
    ...TWO_COLOURS,
    async mount() {
      const { EuiComboBox, EuiProvider } = await import("@elastic/eui");
      // It would load each icon by a path that a bundler cannot follow.
      const { appendIconComponentCache } = await import("@elastic/eui/es/components/icon/icon");
      const { icon } = await import("@elastic/eui/es/components/icon/assets/cross");
      appendIconComponentCache({ arrowDown: icon, cross: icon, returnKey: icon, check: icon });
      const state = react([], (value, set) => (
        <EuiProvider colorMode="light">
          <EuiComboBox
            aria-label="Colours"
            options={labelled(COLOURS)}
            selectedOptions={value}
            onChange={set}
          />
        </EuiProvider>
      ));
      return () => state().map((one) => one.label);
    },
  },
  "fluent-8/combo-box": {
    ...FAR_CITY,
    async mount() {
      const { ComboBox } = await import("@fluentui/react/lib/ComboBox");
      const options = CITIES.map((city) => ({ key: city, text: city }));
      return react("City 1", (value, set) => (
        <ComboBox label="City" options={options} selectedKey={value} onChange={(_, one) => set(one?.key)} />
      ));
    },
  },
  "wordpress/tags": {
    ...TAGS,
    async mount() {
      await load("@wordpress/components/build-style/style.css");
      const { FormTokenField } = await import("@wordpress/components");
      return react([], (value, set) => <FormTokenField label="Cargo" value={value} onChange={set} />);
    },
  },
  "polaris/slider": {
    ...LEVEL,
    async mount() {
      await load("@shopify/polaris/build/esm/styles.css");
      const { AppProvider, RangeSlider } = await import("@shopify/polaris");
      return react(10, (value, set) => (
        <AppProvider i18n={{}}>
          <RangeSlider label="Level" value={value} onChange={set} output />
        </AppProvider>
      ));
    },
  },
  "vkui/tags": {
    ...TAGS,
    target: "textbox|combobox",
    async mount() {
      await load("@vkontakte/vkui/dist/vkui.css");
      const { AppRoot, ChipsInput } = await import("@vkontakte/vkui");
      const state = react([], (value, set) => (
        <AppRoot mode="embedded">
          <ChipsInput placeholder="Cargo" value={value} onChange={set} />
        </AppRoot>
      ));
      return () => state().map((one) => one.label);
    },
  },
  "fusion/one": {
    ...FAR_CITY,
    async mount() {
      await load("@alifd/next/dist/next.css");
      const { Select } = await import("@alifd/next");
      return react("City 1", (value, set) => (
        <Select showSearch dataSource={CITIES} value={value} onChange={set} style={{ width: 240 }} />
      ));
    },
  },
  "devextreme/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("devextreme-dist/css/dx.light.css", "devextreme-dist/js/dx.all.js");
      const options = { items: COLOURS, showSelectionControls: true, applyValueMode: "useButtons" };
      const box = new DevExpress.ui.dxTagBox(html("Colours", "<div id=f></div>"), options);
      return () => box.option("value");
    },
  },
  "kendo/number": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      await load("kendo-ui-core/css/web/kendo.common.css", "kendo-ui-core/css/web/kendo.default.css");
      await import("kendo-ui-core/js/kendo.numerictextbox");
      const box = kendo.jQuery(html("Amount")).kendoNumericTextBox({ format: "c", value: 5 });
      return () => box.data("kendoNumericTextBox").value();
    },
  },
  "webix/combo": {
    ...FAR_CITY,
    async mount() {
      await load("webix/webix.css", "webix/webix.js");
      const combo = webix.ui({
        container: "root",
        view: "combo",
        label: "City",
        width: 300,
        value: "City 1",
        options: CITIES,
      });
      return () => combo.getValue();
    },
  },
  "w2ui/list": {
    ...CITY,
    async mount() {
      await load("w2ui/w2ui-2.0.css");
      const { w2field } = await import("w2ui/w2ui-2.0.es6.js");
      const list = new w2field("list", { el: html("City"), items: CITIES, match: "contains" });
      return () => list.selected?.text;
    },
  },
  "fomantic/one": {
    ...FAR_CITY,
    async mount() {
      await load("fomantic-ui-css/semantic.css", JQUERY, "fomantic-ui-css/semantic.js");
      const items = CITIES.map((city) => `<div class=item>${city}</div>`).join("");
      const parts = `<input type=hidden name=city><i class="dropdown icon"></i><div class="default text">Pick</div>`;
      const field = html(
        "City",
        `<div id=f class="ui search selection dropdown">${parts}<div class=menu>${items}</div></div>`,
      );
      $(field).dropdown();
      return () => $(field).dropdown("get text");
    },
  },
  "mdui/one": {
    ...CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("mdui/mdui.css", "mdui/mdui.global.js");
      const items = CITIES.slice(0, 8).map(
        (city) => `<mdui-menu-item value="${city}">${city}</mdui-menu-item>`,
      );
      const select = html("City", `<mdui-select id=f value="City 1">${items.join("")}</mdui-select>`);
      return () => select.value;
    },
  },
  "vuestic/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("vuestic-ui/dist/vuestic-ui.css");
      const use = [(await import("vuestic-ui")).createVuestic()];
      return vue([], `<va-select v-model="value" :options="COLOURS" label="Colours" multiple />`, { use });
    },
  },
  "vxe/date": {
    ...DAY,
    async mount() {
      await load("vxe-pc-ui/lib/style.css");
      const use = [(await import("vxe-pc-ui")).default];
      return vue("", `<vxe-date-picker v-model="value" />`, { use });
    },
  },
  "vscode-elements/one": {
    ...FAR_CITY,
    async mount() {
      await import("@vscode-elements/elements/dist/bundled.js");
      const options = optionTags(CITIES).replaceAll("option>", "vscode-option>");
      const select = html("City", `<vscode-single-select id=f combobox>${options}</vscode-single-select>`);
      return () => select.options[select.selectedIndex]?.label;
    },
  },
  "pickadate/date": {
    ...DAY,
    async mount() {
      await load("pickadate/lib/themes/default.css", "pickadate/lib/themes/default.date.css");
      await load(JQUERY, "pickadate/lib/picker.js", "pickadate/lib/picker.date.js");
      const picker = $(html("Sails")).pickadate().pickadate("picker");
      return () => iso(picker.get("select")?.obj);
    },
  },
  "taggle/tags": {
    ...TAGS,
    async mount() {
      await load("taggle/src/minimal.css", "taggle/src/taggle.js");
      const box = new Taggle(html("Cargo", `<div id=f style="border:1px solid;position:relative"></div>`));
      return () => box.getTagValues();
    },
  },
  "touchspin/number": {
    ...LEVEL,
    async mount() {
      await load(
        "bootstrap/dist/css/bootstrap.css",
        JQUERY,
        "bootstrap-touchspin/dist/jquery.bootstrap-touchspin.js",
      );
      const field = $(html("Level", "<input id=f value=10>")).TouchSpin({ postfix: "%" });
      return () => Number(field.val());
    },
  },
  "react-md-editor/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    target: "textbox",
    async mount() {
      await load("@uiw/react-md-editor/dist/mdeditor.css");
      const Editor = unwrapped(await import("@uiw/react-md-editor/nohighlight"));
      return react("Old", (value, set) => <Editor value={value} onChange={set} />);
    },
  },
  "milkdown/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      const { Editor, defaultValueCtx, rootCtx } = await import("@milkdown/core");
      const [{ commonmark }, { getMarkdown }] = [
        await import("@milkdown/preset-commonmark"),
        await import("@milkdown/utils"),
      ];
      const place = html("Log", "<div id=f></div>");
      const editor = await Editor.make()
        .config((context) => {
          context.set(rootCtx, place);
          context.set(defaultValueCtx, "Old");
        })
        .use(commonmark)
        .create();
      return () =>
        editor
          .action(getMarkdown())
          .replace(/\\?\n+/g, "\n")
          .trim();
    },
  },
});
