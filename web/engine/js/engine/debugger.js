// Takes the page's commands for a recorded run, and says where the run stands. It stands in for the Host, in worker.js.
//
// One move is under way at a time, and the next takes its place.

import { Backwards } from "./backwards.js";
import { Breakpoints } from "./breakpoints.js";
import { Forwards } from "./forwards.js";
import { readPosition, writePosition } from "./position.js";
import { Replayer } from "./replayer.js";
import { Tape } from "./tape.js";

/** @import { Place } from "./position.js" */
/** @import { Command } from "./protocol.js" */
/** @import { Task } from "./replayer.js" */
/** @import { Exports, Host } from "./siphon_engine.js" */
/** @import { Move, Standing, Turn } from "./turns.js" */

// These are in milliseconds.
const REST_BEFORE_COUNTERS = 200;
const TIME_BETWEEN_PROGRESS = 400;
/** If the program's own code has had no step in so many turns, Pause stops it where it is. */
const TURNS_TO_PAUSE = 3;
const TEST_RUNNER = "siphon.exam.Exam";
const START = { beat: 0, step: 0 };

export class Debugger {
    #host;
    #replayer;
    #breakpoints;
    #forwards;
    #backwards;
    /** @type {Task<void>} */
    #task = this.#start();
    /** @type {Command | undefined} */
    #launch;
    /** @type {Move | undefined} The move that was asked for before the program could start. */
    #firstMove = { kind: "continue" };
    /** Where the user stands, or stood when the move under way began. The VM may be elsewhere. */
    #here = /** @type {Turn} */ ({});
    /** @type {"settled" | "moving" | "preparing"} It prepares while the user thinks, and the VM is not here then. */
    #phase = "moving";
    /** @type {{ entersLibrary?: boolean }} */
    #focus = {};
    #isSnapshotDue = false;
    #progressDue = Infinity;
    #hasToldProgress = false;
    /** In an exercise's test, the plug-ins are what the user has come to step into. */
    #isTest = false;

    /**
     * Gives nothing if the VM cannot start.
     * @param {Host} host
     * @param {Exports} exports
     * @param {Command} start
     */
    static start(host, exports, start) {
        host.record(new Tape());
        host.receive(start);
        return host.isRepeatable() ? new Debugger(host, exports) : undefined;
    }

    /**
     * @param {Host} host
     * @param {Exports} exports
     */
    constructor(host, exports) {
        this.#host = host;
        this.#replayer = new Replayer(host, exports);
        this.#breakpoints = new Breakpoints(this.#replayer);
        this.#forwards = new Forwards(this.#replayer, this.#breakpoints);
        this.#backwards = new Backwards(host, this.#replayer, this.#breakpoints);
    }

    /** @param {Command} command */
    receive(command) {
        const { recording } = this.#replayer;
        switch (command.kind) {
            case "run":
                this.#launch = command;
                this.#isTest = command.mainClass === TEST_RUNNER;
                break;
            case "input":
                command.bytes.length > 0 && recording.type(command.bytes);
                break;
            case "endInput":
                recording.type(new Uint8Array());
                break;
            case "outputHeard":
                recording.noteOutputHeard();
                break;
            case "setBreakpoints":
                this.#setBreakpoints(command.breakpoints);
                break;
            case "inspect":
                this.#focus = command.focus;
                this.#isSnapshotDue = true;
                break;
            case "move":
                this.#focus = command.focus;
                if (this.#firstMove) {
                    this.#firstMove = command.to;
                } else {
                    this.#task = this.#move(command.to);
                }
        }
    }

    advance() {
        this.#replayer.beginSlice();
        const { value } = this.#task.next();
        this.#replayer.recording.flush();
        const isRunning = this.#phase === "moving" && !this.#firstMove && !this.#replayer.isReplaying;
        if (this.#isSnapshotDue && (this.#phase === "settled" || isRunning && !this.#replayer.vm.pause)) {
            this.#isSnapshotDue = false;
            this.#host.inspect(this.#focus, isRunning ? "running" : this.#standing());
        }
        this.#tellProgress(isRunning);
        return value ?? undefined;
    }

