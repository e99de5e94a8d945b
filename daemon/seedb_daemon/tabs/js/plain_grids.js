// Reads a grid that is made of plain elements, without roles, by where its cells are.

import { isShown, selfAndAncestors } from "./dom.js";
import { childElements } from "./repeated_lists.js";
import { scrollerOf } from "./scrollers.js";
import { Grid, mainParent, ROWS, TABLES } from "./tables.js";

// How far above the rows the other parts of a grid are looked for.
const WIDGET_DEPTH = 7;

/** An element's children, if they stand side by side. Wrappers around them are passed over.
 * @param {Element} row @returns {Element[]} */
function cellsBeside(row) {
  const children = childElements(row).filter(isShown);
  if (row.matches(ROWS)) return children;
  if (children.length === 1) return cellsBeside(children[0]);
  const boxes = children.map((child) => child.getBoundingClientRect());
  const isLevel = boxes.every((box) => box.top < boxes[0].bottom - 1 && box.bottom > boxes[0].top + 1);
  return isLevel && children.every((child) => getComputedStyle(child).display !== "inline") ? children : [];
}

/** The element above a list whose children line up with the cells of its rows.
 * @param {Element} list @param {Element} row */
export function headerAbove(list, row) {
  const leftsOf = (/** @type {Element[]} */ cells) => cells.map((cell) => cell.getBoundingClientRect().left);
  const lefts = leftsOf(cellsBeside(row).filter((cell) => cell.textContent.trim()));
  if (lefts.length < (row.matches(ROWS) ? 1 : 2)) return undefined;
  const linesUp = (/** @type {Element} */ other) => {
    if (row.matches(ROWS) && !other.matches(ROWS)) return false;
    if (other.childElementCount < lefts.length || !other.textContent.trim()) return false;
    const own = leftsOf(cellsBeside(other));
    return lefts.every((left) => own.some((near) => Math.abs(near - left) < 4));
  };
  for (const above of selfAndAncestors(list).slice(0, WIDGET_DEPTH)) {
    const top = above.getBoundingClientRect().top;
    const isJustAbove = (/** @type {Element} */ other) => {
      const box = other.getBoundingClientRect();
      return (
        box.height > 0 &&
        box.top <= top &&
        Math.abs(box.bottom - top) < 2 * box.height &&
        !other.contains(list)
      );
    };
    const others = above.parentElement
      ? childElements(above.parentElement).slice(0, 20).filter(isJustAbove)
      : [];
    const inner = others.flatMap((other) => [other, ...other.querySelectorAll("*")]);
    const header = inner.length < 2000 && inner.findLast(linesUp);
    if (header) return header;
  }
  return undefined;
}

/** Gives a grid the tables that hold its pinned columns and its titles, where they are separate ones.
 * @param {Grid} grid */
export function addCompanions(grid) {
  const bodyOf = (/** @type {Grid} */ one) => {
    const rows = one.rows().filter((row) => row.textContent.trim());
    const parent = mainParent(rows);
    return rows.filter((row) => row.parentElement === parent);
  };
  const topsOf = (/** @type {Grid} */ one) =>
    String(
      bodyOf(one)
        .slice(0, 3)
        .map((row) => Math.round(row.getBoundingClientRect().top)),
    );
  const [first] = bodyOf(grid);
  if (!first?.getBoundingClientRect().height) return;
  const own = scrollerOf(first, true).scroller?.box ?? grid.root.getBoundingClientRect();
  const widget = selfAndAncestors(grid.root).slice(0, WIDGET_DEPTH).at(-1) ?? grid.root;
  const companions = [...widget.querySelectorAll(TABLES)].filter((table) => {
    if (table.contains(grid.root) || grid.root.contains(table)) return false;
    const box = table.getBoundingClientRect();
    return box.right > own.left - 3 && box.left < own.right + 3 && topsOf(new Grid(table)) === topsOf(grid);
  });
  if (
    !grid.allRows().some((row) => grid.isHeading(row)) &&
    (companions.length || !grid.headingsOf([]).length)
  ) {
    grid.headers = [grid.root, ...companions].flatMap((table) => {
      const [row] = bodyOf(new Grid(table));
      return (row?.parentElement && headerAbove(row.parentElement, row)) ?? [];
    });
  }
  grid.companions = companions;
}

export class PlainGrid extends Grid {
  /** @param {import("./repeated_lists.js").RepeatedList} list @param {Element | undefined} header */
  constructor(list, header) {
    super(list.root);
    this.list = list;
    this.headers = header ? [header] : [];
  }

  allRows() {
    return [...this.headers, ...this.list.rows()];
  }

  /** Where the items are the cells themselves, those at one height make a row. @param {Element} row */
  cellsOf(row) {
    const cells = cellsBeside(row);
    return cells.length ? cells : [row];
  }

  /** @param {Element} row */
  isHeading(row) {
    return this.headers.includes(row);
  }

  /** @param {Element} one */
  mayJoin(one) {
    return !this.headers.includes(one);
  }
}
