// Which row, card or form a control belongs to, and whether a row still shows the same record.
import { normalizeSpace, truncate } from "./dom.js";
import { fieldValue } from "./states.js";

/**
 * @typedef {import("./model.js").Box} Box
 * @typedef {import("./model.js").Control} Control
 * @typedef {import("./model.js").Piece} Piece
 *
 * `keys` are the texts unique to a row in its list, the best first. `around` sums up its neighbours.
 * A row with no keys is identified by its `addresses`.
 * @typedef {{text: string, keys: string[], around: string, tag: string, addresses: string}} RowInfo
 * @typedef {{box: Box, facts: RowInfo, texts: string[], earlier: string[], counts: Map<string, number>}} Row
 */

const TEXTS_PER_ROW = 16;
const ROW_TAGS = ["data-id", "data-key", "data-row-key", "data-row-id"];

/**
 * Each edited field's earlier values, so that typing does not make its row look new.
 * @type {WeakMap<EventTarget, {now: string, before: string[]}>}
 */
const edits = new WeakMap();

/** Call before and after seedb changes a field. @param {Element} field @param {boolean} after */
export function noteEdit(field, after) {
  const value = (fieldValue(field) ?? "").slice(0, 200);
  const known = edits.get(field);
  const before = known && (after || known.now === value) ? [...known.before.slice(-8), known.now] : [];
  edits.set(field, { now: value, before });
}

/** @param {string} text */
export function withoutDigits(text) {
  return text.replace(/\d+/g, "#");
}

/**
 * The row of each control that has one. Without table or list markup, controls of one name make rows:
 * each owns the largest element that holds no other of them.
 * @param {Control[]} controls @param {Piece[]} pieces
 */
export function rowsOf(controls, pieces) {
  /** @type {Map<Control, Box>} */
  const boxes = new Map();
  /** @type {Map<unknown, Set<Box>>} */
  const lists = new Map();
  /** @param {Control} control @param {Box} box @param {unknown} list */
  const assign = (control, box, list) => {
    boxes.set(control, box);
    if (!lists.get(list)?.add(box)) lists.set(list, new Set([box]));
  };
  const namesakes = Map.groupBy(controls, ({ line }) => `${line.role} ${withoutDigits(line.name ?? "")}`);
  for (const group of namesakes.values()) {
    const owned = group.map((_, index) => (group.length > 1 ? ownedBox(group, index) : null));
    group.forEach((control, index) => {
      const { row } = control.box;
      const box = owned[index];
      const isTwin = (/** @type {Box | null | undefined} */ other) => box && other && areSimilar(box, other);
      const isInner = box && (!row || box.first > row.first);
      if (isInner && (isTwin(owned[index - 1]) || isTwin(owned[index + 1]))) assign(control, box, group);
      else if (row) assign(control, row, row.parent);
    });
  }
  /** @type {Map<Box, Row>} */
  const rows = new Map();
  for (const list of lists.values())
    for (const row of describeRows([...list], pieces)) rows.set(row.box, row);
  return new Map([...boxes].map(([control, box]) => [control, /** @type {Row} */ (rows.get(box))]));
}

/** @param {Control[]} group @param {number} index @returns {Box} */
function ownedBox(group, index) {
  const previous = group[index - 1]?.box;
  const next = group[index + 1]?.box;
  let box = group[index].box;
  while (
    box.parent &&
    box.parent.first > (previous?.first ?? 0) &&
    box.parent.last < (next?.first ?? Infinity)
  ) {
    box = box.parent;
  }
  // In a flat list of text and controls, each control owns the text since the one before it.
  return box === group[index].box
    ? { ...box, from: Math.max(previous?.to ?? 0, box.parent?.from ?? 0) }
    : box;
}

/** @param {Box} one @param {Box} other */
function areSimilar(one, other) {
  if (one.element.localName !== other.element.localName) return false;
  return one.parent === other.parent || one.element.classList[0] === other.element.classList[0];
}

