// Reads a table, an ARIA grid or a repeated list as rows of [name, value] pairs.

import { elementInfo } from "./describe.js";
import {
  flatChildren,
  isShown,
  matchesSelector,
  normalizeSpace,
  queryDeep,
  selfAndAncestors,
} from "./dom.js";
import { elementOf } from "./identity.js";
import { isScrollable, knownControls } from "./model.js";
import { isDisabled } from "./roles.js";
import { stableLocator } from "./stable_locator.js";
import { isDecoration, isMuted, visibleText } from "./visible_text.js";

/** @typedef {{rows: [string, string][][], weight: number, declared: number}} Rows */

const TABLES = "table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]";
const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const ASIDES = "nav, header, footer, aside, [role=navigation], [role=menu], [role=tablist], select";
const NEXT_WORDS =
  /^(next( page)?|older( posts)?|(load|show) more|下一?页|次へ)\W*$|^\W*(go to )?next page|^[›>→]$/i;

/** @param {Element} table */
function rowsIn(table) {
  const rows = [...table.querySelectorAll("tr, [role=row]")].filter(
    (row) => row.parentElement?.closest(TABLES) === table,
  );
  return rows.filter((row) => row.getAttribute("aria-hidden") !== "true" && isShown(row));
}

/** Each row's cells by column, with a cell that spans several in each of them. @param {Element[]} rows */
function cellGrid(rows) {
  /** @type {Element[][]} */
  const grid = rows.map(() => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of row.querySelectorAll(CELLS)) {
      if (cell.parentElement?.closest("tr, [role=row]") !== row || getComputedStyle(cell).display === "none")
        continue;
      while (grid[top][left]) left++;
      const span = (/** @type {string} */ way) =>
        Number(cell.getAttribute(way) ?? cell.getAttribute(`aria-${way}`)) || 1;
      const across = Math.min(span("colspan"), 100);
      for (const spanned of grid.slice(top, top + span("rowspan"))) {
        for (let column = left; column < left + across; column++) spanned[column] = cell;
      }
      left += across;
    }
  });
  return grid;
}

/** @param {Element[]} cells */
function isHeading(cells) {
  const heads = (/** @type {Element} */ cell) =>
    cell.matches("th:not([scope=row]), thead td, [role=columnheader]");
  return cells.some(heads) && cells.every((cell) => heads(cell) || !normalizeSpace(cell.textContent));
}

/**
 * The header rows of the table just before this one. A sticky header is often a separate table.
 * @param {Element} table
 */
function headerBeside(table) {
  const tables =
    selfAndAncestors(table)
      .slice(1, 4)
      .map((above) => [...above.querySelectorAll("table")])
      .find((found) => found.length > 1) ?? [];
  const other = tables[tables.indexOf(/** @type {HTMLTableElement} */ (table)) - 1];
  const grid = other ? cellGrid(rowsIn(other)) : [];
  return grid.every(isHeading) ? grid : [];
}

/** @param {string[]} names */
function distinct(names) {
  const used = new Set();
  return names.map((name) => {
    let free = name;
    for (let number = 2; used.has(free); number++) free = `${name} ${number}`;
    used.add(free);
    return free;
  });
}

/** @param {Element} row @param {[string, string][]} pairs @returns {[string, string][]} */
function withUrl(row, pairs) {
  const links = /** @type {HTMLAnchorElement[]} */ (
    [row, ...row.querySelectorAll("a[href]")].filter((one) => matchesSelector(one, "a[href]"))
  );
  const leading = links.filter(
    (link) => /^https?:/.test(link.href) && !link.getAttribute("href")?.startsWith("#"),
  );
  const link =
    leading.find((one) => one.closest("h1, h2, h3, h4") || one.querySelector("h1, h2, h3, h4")) ??
    leading.find((one) => normalizeSpace(one.textContent)) ??
    leading[0];
  return link && !pairs.some(([name]) => name === "url") ? [...pairs, ["url", link.href]] : pairs;
}

