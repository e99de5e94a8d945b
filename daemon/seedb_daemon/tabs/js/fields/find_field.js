// Works out which field a target means.

import { elementInfo } from "../describe.js";
import { isShown, queryDeep, referredTo } from "../dom.js";
import { isEditor, roleOf } from "../roles.js";
import { checkedState } from "../states.js";
import { switchIn } from "./choices.js";
import { ANY_FIELD, BARE_SLIDER, CELLS, fieldKind, isAnyEditor, isRelay, looksLikeCell } from "./kinds.js";
import { closest, holds, isChipRow, isVisible, liesOnFace, partsOf, wrappersOf } from "./widget.js";

/** The one field in an element, if it has just one. @param {Element} scope */
function onlyFieldIn(scope) {
  const all = queryDeep(`${ANY_FIELD}, iframe`, scope).filter(
    (one) =>
      isShown(one) ||
      isRelay(one) ||
      one.matches("[type=checkbox], [type=radio]") ||
      (one.role === "combobox" && one.checkVisibility()),
  );
  const inner = all.filter((one) => !all.some((other) => other !== one && holds(one, other)));
  // An editor's toolbar, a slider's number and a dropdown's copy for the form do not count as second fields.
  const groups = [
    inner,
    all.filter((one) => (isAnyEditor(one) && (isRelay(one) || isVisible(one))) || one.matches("iframe")),
    inner.filter((one) => one.ariaHidden !== "true" && isVisible(one)),
  ];
  const plain = inner.filter((one) => one.matches("input[type=text], input:not([type])") && isVisible(one));
  return groups.find((group, index) => group.length === 1 && (index !== 1 || !plain.length))?.[0];
}

/** The one field of the small component that this is a part of, such as its label or its arrow.
 * @param {Element} part */
function fieldOfHost(part) {
  const root = part.getRootNode();
  const isPart =
    root instanceof ShadowRoot && !roleOf(part) && root.host.getBoundingClientRect().height < 120;
  return isPart && fieldKind(part) === "none" ? onlyFieldIn(root.host) : undefined;
}

/** The one control that a label names through aria-labelledby. @param {Element} label */
function namedBy(label) {
  if (!label.id || roleOf(label) || label.matches(ANY_FIELD)) return undefined;
  const controls = queryDeep(`:is(${ANY_FIELD})[aria-labelledby]`, label.parentElement ?? label);
  const named = controls.filter((one) =>
    referredTo(one, "aria-labelledby").some((name) => name.isSameNode(label)),
  );
  return named.length === 1 ? named[0] : undefined;
}

/** The text box in or beside a list of chips. @param {Element} list */
function boxOfChips(list) {
  if (list.role !== "listbox" || !isChipRow(list)) return undefined;
  const scope = list.querySelector("input") ? list : wrappersOf(list, 120)[0];
  const boxes = scope ? partsOf(scope).filter((one) => one.matches("input") && isVisible(one)) : [];
  return boxes.length === 1 ? boxes[0] : undefined;
}

/** @param {Element} face */
function boxOnFace(face) {
  return queryDeep("input:read-write", face.parentElement ?? face).find((one) => liesOnFace(one, face));
}

/** The field that an element is, labels, lies in, wraps or has been replaced by.
 * @param {Element} element @returns {Element} */
export function fieldFor(element) {
  const labelled = (element instanceof HTMLLabelElement && element.control) || namedBy(element);
  if (labelled) return fieldFor(labelled);
  if (element.matches("textarea, input:is([type=text], [type=hidden], :not([type]))")) {
    if (isVisible(element) || isRelay(element) || element.role === "combobox") return element;
    const beside = [element.nextElementSibling, element.previousElementSibling];
    // A hidden field beside another plain one may be a trap for robots, so only a widget can stand in.
    const isWidget = (/** @type {Element | null | undefined} */ one) =>
      one && (fieldKind(one) !== "text" || (element.matches("[type=hidden]") && !one.hasAttribute("name")));
    const found = beside.map((one) => one && (one.matches(ANY_FIELD) ? one : onlyFieldIn(one)));
    return found.find((one) => isWidget(one) && !one?.matches("[name], [type=checkbox]")) ?? element;
  }
  if (element.matches("input, select, iframe") || checkedState(element) !== null) return element;
  if (element instanceof HTMLOptionElement) return element.closest("select") ?? element;
  if (element.role === "spinbutton" || element.role === "treeitem") return element;
  const editor = [element, ...wrappersOf(element, Infinity), document.body].find(isAnyEditor);
  if (editor || /^(listbox|slider|button)$/.test(roleOf(element)))
    return editor ?? boxOfChips(element) ?? element;
  const inner = onlyFieldIn(element);
  if (element.role === "combobox") {
    const box = (element.ariaHasPopup === "false" && boxOnFace(element)) || inner;
    return box?.matches("input") && isVisible(box) ? box : element;
  }
  return (
    inner ??
    element.closest("label")?.control ??
    (roleOf(element) ? undefined : switchIn(element.parentElement ?? element)) ??
    closest(element, `${CELLS}, ${BARE_SLIDER}`) ??
    (roleOf(element) ? undefined : wrappersOf(element).slice(0, 2).find(looksLikeCell)) ??
    fieldOfHost(element) ??
    element
  );
}

/** The editor that fills a frame, if there is one. */
export function editorOfFrame() {
  const editor = document.body && (isEditor(document.body) ? document.body : onlyFieldIn(document.body));
  return editor && isAnyEditor(editor) ? elementInfo(editor) : null;
}
