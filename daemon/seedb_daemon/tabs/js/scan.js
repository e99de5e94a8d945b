// One pass through a table, list or editor. The daemon says where to scroll, and joins what is drawn there.

import { allRoots, queryDeep, selfAndAncestors } from "./dom.js";
import { EditorLines } from "./editor_lines.js";
import { commandError } from "./errors.js";
import { elementOf } from "./identity.js";
import { partialEditorAt, partialListWithin, wholeHtml } from "./partial.js";
import { addCompanions, PlainGrid } from "./plain_grids.js";
import { RepeatedList } from "./repeated_lists.js";
import { emptySpace, kindOf, sourceAt, undrawnFactor } from "./row_sources.js";
import { BoxScroller, reveal, scrollerOf, WheelScroller } from "./scrollers.js";
import { Grid, isDrawn, mainParent, TABLES, tableAround } from "./tables.js";
import { nextFrame } from "./wait.js";

/**
 * @typedef {{cells: number, spans: number, characters: number}} Limits
 * `placeOf` gives a cell's column from where it is, in a grid that draws only the columns in sight.
 * @typedef {{limits: Limits, placeOf?: (cell: Element) => number}} Layout
 * @typedef {{parts: Element[], cells: Record<string, string>, index?: number, url?: string,
 *   divider?: boolean}} Row
 * @typedef {{rows: Row[], columns?: Record<number, string>, numbered?: boolean, headings?: number}} Sheet
 * @typedef {import("./row_sources.js").Source} Source
 */

// A grid whose values never stop changing is read after this long.
const RESTLESS_MS = 250;
const LATE_COLUMNS_MS = 700;
const SAME_COLUMN_PX = 8;

class Scan {
  /** @param {Source} source @param {Limits} limits */
  constructor(source, limits) {
    this.source = source;
    this.kind = kindOf(source);
    this.ancestors = selfAndAncestors(source.root);
    /** @type {{changes: number, elements: Element[]} | null} */
    this.latest = null;
    /** @type {Layout} */
    this.layout = { limits };
    /** @type {BoxScroller | WheelScroller | null} */
    this.down = null;
    /** @type {BoxScroller | null} */
    this.across = null;
    /** @type {BoxScroller[]} */
    this.outer = [];
    this.isSparse = false;
    this.isWide = false;
    this.changes = 0;
    this.observer = new MutationObserver(() => this.changes++);
    // What the daemon was last sent: the count of changes, and the top of the first row.
    this.sent = "";
    this.settle = this.settle.bind(this);
  }

  async open() {
    const { source } = this;
    const rows = this.drawn();
    const parent = mainParent(rows) ?? source.root;
    const { scroller, clip } = scrollerOf(parent, false);
    this.down = scroller;
    this.isSparse = undrawnFactor(source, rows) > 1;
    this.observe();
    if (clip && rows.length && (this.isSparse || hidesRows(source, rows, clip))) await this.tryWheel(clip);
    if (this.down && this.down.element !== document.scrollingElement) this.outer = reveal(this.down.element);
    if (this.outer.length) await this.settle();
    if (source instanceof RepeatedList && this.isSparse) source.takesAll = true;
    if (source instanceof Grid && !(source instanceof PlainGrid) && this.isSparse) addCompanions(source);
    if (source instanceof Grid || (source instanceof RepeatedList && this.isSparse)) {
      this.across = scrollerOf(parent, true).scroller;
      if (this.across) await this.probeColumns(this.across);
    }
    const declared = Number(source.root.ariaColCount);
    return {
      sparse: this.isSparse,
      wide: this.isWide,
      scrolls: Boolean(this.down),
      columns: Math.max(declared, 0) || 0,
    };
  }

  observe() {
    const { root } = this.source;
    const tree = root.getRootNode();
    const widget = tree instanceof ShadowRoot ? tree.host : (root.parentElement ?? root);
    const attributeFilter = ["style", "aria-rowindex", "aria-busy", "hidden"];
    for (const scope of allRoots(widget))
      this.observer.observe(scope, { subtree: true, childList: true, characterData: true, attributeFilter });
  }

  /** Resolves once a frame has passed with no change. A scroll event takes one frame to be sent. */
  async settle() {
    const deadline = performance.now() + RESTLESS_MS;
    await nextFrame();
    for (let seen = -1; seen !== this.changes && performance.now() < deadline; await nextFrame())
      seen = this.changes;
  }

