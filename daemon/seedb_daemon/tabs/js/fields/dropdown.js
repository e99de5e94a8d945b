// Custom dropdowns. Their options are found by what appears, since their markup can be anything.

import { elementInfo } from "../describe.js";
import {
  elementAt,
  focusedElement,
  isShown,
  matchesSelector,
  normalizeSpace,
  queryDeep,
  referredTo,
  selfAndAncestors,
} from "../dom.js";
import { elementOf } from "../identity.js";
import { isScrollable } from "../model.js";
import { isDisabled } from "../roles.js";
import { checkedState, fieldValue } from "../states.js";
import { nextFrame } from "../wait.js";
import { popupBeside, popups } from "./popup.js";
import {
  closest,
  drawnText,
  floats,
  frameOf,
  holds,
  isChipRow,
  isOnTop,
  isVisible,
  LISTS,
  OPTIONS,
  opensList,
  ownText,
  partsOf,
  selectBehind,
  surfaceOf,
  textsIn,
  widgetOf,
  wrappersOf,
} from "./widget.js";

const CONFIRMS =
  /^(ok|okay|apply|done|confirm|select|choose|set|确定|确认|確定|übernehmen|valider|aceptar)$/i;
const TEXT_BOXES = "input:is(:not([type]), [type=text], [type=search]):read-write, textarea:read-write";
/** What was visible before the dropdown opened, and so is not part of its popup. @type {Set<Element>} */
let shownBefore = new Set();
/** The widget is found before it opens, since an open list may make it larger. @type {Element | null} */
let widget = null;
/** Some show their choice as a placeholder, so the former ones are noted. @type {(string | null)[]} */
let placeholders = [];

/** The control that the dropdown was opened by, and the ids that it has had. @type {{element: Element, ids: number[]} | null} */
let face = null;

/** @param {Element} element */
function saysSomething(element) {
  return (ownText(element) !== "" || matchesSelector(element, `${OPTIONS}, input`)) && isVisible(element);
}

/** What has come into sight since `beginPopup`. */
export function appeared() {
  return partsOf(document.body).filter((one) => !shownBefore.has(one) && saysSomething(one));
}

/** Some give the role of a list to the face that opens one. @param {Element} trigger */
function isList(trigger) {
  return trigger.matches(LISTS) && !opensList(trigger);
}

/** The lists that the control says are its own, or that its typing brought up. @param {Element} trigger */
function ownLists(trigger) {
  const around = wrappersOf(trigger, 80).filter((one) => one.role === "combobox");
  const speakers = [trigger, ...around, ...trigger.querySelectorAll("[aria-controls], [aria-owns]")];
  const named = speakers.flatMap((one) => [
    ...referredTo(one, "aria-controls"),
    ...referredTo(one, "aria-owns"),
  ]);
  const inner = isList(trigger) ? [trigger] : [...trigger.querySelectorAll(LISTS)];
  // Some keep a list of no size for screen readers, beside the one that is drawn.
  return [...named, ...inner, ...[popups.get(trigger) ?? []].flat()]
    .map((list) => (list.clientHeight || !list.checkVisibility() ? list : (list.parentElement ?? list)))
    .filter((list) => list === trigger || !holds(list, trigger));
}

/** Call before opening a popup. @param {number} id */
export function beginPopup(id) {
  const trigger = elementOf(id);
  const lists = trigger.ariaExpanded === "false" ? [] : ownLists(trigger);
  const shown = partsOf(document.body).filter(saysSomething);
  shownBefore = new Set(shown.filter((one) => !lists.some((list) => holds(list, one))));
  widget = widgetOf(trigger);
  face = { element: trigger, ids: [id] };
  placeholders = partsOf(widget).map((one) => one.getAttribute("placeholder"));
}

/** Some widgets draw their face anew, with another name, as they open or choose. @param {number} id */
export function newFaceOf(id) {
  if (!face?.ids.includes(id) || !widget?.isConnected) return null;
  const { localName, classList } = face.element;
  const alike = partsOf(widget).filter(
    (one) => one.localName === localName && one.classList[0] === classList[0],
  );
  if (alike.length !== 1) return null;
  const found = elementInfo(alike[0]);
  face.ids.push(found.id);
  return found;
}

