// One walk of the page. Snapshots, locators, refs and change reports all come from it.

import { noteWalk } from "./changes.js";
import { isChart } from "./charts.js";
import {
  allRoots,
  flatChildren,
  focusedElement,
  frameIds,
  hasListener,
  isDropCap,
  isShown,
  nativeProperty,
  normalizeSpace,
} from "./dom.js";
import { commandError } from "./errors.js";
import { findGeneratedText, generatedText } from "./generated_text.js";
import { pictureText } from "./icons.js";
import { identify } from "./identity.js";
import {
  describeLine,
  holdsControl,
  isRowLine,
  saysSomething,
  sensitiveValues,
  summarizeChart,
} from "./lines.js";
import { mathText } from "./math.js";
import { clearLabelCache, labelsOf } from "./names.js";
import { CONTROL_ROLES, GROUP_ROLES, isEditor, roleOf } from "./roles.js";
import {
  continuesNumber,
  isDecoration,
  isMuted,
  isOutOfSight,
  isStruck,
  joinStruck,
  markStruck,
  scriptSign,
} from "./visible_text.js";

/**
 * @typedef {import("./lines.js").Line} Line
 * @typedef {import("./lines.js").Part} Part
 *
 * An element's position, as ranges of the walk's elements and of its pieces of text.
 * @typedef {{element: Element, parent: Box | null, first: number, last: number, from: number, to: number,
 *   row: Box | null}} Box
 * @typedef {{box: Box, line: Line, heading: string}} Control
 * @typedef {{text: string, plain: boolean, field?: Element}} Piece
 */

const NEVER_DRAWN = new Set(["script", "style", "template", "noscript", "head", "datalist", "defs", "title"]);
const CHILDLESS = new Set([
  "input",
  "select",
  "textarea",
  "img",
  "iframe",
  "frame",
  "video",
  "audio",
  "progress",
]);
const ROW_ROLES = new Set(["row", "listitem", "article", "treeitem"]);
const SHAPES = new Set(["rect", "path", "circle", "ellipse", "polygon", "polyline", "line"]);
const LISTS = new Set(["ul", "ol", "tbody"]);
// Chrome's parser nests no deeper than 512, and the daemon's reader of JSON stops near 1,000.
const DEEPEST = 150;

class Walk {
  /** @param {number} limit @param {Element | null} marked */
  constructor(limit, marked) {
    this.limit = limit;
    this.marked = marked;
    /** @type {Part[]} */
    this.markedParts = [];
    /** @type {Part[]} */
    this.parts = [];
    /** @type {Control[]} */
    this.controls = [];
    /** @type {Piece[]} */
    this.pieces = [];
    this.count = 0;
    this.depth = 0;
    this.heading = "";
    // Inline text collects here until a block or a snapshot line ends it.
    this.run = "";
    // The role of the innermost control being walked.
    this.within = "";
    this.focused = focusedElement();
    this.muted = false;
    this.struck = false;
    // How often text was given a mark or a sign that accessible names lack.
    this.additions = 0;
    this.ligatures = 0;
    /** The number of the latest item of each ordered list. @type {Map<Element, number>} */
    this.ordinals = new Map();
  }

  endRun() {
    if (!this.run) return;
    // Icon fonts' glyphs and the marks of struck text are rare, and slow to look for.
    const isPlain = !/[\ud800-\uffff]/.test(this.run);
    const text = normalizeSpace(isPlain ? this.run : this.run.replace(/\p{Co}/gu, ""));
    if (text) this.parts.push(isPlain ? text : joinStruck(text));
    this.run = "";
  }

  /** @param {string} data @param {boolean} keepsLines */
  text(data, keepsLines) {
    const words = keepsLines ? data.trim().replace(/\s*\n\s*/g, " ⏎ ") || data : data;
    if (this.struck) this.add(words);
    else this.run += words;
    const text = data.trim();
    if (text && !this.muted && (!this.within || this.within === "link" || this.within === "clickable")) {
      this.pieces.push({ text, plain: !this.within });
    }
  }

  /** Adds text that differs from the document's own. @param {string} text */
  add(text) {
    this.run += this.struck ? markStruck(text) : text;
    if (text.trim()) this.additions++;
  }

