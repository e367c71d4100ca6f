// The bundle that web/editor/bundle.mjs writes, as far as this folder uses it.

export { Editor } from "../../editor/editor.js";
export { type EditorState, StateEffect } from "../../editor/node_modules/@codemirror/state";