/** The options in sight. `sure` if roles or a popup show that they are options. @param {Element} trigger */
export function optionsInSight(trigger) {
  const lists = ownLists(trigger).filter((list) => !isChipRow(list));
  const own = lists.flatMap((list) => partsOf(list)).filter(saysSomething);
  const frame = frameOf(trigger) ?? surfaceOf(trigger);
  const box = frame.getBoundingClientRect();
  const isChip = (/** @type {Element} */ one) => {
    const list = closest(one, LISTS);
    if (list && list !== trigger && isChipRow(list) && holds(list.parentElement ?? list, trigger))
      return true;
    const { top, bottom } = one.getBoundingClientRect();
    return (
      frame.role !== "listbox" &&
      !isList(trigger) &&
      holds(frame, one) &&
      top >= box.top &&
      bottom <= box.bottom
    );
  };
  const texts = (own.length ? own : appeared()).filter((one) => !isChip(one) && one.localName !== "input");
  const marked = texts.flatMap((one) => closest(one, OPTIONS) ?? []);
  if (marked.length) return { options: [...new Set(marked)], sure: true };
  // A search may highlight a part of each label, so an option is the block around a text.
  const blocks = texts
    .filter((one) => !closest(one, "[aria-live], [role=status], [role=alert]"))
    .map(
      (one) =>
        selfAndAncestors(one).find((above) => !/^(inline|contents)$/.test(getComputedStyle(above).display)) ??
        one,
    );
  const inPopup = blocks.filter((one) =>
    selfAndAncestors(one).some((above) => floats(above) && !holds(above, trigger)),
  );
  return { options: [...new Set(inPopup.length ? inPopup : blocks)], sure: own.length + inPopup.length > 0 };
}

/** Whether a role, or else a plain word in a class, marks the option so. @param {Element} option @param {RegExp} word */
function hasClass(option, word) {
  const levels = selfAndAncestors(option).slice(0, option.matches(OPTIONS) ? 1 : 2);
  return levels.some((one) => (one.getAttribute("class") ?? "").split(/\s+/).some((name) => word.test(name)));
}

/** @param {Element} option */
function isTicked(option) {
  const states = partsOf(option).map(checkedState);
  const multiple = closest(option, "[aria-multiselectable=true]");
  return (
    states.find((state) => state !== null) === true || Boolean(multiple && option.ariaSelected === "true")
  );
}

/** Some lists call the option selected that is only next in line for Enter. @param {Element} option */
function isHighlighted(option) {
  const speakers = selfAndAncestors(focusedElement());
  const isActive = speakers.some((one) => referredTo(one, "aria-activedescendant")[0] === option);
  return isActive && !partsOf(option).some((one) => checkedState(one) !== null);
}

/** @param {Element} option */
function isMarked(option) {
  return (
    isTicked(option) || option.ariaSelected === "true" || hasClass(option, /(^|[-_])(selected|checked)$/)
  );
}

/** A label with no role may leave the pointer to its row, or lie under a layer of that. @param {Element} option */
export function clickablePart(option) {
  const { width } = option.getBoundingClientRect();
  const isLayer = (/** @type {Element} */ one) => floats(one) && !drawnText(one) && one.clientWidth >= width;
  const rows = option.matches(OPTIONS) ? [] : selfAndAncestors(option).slice(0, 3);
  const own = rows.filter((one) => drawnText(one) === drawnText(option));
  return (
    own.find((one) => [...one.children].some(isLayer)) ??
    own.find((one) => getComputedStyle(one).pointerEvents !== "none") ??
    option
  );
}

/** The options in sight, the best matches for a label, and the box that searches them.
 * @param {number} id @param {string} wanted */
