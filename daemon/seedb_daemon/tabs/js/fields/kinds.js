// Works out which field a target means, and what kind of control that is.

import { describeElement, elementInfo } from "../describe.js";
import {
  flatChildren,
  focusedElement,
  frameIds,
  hasListener,
  isOffScreen,
  isShown,
  queryDeep,
  referredTo,
} from "../dom.js";
import { commandError } from "../errors.js";
import { elementOf, wasActedOn } from "../identity.js";
import { labelBeside, labelOf, nameOf } from "../names.js";
import { isDisabled, isEditor, roleOf } from "../roles.js";
import { checkedState, isSecret } from "../states.js";
import { holdsCalendar } from "./calendar.js";
import { switchIn } from "./choices.js";
import { boxesWith, dateSegments } from "./segments.js";
import {
  closest,
  drawnText,
  floats,
  frameOf,
  holds,
  isChipRow,
  isVisible,
  ownText,
  partsOf,
  selectBehind,
  sharesPlace,
  surfaceOf,
  textsIn,
  widgetOf,
  wrappersOf,
} from "./widget.js";

/** @type {Record<string, string>} */
const PICKER_EXAMPLES = {
  date: "2031-03-09",
  time: "18:45",
  "datetime-local": "2031-03-09T18:45",
  month: "2031-03",
  week: "2031-W10",
  color: "#22aa66",
  range: "7",
};
const ANY_FIELD =
  "input:not([type=hidden]), textarea, select, [contenteditable], [aria-checked], [aria-haspopup=listbox], " +
  "[role=combobox], [role=slider], [role=textbox]";
const CELLS = "[role=gridcell], :is([role=grid], [role=treegrid]) td";
const BARE_SLIDER = "[aria-valuenow][aria-valuemax]:not([role], input)";
const RADIOS = "[type=radio], [role=radio]";

/** A textarea that only passes keys on to an editor that is drawn elsewhere. @param {Element} field */
export function isRelay(field) {
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility({ visibilityProperty: true }))
    return false;
  if (field.ariaHidden === "true" || !(floats(field) || floats(field.parentElement ?? field))) return false;
  const isHidden = !isVisible(field) || Number(getComputedStyle(field).zIndex) < 0;
  return isHidden && !isOffScreen(field) && surfaceOf(field) !== field;
}

/** @param {Element} element */
function isAnyEditor(element) {
  return isEditor(element) || Boolean(Reflect.get(element, "editContext")) || isRelay(element);
}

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

/** The one control that a label names through aria-labelledby. @param {HTMLElement} label */
function namedBy(label) {
  const controls = queryDeep(`:is(${ANY_FIELD})[aria-labelledby]`, label.parentElement ?? label);
  const named = controls.filter((one) => referredTo(one, "aria-labelledby").includes(label));
  return named.length === 1 ? named[0] : undefined;
}

/** The text box in or beside a list of chips. @param {Element} list */
function boxOfChips(list) {
  if (list.role !== "listbox" || !isChipRow(list)) return undefined;
  const scope = list.querySelector("input") ? list : wrappersOf(list, 120)[0];
  const boxes = scope ? partsOf(scope).filter((one) => one.matches("input") && isVisible(one)) : [];
  return boxes.length === 1 ? boxes[0] : undefined;
}

/** The field that an element is, labels, lies in, wraps or has been replaced by.
 * @param {Element} element @returns {Element} */
function fieldFor(element) {
  const labelled = element instanceof HTMLLabelElement && (element.control ?? namedBy(element));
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
  if (element.role === "combobox") return inner?.matches("input") && isVisible(inner) ? inner : element;
  return (
    inner ??
    element.closest("label")?.control ??
    (roleOf(element) ? undefined : switchIn(element.parentElement ?? element)) ??
    closest(element, `${CELLS}, ${BARE_SLIDER}`) ??
    fieldOfHost(element) ??
    element
  );
}

/** The words that say what a field is for. @param {Element} field */
function wordsOf(field) {
  const attributes = ["placeholder", "data-placeholder", "name", "id"].map((one) => field.getAttribute(one));
  return [nameOf(field, "") || labelBeside(field), ...attributes].join(" ");
}

/** Whether the widget keeps a choice apart from the text in its box. @param {Element} field */
function keepsChoice(field) {
  if (!isVisible(field) || field.clientWidth < 30 || selectBehind(field)) return true;
  const box = field.getBoundingClientRect();
  return partsOf(widgetOf(field)).some((one) => {
    if (one === field || holds(one, field) || !isVisible(one)) return false;
    const { left, top, height } = one.getBoundingClientRect();
    const liesOver =
      Math.abs(left - box.left) < 15 && Math.abs(top + height / 2 - box.y - box.height / 2) < 6;
    return liesOver && ownText(one).length > 0 && !one.closest("label");
  });
}

