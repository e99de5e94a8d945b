// Sliders: native ranges, and elements with the role.

import { elementInfo } from "../describe.js";
import { elementAt } from "../dom.js";
import { elementOf } from "../identity.js";
import { nextFrame } from "../wait.js";
import { holds, partsOf, wrappersOf } from "./widget.js";

/** @param {number} id */
export function sliderState(id) {
  const slider = elementOf(id);
  const range = slider instanceof HTMLInputElement ? slider : null;
  const stated = range ? range.value : slider.ariaValueNow;
  const takesFocus = (/** @type {Element} */ one) => one instanceof HTMLElement && one.tabIndex >= 0;
  return {
    now: stated === null ? null : Number(stated),
    text: slider.ariaValueText ?? "",
    least: Number(range?.min || (slider.ariaValueMin ?? 0)),
    most: Number(range?.max || (slider.ariaValueMax ?? 100)),
    step: range ? Number(range.step || 1) || 0 : null,
    handle: elementInfo(partsOf(slider).find(takesFocus) ?? slider),
  };
}

/** The slider's state once its value has left `from`, or after `limit` ms.
 * @param {number} id @param {number} from @param {number} limit */
export async function sliderAfterMove(id, from, limit) {
  const deadline = performance.now() + limit;
  while (sliderState(id).now === from && performance.now() < deadline) await nextFrame();
  return sliderState(id);
}

/** Where to grab a slider, and how long its track is. The length is negative if it runs upwards.
 * @param {number} id */
export function sliderTrack(id) {
  const slider = elementOf(id);
  const { now, least, most } = sliderState(id);
  const boxes = [slider, ...wrappersOf(slider, 600)].map((one) => one.getBoundingClientRect());
  const upright = slider.ariaOrientation === "vertical";
  const track = boxes.find((box) => (upright ? box.height : box.width) > 70) ?? boxes[0];
  const share = track === boxes[0] ? ((now ?? least) - least) / (most - least) : 0.5;
  const { x, y, width, height } = boxes[0];
  return {
    x: x + (upright ? width / 2 : Math.min(Math.max(width * share, 1), width - 1)),
    y: y + height * (upright ? 1 - share : 0.5),
    length: upright ? -track.height : track.width,
  };
}

// Half the width of a native thumb, which stops this far from each end of its track.
const THUMB_RADIUS = 8;

/** The middle of the thumb, if its place is known and a press there would reach it. @param {number} id */
export function thumbPoint(id) {
  const slider = elementOf(id);
  const { now, least, most } = sliderState(id);
  const { x, y, width, height } = slider.getBoundingClientRect();
  let across = width / 2;
  if (slider instanceof HTMLInputElement) {
    const { direction, writingMode } = getComputedStyle(slider);
    if (direction !== "ltr" || writingMode !== "horizontal-tb" || width < 70) return null;
    across = THUMB_RADIUS + ((width - 2 * THUMB_RADIUS) * ((now ?? least) - least)) / (most - least);
  } else if (Math.max(width, height) > 70) return null;
  const point = { x: x + across, y: y + height / 2 };
  return holds(slider, elementAt(point.x, point.y)) ? point : null;
}
