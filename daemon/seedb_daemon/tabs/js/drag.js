// Where a drag should end, whether the page takes a drop there, and where the dragged item ended up.

import { samplePoints } from "./click_points.js";
import { boxesOf, flatParent, truncate } from "./dom.js";
import { lastClickPoint } from "./hit_test.js";
import { elementOf } from "./identity.js";
import { arePeers, itemAround, itemsBeside, sharesRow, signatureOf, tracker } from "./list_items.js";

/** @typedef {import("./click_points.js").Point} Point */

/** @type {Event | null} */
let lastDragOver = null;
let dragWatch = new AbortController();

export function watchDrags() {
  dragWatch.abort();
  dragWatch = new AbortController();
  lastDragOver = null;
  const note = (/** @type {Event} */ event) => {
    lastDragOver = event;
  };
  addEventListener("dragover", note, { capture: true, signal: dragWatch.signal });
}

/** Whether the page would accept a drop: it cancelled the latest dragover, or the target is editable. */
export function acceptsDrop() {
  const target = lastDragOver?.target;
  return (
    Boolean(lastDragOver?.defaultPrevented) ||
    (target instanceof HTMLElement && target.matches(":read-write"))
  );
}

/** Scrolls to the element only if its middle is out of sight. Near an edge, a page would scroll on by itself.
 * @param {Element} element */
