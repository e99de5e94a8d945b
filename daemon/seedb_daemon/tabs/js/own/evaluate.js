/**
 * Runs in the page's own world: turns what the caller's code gave into JSON text.
 * A function is called first, and a promise awaited.
 * @param {unknown} given
 * @param {boolean} truth Return only whether the value is truthy.
 * @param {number} limit
 * @param {string} json The function's other arguments, as JSON: `chrome.debugger` drops nulls and sorts keys.
 * @param {Element[]} element
 */
export default async function finish(given, truth, limit, json, ...element) {
  const args = [...element, ...JSON.parse(json)];
  const MAX_DEPTH = 100;
  let size = 0;
  /** @type {unknown[]} */
  const above = [];

  /** @param {Node} node */
  function sketch(node) {
    if (node.nodeType !== 1) return node.nodeType === 9 ? "#document" : (node.textContent ?? node.nodeName);
    const html = /** @type {Element} */ (node).outerHTML;
    return html.length > 300 ? `${html.slice(0, 300)}…` : html;
  }

  /**
   * @param {any} value
   * @returns {unknown}
   */
  function plain(value) {
    size += typeof value === "string" ? value.length + 2 : 4;
    if (size > limit) throw new RangeError("seedb: too large");
    if (value === undefined || value === null) return null;
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "function") return `[function ${value.name || "anonymous"}]`;
    if (typeof value !== "object") return String(value);
    if (above.includes(value)) return "[circular]";
    if (above.length >= MAX_DEPTH) return "[too deep]";
    above.push(value);
    try {
      return unpack(value);
    } catch (error) {
      if (size > limit) throw error;
      return `[unreadable: ${error}]`;
    } finally {
      above.pop();
    }
  }

  /** @param {any} value */
  function unpack(value) {
    // Test the tag, since `instanceof` fails for an object from another frame.
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === "Window" || tag === "Promise") return `[${tag}]`;
    if (tag === "RegExp") return String(value);
    if (tag === "Date") return value.toJSON() ?? "Invalid Date";
    if (tag === "Error" || tag === "DOMException") return { name: value.name, message: value.message };
    if (tag !== "Object" && typeof value.nodeType === "number") return plain(sketch(value));
    if (tag === "ArrayBuffer") return plain(new Uint8Array(value));
    if (["String", "Number", "Boolean"].includes(tag)) return plain(value.valueOf());
    if (Array.isArray(value)) return [...value].map(plain);
    if (typeof value.toJSON === "function") return plain(value.toJSON());
    /** @type {[unknown, unknown][]} */
    let entries = [];
    if (["Map", "Headers", "URLSearchParams", "FormData"].includes(tag)) {
      entries = [...value];
      const keys = entries.map(([key]) => key);
      const usable = keys.every((key) => typeof key === "string") && new Set(keys).size === keys.length;
      if (!usable) return entries.map(plain);
    } else if (tag !== "Generator" && typeof value[Symbol.iterator] === "function") {
      return [...value].map(plain);
    } else if (tag === "Object" || tag === "Storage") {
      entries = Object.entries(value);
    } else {
      for (const key in value) if (typeof value[key] !== "function") entries.push([key, value[key]]);
    }
    return Object.fromEntries(entries.map(([key, item]) => [key, plain(item)]));
  }

  /**
   * JSON.stringify without `toJSON`, which old libraries add to arrays.
   * @param {any} data @returns {string}
   */
  function write(data) {
    if (data === null || typeof data !== "object") return JSON.stringify(data);
    if (Array.isArray(data)) return `[${data.map(write).join(",")}]`;
    const members = Object.entries(data).map(([key, item]) => `${write(key)}:${write(item)}`);
    return `{${members.join(",")}}`;
  }

  const value = await (typeof given === "function" ? given.apply(args[0], args) : given);
  return write(truth ? Boolean(value) : plain(value));
}
