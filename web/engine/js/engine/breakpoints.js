// The user's breakpoints, and since when the run has had them.
//
// Compiled code stops for a breakpoint only if it was compiled after that was set. A replay must not differ from the
// first pass, so a change comes into force at the first beat that the run has not begun yet. Before that beat the
// breakpoint is *late*, and only a detour can find its hits in compiled code.

/** @import { Replayer } from "./replayer.js" */
/** @import { Breakpoint, Change } from "./turns.js" */

export class Breakpoints {
    #replayer;
    /** @type {Breakpoint[]} */
    all = [];

    /** @param {Replayer} replayer */
    constructor(replayer) {
        this.#replayer = replayer;
    }

    /** @param {Breakpoint[]} breakpoints One that is as it was keeps its count of hits. */
    set(breakpoints) {
        const key = (/** @type {Breakpoint} */ { file, line, condition, hitCount }) => JSON.stringify([file, line, condition, hitCount]);
        this.all = breakpoints.map(fresh => this.all.find(old => key(old) === key(fresh)) ?? fresh);
    }

    /** @param {number[]} hits For each. Those that are left out start from zero. */
    count(hits) {
        this.all = this.all.map((breakpoint, index) => ({ ...breakpoint, hits: hits[index] ?? 0 }));
    }

    /** Has the run take them on, as soon as it can. */
    plan() {
        const { changes, beats } = this.#replayer;
        const last = changes.at(-1) ?? { beat: 0, lines: [] };
        if (last.lines.length !== this.all.length || !this.#areAllIn(last)) {
            // One that has not been made yet need never be.
            const made = changes.filter(change => change.beat <= beats.furthest);
            this.#replayer.changes = [...made, { beat: beats.furthest + 1, lines: this.all.map(({ file, line }) => [file, line]) }];
        }
    }

    /** @param {number} count Whether any is late from the point where so many changes have been made. */
    areLateAfter(count) {
        const { changes, beats } = this.#replayer;
        // Nothing has been compiled when the program begins.
        const made = Math.max(count, changes.filter(change => change.beat <= beats.first).length);
        const inForce = [{ beat: 0, lines: [] }, ...changes].slice(made);
        return !inForce.every(change => this.#areAllIn(change));
    }

    /** @param {Change} change */
    #areAllIn({ lines }) {
        return this.all.every(({ file, line }) => lines.some(other => other[0] === file && other[1] === line));
    }
}
