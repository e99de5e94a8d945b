// Calendars. One is known by its days, the numbers from 1 to 28 or more with seven to a row, or by its months.

import { elementInfo } from "../describe.js";
import { elementAt, hasListener, isShown, selfAndAncestors } from "../dom.js";
import { elementOf } from "../identity.js";
import { isDisabled } from "../roles.js";
import { nextFrame } from "../wait.js";
import { closest, drawnText, holds, isOnTop, isVisible, ownText, partsOf, widgetOf } from "./widget.js";

/** What an arrow's name or class may say, the surest first. */
const DIRECTIONS = [
  { word: /prev|backward/i, direction: -1 },
  { word: /next|forward/i, direction: 1 },
  { word: /-left\b/, direction: -1 },
  { word: /-right\b/, direction: 1 },
];
/** The days that were in sight before a field was clicked, which belong to other fields. @type {Set<Element>} */
let formerDays = new Set();
/** Whether a month is to be picked. A year's months then stand for a month's days. */
let byMonth = false;
/** The arrows that `readCalendar` last found. @type {{element: Element, direction: number}[]} */
let arrows = [];

/** For each month, a pattern of its names in the page's language, the browser's and English. */
function monthPatterns() {
  const locales = [document.documentElement.lang.replace("_", "-"), navigator.language, "en"].filter((tag) =>
    /^[a-z]{2,3}(-[a-z]{2,4})?$/i.test(tag),
  );
  const formats = locales.flatMap((locale) =>
    /** @type {const} */ (["long", "short"]).map((month) => new Intl.DateTimeFormat(locale, { month })),
  );
  return Array.from({ length: 12 }, (_, month) => {
    const names = formats.map((format) => format.format(new Date(2001, month, 15)).replace(".", ""));
    const words = names.filter((name) => !/\d/.test(name)).join("|");
    return new RegExp(`(?<!\\p{L})(${words})(?!\\p{L})|(?<!\\d)0?${month + 1} ?[月월]`, "iu");
  });
}

/** @param {Element} lower @param {Element} upper */
function isUnder(lower, upper) {
  const [a, b] = [lower, upper].map((day) => day.getBoundingClientRect());
  return Math.abs(a.x + a.width / 2 - b.x - b.width / 2) < 12 && a.y > b.y + 5;
}

/** The elements of the days of each month in sight. @param {Element} scope */
function dayGrids(scope) {
  const numbers = partsOf(scope).filter((one) => /^\d\d?$/.test(ownText(one)) && isVisible(one));
  const numberOf = (/** @type {Element} */ one) => Number(ownText(one));
  const grids = [];
  for (const [start, first] of numbers.entries()) {
    if (numberOf(first) !== 1) continue;
    const depth = selfAndAncestors(first).length;
    const rest = numbers
      .slice(start, start + 40)
      .filter((one) => Math.abs(selfAndAncestors(one).length - depth) < 3);
    /** @type {Element[]} */
    const days = [];
    for (const one of rest) {
      if (numberOf(one) !== days.length + 1) continue;
      // A row may begin with the number of its week, but only a day is in the column of the day a week off.
      const isDay =
        days.length < 7
          ? rest.some((other) => numberOf(other) === days.length + 8 && isUnder(other, one))
          : isUnder(one, days[days.length - 7]);
      if (isDay) days.push(one);
    }
    if (days[0] === first && days.length >= 28) grids.push(days);
  }
  return grids;
}

/** The elements of the months of each year in sight, where they stand several to a row. @param {Element} scope */
function monthGrids(scope) {
  const patterns = monthPatterns();
  const cells = partsOf(scope).filter((one) => /^.{2,12}$/.test(ownText(one)) && isVisible(one));
  const isInRow = (/** @type {Element[]} */ [first, second]) =>
    Math.abs(first.getBoundingClientRect().y - second.getBoundingClientRect().y) < 8;
  return cells
    .map((_, start) => cells.slice(start, start + 12))
    .filter((run) => patterns.every((one, month) => run[month] && one.test(ownText(run[month]))))
    .filter(isInRow);
}

/** @param {Element} scope */
function gridsIn(scope) {
  return byMonth ? monthGrids(scope) : dayGrids(scope);
}

/** @param {Element} element */
function captionText(element) {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  // A box that holds a whole date is the field, and no part of the caption.
  if (element instanceof HTMLInputElement) return element.value.replace(/.*\d\D+\d.*/, "");
  const whole = /^\d{4}/.test(ownText(element)) ? drawnText(element.parentElement ?? element) : "";
  const numeric = /^(\d{4}) ?[-/.] ?(\d\d?)$/.exec(whole);
  if (numeric) return `${numeric[1]} ${numeric[2]}月`;
  // A line that gives today's date is no part of it either.
  return ownText(element).replace(/^(?=.*\p{L}{3}).*(?<!\d)\d\d?\D+\d{4}.*/u, "");
}

