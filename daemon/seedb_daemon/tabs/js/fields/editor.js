// Editors that keep their own document. Paste and copy events reach it, and leave the clipboard alone.

import { flatChildren, focusedElement } from "../dom.js";
import { elementOf } from "../identity.js";
import { isEditor } from "../roles.js";
import { isRelay } from "./kinds.js";
import { drawnText, holds, surfaceOf } from "./widget.js";

/** True if the page handled the event. @param {number} id @param {string} type @param {DataTransfer} data */
function sendClipboardEvent(id, type, data) {
  const focused = focusedElement();
  if (!focused || !holds(elementOf(id), focused)) return false;
  const how = { clipboardData: data, bubbles: true, cancelable: true, composed: true };
  return !focused.dispatchEvent(new ClipboardEvent(type, how));
}

/** True if the page took the text. @param {number} id @param {string} text @param {boolean} asHtml */
export function pasteInto(id, text, asHtml) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const paragraphs = text.split("\n").map((line) => {
    const paragraph = document.createElement("p");
    paragraph.style.whiteSpace = "pre-wrap";
    paragraph.append(line || document.createElement("br"));
    return paragraph.outerHTML;
  });
  if (asHtml) data.setData("text/html", paragraphs.join(""));
  return sendClipboardEvent(id, "paste", data);
}

/** The selected text as the editor's own model has it, or null if the editor does not say.
 * @param {number} id */
export function copyFrom(id) {
  const data = new DataTransfer();
  sendClipboardEvent(id, "copy", data);
  const editor = elementOf(id);
  if (data.types.includes("text/plain")) return data.getData("text/plain").replace(/\r\n/g, "\n");
  return editor instanceof HTMLTextAreaElement
    ? editor.value
    : (Reflect.get(editor, "editContext")?.text ?? null);
}

/** A rich editor's text, with a line for each block and each break. @param {Element} editor */
function linesOf(editor) {
  const lines = [""];
  let isOpen = false;
  const endLine = () => {
    lines.push("");
    isOpen = false;
  };
  /** @param {Node} node @param {boolean} keepsSpace */
  function read(node, keepsSpace) {
    if (node instanceof Text) {
      const text = keepsSpace ? node.data : node.data.replace(/[ \n\t]+/g, " ");
      if (!keepsSpace && !isOpen && text === " ") return;
      lines[lines.length - 1] += text;
      isOpen ||= text !== "" && !text.endsWith("\n");
    } else if (node instanceof Element) {
      const { display, whiteSpaceCollapse, pointerEvents } = getComputedStyle(node);
      // A placeholder is drawn in the editor, but takes no part in it.
      if (display === "none" || (pointerEvents === "none" && node.matches("[contenteditable=false]"))) return;
      const isBlock = !/^(inline|contents)/.test(display);
      if (node.localName === "br" || (isBlock && isOpen)) endLine();
      for (const child of flatChildren(node)) read(child, whiteSpaceCollapse !== "collapse");
      if (isBlock && isOpen) endLine();
    }
  }
  read(editor, false);
  return lines
    .join("\n")
    .replace(/\n$/, "")
    .replace(/\u00a0/g, " ")
    .replace(/[\u200b\ufeff]/g, "");
}

/** What an editor draws. A code editor may draw only some of its lines. @param {number} id */
export function editorInfo(id) {
  const editor = elementOf(id);
  const isRich = isEditor(editor);
  return {
    text: isRich ? linesOf(editor) : drawnText(isRelay(editor) ? surfaceOf(editor) : editor),
    // A model of paragraphs has taken several lines as one paragraph.
    fused:
      isRich &&
      [...editor.children].some((block) => block.localName !== "pre" && block.textContent?.includes("\n")),
    relays: !isRich,
    code: !isRich || /mono|courier/i.test(getComputedStyle(editor).fontFamily),
  };
}