function reveal(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const shown = samplePoints(element).next().value;
  if (!shown || Math.hypot(shown.x - x - width / 2, shown.y - y - height / 2) > 2)
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

/** A drop on the middle of an element. */
class DropOn {
  /** @param {Element} goal @param {Element | null} source */
  constructor(goal, source) {
    this.goal = goal;
    // An item of a sortable list makes way, and the drop belongs where it was.
    this.makesWay = Boolean(source && arePeers(goal, source));
    /** @type {Point | null} */
    this.last = null;
  }

  point() {
    if (this.last) {
      const { x, y } = this.last;
      const isThere = boxesOf(this.goal).some(
        (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
      );
      if (isThere || this.makesWay || !this.goal.isConnected) return this.last;
    }
    reveal(this.goal);
    this.last = samplePoints(this.goal).next().value ?? null;
    return this.last;
  }
}

/**
 * A drop before or after an item. Lists either draw a marker by the half of the item that the pointer is in,
 * or move their items aside to open a gap. So the aim is that half until a gap opens on the right side, and
 * then the gap.
 */
class DropBeside {
  /** @param {Element} goal @param {Element | null} source @param {boolean} after */
  constructor(goal, source, after) {
    const item = itemAround(goal, source);
    const dragged = source && itemAround(source, goal);
    const list = itemsBeside(item);
    this.after = after;
    this.findItem = tracker(item);
    this.findDragged = dragged && tracker(dragged);
    this.signatures = list.map(signatureOf);
    this.comesEarlier = Boolean(dragged && list.slice(0, list.indexOf(item)).includes(dragged));
    const sample = list.length > 1 || !dragged ? list : itemsBeside(dragged);
    const boxes = sample.slice(0, 2).map((one) => one.getBoundingClientRect());
    this.isRow = boxes.length > 1 && sharesRow(boxes[0], boxes[1]);
    this.forward = this.isRow && boxes[0].x > boxes[1].x ? -1 : 1;
    this.sharesList = Boolean(dragged && list.includes(dragged));
    this.grip = dragged ? gripOn(dragged) : { x: 0, y: 0 };
    this.gap = this.sizeOf(dragged ?? item);
    this.start = offsetOf(item);
    this.others = list.filter((one) => one !== dragged).map((one) => ({ one, start: offsetOf(one) }));
    // In its own list, the dragged item has to get past this one, unless it passes the goal itself.
    const lastPassed =
      this.sharesList && this.comesEarlier !== after && list[list.indexOf(item) + (after ? 1 : -1)];
    this.lastPassed = this.others.find(({ one }) => one === lastPassed);
    this.opensGaps = false;
    this.isRevealed = false;
  }

  /** @param {Element} element */
  sizeOf(element) {
    return element.getBoundingClientRect()[this.isRow ? "width" : "height"];
  }

  /** @param {Element} element @param {Point} start */
  hasMoved(element, start) {
    const now = offsetOf(element);
    return element.isConnected && Math.hypot(now.x - start.x, now.y - start.y) > this.gap / 3;
  }

  point() {
    const item = this.findItem();
    if (!item) return null;
    if (!this.isRevealed) reveal(item);
    const moved = this.hasMoved(item, this.start);
    this.opensGaps ||= moved || this.others.some(({ one, start }) => this.hasMoved(one, start));
    const gapIsAfter = this.comesEarlier === moved;
    const fallsShort = this.lastPassed && !this.hasMoved(this.lastPassed.one, this.lastPassed.start);
    // In its own list the gap follows the pointer, and some lists do not give way twice. So it stops short first.
    const inGap =
      gapIsAfter === this.after && (this.isRevealed ? this.opensGaps && !fallsShort : this.sharesList);
    this.isRevealed = true;
    const [box, middle] = [item.getBoundingClientRect(), samplePoints(item).next().value];
    if (!middle) return null;
    const [size, way] = [this.sizeOf(item), this.forward * (this.after ? 1 : -1)];
    const [along, aside] = this.isRow ? [this.grip.x, this.grip.y] : [this.grip.y, this.grip.x];
    const shift = inGap ? (way * (size + this.gap)) / 2 + along : way * Math.max(size * 0.3, size / 2 - 16);
    // Some lists go by how much of an item the dragged one covers, so it is kept in line.
    const room = 0.45 * (this.isRow ? box.height : box.width);
    const drift = Math.max(-room, Math.min(room, aside));
    return this.isRow
      ? { x: box.x + box.width / 2 + shift, y: middle.y + drift }
      : { x: middle.x + drift, y: box.y + box.height / 2 + shift };
  }

  /** Whether the dragged item is beside the goal, with null for unknown, and if not, where it is. */
  outcome() {
    const [item, dragged] = [this.findItem(), this.findDragged?.()];
    if (!item || !dragged) return { placed: null };
    const list = itemsBeside(item);
    const next = list[list.indexOf(item) + (this.after ? 1 : -1)];
    if (next?.contains(dragged)) return { placed: true };
    // A palette keeps its item, and the list gets something made from it.
    if (next && !list.includes(dragged) && list.length > this.signatures.length) {
      const isNew = !this.signatures.includes(signatureOf(next));
      if (isNew || signatureOf(next) === signatureOf(dragged)) return { placed: true };
    }
    const own = itemsBeside(dragged);
    const [before, behind] = [-1, 1].map((step) => own[own.indexOf(dragged) + step]);
    const name = (/** @type {Element} */ one) => JSON.stringify(truncate(signatureOf(one), 40));
    const place = before ? `after ${name(before)}` : behind ? `before ${name(behind)}` : "";
    return { placed: place || list.length > 1 ? false : null, place: place || "in another list" };
  }
}

/** How far from the item's middle the pointer holds it. @param {Element} item @returns {Point} */
function gripOn(item) {
  const [spot, middle] = [lastClickPoint(), samplePoints(item).next().value];
  return spot && middle ? { x: spot.x - middle.x, y: spot.y - middle.y } : { x: 0, y: 0 };
}

/** Its place in its list, whatever has scrolled. @param {Element} item @returns {Point} */
function offsetOf(item) {
  const list = flatParent(item) ?? item;
  const [box, outer] = [item, list].map((one) => one.getBoundingClientRect());
  return { x: box.x - outer.x + list.scrollLeft, y: box.y - outer.y + list.scrollTop };
}

/** @type {DropOn | DropBeside | null} */
let drop = null;

/** Takes note of the page before the drag moves anything.
 * @param {number} id @param {number | null} sourceId Null if it is in another frame.
 * @param {"on" | "before" | "after"} side */
export function planDrop(id, sourceId, side) {
  const [goal, source] = [elementOf(id), sourceId ? elementOf(sourceId) : null];
  drop = side === "on" ? new DropOn(goal, source) : new DropBeside(goal, source, side === "after");
}

/** Where the pointer should be now, or null if the goal is out of sight. The first call may scroll. */
export function dropPoint() {
  return drop?.point() ?? null;
}

export function dropOutcome() {
  return drop instanceof DropBeside ? drop.outcome() : { placed: null };
}