/** The year in a caption such as "March 2031" or "March 31". @param {string} text @param {RegExp[]} patterns */
function yearIn(text, patterns) {
  const full = /(?<!\d)(1[89]|2[01])\d\d(?!\d)/.exec(text);
  if (full) return Number(full[0]);
  const short = patterns.some((one) => one.test(text)) && /^\p{L}+\.? '?(\d\d)$/u.exec(text);
  return short ? Number(short[1]) + (Number(short[1]) > 60 ? 1900 : 2000) : undefined;
}

/** The month of a grid of days, as year × 12 + month from 0, by the nearest caption above it.
 * @param {Element[]} days @param {RegExp[]} patterns */
function monthOf(days, patterns) {
  const [first, middle] = [days[0], days[days.length >> 1]].map((day) => day.getBoundingClientRect());
  const grid =
    selfAndAncestors(days[0]).find((one) => one.clientWidth && holds(one, days[days.length - 1])) ?? days[0];
  const { x, width } = grid.getBoundingClientRect();
  // A year may also stand beside its months.
  const lowest = byMonth ? middle.bottom : first.y - 5;
  for (const root of selfAndAncestors(grid).slice(0, 9)) {
    const distance = (/** @type {Element} */ one) => {
      const box = one.getBoundingClientRect();
      return first.y - box.y + Math.max(0, Math.abs(box.x + box.width / 2 - x - width / 2) - width / 2) * 9;
    };
    const texts = partsOf(root)
      .filter(
        (one) => one.localName !== "option" && captionText(one) && one.getBoundingClientRect().y < lowest,
      )
      .filter(
        (one) =>
          (one.localName === "select" ? isShown(one) : isVisible(one)) &&
          distance(one) < 200 + middle.y - first.y,
      )
      .sort((one, other) => distance(one) - distance(other))
      .map(captionText);
    const year = texts.map((text) => yearIn(text, patterns)).find(Boolean);
    if (year && byMonth) return { month: year * 12, root, days };
    const month = texts
      .map((text) => patterns.findIndex((one) => one.test(text)))
      .find((index) => index >= 0);
    if (year && month !== undefined) {
      // Half-way through a slide, the caption may already be that of the next grid.
      const fits = new Date(year, month + 1, 0).getDate() === days.length;
      return fits ? { month: year * 12 + month, root, days } : undefined;
    }
  }
  return undefined;
}

/** Call before opening a field's calendar. @param {number} id @param {boolean} forMonth */
export function beginCalendar(id, forMonth) {
  byMonth = forMonth;
  const field = elementOf(id);
  const box = field.getBoundingClientRect();
  const isOwn = (/** @type {Element} */ day) => {
    const { x, y } = day.getBoundingClientRect();
    const isBelow = y > box.y && y - box.bottom < 160 && x > box.x - 20 && x < box.x + 320;
    return (
      holds(widgetOf(field), day) ||
      holds(field, day) ||
      (isBelow && (field.matches(":focus") || field.ariaExpanded === "true"))
    );
  };
  formerDays = new Set(gridsIn(document.body).flatMap((days) => (isOwn(days[0]) ? [] : days)));
}

function monthsInSight() {
  const patterns = monthPatterns();
  const grids = gridsIn(document.body).filter((days) => !formerDays.has(days[0]));
  return grids.flatMap((days) => monthOf(days, patterns) ?? []);
}

/** The buttons that may turn the calendar's pages, each with the direction that it seems to go in.
 * @param {Element} root @param {Element} firstDay */
