// What a repeatable run has exchanged with the page. A replay gets the same input at the same turns, and what it
// writes a second time is not sent again.

/** @import { Turn } from "./turns.js" */

/** With this many reports of output on their way, the VM waits, as if a pipe were full. */
const MAX_UNHEARD = 2;
const NEWLINE = 10;

export class Recording {
    /** @type {Uint8Array[]} Input that the program has not asked for yet. An empty piece is its end. */
    #typedAhead = [];
    /** @type {Map<number, Uint8Array>} By the turn after which it was given. */
    #input = new Map();
    /** How far the run has ever come: turns begun and ended, bytes of output, and lines of the event log. */
    #furthest = { begun: -1, ended: 0, bytes: 0, lines: 0 };
    /** How far it has come this time. */
    written = { bytes: 0, lines: 0 };
    #decoders = { stdout: new TextDecoder("utf-8", { ignoreBOM: true }), stderr: new TextDecoder("utf-8", { ignoreBOM: true }) };
    /** @type {{ stream: "stdout" | "stderr", text: string }[]} */
    #unsent = [];
    #unheard = 0;

    /** @param {Uint8Array} bytes No bytes are the end of the input. */
    type(bytes) {
        this.#typedAhead.push(bytes);
    }

    noteOutputHeard() {
        this.#unheard = Math.max(0, this.#unheard - 1);
    }

    get isHeldUp() {
        return this.#unheard >= MAX_UNHEARD;
    }

    /** @param {Turn} turn Whether the run has gone on from the end of this turn before. */
    isPast(turn) {
        return turn.number <= this.#furthest.begun;
    }

    /** @param {Turn} turn */
    isInLatestTurn(turn) {
        return turn.number >= this.#furthest.ended;
    }

    /**
     * The input for a turn's end. It comes a line at a time and only when asked for, as from a terminal, so a run does
     * not depend on how early it was typed.
     * @param {Turn} turn
     */
    inputAfter(turn) {
        const [next] = this.#typedAhead;
        if (turn.wantsInput && next && !this.isPast(turn) && !this.#input.has(turn.number)) {
            const end = next.indexOf(NEWLINE) + 1 || next.length;
            this.#input.set(turn.number, next.subarray(0, end));
            this.#typedAhead.splice(0, 1, ...end < next.length ? [next.subarray(end)] : []);
        }
        return this.#input.get(turn.number);
    }

    /** @param {Turn} turn The run goes on from its end. */
    leave(turn) {
        this.#furthest.begun = Math.max(this.#furthest.begun, turn.number);
    }

    /**
     * Passes on what is new in a turn. Output waits for `flush`.
     * @param {Turn} turn
     */
    hear(turn) {
        const [written, furthest] = [this.written, this.#furthest];
        for (const [stream, bytes] of turn.output.splice(0)) {
            const fresh = bytes.subarray(Math.max(0, furthest.bytes - written.bytes));
            written.bytes += bytes.length;
            furthest.bytes = Math.max(furthest.bytes, written.bytes);
            if (fresh.length > 0) {
                this.#unsent.push({ stream, text: this.#decoders[stream].decode(fresh, { stream: true }) });
            }
        }
        if (turn.wantsInput) {
            // The page echoes the next line of input when it hears that the program waits, so the prompt goes first.
            this.flush();
        }
        const isNew = turn.number > furthest.ended;
        furthest.ended = Math.max(furthest.ended, turn.number);
        for (const report of turn.reports.splice(0)) {
            if (report.kind === "events") {
                this.#hearEvents(report.lines);
            } else if (isNew) {
                postMessage(report);
            }
        }
        if (isNew && turn.exitCode !== undefined) {
            this.#unsent.push(.../** @type {const} */ (["stdout", "stderr"]).map(stream => ({ stream, text: this.#decoders[stream].decode() })));
            this.flush();
            postMessage({ kind: "exited", code: turn.exitCode });
        }
    }

    flush() {
        const pieces = this.#unsent.splice(0).filter(piece => piece.text);
        // Streams that alternate make very many pieces, and the page answers the user only between reports.
        const piecesPerReport = 1000;
        for (let start = 0; start < pieces.length; start += piecesPerReport) {
            this.#unheard++;
            postMessage({ kind: "output", pieces: pieces.slice(start, start + piecesPerReport) });
        }
    }

    /** @param {string} text Whole lines. */
    #hearEvents(text) {
        const lines = text.split("\n").slice(0, -1);
        const fresh = lines.slice(Math.max(0, this.#furthest.lines - this.written.lines));
        this.written.lines += lines.length;
        this.#furthest.lines = Math.max(this.#furthest.lines, this.written.lines);
        if (fresh.length > 0) {
            postMessage({ kind: "events", lines: `${fresh.join("\n")}\n` });
        }
    }
}
