// Drives a repeatable run, forwards and backwards. It stands in for the Host, in worker.js.
//
// The VM can only run forwards, to a goal. So every move starts from the latest state that is early enough: the VM as
// it stands, or a checkpoint. A move is a generator, which yields what `advance` returns. The next move replaces it.

import { Checkpoints } from "./checkpoints.js";
import { Recording } from "./recording.js";
import { Tape } from "./tape.js";

/** @import { Command } from "./protocol.js" */
/** @import { Exports, Host } from "./siphon_engine.js" */
/** @import { Goal, Moment, Move, Standing, Turn } from "./turns.js" */
/**
 * @template T
 * @typedef {Generator<number | undefined, T, void>} Task
 */

// These are in milliseconds.
const SLICE = 30;
/** A replay that takes longer than this is worth a checkpoint at its last turn. */
const QUICK_REPLAY = 12;
const LONGEST_TIMER = 2 ** 31 - 1;
const REST_BEFORE_COUNTERS = 200;
/** The time between checkpoints, at least, and in multiples of what one takes. A plain run must hardly notice them. */
const SPACING = { running: { least: 2000, multiple: 30 }, stepping: { least: 100, multiple: 4 } };
/** If the program's own code has had no step in so many turns, Pause stops it where it is. */
const TURNS_TO_PAUSE = 3;
const START = { beat: 0, step: 0 };

