// Values as a person reads them.

// Made once, since making one takes far longer than using it.
const CLOCK = new Intl.DateTimeFormat([], { timeStyle: "medium" });
const CALENDAR = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * The time alone if it is today's.
 * @param {string} iso
 */
export function moment(iso) {
  const time = new Date(iso);
  if (Number.isNaN(time.getTime())) return iso;
  const today = time.toDateString() === new Date().toDateString();
  return (today ? CLOCK : CALENDAR).format(time);
}

/** @param {string} url */
export const shortAddress = (url) => url.replace(/^https?:\/\//, "").replace(/\/$/, "");

/**
 * Spells out the characters that could hide or reorder what a person is about to approve.
 * @param {string} text
 */
export const visible = (text) =>
  text.replace(
    /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu,
    (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );

/**
 * Save text through the browser's downloads.
 * @param {string} name
 * @param {string} text
 */
export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
