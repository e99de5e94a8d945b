// Custom dropdowns. Their markup varies, so options are found by what appears when one opens.

import { elementInfo, shownText } from "./describe.js";
import {
  elementAt,
  focusedElement,
  isShown,
  matchesSelector,
  normalizeSpace,
  queryDeep,
  referredTo,
  selfAndAncestors,
} from "./dom.js";
import { elementOf } from "./identity.js";
import { isScrollable } from "./model.js";
import { isDisabled } from "./roles.js";

const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";
const LIST_ROLES = "[role=listbox], [role=menu], [role=tree]";
/** Elements that were visible before the dropdown opened, and so are not its options. @type {Set<Element>} */
let shownBefore = new Set();
/** The option labels seen so far. @type {Set<string>} */
const offered = new Set();

/** @param {Element} element */
function hasOwnText(element) {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
}

/** Whether it is rendered outside any zero-height box, where some widgets keep options for screen readers.
 * @param {Element} element */
function isVisibleOption(element) {
  if (!isShown(element)) return false;
  return !selfAndAncestors(element)
    .slice(1, 4)
    .some((above) => !above.clientHeight && getComputedStyle(above).overflow === "hidden");
}

/**
 * The lists that the control contains or names by ARIA, or their popups if they have no height.
 * @param {Element} trigger
 */
function ownLists(trigger) {
  const speakers = [trigger, ...trigger.querySelectorAll("[aria-controls], [aria-owns]")];
  const lists = speakers.flatMap((one) => [
    ...referredTo(one, "aria-controls"),
    ...referredTo(one, "aria-owns"),
  ]);
  const inner = trigger.matches(LIST_ROLES) ? [trigger] : [...trigger.querySelectorAll(LIST_ROLES)];
  return [...lists, ...inner].map((list) => (list.clientHeight ? list : (list.parentElement ?? list)));
}

/** Call before opening a dropdown. True if its options are already visible. @param {number} id */
export function beginDropdown(id) {
  const trigger = elementOf(id);
  const lists = ownLists(trigger).filter(
    (list) => list.querySelector(OPTIONS) && !list.contains(trigger.parentElement),
  );
  const open = trigger.getAttribute("aria-expanded") !== "false" && lists.some(isVisibleOption);
  const shown = queryDeep("body *").filter(
    (one) => (hasOwnText(one) || matchesSelector(one, `${OPTIONS}, input`)) && isShown(one),
  );
  shownBefore = new Set(shown.filter((one) => !open || !lists.some((list) => list.contains(one))));
  offered.clear();
  return open;
}

/** The elements that hold the text of an option. @param {Element} trigger */
function optionTexts(trigger) {
  const fresh = queryDeep("body *").filter(
    (one) =>
      !shownBefore.has(one) &&
      (hasOwnText(one) || matchesSelector(one, OPTIONS)) &&
      isVisibleOption(one) &&
      !one.closest("[aria-live], [role=status]"),
  );
  const own = fresh.filter((one) => ownLists(trigger).some((list) => list.contains(one)));
  const marked = (own.length ? own : fresh).filter((one) => one.closest(OPTIONS));
  return marked.length ? marked : own.length ? own : fresh;
}

/** The visible options, and those that match: by exact label, then label in any case, then value.
 * @param {number} id @param {string} wanted */
export function findOption(id, wanted) {
  const texts = optionTexts(elementOf(id));
  const optionOf = (/** @type {Element} */ one) => one.closest(OPTIONS) ?? one;
  const label = normalizeSpace(wanted);
  // A search highlights part of each label, so an inline fragment does not count as a label.
  const whole = texts.filter((one) => one === optionOf(one) || getComputedStyle(one).display !== "inline");
  const parts = whole.filter(
    (one) =>
      getComputedStyle(one).display !== "inline" ||
      shownText(one) === shownText(one.parentElement ?? one) ||
      matchesSelector(one, OPTIONS),
  );
  /** @type {((one: Element) => boolean)[]} */
  const tests = [
    (one) => shownText(optionOf(one)) === label,
    (one) => shownText(one) === label,
    (one) => shownText(one).toLowerCase() === label.toLowerCase(),
    (one) => ["data-value", "value"].some((name) => optionOf(one).getAttribute(name) === wanted),
  ];
  const hits = tests.map((test) => parts.filter(test)).find((found) => found.length) ?? [];
  const matches = [...new Set(hits.map(optionOf))].map((option) => ({
    element: elementInfo(option, true),
    label: shownText(hits.find((hit) => optionOf(hit) === option) ?? option),
    disabled:
      isDisabled(option) ||
      selfAndAncestors(option)
        .slice(0, 2)
        .some((one) => /(^|[-_ ])disabled\b/.test(one.getAttribute("class") ?? "")),
    selected: selfAndAncestors(option).slice(0, 2).some(isMarkedChosen),
  }));
  const labels = [...new Set(parts.map((one) => shownText(optionOf(one))))].filter(Boolean);
  for (const one of labels) offered.add(one);
  const focused = focusedElement();
  const searchable =
    focused instanceof HTMLInputElement && !focused.readOnly && /text|search/.test(focused.type);
  return {
    matches,
    labels,
    search: searchable && isSearchBoxOf(focused, elementOf(id), texts) ? elementInfo(focused) : null,
  };
}

