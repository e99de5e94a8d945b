import { casesOf, searched } from "../kit.jsx";
import { CITIES, CITY, COLOURS, html, JQUERY, load, show, TAGS } from "../page.jsx";

const select2 = casesOf(async (markup, options) => {
  await load("select2/dist/css/select2.css", JQUERY, "select2/dist/js/select2.full.js");
  const field = $(html("Order", markup)).select2({ width: 300, ...options });
  return () => field.val();
});
const tomSelect = casesOf(async (markup, options) => {
  await load("tom-select/dist/css/tom-select.default.css", "tom-select/dist/js/tom-select.complete.js");
  const widget = new TomSelect(html("Order", markup), options);
  return () => (widget.settings.mode === "multi" ? widget.items : widget.items[0]);
});
const [ONE, SEVERAL] = ["<select id=f></select>", "<select id=f multiple></select>"];
const records = (labels) => labels.map((text) => ({ id: text, value: text, text }));
const ajax = {
  delay: 250,
  transport: ({ data }, done) => void searched(data.term).then((found) => done({ results: records(found) })),
};
const TWO_CITIES = { run: ["fill", "City 3, City 41"], want: ["City 3", "City 41"] };

show({
  "select2/remote": select2(CITY, ONE, { ajax, minimumInputLength: 2 }),
  "select2/remote-several": select2(TWO_CITIES, SEVERAL, { ajax, minimumInputLength: 2 }),
  "select2/created": select2(TAGS, SEVERAL, { tags: true, data: COLOURS }),
  "select2/separated": select2(TAGS, SEVERAL, { tags: true, tokenSeparators: [","] }),
  "tom-select/remote": tomSelect(CITY, ONE, {
    load: (text, done) => searched(text).then((found) => done(records(found))),
  }),
  "tom-select/created": tomSelect(TAGS, "<input id=f>", { create: true }),
  "tom-select/box-in-list": tomSelect(TWO_CITIES, SEVERAL, {
    options: records(CITIES),
    plugins: ["dropdown_input", "checkbox_options"],
  }),
});
