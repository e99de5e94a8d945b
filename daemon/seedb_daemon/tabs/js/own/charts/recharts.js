// Reads a Recharts chart from the properties of its React components.
import { labelText } from "./values.js";

/** @param {Element} drawing @returns {import("../chart.js").Reading | null} */
export function readRecharts(drawing) {
  const wrapper = drawing.closest(".recharts-wrapper");
  const top = wrapper && currentFiber(wrapper);
  if (!top) return null;
  /** @type {any[]} */
  const series = [];
  /** @type {any[]} */
  const axes = [];
  visit(top, ({ memoizedProps: props }) => {
    if (props?.dataKey === undefined) return true;
    const entries = [props.points, props.sectors, props.trapezoids, props.data].find(
      (list) => list?.[0]?.payload,
    );
    if (entries && !props.hide) series.push({ ...props, entries });
    else if (props.type === "category" || "xAxisId" in props !== "yAxisId" in props) axes.push(props);
    return !entries;
  });
  const axis = axes.find((one) => one.type === "category") ?? axes.find((one) => "xAxisId" in one);
  const field = (/** @type {any} */ row, /** @type {any} */ key) =>
    key instanceof Function
      ? key(row)
      : (row[key] ?? `${key}`.split(".").reduce((inner, name) => inner?.[name], row));
  const points = series.flatMap(({ entries, dataKey, name, sectors, trapezoids }) =>
    entries.map((/** @type {any} */ entry, /** @type {number} */ at) => [
      name ?? (dataKey instanceof Function ? "" : dataKey),
      labelText(axis && !sectors && !trapezoids ? field(entry.payload, axis.dataKey) : (entry.name ?? at)),
      field(entry.payload, dataKey),
    ]),
  );
  const omitted = wrapper.querySelector(".recharts-scatter") ? ["scatter marks"] : [];
  return { points, omitted };
}

/** React keeps two versions of each fiber, and the element may point at the older. @param {Element} element */
function currentFiber(element) {
  let root = Object.entries(element).find(([key]) => key.startsWith("__reactFiber$"))?.[1];
  while (root?.return) root = root.return;
  /** @type {any} */
  let found;
  visit(root?.stateNode.current, (fiber) => {
    if (fiber.stateNode === element) found = fiber;
    return !found;
  });
  return found;
}

/** Visits the fibers under `top`. @param {any} top @param {(fiber: any) => boolean} goesDeeper */
function visit(top, goesDeeper) {
  for (let fiber = top?.child; fiber; fiber = fiber.sibling) if (goesDeeper(fiber)) visit(fiber, goesDeeper);
}