  /** @param {Element} clip */
  async tryWheel(clip) {
    const box = new BoxScroller(clip, false);
    const wheel = new WheelScroller(clip, () => this.source.rows());
    if (!(await wheel.probe(this.settle))) return;
    // Where the handler only scrolls a box, doing that directly is exact.
    await wheel.turn(20, this.settle);
    const moved = [box, this.down].find((one) => one instanceof BoxScroller && one.offset !== one.original);
    this.down = moved ?? (box.original ? box : wheel);
    this.isSparse ||= this.down === wheel;
  }

  /** Finds out whether other cells are drawn at the far side, and how to tell their columns then.
   * @param {BoxScroller} across */
  async probeColumns(across) {
    const look = () => {
      const grid = this.source instanceof RepeatedList ? new PlainGrid(this.source, undefined) : this.source;
      const rows = grid instanceof Grid ? grid.joinedRows(grid.allRows().slice(0, 400)) : [];
      const cells = rows.find((row) => !row.heads)?.cells ?? [];
      const seen = cells.map((cell) => ({
        left: Math.round(cell.getBoundingClientRect().left),
        text: cell.textContent,
      }));
      const texts = rows
        .slice(0, 3)
        .map((row) => row.cells.map((cell) => cell.ariaColIndex ?? cell.textContent));
      return { grid, seen, texts: JSON.stringify(texts) };
    };
    const visit = async (/** @type {number} */ position) => {
      const before = look();
      const moves = Math.abs(position - across.position) >= 1;
      await across.moveTo(position, this.settle);
      const lacksColumns = Number(this.source.root.ariaColCount) > before.seen.length;
      const deadline = performance.now() + (lacksColumns && moves ? LATE_COLUMNS_MS : 0);
      while (performance.now() < deadline && look().texts === before.texts) await nextFrame();
      return look();
    };
    const [first, last] = [await visit(0), await visit(across.range)];
    this.isWide = first.texts !== last.texts;
    await (this.isWide ? visit(0) : across.moveTo(0, this.settle));
    if (!this.isWide) return;
    this.source = first.grid;
    const pinned = first.seen.filter((one) =>
      last.seen.some(({ left, text }) => left === one.left && text === one.text),
    );
    /** @type {number[]} */
    const places = [];
    this.layout.placeOf = (cell) => {
      const { left } = cell.getBoundingClientRect();
      const stays = pinned.some((one) => Math.abs(one.left - left) < 2);
      const isAtFarSide = left > across.box.left + across.box.width / 2;
      const place = Math.round(left + (!stays ? across.position : isAtFarSide ? across.range : 0));
      const known = places.find((other) => Math.abs(other - place) < SAME_COLUMN_PX);
      if (known === undefined) places.push(place);
      return known ?? place;
    };
  }

  /** What is drawn now, as JSON text. `rows` is null if they are as last time. */
  window() {
    const { down, across } = this;
    const { source } = this;
    const elements = this.drawn();
    const parent = mainParent(elements);
    const origin = down ? down.box.top - down.position : 0;
    const space = parent && down instanceof BoxScroller ? emptySpace(source, parent, down) : null;
    const view = {
      y: down?.position ?? 0,
      max_y: down?.range ?? 0,
      height: down?.box.height ?? innerHeight,
      x: across?.position ?? 0,
      max_x: this.isWide ? across?.range : 0,
      width: across?.box.width ?? 0,
      above: space?.above ?? 0,
      below: space?.below ?? 0,
      total: source.total,
    };
    const state = `${this.changes} ${Math.round((elements[0]?.getBoundingClientRect().top ?? 0) - origin)}`;
    if (state === this.sent && !this.isSparse && !this.isWide) return JSON.stringify({ ...view, rows: null });
    this.sent = state;
    const sheet = source.read(this.layout);
    const rows = sheet.rows.map(({ parts, ...row }) => {
      const { top, bottom } = (
        parts.find((part) => part.parentElement === parent) ?? parts[0]
      ).getBoundingClientRect();
      const pinned = this.isSparse && parts.every((part) => this.isPinned(part, parent));
      const busy = parts.some((part) => part.ariaBusy === "true");
      return {
        ...row,
        ...(bottom > top && { top: top - origin, bottom: bottom - origin }),
        pinned: pinned || undefined,
        busy: busy || undefined,
      };
    });
    return JSON.stringify({ ...view, ...sheet, rows });
  }

