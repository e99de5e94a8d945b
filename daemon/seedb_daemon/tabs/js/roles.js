// ARIA roles, explicit and implicit.
import { selfAndAncestors } from "./dom.js";

/** @param {string} words */
const setOf = (words) => new Set(words.split(" "));

export const FIELD_ROLES = setOf(
  "textbox searchbox combobox listbox spinbutton slider checkbox radio switch",
);
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...setOf("button link tab option menuitem menuitemcheckbox menuitemradio treeitem"),
]);
export const NAMED_BY_CONTENT = setOf(
  "button link tab option menuitem menuitemcheckbox menuitemradio treeitem checkbox radio switch " +
    "heading cell gridcell columnheader rowheader tooltip clickable",
);
export const GROUP_ROLES = setOf(
  "heading img table grid treegrid row cell gridcell columnheader rowheader list listitem paragraph article " +
    "dialog alertdialog alert status log tooltip navigation main banner contentinfo complementary search " +
    "form region group radiogroup tablist tabpanel menu menubar toolbar tree progressbar meter application",
);
const OTHER_ROLES = setOf(
  "generic rowgroup separator figure note document feed timer marquee term definition caption code " +
    "blockquote math scrollbar",
);

/** @type {Record<string, string>} */
const TAG_ROLES = {
  article: "article",
  aside: "complementary",
  button: "button",
  details: "group",
  dialog: "dialog",
  fieldset: "group",
  form: "form",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
  li: "listitem",
  main: "main",
  menu: "list",
  meter: "meter",
  nav: "navigation",
  ol: "list",
  option: "option",
  output: "status",
  p: "paragraph",
  progress: "progressbar",
  search: "search",
  section: "region",
  summary: "button",
  table: "table",
  td: "cell",
  textarea: "textbox",
  tr: "row",
  ul: "list",
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  file: "button",
  hidden: "",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};

/** Its ARIA role, or "" if it has none. @param {Element} element */
export function roleOf(element) {
  const declared = element.getAttribute("role");
  if (declared) {
    for (const word of declared.toLowerCase().split(/\s+/)) {
      if (word === "image") return "img";
      if (CONTROL_ROLES.has(word) || GROUP_ROLES.has(word) || OTHER_ROLES.has(word)) return word;
      if ((word === "none" || word === "presentation") && !CONTROL_ROLES.has(nativeRole(element))) return "";
    }
  }
  return nativeRole(element);
}

/** @param {Element} element */
function nativeRole(element) {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "input": {
      const input = /** @type {HTMLInputElement} */ (element);
      const role = INPUT_ROLES[input.type] ?? "textbox";
      return input.list && (role === "textbox" || role === "searchbox") ? "combobox" : role;
    }
    case "select": {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? "listbox" : "combobox";
    }
    case "img":
      return element.getAttribute("alt") === "" ? "" : "img";
    case "th":
      return element.getAttribute("scope") === "row" ? "rowheader" : "columnheader";
    case "header":
    case "footer":
      if (element.parentElement?.closest("article, aside, main, nav, section")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    default:
      return isEditor(element) ? "textbox" : Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : "";
  }
}

/** Whether the element is the root of a rich text editor. @param {Element} element */
export function isEditor(element) {
  if (element.localName !== "body" && !element.hasAttribute("contenteditable")) return false;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  return element.localName === "body" || !element.parentElement?.isContentEditable;
}

/** @param {Element} element */
export function isDisabled(element) {
  if (element.matches(":disabled")) return true;
  const said = element.closest("[aria-disabled]");
  return said?.getAttribute("aria-disabled") === "true";
}

/** The nearest control at or above the element. @param {Element} element */
export function controlAround(element) {
  return selfAndAncestors(element).find((above) => CONTROL_ROLES.has(roleOf(above)));
}
