// Names what lies over a target.
import { elementAt, isShown, lineage } from "./dom.js";
import { factsOf, shownText } from "./look.js";
import { knownControls } from "./model.js";
import { nameOf } from "./names.js";

const CLOSES = /^(x|×|✕|✖)$|close|dismiss|no,? thanks|not now|reject|decline|cancel|关闭|取消|閉じる/i;
const AGREES = /^ok|got it|understood|accept|agree|continue|skip|later|知道了|同意|确定/i;

/** The dialog, banner or veil that this element is a part of. @param {Element} hit @param {Element} wanted */
export function layerOf(hit, wanted) {
  const own = lineage(hit).filter((one) => !lineage(wanted).includes(one));
  return (
    own.findLast((one) => /fixed|absolute|sticky/.test(getComputedStyle(one).position)) ?? own.at(-1) ?? hit
  );
}

/** @param {Element} layer */
export function isVeil(layer) {
  const box = layer.getBoundingClientRect();
  return layer.matches(":modal") || (box.width > innerWidth * 0.8 && box.height > innerHeight * 0.8);
}

/** What is in the way, and the control that closes it. @param {Element} hit @param {Element} wanted */
export function obstacle(hit, wanted) {
  const layer = document.querySelector(":modal") ?? layerOf(hit, wanted);
  const dialogs = [...document.querySelectorAll("dialog, [role=dialog], [role=alertdialog]")].filter(isShown);
  // A bare veil belongs to the dialog on top of it.
  const onTop = () => dialogs.at(-1) ?? layerOf(elementAt(innerWidth / 2, innerHeight / 2) ?? layer, wanted);
  const cover =
    dialogs.findLast((one) => layer.contains(one)) ?? (isVeil(layer) && !shownText(layer) ? onTop() : layer);
  const controls = [...knownControls.keys()].filter((one) => one !== cover && lineage(one).includes(cover));
  const named = (/** @type {RegExp} */ words) =>
    controls.find((one) => words.test(nameOf(one, "button") || (one.getAttribute("class") ?? "")));
  const closer = named(CLOSES) ?? named(AGREES);
  return { problem: "COVERED", cover: factsOf(cover), closer: closer ? factsOf(closer) : null };
}
