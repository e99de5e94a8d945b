/**
 * Runs in the page's own world: turns what the caller's code gave into JSON text.
 * A function is called first, and a promise awaited. Pages replace JSON, Object.entries, Array.prototype.map
 * and the like, so this gets by on syntax wherever it can.
 * @param {unknown} given
 * @param {boolean} truth Return only whether the value is truthy.
 * @param {number} limit
 * @param {any[]} packed The function's other arguments, as `_packed` in evaluate.py writes them.
 * @param {Element[]} element
 */
export default async function finish(given, truth, limit, packed, ...element) {
  const MAX_DEPTH = 100;
  const { toString: tagOf, hasOwnProperty: hasOwn } = /** @type {object} */ ({});
  const args = [...element, ...unpack(packed)];
  let size = 0;
  /** @type {unknown[]} */
  const above = [];

  /** @param {any} value @returns {any} */
  function unpack(value) {
    if (typeof value !== "object") return value;
    if (!value.length) return null;
    /** @type {any} */
    let made = value[0] === "list" ? [] : {};
    for (let at = 1; at < value.length; at += 2) {
      const [key, item] = [value[at], unpack(value[at + 1])];
      // Assigning to this key would set the prototype.
      if (key === "__proto__") made = { ...made, [key]: item };
      else made[key] = item;
    }
    return made;
  }

  /** @param {string} text */
  function quote(text) {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them.
    const escaped = text.replace(/["\\\0-\x1f\ud800-\udfff]/gu, (character) => {
      if (character === '"' || character === "\\") return `\\${character}`;
      return character === "\n" ? "\\n" : `\\u${`000${character.charCodeAt(0).toString(16)}`.slice(-4)}`;
    });
    return `"${escaped}"`;
  }

  /** @param {Node} node */
  function sketch(node) {
    const html = /** @type {Element} */ (node).outerHTML;
    if (typeof html !== "string")
      return node.nodeType === 9 ? "#document" : (node.textContent ?? node.nodeName);
    return html.length > 300 ? `${html.slice(0, 300)}…` : html;
  }

  /** @param {any} value @returns {string} */
  function write(value) {
    size += typeof value === "string" ? value.length + 2 : 4;
    if (size > limit) throw "seedb: too large";
    if (value === undefined || value === null) return "null";
    if (typeof value === "string") return quote(value);
    if (typeof value === "boolean" || (typeof value === "number" && value * 0 === 0)) return `${value}`;
    if (typeof value === "function") return quote(`[function ${value.name || "anonymous"}]`);
    if (typeof value !== "object") return quote(value.toString());
    for (const outer of above) if (outer === value) return '"[circular]"';
    if (above.length >= MAX_DEPTH) return '"[too deep]"';
    above[above.length] = value;
    try {
      return writeObject(value);
    } catch (error) {
      if (size > limit) throw error;
      return quote(`[unreadable: ${error}]`);
    } finally {
      above.length--;
    }
  }

  /** @param {Iterable<unknown>} items */
  function writeList(items) {
    let text = "";
    for (const item of items) text += `${text && ","}${write(item)}`;
    return `[${text}]`;
  }

  /** An object, or a list of pairs if a key is repeated or is no string. @param {[unknown, unknown][]} pairs */
  function writePairs(pairs) {
    /** @type {any} */
    const seen = { __proto__: null };
    for (const [key] of pairs) {
      if (typeof key !== "string" || seen[key]) return writeList(pairs);
      seen[key] = true;
    }
    let text = "";
    for (const [key, item] of pairs) text += `${text && ","}${quote(`${key}`)}:${write(item)}`;
    return `{${text}}`;
  }

  /** @param {any} value */
  function writeObject(value) {
    // Test the tag, since `instanceof` fails for an object from another frame.
    const tag = tagOf.call(value).slice(8, -1);
    if (tag === "Window" || tag === "Promise") return `"[${tag}]"`;
    if (tag === "RegExp") return quote(`${value}`);
    if (tag === "Date") return quote(value.getTime() * 0 === 0 ? value.toISOString() : "Invalid Date");
    if (tag === "Error" || tag === "DOMException") return write({ name: value.name, message: value.message });
    if (tag === "HTMLFormElement" || (tag !== "Object" && typeof value.nodeType === "number"))
      return write(sketch(value));
    if (tag === "ArrayBuffer") return writeList(new Uint8Array(value));
    if (/^(String|Number|Boolean)$/.test(tag)) return write(value.valueOf());
    // Before `toJSON`, which old libraries add to arrays.
    if (tag === "Array") return writeList(value);
    if (typeof value.toJSON === "function") return write(value.toJSON());
    if (/^(Map|Headers|URLSearchParams|FormData)$/.test(tag)) return writePairs([...value]);
    if (tag !== "Generator" && typeof value[window.Symbol?.iterator] === "function") return writeList(value);
    const onlyOwn = tag === "Object" || tag === "Storage";
    /** @type {[string, unknown][]} */
    const pairs = [];
    for (const key in value) {
      if (onlyOwn ? hasOwn.call(value, key) : typeof value[key] !== "function")
        pairs[pairs.length] = [key, value[key]];
    }
    return writePairs(pairs);
  }

  const value = await (typeof given === "function" ? given.apply(args[0], args) : given);
  return write(truth ? !!value : value);
}
