// Draws refs over the page for a screenshot.
import { boxesOf, elementAt, selfAndAncestors } from "./dom.js";
import { elementOf } from "./identity.js";
import { knownControls } from "./model.js";
import { labelsOf } from "./names.js";
import { nextFrame } from "./wait.js";

const MAX_LABELS = 1000;
const [TAG_HEIGHT, TAG_CHARACTER] = [15, 7.3];
/** @type {HTMLElement | null} */
let labelLayer = null;

/** @param {Element} element */
function labelledBox(element) {
  return [element, ...labelsOf(element)].flatMap(boxesOf).find((box) => box.width > 1);
}

/**
 * The ids of the controls visible in a screenshot.
 * @param {boolean} beyond Include those outside the viewport.
 */
export function labelableIds(beyond) {
  const shown = [...knownControls].filter(([element]) => {
    const box = labelledBox(element);
    if (!box) return false;
    const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
    if (!hit) return beyond;
    const near = [element, element.parentElement, ...labelsOf(element)];
    return selfAndAncestors(hit).some((one) => one !== document.body && near.includes(one));
  });
  return shown.slice(0, MAX_LABELS).map(([, control]) => control.line.id);
}

/** In an XML document, `createElement` makes no HTML element. */
const htmlDiv = () => document.createElementNS("http://www.w3.org/1999/xhtml", "div");

/** @param {[number, string][]} marks */
export async function drawLabels(marks) {
  labelLayer = htmlDiv();
  labelLayer.popover = "manual";
  labelLayer.style.cssText = "all:initial;position:absolute;left:0;top:0;pointer-events:none";
  const root = labelLayer.attachShadow({ mode: "closed" });
  /** @param {DOMRect} box @param {string} css */
  function draw(box, css, text = "") {
    const mark = Object.assign(htmlDiv(), { textContent: text });
    const place = `left:${box.x + scrollX}px;top:${box.y + scrollY}px;width:${box.width}px;height:${box.height}px`;
    mark.style.cssText = `position:absolute;${place};${css}`;
    root.append(mark);
  }
  /** @type {DOMRect[]} */
  const tags = [];
  for (const [id, ref] of marks) {
    const box = labelledBox(elementOf(id));
    if (!box) continue;
    const width = ref.length * TAG_CHARACTER + 4;
    const corners = [
      [box.x, box.y - TAG_HEIGHT + 3],
      [box.right - width, box.y - TAG_HEIGHT + 3],
      [box.x, box.bottom],
      [box.right, box.y],
    ];
    const choices = corners.map(
      ([x, y]) => new DOMRect(Math.max(x, -scrollX, 0), Math.max(y, box.y < 0 ? y : 0), width, TAG_HEIGHT),
    );
    const clear = (/** @type {DOMRect} */ one) =>
      !tags.some(
        (tag) => one.left < tag.right && tag.left < one.right && one.top < tag.bottom && tag.top < one.bottom,
      );
    const tag = choices.find(clear) ?? choices[0];
    tags.push(tag);
    draw(box, "outline:1px solid #d1001f");
    draw(
      tag,
      `z-index:1;background:#d1001f;color:#fff;text-align:center;font:bold 12px/${TAG_HEIGHT}px monospace`,
      ref,
    );
  }
  document.documentElement.append(labelLayer);
  labelLayer.showPopover();
  await nextFrame();
}

export function removeLabels() {
  labelLayer?.remove();
  labelLayer = null;
}
