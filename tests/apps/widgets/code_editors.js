import { basicSetup, EditorView } from "codemirror";

const parent = document.getElementById("second");
window.codeMirror = new EditorView({ parent, doc: window.source, extensions: [basicSetup] });
