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
  LEVEL,
  load,
  optionTags,
  paragraphs,
  react,
  show,
  TAGS,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "./page.jsx";

const PIN = { run: ["fill", "407193"], want: "407193" };

async function buefy(initial, template) {
  await load("buefy/dist/css/buefy.css");
  return vue(initial, template, { use: [unwrapped(await import("buefy"))] });
}

async function materialize(markup) {
  await load("materialize-css/dist/css/materialize.css", "materialize-css/dist/js/materialize.js");
  return html("Order", markup);
}

show({
  "buefy/tags": { ...TAGS, mount: () => buefy([], `<b-taginput v-model="value" />`) },
  "buefy/date": {
    ...DAY,
    async mount() {
      const state = await buefy(null, `<b-datepicker v-model="value" />`);
      return () => iso(state());
    },
  },
  "materialize/several": {
    ...TWO_COLOURS,
    async mount() {
      const field = await materialize(`<select id=f multiple>${optionTags(COLOURS)}</select>`);
      const select = M.FormSelect.init(field);
      return () => select.getSelectedValues();
    },
  },
  "materialize/confirmed-date": {
    ...DAY,
    async mount() {
      const field = await materialize("<input id=f type=text>");
      const picker = M.Datepicker.init(field);
      return () => picker.el.value && iso(picker.date);
    },
  },
  "layui/one": {
    ...FAR_CITY,
    async mount() {
      await load("layui/dist/css/layui.css", "layui/dist/layui.js");
      const select = `<select id=f lay-search><option></option>${optionTags(CITIES)}</select>`;
      const field = html("City", `<div class=layui-form>${select}</div>`);
      layui.form.render();
      return () => field.value;
    },
  },
  "selectr/one": {
    ...CITY,
    target: "combobox|listbox|clickable",
    async mount() {
      await load("mobius1-selectr/dist/selectr.min.css", "mobius1-selectr/dist/selectr.min.js");
      const select = new Selectr(html("City", `<select id=f>${optionTags(CITIES)}</select>`));
      return () => select.getValue();
    },
  },
  "devbridge-autocomplete/choice": {
    ...CITY,
    async mount() {
      await load(JQUERY, "devbridge-autocomplete/dist/jquery.autocomplete.js");
      const chosen = [];
      $(html("City")).autocomplete({ lookup: CITIES, onSelect: ({ value }) => chosen.push(value) });
      return () => chosen.at(-1);
    },
  },
  "bootstrap-multiselect/several": {
    ...TWO_COLOURS,
    target: "(button|combobox|listbox)",
    async mount() {
      const styles = [
        "bootstrap/dist/css/bootstrap.css",
        "bootstrap-multiselect/dist/css/bootstrap-multiselect.css",
      ];
      const scripts = [
        "bootstrap/dist/js/bootstrap.bundle.js",
        "bootstrap-multiselect/dist/js/bootstrap-multiselect.js",
      ];
      await load(...styles, JQUERY, ...scripts);
      const field = $(html("Colours", `<select id=f multiple>${optionTags(COLOURS)}</select>`));
      field.multiselect();
      return () => field.val();
    },
  },
  "vue3-tags-input/tags": {
    ...TAGS,
    async mount() {
      const components = { Tags: unwrapped(await import("vue3-tags-input")) };
      return vue([], `<Tags :tags="value" placeholder="Keywords" @on-tags-changed="value = $event" />`, {
        components,
      });
    },
  },
  "v-calendar/date": {
    ...DAY,
    async mount() {
      await load("v-calendar/dist/style.css");
      const template = `<DatePicker v-model="value"><template #default="{ inputValue, inputEvents }">
        <input :value="inputValue" v-on="inputEvents" /></template></DatePicker>`;
      const { DatePicker } = await import("v-calendar");
      const state = await vue(null, template, { components: { DatePicker } });
      return () => iso(state());
    },
  },
  "vanilla-calendar-pro/date": {
    ...DAY,
    async mount() {
      await load("vanilla-calendar-pro/styles/index.css");
      const { Calendar } = await import("vanilla-calendar-pro");
      const field = html("Sails", "<input id=f readonly>");
      const onChangeToInput = ({ context }) => {
        field.value = context.selectedDates[0] ?? "";
      };
      const calendar = new Calendar(field, { inputMode: true, onChangeToInput });
      calendar.init();
      return () => calendar.context.selectedDates?.[0];
    },
  },
  "range-slider-input/slider": {
    run: ["fill", "55"],
    want: [55, 75],
    async mount() {
      await load("range-slider-input/dist/style.css");
      const slider = unwrapped(await import("range-slider-input"))(html("Level", "<div id=f></div>"));
      return () => slider.value();
    },
  },
  "vue-3-slider-component/slider": {
    ...LEVEL,
    async mount() {
      const components = { Level: unwrapped(await import("vue-3-slider-component")) };
      return vue(10, `<Level v-model="value" lazy />`, { components });
    },
  },
  "react-pin-input/code": {
    ...PIN,
    async mount() {
      const Pin = unwrapped(await import("react-pin-input"));
      return react("", (_, set) => <Pin length={6} onComplete={set} />);
    },
  },
  "react-verification-input/code": {
    ...PIN,
    async mount() {
      const Pin = unwrapped(await import("react-verification-input"));
      return react("", (value, set) => <Pin value={value} onChange={set} />);
    },
  },
  "vue-tel-input/phone": {
    run: ["fill", "+4791234567"],
    target: "textbox",
    want: "+4791234567",
    async mount() {
      await load("vue-tel-input/dist/vue-tel-input.css");
      const { VueTelInput } = await import("vue-tel-input");
      const template = `<VueTelInput default-country="US" :auto-default-country="false"
        @validate="value = $event.number" />`;
      return vue("", template, { components: { VueTelInput } });
    },
  },
  "codeflask/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      const CodeFlask = unwrapped(await import("codeflask"));
      const flask = new CodeFlask(html("Code", "<div id=f style=position:relative;height:200px></div>"), {});
      flask.updateCode("old = 1");
      return () => flask.getCode();
    },
  },
  "sceditor/prose": {
    ...LETTER,
    target: "textbox|iframe",
    async mount() {
      await load("sceditor/minified/themes/default.min.css", "sceditor/minified/sceditor.min.js");
      const field = html("Letter", "<textarea id=f style=width:400px;height:250px><p>Old</p></textarea>");
      sceditor.create(field, { emoticonsEnabled: false, style: "" });
      return () => paragraphs(sceditor.instance(field).val());
    },
  },
});
