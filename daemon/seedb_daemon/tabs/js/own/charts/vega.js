// Reads Vega and Vega-Lite charts from their scene graph.
import { fieldsOfLabel, pointsOf } from "./fields.js";

/** @type {import("../chart.js").Library} */
export const vega = {
  box: (drawing) => (drawing.matches(".marks") ? drawing.parentElement : null),
  key: "_el",
  find: (box) => box.querySelector("svg.marks .role-frame")?.__data__,
  fits: (view) => view.scenegraph,
  read(object) {
    const marks = marksUnder(object.scenegraph?.().root ?? object, {});
    const title = marks.find(({ mark }) => mark.role === "title-text")?.mark.items[0]?.text;
    /** @type {Map<string, import("../chart.js").Point>} */
    const points = new Map();
    const omitted = [];
    const drawn = marks.filter(
      ({ mark }) => mark.role === "mark" && mark.items.length && mark.aria !== false,
    );
    // The lines of one layer are separate marks, and are told apart only when taken together.
    for (const [name, layer] of Map.groupBy(drawn, ({ mark }) => `${mark.marktype} ${mark.name ?? ""}`)) {
      const items = layer.flatMap(({ mark, facet }) =>
        mark.items.map((/** @type {any} */ item) => markOf(item, facet)),
      );
      const found = pointsOf(items, Boolean(layer[0].mark.items[0].description));
      if (!found && !/^(text|rule)/.test(name)) omitted.push(`${name.split(" ")[0]} marks`);
      // Dots or labels on a line repeat its points.
      const earlier = new Set(points.keys());
      for (const [at, point] of (found ?? []).entries()) {
        const key = JSON.stringify(point);
        if (!earlier.has(key)) points.set(points.has(key) ? `${key} ${at}` : key, point);
      }
    }
    return { title, points: [...points.values()], omitted };
  },
};

/** Every mark, with the fields of the small multiple that it is in.
 * @param {any} mark @param {object} facet @returns {{mark: any, facet: object}[]} */
function marksUnder(mark, facet) {
  if (mark.marktype !== "group") return [{ mark, facet }];
  return mark.items.flatMap((/** @type {any} */ group) => {
    const own = /(^|_)cell$/.test(mark.name ?? "") ? Object.entries(group.datum ?? {}) : [];
    const fields = own
      .filter(([key]) => !/^(count|distinct_.*)$/.test(key))
      .map(([key, value]) => [key, `${key} ${value}`]);
    const inner = { ...facet, ...Object.fromEntries(fields) };
    return group.items.flatMap((/** @type {any} */ one) => marksUnder(one, inner));
  });
}

/** @param {any} item @param {object} facet @returns {import("./fields.js").Mark} */
function markOf(item, facet) {
  const { datum, x = 0, y = 0, mark } = item;
  const described = item.description && fieldsOfLabel(item.description);
  const fields =
    described ||
    Object.fromEntries(Object.entries(datum ?? {}).filter(([key]) => !/^[xy][01]$|Angle$/.test(key)));
  // A description is rounded to the axis's format. Dates read better there.
  for (const key of Object.keys(described || {})) {
    if (typeof datum[key] === "number" && !/[a-z]{3}|\d[-/:]\d/i.test(fields[key])) fields[key] = datum[key];
  }
  const sized = mark.marktype === "rect" || mark.marktype === "area";
  return {
    fields: { ...fields, ...facet },
    x: x + (sized ? (item.width ?? 0) / 2 : 0),
    y,
    width: sized ? (item.width ?? 0) : 0,
    height: sized ? (item.height ?? 0) : 0,
    angle: Math.abs(item.endAngle - item.startAngle) || 0,
    color: `${item.fill} ${item.stroke}`,
  };
}
