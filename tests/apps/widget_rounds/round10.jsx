import {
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
  PROSE,
  paragraphs,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

async function webAwesome(name, markup) {
  const dist = "@awesome.me/webawesome/dist-cdn";
  await load(`${dist}/styles/themes/default.css`);
  await import(`${location.origin}/node_modules/${dist}/components/${name}/${name}.js`);
  return html("Order", markup);
}

show({
  "joy/autocomplete": {
    ...CITY,
    async mount() {
      const { Autocomplete } = await import("@mui/joy");
      return react("City 61", (value, set) => (
        <Autocomplete options={CITIES} value={value} onChange={(_, city) => set(city)} />
      ));
    },
  },
  "joy/slider": {
    ...LEVEL,
    async mount() {
      const { Slider } = await import("@mui/joy");
      return react(10, (_, set) => <Slider defaultValue={10} onChangeCommitted={(_, level) => set(level)} />);
    },
  },
  "web-awesome/several": {
    ...TWO_COLOURS,
    async mount() {
      const options = COLOURS.map((one) => `<wa-option value="${one}">${one}</wa-option>`).join("");
      const select = await webAwesome("select", `<wa-select id=f multiple>${options}</wa-select>`);
      return () => select.value;
    },
  },
  "react-toggle/switch": {
    run: ["check"],
    target: "switch|checkbox",
    want: true,
    async mount() {
      await load("react-toggle/style.css");
      const Toggle = unwrapped(await import("react-toggle"));
      return react(false, (value, set) => (
        <Toggle checked={value} onChange={({ target }) => set(target.checked)} />
      ));
    },
  },
  "react-dropdown/one": {
    ...CITY,
    target: "combobox|button|clickable",
    async mount() {
      await load("react-dropdown/style.css");
      const Dropdown = unwrapped(await import("react-dropdown"));
      return react("City 1", (value, set) => (
        <Dropdown options={CITIES} value={value} onChange={(option) => set(option.value)} />
      ));
    },
  },
  "vue3-treeselect/one": {
    ...FAR_CITY,
    async mount() {
      await load("vue3-treeselect/dist/vue3-treeselect.css");
      const components = { Picker: unwrapped(await import("vue3-treeselect")) };
      const options = CITIES.map((city) => ({ id: city, label: city }));
      return vue(null, `<Picker v-model="value" :options="options" />`, { components, options });
    },
  },
  "vue3-select-component/one": {
    ...FAR_CITY,
    async mount() {
      await load("vue3-select-component/dist/styles.css");
      const components = { Picker: (await import("vue3-select-component")).Select };
      const options = CITIES.map((city) => ({ value: city, label: city }));
      return vue(null, `<Picker v-model="value" :options="options" />`, { components, options });
    },
  },
  "bootstrap5-tags/several": {
    ...TWO_COLOURS,
    target: "combobox|textbox",
    async mount() {
      await load("bootstrap/dist/css/bootstrap.css");
      const Tags = unwrapped(await import("bootstrap5-tags"));
      const options = COLOURS.map((one) => `<option value="${one}">${one}</option>`).join("");
      const field = html("Colours", `<select id=f multiple>${options}</select>`);
      new Tags(field);
      return () => [...field.selectedOptions].map((option) => option.value);
    },
  },
  "autocompleter/choice": {
    ...CITY,
    async mount() {
      await load("autocompleter/autocomplete.css", "autocompleter/autocomplete.js");
      const [input, chosen] = [html("City"), []];
      const items = CITIES.map((label) => ({ label }));
      autocomplete({
        input,
        fetch: (text, give) => give(items.filter(({ label }) => label.includes(text))),
        onSelect({ label }) {
          input.value = label;
          chosen.push(label);
        },
      });
      return () => chosen.at(-1);
    },
  },
  "tagger/tags": {
    ...TAGS,
    async mount() {
      await load("@jcubic/tagger/tagger.css", "@jcubic/tagger/tagger.js");
      const field = html("Topics");
      tagger(field);
      return () => field.value.split(",");
    },
  },
  "react-tag-input-component/tags": {
    ...TAGS,
    async mount() {
      const { TagsInput } = await import("react-tag-input-component");
      return react([], (value, set) => <TagsInput value={value} onChange={set} placeHolder="Cargo" />);
    },
  },
  "react-time-picker/time": {
    run: ["fill", "14:30"],
    want: "14:30",
    async mount() {
      await load("react-time-picker/dist/TimePicker.css");
      const Picker = unwrapped(await import("react-time-picker"));
      return react(null, (value, set) => <Picker value={value} onChange={set} format="HH:mm" disableClock />);
    },
  },
  "cally/inline": {
    ...DAY,
    target: "css=calendar-date",
    async mount() {
      await import("cally");
      const calendar = html("Sails", "<calendar-date id=f><calendar-month></calendar-month></calendar-date>");
      return () => calendar.value;
    },
  },
  "flowbite-datepicker/date": {
    ...DAY,
    async mount() {
      await load("flowbite/dist/flowbite.min.css", "flowbite-datepicker/dist/js/datepicker.js");
      const picker = new Datepicker(html("Sails"));
      return () => iso(picker.getDate());
    },
  },
  "react-input/phone": {
    run: ["fill", "5554953947"],
    want: "+1 (555) 495-39-47",
    async mount() {
      const { InputMask } = await import("@react-input/mask");
      return react("", (value, set) => (
        <InputMask
          mask="+1 (___) ___-__-__"
          replacement={{ _: /\d/ }}
          value={value}
          onChange={({ target }) => set(target.value)}
        />
      ));
    },
  },
  "maskito/amount": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      const [{ Maskito }, kit] = [await import("@maskito/core"), await import("@maskito/kit")];
      const field = html("Amount", "<input id=f value=5>");
      new Maskito(field, kit.maskitoNumberOptionsGenerator({ maximumFractionDigits: 2 }));
      return () => kit.maskitoParseNumber(field.value);
    },
  },
  "vanilla-masker/card": {
    run: ["fill", "4242424242424242"],
    want: "4242 4242 4242 4242",
    async mount() {
      await load("vanilla-masker/lib/vanilla-masker.js");
      const field = html("Voucher");
      VMasker(field).maskPattern("9999 9999 9999 9999");
      return () => field.value;
    },
  },
  "react-auth-code-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      document.head.insertAdjacentHTML("beforeend", "<style>input { width: 40px; height: 40px }</style>");
      const Boxes = unwrapped(await import("react-auth-code-input"));
      return react("", (_, set) => <Boxes onChange={set} />);
    },
  },
  "react-simple-wysiwyg/prose": {
    ...LETTER,
    target: "textbox",
    async mount() {
      const { DefaultEditor } = await import("react-simple-wysiwyg");
      const state = react("Old", (value, set) => (
        <DefaultEditor value={value} onChange={({ target }) => set(target.value)} />
      ));
      return () => paragraphs(state());
    },
  },
  "tiny-markdown-editor/markdown": {
    run: ["fill", `# Log\n${PROSE}`],
    want: `# Log\n${PROSE}`,
    async mount() {
      await load("tiny-markdown-editor/dist/tiny-mde.css", "tiny-markdown-editor/dist/tiny-mde.js");
      const editor = new TinyMDE.Editor({ element: html("Log", "<div id=f></div>"), content: "Old" });
      return () => editor.getContent();
    },
  },
});
