// Finds the table or list that a command means, and tells how much of it is not drawn.

import { queryDeep, selfAndAncestors } from "./dom.js";
import { elementOf } from "./identity.js";
import { headerAbove, PlainGrid } from "./plain_grids.js";
import { childElements, listsIn, RepeatedList } from "./repeated_lists.js";
import { BoxScroller, scrollerOf } from "./scrollers.js";
import { stableLocator } from "./stable_locator.js";
import { Grid, isDrawn, isSpacer, mainParent, TABLES, tableAround } from "./tables.js";

/**
 * @typedef {Grid | RepeatedList | import("./editor_lines.js").EditorLines} Source
 * @typedef {{source: Source, weight: number}} Candidate
 */

const FILLERS = "img, svg, iframe, video, input, slot, br, td + td, [role$=cell] + *";
const HEADER_WEIGHT = 2000;
// Of the lists on a page, this many of the heaviest are checked for undrawn rows.
const MEASURED = 20;

/** The boxes of the children that show something, from the top down. @param {Element} parent */
function drawnBoxes(parent) {
  return childElements(parent)
    .filter((child) => child.textContent.trim() || child.matches(FILLERS) || child.querySelector(FILLERS))
    .filter((child) => !isSpacer(child))
    .map((child) => child.getBoundingClientRect())
    .filter((box) => box.height)
    .sort((one, other) => one.top - other.top);
}

/** The space that an element takes by itself: for its children and padding, or by a height set on it.
 * @param {Element} element */
function ownExtent(element) {
  if (/height: *[\d.e+]+px/.test(element.getAttribute("style") ?? "")) return element.getBoundingClientRect();
  const { paddingBottom } = getComputedStyle(element);
  const { top } = element.getBoundingClientRect();
  const end = element.lastElementChild?.getBoundingClientRect().bottom ?? top;
  return { top, bottom: end + Number.parseFloat(paddingBottom) };
}

/**
 * The empty space above, among and below the rows, inside the boxes that hold nothing else. A list that
 * draws only a part keeps such space for the rest.
 * @param {Source} source @param {Element} parent Of the rows. @param {BoxScroller} scroller
 */
export function emptySpace(source, parent, scroller) {
  const boxes = drawnBoxes(parent);
  if (!boxes.length) return { above: 0, among: 0, below: 0, drawn: 0 };
  let [top, bottom, among] = [boxes[0].top, boxes[0].bottom, 0];
  for (const box of boxes) {
    if (box.top - bottom > scroller.box.height) among += box.top - bottom;
    bottom = Math.max(bottom, box.bottom);
  }
  const space = spaceKept(source, parent, scroller, { top, bottom });
  const [above, below] = [Math.max(0, top - space.top), Math.max(0, space.bottom - bottom)];
  return { above, among, below, drawn: bottom - top - among };
}

/** @typedef {{top: number, bottom: number}} Extent */

/** @param {Source} source @param {Element} parent @param {BoxScroller} scroller @param {Extent} drawn
 * @returns {Extent} */
function spaceKept(source, parent, scroller, drawn) {
  const start = scroller.box.top - scroller.position;
  const whole = { top: start, bottom: start + scroller.element.scrollHeight };
  const chain = selfAndAncestors(parent);
  if (!chain.includes(scroller.element)) return whole;
  let space = drawn;
  // The top of the boxes passed so far. Text above the list, inside one of them, is no empty space.
  let passed = drawn.top;
  for (const [depth, above] of chain.entries()) {
    if (above === document.body || above === document.documentElement) break;
    const others = (depth ? childElements(above) : [])
      .filter((one) => one !== chain[depth - 1] && one.textContent.trim())
      .map((one) => one.getBoundingClientRect());
    const isBeside = others.some((box) => box.top < drawn.bottom && box.bottom >= space.bottom - 1);
    // What stands beside a list may be what stretches it.
    if (isBeside && !source.root.contains(above)) {
      const inner = chain
        .slice(0, depth)
        .filter((one, at) => !at || /px/.test(one.getAttribute("style") ?? ""));
      return { top: space.top, bottom: Math.max(drawn.bottom, ...inner.map((one) => ownExtent(one).bottom)) };
    }
    if (others.some((box) => box.height && box.top >= drawn.bottom - 1)) break;
    const box = above === scroller.element ? whole : above.getBoundingClientRect();
    const top = others.length ? space.top : space.top - Math.max(0, passed - box.top);
    if (box.bottom > box.top) passed = Math.min(passed, box.top);
    space = { top, bottom: Math.max(space.bottom, box.bottom) };
    if (above === scroller.element) break;
  }
  return space;
}

/** How many times larger than its drawn part a list seems to be; 1 if it is all there.
 * @param {Source} source @param {Element[]} rows */