export function findOption(id, wanted) {
  const trigger = elementOf(id);
  const { options, sure } = optionsInSight(trigger);
  const label = normalizeSpace(wanted);
  const same = (/** @type {string} */ text) => text.toLowerCase() === label.toLowerCase();
  const labels = new Map(options.map((option) => [option, drawnText(option)]));
  // An option may have a line of description, a count or an icon's name beside its label.
  const piece = (/** @type {Element} */ option) =>
    partsOf(option)
      .filter((one) => ownText(one) && (closest(one, OPTIONS) ?? option) === option)
      .filter(
        (one) =>
          getComputedStyle(one).display !== "inline" ||
          drawnText(one) === drawnText(one.parentElement ?? one),
      )
      .map(drawnText)
      .find(same);
  /** @type {((option: Element, text: string) => unknown)[]} */
  const tests = [
    (_, text) => text === label,
    (_, text) => same(text),
    (_, text) => same(text.replace(/^[\p{So}\p{Co}\s]+|[\p{So}\p{Co}\s]+$/gu, "")),
    (option, text) => text.toLowerCase().includes(label.toLowerCase()) && piece(option),
    (option) => ["data-value", "value"].some((name) => option.getAttribute(name) === wanted),
  ];
  const found =
    tests
      .map((test) => options.filter((one) => test(one, labels.get(one) ?? "")))
      .find((hits) => hits.length) ?? [];
  const matches = found
    .filter((option) => !found.some((other) => other !== option && holds(option, other)))
    .map((option) => ({
      element: elementInfo(clickablePart(option), true),
      label: piece(option) ?? labels.get(option)?.replace(/^[✓✔]\s*|\s*[✓✔]$/g, ""),
      disabled: isDisabled(option) || hasClass(option, /(^|[-_])disabled$/),
      marked: isMarked(option),
      ticked: isTicked(option),
      highlighted: isHighlighted(option),
      branch: option.matches("[aria-expanded], [aria-haspopup]:not([aria-haspopup=false])"),
      link: partsOf(option)
        .concat(closest(option, "a") ?? [])
        .some((one) => one.matches("a[href]:not([href^='#'], [href^=javascript])")),
    }));
  const search = searchBox(trigger);
  return {
    matches,
    sure,
    real: options.some((one) => one.matches(OPTIONS) && !isDisabled(one)),
    labels: [...new Set(labels.values())].filter(Boolean),
    search: search ? elementInfo(search) : null,
  };
}

/** @param {Element} trigger */
function searchBox(trigger) {
  const { x, y, height } = trigger.getBoundingClientRect();
  const top = elementAt(x + 20, y + height / 2);
  if (top?.matches(TEXT_BOXES) && top !== trigger && !shownBefore.has(top)) return top;
  const focused = focusedElement();
  const isOwn = focused && (holds(widget ?? trigger, focused) || !shownBefore.has(focused));
  if (isOwn && (focused.matches(TEXT_BOXES) || focused.matches("[contenteditable]"))) return focused;
  return trigger.matches(TEXT_BOXES) ? trigger : appeared().find((one) => one.matches(TEXT_BOXES));
}

/** Scrolls a list that draws only the options in view. False at its end.
 * @param {number} id @param {boolean} restart */
export async function scrollOptions(id, restart) {
  const { options } = optionsInSight(elementOf(id));
  const clips = (/** @type {Element} */ one) =>
    isScrollable(one, getComputedStyle(one)) ||
    (getComputedStyle(one).overflowY === "hidden" && one.scrollHeight > one.clientHeight + 20);
  const list = selfAndAncestors(options[options.length >> 1] ?? null)
    .slice(0, -2)
    .slice(0, 8)
    .find(clips);
  if (!list) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: restart ? 0 : before + list.clientHeight * 0.9, behavior: "instant" });
  const hasMoved = restart || list.scrollTop !== before;
  // Some draw only once the scrolling has paused.
  const deadline = performance.now() + 400;
  while (hasMoved && isBlank(list, optionsInSight(elementOf(id)).options) && performance.now() < deadline)
    await nextFrame();
  return hasMoved;
}

/** Whether the options leave the top or the bottom of their list empty. @param {Element} list @param {Element[]} options */
function isBlank(list, options) {
  const { top, bottom } = list.getBoundingClientRect();
  const boxes = options.map((option) => option.getBoundingClientRect());
  return !boxes.some((box) => box.top < top + 40) || !boxes.some((box) => box.bottom > bottom - 40);
}

