// Reads the rows that a table or ARIA grid has drawn.

import { flatParent, isShown, matchesSelector, selfAndAncestors } from "./dom.js";
import { commandError } from "./errors.js";
import { visibleText } from "./visible_text.js";

/**
 * One row as it is seen. A pinned column often lies in an element of its own, so it may have several parts.
 * @typedef {{parts: Element[], cells: Element[], index: number, heads: boolean}} GridRow
 * @typedef {import("./scan.js").Layout} Layout
 */

export const TABLES =
  "table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]";
export const ROWS = "tr, [role=row]";
const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const HEADING_CELLS = "th:not([scope=row], [role=rowheader]), thead td, [role=columnheader]";
const WIDEST_SPAN = 100;

/** The table that an element belongs to. A grid may hold plain tables for its header and body.
 * @param {Element} element */
export function tableAround(element) {
  let table = element.closest(TABLES);
  for (let above = table; above; table = above) {
    above = above.parentElement?.closest(`${TABLES}, ${CELLS}, ${ROWS}`) ?? null;
    if (!above?.matches(TABLES)) break;
  }
  return table;
}

/** @param {Element} cell */
function rowOf(cell) {
  const parent = /** @type {Element} */ (cell.parentElement);
  const row = parent.closest(`${ROWS}, ${TABLES}`);
  return row?.matches(ROWS) ? row : parent;
}

/** Whether it is on show. A grid on a canvas keeps its rows as the canvas's content. @param {Element} element */
export function isDrawn(element) {
  return isShown(element.closest("canvas") ?? element);
}

/** Whether it is an empty first or last row that stands for those that are not drawn. @param {Element} row */
export function isSpacer(row) {
  if ((row.previousElementSibling && row.nextElementSibling) || row.textContent.trim()) return false;
  if (row.hasAttribute("aria-rowindex") || row.querySelector("img, svg, input, slot, iframe, video"))
    return false;
  const isSized = [row, row.firstElementChild].some((one) =>
    /height|padding/.test(one?.getAttribute("style") ?? ""),
  );
  // A blank row of data is as tall as the next one, and lies where it is put.
  const other = row.nextElementSibling ?? row.previousElementSibling;
  const isTall = row.clientHeight > 3 * (other?.clientHeight || 100);
  return isTall || (isSized && getComputedStyle(row).position !== "absolute");
}

/** The parent of most of the cells. Pinned rows and columns often have parents of their own.
 * @param {Element[]} rows */
export function mainParent(rows) {
  /** @type {Map<Element | null, number>} */
  const sizes = new Map();
  for (const row of rows.slice(0, 2000)) {
    const parent = row.parentElement ?? flatParent(row);
    sizes.set(parent, (sizes.get(parent) ?? 0) + 1 + row.childElementCount);
  }
  return [...sizes].sort((one, other) => other[1] - one[1])[0]?.[0] ?? null;
}

/** The address that a row leads to, or "". @param {Element} row */
export function linkOf(row) {
  const links = /** @type {HTMLAnchorElement[]} */ (
    [row, ...row.querySelectorAll("a[href]")].filter((one) => matchesSelector(one, "a[href]"))
  );
  const leading = links.filter(
    (link) => /^https?:/.test(link.href) && !link.getAttribute("href")?.startsWith("#"),
  );
  const link =
    leading.find((one) => one.closest("h1, h2, h3, h4") || one.querySelector("h1, h2, h3, h4")) ??
    leading.find((one) => one.textContent.trim()) ??
    leading[0];
  return link?.href ?? "";
}

/** Rows from top to bottom, where styles and not the document's order put them in place.
 * @template T @param {T[]} rows @param {(row: T) => Element} elementOf */
export function inOrderShown(rows, elementOf) {
  const isMoved = rows.slice(0, 30).some((row) => {
    const { position, transform, order } = getComputedStyle(elementOf(row));
    return position === "absolute" || transform !== "none" || order !== "0";
  });
  if (!isMoved) return rows;
  const placed = rows.map((row) => ({ row, box: elementOf(row).getBoundingClientRect() }));
  placed.sort(({ box: one }, { box: other }) =>
    Math.abs(one.top - other.top) < Math.min(one.height, other.height) / 4
      ? one.left - other.left
      : one.top - other.top,
  );
  return placed.map(({ row }) => row);
}

/** @param {Element} element @param {string} name @returns {number} NaN if it has none. */
function numberIn(element, name) {
  return Number.parseInt(element.getAttribute(name) ?? "", 10);
}

export class Grid {
  /** @param {Element} root */
  constructor(root) {
    this.root = root;
    /** Tables beside it that hold its pinned columns. @type {Element[]} */
    this.companions = [];
    /** Rows outside it that hold its titles. @type {Element[]} */
    this.headers = [];
  }

