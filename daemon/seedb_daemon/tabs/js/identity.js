// Gives each control an id that means one thing for the life of the document. The daemon maps ids to refs.
import { clip, fits, lineage, squash } from "./dom.js";
import { refusal } from "./refusal.js";
import { FIELD_ROLES } from "./roles.js";
import { addressesIn, isSameRecord, placeOf, rowsOf, textAround } from "./rows.js";

/**
 * @typedef {import("./model.js").Control} Control
 * @typedef {import("./rows.js").Row} Row
 *
 * `walk` is the last walk that found it; `moved` says it was found on a new element since it was last used.
 * `text` is set for an element that is no control, which is known only by its node and its text.
 * @typedef {{id: number, element: WeakRef<Element>, role: string, name: string, field: string,
 *   row?: import("./rows.js").RowFacts, rowElement?: WeakRef<Element>, signature: string, walk: number,
 *   moved: boolean, text?: string, subject?: Subject}} Identity
 *
 * What a button that is in no row acts on. `question` is the text of its dialog.
 * @typedef {{route: string, heading: string, question: string, worked: boolean}} Subject
 */

const MOST_FORGOTTEN = 20000;
const COUNTS_DOWN = /\d ?(s\b|sec|秒)|\d:\d\d/;
/** @type {Map<number, Identity>} */
const identities = new Map();
/** What each element has stood for, since a list may reuse it. @type {WeakMap<Element, Identity[]>} */
const pasts = new WeakMap();
/** The identity that a role, name and surroundings picked out, if they picked just one. @type {Map<string, Identity>} */
const bySignature = new Map();
let lastId = 0;
let walks = 0;
/** @type {Set<string>} */
let formerNames = new Set();
/** @type {Element | null} */
let actedOn = null;
/** @type {(control: Control) => string} */
let placeFinder = () => "";

/** @param {Control} control */
export function placeOfControl(control) {
  return placeFinder(control);
}

/** Its name may change now, as Follow does to Following. @param {number} id */
export function noteActedOn(id) {
  actedOn = elementOf(id);
}

/** @param {Control[]} controls @param {import("./model.js").Piece[]} pieces */
export function identify(controls, pieces) {
  walks++;
  const rows = rowsOf(controls, pieces);
  placeFinder = (control) => placeOf(control, rows.get(control), pieces);
  const signatures = controls.map((control) => signatureOf(control, rows.get(control), pieces));
  const bearers = tally(signatures);
  const namesakes = tally(controls.map(({ line }) => `${line.role} ${line.name}`));
  const subjects = controls.map((control) => (rows.has(control) ? undefined : subjectOf(control, pieces)));
  const found = controls.map((control, index) => claim(keptBy(control, rows.get(control), subjects[index])));
  controls.forEach((control, index) => {
    const { line, box } = control;
    const row = rows.get(control);
    const signature = bearers.get(signatures[index]) === 1 ? signatures[index] : "";
    const identity = found[index] ?? claim(foundAgain(signature, box.element, row)) ?? begin(box.element);
    if (identity.signature !== signature && bySignature.get(identity.signature) === identity) {
      bySignature.delete(identity.signature);
    }
    if (signature) bySignature.set(signature, identity);
    else bySignature.delete(signatures[index]);
    identity.role = line.role;
    identity.name = line.name ?? "";
    identity.field = fieldKey(control);
    identity.signature = signature;
    identity.row = row?.facts;
    identity.subject = subjects[index];
    if (identity.rowElement?.deref() !== row?.box.element)
      identity.rowElement = row && new WeakRef(row.box.element);
    line.id = identity.id;
    const inTable = box.row?.element.localName === "tr";
    if (!inTable && (namesakes.get(`${line.role} ${line.name}`) ?? 0) > 1)
      line.where = placeOfControl(control);
  });
  formerNames = new Set(controls.map(({ line }) => line.name ?? ""));
  if (identities.size > controls.length + 2 * MOST_FORGOTTEN) forgetOldest();
}

/** @param {string[]} keys */
function tally(keys) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** @param {Identity | undefined} identity */
function claim(identity) {
  if (identity) identity.walk = walks;
  return identity;
}

/** @param {Control} control */
function fieldKey({ line, box }) {
  const choice = line.role === "radio" || line.role === "checkbox";
  return FIELD_ROLES.has(line.role) && !choice ? (box.element.getAttribute("name") ?? box.element.id) : "";
}

/** @param {Control} control @param {Row | undefined} row @param {import("./model.js").Piece[]} pieces */
function signatureOf(control, row, pieces) {
  const { line, box, heading } = control;
  const named = FIELD_ROLES.has(line.role) && line.name;
  const around = row
    ? (row.facts.keys[0] ?? row.facts.text)
    : named
      ? ""
      : textAround(box, pieces).join("\n");
  return `${line.role}\0${line.name}\0${around}\0${row?.facts.keys.length ? "" : heading}\0${routeNow()}`;
}

function routeNow() {
  return location.pathname + (location.hash.includes("/") ? location.hash : "");
}

/** @param {Control} control @param {import("./model.js").Piece[]} pieces @returns {Subject | undefined} */
function subjectOf({ line, box, heading }, pieces) {
  if (line.role !== "button" || box.element.closest("nav, footer, aside, [role=navigation]"))
    return undefined;
  /** @type {import("./model.js").Box | null} */
  let dialog = box;
  while (dialog && !fits(dialog.element, "dialog, [role$=dialog], [aria-modal=true]")) dialog = dialog.parent;
  const texts = dialog ? pieces.slice(dialog.from, Math.min(dialog.to, dialog.from + 8)) : [];
  const question = texts.flatMap((piece) => (piece.plain ? piece.text : [])).join("\n");
  const worked =
    dialog !== null && dialog.element.role !== "alertdialog" && lineage(actedOn).includes(dialog.element);
  return { route: routeNow(), heading, question, worked };
}

