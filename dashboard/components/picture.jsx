// A tab's picture, still or live.

import { EyeOff } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { pageVisible } from "../hooks.js";
import { epoch, latestEvent } from "../session.js";
import { useShared } from "../shared.js";
import { call } from "../socket.js";
import { Spinner } from "./basics.jsx";

/**
 * @typedef {import("../session.js").Box} Box
 * @typedef {{jpeg: string, width: number, height: number, boxes?: Box[], withheld?: string | null}} Frame
 */

const MARK_MS = 1500;

/**
 * @param {object} props
 * @param {Frame | undefined} props.frame
 * @param {string} props.label
 * @param {Box[]} [props.boxes] To mark, in the page's pixels.
 * @param {(frame: Frame) => import("preact").ComponentChildren} [props.overlay]
 */
export function Picture({ frame, label, boxes = frame?.boxes, overlay }) {
  if (!frame || frame.withheld) {
    return (
      <div class="picture blank">
        {frame ? <EyeOff aria-hidden="true" /> : <Spinner />}
        {frame && <p>{frame.withheld}</p>}
      </div>
    );
  }
  const { width, height } = frame;
  /** @param {number} part */
  const percent = (part) => `${100 * part}%`;
  return (
    <div class="picture" style={{ "--ratio": width / height }}>
      <img src={`data:image/jpeg;base64,${frame.jpeg}`} alt={label} decoding="sync" draggable={false} />
      {boxes?.map((box) => (
        <span
          key={JSON.stringify(box)}
          class="target"
          style={{
            left: percent(box.x / width),
            top: percent(box.y / height),
            width: percent(box.width / width),
            height: percent(box.height / height),
          }}
        />
      ))}
      {overlay?.(frame)}
    </div>
  );
}

/**
 * It marks each command's target, and streams only while it is in sight.
 * @param {object} props
 * @param {string} props.tab
 * @param {string} props.label
 * @param {boolean} [props.small] Fewer and smaller pictures, for a grid.
 * @param {Box[]} [props.boxes] To mark in place of a command's target.
 * @param {(frame: Frame) => import("preact").ComponentChildren} [props.overlay]
 */
export function LivePicture({ tab, label, small, boxes, overlay }) {
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [latest, setLatest] = useState(/** @type {{tab: string, frame: Frame} | null} */ (null));
  const watched = [useInSight(holder), useShared(pageVisible)].every(Boolean) && epoch.value;
  useShared(epoch);
  useEffect(() => {
    if (!watched) return;
    /** @param {Frame} frame */
    function record(frame) {
      setLatest({ tab, frame });
      // The server sends the next only when asked, so a slow page skips pictures and never lags.
      requestAnimationFrame(() => stream.send("next"));
    }
    const stream = call("pictures", { id: tab, ...(small && { size: 480, per_second: 2 }) }, { record });
    stream.done.catch((fault) => record({ jpeg: "", width: 0, height: 0, withheld: fault.message }));
    return stream.cancel;
  }, [tab, small, watched]);
  const frame = latest?.tab === tab ? latest.frame : undefined;
  const aimedAt = useTarget(tab);
  return (
    <div ref={holder} class="live-picture">
      <Picture frame={frame} label={label} boxes={boxes ?? aimedAt} overlay={overlay} />
    </div>
  );
}

/** @param {{current: Element | null}} holder */
function useInSight(holder) {
  const [inSight, setInSight] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setInSight(!!changes.at(-1)?.isIntersecting));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, [holder]);
  return inSight;
}

/**
 * The box of the element that a command has just aimed at, until the tab shows another page.
 * @param {string} tab
 */
function useTarget(tab) {
  const [boxes, setBoxes] = useState(/** @type {Box[]} */ ([]));
  useEffect(() => {
    let timer = 0;
    const stop = latestEvent.listen((event) => {
      if (event?.tab !== tab) return;
      if (event.kind === "tab" && event.event === "changed") setBoxes([]);
      if (event.event !== "target" || !event.box) return;
      setBoxes([event.box]);
      clearTimeout(timer);
      timer = setTimeout(() => setBoxes([]), MARK_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
      setBoxes([]);
    };
  }, [tab]);
  return boxes;
}
