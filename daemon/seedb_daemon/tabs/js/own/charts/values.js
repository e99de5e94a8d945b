// Numbers and dates, as charts hold and write them.

const PLAIN_NUMBER = /^[-+]?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d+)?(e[-+]?\d+)?$/i;
export const QUANTITY = /^[-−+]?\p{Sc}?[-−]?\d[\d,.\u00a0\u202f]*(e[-+]?\d+)? ?(%|\p{Sc}|[a-zµ°]{1,3})?$/iu;

/** A number if the text is only that. With a unit or a suffix it stays text. @param {unknown} value */
export function numberOrText(value) {
  if (typeof value !== "string") return value;
  const text = value.trim().replace("−", "-");
  // Where the comma is the decimal sign, 1,250 and 1.250 mean something else than in English.
  const usesComma = /^(de|fr|es|it|pt|nl|ru|pl|tr|sv|da|fi|nb|no|cs|uk|id|vi)\b/i.test(
    document.documentElement.lang,
  );
  if (usesComma && /[.,]\d{3}$/.test(text)) return text;
  return PLAIN_NUMBER.test(text) ? Number(text.replaceAll(",", "")) : text || null;
}

/** A moment in ISO form, and only its day if it is midnight here or in UTC. @param {number | Date} time */
export function isoDate(time) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60000);
  const midnight = [date, local].find((one) => one.getTime() % 86400000 === 0);
  return midnight ? midnight.toISOString().slice(0, 10) : date.toISOString().replace(".000", "");
}

/** @param {any} label */
export function labelText(label) {
  return label instanceof Date ? isoDate(label) : label;
}