  /** Some lists are made anew at each scroll, in the same place. */
  findAgain() {
    const { source } = this;
    const scope = this.ancestors.find((above) => above.isConnected);
    const found = scope && !(source instanceof EditorLines) && sourceAt(scope, this.kind)?.source;
    if (!found) throw commandError("STALE_REF", "the list left the page while it was read", "try again");
    source.root = found.root;
    if (source instanceof PlainGrid) source.list.root = found.root;
    this.observe();
    this.changes++;
  }

  /** The row elements, which are looked up again only after a change. */
  drawn() {
    if (!this.source.root.isConnected) this.findAgain();
    if (this.latest?.changes !== this.changes || this.isSparse)
      this.latest = { changes: this.changes, elements: this.source.rows() };
    return this.latest.elements;
  }

  /** Whether a row stays where it is while the others scroll. @param {Element} row @param {Element | null} parent */
  isPinned(row, parent) {
    const sticks = (/** @type {Element} */ one) => {
      const { position, top, bottom } = getComputedStyle(one);
      return position === "sticky" && (top !== "auto" || bottom !== "auto");
    };
    if (row.parentElement === parent) return sticks(row) || sticks(row.lastElementChild ?? row);
    const own = selfAndAncestors(row);
    const scroller = this.down?.element;
    const isOutside = scroller?.contains(parent) && !own.includes(scroller);
    return Boolean(isOutside) || own.some((one) => !one.contains(parent) && sticks(one));
  }

  async close() {
    for (const scroller of [this.across, this.down, ...this.outer]) await scroller?.restore(this.settle);
    if (!this.source.root.isConnected) this.findAgain();
  }
}

/** Whether the box may be cutting off rows. An editor draws only what fits, so there it cannot be seen.
 * @param {Source} source @param {Element[]} rows @param {Element} clip */
function hidesRows(source, rows, clip) {
  if (source instanceof EditorLines) return true;
  const box = clip.getBoundingClientRect();
  return rows.some((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return top < box.top - 2 || bottom > box.bottom + 2;
  });
}

/** @type {Source | null} */
let chosen = null;
/** @type {Scan | null} */
let scan = null;

/** Chooses a table or list for the next scan, and returns its kind and its weight among others, or null.
 * @param {number | null} id @param {string | null} kind Only one of this kind. */
export function chooseRows(id, kind) {
  const found = sourceAt(id === null ? (document.body ?? document.documentElement) : elementOf(id), kind);
  chosen = found?.source ?? null;
  return found && { weight: found.weight, kind: kindOf(found.source) };
}

/** Chooses the lines of an editor that draws only some. False if there is none. @param {number} id */
export function chooseEditor(id) {
  chosen = partialEditorAt(elementOf(id));
  return chosen !== null;
}

/** Chooses, as text, a table or a list that is drawn in part. False if there is none. @param {number} id */
export function choosePartialList(id) {
  const element = elementOf(id);
  const tables = element.matches(TABLES) ? [element] : queryDeep(TABLES, element);
  const grids = new Set(tables.map(tableAround).filter((table) => table && isDrawn(table)));
  const [grid] = grids;
  chosen = grid && grids.size === 1 ? new Grid(grid) : partialListWithin(element);
  if (chosen instanceof RepeatedList) chosen.asText = true;
  return chosen !== null;
}

/** Has `read` write this in place of what was scanned last. @param {string} html */
export function setScannedHtml(html) {
  if (chosen) wholeHtml.set(chosen.root.closest("canvas")?.parentElement ?? chosen.root, html);
}

/** @param {Limits} limits */
export function openScan(limits) {
  if (!chosen) throw commandError("STALE_REF", "the list left the page", "try again");
  scan = new Scan(chosen, limits);
  return scan.open();
}

/** Scrolls to each position that is given, and returns what is drawn then.
 * @param {number | null} x @param {number | null} y @param {number} waitMs How long to wait for a change first. */
export async function scanAt(x, y, waitMs) {
  const now = /** @type {Scan} */ (scan);
  const [seen, deadline] = [now.changes, performance.now() + waitMs];
  while (now.changes === seen && performance.now() < deadline) await nextFrame();
  if (waitMs) await now.settle();
  if (x !== null) await now.across?.moveTo(x, now.settle);
  if (y !== null) await now.down?.moveTo(y, now.settle);
  return now.window();
}

/** The rows that are drawn now, as JSON text, without scrolling. @param {Limits} limits */
export function drawnRows(limits) {
  return chosen && new Scan(chosen, limits).window();
}

/** Puts every scroll position back. */
export async function closeScan() {
  const done = scan;
  scan = null;
  await done?.close().finally(() => done.observer.disconnect());
  chosen = done?.source ?? null;
}