/** An app keeps one Delete button for whichever record is open, and one dialog for all its questions.
 * @param {Identity} identity @param {Subject | undefined} now */
function servesAnother({ subject: then, walk }, now) {
  if (!then || !now) return false;
  if (then.route !== now.route && then.heading !== now.heading) return true;
  // A dialog that is being worked, such as a calendar, may say anything. Else it may only add or count down.
  const stayed = walk === walks - 1;
  if (stayed && now.worked) return false;
  const kept = now.question.split("\n");
  const dropped = then.question.split("\n").filter((text) => text && !kept.includes(text));
  return dropped.some((text) => !(stayed && COUNTS_DOWN.test(text)));
}

/** The identity that this very element still has, if any. @param {Control} control @param {Row | undefined} row
 * @param {Subject | undefined} subject */
function keptBy(control, row, subject) {
  const { line, box } = control;
  const name = line.name ?? "";
  const held = (pasts.get(box.element) ?? []).filter((identity) => {
    if (identity.text !== undefined || identity.element.deref() !== box.element) return false;
    if (!identity.row) return !servesAnother(identity, subject);
    if (row) return isSameRecord(identity.row, row);
    // Its peers have gone, so it is in no row now: the element that was its row must still say the same.
    const former = identity.rowElement?.deref();
    if (!identity.row.keys.length) return !former || addressesIn(former) === identity.row.addresses;
    return (former?.textContent ?? "").includes(identity.row.keys[0]);
  });
  const same = held.findLast((identity) => identity.name === name && identity.role === line.role);
  const latest = held.at(-1);
  if (same || !latest) return same;
  const uncounted = (/** @type {string} */ text) => text.replace(/\s*[([（]\d+\+?[)\]）]/g, "");
  const renamedByUs =
    box.element === actedOn && (!formerNames.has(name) || row?.facts.keys.some((key) => key !== name));
  const sameField = latest.field !== "" && latest.field === fieldKey(control);
  return renamedByUs || sameField || uncounted(latest.name) === uncounted(name) ? latest : undefined;
}

/** The identity of a replaced element that only this one can be. @param {string} signature @param {Element} element
 * @param {Row | undefined} row */
function foundAgain(signature, element, row) {
  const identity = bySignature.get(signature);
  if (!identity || identity.walk === walks) return undefined;
  const old = identity.element.deref();
  // One that is only hidden may come back.
  if (old?.isConnected && !old.checkVisibility({ visibilityProperty: true })) return undefined;
  if (identity.row && row && !isSameRecord(identity.row, row)) return undefined;
  identity.moved = true;
  return attach(identity, element);
}

/** @param {Element} element @returns {Identity} */
function begin(element) {
  const blank = { role: "", name: "", field: "", signature: "", moved: false };
  const identity = { ...blank, id: ++lastId, element: new WeakRef(element), walk: walks };
  identities.set(identity.id, identity);
  return attach(identity, element);
}

/** @param {Identity} identity @param {Element} element */
function attach(identity, element) {
  identity.element = new WeakRef(element);
  pasts.set(element, [...(pasts.get(element) ?? []).filter((past) => past !== identity).slice(-4), identity]);
  return identity;
}

function forgetOldest() {
  const gone = [...identities.values()].filter((identity) => identity.walk !== walks);
  for (const identity of gone.slice(0, -MOST_FORGOTTEN)) {
    identities.delete(identity.id);
    if (bySignature.get(identity.signature) === identity) bySignature.delete(identity.signature);
  }
}

/** @param {Element} element */
function markOf(element) {
  return clip(squash(element.textContent), 300);
}

/** An id for any element, such as one that CSS matched. @param {Element} element */
export function idOf(element) {
  const current = (/** @type {Identity} */ past) =>
    past.element.deref() === element &&
    (past.text === undefined ? past.walk === walks : past.text === markOf(element));
  const known = pasts.get(element)?.findLast(current);
  return (known ?? Object.assign(begin(element), { text: markOf(element) })).id;
}

/** The element of an id that the latest walk has vouched for. @param {number} id */
export function elementOf(id) {
  const element = identities.get(id)?.element.deref();
  if (element?.isConnected) return element;
  throw refusal("STALE_REF", "the element left the page during the command", "take a new snapshot");
}

/** The text of its row, to see that the row has not changed since. @param {number} id */
export function rowTextOf(id) {
  return identities.get(id)?.rowElement?.deref()?.textContent ?? "";
}

/**
 * What became of an id by the latest walk.
 * @param {number} id @returns {{fate: "here" | "moved" | "gone" | "reused", was: string}}
 */
export function fateOf(id) {
  const identity = identities.get(id);
  const element = identity?.element.deref();
  const row = identity?.row?.keys[0] ? ` in row "${clip(squash(identity.row.keys[0]), 50)}"` : "";
  const was = identity?.role ? `${identity.role} "${clip(identity.name, 60)}"${row}` : "";
  if (!identity || !element?.isConnected) return { fate: "gone", was };
  if (identity.text !== undefined)
    return { fate: identity.text === markOf(element) ? "here" : "reused", was };
  // Not in the walk, and not replaced there: it is hidden, which the action will say.
  if (identity.walk !== walks) {
    return {
      fate: pasts.get(element)?.some((past) => past.walk >= identity.walk && past !== identity)
        ? "reused"
        : "here",
      was,
    };
  }
  const fate = identity.moved ? "moved" : "here";
  identity.moved = false;
  return { fate, was };
}
