import {
  CITIES,
  CITY,
  CODE,
  COLOURS,
  DAY,
  FAR_CITY,
  html,
  iso,
  JQUERY,
  LETTER,
  labelled,
  load,
  paragraphs,
  react,
  show,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

async function rsuite(initial, draw) {
  await load("rsuite/dist/rsuite.css");
  const parts = await import("rsuite");
  return react(initial, (value, set) => draw(parts, { value, onChange: set }));
}

async function oruga(initial, template) {
  await load("@oruga-ui/theme-oruga/dist/theme.css");
  const library = await import("@oruga-ui/oruga-next");
  return vue(initial, template, { use: [library.createOruga()], components: library });
}

async function widgets(initial, draw) {
  await load("react-widgets/styles.css");
  const parts = await import("react-widgets");
  return react(initial, (value, set) => draw(parts, { value, onChange: set }));
}

show({
  "rsuite/several": {
    ...TWO_COLOURS,
    mount: () => rsuite([], ({ CheckPicker }, bound) => <CheckPicker data={labelled(COLOURS)} {...bound} />),
  },
  "rsuite/confirmed-date": {
    ...DAY,
    async mount() {
      const state = await rsuite(null, ({ DatePicker }, bound) => <DatePicker {...bound} />);
      return () => iso(state());
    },
  },
  "rsuite/slider": {
    run: ["fill", "55"],
    want: 55,
    mount: () => rsuite(10, ({ Slider }, bound) => <Slider {...bound} />),
  },
  "blueprint/suggest": {
    ...FAR_CITY,
    async mount() {
      await load(
        "@blueprintjs/core/lib/css/blueprint.css",
        "@blueprintjs/select/lib/css/blueprint-select.css",
      );
      const [{ MenuItem }, { Suggest }] = [
        await import("@blueprintjs/core"),
        await import("@blueprintjs/select"),
      ];
      const item = (city, { handleClick }) => (
        <MenuItem key={city} text={city} roleStructure="listoption" onClick={handleClick} />
      );
      return react(null, (value, set) => (
        <Suggest
          items={CITIES}
          selectedItem={value}
          onItemSelect={set}
          itemRenderer={item}
          inputValueRenderer={String}
          itemPredicate={(query, city) => city.includes(query)}
        />
      ));
    },
  },
  "oruga/tags": {
    run: ["fill", "rope, tar"],
    want: ["rope", "tar"],
    mount: () => oruga([], `<OTaginput v-model="value" allow-new />`),
  },
  "oruga/date": {
    ...DAY,
    async mount() {
      const state = await oruga(undefined, `<ODatepicker v-model="value" />`);
      return () => iso(state());
    },
  },
  "reka-ui/tags": {
    run: ["fill", "rope"],
    want: ["oak", "rope"],
    async mount() {
      const template = `<TagsInputRoot v-model="value" style="display:flex;flex-wrap:wrap;gap:8px;border:1px solid">
        <TagsInputItem v-for="tag in value" :key="tag" :value="tag"><TagsInputItemText /></TagsInputItem>
        <TagsInputInput style="border:0" /></TagsInputRoot>`;
      return vue(["oak"], template, { components: await import("reka-ui") });
    },
  },
  "vue3-otp-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      document.head.insertAdjacentHTML("beforeend", "<style>.box { width: 40px; height: 40px }</style>");
      const components = { Boxes: unwrapped(await import("vue3-otp-input")) };
      return vue("", `<Boxes @on-change="value = $event" :num-inputs="6" input-classes="box" />`, {
        components,
      });
    },
  },
  "vueform-slider/slider": {
    run: ["fill", "55"],
    want: 55,
    async mount() {
      await load("@vueform/slider/themes/default.css");
      return vue(10, `<Level v-model="value" />`, {
        components: { Level: unwrapped(await import("@vueform/slider")) },
      });
    },
  },
  "v-money3/amount": {
    run: ["fill", "1234.5"],
    want: "1234.50",
    async mount() {
      const components = { Money: (await import("v-money3")).Money3Component };
      return vue("5.00", `<Money v-model="value" prefix="$ " />`, { components });
    },
  },
  "react-dropdown-select/one": {
    ...FAR_CITY,
    async mount() {
      const Select = unwrapped(await import("react-dropdown-select"));
      return react(null, (_, set) => (
        <Select options={labelled(CITIES)} onChange={(all) => set(all[0]?.value)} />
      ));
    },
  },
  "react-widgets/one": {
    ...FAR_CITY,
    mount: () => widgets("City 1", ({ DropdownList }, bound) => <DropdownList data={CITIES} {...bound} />),
  },
  "react-widgets/date": {
    ...DAY,
    async mount() {
      const state = await widgets(null, ({ DatePicker }, bound) => <DatePicker {...bound} />);
      return () => iso(state());
    },
  },
  "js-datepicker/date": {
    ...DAY,
    async mount() {
      await load("js-datepicker/dist/datepicker.min.css", "js-datepicker/dist/datepicker.min.js");
      const picker = datepicker(html("Sails"));
      return () => iso(picker.dateSelected);
    },
  },
  "easepick/date": {
    ...DAY,
    async mount() {
      await load("@easepick/bundle/dist/index.umd.js");
      const picker = new easepick.create({
        element: html("Sails"),
        css: ["/node_modules/@easepick/bundle/dist/index.css"],
        autoApply: false,
      });
      return () => picker.getDate()?.format("YYYY-MM-DD");
    },
  },
  "combobox-nav/choice": {
    ...CITY,
    async mount() {
      const options = CITIES.slice(0, 40).map((city, index) => `<li role=option id=o${index}>${city}</li>`);
      const [field, chosen] = [
        html("City", `<input id=f><ul id=list role=listbox>${options.join("")}</ul>`),
        [],
      ];
      new (await import("@github/combobox-nav")).default(field, field.nextSibling).start();
      field.nextSibling.addEventListener("combobox-commit", ({ target }) => {
        field.value = target.textContent;
        chosen.push(field.value);
      });
      return () => chosen.at(-1);
    },
  },
  "tribute/mention": {
    run: ["fill", "Ask @ann"],
    want: "Ask @ann",
    async mount() {
      await load("tributejs/dist/tribute.css", "tributejs/dist/tribute.js");
      const field = html("Note");
      new Tribute({ values: [{ key: "Anna Berg", value: "anna" }] }).attach(field);
      return () => field.value;
    },
  },
  "react-simple-code-editor/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      const Editor = unwrapped(await import("react-simple-code-editor"));
      return react("old = 1", (value, set) => (
        <Editor value={value} onValueChange={set} highlight={String} />
      ));
    },
  },
  "trumbowyg/prose": {
    ...LETTER,
    async mount() {
      await load("trumbowyg/dist/ui/trumbowyg.css", JQUERY, "trumbowyg/dist/trumbowyg.js");
      const field = $(html("Letter", "<textarea id=f><p>Old</p></textarea>")).trumbowyg();
      return () => paragraphs(field.val());
    },
  },
  "react-phone-input-2/phone": {
    run: ["fill", "+4791234567"],
    target: "textbox",
    want: "4791234567",
    async mount() {
      await load("react-phone-input-2/lib/style.css");
      const Phone = unwrapped(await import("react-phone-input-2"));
      return react("", (value, set) => <Phone country="us" value={value} onChange={set} />);
    },
  },
  "rc-tree/tick": {
    run: ["check"],
    target: "(treeitem|checkbox).*Lima",
    want: ["Lima"],
    async mount() {
      await load("rc-tree/assets/index.css");
      const Tree = unwrapped(await import("rc-tree"));
      const nodes = ["Lima", "Cusco"].map((key) => ({ key, title: key }));
      return react([], (value, set) => <Tree checkable treeData={nodes} checkedKeys={value} onCheck={set} />);
    },
  },
});
