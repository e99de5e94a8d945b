// What the widget pages share. A page shows the case that its address names, and offers `window.trial`.
//
// A case is { run, want, target?, mount }. `run` is the command without its target, `target` a pattern for
// the snapshot line whose ref to use (or "css=…"), and `mount` draws the widget and gives a function that
// returns the library's own state.
import { useState } from "react";
import { createRoot } from "react-dom/client";

export const CITIES = Array.from({ length: 120 }, (_, number) => `City ${number}`);
export const COLOURS = ["red", "green", "blue", "dark green"];
export const CODE =
  'def area(r):\n    if r < 0:\n        raise ValueError("r")\n\n    return [3.14 * r]\nprint(area(2))';
export const OLD_CODE = Array.from({ length: 200 }, (_, number) => `old_${number} = ${number}`).join("\n");
export const PROSE = "Dear Ann,\nThe boat is in.\nBo";
export const JQUERY = "jquery/dist/jquery.min.js";
export const DAY = { run: ["fill", "2031-03-09"], want: "2031-03-09" };
export const CITY = { run: ["fill", "City 3"], want: "City 3" };
export const FAR_CITY = { run: ["fill", "City 97"], want: "City 97" };
export const TWO_COLOURS = { run: ["select", "green", "blue"], want: ["green", "blue"] };
export const LEVEL = { run: ["fill", "55"], want: 55 };
export const TAGS = { run: ["fill", "rope, tar"], want: ["rope", "tar"] };
export const LETTER = { run: ["fill", PROSE], want: PROSE };
export const TICK = { run: ["check"], target: "switch|checkbox|clickable", want: true };
export const AMOUNT = { run: ["fill", "1234.5"], want: 1234.5 };
export const ANY_CONTROL = "combobox|listbox|textbox|button|clickable";
export const unwrapped = (library) => library.default?.default ?? library.default;
export const labelled = (labels) => labels.map((label) => ({ label, value: label }));
export const optionTags = (labels) => labels.map((label) => `<option>${label}</option>`).join("");
export const iso = (date) => (date ? new Date(date).toLocaleDateString("sv") : null);
export const paragraphs = (html) =>
  html
    .replace(/<br[^>]*>(?!<\/)|(?<!^)<(p|div)\b[^>]*>/g, "\n")
    .replace(/<[^>]+>/g, "")
    .trim();

const root = document.getElementById("root");

/** Loads stylesheets and classic scripts from the installed packages, in order. */
export async function load(...paths) {
  for (const path of paths) {
    const url = `/node_modules/${path}`;
    const tag = path.endsWith(".css")
      ? Object.assign(document.createElement("link"), { rel: "stylesheet", href: url })
      : Object.assign(document.createElement("script"), { src: url });
    await new Promise((onload, onerror) => document.head.append(Object.assign(tag, { onload, onerror })));
  }
}

/** Draws a label and some markup, and gives the element with the id "f". */
export function html(label, markup = "<input id=f>") {
  root.innerHTML = `<label for=f style=display:block>${label}</label>${markup}`;
  return document.getElementById("f");
}

export function react(initial, draw) {
  let state = initial;
  function App() {
    const [value, set] = useState(initial);
    state = value;
    return draw(value, set);
  }
  createRoot(root).render(<App />);
  return () => state;
}

export async function vue(initial, template, { use = [], components = {}, ...data } = {}) {
  const { createApp } = await import("vue/dist/vue.esm-bundler.js");
  const app = createApp({ template, components, data: () => ({ value: initial, CITIES, COLOURS, ...data }) });
  for (const plugin of use) app.use(plugin);
  const shown = app.mount(root);
  return () => shown.value;
}

export function show(cases) {
  const { mount, ...trial } = cases[location.search.slice(1)];
  mount().then((state) => {
    window.trial = { ...trial, state };
  });
}
