// Finds the control that leads to a list's next page, and tells what that page says about itself.

import { elementInfo } from "./describe.js";
import { isShown, matchesSelector, normalizeSpace, queryDeep, selfAndAncestors } from "./dom.js";
import { elementOf } from "./identity.js";
import { knownControls } from "./model.js";
import { isDisabled } from "./roles.js";
import { visibleLines } from "./visible_text.js";

const NEXT_WORDS =
  /^(next( page| results)?|older( posts| entries)?|(load|show|view|see) (more|next)( (results|items|rows|records|posts|products))?|more results|weiter|nächste( seite)?|suivante?|page suivante|siguiente|下一?页|加载更多|次へ)$|^(go to )?next page/i;
const NEXT_SIGNS = /^([›>→❯⟩]|chevron_right|navigate_next|keyboard_arrow_right)$/;

/** Whether a control's name says "next", whatever count or arrow goes with it. @param {string} name */
function saysNext(name) {
  const words = name.replace(/\(.*\)|\d+( (more|left|remaining))?\s*\W*$|[^\p{L}\s]/gu, " ");
  return NEXT_SIGNS.test(name) || NEXT_WORDS.test(normalizeSpace(words));
}

/** Whether it lies in a row of data, where "next" would be about that row. @param {Element} element */
function isInRecord(element) {
  const row = element.closest("tr, [role=row]");
  if (!row || element.closest("tfoot")) return false;
  return (
    [...row.children].filter((cell) => cell.textContent.trim()).length > 1 &&
    Boolean(row.nextElementSibling ?? row.previousElementSibling)
  );
}

/** The link or button for the next page: by `rel`, by its words, or by the number after the present one. */
export function nextPageControl() {
  const controls = [...knownControls].filter(([element]) => !isInRecord(element));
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
    named(saysNext) ??
    (present && named((name) => name.replace(/^(go to )?page /i, "") === String(Number(present) + 1)));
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

/** Whether it is the control that `nextPageControl` finds. @param {number} id */
export function isNextControl(id) {
  const found = nextPageControl();
  return found !== null && elementOf(found.id) === elementOf(id);
}

/** The page's text outside its navigation, where an empty page says why it is empty. */
export function pageMessages() {
  const main = document.querySelector("main, [role=main]") ?? document.body;
  return `${document.title}\n${main ? visibleLines(main).slice(0, 5000) : ""}`;
}

/** Whether the page shows that rows are on their way. */
export function isLoadingRows() {
  const isBusy = queryDeep("[aria-busy=true]").some(isShown);
  return isBusy || /^\W*(loading|please wait|加载中)( \w+){0,2}\W*$/im.test(pageMessages());
}

export function hasScripts() {
  return document.querySelector("script:not([type*=json])") !== null;
}