/** @param {Box[]} list @param {Piece[]} pieces @returns {Row[]} */
function describeRows(list, pieces) {
  list.sort((one, other) => one.first - other.first);
  const held = list.map((box) => pieces.slice(box.from, Math.min(box.to, box.from + TEXTS_PER_ROW)));
  const texts = held.map((row) => [...new Set(row.map((piece) => piece.text))]);
  const joined = texts.map((row) => row.join("\n"));
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const row of texts) for (const text of row) counts.set(text, (counts.get(text) ?? 0) + 1);
  return list.map((box, index) => {
    const own = texts[index].filter((text) => counts.get(text) === 1 && !/\bago$|前$/.test(text));
    // Bare numbers are often positions, prices or counts, so they are keys only if there are no words.
    const words = own.filter((text) => /\p{L}|\d{5}/u.test(text));
    const around = list.length > 1 ? `${list.length}\0${joined[index - 1]}\0${joined[index + 1]}` : "";
    const tag = ROW_TAGS.map((name) => box.element.getAttribute(name) ?? "").join("");
    const earlier = held[index].flatMap(({ field, text }) => {
      const edit = field && edits.get(field);
      return edit?.now === text ? edit.before : [];
    });
    const addresses = own.length ? "" : urlsIn(box.element);
    const facts = { text: joined[index], keys: words.length ? words : own, around, tag, addresses };
    return { box, facts, texts: texts[index], earlier, counts };
  });
}

/** The URLs of a row's first image and first link. @param {Element} row */
export function urlsIn(row) {
  const picture = row.querySelector("img[src]:not(button *)")?.getAttribute("src") ?? "";
  return `${picture.length} ${picture.slice(-200)} ${row.querySelector("a[href]")?.getAttribute("href")}`;
}

/**
 * Whether the row shows the record that it showed when `old` was noted.
 * @param {RowInfo} old @param {Row} row
 */
export function isSameRecord(old, row) {
  const { facts, texts, earlier, counts } = row;
  if (old.tag !== facts.tag) return false;
  if (!old.keys.length && !facts.keys.length && old.addresses !== facts.addresses) return false;
  if (old.text === facts.text) return true;
  const has = (/** @type {string} */ text) => texts.includes(text) || earlier.includes(text);
  const undisturbed = old.around !== "" && old.around === facts.around;
  if (!old.keys.length)
    return undisturbed || earlier.length > 0 || old.text.split("\n").every((text) => !text || has(text));
  const missing = old.keys.filter((key) => !has(key));
  if (!undisturbed) {
    const moved = missing.some((key) => counts.has(key));
    return !moved && has(old.keys[0]) && missing.length * 2 < old.keys.length;
  }
  // Only this row changed. Its digits may differ ("Kettle × 2") unless they alone identify it ("Order 17").
  const lead = withoutDigits(old.keys[0]);
  const alike = [...counts.keys()].filter((text) => withoutDigits(text) === lead);
  return (
    has(old.keys[0]) ||
    (alike.length === 1 && has(alike[0])) ||
    texts.some((text) => text.startsWith(`${old.keys[0]} `))
  );
}

/** The plain text around a control that has no row. @param {Box} box @param {Piece[]} pieces */
export function textAround(box, pieces) {
  for (let above = box.parent; above; above = above.parent) {
    const whole = above.element === document.body || above.element.localName === "main";
    const from = Math.max(above.from, box.from - 12);
    const near = pieces.slice(from, whole ? box.from : Math.min(above.to, box.to + 12));
    const texts = near.filter((piece) => piece.plain).map((piece) => piece.text);
    if (texts.length || whole) return whole ? texts.slice(-1) : texts;
  }
  return [];
}

/**
 * A short description of where a control is.
 * @param {Control} control @param {Row | undefined} row @param {Piece[]} pieces
 */
export function placeOf(control, row, pieces) {
  const name = control.line.name;
  const words = row
    ? [...row.facts.keys, ...row.texts]
    : [...textAround(control.box, pieces), control.heading];
  const text = truncate(
    normalizeSpace(words.find((word) => word !== name && /[\p{L}\p{N}]/u.test(word))),
    50,
  );
  return text && `${row ? "row " : ""}"${text}"`;
}