export function undrawnFactor(source, rows = source.rows()) {
  const parent = mainParent(rows);
  if (!parent) return 1;
  const { total } = source;
  if (total > rows.length + 1) return total / rows.length;
  const { scroller: nearest, clip } = scrollerOf(parent, false);
  const scroller = clip && clip.scrollHeight > 2 * clip.clientHeight ? new BoxScroller(clip, false) : nearest;
  if (!scroller) return 1;
  const { above, among, below, drawn } = emptySpace(source, parent, scroller);
  const empty = above + among + below;
  // One section of something longer, such as a page of a document, may simply end early.
  const isSection = empty + drawn < scroller.element.scrollHeight / 2;
  return drawn && empty > scroller.box.height * (isSection ? 2 : 0.5) ? (empty + drawn) / drawn : 1;
}

/** @param {Element} table @returns {Candidate} */
function weighed(table) {
  const source = new Grid(table);
  const rows = source.allRows();
  const hasHeader = source.headingsOf(source.joinedRows(rows.slice(0, 5))).length > 0;
  const size =
    table.getRootNode() === document
      ? table
      : rows[0] && /** @type {ShadowRoot} */ (table.getRootNode()).host;
  const weight = (hasHeader ? HEADER_WEIGHT : 0) + 3 * (size?.textContent.replace(/\s+/g, " ").length ?? 0);
  const isLayout = !hasHeader && table.querySelector("td table");
  return { source, weight: isLayout ? 0 : weight };
}

/** What stays the same from one page of a list to the next. @param {Source} source */
export function kindOf(source) {
  if (!(source instanceof RepeatedList || source instanceof PlainGrid)) return "table";
  const around = selfAndAncestors(source.root).slice(0, 2);
  return around.map((one) => `${one.localName}.${one.classList[0] ?? ""}`).join(" ");
}

/** The table or list that an element is, holds or lies in.
 * @param {Element} scope @param {string | null} kind Only one of this kind.
 * @param {boolean} isKnown It is known to be a list, so one item will do, and so will paragraphs. @returns {Candidate | null} */
export function sourceAt(scope, kind = null, isKnown = kind !== null) {
  if (scope.matches(TABLES)) return weighed(tableAround(scope) ?? scope);
  const tables = queryDeep(TABLES, scope).filter((table) => tableAround(table) === table && isDrawn(table));
  const around = tableAround(scope);
  if (!tables.length && around && !scope.matches("ul, ol")) return weighed(around);
  const grids = tables.map(weighed);
  const isInGrid = (/** @type {Candidate} */ { source }) =>
    grids.some(
      (grid) =>
        grid.weight &&
        grid.source.root.contains(source.root) &&
        source.root.querySelector("[role=row], [role$=cell], [role=columnheader]"),
    );
  const lists = listsIn(scope, isKnown).filter(
    (list) => !isInGrid(list) && !isForScreenReaders(list.source.root),
  );
  const byWeight = (/** @type {Candidate} */ one, /** @type {Candidate} */ other) =>
    other.weight - one.weight;
  const found = [...grids, ...lists].filter(({ source }) => !kind || kindOf(source) === kind);
  if (!found.length) {
    const list = scope.parentElement?.closest("ul, ol, [role=list]");
    return list ? sourceAt(list, kind) : null;
  }
  if (found.length === 1 && grids.includes(found[0])) return found[0];
  const empty = grids.filter((grid) => grid.weight && !grid.source.root.querySelector("td, [role$=cell]"));
  for (const candidate of found.sort(byWeight).slice(0, MEASURED)) {
    const { source } = candidate;
    const factor = undrawnFactor(source);
    candidate.weight *= Math.min(factor, 100);
    if (!(source instanceof RepeatedList)) continue;
    source.takesAll = factor > 1;
    // Plain rows under a header are a table, also where the header is a table with no rows of its own.
    const header = (factor > 1 || empty.length) && headerAbove(source.root, source.rows()[0]);
    if (header && (factor > 1 || empty.some((grid) => grid.source.root.contains(header)))) {
      candidate.source = new PlainGrid(source, header);
      candidate.weight = 3 * candidate.weight + 2 * HEADER_WEIGHT;
    }
  }
  return found.sort(byWeight)[0];
}

/** Whether it lies in a box of one pixel, as announcements do. @param {Element} element */
function isForScreenReaders(element) {
  return selfAndAncestors(element)
    .slice(0, 4)
    .some((above) => above.clientWidth === 1 && getComputedStyle(above).overflow !== "visible");
}

/** A locator for the table or list itself, where the element may be just one of its cells.
 * @param {number} id */
export function stableListLocator(id) {
  return stableLocator(sourceAt(elementOf(id))?.source.root ?? elementOf(id));
}
