// Breakpoints: how they follow their lines through edits, and how they are drawn.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker } from "@codemirror/view";

/** @import { EditorState, Text } from "@codemirror/state" */

/**
 * @typedef {object} Breakpoint
 * @property {number} line
 * @property {{ expression: string, hitCount: number }} condition As `Condition` in web/project has it.
 * @property {boolean} [lacksCode]
 * @property {number} [movedFrom] The line on which it was set.
 */

export const ALWAYS = { expression: "", hitCount: 0 };

/** @type {import("@codemirror/state").StateEffectType<Breakpoint[]>} */
export const setBreakpoints = StateEffect.define();

/** Each is kept with the position of its line's first word, which goes along when the line is pushed down. */
const anchors = StateField.define({
    create: () => /** @type {{ position: number, breakpoint: Breakpoint }[]} */ ([]),
    update(before, transaction) {
        const { effects, newDoc } = transaction;
        /** @type {Breakpoint[] | undefined} */
        const given = effects.find(effect => effect.is(setBreakpoints))?.value;
        if (given) {
            const inText = given.filter(({ line }) => line >= 1 && line <= newDoc.lines);
            return inText.map(breakpoint => ({ position: firstWord(newDoc, breakpoint.line), breakpoint }));
        }
        return before.flatMap(anchor => {
            const position = follow(anchor.position, transaction);
            return position === undefined ? [] : [{ ...anchor, position }];
        });
    },
});

/**
 * @param {Text} doc
 * @param {number} line
 */
function firstWord(doc, line) {
    const { to, text } = doc.line(line);
    return to - text.trimStart().length;
}

/**
 * Where a line's first word is after an edit. Nothing if the line is gone, as when a program is pasted over it.
 * @param {number} position
 * @param {import("@codemirror/state").Transaction} transaction
 */
function follow(position, transaction) {
    const { changes, startState } = transaction;
    const line = startState.doc.lineAt(position);
    let isRemoved = false;
    /** @type {number | undefined} */
    let reinserted;
    changes.iterChanges((from, to, newFrom, _newTo, inserted) => {
        isRemoved ||= from <= position && to >= line.to && (from < line.from || to > line.to);
        const index = transaction.isUserEvent("move") ? inserted.toString().indexOf(line.text.trimStart()) : -1;
        if (index >= 0 && inserted.length > 0) {
            reinserted = newFrom + index;
        }
    }, true);
    return isRemoved ? reinserted : changes.mapPos(position, 1);
}

/**
 * Of those whose lines have been joined, the first stays.
 * @param {EditorState} state
 * @returns {Breakpoint[]}
 */
export function breakpointsIn(state) {
    const all = state.field(anchors).map(({ position, breakpoint }) => ({ ...breakpoint, line: state.doc.lineAt(position).number }));
    return all.filter(({ line }, index) => all.findIndex(other => other.line === line) === index);
}

/**
 * What the user does to a line's breakpoint.
 * @param {EditorView} view
 * @param {number} line
 * @param {Breakpoint["condition"] | undefined} condition Without one, the breakpoint is cleared.
 */
export function changeBreakpoint(view, line, condition) {
    const others = breakpointsIn(view.state).filter(other => other.line !== line);
    view.dispatch({ effects: setBreakpoints.of(condition ? [...others, { line, condition }] : others), userEvent: "breakpoint" });
}

class Dot extends GutterMarker {
    /** @param {Breakpoint} breakpoint */
    constructor({ condition, lacksCode }) {
        super();
        const isConditional = condition.expression !== "" || condition.hitCount > 1;
        this.elementClass = `breakpoint${isConditional ? " conditional" : ""}${lacksCode ? " lacks-code" : ""}`;
    }

    /** @param {Dot} other */
    eq(other) {
        return other.elementClass === this.elementClass;
    }
}

/** @param {EditorView} view */
export function dots({ state }) {
    return RangeSet.of(breakpointsIn(state).map(breakpoint => new Dot(breakpoint).range(state.doc.line(breakpoint.line).from)), true);
}

/**
 * What editor.css writes after the line.
 * @param {Breakpoint} breakpoint
 */
function remark({ condition: { expression, hitCount }, lacksCode, movedFrom }) {
    const parts = [
        lacksCode && "no code on this line, so it never stops",
        expression && `stops if ${expression}`,
        hitCount > 1 && `${expression ? "" : "stops "}once in ${hitCount} times`,
        movedFrom && `moved from line ${movedFrom}, which has no code`,
    ];
    return parts.filter(Boolean).join(" · ");
}

const remarks = EditorView.decorations.compute([anchors], state => Decoration.set(breakpointsIn(state).map(breakpoint => {
    const decoration = Decoration.line({ attributes: { "data-breakpoint": remark(breakpoint) } });
    return decoration.range(state.doc.line(breakpoint.line).from);
}), true));

export const breakpoints = [anchors, remarks];
