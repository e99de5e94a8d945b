// Describes the overlay that covers a target.

import { elementInfo, shownText } from "./describe.js";
import { elementAt, isShown, selfAndAncestors } from "./dom.js";
import { knownControls } from "./model.js";
import { nameOf } from "./names.js";

const CLOSE_WORDS = /^(x|×|✕|✖)$|close|dismiss|no,? thanks|not now|reject|decline|cancel|关闭|取消|閉じる/i;
const ACCEPT_WORDS = /^ok|got it|understood|accept|agree|continue|skip|later|知道了|同意|确定/i;

/** The dialog, banner or backdrop that `hit` belongs to. @param {Element} hit @param {Element} wanted */
export function overlayOf(hit, wanted) {
  const own = selfAndAncestors(hit).filter((one) => !selfAndAncestors(wanted).includes(one));
  return (
    own.findLast((one) => /fixed|absolute|sticky/.test(getComputedStyle(one).position)) ?? own.at(-1) ?? hit
  );
}

/** @param {Element} layer */
export function isBackdrop(layer) {
  const box = layer.getBoundingClientRect();
  return layer.matches(":modal") || (box.width > innerWidth * 0.8 && box.height > innerHeight * 0.8);
}

/**
 * A COVERED problem, with the covering element and the control that closes it.
 * @param {Element} hit @param {Element} wanted
 */
export function coveredProblem(hit, wanted) {
  const layer = document.querySelector(":modal") ?? overlayOf(hit, wanted);
  const dialogs = [...document.querySelectorAll("dialog, [role=dialog], [role=alertdialog]")].filter(isShown);
  // For a backdrop with no text, report the dialog on top of it.
  const onTop = () =>
    dialogs.at(-1) ?? overlayOf(elementAt(innerWidth / 2, innerHeight / 2) ?? layer, wanted);
  const cover =
    dialogs.findLast((one) => layer.contains(one)) ??
    (isBackdrop(layer) && !shownText(layer) ? onTop() : layer);
  const controls = [...knownControls.keys()].filter(
    (one) => one !== cover && selfAndAncestors(one).includes(cover),
  );
  const named = (/** @type {RegExp} */ words) =>
    controls.find((one) => words.test(nameOf(one, "button") || (one.getAttribute("class") ?? "")));
  const closer = named(CLOSE_WORDS) ?? named(ACCEPT_WORDS);
  return { problem: "COVERED", cover: elementInfo(cover), closer: closer ? elementInfo(closer) : null };
}
