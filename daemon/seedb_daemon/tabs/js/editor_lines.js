// Reads the lines that a code editor has drawn, for an editor whose model is out of reach.

import { isShown, queryDeep, selfAndAncestors } from "./dom.js";
import { childElements } from "./repeated_lists.js";
import { isEditor } from "./roles.js";
import { inOrderShown } from "./tables.js";

export const EDITOR_FIELDS = "textarea, [contenteditable], [role=textbox]";

/** Whether it only takes the keys for an editor, which draws the text elsewhere. @param {Element} field */
export function isKeyCatcher(field) {
  if (Reflect.get(field, "editContext")) return !field.textContent;
  if (field.localName !== "textarea" || !field.checkVisibility()) return false;
  const { width, height } = field.getBoundingClientRect();
  return (
    width <= 10 ||
    height <= 2 ||
    getComputedStyle(field).opacity === "0" ||
    field.parentElement?.offsetHeight === 0
  );
}

/** The elements in `scope` whose children are stacked lines of text: the one with most text, and the gutter.
 * @param {Element} scope */
function stacksIn(scope) {
  const stacks = [...scope.querySelectorAll("div")].filter((parent) => {
    const boxes = [...parent.children].slice(0, 20).map((line) => line.getBoundingClientRect());
    const tops = new Set(boxes.map((box) => box.top));
    const isStack =
      tops.size === boxes.length && boxes.every((box) => box.height && box.left === boxes[0].left);
    return boxes.length && isStack && parent.textContent.trim();
  });
  const sizeOf = (/** @type {Element} */ stack) => stack.childElementCount * 1e6 + stack.textContent.length;
  stacks.sort((one, other) => sizeOf(other) - sizeOf(one));
  const isGutter = (/** @type {Element} */ stack) =>
    /^[\d\s]+$/.test(stack.textContent) && stack.clientWidth < 120;
  return { lines: stacks.find((stack) => !isGutter(stack)), gutter: stacks.find(isGutter) };
}

/** The editor that an element is the field of, or the only one that it holds. @param {Element} element */
export function editorAt(element) {
  const fields = element.matches(EDITOR_FIELDS) ? [element] : queryDeep(EDITOR_FIELDS, element);
  const editors = fields.flatMap((field) => {
    if (isEditor(field)) return [new EditorLines(field, field, field)];
    if (!isKeyCatcher(field)) return [];
    for (const root of selfAndAncestors(field).slice(1, 4)) {
      const { lines, gutter } = root === document.body ? {} : stacksIn(root);
      const line = lines?.querySelector("pre") ?? lines?.firstElementChild;
      if (lines && line && /^pre|nowrap/.test(getComputedStyle(line).whiteSpace))
        return [new EditorLines(field, root, lines, gutter)];
    }
    return [];
  });
  return new Set(editors.map((editor) => editor.parent)).size === 1 ? editors[0] : null;
}

export class EditorLines {
  /** @param {Element} field @param {Element} root @param {Element} parent Of the lines. @param {Element} [gutter] */
  constructor(field, root, parent, gutter) {
    this.field = field;
    this.root = root;
    this.parent = parent;
    this.gutter = gutter;
    this.total = 0;
  }

  rows() {
    const isSpacer = (/** @type {Element} */ line) => !line.firstChild && line.clientHeight > 60;
    return childElements(this.parent).filter(
      (line) => line.getBoundingClientRect().height && !isSpacer(line),
    );
  }

  /** @returns {import("./scan.js").Sheet} */
  read() {
    const topOf = (/** @type {Element} */ line) => Math.round(line.getBoundingClientRect().top);
    const labels = [...(this.gutter?.children ?? [])].filter(isShown);
    const numbers = new Map(labels.map((label) => [topOf(label), label.textContent.trim()]));
    const rows = inOrderShown(this.rows(), (line) => line).map((line) => ({
      parts: [line],
      cells: { text: textOf(line).replaceAll("\u00a0", " "), number: numbers.get(topOf(line)) ?? "" },
    }));
    return { rows };
  }
}

/** A line's text, without its number or other widgets. @param {Node} node @returns {string} */
function textOf(node) {
  if (node instanceof Text) return node.data.replace(/[\u200b\u200c\ufeff]/g, "");
  if (!(node instanceof HTMLElement) || node.ariaHidden === "true" || node.contentEditable === "false")
    return "";
  return [...node.childNodes].map(textOf).join("");
}