  /** Its row elements, with those of the header. @returns {Element[]} */
  allRows() {
    /** @type {Set<Element>} */
    const rows = new Set();
    // Some grids give their rows no role, and others give it to the box around the rows as well.
    for (const part of this.root.querySelectorAll(`${ROWS}, :is(${CELLS}):not(:scope :is(${ROWS}) *)`)) {
      const row = part.matches(ROWS) ? part : rowOf(part);
      const outer = row === part && row.parentElement;
      if (outer && !outer.matches(CELLS)) rows.delete(outer.closest(`${ROWS}, ${CELLS}, ${TABLES}`) ?? row);
      rows.add(row);
    }
    const own = [...rows].filter(
      (row) => tableAround(row) === this.root && row.ariaHidden !== "true" && !isSpacer(row) && isDrawn(row),
    );
    return [
      ...new Set([...this.headers, ...own, ...this.companions.flatMap((table) => new Grid(table).allRows())]),
    ];
  }

  rows() {
    return this.allRows().filter((row) => !this.isHeading(row));
  }

  /** The number of rows that it declares, with the header's, or 0. It is 0 too if the rest are only hidden. */
  get total() {
    const declared = numberIn(this.root, "aria-rowcount");
    if (!(declared > 0)) return 0;
    // The parts of one row share its index.
    const present = new Set([...this.root.querySelectorAll(ROWS)].map((row) => row.ariaRowIndex ?? row));
    return declared > present.size ? declared : 0;
  }

  /** @param {Element} row */
  cellsOf(row) {
    return [...row.querySelectorAll(CELLS)].filter(
      (cell) => rowOf(cell) === row && getComputedStyle(cell).display !== "none",
    );
  }

  /** @param {Element} row */
  isHeading(row) {
    if (this.headers.includes(row)) return true;
    if (!row.querySelector(HEADING_CELLS)) return false;
    const cells = this.cellsOf(row);
    const heads = (/** @type {Element} */ cell) => cell.matches(HEADING_CELLS);
    return cells.some(heads) && cells.every((cell) => heads(cell) || !cell.textContent.trim());
  }

  /** Whether two elements at the same height may be parts of one row.
   * @param {Element} one @param {Element} other */
  mayJoin(one, other) {
    return one.parentElement !== other.parentElement;
  }

  /** @param {Element[]} parts @returns {GridRow[]} */
  joinedRows(parts = this.allRows()) {
    /** @type {GridRow[]} */
    const rows = [];
    /** @type {Map<number, GridRow[]>} */
    const byTop = new Map();
    for (const part of parts) {
      const cells = this.cellsOf(part);
      const index = numberIn(part.hasAttribute("aria-rowindex") ? part : (cells[0] ?? part), "aria-rowindex");
      const heads = this.isHeading(part);
      const box = part.getBoundingClientRect();
      const top = Math.round(box.top);
      const isPartOf = (/** @type {GridRow} */ row) => {
        if (!this.mayJoin(row.parts[0], part)) return false;
        if (index >= 0 && row.index >= 0) return index === row.index;
        const other = row.parts[0].getBoundingClientRect();
        const isBeside = box.left >= other.right - 2 || box.right <= other.left + 2;
        // A pinned part lies over the rest. A row of the same width is another row, such as a sticky total.
        const isOver = Math.min(box.width, other.width) < 0.8 * Math.max(box.width, other.width);
        return isBeside || (heads === row.heads && isOver);
      };
      const level = box.height ? [top, top - 1, top + 1].flatMap((near) => byTop.get(near) ?? []) : [];
      const known = level.find(isPartOf);
      if (known) {
        known.parts.push(part);
        known.cells.push(...cells);
        known.heads ||= heads;
      } else {
        const row = { parts: [part], cells, index, heads };
        rows.push(row);
        byTop.set(top, [...(byTop.get(top) ?? []), row]);
      }
    }
    return rows;
  }

  /** @param {GridRow[]} rows */
  headingsOf(rows) {
    const own = rows.findIndex((row) => row.heads);
    const isHeader = own === 0 || rows[own]?.parts[0].querySelector("thead *, [role=columnheader]");
    if (!isHeader) return headerBeside(this.root);
    const end = rows.findIndex((row, at) => at > own && !row.heads);
    return rows.slice(own, end < 0 ? undefined : end);
  }

  /** @param {Layout} layout @returns {import("./scan.js").Sheet} */
  read(layout) {
    const all = this.joinedRows();
    const headings = this.headingsOf(all);
    let body = all.filter((row) => !row.heads);
    const isNumbered =
      body.every((row) => row.index >= 0) && new Set(body.map((row) => row.index)).size === body.length;
    body = isNumbered
      ? body.sort((one, other) => one.index - other.index)
      : inOrderShown(body, (row) => row.parts[0]);
    const numbered = [...headings, ...body].every(hasColumnNumbers);
    const [heads, grid] = [headings, body].map((rows) => cellsByColumn(rows, numbered, layout));
    const texts = new CellTexts(layout.limits.characters);
    const columns = titlesOf(heads, grid, texts);
    const width = Object.keys(columns).length;
    if (width * grid.length > layout.limits.cells)
      throw tooLarge(`${layout.limits.cells.toLocaleString("en")} cells`);
    const rows = body.map(({ parts, index }, at) => ({
      parts,
      index: isNumbered ? index : undefined,
      cells: Object.fromEntries([...grid[at]].map(([column, cell]) => [column, texts.of(cell)])),
      url: parts.map(linkOf).find(Boolean),
      divider: width > 1 && isDivider(grid[at], width, texts),
    }));
    return { columns, rows, numbered, headings: all.length - body.length };
  }
}

