// Gives each control an id that is stable for the life of the document. The daemon maps ids to refs.
import { matchesSelector, normalizeSpace, selfAndAncestors, truncate } from "./dom.js";
import { commandError } from "./errors.js";
import { FIELD_ROLES } from "./roles.js";
import { isSameRecord, placeOf, rowsOf, textAround, urlsIn } from "./rows.js";

/**
 * @typedef {import("./model.js").Control} Control
 * @typedef {import("./rows.js").Row} Row
 *
 * `walk` is the last walk that found it; `moved` says it was found on a new element since it was last used.
 * `text` is set for an element that is not a control. It is identified by its node and its text alone.
 * @typedef {{id: number, element: WeakRef<Element>, role: string, name: string, field: string,
 *   row?: import("./rows.js").RowInfo, rowElement?: WeakRef<Element>, signature: string, walk: number,
 *   moved: boolean, text?: string, subject?: Subject}} Identity
 *
 * The context of a button outside any row. `question` is the text of its dialog, and `worked` is true
 * if seedb last acted inside that dialog.
 * @typedef {{route: string, heading: string, question: string, worked: boolean}} Subject
 */

const MAX_STALE_IDS = 20000;
const COUNTS_DOWN = /\d ?(s\b|sec|秒)|\d:\d\d/;
/** @type {Map<number, Identity>} */
const identities = new Map();
/**
 * The identities that each element has had, since a list may reuse elements.
 * @type {WeakMap<Element, Identity[]>}
 */
const identitiesByElement = new WeakMap();
/** Identities by role, name and surroundings, where these are unique. @type {Map<string, Identity>} */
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

/** Notes the element acted on, whose name may now change, as from Follow to Following. @param {number} id */
export function noteActedOn(id) {
  actedOn = elementOf(id);
}

/** @param {Element} element */
export function wasActedOn(element) {
  return element === actedOn;
}

/** @param {Control[]} controls @param {import("./model.js").Piece[]} pieces */
export function identify(controls, pieces) {
  walks++;
  const rows = rowsOf(controls, pieces);
  placeFinder = (control) => placeOf(control, rows.get(control), pieces);
  const route = location.pathname + (location.hash.includes("/") ? location.hash : "");
  const signatures = controls.map((control) => signatureOf(control, rows.get(control), pieces, route));
  const signatureCounts = countEach(signatures);
  /** @type {Map<string, number> | undefined} */
  let namesakes;
  const subjects = controls.map((control) =>
    rows.has(control) ? undefined : subjectOf(control, pieces, route),
  );
  const found = controls.map((control, index) =>
    claim(existingIdentity(control, rows.get(control), subjects[index])),
  );
  controls.forEach((control, index) => {
    const { line, box } = control;
    const row = rows.get(control);
    const signature = signatureCounts.get(signatures[index]) === 1 ? signatures[index] : "";
    const identity =
      found[index] ?? claim(replacedIdentity(signature, box.element, row)) ?? newIdentity(box.element);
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
    if (box.row?.element.localName === "tr") return;
    namesakes ??= countEach(controls.map(({ line }) => `${line.role} ${line.name}`));
    if ((namesakes.get(`${line.role} ${line.name}`) ?? 0) > 1) line.where = placeOfControl(control);
  });
  formerNames = new Set(controls.map(({ line }) => line.name ?? ""));
  if (identities.size > controls.length + 2 * MAX_STALE_IDS) forgetOldest();
}

