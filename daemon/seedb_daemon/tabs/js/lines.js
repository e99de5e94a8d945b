// Fills in one line of a snapshot: its name, value, options and states.
import { frameIds, isShown, isTag, normalizeSpace, truncate } from "./dom.js";
import { hintFor, labelBeside, nameOf, selectAround } from "./names.js";
import { partialState } from "./partial.js";
import { CONTROL_ROLES, FIELD_ROLES, NAMED_BY_CONTENT } from "./roles.js";
import { fieldValue, isSecret, isSensitive, statesOf } from "./states.js";
import { visibleText } from "./visible_text.js";

/**
 * A line of the snapshot.
 * @typedef {{role: string, name?: string, shown?: string, id?: number, states?: string[], value?: string, size?: number,
 *   where?: string, options?: string[], frame?: string, children?: Part[]}} Line
 * @typedef {Line | string} Part
 *
 * What the walk found in and about an element.
 * @typedef {object} Walked
 * @property {Part[]} children
 * @property {boolean} holdsControls
 * @property {boolean} actable
 * @property {boolean} focused
 * @property {boolean} hasAdditions Its text got marks or signs that an accessible name lacks.
 * @property {boolean} lostLigature The word of an icon font was left out of its text.
 */

const CHART_TEXT = 400;
const SHOWN_OPTIONS = 200;

/** What the last walk found in password, card and code fields. @type {Set<string>} */
export const sensitiveValues = new Set();

/** Fills in the line, and returns the text that it adds to what tells its row from others.
 * @param {Line} line @param {Element} element @param {Walked} walked @returns {import("./model.js").Piece | undefined} */
export function describeLine(line, element, walked) {
  const { role } = line;
  const { actable, holdsControls } = walked;
  const leaf = CONTROL_ROLES.has(role)
    ? role !== "listbox"
    : !holdsControls && (role === "clickable" || role === "heading");
  const field = FIELD_ROLES.has(role) || (element instanceof HTMLInputElement && element.type === "file");
  let name = nameOf(element, leaf ? role : "");
  // Some dropdowns are named after their choice, which says nothing of what they are for.
  if (field && (!name || (role === "combobox" && name === normalizeSpace(element.textContent)))) {
    name = labelBeside(element) || name;
  }
  let value = actable || role === "progressbar" || role === "meter" ? fieldValue(element) : null;
  if (role === "combobox") value ||= chosenText(element);
  if (value && isSensitive(element)) sensitiveValues.add(value);
  /** @type {import("./model.js").Piece | undefined} */
  let piece;
  if (value && isSecret(element)) value = "••••••";
  else if (value && field) piece = { text: value.slice(0, 200), plain: false, field: element };
  if (role === "img" && name) piece = { text: name, plain: true };
  let { children } = walked;
  if (leaf) {
    const unsaid = textBeyondName(line, element, name, walked);
    value ||= unsaid;
    children = holdsControls ? children.filter(holdsControl) : [];
  }
  if (name) line.name = (leaf || field ? name : truncate(name, 60)).toWellFormed();
  if (value) line.value = truncate(value, 2000);
  if (value && field && value.length > 200) line.size = value.length;
  if (children.length) line.children = children;
  if (role === "iframe") line.frame = frameIds.get(element) ?? "";
  if (isTag(element, "select")) {
    line.options = [...element.options].slice(0, SHOWN_OPTIONS).map((option) => normalizeSpace(option.label));
  } else if (element instanceof HTMLInputElement && element.list?.options.length) {
    line.options = [...element.list.options].slice(0, SHOWN_OPTIONS).map((option) => option.value);
  }
  const states = allStates(line, element, walked);
  if (states.length) line.states = states;
  if (actable) line.id = 0;
  return piece;
}

/** What a control shows that its name does not say. If it shows the name in a truer form, that is set on the line.
 * @param {Line} line @param {Element} element @param {string} name @param {Walked} walked */