    /** @param {Pick<Turn, "output" | "reports">} words Of the turn in which the VM has crashed. */
    hearLastWords(words) {
        const { recording, vm } = this.#replayer;
        if (vm.detour === undefined) {
            recording.hear({ ...vm, ...words });
        }
        recording.flush();
    }

    /** @param {import("./turns.js").Breakpoint[]} breakpoints */
    #setBreakpoints(breakpoints) {
        const { goal, vm } = this.#replayer;
        const isRunning = this.#phase === "moving" && this.#forwards.reached && goal.breakpoints && goal.detour === undefined;
        if (isRunning) {
            this.#breakpoints.count(vm.hits);
        }
        this.#breakpoints.set(breakpoints);
        if (isRunning) {
            this.#breakpoints.plan();
            this.#replayer.aim({ ...goal, breakpoints: this.#breakpoints.all });
        }
    }

    /** @param {boolean} isRunning */
    #tellProgress(isRunning) {
        if (this.#phase !== "moving" || performance.now() < this.#progressDue || isRunning && !this.#hasToldProgress) {
            return;
        }
        const { vm, beats } = this.#replayer;
        const share = ((vm.detour ?? vm.moment.beat) - beats.first) / (beats.furthest + 1 - beats.first);
        postMessage({ kind: "seeking", share: isRunning ? 1 : Math.max(0, share) });
        this.#hasToldProgress = !isRunning;
        this.#progressDue = performance.now() + TIME_BETWEEN_PROGRESS;
    }

    /** @returns {Standing} */
    #standing() {
        const here = this.#here;
        const position = writePosition(here, this.#replayer.changes);
        return here.exitCode === undefined ? { paused: { position, cause: here.pause?.cause, isDetour: !!here.end } } : "ended";
    }

    /** @returns {Task<void>} */
    *#start() {
        // The program must not arrive in the middle of booting, since that moment would differ from run to run.
        yield* this.#replayer.boot();
        while (!this.#launch || this.#replayer.vm.exitCode !== undefined) {
            yield;
        }
        this.#replayer.launch(this.#launch);
        this.#here = this.#replayer.vm;
        const move = /** @type {Move} */ (this.#firstMove);
        this.#firstMove = undefined;
        if (move.kind === "position") {
            this.#replayer.changes = readPosition(move.of)?.changes ?? [];
        } else {
            this.#breakpoints.plan();
        }
        yield* this.#move(move);
    }

    /**
     * @param {Move} move
     * @returns {Task<void>}
     */
    *#move(move) {
        // A move that is cut short starts again from as far as the last has come.
        if (move.kind !== "cancel") {
            this.#here = this.#forwards.reached ?? this.#here;
        }
        this.#forwards.reached = undefined;
        this.#phase = "moving";
        this.#progressDue = performance.now() + TIME_BETWEEN_PROGRESS;
        this.#replayer.entersLibrary = this.#focus.entersLibrary ?? false;
        this.#replayer.entersPlugIns = this.#here.pause?.spot?.isInPlugIn || this.#isTest && ["into", "pause"].includes(move.kind);
        const there = yield* this.#find(move, this.#here);
        this.#forwards.reached = undefined;
        yield* this.#replayer.returnTo(there);
        yield* this.#settle(there);
    }

    /**
     * @param {Move} move
     * @param {Turn} here
     * @returns {Task<Turn>}
     */
    *#find(move, here) {
        switch (move.kind) {
            case "continue":
                return yield* this.#forwards.move(here, "never");
            case "into":
                return yield* this.#forwards.move(here, move.of);
            case "over":
                return yield* this.#forwards.move(here, move.of === "line" ? "overLine" : "overBytecode");
            case "out":
                return yield* this.#forwards.move(here, "out");
            case "next":
                return yield* this.#forwards.move(here, { next: move.of });
            case "pause":
                return yield* this.#pause(here);
            case "cancel":
                return here;
            case "position":
                return yield* this.#toPosition(move.of);
        }
        this.#breakpoints.count([]);
        if (move.kind === "event") {
            return yield* this.#replayer.run({ from: START, test: { event: move.of } });
        }
        here = this.#here = yield* this.#pause(here);
        if (move.kind === "back") {
            const test = move.of === "line" ? "lineStart" : "bytecode";
            return (yield* this.#backwards.step(here, test)) ?? (yield* this.#replayer.run({ from: START, test }, turn => turn.isIdle));
        } else if (move.kind === "lastWrite") {
            const found = yield* this.#backwards.toWrite(here, move.of);
            const where = found?.pause?.spot?.isCompiled ? "in compiled code, before its next step" : "in this instruction or in what it calls";
            return found
                ? withCause(found, `The last write is about to happen, ${where}.`)
                : yield* this.#stay(here, "It has not been written since the program began.");
        }
        const found = yield* this.#backwards.toBreakpoint(here);
        return found ? withCause(found, "At a breakpoint.") : yield* this.#stay(here, "No breakpoint was hit before this.");
    }

    /**
     * @param {Turn} here
     * @returns {Task<Turn>}
     */
    *#pause(here) {
        if (here.pause || here.isIdle || here.exitCode !== undefined) {
            return here;
        }
        const isLast = (/** @type {Turn} */ turn) => turn.number >= here.number + TURNS_TO_PAUSE || turn.isIdle && turn.number > here.number;
        return yield* this.#replayer.run({ from: here.moment, test: "bytecode" }, isLast);
    }

    /**
     * A search has found nothing. Only a step can have a cause, so from anywhere else this goes to the last line.
     * @param {Turn} here
     * @param {string} cause
     * @returns {Task<Turn>}
     */
    *#stay(here, cause) {
        return withCause(here.pause ? here : (yield* this.#backwards.step(here, "lineStart")) ?? here, cause);
    }

    /**
     * @param {string} text
     * @returns {Task<Turn>}
     */
    *#toPosition(text) {
        const replayer = this.#replayer;
        const position = readPosition(text);
        const goTo = (/** @type {Place} */ { beat, step }) => step === undefined ? replayer.toTurnEnd(beat) : replayer.toStep({ beat, step });
        if (!position) {
            const start = yield* replayer.run({ from: START, test: "lineStart" });
            return withCause(start, "The position in this link is damaged, so this is the program's start.");
        } else if (!position.detour) {
            return yield* goTo(position.place);
        }
        const end = yield* goTo(position.detour.end);
        const { beat, step = 0 } = position.place;
        const turn = yield* replayer.toStep({ beat, step }, position.detour.start);
        return turn.pause && turn.detour !== undefined ? { ...turn, end } : end;
    }

    /**
     * Shows where the move has ended, and uses the user's thinking time to make the next one quick.
     * @param {Turn} here
     * @returns {Task<void>}
     */
    *#settle(here) {
        const replayer = this.#replayer;
        this.#here = here;
        this.#phase = "settled";
        this.#isSnapshotDue = true;
        this.#hasToldProgress = false;
        yield 0;
        if (here.pause?.isSpoiled && replayer.isFarFromCheckpoint) {
            this.#phase = "preparing";
            yield* replayer.prepareReplays(here);
            yield* replayer.returnTo(here);
            this.#phase = "settled";
        }
        if (here.pause && !here.end && replayer.recording.isInLatestTurn(here)) {
            yield* replayer.sleep(REST_BEFORE_COUNTERS, () => false);
            this.#host.reportCounters();
        }
    }
}

/**
 * @param {Turn} turn
 * @param {string} cause
 * @returns {Turn}
 */
function withCause(turn, cause) {
    return { ...turn, pause: turn.pause && { ...turn.pause, cause } };
}