/** @param {string[]} keys */
function countEach(keys) {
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

/** @param {Control} control @param {Row | undefined} row @param {import("./model.js").Piece[]} pieces
 * @param {string} route */
function signatureOf(control, row, pieces, route) {
  const { line, box, heading } = control;
  const named = FIELD_ROLES.has(line.role) && line.name;
  const around = row
    ? (row.facts.keys[0] ?? row.facts.text)
    : named
      ? ""
      : textAround(box, pieces).join("\n");
  return `${line.role}\0${line.name}\0${around}\0${row?.facts.keys.length ? "" : heading}\0${route}`;
}

/** @param {Control} control @param {import("./model.js").Piece[]} pieces @param {string} route
 * @returns {Subject | undefined} */
function subjectOf({ line, box, heading }, pieces, route) {
  if (line.role !== "button" || box.element.closest("nav, footer, aside, [role=navigation]"))
    return undefined;
  /** @type {import("./model.js").Box | null} */
  let dialog = box;
  while (dialog && !matchesSelector(dialog.element, "dialog, [role$=dialog], [aria-modal=true]"))
    dialog = dialog.parent;
  const texts = dialog ? pieces.slice(dialog.from, Math.min(dialog.to, dialog.from + 8)) : [];
  const question = texts.flatMap((piece) => (piece.plain ? piece.text : [])).join("\n");
  const worked =
    dialog !== null &&
    dialog.element.role !== "alertdialog" &&
    selfAndAncestors(actedOn).includes(dialog.element);
  return { route, heading, question, worked };
}

/** True if the button now acts on something else. Apps reuse one Delete button or dialog for many records.
 * @param {Identity} identity @param {Subject | undefined} now */
function hasNewSubject({ subject: then, walk }, now) {
  if (!then || !now) return false;
  if (then.route !== now.route && then.heading !== now.heading) return true;
  // A dialog in use, such as a calendar, may change freely. Any other may only add text or count down.
  const stayed = walk === walks - 1;
  if (stayed && now.worked) return false;
  const kept = now.question.split("\n");
  const dropped = then.question.split("\n").filter((text) => text && !kept.includes(text));
  return dropped.some((text) => !(stayed && COUNTS_DOWN.test(text)));
}

/** The identity that this same element had before, if it still applies.
 * @param {Control} control @param {Row | undefined} row
 * @param {Subject | undefined} subject */
function existingIdentity(control, row, subject) {
  const { line, box } = control;
  const name = line.name ?? "";
  const held = identitiesByElement.get(box.element)?.filter((identity) => {
    if (identity.text !== undefined || identity.element.deref() !== box.element) return false;
    if (!identity.row) return !hasNewSubject(identity, subject);
    if (row) return isSameRecord(identity.row, row);
    // The other rows are gone, so it no longer counts as in a row. Its former row must still match.
    const former = identity.rowElement?.deref();
    if (!identity.row.keys.length) return !former || urlsIn(former) === identity.row.addresses;
    return (former?.textContent ?? "").includes(identity.row.keys[0]);
  });
  if (!held) return undefined;
  const same = held.findLast((identity) => identity.name === name && identity.role === line.role);
  const latest = held.at(-1);
  if (same || !latest) return same;
  const uncounted = (/** @type {string} */ text) => text.replace(/\s*[([（]\d+\+?[)\]）]/g, "");
  // A list that draws only the options in view gives their elements to others as it scrolls.
  const renamedByUs =
    box.element === actedOn &&
    line.role !== "option" &&
    (!formerNames.has(name) || row?.facts.keys.some((key) => key !== name));
  const sameField = latest.field !== "" && latest.field === fieldKey(control);
  return renamedByUs || sameField || uncounted(latest.name) === uncounted(name) ? latest : undefined;
}

/** The identity of an element that this one replaced, found by their unique signature.
 * @param {string} signature @param {Element} element
 * @param {Row | undefined} row */
function replacedIdentity(signature, element, row) {
  const identity = bySignature.get(signature);
  if (!identity || identity.walk === walks) return undefined;
  const old = identity.element.deref();
  // A hidden element may reappear, so it keeps its identity.
  if (old?.isConnected && !old.checkVisibility({ visibilityProperty: true })) return undefined;
  if (identity.row && row && !isSameRecord(identity.row, row)) return undefined;
  identity.moved = true;
  return attach(identity, element);
}

/** @param {Element} element @returns {Identity} */
function newIdentity(element) {
  const id = ++lastId;
  const held = new WeakRef(element);
  const identity = {
    id,
    element: held,
    role: "",
    name: "",
    field: "",
    signature: "",
    moved: false,
    walk: walks,
  };
  identities.set(id, identity);
  return listUnder(element, identity);
}

/** @param {Identity} identity @param {Element} element */
function attach(identity, element) {
  identity.element = new WeakRef(element);
  return listUnder(element, identity);
}

/** @param {Element} element @param {Identity} identity */
function listUnder(element, identity) {
  const others = identitiesByElement.get(element)?.filter((past) => past !== identity);
  identitiesByElement.set(element, others ? [...others.slice(-4), identity] : [identity]);
  return identity;
}

function forgetOldest() {
  const gone = [...identities.values()].filter((identity) => identity.walk !== walks);
  for (const identity of gone.slice(0, -MAX_STALE_IDS)) {
    identities.delete(identity.id);
    if (bySignature.get(identity.signature) === identity) bySignature.delete(identity.signature);
  }
}

/** @param {Element} element */
function textKey(element) {
  return truncate(normalizeSpace(element.textContent), 300);
}

/** An id for any element, such as one that CSS matched. @param {Element} element */
export function idOf(element) {
  const current = (/** @type {Identity} */ past) =>
    past.element.deref() === element &&
    (past.text === undefined ? past.walk === walks : past.text === textKey(element));
  const known = identitiesByElement.get(element)?.findLast(current);
  return (known ?? Object.assign(newIdentity(element), { text: textKey(element) })).id;
}

/** The element with this id. Throws STALE_REF if it has left the page. @param {number} id */
export function elementOf(id) {
  const element = identities.get(id)?.element.deref();
  if (element?.isConnected) return element;
  throw commandError("STALE_REF", "the element left the page during the command", "take a new snapshot");
}

/** The text of the element's row, or of the option that it is, to detect a change. @param {number} id */
export function rowTextOf(id) {
  const identity = identities.get(id);
  const row = identity?.rowElement ?? (identity?.role === "option" ? identity.element : undefined);
  return row?.deref()?.textContent ?? "";
}

/**
 * The status of an id after the latest walk, and a description of what it referred to.
 * @param {number} id @returns {{fate: "here" | "moved" | "gone" | "reused", was: string}}
 */
export function statusOf(id) {
  const identity = identities.get(id);
  const element = identity?.element.deref();
  const row = identity?.row?.keys[0] ? ` in row "${truncate(normalizeSpace(identity.row.keys[0]), 50)}"` : "";
  const was = identity?.role ? `${identity.role} "${truncate(identity.name, 60)}"${row}` : "";
  if (!identity || !element?.isConnected) return { fate: "gone", was };
  if (identity.text !== undefined)
    return { fate: identity.text === textKey(element) ? "here" : "reused", was };
  // If the walk missed it and nothing reused its element, it is hidden. The action reports that.
  if (identity.walk !== walks) {
    return {
      fate: identitiesByElement.get(element)?.some((past) => past.walk >= identity.walk && past !== identity)
        ? "reused"
        : "here",
      was,
    };
  }
  const fate = identity.moved ? "moved" : "here";
  identity.moved = false;
  return { fate, was };
}
