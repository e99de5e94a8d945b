// Records a person's input as trace steps, and reports visible text and field details for a trace.
import { allRoots, focusedElement, normalizeSpace, selfAndAncestors, truncate } from "./dom.js";
import { elementOf } from "./identity.js";
import { labelBeside, nameOf } from "./names.js";
import { controlAround, isEditor, roleOf } from "./roles.js";
import { stableLocator } from "./stable_locator.js";
import { fieldValue, isSensitive } from "./states.js";

const CLICK_SLOP = 6;
const SCROLL_INTENT_MS = 600;
const MAX_SHOWN_LINES = 20000;
const SCROLLING_KEYS = /^(Page(Up|Down)|Home|End|Arrow\w+| )$/;
const LONE_MODIFIERS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|Tab)$/;
// Their `input` event is the step, and not the click or key that led to it.
const SELF_REPORTING = "select, option, input:is([type=checkbox], [type=radio], [type=file], [type=range])";

const recording = {
  /** @type {AbortController | null} */
  listening: null,
  paused: false,
  /** @type {{element: Element, target: string} | null} */
  touched: null,
  /** @type {{target: string, x: number, y: number} | null} */
  pressed: null,
  clicked: "",
  dragged: "",
  scrollIntent: -Infinity,
  /** @type {WeakMap<Element, number>} */
  scrolled: new WeakMap(),
  /** @type {Set<string>} */
  shown: new Set(),
};

/**
 * A locator that works in a child frame too. `css=` searches only the top frame.
 * @param {Element | number} element
 */
function locatorInAnyFrame(element) {
  const locator = stableLocator(element);
  return window === top || !locator.startsWith("css=")
    ? locator
    : `locator(${JSON.stringify(locator.slice(4))})`;
}

/** @param {Element} element */
function fieldNameInfo(element) {
  const inner = element instanceof HTMLLabelElement ? element.control : element.querySelector("input");
  const field = fieldValue(element) === null && inner ? inner : element;
  const name = field.getAttribute("name") ?? "";
  const label = nameOf(field, roleOf(field)) || labelBeside(field) || name || field.id;
  const role = roleOf(field);
  const control = role === "radio" ? role : /^(checkbox|switch)$/.test(role) ? "checkbox" : "";
  const choice = control === "radio" ? nameOf(field, role) || labelBeside(field) : "";
  // A radio button's label is its value, so the group's label names the field.
  const group = choice && field.closest("fieldset, [role=radiogroup]");
  const called = choice ? (group && nameOf(group, roleOf(group))) || name || "choice" : label;
  const short = /^[a-z][a-z_-]{2,}$/i.test(name) ? name : truncate(called, 80);
  return { field: short, secret: isSensitive(field), control, choice };
}

/**
 * Pauses recording while seedb itself acts, and describes the step's target.
 * @param {number} id @param {boolean} located
 */
export function stepInfo(id, located) {
  recording.paused = true;
  return { ...fieldNameInfo(elementOf(id)), target: located ? locatorInAnyFrame(id) : "" };
}

/** @param {boolean} paused */
export function pauseRecording(paused) {
  recording.paused = paused;
  recording.touched = null;
}

/** @param {Record<string, unknown>} action @param {object} facts */
function emitStep(action, facts = {}) {
  /** @type {any} */ (globalThis).seedbStep?.(JSON.stringify({ action, ...facts }));
}

/**
 * The element's locator, computed once per run of events, before the page reacts.
 * @param {Element} element
 */
function cachedLocator(element) {
  if (recording.touched?.element !== element)
    recording.touched = { element, target: locatorInAnyFrame(element) };
  return recording.touched.target;
}

/** @param {Event} event */
function eventElement(event) {
  const element = event.composedPath().find((node) => node instanceof Element) ?? document.documentElement;
  return (
    selfAndAncestors(element).find(isEditor) ?? controlAround(element) ?? element.closest("svg") ?? element
  );
}

/** @param {MouseEvent | KeyboardEvent} event */
function heldModifiers(event) {
  return ["Control", "Alt", "Meta", "Shift"].filter((key) => event.getModifierState(key));
}

/** @param {PointerEvent} event */
function onPress(event) {
  const element = eventElement(event);
  const field = element.closest("label")?.control ?? element;
  const onScrollbar = element.clientWidth > 0 && event.offsetX > element.clientWidth + element.clientLeft;
  recording.touched = recording.pressed = null;
  if (onScrollbar || element === document.documentElement) recording.scrollIntent = Infinity;
  else if (!field.matches(SELF_REPORTING) || element.matches("a, button"))
    recording.pressed = { target: cachedLocator(element), x: event.clientX, y: event.clientY };
}

/**
 * Records a click on pointerup, since `click` never fires if the press removes the element.
 * @param {PointerEvent} event
 */
function onRelease(event) {
  const pressed = recording.pressed;
  recording.pressed = null;
  recording.scrollIntent = -Infinity;
  if (!pressed || Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > CLICK_SLOP) return;
  const modifiers = heldModifiers(event).join(",") || undefined;
  const button = [{}, { middle: true }, { right: true }][event.button];
  recording.clicked = pressed.target;
  if (button) emitStep({ command: "click", target: pressed.target, ...button, modifiers });
}

