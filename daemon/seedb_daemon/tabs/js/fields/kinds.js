import { flatChildren, hasListener, isOffScreen, queryDeep, referredTo } from "../dom.js";
import { labelBeside, nameOf } from "../names.js";
import { isEditor, roleOf } from "../roles.js";
import { checkedState } from "../states.js";
import {
  closest,
  drawnText,
  floats,
  frameOf,
  holds,
  isChipRow,
  isVisible,
  ownText,
  partsOf,
  selectBehind,
  surfaceOf,
  textsIn,
  widgetOf,
  wrappersOf,
} from "./widget.js";

/** @type {Record<string, string>} */
export const PICKER_EXAMPLES = {
  date: "2031-03-09",
  time: "18:45",
  "datetime-local": "2031-03-09T18:45",
  month: "2031-03",
  week: "2031-W10",
  color: "#22aa66",
  range: "7",
};
export const ANY_FIELD =
  "input:not([type=hidden]), textarea, select, [contenteditable], [aria-checked], [aria-haspopup=listbox], " +
  "[role=combobox], [role=slider], [role=textbox]";
export const CELLS = "[role=gridcell], :is([role=grid], [role=treegrid]) td";
export const BARE_SLIDER = "[aria-valuenow][aria-valuemax]:not([role], input)";
const RADIOS = "[type=radio], [role=radio]";

/** A textarea that only passes keys on to an editor that is drawn elsewhere. @param {Element} field */
export function isRelay(field) {
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility({ visibilityProperty: true }))
    return false;
  if (field.ariaHidden === "true" || !(floats(field) || floats(field.parentElement ?? field))) return false;
  const isHidden = !isVisible(field) || Number(getComputedStyle(field).zIndex) < 0;
  return isHidden && !isOffScreen(field) && surfaceOf(field) !== field;
}

/** @param {Element} element */
export function isAnyEditor(element) {
  return isEditor(element) || Boolean(Reflect.get(element, "editContext")) || isRelay(element);
}

/** The words that say what a field is for. @param {Element} field */
export function wordsOf(field) {
  const attributes = ["placeholder", "data-placeholder", "name", "id"].map((one) => field.getAttribute(one));
  return [nameOf(field, "") || labelBeside(field), ...attributes].join(" ");
}

/** Whether the widget keeps a choice apart from the text in its box. @param {Element} field */
export function keepsChoice(field) {
  if (!isVisible(field) || field.clientWidth < 30 || selectBehind(field)) return true;
  const box = field.getBoundingClientRect();
  return partsOf(widgetOf(field)).some((one) => {
    if (one === field || holds(one, field) || !isVisible(one)) return false;
    const { left, top, height } = one.getBoundingClientRect();
    const liesOver =
      Math.abs(left - box.left) < 15 && Math.abs(top + height / 2 - box.y - box.height / 2) < 6;
    return liesOver && ownText(one).length > 0 && !one.closest("label");
  });
}

/** @param {Element} field */
export function isSearchBox(field) {
  const marked = "[type=search], [role=searchbox], [enterkeyhint=search], [name=q], textarea";
  return field.matches(marked) || Boolean(closest(field, "search, [role=search]"));
}

/** Some selects filter with a `type=search` box. A site's search also has a name, a form or a landmark.
 * @param {Element} field */
function filtersChoices(field) {
  const searchesSite =
    field.matches("[name], [enterkeyhint=search]") || closest(field, "search, [role=search]");
  const wrapper = wrappersOf(field, 80).find((one) => one.role === "combobox");
  // A select draws its own frame and placeholder.
  const isFramed = frameOf(field) || isBorderless(field);
  const isBare = field.role === "combobox" && !field.getAttribute("placeholder") && isFramed;
  const isPopup = (/** @type {Element} */ one) =>
    floats(one) && !holds(frameOf(field) ?? field, one.parentElement);
  return Boolean((wrapper || isBare) && !searchesSite && !wrappersOf(field, innerHeight * 0.6).some(isPopup));
}