/** @param {Element} field */
function isSearchBox(field) {
  const marked = "[type=search], [role=searchbox], [enterkeyhint=search], [name=q], textarea";
  return field.matches(marked) || Boolean(closest(field, "search, [role=search]"));
}

/** Some selects filter with a `type=search` box. A site's search also has a name, a form or a landmark.
 * @param {Element} field */
function filtersChoices(field) {
  const searchesSite =
    field.matches("[name], [enterkeyhint=search]") || closest(field, "search, [role=search]");
  const wrapper = wrappersOf(field, 80).find((one) => one.role === "combobox");
  // A select draws its own frame and placeholder.
  const isBare = field.role === "combobox" && !field.hasAttribute("placeholder") && frameOf(field);
  return Boolean((wrapper || isBare) && !searchesSite && !wrappersOf(field, innerHeight * 0.6).some(floats));
}

/** Whether it turns what is typed into chips. @param {Element} field */
function takesTags(field) {
  const invites = /\b(add|enter|new)\b.*\btags?\b|\b(press|hit) (enter|return) to add/i;
  if (invites.test(field.getAttribute("placeholder") ?? "")) return true;
  const isInChipRow = (/** @type {Element} */ one) => one.role === "listbox" && isChipRow(one);
  if (wrappersOf(field, 120).some(isInChipRow)) return true;
  const wraps = (/** @type {Element} */ one) => getComputedStyle(one).flexWrap === "wrap";
  // Its outline may be drawn by a part that lies beside it.
  const isBare = !field.role && getComputedStyle(field).borderBottomStyle === "none";
  const frame = frameOf(field) ?? (isBare ? wrappersOf(field, 120).slice(0, 1).find(wraps) : undefined);
  if (!frame || field.clientHeight > 50 || !holds(widgetOf(field), frame)) return false;
  if (/\btags?\b|keywords/i.test(wordsOf(field))) return true;
  // The page's own text box is hidden beside it, and will hold the tags.
  const isOriginal = (/** @type {Element} */ one) =>
    one !== field && !isVisible(one) && one.matches("[type=text], :not([type])");
  // A tag box is empty at rest.
  if (field instanceof HTMLInputElement && field.value) return false;
  if (field.matches("input:not([name])") && queryDeep("input", widgetOf(field)).some(isOriginal)) return true;
  const row = wrappersOf(field).filter((one) => holds(frame, one));
  // Chips need room: they wrap in a row with the box, or the box grows only as it is typed in.
  if (row.some(wraps)) return true;
  const parts = partsOf(frame);
  const isAlone = !field.hasAttribute("name") && !textsIn(frame).length && frame.clientHeight < 120;
  const leavesRoom = field.clientWidth < (isAlone ? frame.clientWidth - 150 : 30);
  if (leavesRoom && frame.clientWidth > 120 && field.role !== "combobox") return true;
  // A chip comes before the box, and has a control that removes it.
  return parts.slice(0, parts.indexOf(field)).some((one) => {
    const label = `${one.getAttribute("aria-label")} ${one.getAttribute("title")} ${ownText(one)}`;
    return /\b(remove|delete)\b|[×✕✖]/i.test(label) && isVisible(one);
  });
}

/** A box of one line with no role, which asks for a choice, or takes the focus and ends in an arrow.
 * @param {Element} element */
function looksLikeSelect(element) {
  const box = element.getBoundingClientRect();
  const takesFocus =
    element.matches("[tabindex='0'], :has([tabindex='0'])") ||
    wrappersOf(element, 64).some((one) => one.matches("[tabindex='0']"));
  if (roleOf(element) || box.height > 64 || box.width < 80) return false;
  if (/^(please (select|choose)|(select|choose)(?= an? |\.\.\.|…))|^请选择/i.test(drawnText(element)))
    return true;
  if (!takesFocus) return false;
  return [...element.querySelectorAll("svg, i")].some((icon) => {
    const { right, width } = icon.getBoundingClientRect();
    return width > 4 && width <= 24 && element.getBoundingClientRect().right - right < 24;
  });
}

/** A button whose text is at its start, and whose arrow is far off at its end. @param {Element} element */
function isFaceOfSelect(element) {
  if (!element.matches("button[type=button], [role=button]") || element.clientHeight > 64) return false;
  const parts = partsOf(element).filter(isVisible);
  const [text, icon] = [parts.findLast(ownText), parts.at(-1)];
  if (!text || !icon || ownText(icon)) return false;
  const words = new Range();
  words.selectNodeContents(
    flatChildren(text).findLast((node) => node instanceof Text && node.data.trim()) ?? text,
  );
  const [box, arrow] = [element, icon].map((one) => one.getBoundingClientRect());
  return (
    arrow.width <= 24 && box.right - arrow.right < 32 && arrow.left - words.getBoundingClientRect().right > 30
  );
}

