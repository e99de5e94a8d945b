import { DATA } from "../kit.jsx";
import {
  CITIES,
  CITY,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  JQUERY,
  LETTER,
  LEVEL,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "../page.jsx";

show({
  "ztree/tick": {
    run: ["check"],
    target: "text=Lima",
    want: ["Lima"],
    async mount() {
      await load(
        JQUERY,
        "@ztree/ztree_v3/css/zTreeStyle/zTreeStyle.css",
        "@ztree/ztree_v3/js/jquery.ztree.all.min.js",
      );
      const nodes = [{ name: "Peru", open: true, children: [{ name: "Cusco" }, { name: "Lima" }] }];
      const tree = $.fn.zTree.init(
        $(html("Places", "<ul id=f class=ztree></ul>")),
        { check: { enable: true } },
        nodes,
      );
      return () =>
        tree
          .getCheckedNodes()
          .filter((node) => !node.isParent)
          .map((node) => node.name);
    },
  },
  "mdb/slider": {
    ...LEVEL,
    async mount() {
      await load("mdb-ui-kit/css/mdb.min.css", "mdb-ui-kit/js/mdb.umd.min.js");
      const field = html("Level", "<div class=range><input id=f type=range class=form-range value=10></div>");
      new mdb.Range(field.parentElement);
      return () => Number(field.value);
    },
  },
  "knob/amount": {
    ...LEVEL,
    async mount() {
      await load(JQUERY, "jquery-knob/dist/jquery.knob.min.js");
      let level = 10;
      $(html("Level", "<input id=f value=10>")).knob({
        release: (value) => {
          level = value;
        },
      });
      return () => level;
    },
  },
  "minicolors/colour": {
    run: ["fill", "#22aa66"],
    want: "#22aa66",
    async mount() {
      await load(
        JQUERY,
        "@claviska/jquery-minicolors/jquery.minicolors.css",
        "@claviska/jquery-minicolors/jquery.minicolors.js",
      );
      let colour;
      $(html("Colour", "<input id=f value=#000000>")).minicolors({
        change: (value) => {
          colour = value;
        },
      });
      return () => colour;
    },
  },
  "react-datasheet/cell": {
    run: ["fill", "Rope"],
    target: "text=Tar",
    want: "Rope",
    async mount() {
      await load("react-datasheet/lib/react-datasheet.css");
      const Sheet = unwrapped(await import("react-datasheet"));
      return react("Tar", (value, set) => (
        <Sheet
          data={[[{ value, width: 120 }], [{ value: "Oak" }]]}
          valueRenderer={(cell) => cell.value}
          onCellsChanged={([change]) => set(change.value)}
        />
      ));
    },
  },
  "solid-select/one": {
    ...FAR_CITY,
    async mount() {
      await import("@thisbeyond/solid-select/style.css");
      const [{ createOptions, Select }, { createComponent, render }] = [
        await import("@thisbeyond/solid-select"),
        await import("solid-js/web"),
      ];
      let city;
      render(
        () =>
          createComponent(Select, {
            ...createOptions(CITIES),
            onChange: (value) => {
              city = value;
            },
          }),
        html("City", "<div id=f></div>"),
      );
      return () => city;
    },
  },
  "select-pure/several": {
    ...TWO_COLOURS,
    async mount() {
      await import("select-pure");
      const options = COLOURS.map((one) => `<option-pure value="${one}">${one}</option-pure>`).join("");
      const field = html(
        "Colours",
        `<select-pure id=f multiple default-label=Colours>${options}</select-pure>`,
      );
      return () => field.values;
    },
  },
  "multiple-select-vanilla/several": {
    ...TWO_COLOURS,
    async mount() {
      await load("multiple-select-vanilla/dist/styles/css/multiple-select.css");
      const field = html(
        "Colours",
        `<select id=f multiple style=width:300px>${optionTags(COLOURS)}</select>`,
      );
      const widget = (await import("multiple-select-vanilla")).multipleSelect(field, { filter: true });
      return () => widget.getSelects();
    },
  },
  "react-quill/prose": {
    ...LETTER,
    async mount() {
      await load("react-quill-new/dist/quill.snow.css");
      const Editor = unwrapped(await import("react-quill-new"));
      const state = react("<p>Old text</p>", (value, set) => <Editor value={value} onChange={set} />);
      return () => paragraphs(state()).replaceAll("&nbsp;", " ");
    },
  },
  "vivid/date": {
    ...DAY,
    async mount() {
      await load("@vonage/vivid/styles/tokens/theme-light.css", "@vonage/vivid/styles/core/all.css");
      document.documentElement.className = "vvd-root";
      (await import("@vonage/vivid")).registerDatePicker();
      const field = html("", "<vwc-date-picker id=f label=Sails></vwc-date-picker>");
      return () => field.value;
    },
  },
  "paragon/one": {
    ...CITY,
    async mount() {
      await load("@openedx/paragon/dist/core.min.css", "@openedx/paragon/dist/light.min.css");
      const [{ Form }, { IntlProvider }] = [await import("@openedx/paragon"), await import("react-intl")];
      const state = react({}, (value, set) => (
        <IntlProvider locale="en">
          <Form.Autosuggest floatingLabel="City" value={value} onChange={set}>
            {CITIES.map((city) => (
              <Form.AutosuggestOption key={city} id={city}>
                {city}
              </Form.AutosuggestOption>
            ))}
          </Form.Autosuggest>
        </IntlProvider>
      ));
      return () => state().selectionId;
    },
  },
  "maz-ui/one": {
    ...FAR_CITY,
    async mount() {
      await import("maz-ui/styles");
      const [{ MazUi }, { mazUi }] = [await import("maz-ui/plugins/maz-ui"), await import("@maz-ui/themes")];
      const components = { Box: (await import("maz-ui/components/MazSelect")).default };
      const use = [(app) => app.use(MazUi, { theme: { preset: mazUi } })];
      return vue("City 1", `<Box v-model="value" search label="City" :options="CITIES" />`, {
        use,
        components,
      });
    },
  },
  "rc-cascader/one": {
    run: ["select", "Peru", "Lima"],
    want: ["Peru", "Lima"],
    async mount() {
      const Cascader = unwrapped(await import("rc-cascader"));
      const sheet =
        ".rc-cascader-dropdown { position: absolute; background: #fff } .rc-cascader-dropdown-hidden { display: none } .rc-cascader-menus { display: flex }";
      return react([], (value, set) => (
        <>
          <style>{sheet}</style>
          <Cascader options={DATA.places} onChange={set}>
            <input readOnly placeholder="Place" value={value.join(", ")} />
          </Cascader>
        </>
      ));
    },
  },
  "mobile-select/one": {
    run: ["select", "blue"],
    target: "text=Choose",
    want: "blue",
    async mount() {
      const Wheel = unwrapped(await import("mobile-select"));
      let colour;
      html("Colour", "<div id=f>Choose a colour</div>");
      new Wheel({
        trigger: "#f",
        wheels: [{ data: COLOURS }],
        ensureBtnText: "OK",
        cancelBtnText: "Cancel",
        onChange: ([value]) => {
          colour = value;
        },
      });
      return () => colour;
    },
  },
  "tui-time-picker/hour": {
    run: ["fill", "06"],
    want: 6,
    async mount() {
      await load(
        "tui-time-picker/dist/tui-time-picker.min.css",
        "tui-time-picker/dist/tui-time-picker.min.js",
      );
      const picker = new tui.TimePicker(html("At", "<div id=f></div>"), {
        inputType: "spinbox",
        showMeridiem: false,
        usageStatistics: false,
      });
      return () => picker.getHour();
    },
  },
});
