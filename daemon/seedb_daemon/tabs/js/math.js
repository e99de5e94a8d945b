// A MathML formula as one line of text.

/** @type {Record<string, (parts: string[]) => string>} */
const LAYOUTS = {
  mfrac: ([above, below]) => `${grouped(above)}/${grouped(below)}`,
  mroot: ([base, degree]) => `${grouped(base)}^(1/${grouped(degree)})`,
  msqrt: (parts) => `√${grouped(parts.join(""))}`,
  msub: ([base, low]) => `${base}_${grouped(low)}`,
  msubsup: ([base, low, high]) => `${base}_${grouped(low)}^${grouped(high)}`,
  msup: ([base, high]) => `${base}^${grouped(high)}`,
  mtable: (rows) => rows.join("; "),
  mtr: (cells) => cells.join(", "),
  semantics: ([drawn]) => drawn,
};
LAYOUTS.munder = LAYOUTS.msub;
LAYOUTS.munderover = LAYOUTS.msubsup;

/** @param {string} [text] */
function grouped(text = "") {
  return /^(\d+|.)$/u.test(text) ? text : `(${text})`;
}

/** @param {Element} element @returns {string} */
export function mathText(element) {
  if (!element.firstElementChild) return element.textContent.replace(/[\u2061-\u2064]/g, "").trim();
  const parts = [...element.children].map(mathText);
  // A whole number before a fraction must not run into it.
  const apart = (/** @type {string} */ text, /** @type {string} */ part) =>
    /\d$/.test(text) && /^\d/.test(part) ? `${text} ${part}` : text + part;
  return LAYOUTS[element.localName]?.(parts) ?? parts.reduce(apart, "");
}
