// The items of a list that can be put in order by dragging, and their order on the screen.

import { shownText } from "./describe.js";
import { flatChildren, flatParent, isShown, queryDeep, selfAndAncestors } from "./dom.js";

const ITEMS = "[draggable=true], li, tr, [role=listitem], [role=row], [role=option], [role=treeitem]";

/** @param {Element} element */
function kindOf(element) {
  return `${element.localName}.${element.classList[0]}`;
}

/** What tells an item from the others: its text, or else its pictures. @param {Element} item */
export function signatureOf(item) {
  const pictures = () => [item, ...item.querySelectorAll("img")].map((one) => one.getAttribute("src") ?? "");
  return shownText(item) || pictures().join("");
}

/** The row or card that an element is, or is a part of. @param {Element} element
 * @param {Element | null} other A part of another item. */
export function itemAround(element, other) {
  const shared = selfAndAncestors(other ?? document.body);
  const chain = selfAndAncestors(element).filter((one) => !shared.includes(one));
  const shapeOf = (/** @type {Element} */ one) => `${kindOf(one)} ${one.firstElementChild?.localName}`;
  const hasTwin = (/** @type {Element} */ one) =>
    !one.matches("td, th, [role$=cell]") &&
    Boolean(one.classList[0] || one === chain.at(-1)) &&
    [one.previousElementSibling, one.nextElementSibling].some(
      (next) => next && shapeOf(next) === shapeOf(one),
    );
  const height = (/** @type {Element} */ one) => one.getBoundingClientRect().height;
  const otherKinds = shared.filter((one) => !one.contains(element)).map(kindOf);
  let item =
    chain.find((one) => one.matches(ITEMS) || hasTwin(one)) ??
    chain.find((one) => otherKinds.includes(kindOf(one))) ??
    element;
  // Some lists put each item in a wrapper of its own.
  for (const above of chain.slice(chain.indexOf(item) + 1)) {
    const isWrapper = above.childElementCount === 1 && !above.matches("ul, ol, tbody, [role=list]");
    if (!isWrapper || height(above) > 1.5 * height(item)) break;
    if (hasTwin(above) || above === chain.at(-1)) item = above;
  }
  return item;
}

/** The item and those beside it, in reading order. Gaps and drop markers are left out. @param {Element} item */
export function itemsBeside(item) {
  const parent = flatParent(item);
  const across = getComputedStyle(item).direction === "rtl" ? -1 : 1;
  return (parent ? flatChildren(parent) : [item])
    .filter((one) => one instanceof Element)
    .filter((one) => one === item || (isShown(one) && signatureOf(one)))
    .map((one) => ({ one, box: one.getBoundingClientRect() }))
    .sort((a, b) => (sharesRow(a.box, b.box) ? across * (a.box.x - b.box.x) : a.box.y - b.box.y))
    .map(({ one }) => one);
}

/** @param {DOMRect} box @param {DOMRect} other */
export function sharesRow(box, other) {
  return Math.abs(box.x - other.x) > Math.abs(box.y - other.y) && Math.abs(box.y - other.y) < box.height / 2;
}

/** Returns a function that finds the item later, also if the list has been drawn anew. @param {Element} item */
export function tracker(item) {
  const [signature, tag] = [signatureOf(item), item.localName];
  const isIt = (/** @type {Element} */ one) => isShown(one) && signatureOf(one) === signature;
  const depth = selfAndAncestors(item).length;
  return () => {
    if (isIt(item)) return item;
    const copies = queryDeep(CSS.escape(tag)).filter(
      (one) => selfAndAncestors(one).length === depth && isIt(one),
    );
    return copies.length === 1 ? copies[0] : isShown(item) ? item : null;
  };
}

/** Whether two elements belong to items of the same kind, such as a list's rows or a board's cards.
 * @param {Element[]} pair */
export function arePeers(...pair) {
  const height = (/** @type {Element} */ one) => one.getBoundingClientRect().height;
  const [kinds, otherKinds] = pair.map((part, index) =>
    selfAndAncestors(part)
      .filter((one) => height(one) <= 4 * height(part) && !one.contains(pair[1 - index]))
      .map(kindOf),
  );
  return kinds.some((kind) => otherKinds.includes(kind));
}
