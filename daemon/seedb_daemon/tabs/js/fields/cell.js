// The cell of a grid that is being edited. A grid may draw it anew, so it is kept by its place.

import { elementInfo } from "../describe.js";
import { elementAt, focusedElement, selfAndAncestors } from "../dom.js";
import { commandError } from "../errors.js";
import { elementOf } from "../identity.js";
import { fieldKind } from "./kinds.js";
import { closest, drawnText, holds, isVisible } from "./widget.js";

/** @type {{cell: Element, row: Element | null, column: number, others: string, rows: Element | null} | null} */
let edited = null;

/** The text of a row without one of its cells. @param {Element | null} row @param {number} column */
function restOfRow(row, column) {
  return [...(row?.children ?? [])].map((cell, index) => (index === column ? "" : drawnText(cell))).join("|");
}

/** Gives the cell's text. @param {number} id */
export function beginCellEdit(id) {
  const cell = elementOf(id);
  const row = cell.parentElement;
  const column = [...(row?.children ?? [])].indexOf(cell);
  edited = { cell, row, column, others: restOfRow(row, column), rows: row?.parentElement ?? null };
  return drawnText(cell);
}

/** The same cell, or the one in its column whose row still says the same. */
function cellNow() {
  if (!edited) return undefined;
  const { cell, column, others, rows } = edited;
  const same = [...(rows?.children ?? [])].filter((row) => restOfRow(row, column) === others);
  return same.length === 1 ? same[0].children[column] : cell.isConnected ? cell : undefined;
}

/** The cell, or the frame that marks it as selected if that lies over it. */
export function editedCell() {
  const cell = cellNow();
  if (!cell) throw commandError("STALE_REF", "the cell left the page", "take a new snapshot");
  const box = cell.getBoundingClientRect();
  const top = elementAt(box.x + box.width / 2, box.y + box.height / 2);
  const marker = top && !holds(cell, top) && !drawnText(top) && top.getBoundingClientRect();
  const fits = marker && Math.abs(marker.width - box.width) + Math.abs(marker.height - box.height) < 12;
  return elementInfo(fits ? top : cell);
}

export function editedCellText() {
  const cell = cellNow();
  return cell ? drawnText(cell) : null;
}

/** The field that has the focus, if it lies over the cell. */
export function cellEditor() {
  const [focused, cell] = [focusedElement(), cellNow()];
  if (!focused || !cell || /none|cell/.test(fieldKind(focused)) || !isVisible(focused)) return null;
  if (selfAndAncestors(focused).includes(cell)) return elementInfo(focused);
  const [a, b] = [focused, cell].map((one) => one.getBoundingClientRect());
  const isOver = a.left < b.right - 4 && a.right > b.left + 4 && a.top < b.bottom - 4 && a.bottom > b.top + 4;
  return isOver && !closest(focused, "[role=gridcell]") ? elementInfo(focused) : null;
}