/** Whether its children run on in a new line when the row is full, as chips do. @param {Element} row */
function wraps(row) {
  return getComputedStyle(row).flexWrap === "wrap";
}

/** @param {Element} field */
function isBorderless(field) {
  return getComputedStyle(field).borderBottomStyle === "none";
}

/** @param {Element} field */
export function hasChipRoom(field) {
  const isInRow = !field.hasAttribute("name") && wrappersOf(field).slice(0, 1).some(wraps);
  return isInRow || (frameOf(field)?.clientWidth ?? 0) - field.clientWidth > 150;
}

/** Whether it turns what is typed into chips. @param {Element} field */
export function takesTags(field) {
  const invites = /\b(add|enter|new)\b.*\btags?\b|\b(press|hit) (enter|return) to add/i;
  if (invites.test(field.getAttribute("placeholder") ?? "")) return true;
  const isInChipRow = (/** @type {Element} */ one) => one.role === "listbox" && isChipRow(one);
  if (wrappersOf(field, 120).some(isInChipRow)) return true;
  // Its outline may be drawn by a part that lies beside it.
  const isBare = !field.role && isBorderless(field);
  const before = field.previousElementSibling;
  const isEmptyRow = before && !before.matches("label") && !drawnText(before) && partsOf(before).some(wraps);
  if (isBare && isEmptyRow && field.matches("input:not([name])")) return true;
  const frame = frameOf(field) ?? (isBare ? wrappersOf(field, 120).slice(0, 1).find(wraps) : undefined);
  if (!frame || field.clientHeight > 50 || !holds(widgetOf(field), frame)) return false;
  if (/\btags?\b|keywords/i.test(wordsOf(field))) return true;
  // The page's own text box is hidden beside it, and will hold the tags.
  const isOriginal = (/** @type {Element} */ one) =>
    one !== field && !isVisible(one) && one.matches("[type=text], :not([type])");
  // A tag box is empty at rest.
  if (field instanceof HTMLInputElement && field.value) return false;
  if (field.matches("input:not([name])") && queryDeep("input", widgetOf(field)).some(isOriginal)) return true;
  const row = wrappersOf(field).filter((one) => holds(frame, one));
  // Chips need room: they wrap in a row with the box, or the box grows only as it is typed in.
  if (row.some(wraps)) return true;
  const parts = partsOf(frame);
  const isAlone = !field.hasAttribute("name") && !textsIn(frame).length && frame.clientHeight < 120;
  const leavesRoom = field.clientWidth < (isAlone ? frame.clientWidth - 150 : 30);
  if (leavesRoom && frame.clientWidth > 120 && field.role !== "combobox") return true;
  // A chip comes before the box, and has a control that removes it.
  return parts.slice(0, parts.indexOf(field)).some((one) => {
    const label = `${one.getAttribute("aria-label")} ${one.getAttribute("title")} ${ownText(one)}`;
    return /\b(remove|delete)\b|[×✕✖]/i.test(label) && isVisible(one);
  });
}

/** A box of one line with no role, which asks for a choice, or takes the focus and ends in an arrow.
 * @param {Element} element */
function looksLikeSelect(element) {
  const box = element.getBoundingClientRect();
  const takesFocus =
    element.matches("[tabindex='0'], :has([tabindex='0'])") ||
    wrappersOf(element, 64).some((one) => one.matches("[tabindex='0']"));
  if (roleOf(element) || box.height > 64 || box.width < 80) return false;
  if (/^(please (select|choose)|(select|choose)(?= an? |\.\.\.|…))|^请选择/i.test(drawnText(element)))
    return true;
  if (!takesFocus) return false;
  return [...element.querySelectorAll("svg, i")].some((icon) => {
    const { right, width } = icon.getBoundingClientRect();
    return width > 4 && width <= 24 && element.getBoundingClientRect().right - right < 24;
  });
}