function arrowsOf(root, firstDay) {
  const top = firstDay.getBoundingClientRect().y;
  const isArrow = (/** @type {Element} */ one) => {
    const { width, height, y } = one.getBoundingClientRect();
    if (y > top - 15 || y < top - 160 || width > 90 || height > 60 || !isVisible(one) || isDisabled(one))
      return false;
    if (getComputedStyle(one).pointerEvents === "none") return false;
    const invites =
      one.matches("button, a, [role=button]") ||
      hasListener.has(one) ||
      getComputedStyle(one).cursor === "pointer";
    const words = `${one.ariaLabel ?? ""} ${one.getAttribute("title") ?? ""} ${drawnText(one)}`;
    const isOther = /[\p{L}\d]/u.test(drawnText(one)) || /close|clear|today|switch|view/i.test(words);
    return (
      invites &&
      !one.matches("select, input") &&
      (/prev|next|chevron|arrow_(back|forw)/i.test(words) || !isOther)
    );
  };
  /** @type {typeof arrows} */
  let fallback = [];
  for (const scope of selfAndAncestors(root).slice(0, 5)) {
    const found = partsOf(scope).filter(isArrow);
    const outer = found.filter((one) => !found.some((other) => other !== one && holds(other, one)));
    const { x, width } = scope.getBoundingClientRect();
    const all = outer.map((element) => {
      const box = element.getBoundingClientRect();
      const words = `${element.ariaLabel} ${element.getAttribute("title")} ${element.getAttribute("class")}`;
      const icon = element.firstElementChild?.getAttribute("class") ?? "";
      const [stated = 0] = [words, icon].flatMap(
        (text) => DIRECTIONS.find(({ word }) => word.test(text))?.direction ?? [],
      );
      return { element, stated, direction: stated || Math.sign(box.x + box.width / 2 - x - width / 2) };
    });
    const stated = all.filter((arrow) => arrow.stated);
    const best = stated.length ? stated : all;
    if (best.some((arrow) => arrow.direction > 0) && best.some((arrow) => arrow.direction < 0)) return best;
    // Both arrows may be on one side of the caption, with a button for today between them.
    if (stated.length) fallback = stated;
    else if (all.length === 2 || all.length === 3)
      fallback = [
        { ...all[0], direction: -1 },
        { ...all[all.length - 1], direction: 1 },
      ];
    // A track of months that slides is wider than its calendar.
    const isTooWide = Math.min(width, scope.parentElement?.clientWidth || width) > 900;
    if (scope === document.body || isTooWide) break;
  }
  return fallback;
}

/**
 * The field's calendar: its months, its arrows, and the day if that is in sight. Null if there is none.
 * @param {number} month @param {number} day
 */
export function readCalendar(month, day) {
  const months = monthsInSight();
  if (!months.length) return null;
  const { root, days } = months[0];
  const wanted = months.findLast((one) => one.month === month)?.days[day - 1];
  const cell = wanted && (closest(wanted, "button, a, [role=gridcell], td") ?? wanted);
  const around = months.at(-1)?.root ?? root;
  const shared = selfAndAncestors(root).find((one) => holds(one, around)) ?? root;
  arrows = wanted ? [] : arrowsOf(shared, days[0]);
  const yearFields = partsOf(root).filter(
    (one) => one.matches("select, input") && isShown(one) && /^\d{4}$/.test(captionText(one)),
  );
  return {
    // Two months side by side may each have their own arrows.
    month: (month > months[0].month ? months[months.length - 1] : months[0]).month,
    day: cell ? elementInfo(getComputedStyle(wanted).pointerEvents === "none" ? cell : wanted) : null,
    disabled: Boolean(cell && isDisabled(cell)),
    selected: Boolean(
      wanted &&
        selfAndAncestors(wanted)
          .slice(0, 4)
          .some((one) => one.ariaSelected === "true" || one.ariaPressed === "true"),
    ),
    year: !wanted && yearFields[0] ? elementInfo(yearFields[0]) : null,
    arrows: arrows.map(({ element, direction }) => ({ element: elementInfo(element), direction })),
  };
}

/** After a frame, the middle of one of the arrows. Null if it is out of reach. @param {number} index */
export async function arrowPoint(index) {
  await nextFrame();
  const count = arrows.length;
  if (!arrows[index]?.element.isConnected) readCalendar(0, 1);
  const arrow = arrows.length === count && arrows[index]?.element;
  if (!arrow || isDisabled(arrow)) return null;
  const box = arrow.getBoundingClientRect();
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  return holds(arrow, elementAt(point.x, point.y)) ? point : null;
}

/** Where months lie one under another: a point on them, and how far to scroll there. Null if the day is in sight.
 * @param {number} month @param {number} day */
export function wayToDay(month, day) {
  const months = monthsInSight();
  const yOf = (/** @type {Element} */ one) => one.getBoundingClientRect().y;
  const step = months.length > 1 ? yOf(months[1].days[0]) - yOf(months[0].days[0]) : 0;
  const wanted = months.find((one) => one.month === month)?.days[day - 1];
  const shown = step > 50 ? months.flatMap((one) => one.days).filter(isOnTop) : [];
  if (!shown.length || (wanted && shown.includes(wanted))) return null;
  const { x, y } = shown[shown.length >> 1].getBoundingClientRect();
  return { x, y, distance: wanted ? yOf(wanted) - y : (month - months[0].month) * step };
}

/** Whether this element holds a calendar that is always in sight. @param {Element} element */
export function holdsCalendar(element) {
  return dayGrids(element).length > 0;
}
