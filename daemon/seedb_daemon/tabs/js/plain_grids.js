// Reads a grid that is made of plain elements, without roles, by where its cells are.

import { isShown, selfAndAncestors } from "./dom.js";
import { childElements } from "./repeated_lists.js";
import { Grid } from "./tables.js";

/** An element's children, if they stand side by side. Wrappers around them are passed over.
 * @param {Element} row @returns {Element[]} */
function cellsBeside(row) {
  const children = childElements(row).filter(isShown);
  if (children.length === 1) return cellsBeside(children[0]);
  const boxes = children.map((child) => child.getBoundingClientRect());
  const isLevel = boxes.every((box) => box.top < boxes[0].bottom - 1 && box.bottom > boxes[0].top + 1);
  return isLevel && children.every((child) => getComputedStyle(child).display !== "inline") ? children : [];
}

/** The element above a list whose children line up with the cells of its rows.
 * @param {Element} list @param {Element} row */
export function headerAbove(list, row) {
  const leftsOf = (/** @type {Element[]} */ cells) => cells.map((cell) => cell.getBoundingClientRect().left);
  const lefts = leftsOf(cellsBeside(row));
  if (lefts.length < 2) return undefined;
  const linesUp = (/** @type {Element} */ other) => {
    if (other.childElementCount < lefts.length || !other.textContent.trim()) return false;
    const own = leftsOf(cellsBeside(other));
    return lefts.every((left) => own.some((near) => Math.abs(near - left) < 4));
  };
  for (const above of selfAndAncestors(list).slice(0, 6)) {
    const before = above.previousElementSibling;
    const inner = before ? [before, ...before.querySelectorAll("*")] : [];
    const header = inner.length < 2000 && inner.findLast(linesUp);
    if (header) return header;
  }
  return undefined;
}

export class PlainGrid extends Grid {
  /** @param {import("./repeated_lists.js").RepeatedList} list @param {Element | undefined} header */
  constructor(list, header) {
    super(list.root);
    this.list = list;
    this.header = header;
  }

  allRows() {
    return [...(this.header ? [this.header] : []), ...this.list.rows()];
  }

  /** Where the items are the cells themselves, those at one height make a row. @param {Element} row */
  cellsOf(row) {
    const cells = cellsBeside(row);
    return cells.length ? cells : [row];
  }

  /** @param {Element} row */
  isHeading(row) {
    return row === this.header;
  }

  /** @param {Element} one */
  mayJoin(one) {
    return one !== this.header;
  }
}
