// Positions in a run, and how they are written in a link.
//
//     412.7                the step 7 of beat 412
//     413                  the end of the turn that began beat 413
//     415.90~410~412.7     a step of the detour that begins at beat 410, and comes back at 412.7
//
// If the run has had breakpoints, a space and the JSON of their changes follow, since those are part of the run.

/** @import { Change, Moment, Turn } from "./turns.js" */
/** @typedef {{ beat: number, step?: number }} Place */

const PLACE = "(\\d{1,15})(?:\\.(\\d{1,9}))?";
const NOTATION = new RegExp(`^${PLACE}(?:~(\\d{1,15})~${PLACE})?(?: (.*))?$`, "s");

/**
 * @param {Moment} one
 * @param {Moment} other
 */
export function isBefore(one, other) {
    return one.beat < other.beat || one.beat === other.beat && one.step < other.step;
}

/**
 * The first moment at which a move forwards may stop.
 * @param {Turn} turn
 */
export function momentAfter({ moment, pause }) {
    return pause ? { ...moment, step: moment.step + 1 } : moment;
}

/**
 * @param {Turn} turn
 * @param {Change[]} changes
 */
export function writePosition(turn, changes) {
    const place = (/** @type {Turn} */ { moment, pause }) => pause ? `${moment.beat}.${moment.step}` : `${moment.beat}`;
    const made = changes.filter(change => change.beat <= (turn.end ?? turn).moment.beat);
    return place(turn) + (turn.end ? `~${turn.detour}~${place(turn.end)}` : "") + (made.length ? ` ${JSON.stringify(made)}` : "");
}

/**
 * Gives nothing if the text is not a position.
 * @param {string} text
 * @returns {{ place: Place, detour?: { start: number, end: Place }, changes: Change[] } | undefined}
 */
export function readPosition(text) {
    const [, beat, step, start, endBeat, endStep, json = "[]"] = text.match(NOTATION) ?? [];
    const changes = beat && readChanges(json);
    if (!changes) {
        return undefined;
    }
    /** @type {(beat: string, step?: string) => Place} */
    const place = (beat, step) => ({ beat: Number(beat), step: step === undefined ? undefined : Number(step) });
    return { place: place(beat, step), detour: start ? { start: Number(start), end: place(endBeat, endStep) } : undefined, changes };
}

/** @param {string} json */
function readChanges(json) {
    /** @type {(number: unknown, limit: number) => boolean} */
    const isBelow = (number, limit) => Number.isInteger(number) && Number(number) >= 0 && Number(number) < limit;
    /** @type {(line: [string, number]) => boolean} */
    const isLine = line => line.length === 2 && typeof line[0] === "string" && isBelow(line[1], 2 ** 16);
    try {
        /** @type {Change[]} */
        const changes = JSON.parse(json);
        return changes.every(({ beat, lines }) => isBelow(beat, 2 ** 52) && lines.every(isLine)) ? changes : undefined;
    } catch {
        return undefined;
    }
}
