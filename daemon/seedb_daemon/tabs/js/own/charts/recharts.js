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
    const lists = [props.points, props.sectors, props.trapezoids, props.data];
    const entries = lists.find(
      (list) => list?.[0]?.payload || (list?.length === 0 && "minPointSize" in props),
    );
    if (entries && !props.hide) series.push({ ...props, entries });
    else if (props.type === "category" || "xAxisId" in props !== "yAxisId" in props) axes.push(props);
    return !entries;
  });
  const axis = axes.find((one) => one.type === "category") ?? axes.find((one) => "xAxisId" in one);
  let chart = top;
  while (chart && !Array.isArray(chart.memoizedProps?.data)) chart = chart.return;
  const rows = new Set(chart?.memoizedProps.data);
  const points = series.flatMap(({ entries, dataKey, name, sectors, trapezoids }) => {
    const isSliced = sectors || trapezoids;
    // A bar of no height has no entry, so the chart's own rows are better where the entries come from them.
    const fromRows =
      !isSliced &&
      entries[0]?.angle === undefined &&
      entries.every((/** @type {any} */ entry) => rows.has(entry.payload));
    return (fromRows ? [...rows].map((payload) => ({ payload })) : entries).map(
      (/** @type {any} */ entry, /** @type {number} */ at) => [
        name ?? (dataKey instanceof Function ? "" : dataKey),
        labelText(axis && !isSliced ? fieldOf(entry.payload, axis.dataKey) : (entry.name ?? at)),
        fieldOf(entry.payload, dataKey),
      ],
    );
  });
  return { points, omitted: wrapper.querySelector(".recharts-scatter") ? ["scatter marks"] : [] };
}

/** @param {any} row @param {any} key A name, a dotted path or a function. */
function fieldOf(row, key) {
  if (key instanceof Function) return key(row);
  return row[key] ?? `${key}`.split(".").reduce((inner, name) => inner?.[name], row);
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