  /** @param {Element} element @param {Box | null} parent @param {boolean} pointerAbove @param {boolean} handedDown */
  element(element, parent, pointerAbove, handedDown) {
    const tag = element.localName;
    if (NEVER_DRAWN.has(tag)) return;
    if (++this.count > this.limit) {
      throw commandError(
        "TOO_LARGE",
        `the page has over ${this.limit} elements`,
        "take a part with `seedb eval`",
      );
    }
    const style = getComputedStyle(element);
    const display = style.display;
    const standsIn =
      tag === "input"
        ? element instanceof HTMLInputElement && hasVisibleLabel(element)
        : tag === "area" && isShown(element);
    if (!standsIn && display === "none") return;
    // Each question to the DOM costs as much as this one, which most elements answer with no.
    const mayHide = element.matches("[inert],[hidden],[aria-hidden]");
    if (!standsIn && ((mayHide && isHiddenByAttribute(element)) || isHiddenByStyle(element, style, display)))
      return;
    if (element === this.marked) {
      this.marked = null;
      this.markedParts = this.gather(() => this.element(element, parent, pointerAbove, handedDown));
      return;
    }
    const { muted, struck } = this;
    this.muted ||= mayHide && isMuted(element);
    this.struck = isStruck(style, struck);
    this.visit(element, style, display, standsIn, parent, pointerAbove, handedDown);
    this.muted = muted;
    this.struck = struck;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {string} display @param {boolean} standsIn
   * @param {Box | null} parent @param {boolean} pointerAbove @param {boolean} handedDown */
  visit(element, style, display, standsIn, parent, pointerAbove, handedDown) {
    const tag = element.localName;
    const visible = standsIn || style.visibility === "visible";
    // A dropdown may mark the text of its choice as a text box.
    const decorative =
      this.within === "combobox" && element.role === "textbox" && element.localName !== "input";
    const role = visible && !decorative ? roleOf(element) : "";
    const from = this.pieces.length;
    /** @type {Box} */
    const box = { element, parent, first: this.count, last: 0, from, to: from, row: parent?.row ?? null };
    if (ROW_ROLES.has(role)) box.row = box;
    const pointer = style.cursor === "pointer";
    const control = CONTROL_ROLES.has(role);
    const invites =
      !control && visible && (handedDown || this.looksClickable(element, pointer && !pointerAbove));
    // A list that listens for clicks does so on behalf of its items.
    const handsDown = invites && LISTS.has(element.localName);
    let kind = control ? role : visible && this.otherKind(element, role, style, invites && !handsDown);
    if (this.muted) {
      // A field or link that is aria-hidden repeats another. An icon that takes clicks may be the only way.
      if (control && role !== "button") return;
      if (invites) kind = "clickable";
      else if (kind && /^(img|canvas|video|audio|iframe|scrollable|progressbar|group)$/.test(kind)) kind = "";
      if ((control || invites) && (!isShown(element) || isOutOfSight(element, style))) return;
    }
    const chart = visible && !this.within && (tag === "svg" || tag === "canvas") && isChart(element);
    if (chart && (!kind || kind === "clickable" || kind === "application")) kind = "chart";
    const textless = isDecoration(element, style, this.muted);
    if (textless && !control && !invites) {
      if (display !== "inline") this.run += " ";
      if (!this.muted && style.opacity !== "0") this.ligatures++;
      return;
    }
    if (tag === "math") return this.add(` ${mathText(element)} `);
    const walkChildren = () => textless || this.content(box, style, visible, pointer, handsDown);
    if (visible && !this.within && !kind && (tag === "svg" || !element.firstChild)) {
      const word = pictureText(element, this.muted);
      if (word) this.add(` ${word} `);
    }
    // The marks of a drawing say their values in their labels.
    if (!kind && SHAPES.has(tag) && visible && !this.muted) {
      this.run += ` ${element.ariaLabel ?? element.querySelector("title")?.textContent ?? ""} `;
      this.endRun();
    }
    // Past the limit, containers get no line of their own, but controls and leaves still do.
    if (kind && (this.depth < DEEPEST || control || invites || !element.firstElementChild)) {
      if (this.depth > DEEPEST + 20) {
        throw commandError("TOO_LARGE", "the page is nested too deeply", "take a part with `seedb eval`");
      }
      const actable =
        chart || control || (invites && !handsDown) || !(GROUP_ROLES.has(kind) || kind === "iframe");
      this.line(box, kind, actable, chart || pointer || handedDown, walkChildren);
      if (chart) summarizeChart(/** @type {Line} */ (this.parts.at(-1)));
    } else if (display === "inline" || display === "contents" || isDropCap(element, style)) {
      if (element.localName === "br") this.endRun();
      else if (this.run) this.add(scriptSign(element, style, this.run));
      walkChildren();
    } else if (display.startsWith("inline")) {
      const close = element.previousSibling instanceof Element ? this.run.replace(/ $/, "") : this.run;
      const sign = close && scriptSign(element, style, close);
      if (sign || (close && continuesNumber(element))) this.run = close;
      else this.run += " ";
      this.add(sign);
      walkChildren();
      this.run += " ";
    } else {
      this.endRun();
      walkChildren();
      this.endRun();
    }
    box.last = this.count;
    box.to = this.pieces.length;
  }

  /** @param {Element} element @param {boolean} startsPointer */
  looksClickable(element, startsPointer) {
    if (!startsPointer && !hasListener.has(element) && element.getAttribute("draggable") !== "true")
      return false;
    if (element === document.body || element === document.documentElement) return false;
    if (element instanceof HTMLLabelElement && element.control) return false;
    // A chart has a dozen handles for dragging its axes.
    if (
      element instanceof SVGElement &&
      !element.ariaLabel &&
      /resize|crosshair/.test(getComputedStyle(element).cursor)
    )
      return false;
    // The cross on a chip shows a pointer where the chip does not.
    if (this.within === "button") return startsPointer && element instanceof SVGSVGElement;
    return !this.within || this.within === "clickable" || this.within === "combobox" || this.within === "tab";
  }

  /** The snapshot role of an element that is not a control, or "" if it gets no line.
   * @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {boolean} invites */
  otherKind(element, role, style, invites) {
    const tag = element.localName;
    if (tag === "iframe" || tag === "frame" || frameIds.has(element)) return "iframe";
    if (tag === "canvas" || tag === "video" || tag === "audio") return tag;
    if (GROUP_ROLES.has(role) && (!invites || role !== "paragraph")) return role;
    if (invites) return "clickable";
    return !this.within && isScrollable(element, style) ? "scrollable" : "";
  }

  /** @param {Box} box @param {CSSStyleDeclaration} style @param {boolean} visible @param {boolean} pointer
   * @param {boolean} handsDown */
  content(box, style, visible, pointer, handsDown) {
    const { element } = box;
    const tag = element.localName;
    if (CHILDLESS.has(tag) || isEditor(element)) return;
    const folded = tag === "details" && element instanceof HTMLDetailsElement && !element.open;
    if (tag === "li" && element instanceof HTMLLIElement && visible) this.number(element, style);
    const around = visible ? generatedText(element) : null;
    if (around) this.add(around[0]);
    for (const node of flatChildren(element)) {
      if (node instanceof Element) {
        if (!folded || node.localName === "summary") this.element(node, box, pointer, handsDown);
      } else if (node instanceof Text && visible && !folded) {
        const { data } = node;
        this.text(
          data,
          data.includes("\n") && /\S\s*\n\s*\S/.test(data) && style.whiteSpaceCollapse !== "collapse",
        );
      }
    }
    if (around) this.add(around[1]);
  }

  /** Adds the number that is drawn before a list item. @param {HTMLLIElement} item @param {CSSStyleDeclaration} style */
  number(item, style) {
    const list = item.parentElement;
    if (!(list instanceof HTMLOListElement) || style.display !== "list-item") return;
    const first = list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start;
    const last = this.ordinals.get(list);
    const next = last === undefined ? first : last + (list.reversed ? -1 : 1);
    const ordinal = item.hasAttribute("value") ? item.value : next;
    this.ordinals.set(list, ordinal);
    if (style.listStyleType === "decimal" && !this.within) this.run += `${ordinal}. `;
  }

  /** Runs `walk`, and returns the parts that it adds as a separate list. @param {() => void} walk */
  gather(walk) {
    this.endRun();
    const outer = this.parts;
    /** @type {Part[]} */
    const inner = [];
    this.parts = inner;
    this.depth++;
    walk();
    this.endRun();
    this.depth--;
    this.parts = outer;
    return inner;
  }

  /** @param {Box} box @param {string} role @param {boolean} actable @param {boolean} meant Whether the page
   * shows that it is for clicking, rather than only listening. @param {() => void} walkChildren */
  line(box, role, actable, meant, walkChildren) {
    const { element } = box;
    /** @type {Line} */
    const line = { role };
    const { within, heading, additions, ligatures } = this;
    const place = this.controls.length;
    const control = CONTROL_ROLES.has(role);
    if (control || (role === "clickable" && meant)) this.within = role;
    const children = this.gather(walkChildren);
    this.within = within;
    const inner = this.controls.length > place;
    const onlyWraps = role === "clickable" && inner && children.every(holdsControl);
    const merelyListens = actable && !control && !meant && (role === "clickable" || GROUP_ROLES.has(role));
    if ((merelyListens || onlyWraps) && element.getAttribute("draggable") !== "true") {
      // A listener on a container is there for the things inside it.
      const holdsRows = role === "clickable" && children.filter(isRowLine).length > 1;
      actable =
        (!(inner || holdsRows) || role === "row") &&
        (element.textContent ?? "").length < 400 &&
        isShown(element);
      if (!actable && role === "clickable") {
        for (const child of children) this.parts.push(child);
        return;
      }
    }
    const hasAdditions = this.additions > additions;
    const lostLigature = this.ligatures > ligatures;
    const piece = describeLine(line, element, {
      children,
      holdsControls: inner,
      actable,
      hasAdditions,
      lostLigature,
      focused: element === this.focused,
    });
    if (piece) this.pieces.push(piece);
    if (role === "heading") this.heading = line.name ?? normalizeSpace(element.textContent);
    if (actable) this.controls.splice(place, 0, { box, line, heading });
    if (saysSomething(line)) this.parts.push(line);
  }
}

/**
 * Whether it is a checkbox, radio or file input with a visible label to click.
 * @param {HTMLInputElement} input
 */
function hasVisibleLabel(input) {
  return /^(checkbox|radio|file)$/.test(input.type) && labelsOf(input).some(isShown);
}

/** @param {Element} element */
function isHiddenByAttribute(element) {
  return element.hasAttribute("inert") || element.getAttribute("hidden") === "until-found";
}

/** Whether the element is hidden by a style other than `display: none`.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {string} display */
function isHiddenByStyle(element, style, display) {
  if (display === "inline" || display.startsWith("table") || !element.firstChild) return false;
  if (style.contentVisibility === "hidden") return true;
  if (style.overflowY === "visible" || element === document.body || element === document.documentElement) {
    return false;
  }
  if (element.clientHeight && element.clientWidth) return false;
  return ![...nativeProperty(element, "children")].some((child) =>
    /fixed|absolute/.test(getComputedStyle(child).position),
  );
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function isScrollable(element, style) {
  if (!element.firstElementChild || !/auto|scroll/.test(style.overflowY)) return false;
  return element !== document.documentElement && element.scrollHeight > element.clientHeight + 20;
}

/** The controls that the latest walk found. @type {Map<Element, Control>} */
export const knownControls = new Map();

/** @param {number} limit The most elements. @param {Element | null} marked Give only this one's parts. */
export function walkPage(limit, marked = null) {
  clearLabelCache();
  sensitiveValues.clear();
  const roots = /** @type {(Document | ShadowRoot)[]} */ (allRoots());
  findGeneratedText(roots);
  const walk = new Walk(limit, marked);
  const parts = walk.gather(
    () => document.documentElement && walk.element(document.documentElement, null, false, false),
  );
  identify(walk.controls, walk.pieces);
  noteWalk(roots);
  knownControls.clear();
  for (const control of walk.controls) knownControls.set(control.box.element, control);
  return marked ? walk.markedParts : parts;
}
