// What a trace needs from a page: a person's input as steps, the text on show, and facts about fields.
import { allRoots, clip, focusedElement, lineage, squash } from "./dom.js";
import { elementOf } from "./identity.js";
import { lastingLocator } from "./lasting.js";
import { labelBeside, nameOf } from "./names.js";
import { controlAround, isEditor, roleOf } from "./roles.js";
import { fieldValue, isSecret } from "./states.js";

const CLICK_SLOP = 6;
const SCROLL_INTENT_MS = 600;
const MOST_SHOWN_LINES = 20000;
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

/** Bare CSS looks only in the top frame. @param {Element | number} element */
function locatorInAnyFrame(element) {
  const locator = lastingLocator(element);
  return window === top || !locator.startsWith("css=")
    ? locator
    : `locator(${JSON.stringify(locator.slice(4))})`;
}

/** @param {Element} element */
function fieldNaming(element) {
  const inner = element instanceof HTMLLabelElement ? element.control : element.querySelector("input");
  const field = fieldValue(element) === null && inner ? inner : element;
  const name = field.getAttribute("name") ?? "";
  const label = nameOf(field, roleOf(field)) || labelBeside(field) || name || field.id;
  return { field: /^[a-z][a-z_-]{2,}$/i.test(name) ? name : clip(label, 80), secret: isSecret(field) };
}

/** For a step of seedb's own, whose input is not a person's. @param {number} id @param {boolean} located */
export function stepFacts(id, located) {
  recording.paused = true;
  return { ...fieldNaming(elementOf(id)), target: located ? locatorInAnyFrame(id) : "" };
}

/** @param {boolean} paused */
export function pauseRecording(paused) {
  recording.paused = paused;
  recording.touched = null;
}

/** @param {Record<string, unknown>} action @param {object} facts */
function tellStep(action, facts = {}) {
  /** @type {any} */ (globalThis).seedbStep?.(JSON.stringify({ action, ...facts }));
}

/** Its locator, worked out once for a run of events, and before the page has reacted. @param {Element} element */
function touch(element) {
  if (recording.touched?.element !== element)
    recording.touched = { element, target: locatorInAnyFrame(element) };
  return recording.touched.target;
}

/** @param {Event} event */
function eventElement(event) {
  const element = event.composedPath().find((node) => node instanceof Element) ?? document.documentElement;
  return lineage(element).find(isEditor) ?? controlAround(element) ?? element.closest("svg") ?? element;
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
    recording.pressed = { target: touch(element), x: event.clientX, y: event.clientY };
}

/** Not `click`, which never comes if the press has removed its element. @param {PointerEvent} event */
function onRelease(event) {
  const pressed = recording.pressed;
  recording.pressed = null;
  recording.scrollIntent = -Infinity;
  if (!pressed || Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > CLICK_SLOP) return;
  const modifiers = heldModifiers(event).join(",") || undefined;
  const button = [{}, { middle: true }, { right: true }][event.button];
  recording.clicked = pressed.target;
  if (button) tellStep({ command: "click", target: pressed.target, ...button, modifiers });
}

/** @param {Event} event */
function onInput(event) {
  const field = eventElement(event);
  const target = touch(field);
  if (field instanceof HTMLSelectElement) {
    const options = [...field.selectedOptions].map((option) => squash(option.label));
    tellStep({ command: "select", target, options }, fieldNaming(field));
  } else if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) {
    tellStep({ command: field.checked ? "check" : "uncheck", target });
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    tellStep({ command: "upload", target, files: [fieldValue(field)] }, fieldNaming(field));
  } else if (fieldValue(field) !== null) {
    tellStep({ command: "fill", target, value: fieldValue(field) }, fieldNaming(field));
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
      tellStep({ command: "focus", target: touch(element) });
    tellStep({ command: "press", key: [...held, key === " " ? "Space" : key].join("+") });
  };
  if (fieldValue(element) !== null || element.matches(SELF_REPORTING)) {
    const many = element instanceof HTMLTextAreaElement || isEditor(element);
    const inList = /^Arrow(Up|Down)$/.test(key) && element.matches("[role=combobox], [aria-autocomplete]");
    // In a box of many lines Enter is text, unless the page takes it to mean "send".
    if (key === "Enter" && many) setTimeout(() => event.defaultPrevented && !event.shiftKey && press());
    else if (key === "Enter" || key === "Escape" || inList) press();
  } else if (/^(Enter| )$/.test(key) && !held.length && /^(button|link)$/.test(roleOf(element))) {
    if (key === "Enter" || roleOf(element) === "button")
      tellStep({ command: "click", target: touch(element) });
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
  const within = scroller === page ? undefined : touch(scroller);
  if (within || window === top)
    tellStep({ command: "scroll", to: moved > 0 ? "down" : "up", px: Math.abs(moved), within });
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
      recording.clicked && tellStep({ command: "click", target: recording.clicked, double: true }),
    input: onInput,
    keydown: onKey,
    wheel: () => Object.assign(recording, { scrollIntent: performance.now() }),
    scroll: onScroll,
    dragstart: (event) => Object.assign(recording, { dragged: touch(eventElement(event)) }),
    dragend: () => Object.assign(recording, { dragged: "" }),
    drop: (event) =>
      recording.dragged &&
      tellStep({ command: "drag", source: recording.dragged, to: touch(eventElement(event)) }),
  };
  const how = { capture: true, passive: true, signal: recording.listening.signal };
  for (const [type, listener] of Object.entries(listeners))
    addEventListener(type, (event) => event.isTrusted && !recording.paused && listener(event), how);
}

export function stopRecording() {
  recording.listening?.abort();
  recording.listening = null;
}

/** The lines of text that the page shows and had not at the last call. @param {number} most Characters. */
export function newlyShown(most) {
  const tops = allRoots().flatMap((root) => (root === document ? [document.body] : [...root.children]));
  const drawn = tops.filter((top) => top instanceof HTMLElement && !top.matches("style, script"));
  const text = drawn.map((top) => /** @type {HTMLElement} */ (top).innerText).join("\n");
  if (recording.shown.size > MOST_SHOWN_LINES) recording.shown.clear();
  const lines = [];
  let left = most;
  for (const line of text.split("\n").map(squash)) {
    if (!line || recording.shown.has(line) || left <= 0) continue;
    recording.shown.add(line);
    lines.push(line.slice(0, left).toWellFormed());
    left -= line.length;
  }
  return { title: document.title.toWellFormed(), lines };
}

/** Where the page's storage holds this value: as an item, or inside one that is JSON. @param {string} value */
export function keptAt(value) {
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
