// One sentence in the editor that the address names, as in ?library=quill. `text()` asks the editor's own model.
import { registerRichText } from "@lexical/rich-text";
import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import ace from "ace-builds";
import { ClassicEditor, Essentials, Paragraph } from "ckeditor5";
import "ckeditor5/ckeditor5.css";
import CodeMirror from "codemirror5";
import "codemirror5/lib/codemirror.css";
import * as lexical from "lexical";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { createRoot } from "react-dom/client";
import * as slate from "slate";
import { Editable, Slate, withReact } from "slate-react";
import "trix";

const SENTENCE = "The price is ten euros a day.";
const holder = document.getElementById("editor");

const libraries = {
  quill() {
    const editor = new Quill(holder, { theme: "snow" });
    editor.setText(SENTENCE);
    return () => editor.getText();
  },
  tiptap() {
    const editor = new Editor({ element: holder, extensions: [StarterKit], content: SENTENCE });
    return () => editor.getText({ blockSeparator: "\n" });
  },
  lexical() {
    const editor = lexical.createEditor();
    holder.contentEditable = "true";
    editor.setRootElement(holder);
    registerRichText(editor);
    editor.update(() =>
      lexical.$getRoot().append(lexical.$createParagraphNode().append(lexical.$createTextNode(SENTENCE))),
    );
    return () => editor.read(() => lexical.$getRoot().getTextContent());
  },
  slate() {
    const editor = withReact(slate.createEditor());
    createRoot(holder).render(
      <Slate editor={editor} initialValue={[{ children: [{ text: SENTENCE }] }]}>
        <Editable />
      </Slate>,
    );
    return () => editor.children.map(slate.Node.string).join("\n");
  },
  trix() {
    holder.innerHTML = `<input type="hidden" id="body" value="${SENTENCE}"><trix-editor input="body"></trix-editor>`;
    return () => holder.querySelector("trix-editor").editor.getDocument().toString();
  },
  async ckeditor() {
    const config = { licenseKey: "GPL", plugins: [Essentials, Paragraph] };
    const editor = await ClassicEditor.create({
      ...config,
      attachTo: holder,
      root: { initialData: SENTENCE },
    });
    return () =>
      editor
        .getData()
        .replace(/<\/p>|<br>/g, "\n")
        .replaceAll("<p>", "");
  },
  ace() {
    const editor = ace.edit(holder, { value: SENTENCE });
    return () => editor.getValue();
  },
  codemirror5() {
    const editor = CodeMirror(holder, { value: SENTENCE });
    return () => editor.getValue();
  },
};
Promise.resolve(libraries[new URLSearchParams(location.search).get("library")]()).then((text) => {
  window.text = text;
});