/** A button whose text is at its start, and whose arrow is far off at its end. @param {Element} element */
function isFaceOfSelect(element) {
  if (!element.matches("button[type=button], [role=button]") || element.clientHeight > 64) return false;
  const parts = partsOf(element).filter(isVisible);
  const [text, icon] = [parts.findLast(ownText), parts.at(-1)];
  if (!text || !icon || ownText(icon)) return false;
  const words = new Range();
  words.selectNodeContents(
    flatChildren(text).findLast((node) => node instanceof Text && node.data.trim()) ?? text,
  );
  const [box, arrow] = [element, icon].map((one) => one.getBoundingClientRect());
  return (
    arrow.width <= 24 && box.right - arrow.right < 32 && arrow.left - words.getBoundingClientRect().right > 30
  );
}

/** Whether it shows the choice of a hidden select beside it. @param {Element} element */
function showsHiddenChoice(element) {
  const label = selectBehind(element)?.selectedOptions[0]?.label;
  return Boolean(label) && label === textsIn(element).join(" ");
}

/** @param {Element} field */
function saysItSuggests(field) {
  return (
    field.role === "combobox" ||
    /list|both/.test(field.ariaAutoComplete ?? "") ||
    referredTo(field, "list").some((one) => one.localName !== "datalist") ||
    wrappersOf(field, 80).some((one) => one.role === "combobox" || one.ariaHasPopup === "listbox")
  );
}

/** @param {HTMLInputElement} field */
function inputKind(field) {
  const role = roleOf(field);
  if (field.type === "file") return "file";
  if (field.type === "range") return "slider";
  if (field.type in PICKER_EXAMPLES) return "picker";
  if (role === "button" || field.type === "hidden") return field.ariaHasPopup ? "dropdown" : "none";
  const suggests = saysItSuggests(field);
  if (field.readOnly || (suggests && field.inputMode === "none")) {
    const invites = getComputedStyle(field).cursor === "pointer" || field.ariaHasPopup;
    return suggests || invites ? "dropdown" : "text";
  }
  if (suggests)
    return isSearchBox(field) && !keepsChoice(field) && !filtersChoices(field) ? "text" : "combobox";
  if (isSearchBox(field) || field.type !== "text") return "text";
  if (takesTags(field)) return "tags";
  // A box with no name sends nothing itself.
  return (frameOf(field) || !field.name) && selectBehind(field) ? "combobox" : "text";
}

/** A cell of a table with no roles, which takes the focus or clicks. @param {Element} element */
export function looksLikeCell(element) {
  if (element.localName !== "td" || element.querySelector("a[href], button")) return false;
  return (
    element.hasAttribute("tabindex") ||
    hasListener.has(element) ||
    getComputedStyle(element).cursor === "cell"
  );
}

/** @param {Element} field */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return "select";
  if (checkedState(field) !== null || field.role === "treeitem") return "check";
  if (field instanceof HTMLInputElement) return inputKind(field);
  if (field instanceof HTMLTextAreaElement) {
    if (field.ariaAutoComplete === "list" && selectBehind(field)) return "combobox";
    return isRelay(field) ? "editor" : "text";
  }
  const role = roleOf(field);
  if (role === "spinbutton") return "segment";
  if (isAnyEditor(field)) return field.ariaMultiLine !== "true" && takesTags(field) ? "tags" : "editor";
  if (field instanceof HTMLIFrameElement) return "frame";
  if (role === "slider" || field.matches(BARE_SLIDER)) return "slider";
  if (field.matches(CELLS) || looksLikeCell(field)) return "cell";
  if (role === "combobox" || role === "listbox" || !/^(false)?$/.test(field.ariaHasPopup ?? ""))
    return "dropdown";
  const inner = queryDeep(ANY_FIELD, field).filter(
    (one) => !one.matches("[aria-hidden=true]:not([type=radio])"),
  );
  return inner.length > 1 && inner.every((one) => one.matches(RADIOS))
    ? "radios"
    : looksLikeSelect(field) || isFaceOfSelect(field) || showsHiddenChoice(field)
      ? "dropdown"
      : "none";
}
