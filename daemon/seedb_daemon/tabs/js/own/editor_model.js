/**
 * The text in the model of the code editor that the element is, lies in or holds. Else null.
 * The drawn lines would not do: they are a part, wrapped and folded, with spaces for tabs.
 * `levels` is how far above the element the editor's root is.
 * For a terminal it returns "heap", and is then called again with all the page's objects.
 * @this {any} @param {any[]} [heap]
 */
export default function editorModel(heap) {
  /** The editor whose root or content this element is. @param {any} node */
  function editorAt(node) {
    const five = node.CodeMirror;
    if (five?.getInputField) {
      return {
        root: node,
        text: () => five.getValue("\n"),
        takes: (/** @type {Element} */ field) =>
          field === five.getInputField() || field === five.getTextArea?.(),
      };
    }
    const six = (node.cmTile ?? node.cmView)?.view;
    if (six?.contentDOM === node) {
      return {
        root: six.dom,
        text: () => six.state.doc.toString(),
        takes: (/** @type {Element} */ field) => field === node,
      };
    }
    const ace = node.env?.editor;
    if (ace?.container === node) {
      return {
        root: node,
        text: () => ace.getValue(),
        takes: (/** @type {Element} */ field) =>
          field === ace.textInput.getElement() || field === node.env.textarea,
      };
    }
    const monaco = monacos.find((one) => one.getDomNode() === node);
    if (monaco) {
      return {
        root: node,
        text: () => monaco.getValue(),
        takes: (/** @type {Element} */ field) => field.parentElement?.parentElement === node,
      };
    }
    if (node.classList?.contains("xterm")) {
      return {
        root: node,
        isTerminal: true,
        text: () => terminalText(node),
        takes: (/** @type {Element} */ field) => field.matches(".xterm-helper-textarea"),
      };
    }
    return null;
  }

  /** All its lines, with those that have scrolled away. Turning the wheel could send keys to its program.
   * @param {Element} root */
  function terminalText(root) {
    const own = (/** @type {any} */ object, /** @type {string} */ key) =>
      object && Object.getOwnPropertyDescriptor(object, key)?.value;
    const terminal = heap?.find((one) => own(own(one, "_core"), "element") === root && one.buffer?.active);
    const buffer = terminal.buffer.active;
    let text = "";
    for (let row = 0; row < buffer.length; row++) {
      const goesOn = buffer.getLine(row + 1)?.isWrapped;
      text += buffer.getLine(row).translateToString(!goesOn) + (goesOn ? "" : "\n");
    }
    return text.trimEnd();
  }

  /** @type {any[]} */
  const monacos = /** @type {any} */ (window).monaco?.editor?.getEditors?.() ?? [];
  const above = [];
  for (let node = this; node; node = node.parentElement) above.push(node);
  let found = above.map(editorAt).find(Boolean);
  if (this.matches("input, select, textarea, button")) {
    // An editor may stand in for a hidden field. Its search box is a field of its own.
    const beside = [this.nextElementSibling, this.previousElementSibling].map(
      (node) => node && editorAt(node),
    );
    found = [found, ...beside].find((editor) => editor?.takes(this));
  } else if (!found && !this.isContentEditable) {
    const inner = [...this.querySelectorAll("*")].map(editorAt).filter(Boolean);
    found = inner.length === 1 ? inner[0] : null;
  }
  if (found?.isTerminal && !heap) return "heap";
  return found ? { text: found.text().replace(/\r\n/g, "\n"), levels: above.indexOf(found.root) } : null;
}