/** @param {Element} table @returns {Rows} */
function readTable(table) {
  const rows = rowsIn(table);
  const grid = cellGrid(rows);
  let start = 0;
  while (start < grid.length && isHeading(grid[start])) start++;
  const heads = start ? grid.slice(0, start) : headerBeside(table);
  const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
  const titleOf = (/** @type {Element | undefined} */ cell) =>
    cell && !cell.querySelector("input[type=checkbox]") ? visibleText(cell) : "";
  const titles = Array.from({ length: width }, (_, column) =>
    [...new Set(heads.map((cells) => titleOf(cells[column])))].filter(Boolean).join(" "),
  );
  // A row that is one cell across the table is a message or a divider.
  const body = grid
    .map((cells, index) => ({ cells, row: rows[index] }))
    .slice(start)
    .filter(({ cells }) => !isHeading(cells) && (width === 1 || new Set(cells).size > 1));
  const columns = [...titles.keys()].filter(
    (column) => titles[column] || body.some(({ cells }) => titleOf(cells[column])),
  );
  const names = distinct(columns.map((column) => titles[column] || `column ${column + 1}`));
  const textOf = (/** @type {Element | undefined} */ cell) => (cell ? visibleText(cell) : "");
  const records = body.map(({ cells, row }) =>
    withUrl(
      row,
      columns.map((column, index) => [names[index], textOf(cells[column])]),
    ),
  );
  const layout = table.querySelector("table") && !heads.length;
  const declared = Number(table.getAttribute("aria-rowcount")) - start;
  return {
    rows: records,
    weight: layout ? 0 : (heads.length ? 2000 : 0) + 3 * normalizeSpace(table.textContent).length,
    declared,
  };
}

/** The largest group of children with the same tag and first class. @param {Element} parent */
function itemsOf(parent) {
  const children = flatChildren(parent).filter((node) => node instanceof Element);
  const kinds = Map.groupBy(
    children,
    (child) => `${child.localName} ${child.localName === "li" ? "" : (child.classList[0] ?? "")}`,
  );
  const items = [...kinds.values()].reduce((most, kind) => (kind.length > most.length ? kind : most), []);
  return items.filter((item) => normalizeSpace(item.textContent) && isShown(item));
}

/**
 * One item's texts, each named after its class or tag.
 * @param {Element} item @returns {[string, string][]}
 */
function fieldsOfItem(item) {
  /** @type {[string, string][]} */
  const pairs = [];
  /** @param {Element} element @param {string} inherited */
  function visit(element, inherited) {
    const tag = element.localName;
    const byClass =
      element === item
        ? ""
        : [...element.classList]
            .map((name) => name.split(/__|--/).at(-1) ?? "")
            .find((name) => /^[a-z]{3,}([-_][a-z]+)*$/i.test(name));
    const name =
      element.getAttribute("itemprop") ||
      byClass ||
      (/^h\d$/.test(tag) ? "title" : tag === "time" ? tag : inherited);
    const children = flatChildren(element);
    const own = normalizeSpace(children.map((node) => (node instanceof Text ? node.data : "")).join(" "));
    const inner = children
      .filter((node) => node instanceof Element)
      .filter((one) => isShown(one) && !matchesSelector(one, "button"))
      .filter((one) => !isDecoration(one, getComputedStyle(one), isMuted(one)));
    if (own && !inner.some((one) => one.classList.length || getComputedStyle(one).display !== "inline")) {
      pairs.push([name, visibleText(element, "button")]);
      return;
    }
    if (own) pairs.push([name, own]);
    for (const child of inner) visit(child, name);
  }
  visit(item, "text");
  const names = distinct(pairs.map(([name]) => name));
  return withUrl(
    item,
    pairs.map(([, text], index) => [names[index], text]),
  );
}

/**
 * The element under `scope` whose children score highest as a list, by their number and text length.
 * @param {Element} scope
 */
function bestList(scope) {
  const parents = [scope, ...queryDeep("*", scope)].filter(
    (one) =>
      one.childElementCount > (matchesSelector(one, "ul, ol, [role=list]") ? 0 : 1) &&
      (one === scope || !one.closest(`${ASIDES}, table`)),
  );
  const weighed = parents.map((parent) => {
    const items = itemsOf(parent);
    const sizes = items
      .map((item) => normalizeSpace(item.textContent).length)
      .sort((one, other) => one - other);
    const prose = items[0]?.matches("p, span, b, i, em, strong");
    const enough =
      items.length > 2 ||
      matchesSelector(parent, "ul, ol, [role=list]") ||
      (parent === scope && scope !== document.body);
    return {
      parent,
      items,
      weight:
        prose || !enough || !items.length ? 0 : items.length * Math.min(sizes[(sizes.length - 1) >> 1], 300),
    };
  });
  return weighed.reduce((best, one) => (one.weight > best.weight ? one : best), {
    parent: scope,
    items: /** @type {Element[]} */ ([]),
    weight: 0,
  });
}

