// The clicks and keys that set breakpoints, and the form for a breakpoint's condition.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutter, keymap, lineNumbers, showPanel } from "@codemirror/view";

import { ALWAYS, breakpointsIn, changeBreakpoint, dots } from "./breakpoints.js";

/** @import { BlockInfo } from "@codemirror/view" */

const MOST_HITS = 2_000_000_000;

/** @type {import("@codemirror/state").StateEffectType<number | null>} */
const openForm = StateEffect.define();

/** The line that the form is open for. Editing the text closes it. */
const form = StateField.define({
    create: () => /** @type {{ line: number, panel: import("@codemirror/view").PanelConstructor } | null} */ (null),
    update(before, { effects, docChanged }) {
        /** @type {number | null | undefined} */
        const line = docChanged ? null : effects.find(effect => effect.is(openForm))?.value;
        if (line === undefined) {
            return before;
        }
        return line === null ? null : { line, panel: view => formPanel(view, line) };
    },
    provide: field => [
        showPanel.from(field, open => open?.panel ?? null),
        EditorView.decorations.compute([field], state => {
            const open = state.field(field);
            return Decoration.set(open ? [Decoration.line({ class: "is-chosen" }).range(state.doc.line(open.line).from)] : []);
        }),
    ],
});

/**
 * @param {EditorView} view
 * @param {number} line
 */
function formPanel(view, line) {
    const dom = document.createElement("form");
    dom.id = "breakpoint-form";
    dom.innerHTML = `
        <label>Stop at line ${line} if <input id="condition" class="code" placeholder="always, or such as i == 5"
            autocomplete="off" autocapitalize="off" spellcheck="false"></label>
        <label>once in <input id="hit-count" class="code" type="number" min="1" max="${MOST_HITS}" placeholder="1"
            title="With 10, it stops the 10th time, the 20th, and so on"> times</label>
        <button id="set-breakpoint" class="small primary">Set</button>
        <button id="cancel-breakpoint" class="small" type="button">Cancel</button>`;
    const [expression, hitCount] = Array.from(dom.querySelectorAll("input"));
    const { condition } = breakpointAt(view, line) ?? { condition: ALWAYS };
    expression.value = condition.expression;
    hitCount.value = condition.hitCount > 1 ? `${condition.hitCount}` : "";

    const close = () => {
        view.dispatch({ effects: openForm.of(null) });
        view.focus();
    };
    const set = () => {
        const count = Number(hitCount.value);
        changeBreakpoint(view, line, { expression: expression.value.trim(), hitCount: count > 1 ? count : 0 });
        close();
    };
    dom.onsubmit = event => {
        event.preventDefault();
        set();
    };
    dom.onkeydown = ({ key, ctrlKey, metaKey }) => {
        if (key === "Escape") {
            close();
        } else if (key === "Enter" && (ctrlKey || metaKey) && dom.reportValidity()) {
            // The page goes on to run the program.
            set();
        }
    };
    dom.querySelector("#cancel-breakpoint")?.addEventListener("click", close);
    return { dom, mount: () => expression.focus() };
}

/**
 * @param {EditorView} view
 * @param {number} line
 */
function breakpointAt(view, line) {
    return breakpointsIn(view.state).find(breakpoint => breakpoint.line === line);
}

/**
 * @param {EditorView} view
 * @param {number} position
 */
function toggle(view, position) {
    const line = view.state.doc.lineAt(position).number;
    changeBreakpoint(view, line, breakpointAt(view, line) ? undefined : ALWAYS);
    return true;
}

/**
 * @param {EditorView} view
 * @param {number} position
 */
function askForCondition(view, position) {
    view.dispatch({ effects: openForm.of(view.state.doc.lineAt(position).number) });
    return true;
}

/** @type {Record<string, (view: EditorView, line: BlockInfo, event: Event) => boolean>} */
const domEventHandlers = {
    mousedown(view, { from }, event) {
        const { button, shiftKey, ctrlKey } = /** @type {MouseEvent} */ (event);
        // On a Mac, Ctrl makes a right click.
        return button === 0 && !ctrlKey && (shiftKey ? askForCondition : toggle)(view, from);
    },
    contextmenu: (view, { from }) => askForCondition(view, from),
    mouseover(_view, _line, { currentTarget }) {
        /** @type {HTMLElement} */ (currentTarget).title = "Click for a breakpoint (F9). Right-click for a condition or a hit count (Shift+F9).";
        return false;
    },
};

export const breakpointGutter = [
    form,
    gutter({ class: "breakpoint-gutter", renderEmptyElements: true, markers: dots, domEventHandlers }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{
        key: "F9",
        run: view => toggle(view, view.state.selection.main.head),
        shift: view => askForCondition(view, view.state.selection.main.head),
    }]),
];