export class Debugger {
    #host;
    #checkpoints;
    #recording = new Recording();
    /** @type {WeakMap<Turn, Recording["written"]>} For each checkpoint. */
    #writtenBy = new WeakMap();
    /** @type {Task<void>} */
    #task = this.#start();
    /** @type {Command | undefined} */
    #launch;
    /** @type {Move | undefined} The move that was asked for before the program could start. */
    #firstMove = { kind: "continue" };
    /** @type {Turn} How the VM stands. */
    #vm = /** @type {Turn} */ ({});
    /** @type {Turn | undefined} Where the user stands, unless the program runs. The VM may be elsewhere. */
    #here;
    /** Whether the VM is at `#here`. */
    #isSettled = false;
    /** @type {Goal} */
    #goal = { test: "never", from: START };
    /** @type {[string, number][]} */
    #breakpoints = [];
    /** @type {{ entersLibrary?: boolean }} */
    #focus = {};
    #isSnapshotDue = false;
    #sliceEnd = 0;
    /** The running time since the latest checkpoint was made or restored, and what making one took. */
    #unsaved = 0;
    #checkpointCost = 0;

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
        this.#checkpoints = new Checkpoints(host, exports);
    }

    /** @param {Command} command */
    receive(command) {
        switch (command.kind) {
            case "run":
                this.#launch = command;
                break;
            case "input":
                command.bytes.length > 0 && this.#recording.type(command.bytes);
                break;
            case "endInput":
                this.#recording.type(new Uint8Array());
                break;
            case "outputHeard":
                this.#recording.noteOutputHeard();
                break;
            case "setBreakpoints":
                this.#breakpoints = command.breakpoints.map(({ file, line }) => [file, line]);
                if (!this.#here && this.#goal.breakpoints) {
                    this.#aim({ ...this.#goal, breakpoints: this.#breakpoints });
                }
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
        this.#sliceEnd = performance.now() + SLICE;
        const { value } = this.#task.next();
        this.#recording.flush();
        if (this.#isSnapshotDue && !this.#firstMove && (this.#isSettled || !this.#here)) {
            this.#isSnapshotDue = false;
            this.#host.inspect(this.#focus, standingAt(this.#here));
        }
        return value ?? undefined;
    }

    /** @returns {Task<void>} */
    *#start() {
        // The program must not arrive in the middle of booting, since that moment would differ from run to run.
        do {
            this.#takeTurn();
            yield* this.#breathe();
        } while (!this.#vm.wantsInput && this.#vm.exitCode === undefined);
        while (!this.#launch || this.#vm.exitCode !== undefined) {
            yield;
        }
        this.#host.receive(this.#launch);
        this.#vm = { ...this.#vm, isIdle: false, sleep: undefined, wantsInput: false };
        this.#save();
        const move = /** @type {Move} */ (this.#firstMove);
        this.#firstMove = undefined;
        yield* this.#move(move);
    }

    /**
     * @param {Move} move
     * @returns {Task<void>}
     */
    *#move(move) {
        const here = this.#here ?? this.#vm;
        // A move that is cut short starts again from where the VM is.
        this.#here = undefined;
        this.#isSettled = false;
        const from = here.pause ? { ...here.moment, step: here.moment.step + 1 } : here.moment;
        const onward = { from, origin: here.pause?.spot, breakpoints: this.#breakpoints };
        switch (move.kind) {
            case "continue":
                yield* this.#run({ ...onward, test: "never" });
                break;
            case "pause":
                yield* this.#run({ from: here.moment, test: "bytecode" }, here.number + TURNS_TO_PAUSE);
                break;
            case "into":
                yield* this.#run({ ...onward, test: move.of });
                break;
            case "over":
                yield* this.#run({ ...onward, test: move.of === "line" ? "overLine" : "overBytecode" });
                break;
            case "out":
                yield* this.#run({ ...onward, test: "out" });
                break;
            case "next":
                yield* this.#run({ ...onward, test: { next: move.of } });
                break;
            case "event":
                yield* this.#run({ from: START, test: { event: move.of } });
                break;
            case "moment":
                yield* this.#run({ from: move.of, test: "anyStep" });
                break;
            case "back":
                yield* this.#stepBack(here, move.of === "line" ? "lineStart" : "bytecode");
        }
        yield* this.#settle();
    }

    /**
     * Looks through ever longer stretches before a place, for the last step that passes a test.
     * @param {Turn} here
     * @param {string} test
     * @returns {Task<void>}
     */
    *#stepBack(here, test) {
        const lastTurn = here.pause ? here.number : here.number - 1;
        for (let until = here.moment, beats = 2; until.beat > 0; beats *= 8) {
            const from = { beat: Math.max(0, until.beat - beats), step: 0 };
            yield* this.#run({ from, until, test, origin: here.pause?.spot }, Infinity, lastTurn);
            if (this.#vm.latestMatch) {
                return yield* this.#run({ from: this.#vm.latestMatch, test: "anyStep" });
            }
            until = from;
        }
        yield* this.#run({ from: START, test });
    }

    /**
     * Shows where the move has ended, and uses the user's thinking time to make the next one quick.
     * @returns {Task<void>}
     */
    *#settle() {
        const here = this.#here = this.#vm;
        this.#isSettled = this.#isSnapshotDue = true;
        yield 0;
        if (here.pause?.isSpoiled && this.#unsaved > QUICK_REPLAY && this.#hasTurnsSinceCheckpoint()) {
            this.#isSettled = false;
            yield* this.#run({ from: here.moment, test: "anyStep" }, Infinity, here.number);
            this.#isSettled = true;
        }
        if (here.pause && this.#recording.isInLatestTurn(here)) {
            yield* this.#sleep(REST_BEFORE_COUNTERS, () => false);
            this.#host.reportCounters();
        }
    }

    #hasTurnsSinceCheckpoint() {
        return this.#checkpoints.latest(turn => turn.number <= this.#vm.number).turn.number < this.#vm.number;
    }

    /**
     * Runs until the goal is reached or the program ends.
     * @param {Goal} goal
     * @param {number} lastTurn It also stops at the end of this turn, or sooner if no thread can run.
     * @param {number} [turnToSave] Its end gets a checkpoint, unless it is quickly reached.
     * @returns {Task<void>}
     */
    *#run(goal, lastTurn = Infinity, turnToSave) {
        const event = typeof goal.test === "object" && "event" in goal.test ? goal.test.event : undefined;
        this.#rewind(turn => event === undefined ? !isBefore(goal.from, turn.moment) : turn.events < event);
        this.#aim(goal);
        while (this.#vm.exitCode === undefined) {
            if (!this.#vm.pause) {
                if (this.#vm.number >= lastTurn || this.#vm.isIdle && lastTurn < Infinity) {
                    return;
                }
                const { least, multiple } = goal.test === "never" ? SPACING.running : SPACING.stepping;
                const isDue = this.#unsaved > Math.max(least, multiple * this.#checkpointCost);
                if (isDue || this.#vm.number === turnToSave && this.#unsaved > QUICK_REPLAY / 2) {
                    this.#save();
                }
                yield* this.#awaitTurn(goal.test !== "anyStep" && event === undefined);
            }
            this.#takeTurn();
            if (this.#vm.pause) {
                return;
            }
            yield* this.#breathe();
        }
    }

    /** @param {(turn: Turn) => boolean} isEarlyEnough */
    #rewind(isEarlyEnough) {
        const checkpoint = this.#checkpoints.latest(isEarlyEnough);
        const isUsable = !this.#vm.pause?.isSpoiled && isEarlyEnough(this.#vm);
        if (!isUsable || checkpoint.turn.number > this.#vm.number) {
            this.#checkpoints.restore(checkpoint);
            this.#vm = checkpoint.turn;
            Object.assign(this.#recording.written, this.#writtenBy.get(checkpoint.turn));
            this.#unsaved = 0;
        }
    }

    /** @param {Goal} goal */
    #aim(goal) {
        if (goal.test !== "never" || goal.breakpoints?.length) {
            this.#host.watch();
        }
        this.#goal = goal;
        this.#host.setGoal({ ...goal, entersLibrary: this.#focus.entersLibrary ?? false });
    }

    #save() {
        const start = performance.now();
        this.#checkpoints.save(this.#vm);
        this.#writtenBy.set(this.#vm, { ...this.#recording.written });
        this.#checkpointCost = performance.now() - start;
        this.#unsaved = 0;
    }

    /**
     * Waits for what the VM waits for, unless this is a replay, and gives it any input.
     * @param {boolean} takesRealTime Whether sleeping threads sleep.
     * @returns {Task<void>}
     */
    *#awaitTurn(takesRealTime) {
        const [turn, recording] = [this.#vm, this.#recording];
        if (turn.isIdle && !recording.isPast(turn) && (takesRealTime || turn.sleep === undefined)) {
            yield* this.#sleep(turn.sleep ?? Infinity, () => recording.inputAfter(turn) !== undefined);
        }
        const input = recording.inputAfter(turn);
        recording.leave(turn);
        if (input) {
            this.#host.giveInput(input);
        }
    }

    /**
     * @param {number} duration
     * @param {() => boolean} isCutShort Asked after each command.
     * @returns {Task<void>}
     */
    *#sleep(duration, isCutShort) {
        const end = performance.now() + duration;
        while (!isCutShort() && performance.now() < end) {
            yield Math.min(Math.floor(end - performance.now()), LONGEST_TIMER);
        }
    }

    #takeTurn() {
        const start = performance.now();
        this.#vm = this.#host.turn();
        this.#unsaved += performance.now() - start;
        this.#recording.hear(this.#vm);
    }

    /**
     * Lets messages in.
     * @returns {Task<void>}
     */
    *#breathe() {
        if (performance.now() > this.#sliceEnd) {
            yield 0;
            while (this.#recording.isHeldUp && this.#vm.exitCode === undefined) {
                yield;
            }
        }
    }
}

/**
 * @param {Moment} one
 * @param {Moment} other
 */
function isBefore(one, other) {
    return one.beat < other.beat || one.beat === other.beat && one.step < other.step;
}

/**
 * @param {Turn | undefined} here
 * @returns {Standing}
 */
function standingAt(here) {
    if (!here) {
        return "running";
    }
    return here.exitCode === undefined ? { paused: { moment: here.moment, cause: here.pause?.cause } } : "ended";
}