/** The header rows of the table just before this one. A sticky header is often a separate table.
 * @param {Element} table */
function headerBeside(table) {
  const tables =
    selfAndAncestors(table)
      .slice(1, 4)
      .map((above) => [...above.querySelectorAll("table")])
      .find((found) => found.length > 1) ?? [];
  const other = tables[tables.indexOf(/** @type {HTMLTableElement} */ (table)) - 1];
  const rows = other ? new Grid(other).joinedRows() : [];
  return rows.every((row) => row.heads) ? rows : [];
}

/** Whether every cell with text says which column it is in, and no two disagree. @param {GridRow} row */
function hasColumnNumbers(row) {
  const seen = new Map();
  return row.cells.every((cell) => {
    const [column, text] = [cell.ariaColIndex, cell.textContent.trim()];
    const fits = !text || (column !== null && (seen.get(column) ?? text) === text);
    if (text) seen.set(column, text);
    return fits;
  });
}

/** Each row's cells by column, with a cell that spans several in each of them.
 * @param {GridRow[]} rows @param {boolean} numbered @param {Layout} layout */
function cellsByColumn(rows, numbered, { placeOf, limits }) {
  /** @type {Map<number, Element>[]} */
  const grid = rows.map(() => new Map());
  const leftOf = (/** @type {Element} */ cell) => cell.getBoundingClientRect().left;
  let repeats = 0;
  for (const [top, { cells, parts }] of rows.entries()) {
    if (parts.length > 1 && !numbered) cells.sort((one, other) => leftOf(one) - leftOf(other));
    let left = 0;
    for (const cell of cells) {
      if (placeOf && !numbered) {
        if (cell.textContent.trim() || cell.firstElementChild) grid[top].set(placeOf(cell), cell);
        continue;
      }
      if (numbered && cell.ariaColIndex !== null) left = numberIn(cell, "aria-colindex") - 1;
      else if (numbered && cells.some((other) => other.ariaColIndex !== null)) continue;
      else while (grid[top].has(left)) left++;
      const span = (/** @type {string} */ way) =>
        Math.max(1, numberIn(cell, way) || numberIn(cell, `aria-${way}`) || 1);
      const across = Math.min(span("colspan"), WIDEST_SPAN);
      const spanned = grid.slice(top, top + span("rowspan"));
      repeats += across * spanned.length - 1;
      if (repeats > limits.spans)
        throw tooLarge(`${limits.spans.toLocaleString("en")} cells that only repeat a spanning one`);
      for (const row of spanned)
        for (let column = left; column < left + across; column++) row.set(column, cell);
      left += across;
    }
  }
  return grid;
}

/** Reads each cell once, and counts its text as often as it is used. */
class CellTexts {
  /** @param {number} limit In characters. */
  constructor(limit) {
    this.limit = limit;
    this.used = 0;
    /** @type {Map<Element, string>} */
    this.known = new Map();
  }

  /** @param {Element} cell */
  of(cell) {
    const text = this.known.get(cell) ?? visibleText(cell);
    this.known.set(cell, text);
    this.used += text.length;
    if (this.used > this.limit) throw tooLarge(`${this.limit / 2 ** 20} MiB of text`);
    return text;
  }
}

/** @param {string} amount */
function tooLarge(amount) {
  return commandError("TOO_LARGE", `the table has over ${amount}`, "take a part of it with `seedb eval`");
}

/** The title of each column, "" if it has none. One of checkboxes or with nothing in it is left out.
 * @param {Map<number, Element>[]} heads @param {Map<number, Element>[]} grid @param {CellTexts} texts */
function titlesOf(heads, grid, texts) {
  const titleOf = (/** @type {Element | undefined} */ cell) => {
    const text = cell ? texts.of(cell) : "";
    return cell?.querySelector("input[type=checkbox]")
      ? text.replace(/\b(true|false|mixed)\b/, "").trim()
      : text;
  };
  /** @type {Record<number, string>} */
  const titles = {};
  for (const column of new Set(heads.flatMap((cells) => [...cells.keys()]))) {
    const title = [...new Set(heads.map((cells) => titleOf(cells.get(column))))].filter(Boolean).join(" ");
    if (title) titles[column] = title;
  }
  for (const cells of grid) {
    if (isDivider(cells, 2, texts) && cells.size > 1) continue;
    for (const [column, cell] of cells) if (!(column in titles) && titleOf(cell)) titles[column] = "";
  }
  return titles;
}

/** Whether a row is a message or a group's title: one cell, or one text across most of the table.
 * @param {Map<number, Element>} cells @param {number} width @param {CellTexts} texts */
function isDivider(cells, width, texts) {
  const distinct = new Set(cells.values());
  if (distinct.size === cells.size) return cells.size <= 1;
  const filled = [...cells.values()].filter((cell) => texts.of(cell));
  return distinct.size === 1 || (new Set(filled).size === 1 && filled.length > Math.max(1, width / 2));
}
