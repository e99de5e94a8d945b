// The closed branches of a tree in a popup, which hide some of its options.

import { elementInfo } from "../describe.js";
import { selfAndAncestors } from "../dom.js";
import { elementOf } from "../identity.js";
import { optionsInSight } from "./dropdown.js";
import { closest, drawnText, isVisible, ownText, partsOf } from "./widget.js";

const TOGGLE = /switcher|expand|toggle|caret|arrow/i;
/** The labels of the branches that were opened for this dropdown. @type {WeakMap<Element, Set<string>>} */
const opened = new WeakMap();

/** The small control before an option's text that says it opens. A tick or an icon does not say so.
 * @param {Element} option */
function toggleOf(option) {
  const rows = selfAndAncestors(option).slice(0, option.role ? 1 : 4);
  const row = rows.findLast((one) => drawnText(one) === drawnText(option)) ?? option;
  if (row.ariaExpanded === "true") return undefined;
  const parts = partsOf(row).slice(1).filter(isVisible);
  const label = parts.findIndex(ownText);
  return (label < 0 ? parts : parts.slice(0, label)).find((one) => {
    const { width, height } = one.getBoundingClientRect();
    const words = `${one.getAttribute("class")} ${one.ariaLabel}`;
    const isOpen = one.ariaExpanded === "true" || /[-_](open|expanded|leaf|noop|hide)\b/.test(words);
    // In a flat list an arrow is only an icon, and a click on it would choose its option.
    const isInTree = /tree/i.test(`${words} ${row.className}`) || closest(row, "[role^=tree]");
    const isDrawn = one.childElementCount > 0 || getComputedStyle(one, "::before").content !== "none";
    return width > 5 && width < 40 && height < 48 && isInTree && TOGGLE.test(words) && isDrawn && !isOpen;
  });
}

/** What to click to open the next branch, or null. Each is given once. @param {number} id */
export function closedBranch(id) {
  const trigger = elementOf(id);
  const done = opened.get(trigger) ?? new Set();
  opened.set(trigger, done);
  const { options, sure } = optionsInSight(trigger);
  for (const option of sure ? options : []) {
    const label = partsOf(option).map(ownText).find(Boolean) ?? "";
    const toggle = !done.has(label) && toggleOf(option);
    if (!toggle) continue;
    done.add(label);
    return elementInfo(toggle, true);
  }
  done.clear();
  return null;
}

/** Whether an option that a click opens, rather than picks, is closed. @param {number} id */
export function isClosedBranch(id) {
  const option = elementOf(id);
  const states = [option.ariaSelected, option.ariaChecked];
  return (
    option.ariaExpanded === "false" && isVisible(option) && !states.includes("true") && !toggleOf(option)
  );
}
