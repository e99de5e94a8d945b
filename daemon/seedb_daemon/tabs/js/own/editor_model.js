/**
 * The text in the model of the code editor that the element is, lies in or holds. Else null.
 * The drawn lines would not do: they are a part, wrapped and folded, with spaces for tabs.
 * `levels` is how far above the element the editor's root is.
 * @this {any}
 */
export default function editorModel() {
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
    return null;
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
  return found ? { text: found.text().replace(/\r\n/g, "\n"), levels: above.indexOf(found.root) } : null;
}
