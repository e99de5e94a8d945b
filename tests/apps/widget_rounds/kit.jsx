// What the pages of the large kits share. Each tries every kind of control that its kit has.
import { CITIES, COLOURS, iso, labelled } from "./page.jsx";

const towns = { Chile: ["Arica", "Talca"], Peru: ["Cusco", "Lima"] };
const node = (label) => ({ label, title: label, text: label, value: label, key: label, id: label });

export const DATA = {
  cities: labelled(CITIES),
  colours: labelled(COLOURS),
  places: Object.entries(towns).map(([land, all]) => ({ ...node(land), children: all.map(node) })),
};
export const stamp = (date) => (date ? new Date(date).toLocaleString("sv").slice(0, 16) : null);
export const PLACE = {
  run: ["select", "Peru", "Lima"],
  want: "Lima",
  read: (value) => [value].flat().at(-1),
};
export const TOWN = { run: ["fill", "Lima"], want: "Lima" };
export const DATE = { run: ["fill", "2031-03-09"], want: "2031-03-09", read: iso };
export const MOMENT = { run: ["fill", "2031-03-09 18:45"], want: "2031-03-09 18:45", read: stamp };
export const MONTH = { run: ["fill", "2031-03"], want: "2031-03", read: (date) => iso(date)?.slice(0, 7) };
export const STAY = {
  run: ["fill", "2031-03-09 to 2031-04-02"],
  want: ["2031-03-09", "2031-04-02"],
  read: (ends) => [...(ends ?? [])].map(iso),
};
export const TIME = {
  run: ["fill", "18:45"],
  want: "18:45",
  read: (time) => (typeof time === "string" ? time.slice(0, 5) : stamp(time)?.slice(11)),
};
export const FOUR_STARS = { run: ["fill", "4"], want: 4 };
export const PIN = { run: ["fill", "407193"], want: "407193", read: (code) => [code].flat().join("") };
export const BLUE = { run: ["fill", "blue"], want: "blue" };
export const THREE_COLOURS = { run: ["fill", "red, green, blue"], want: ["red", "green", "blue"] };

/** The cities that a server would find, a moment later. */
export const searched = (text) =>
  new Promise((resolve) => {
    setTimeout(() => resolve(text ? CITIES.filter((city) => city.includes(text)) : []), 350);
  });

/** Gives a maker of cases. A trial's `read` turns the kit's own value into the form of its `want`. */
export const casesOf =
  (mount) =>
  ({ read = (value) => value, ...trial }, ...drawing) => ({
    ...trial,
    async mount() {
      const state = await mount(...drawing);
      return () => read(state());
    },
  });
