// Lies over a tab's picture during a takeover, and turns the person's input into `live input`.

import { useLayoutEffect, useRef } from "preact/hooks";

const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];
// Keys whose text comes later, from an input method or a touch keyboard.
const COMPOSING = ["Dead", "Process", "Unidentified"];
const LINE_PIXELS = 40;
const onMac = navigator.platform.startsWith("Mac");
// From a Mac, through a tunnel to another system, Cmd+A must still select all.
const metaIsControl = onMac && document.body.dataset.platform !== "darwin";

/** @param {KeyboardEvent | MouseEvent} event */
function modifiers(event) {
  const held = MODIFIERS.filter((name) => event.getModifierState(name));
  return metaIsControl ? [...new Set(held.map((name) => (name === "Meta" ? "Control" : name)))] : held;
}

/**
 * Whether to leave the key to the text area, which then tells of the text that it made or pasted.
 * @param {KeyboardEvent} event
 */
function makesText(event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const pastes = ((ctrlKey || metaKey) && event.keyCode === 86) || (shiftKey && key === "Insert");
  const thirdLevel = event.getModifierState("AltGraph") || (onMac && altKey && !ctrlKey && !metaKey);
  return pastes || event.isComposing || COMPOSING.includes(key) || (thirdLevel && [...key].length === 1);
}

/** @param {{frame: {width: number, height: number}, send: (input: object) => void}} props */
export function InputLayer({ frame, send }) {
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const keysDown = useRef(/** @type {Map<string, object>} */ (new Map()));
  useLayoutEffect(() => area.current?.focus({ preventScroll: true }), []);

  /** @param {MouseEvent} event */
  function place(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const x = ((event.clientX - box.left) * frame.width) / box.width;
    const y = ((event.clientY - box.top) * frame.height) / box.height;
    return { x, y, modifiers: modifiers(event) };
  }

  /** @param {string} action */
  const mouse = (action) => (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    if (action === "down") area.current?.focus({ preventScroll: true });
    const { button, buttons, detail } = event;
    send({
      type: "mouse",
      action,
      ...place(event),
      button,
      buttons: buttons & 31,
      clicks: Math.min(detail, 3),
    });
  };

  /** @param {WheelEvent} event */
  function wheel(event) {
    event.preventDefault();
    const unit = [1, LINE_PIXELS, frame.height][event.deltaMode];
    send({ type: "wheel", ...place(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  }

  /** @param {KeyboardEvent} event */
  function keyDown(event) {
    if (makesText(event)) return;
    event.preventDefault();
    if (event.key === "Escape" && event.shiftKey) {
      return /** @type {HTMLElement | null} */ (document.querySelector(".heading .primary"))?.focus();
    }
    const key = { type: "key", key: event.key, code: event.code, key_code: event.keyCode };
    keysDown.current.set(event.code, key);
    send({ ...key, action: "down", modifiers: modifiers(event) });
  }

  /**
   * @param {string} code
   * @param {string[]} held
   */
  function release(code, held = []) {
    const key = keysDown.current.get(code);
    if (keysDown.current.delete(code)) send({ ...key, action: "up", modifiers: held });
  }

  /** @param {InputEvent | CompositionEvent} event */
  function text(event) {
    const element = /** @type {HTMLTextAreaElement} */ (event.currentTarget);
    if (!element.value || (event instanceof InputEvent && event.isComposing)) return;
    send({ type: "text", text: element.value });
    element.value = "";
  }

  return (
    <textarea
      ref={area}
      class="input-layer"
      aria-label="The page"
      aria-describedby="takeover-help"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={mouse("down")}
      onMouseMove={mouse("move")}
      onMouseUp={mouse("up")}
      onWheel={wheel}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={keyDown}
      onKeyUp={(event) => release(event.code, modifiers(event))}
      onBlur={() => {
        for (const code of [...keysDown.current.keys()]) release(code);
      }}
      onInput={text}
      onCompositionEnd={text}
    />
  );
}