/** A box that sends nothing itself, and has a frame, a twin or parts that hear clicks. Only trying it shows
 * what it is. @param {Element} field */
function mayBeWidget(field) {
  if (!(field instanceof HTMLInputElement) || field.type !== "text" || field.name || field.list) return false;
  const widget = widgetOf(field);
  const parts = wrappersOf(field, field.offsetHeight + 24).filter((one) => holds(widget, one));
  return (
    [field, ...parts.slice(0, 3)].some((one) => hasListener.has(one)) ||
    Boolean(frameOf(field)) ||
    keepsChoice(field) ||
    queryDeep("input", field.parentElement ?? widget).some(
      (one) => one !== field && (!isShown(one) || sharesPlace(one, field)),
    )
  );
}

/** Whether it shows the choice of a hidden select beside it. @param {Element} element */
function showsHiddenChoice(element) {
  const label = selectBehind(element)?.selectedOptions[0]?.label;
  return Boolean(label) && label === textsIn(element).join(" ");
}

/** @param {Element} field */
function saysItSuggests(field) {
  return (
    field.role === "combobox" ||
    /list|both/.test(field.ariaAutoComplete ?? "") ||
    referredTo(field, "list").some((one) => one.localName !== "datalist") ||
    wrappersOf(field, 80).some((one) => one.role === "combobox" || one.ariaHasPopup === "listbox")
  );
}

/** @param {HTMLInputElement} field */
function inputKind(field) {
  const role = roleOf(field);
  if (field.type === "file") return "file";
  if (field.type === "range") return "slider";
  if (field.type in PICKER_EXAMPLES) return "picker";
  if (role === "button" || field.type === "hidden") return field.ariaHasPopup ? "dropdown" : "none";
  const suggests = saysItSuggests(field);
  if (field.readOnly) {
    const invites = getComputedStyle(field).cursor === "pointer" || field.ariaHasPopup;
    return suggests || invites ? "dropdown" : "text";
  }
  if (suggests)
    return isSearchBox(field) && !keepsChoice(field) && !filtersChoices(field) ? "text" : "combobox";
  if (isSearchBox(field) || field.type !== "text") return "text";
  if (takesTags(field)) return "tags";
  // A box with no name sends nothing itself.
  return (frameOf(field) || !field.name) && selectBehind(field) ? "combobox" : "text";
}

/** A cell of a table with no roles, which takes the focus or clicks. @param {Element} element */
function looksLikeCell(element) {
  if (element.localName !== "td" || element.querySelector("a[href], button")) return false;
  return (
    element.hasAttribute("tabindex") ||
    hasListener.has(element) ||
    getComputedStyle(element).cursor === "cell"
  );
}

/** @param {Element} field */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return "select";
  if (checkedState(field) !== null || field.role === "treeitem") return "check";
  if (field instanceof HTMLInputElement) return inputKind(field);
  if (field instanceof HTMLTextAreaElement) {
    if (field.ariaAutoComplete === "list" && selectBehind(field)) return "combobox";
    return isRelay(field) ? "editor" : "text";
  }
  const role = roleOf(field);
  if (role === "spinbutton") return "segment";
  if (isAnyEditor(field)) return field.ariaMultiLine !== "true" && takesTags(field) ? "tags" : "editor";
  if (field instanceof HTMLIFrameElement) return "frame";
  if (role === "slider" || field.matches(BARE_SLIDER)) return "slider";
  if (field.matches(CELLS) || looksLikeCell(field)) return "cell";
  if (role === "combobox" || role === "listbox" || !/^(false)?$/.test(field.ariaHasPopup ?? ""))
    return "dropdown";
  const inner = queryDeep(ANY_FIELD, field).filter(
    (one) => !one.matches("[aria-hidden=true]:not([type=radio])"),
  );
  return inner.length > 1 && inner.every((one) => one.matches(RADIOS))
    ? "radios"
    : looksLikeSelect(field) || isFaceOfSelect(field) || showsHiddenChoice(field)
      ? "dropdown"
      : "none";
}

/** The kind of an element that is no field, but shows a calendar or opens one. @param {Element} element */
function dateKind(element) {
  if (holdsCalendar(element)) return "calendar";
  const words = `${nameOf(element, "button")} ${drawnText(element)}`;
  const isBox = !roleOf(element) && element.clientHeight <= 64 && words.length < 40;
  return (roleOf(element) === "button" || isBox) && /\bdates?\b|\d{4}/i.test(words) ? "dropdown" : "";
}

