// Notices controls that draw only a part of their content, and holds the whole of it for `read`.

import { queryDeep, selfAndAncestors } from "./dom.js";
import { EDITOR_FIELDS, editorAt, isKeyCatcher } from "./editor_lines.js";
import { elementOf, idOf } from "./identity.js";
import { childElements } from "./repeated_lists.js";
import { isEditor } from "./roles.js";
import { sourceAt, undrawnFactor } from "./row_sources.js";
import { Grid, isDrawn, TABLES, tableAround } from "./tables.js";

const LIST_ROLES = /^(table|grid|treegrid|list|listbox|tree|log|feed|region|scrollable)$/;
const SMALLEST_BAND_PX = 250;
const MOST_EDITORS = 300;
const MOST_LISTS = 10;

/** The box in `scope` that keeps a tall band empty, as for undrawn rows. It is a quick first check.
 * @param {Element} scope */
function emptyBandIn(scope) {
  for (let box = scope, depth = 0; box.scrollHeight > 100 && depth < 30; depth++) {
    const shown = childElements(box).filter((child) => child.textContent.trim() || child.shadowRoot);
    if (!shown.length) return null;
    const spans = shown.map((child) => {
      const { top, height } = child.getBoundingClientRect();
      return { child, top, height: Math.max(height, child.scrollHeight) };
    });
    const spacing = spacingOfRows(box);
    const drawn = spans.reduce((sum, { height }) => sum + height + spacing, 0);
    if (box.scrollHeight - drawn > SMALLEST_BAND_PX) {
      const pictures = childElements(box).filter(
        (child) => !shown.includes(child) && child.firstElementChild?.matches("img, picture, iframe, video"),
      );
      if (!pictures.length) return box;
    }
    box = spans.reduce((tallest, one) => (one.height > tallest.height ? one : tallest)).child;
  }
  return null;
}

/** The gap between a table's rows. In a long table, these add up to a tall band. @param {Element} box */
function spacingOfRows(box) {
  const { display, borderCollapse, borderSpacing } = getComputedStyle(box);
  const holdsRows = display === "table" || display === "table-row-group";
  return holdsRows && borderCollapse === "separate"
    ? Number.parseFloat(borderSpacing.split(" ").at(-1) ?? "")
    : 0;
}

/** The table or list in an element that is drawn only in part. @param {Element} element */
function partialListAt(element) {
  if (element.matches("[aria-rowcount], [aria-colcount]") && element.matches(TABLES)) {
    const grid = new Grid(element);
    const [row] = grid.rows();
    const columns = new Set(
      [...element.querySelectorAll("[aria-colindex]")].map((cell) => cell.ariaColIndex),
    );
    const lacksColumns =
      row && Number(element.ariaColCount) > Math.max(columns.size, grid.cellsOf(row).length);
    if (lacksColumns || undrawnFactor(grid) > 1) return grid;
  }
  const band = emptyBandIn(element);
  const source = band && !band.closest("[contenteditable]") && sourceAt(band, null, true)?.source;
  return source && undrawnFactor(source) > 1 ? source : null;
}

/** The same, for an element that may be the list itself or lie far above it. @param {Element} element */
export function partialListWithin(element) {
  const own = sourceAt(element, null, true)?.source;
  const isWithin = own && selfAndAncestors(own.root).includes(element);
  return partialListAt(element) ?? (isWithin && undrawnFactor(own) > 1 ? own : null);
}

/** The editor at an element, if its field does not hold the whole text. @param {Element} element */
export function partialEditorAt(element) {
  const editor = editorAt(element);
  if (!editor || editor.field !== editor.parent) return editor;
  return emptyBandIn(editor.field) && undrawnFactor(editor) > 1 ? editor : null;
}

/** The state for a snapshot line, or "". @param {Element} element @param {string} role */
export function partialState(element, role) {
  if (role === "textbox")
    return element.localName !== "input" && partialEditorAt(element) ? "partly drawn; all: get value" : "";
  return LIST_ROLES.test(role) && partialListAt(element) ? "partly drawn; all: table" : "";
}

/** The command that gives all of an element's content, or "" if it is all drawn. @param {number} id */
export function commandForWhole(id) {
  const element = elementOf(id);
  if (partialEditorAt(element)) return "get value";
  return [element, ...queryDeep(TABLES, element)].some(partialListAt) ? "table" : "";
}

/** The ids of the fields that may belong to code editors, and of the lists that are drawn in part. */
export function partialContent() {
  const all = queryDeep("*");
  const fields = all.filter((one) => one.matches(EDITOR_FIELDS) && (isEditor(one) || isKeyCatcher(one)));
  const isPane = (/** @type {Element} */ one) =>
    one.clientHeight > 50 && one.scrollHeight > 1.5 * one.clientHeight;
  const scopes = all.filter(
    (one) => one === document.body || (one.matches(TABLES) ? tableAround(one) === one : isPane(one)),
  );
  const editors = fields.flatMap((field) => partialEditorAt(field)?.root ?? []);
  const roots = new Set(scopes.flatMap((scope) => (isDrawn(scope) && partialListAt(scope)?.root) || []));
  const lists = [...roots].filter(
    (root) =>
      !root.closest("nav, aside, [role=navigation], [role=listbox]") &&
      !selfAndAncestors(root).some(
        (above) => editors.includes(above) || (above !== root && roots.has(above)),
      ),
  );
  return { fields: fields.slice(0, MOST_EDITORS).map(idOf), lists: lists.slice(0, MOST_LISTS).map(idOf) };
}

/** The HTML that `read` writes in place of an element. @type {Map<Element, string>} */
export const wholeHtml = new Map();

/** @param {number} id An editor's field. @param {number} levels How far above it the editor's root is.
 * @param {string} html */
export function setEditorHtml(id, levels, html) {
  let root = elementOf(id);
  for (let level = 0; level < levels; level++) root = root.parentElement ?? root;
  wholeHtml.set(root, html);
}

export function forgetWholeHtml() {
  wholeHtml.clear();
}