/**
 * Whether a focused box is the dropdown's own search box.
 * @param {Element} box @param {Element} trigger @param {Element[]} texts
 */
function isSearchBoxOf(box, trigger, texts) {
  if (!shownBefore.has(box)) return true;
  const near = selfAndAncestors(box)
    .slice(0, 5)
    .filter((one) => one !== document.body && one !== document.documentElement && one.localName !== "form");
  return near.some(
    (one) => one === trigger || one === trigger.nextElementSibling || one.contains(texts[0] ?? null),
  );
}

/** @param {Element} option */
function isMarkedChosen(option) {
  return (
    option.matches("[aria-selected=true], [aria-checked=true]") ||
    /(^|[-_ ])(selected|checked)\b/.test(option.getAttribute("class") ?? "")
  );
}

/**
 * Scroll a list that draws only the options in view. False at its end.
 * @param {number} id @param {boolean} restart
 */
export function scrollOptions(id, restart) {
  const first = optionTexts(elementOf(id))[0];
  const clips = (/** @type {Element} */ one) =>
    isScrollable(one, getComputedStyle(one)) ||
    (getComputedStyle(one).overflowY === "hidden" && one.scrollHeight > one.clientHeight + 20);
  const list = selfAndAncestors(first ?? null)
    .slice(0, -2)
    .slice(0, 6)
    .find(clips);
  if (!list) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: restart ? 0 : before + list.clientHeight * 0.9, behavior: "instant" });
  return restart || list.scrollTop !== before;
}

/** Whether any option is still visible and uncovered. @param {number} id */
export function isDropdownOpen(id) {
  const trigger = elementOf(id);
  if (trigger.matches(LIST_ROLES)) return false;
  if (trigger.hasAttribute("aria-expanded")) return trigger.getAttribute("aria-expanded") === "true";
  return optionTexts(trigger).some((one) => {
    const box = one.getBoundingClientRect();
    return one.closest(OPTIONS) && one.contains(elementAt(box.x + box.width / 2, box.y + box.height / 2));
  });
}

/**
 * False if the element is in another dialog than the trigger: a confirmation may repeat the choice.
 * @param {Element} element @param {Element} trigger
 */
function isInSameDialog(element, trigger) {
  return element.closest("dialog, [role$=dialog]")?.contains(trigger) ?? true;
}

/** Whether the control now shows this label as its choice. @param {number} id @param {string} label */
export function showsChoice(id, label) {
  const trigger = elementOf(id);
  if (trigger.matches(LIST_ROLES)) {
    return [...trigger.querySelectorAll(OPTIONS)].some(
      (one) => isMarkedChosen(one) && shownText(one).includes(label),
    );
  }
  const lists = `${LIST_ROLES}, ${OPTIONS}, select`;
  const appeared = queryDeep("body *").filter(
    (one) => !shownBefore.has(one) && hasOwnText(one) && !one.closest(lists),
  );
  const popups = ownLists(trigger);
  const asChip = (/** @type {Element} */ one) =>
    shownText(one) === label && isVisibleOption(one) && !popups.some((list) => list.contains(one));
  if (!isDropdownOpen(id) && appeared.some((one) => asChip(one) && isInSameDialog(one, trigger))) return true;
  // Ignore other options' labels, or "XL" would match "L".
  const texts = widgetTexts(id).filter((text) => text === label || !offered.has(text));
  return texts.some(
    (text) => text.includes(label) || (label.startsWith(text) && text.length * 2 > label.length),
  );
}

/** The visible texts of the control and its wrapper. @param {number} id */
export function widgetTexts(id) {
  const trigger = elementOf(id);
  const fields = "[role=combobox], input:not([type=hidden]), textarea";
  const own = (/** @type {Element} */ one) =>
    trigger.contains(one) || trigger.nextElementSibling?.contains(one) || !isShown(one);
  const around = selfAndAncestors(trigger)
    .slice(1, 4)
    .filter((one) => one.getBoundingClientRect().height < 200 && !one.contains(document.body));
  const widget = around.findLast((one) => [...one.querySelectorAll(fields)].every(own)) ?? trigger;
  const shown = [widget, ...widget.querySelectorAll("*")].filter(
    (one) => isShown(one) && !one.closest(`${LIST_ROLES}, select`) && isInSameDialog(one, trigger),
  );
  const texts = shown.map((one) =>
    normalizeSpace(one instanceof HTMLInputElement ? one.value : hasOwnText(one) ? shownText(one) : ""),
  );
  return texts.filter(Boolean);
}
