// CodeMirror, set up for Java, behind the few calls that web/ui/src/editor/ makes.
//
// The page owns the files. This keeps an editor state for each, so that each has its own undo history.
// Every colour is in editor.css. What needs javac is in assistant/, which is loaded when it may be wanted.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

import { assembly } from "./assembly.js";
import { breakpoints, breakpointsIn, setBreakpoints } from "./breakpoints.js";
import { breakpointGutter } from "./gutter.js";
import { lineMarks, problemNotes, setLineMarks } from "./marks.js";

// assistant.js has a copy of this package, which does not know the brackets that this one has closed.
export { insertBracket } from "@codemirror/autocomplete";

/** @typedef {{ name: string, text: string, isReadOnly?: boolean, breakpoints: import("./breakpoints.js").Breakpoint[] }} Source */
/** @typedef {{ file: string, line: number, column: number, isError: boolean, message: string }} Problem */

const highlighter = tagHighlighter([
    { tag: [tags.keyword, tags.standard(tags.typeName), tags.bool, tags.null], class: "java-keyword" },
    { tag: tags.typeName, class: "java-type" },
    { tag: [tags.string, tags.character], class: "java-string" },
    { tag: tags.number, class: "java-number" },
    { tag: tags.comment, class: "java-comment" },
]);

export class Editor {
    view;
    #onEdit;
    /** @type {Map<string, EditorState>} */
    #states = new Map();
    #shown = "";
    /** @type {ReturnType<typeof import("./assistant/assistant.js").assist> | undefined} */
    #assistant;
    /** Nothing is checked before the first. To read and run an example needs no second javac. */
    edits = 0;

    /**
     * @param {Element} parent
     * @param {(source: Source) => void} onEdit Hears what the user does to the text or the breakpoints.
     * @param {(line: number | undefined) => void} onPoint Hears which line the pointer is over.
     * @param {() => import("../engine/js/siphon.js").Request | undefined} getProgram
     */
    constructor(parent, onEdit, onPoint, getProgram) {
        const view = this.view = new EditorView({ parent });
        this.#onEdit = onEdit;
        view.scrollDOM.addEventListener("mousemove", ({ clientY }) => {
            const height = clientY - view.documentTop;
            const block = view.lineBlockAtHeight(height);
            onPoint(height <= block.bottom ? view.state.doc.lineAt(block.from).number : undefined);
        });
        view.scrollDOM.addEventListener("mouseleave", () => onPoint(undefined));

        /** @type {Promise<void> | undefined} */
        let loading;
        for (const kind of ["keydown", "beforeinput", "mousemove"]) {
            view.contentDOM.addEventListener(kind, () => loading ??= this.#loadAssistant(getProgram));
        }
    }

    /** @param {() => import("../engine/js/siphon.js").Request | undefined} getProgram */
    async #loadAssistant(getProgram) {
        const { assist } = await import("./assistant/assistant.js");
        const { extensionsFor } = this.#assistant = assist(this, getProgram);
        for (const name of this.#states.keys()) {
            this.update(name, () => ({ effects: StateEffect.appendConfig.of(extensionsFor(name)) }));
        }
        this.#check();
    }

    #check() {
        if (this.edits > 0) {
            this.#assistant?.check();
        }
    }

    /**
     * @param {Source[]} sources
     * @param {string} shown
     */
    show(sources, shown) {
        const states = new Map(sources.map(({ name, text, isReadOnly }) => {
            const state = this.state(name);
            return [name, state?.doc.toString() === text ? state : this.#newState(name, text, isReadOnly)];
        }));
        this.#states = states;
        this.#shown = shown;
        const state = states.get(shown) ?? EditorState.create();
        if (state !== this.view.state) {
            this.view.setState(state);
            this.view.scrollDOM.scrollLeft = 0;
            this.scrollTo(state.doc.lineAt(state.selection.main.head).number);
        }
        for (const { name, breakpoints } of sources) {
            this.update(name, () => ({ effects: setBreakpoints.of(breakpoints) }));
        }
        this.#check();
    }

    /** @param {{ line: number, kind: string }[]} marks Lines of the shown file, each with a class. */
    mark(marks) {
        this.view.dispatch({ effects: setLineMarks.of(marks) });
    }

    /** @param {Problem[]} problems They move with the text as it is edited. */
    setProblems(problems) {
        for (const name of this.#states.keys()) {
            this.update(name, state => setDiagnostics(state, problems
                .filter(({ file, line }) => file === name && line <= state.doc.lines)
                .map(({ line, column, isError, message }) => {
                    const { from: start, to: end } = state.doc.line(line);
                    const from = Math.min(start + column, end);
                    const to = Math.min(Math.max(state.wordAt(from)?.to ?? 0, from + 1), end);
                    return { from, to, severity: isError ? "error" : "warning", message, notedAt: this.edits };
                })));
        }
        this.#check();
    }

    /** @param {number} line */
    scrollTo(line) {
        // CodeMirror's own way would scroll the page too, away from the view that asked.
        const view = this.view;
        const { from } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
        view.requestMeasure({
            // A later request takes the place of one that is still waiting.
            key: this,
            read: () => view.lineBlockAt(Math.min(from, view.state.doc.length)),
            write: ({ top, bottom }) => {
                const { scrollTop, clientHeight } = view.scrollDOM;
                if (top < scrollTop || bottom + 2 * view.defaultLineHeight > scrollTop + clientHeight) {
                    view.scrollDOM.scrollTop = top - clientHeight / 3;
                }
            },
        });
    }

    /** @param {string} name */
    state(name) {
        return name === this.#shown && this.#states.has(name) ? this.view.state : this.#states.get(name);
    }

    /**
     * @param {string} name
     * @param {(state: EditorState) => import("@codemirror/state").TransactionSpec} change
     */
    update(name, change) {
        const state = /** @type {EditorState} */ (this.state(name));
        if (name === this.#shown) {
            this.view.dispatch(change(state));
        } else {
            this.#states.set(name, state.update(change(state)).state);
        }
    }

    /**
     * @param {string} name
     * @param {string} doc
     * @param {boolean} isReadOnly
     */
    #newState(name, doc, isReadOnly = false) {
        const report = EditorView.updateListener.of(({ state, docChanged, transactions }) => {
            if (docChanged) {
                this.edits++;
                this.#check();
            }
            if (docChanged || transactions.some(transaction => transaction.isUserEvent("breakpoint"))) {
                this.#onEdit({ name, text: state.doc.toString(), breakpoints: breakpointsIn(state) });
            }
        });
        const extensions = [
            name.endsWith(".java") ? java() : name.endsWith(".j") ? assembly : [],
            syntaxHighlighting(highlighter), indentUnit.of("    "), indentOnInput(),
            history(), bracketMatching(), closeBrackets(), breakpoints, breakpointGutter, lineMarks, problemNotes, report,
            EditorState.readOnly.of(isReadOnly),
            this.#assistant?.extensionsFor(name) ?? [],
            keymap.of([
                // The page runs the program on this key, and takes dropped files.
                { key: "Mod-Enter", run: () => true },
                ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab,
            ]),
            EditorView.domEventHandlers({ drop: event => !!event.dataTransfer?.files.length }),
            EditorView.contentAttributes.of({ "aria-label": `${name}. Press Escape and then Tab to leave the editor.` }),
        ];
        return EditorState.create({ doc, extensions });
    }
}