/**
 * The table or list that an element is, holds or lies in.
 * @param {Element} scope @returns {{at: Element, read: Rows} | null}
 */
function rowsAt(scope) {
  if (scope.matches(TABLES)) return { at: scope, read: readTable(scope) };
  const found = queryDeep(TABLES, scope)
    .filter(isShown)
    .map((table) => ({ at: table, read: readTable(table) }));
  const around = scope.closest(TABLES);
  if (!found.length && around && !scope.matches("ul, ol")) return rowsAt(around);
  const { parent, items, weight } = bestList(scope);
  if (weight) found.push({ at: parent, read: { rows: items.map(fieldsOfItem), weight, declared: 0 } });
  const list = scope.parentElement?.closest("ul, ol, [role=list]");
  if (!found.length) return list ? rowsAt(list) : null;
  return found.reduce((best, one) => (one.read.weight > best.read.weight ? one : best));
}

/** @param {number | null} id */
export function readRows(id) {
  const found = rowsAt(id === null ? (document.body ?? document.documentElement) : elementOf(id));
  if (!found) return null;
  return {
    ...found.read,
    declared: Math.max(found.read.declared, estimateVirtualRows(found.at, found.read.rows.length)),
  };
}

/**
 * An estimate of a virtualized list's total rows, or 0 for any other list.
 * @param {Element} list @param {number} drawn
 */
function estimateVirtualRows(list, drawn) {
  const scroller = selfAndAncestors(list).find((one) => isScrollable(one, getComputedStyle(one)));
  if (!scroller || drawn > 300) return 0;
  const range = new Range();
  const texts = document.createTreeWalker(scroller, NodeFilter.SHOW_TEXT);
  let [top, bottom] = [Infinity, -Infinity];
  while (texts.nextNode()) {
    range.selectNode(texts.currentNode);
    const box = range.getBoundingClientRect();
    if (box.height) [top, bottom] = [Math.min(top, box.top), Math.max(bottom, box.bottom)];
  }
  const share = (bottom - top) / scroller.scrollHeight;
  return share > 0 && share < 0.5 ? Math.round(drawn / share) : 0;
}

/**
 * A locator for the table or list itself, where the element may be just one of its cells.
 * @param {number} id
 */
export function stableListLocator(id) {
  return stableLocator(rowsAt(elementOf(id))?.at ?? elementOf(id));
}

/** The link or button for the next page: by `rel`, by its words, or by the number after the present one. */
export function nextPageControl() {
  const controls = [...knownControls].filter(
    ([element]) => !element.closest(TABLES) || element.closest("tfoot"),
  );
  const named = (/** @type {(name: string) => boolean} */ test) =>
    controls.find(
      ([element, { line }]) => test(line.name ?? "") || test(element.parentElement?.title ?? ""),
    )?.[0];
  const marked = queryDeep(
    "[aria-current]:not([aria-current=false]), [class*=current], [class*=active], [class*=this-page]",
  );
  const present = marked.map((one) => normalizeSpace(one.textContent)).find((text) => /^\d+$/.test(text));
  const found =
    controls.find(([element]) => matchesSelector(element, "[rel~=next]"))?.[0] ??
    named((name) => NEXT_WORDS.test(name)) ??
    (present && named((name) => name.replace(/^page /i, "") === String(Number(present) + 1)));
  return found ? elementInfo(found) : null;
}

/** Whether a pager's control is disabled, so there is no further page. @param {number} id */
export function isPagerDisabled(id) {
  const element = elementOf(id);
  return (
    isDisabled(element) ||
    selfAndAncestors(element)
      .slice(0, 2)
      .some((one) => /(^|[-_ ])disabled\b/.test(one.getAttribute("class") ?? ""))
  );
}