/** @param {Event} event */
function onInput(event) {
  const field = eventElement(event);
  const target = cachedLocator(field);
  if (field instanceof HTMLSelectElement) {
    const options = [...field.selectedOptions].map((option) => normalizeSpace(option.label));
    emitStep({ command: "select", target, options }, fieldNameInfo(field));
  } else if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) {
    emitStep({ command: field.checked ? "check" : "uncheck", target }, fieldNameInfo(field));
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    emitStep({ command: "upload", target, files: [fieldValue(field)] }, fieldNameInfo(field));
  } else if (fieldValue(field) !== null) {
    emitStep({ command: "fill", target, value: fieldValue(field) }, fieldNameInfo(field));
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key } = event;
  if (event.isComposing || LONE_MODIFIERS.test(key)) return;
  const element = focusedElement() ?? document.body;
  const held = heldModifiers(event).filter((name) => name !== "Shift" || key.length > 1);
  const press = () => {
    if (element !== document.body && recording.touched?.element !== element)
      emitStep({ command: "focus", target: cachedLocator(element) });
    emitStep({ command: "press", key: [...held, key === " " ? "Space" : key].join("+") });
  };
  if (fieldValue(element) !== null || element.matches(SELF_REPORTING)) {
    const many = element instanceof HTMLTextAreaElement || isEditor(element);
    const inList = /^Arrow(Up|Down)$/.test(key) && element.matches("[role=combobox], [aria-autocomplete]");
    // In a multiline field, Enter is text unless the page handles it, as to send a message.
    if (key === "Enter" && many) setTimeout(() => event.defaultPrevented && !event.shiftKey && press());
    else if (key === "Enter" || key === "Escape" || inList) press();
  } else if (/^(Enter| )$/.test(key) && !held.length && /^(button|link)$/.test(roleOf(element))) {
    if (key === "Enter" || roleOf(element) === "button")
      emitStep({ command: "click", target: cachedLocator(element) });
  } else if (SCROLLING_KEYS.test(key) && !controlAround(element)) {
    recording.scrollIntent = performance.now();
  } else if (!(held.length && /^[acflrtw]$/.test(key)) && !/^F\d+$/.test(key)) {
    press();
  }
}

/** @param {Event} event */
function onScroll(event) {
  const page = document.scrollingElement ?? document.documentElement;
  const scroller = event.target instanceof Element ? event.target : page;
  const moved = Math.round(scroller.scrollTop - (recording.scrolled.get(scroller) ?? 0));
  recording.scrolled.set(scroller, scroller.scrollTop);
  if (!moved || performance.now() - recording.scrollIntent > SCROLL_INTENT_MS) return;
  const within = scroller === page ? undefined : cachedLocator(scroller);
  if (within || window === top)
    emitStep({ command: "scroll", to: moved > 0 ? "down" : "up", px: Math.abs(moved), within });
}

export function startRecording() {
  if (recording.listening) return;
  recording.listening = new AbortController();
  recording.paused = false;
  recording.shown.clear();
  if (document.scrollingElement) recording.scrolled.set(document.scrollingElement, scrollY);
  /** @type {Record<string, (event: any) => unknown>} */
  const listeners = {
    pointerdown: onPress,
    pointerup: onRelease,
    dblclick: () =>
      recording.clicked && emitStep({ command: "click", target: recording.clicked, double: true }),
    input: onInput,
    keydown: onKey,
    wheel: () => Object.assign(recording, { scrollIntent: performance.now() }),
    scroll: onScroll,
    dragstart: (event) => Object.assign(recording, { dragged: cachedLocator(eventElement(event)) }),
    dragend: () => Object.assign(recording, { dragged: "" }),
    drop: (event) =>
      recording.dragged &&
      emitStep({ command: "drag", source: recording.dragged, to: cachedLocator(eventElement(event)) }),
  };
  const how = { capture: true, passive: true, signal: recording.listening.signal };
  for (const [type, listener] of Object.entries(listeners))
    addEventListener(type, (event) => event.isTrusted && !recording.paused && listener(event), how);
}

export function stopRecording() {
  recording.listening?.abort();
  recording.listening = null;
}

/** The lines of visible text. */
export function shownLines() {
  const tops = allRoots().flatMap((root) => (root === document ? [document.body] : [...root.children]));
  const drawn = tops.filter((top) => top instanceof HTMLElement && !top.matches("style, script"));
  const text = drawn.map((top) => /** @type {HTMLElement} */ (top).innerText).join("\n");
  return text.toWellFormed().split("\n").map(normalizeSpace).filter(Boolean);
}

/** The lines of visible text that are new since the last call. @param {number} most Characters. */
export function newVisibleText(most) {
  if (recording.shown.size > MAX_SHOWN_LINES) recording.shown.clear();
  const lines = [];
  let left = most;
  for (const line of shownLines()) {
    if (recording.shown.has(line) || left <= 0) continue;
    recording.shown.add(line);
    lines.push(line.slice(0, left).toWellFormed());
    left -= line.length;
  }
  return { url: location.href, title: document.title.toWellFormed(), lines };
}

/**
 * Where the page's storage holds this value: as an item, or inside one that is JSON.
 * @param {string} value
 */
export function findInStorage(value) {
  /** @param {unknown} data @param {number} depth @returns {string[] | null} */
  const pathIn = (data, depth) => {
    if (data === value) return [];
    if (typeof data === "string") {
      try {
        return data.includes(value) ? pathIn(JSON.parse(data), depth) : null;
      } catch {
        return null;
      }
    }
    for (const [key, inner] of depth && data instanceof Object ? Object.entries(data) : []) {
      const path = pathIn(inner, depth - 1);
      if (path) return [key, ...path];
    }
    return null;
  };
  for (const store of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    for (const [key, text] of Object.entries(window[store])) {
      const path = pathIn(text, 6);
      if (path) return { store, key, path, parsed: text !== value };
    }
  }
  return null;
}

export function renderedHtml() {
  return document.documentElement.outerHTML.toWellFormed();
}