/** Whether leaving it is harmless. A field that the page has opened for one edit may close when it is left.
 * @param {Element} field */
function mayLeave(field) {
  if (isSearchBox(field) && !(field instanceof HTMLTextAreaElement && field.role !== "combobox"))
    return false;
  if (field === focusedElement() && !wasActedOn(field)) return false;
  const popup = wrappersOf(field, innerHeight * 0.6).find(floats);
  return !popup || Boolean(closest(field, ":modal, [aria-modal=true]"));
}

/** @param {number} id @param {string | null} value Refuse this value if the field cannot hold it. */
export function fieldInfo(id, value) {
  const target = elementOf(id);
  const isDate = /\d{4}/.test(value ?? "") && /\d\D+\d/.test(value ?? "");
  const isInCalendar = isDate && !target.matches(ANY_FIELD) && !target.ariaHasPopup;
  const field = (isInCalendar && wrappersOf(target, 500).find(holdsCalendar)) || fieldFor(target);
  const segments = isDate ? dateSegments(field) : [];
  const boxes = value && value.length > 1 && !segments.length ? boxesWith(field, value) : [];
  const own = segments.length ? "segments" : boxes.length ? "boxes" : fieldKind(field);
  const kind = (isDate && /none|cell/.test(own) && dateKind(field)) || own;
  const locked = field.hasAttribute("readonly") || field.ariaReadOnly === "true";
  const hasChoice = /text|combobox/.test(kind) && keepsChoice(field);
  const isDrawnElsewhere = /editor|dropdown|combobox|tags|slider/.test(kind);
  return {
    element: elementInfo(field),
    surface: elementInfo(isDrawnElsewhere ? surfaceOf(field) : field),
    parts: [...segments, ...boxes].map((one) => elementInfo(one)),
    kind,
    value: value === null || /boxes|segments/.test(kind) ? (value ?? "") : normalizeValue(field, value),
    readonly: locked && /text|editor|picker|cell/.test(kind),
    disabled: isDisabled(field),
    secret: isSecret(field),
    radio: /radio/.test(roleOf(field)),
    suggests: field instanceof HTMLInputElement && Boolean(field.list),
    searches:
      /text|combobox/.test(kind) && /search|find|query/i.test(labelOf(field) || wordsOf(field)) && !hasChoice,
    may_be_widget: kind === "text" && !isSearchBox(field) && mayBeWidget(field),
    clickable: locked && [field, ...wrappersOf(field, 80)].some((one) => hasListener.has(one)),
    keeps_choice: kind === "combobox" && hasChoice,
    tags: kind === "tags" || (kind === "combobox" && takesTags(field)),
    in_form: Boolean(field.closest("form:has([type=submit], button:not([type]))")),
    may_leave: mayLeave(field),
    one_line: field instanceof HTMLInputElement && field.type !== "password",
    frame: frameIds.get(field) ?? "",
  };
}

/** The editor that fills a frame, if there is one. */
export function editorOfFrame() {
  const editor = document.body && (isEditor(document.body) ? document.body : onlyFieldIn(document.body));
  return editor && isAnyEditor(editor) ? elementInfo(editor) : null;
}

/** The value as the field would store it. Throws if the field cannot hold it, and changes nothing.
 * @param {Element} field @param {string} given */
function normalizeValue(field, given) {
  /** @param {string} cause @param {string} hint */
  const bad = (cause, hint) => commandError("BAD_VALUE", `${describeElement(field)} ${cause}`, hint);
  let value = given.replace(/\r\n?/g, "\n");
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return value;
  if (field instanceof HTMLInputElement) {
    value = value.replace(/\n+$/, "");
    if (value.includes("\n")) throw bad("holds one line, and the value has several", "join the lines");
    if (field.type === "number" || field.type in PICKER_EXAMPLES) {
      const probe = /** @type {HTMLInputElement} */ (field.cloneNode());
      probe.value = value = value.trim();
      const numeric = field.type === "number" || field.type === "range";
      const same = numeric
        ? Number(probe.value) === Number(value) && Boolean(probe.value) === Boolean(value)
        : field.type === "color"
          ? probe.value === value.toLowerCase()
          : Boolean(probe.value) === Boolean(value);
      if (same) return probe.value;
      const range = `from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
      const hint =
        field.type === "range"
          ? `give a number ${range}`
          : `write it like ${PICKER_EXAMPLES[field.type] ?? "-12.5"}`;
      throw bad(`is a ${field.type} field and cannot hold ${JSON.stringify(value.slice(0, 80))}`, hint);
    }
  }
  if (field.maxLength >= 0 && value.length > field.maxLength) {
    throw bad(`has room for ${field.maxLength} of the value's ${value.length} characters`, "shorten it");
  }
  return value;
}
