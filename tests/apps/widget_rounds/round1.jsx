import {
  CITIES,
  CITY,
  CODE,
  COLOURS,
  DAY,
  html,
  iso,
  JQUERY,
  labelled,
  load,
  OLD_CODE,
  optionTags,
  PROSE,
  react,
  show,
} from "./page.jsx";

show({
  "react-select/one": {
    ...CITY,
    async mount() {
      const Select = (await import("react-select")).default;
      return react("City 61", (value, set) => (
        <Select
          aria-label="City"
          options={labelled(CITIES)}
          value={{ label: value, value }}
          onChange={(one) => set(one.value)}
        />
      ));
    },
  },
  "react-select/created": {
    run: ["select", "green", "teal"],
    want: ["red", "green", "teal"],
    async mount() {
      const Select = (await import("react-select/creatable")).default;
      return react(["red"], (value, set) => (
        <Select
          isMulti
          aria-label="Colours"
          options={labelled(COLOURS)}
          value={labelled(value)}
          onChange={(all) => set(all.map((one) => one.value))}
        />
      ));
    },
  },
  "choices/one": {
    run: ["fill", "City 97"],
    want: "City 97",
    async mount() {
      await load(
        "choices.js/public/assets/styles/choices.css",
        "choices.js/public/assets/scripts/choices.js",
      );
      const choices = new Choices(html("City", `<select id=f>${optionTags(CITIES)}</select>`));
      return () => choices.getValue(true);
    },
  },
  "chosen/several": {
    run: ["select", "green", "blue"],
    want: ["green", "blue"],
    async mount() {
      await load("chosen-js/chosen.css", JQUERY, "chosen-js/chosen.jquery.js");
      const select = $(html("Colours", `<select id=f multiple>${optionTags(COLOURS)}</select>`));
      select.chosen({ width: "300px" });
      return () => select.val();
    },
  },
  "tagify/tags": {
    run: ["fill", "rope, tar"],
    want: ["oak", "rope", "tar"],
    async mount() {
      await load("@yaireo/tagify/dist/tagify.css", "@yaireo/tagify/dist/tagify.js");
      const tagify = new Tagify(html("Cargo", "<input id=f value=oak>"));
      return () => tagify.value.map((tag) => tag.value);
    },
  },
  "react-datepicker/date": {
    ...DAY,
    async mount() {
      await load("react-datepicker/dist/react-datepicker.css");
      const Picker = (await import("react-datepicker")).default;
      const state = react(null, (value, set) => (
        <Picker selected={value} onChange={set} dateFormat="dd/MM/yyyy" />
      ));
      return () => iso(state());
    },
  },
  "air-datepicker/read-only": {
    ...DAY,
    async mount() {
      await load("air-datepicker/air-datepicker.css", "air-datepicker/air-datepicker.js");
      const locale = (await import("air-datepicker/locale/en")).default;
      const picker = new AirDatepicker(html("Day", "<input id=f readonly>"), {
        locale: locale.default ?? locale,
      });
      return () => iso(picker.selectedDates[0]);
    },
  },
  "jquery-ui/date": {
    ...DAY,
    async mount() {
      await load("jquery-ui-dist/jquery-ui.css", JQUERY, "jquery-ui-dist/jquery-ui.js");
      const field = $(html("Day")).datepicker();
      return () => iso(field.datepicker("getDate"));
    },
  },
  "jquery-ui/autocomplete": {
    ...CITY,
    async mount() {
      await load("jquery-ui-dist/jquery-ui.css", JQUERY, "jquery-ui-dist/jquery-ui.js");
      const chosen = [];
      $(html("City")).autocomplete({ source: CITIES, select: (_, { item }) => chosen.push(item.value) });
      return () => chosen.at(-1);
    },
  },
  "nouislider/slider": {
    run: ["fill", "730"],
    want: 730,
    async mount() {
      await load("nouislider/dist/nouislider.css", "nouislider/dist/nouislider.js");
      const slider = noUiSlider.create(html("Price", "<div id=f></div>"), {
        start: 100,
        step: 5,
        range: { min: 0, max: 1000 },
      });
      return () => Number(slider.get());
    },
  },
  "radix/slider": {
    run: ["fill", "55"],
    want: 55,
    async mount() {
      const Slider = await import("@radix-ui/react-slider");
      return react(10, (_, set) => (
        <Slider.Root
          defaultValue={[10]}
          onValueCommit={([value]) => set(value)}
          style={{ position: "relative", display: "flex", height: 20 }}
        >
          <Slider.Track style={{ flexGrow: 1, background: "#ccc" }} />
          <Slider.Thumb
            aria-label="Level"
            style={{ display: "block", width: 20, height: 20, background: "#333" }}
          />
        </Slider.Root>
      ));
    },
  },
  "inputmask/phone": {
    run: ["fill", "5550142777"],
    want: "5550142777",
    async mount() {
      await load("inputmask/dist/inputmask.js");
      const mask = Inputmask("(999) 999-9999").mask(html("Phone", "<input id=f value=1112223333>"));
      return () => mask.unmaskedvalue();
    },
  },
  "autonumeric/amount": {
    run: ["fill", "1234.5"],
    want: 1234.5,
    async mount() {
      await load("autonumeric/dist/autoNumeric.min.js");
      const amount = new AutoNumeric(html("Amount"), 5, { currencySymbol: "$" });
      return () => amount.getNumber();
    },
  },
  "intl-tel-input/phone": {
    run: ["fill", "+4791234567"],
    target: "textbox",
    want: "+4791234567",
    async mount() {
      await load("intl-tel-input/dist/css/intlTelInput.css");
      const create = (await import("intl-tel-input/intlTelInputWithUtils")).default;
      const phone = create(html("Phone", "<input id=f type=tel>"), {
        initialCountry: "us",
        separateDialCode: true,
      });
      return () => phone.getNumber();
    },
  },
  "react-otp-input/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const Code = (await import("react-otp-input")).default;
      return react("", (value, set) => (
        <Code value={value} onChange={set} numInputs={6} renderInput={(props) => <input {...props} />} />
      ));
    },
  },
  "ace/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      await load("ace-builds/src-min/ace.js", "ace-builds/src-min/mode-python.js");
      const editor = ace.edit(html("Script", "<div id=f style=height:200px></div>"), {
        value: OLD_CODE,
        mode: "ace/mode/python",
      });
      return () => editor.getValue();
    },
  },
  "codemirror5/code": {
    run: ["fill", CODE],
    want: CODE,
    async mount() {
      await load(
        "codemirror/lib/codemirror.css",
        "codemirror/lib/codemirror.js",
        "codemirror/mode/python/python.js",
      );
      const editor = CodeMirror.fromTextArea(html("Script", `<textarea id=f>${OLD_CODE}</textarea>`));
      return () => editor.getValue();
    },
  },
  "tiptap/prose": {
    run: ["fill", PROSE],
    want: PROSE,
    async mount() {
      const [{ Editor }, kit] = [await import("@tiptap/core"), await import("@tiptap/starter-kit")];
      const editor = new Editor({
        element: html("Letter", "<div id=f></div>"),
        extensions: [kit.default],
        content: "<h2>Old</h2><p>text</p>",
      });
      return () => editor.getText({ blockSeparator: "\n" });
    },
  },
  "draft-js/prose": {
    run: ["fill", PROSE],
    want: PROSE.split("\n"),
    async mount() {
      const { Editor, EditorState, ContentState } = (await import("draft-js")).default;
      const old = EditorState.createWithContent(ContentState.createFromText("Old\ntext"));
      const state = react(old, (value, set) => <Editor editorState={value} onChange={set} />);
      return () => state().getCurrentContent().getPlainText().split("\n");
    },
  },
  "vaadin/combo-box": {
    run: ["fill", "City 97"],
    want: "City 97",
    async mount() {
      await import("@vaadin/combo-box");
      const box = Object.assign(html("", "<vaadin-combo-box id=f label=City></vaadin-combo-box>"), {
        items: CITIES,
      });
      return () => box.value;
    },
  },
  "react-aria/date": {
    ...DAY,
    target: "spinbutton",
    async mount() {
      const { DateField, DateInput, DateSegment, Label } = await import("react-aria-components");
      return react(null, (_, set) => (
        <DateField onChange={(date) => set(date?.toString())}>
          <Label>Day</Label>
          <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
        </DateField>
      ));
    },
  },
});