function textBeyondName(line, element, name, { children, hasAdditions, lostLigature }) {
  if (!children.length) {
    // Markers of one kind differ only in their tooltips.
    const title = name && element.localName === "img" ? normalizeSpace(element.getAttribute("title")) : "";
    return name.includes(title) ? "" : title;
  }
  const shown = normalizeSpace(children.map(ownText).join(" "));
  if (!shown || !NAMED_BY_CONTENT.has(line.role)) return shown;
  if (shown === name) return "";
  const fuller = hasAdditions && name && lettersOf(shown).includes(lettersOf(name));
  if (fuller || (lostLigature && name.includes(shown) && !element.ariaLabel)) {
    line.shown = shown.toWellFormed();
    return "";
  }
  const said = /^\D$/.test(shown) || lettersOf(name).includes(lettersOf(shown));
  return !said || (hasAdditions && /~~|\^/.test(shown)) ? shown : "";
}

/** @param {Line} line @param {Element} element @param {Walked} walked */
function allStates({ role, name, value, children }, element, { actable, focused }) {
  const states = actable || role === "row" ? statesOf(element, role) : [];
  if (role === "iframe" && isTag(element, "iframe") && element.loading === "lazy") states.push("lazy");
  if (role === "columnheader" && /^(a|de)scending$/.test(element.ariaSort ?? ""))
    states.push(`sorted ${element.ariaSort}`);
  if (role === "progressbar" && !value && isShown(element)) states.push("busy");
  if (actable && focused) states.push("focused");
  const hint = actable && !name && !value && !children && hintFor(element);
  if (hint) states.push(`hint: ${hint}`);
  const partial = partialState(element, role);
  if (partial) states.push(partial);
  return states;
}

/** A line as a list, in the order of `Node` in model/tree.py. Keys would double the text that Chrome copies.
 * @param {Part} part @returns {unknown} */
export function packed(part) {
  if (typeof part === "string") return part;
  const { role, children, name, id, states, value, where, shown, size, options, frame } = part;
  const inner = children?.map(packed) ?? [];
  if (value || where || shown || options || frame !== undefined) {
    const rare = [value ?? "", where ?? "", shown ?? "", size ?? 0, options ?? null, frame ?? null];
    return [role, inner, name ?? "", id ?? 0, states ?? [], ...rare];
  }
  if (states) return [role, inner, name ?? "", id ?? 0, states];
  return name || id ? [role, inner, name ?? "", id ?? 0] : [role, inner];
}

/** Whether the line is worth showing. An empty cell is, since it holds its column's place. @param {Line} line */
export function saysSomething({ role, id, name, children, value, frame, states }) {
  const isBusy = role === "progressbar" && states;
  return Boolean(id !== undefined || name || children || value || frame || isBusy || role.endsWith("cell"));
}

/** Puts a chart's texts on one line, and points at the command for its values. @param {Line} line */
export function summarizeChart(line) {
  const children = line.children ?? [];
  const texts = children
    .filter((part) => !holdsControl(part))
    .map(ownText)
    .filter(Boolean);
  const controls = children.filter(holdsControl);
  line.children = [...(texts.length ? [truncate(texts.join(" · "), CHART_TEXT)] : []), ...controls];
  line.states = [...(line.states ?? []).filter((state) => !state.startsWith("hint")), "values: seedb chart"];
}

/** What the box of a select widget shows. @param {Element} combobox */
function chosenText(combobox) {
  const box = selectAround(combobox);
  return box ? visibleText(box, "input, [role=listbox]") : "";
}

/** @param {string} text */
function lettersOf(text) {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** @param {Part} part @returns {string} */
function ownText(part) {
  if (typeof part === "string") return part;
  return part.id === undefined && part.role !== "img" && part.role !== "progressbar"
    ? (part.shown ?? part.children?.map(ownText).join(" ") ?? part.name ?? "")
    : "";
}

/** @param {Part} part */
export function isRowLine(part) {
  return typeof part !== "string" && part.role === "row";
}

/** @param {Part} part @returns {boolean} */
export function holdsControl(part) {
  return typeof part !== "string" && (part.id !== undefined || (part.children ?? []).some(holdsControl));
}
