// Pastes as the browser does, but from a clipboard of its own.

import { editorAround } from "./click_points.js";
import { shownText } from "./describe.js";
import { focusedElement, queryDeep } from "./dom.js";
import { elementOf } from "./identity.js";
import { CONTROL_ROLES, controlAround, roleOf } from "./roles.js";
import { isSecret } from "./states.js";
import { hasMutated, watchMutations } from "./wait.js";

const ACTIVE_TAGS = "script, iframe, frame, object, embed, link, meta, base, animate, set";
const BLOCKS = "p, div, li, tr, br, pre, blockquote, h1, h2, h3, h4, h5, h6";
// Chrome lays a text box out again for each line that it inserts.
const MOST_INSERTED_LINES = 500;

/** The markup without what could run, as a browser cleans it, and its plain text. @param {string} source */
function readHtml(source) {
  const { body } = new DOMParser().parseFromString(source, "text/html");
  for (const element of body.querySelectorAll(ACTIVE_TAGS)) element.remove();
  for (const element of body.querySelectorAll("*")) {
    for (const attribute of [...element.attributes]) {
      if (/^on/i.test(attribute.name) || URL.parse(attribute.value)?.protocol === "javascript:")
        Element.prototype.removeAttributeNode.call(element, attribute);
    }
  }
  const html = body.innerHTML;
  const texts = body.ownerDocument.createNodeIterator(body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node instanceof Text; node = texts.nextNode()) {
    const parent = node.parentElement;
    if (parent?.matches("style, table, thead, tbody, tfoot, tr, ul, ol")) node.data = "";
    else if (!parent?.closest("pre")) node.data = node.data.replace(/[ \t\n]+/g, " ");
  }
  for (const cell of body.querySelectorAll(":is(td, th):not(:last-child)")) cell.after("\t");
  for (const block of body.querySelectorAll(BLOCKS)) if (!block.querySelector(BLOCKS)) block.after("\n");
  return { html, text: body.textContent.replace(/ ?\n ?/g, "\n").trim() };
}

/** @param {Element} target @param {string} text @param {string} html */
function insert(target, text, html) {
  if (target instanceof HTMLInputElement)
    return document.execCommand("insertText", false, text.replace(/\n+$/, "").replaceAll("\n", " "));
  if (!(target instanceof HTMLTextAreaElement)) {
    const isRich = html && !target.closest("[contenteditable=plaintext-only]");
    return document.execCommand(isRich ? "insertHTML" : "insertText", false, isRich ? html : text);
  }
  if (text.split("\n").length <= MOST_INSERTED_LINES || target.maxLength >= 0)
    return document.execCommand("insertText", false, text);
  target.setRangeText(text, target.selectionStart, target.selectionEnd, "end");
  target.dispatchEvent(
    new InputEvent("input", { inputType: "insertFromPaste", bubbles: true, composed: true }),
  );
  return true;
}

/** How the caret gets into the element: by "focus", by a "click", or "none". @param {number} id */
export function pasteRoute(id) {
  const element = elementOf(id);
  if (
    element.matches(":read-write, textarea, label") ||
    /^(textbox|searchbox|combobox)$/.test(roleOf(element))
  )
    return "focus";
  if (CONTROL_ROLES.has(roleOf(element)) || controlAround(element)?.matches("a, button")) return "none";
  const isCell = element.closest("td, [role=gridcell], [role=cell]");
  return !isCell && queryDeep(":read-write", element).length ? "focus" : "click";
}

/** @type {{receiver: Element, before: string, text: string, replaced: string, byPage: boolean} | null} */
let pasted = null;

/** All the text that the receiver of a paste holds or draws. @param {Element} receiver */
function contentOf(receiver) {
  const editor = editorAround(receiver);
  const isField = receiver instanceof HTMLInputElement || receiver instanceof HTMLTextAreaElement;
  return isField && !editor ? receiver.value : shownText(editor ?? receiver);
}

/** Sends a paste event to the focus, and inserts the content unless the page cancels the event.
 * @param {string} content @param {boolean} isHtml */
export function paste(content, isHtml) {
  const { text, html } = isHtml ? readHtml(content) : { text: content, html: "" };
  const data = new DataTransfer();
  data.setData("text/plain", text);
  if (html) data.setData("text/html", html);
  const receiver = focusedElement() ?? document.documentElement;
  pasted = { receiver, before: contentOf(receiver), text, replaced: `${getSelection()}`, byPage: true };
  watchMutations();
  const how = { bubbles: true, cancelable: true, composed: true };
  const anchor = getSelection()?.anchorNode;
  const caret = anchor instanceof Element ? anchor : anchor?.parentElement;
  const event = new ClipboardEvent("paste", { ...how, clipboardData: data });
  if (!(caret && receiver.contains(caret) ? caret : receiver).dispatchEvent(event)) return;
  // Some editors move the focus to a hidden element, and read what the browser puts there.
  const target = focusedElement();
  if (!target?.matches(":read-write")) return;
  const offered = target.matches("input, textarea") ? { data: text } : { dataTransfer: data };
  const input = new InputEvent("beforeinput", { ...how, ...offered, inputType: "insertFromPaste" });
  if (!target.dispatchEvent(input)) return;
  pasted.byPage = target !== receiver;
  insert(target, text, html);
}

/** Whether the pasted text is "shown", was "cut" by its field or "ignored", or its fate is "unknown". */
export function pasteOutcome() {
  if (!pasted) return { verdict: "unknown" };
  const { receiver, before, text, replaced, byPage } = pasted;
  const now = contentOf(receiver);
  // A page may change spacing and punctuation, and a code editor draws only the lines near the caret.
  const bare = (/** @type {string} */ some) => some.toLowerCase().replace(/[\s\p{P}\p{Cf}]/gu, "");
  const drawn =
    editorAround(receiver) || (byPage && text.includes("\n")) ? text.trimEnd().split("\n").at(-1) : text;
  if ((now !== before || replaced === text) && bare(now).includes(bare(drawn ?? "")))
    return { verdict: "shown" };
  if (now === before && !hasMutated()) return { verdict: "ignored" };
  if (
    byPage ||
    !receiver.matches("input, textarea") ||
    !now ||
    editorAround(receiver) ||
    receiver !== focusedElement()
  )
    return { verdict: "unknown" };
  return { verdict: "cut", held: isSecret(receiver) ? "something else" : JSON.stringify(now.slice(-200)) };
}