/** Whether its list is in sight. @param {number} id */
export function isDropdownOpen(id) {
  const trigger = elementOf(id);
  if (isList(trigger) && !trigger.hasAttribute("aria-expanded")) return true;
  const speaker = [trigger, ...wrappersOf(trigger, 80)].find((one) => one.role === "combobox") ?? trigger;
  if (speaker.ariaExpanded === "false") return false;
  const { options, sure } = optionsInSight(trigger);
  return sure && options.some((one) => speaker.ariaExpanded === "true" || isOnTop(one));
}

/** The button that confirms what was picked in the popup. It must have appeared along with that.
 * @param {number} pickedId */
export function confirmButton(pickedId) {
  const around = selfAndAncestors(elementOf(pickedId));
  const popup = around.findLast((one) => !partsOf(one).some((part) => shownBefore.has(part)));
  return popup && isShown(around[0]) ? confirmIn(popup, around[0]) : null;
}

/** The button that confirms what was typed, in the popup that typing has brought up. @param {number} id */
export function confirmTyped(id) {
  const field = elementOf(id);
  const popup = popupBeside(field) ?? popups.get(field);
  // A suggestion may well say "OK".
  return popup?.isConnected ? confirmIn(popup, field, "button") : null;
}

/** @param {Element} popup @param {Element} picked @param {string} within */
function confirmIn(popup, picked, within = "*") {
  const button = partsOf(popup).find((one) => {
    const text = one instanceof HTMLInputElement ? one.value : ownText(one);
    return (
      CONFIRMS.test(text) &&
      isVisible(one) &&
      closest(one, within) &&
      !closest(one, OPTIONS) &&
      !holds(picked, one)
    );
  });
  const control = button && (closest(button, "button, [role=button]") ?? button);
  return control && !isDisabled(control) ? elementInfo(control) : null;
}

/** The element to click to open it. @param {number} id */
export function openerOf(id) {
  return elementInfo(surfaceOf(elementOf(id)));
}

/** The widget's button that opens its list or its calendar. @param {number} id @param {boolean} forDate */
export function popupButtonOf(id, forDate) {
  const buttons = queryDeep("button, [role=button]", widgetOf(elementOf(id))).filter(isVisible);
  const opener = buttons.find((one) =>
    forDate
      ? one.matches("[aria-haspopup=dialog], [aria-haspopup=grid]") ||
        /calendar|\bdate/i.test(one.ariaLabel ?? drawnText(one))
      : one.matches("[aria-haspopup], [aria-expanded]"),
  );
  return opener && opener !== elementOf(id) ? elementInfo(opener) : null;
}

/** What a widget shows as its choice, and what its hidden select would send. @param {number} id @param {boolean} isCurrent
 * It is the widget of the latest `beginPopup`. */
export function choiceShown(id, isCurrent) {
  const trigger = elementOf(id);
  const select = selectBehind(trigger);
  const sent = [...(select?.selectedOptions ?? [])].map((option) => normalizeSpace(option.label));
  if (trigger.matches(LISTS) && trigger.querySelector(OPTIONS)) {
    const texts = [...trigger.querySelectorAll(OPTIONS)].filter(isMarked).map(drawnText);
    if (!trigger.hasAttribute("aria-expanded"))
      return { texts, typed: "", elsewhere: [], sent, inline: true };
  }
  const scope = isCurrent && widget?.isConnected ? widget : widgetOf(trigger);
  const popup = popups.get(trigger);
  const box = partsOf(scope).find((one) => one.matches("input:not([type=checkbox])") && isVisible(one));
  const isBeside = (/** @type {Element} */ one) =>
    !closest(one, `${LISTS}, ${OPTIONS}`) &&
    holds(closest(one, "dialog, [role$=dialog]") ?? document.body, trigger);
  const placeholder = isCurrent && box?.getAttribute("placeholder");
  // Some announce their choice by the very element that shows it.
  const announced = queryDeep("[aria-live]", scope).filter(isVisible);
  const beside =
    isCurrent && !isDropdownOpen(id) ? [...appeared().filter(isBeside), ...announced].map(drawnText) : [];
  return {
    // A row of chips may have been taken for a popup, but it does not float.
    texts: textsIn(scope, popup && floats(popup) ? popup : undefined),
    typed: normalizeSpace(box && fieldValue(box)),
    elsewhere: placeholder && !placeholders.includes(placeholder) ? [...beside, placeholder] : beside,
    sent,
    inline: false,
  };
}
