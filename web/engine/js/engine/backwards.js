// Moving backwards: to the latest step that passes a test, the latest hit of a breakpoint, or the latest write.
//
// Ever longer stretches before the position are replayed, until one has an answer. If compiled code may have hidden a
// later answer, detours look for that.

import { detourTo, isLost } from "./forwards.js";

/** @import { Breakpoints } from "./breakpoints.js" */
/** @import { Replayer, Task } from "./replayer.js" */
/** @import { Host } from "./siphon_engine.js" */
/** @import { Moment, Quest, Turn, Variable } from "./turns.js" */

/** In beats: how far a detour goes back for a line or a write. */
const REACH = 8;
const STAND_INS = 4;
const GROWTH = 8;
const LAST_STEP = 2 ** 32 - 1;

export class Backwards {
    #host;
    #replayer;
    #breakpoints;

    /**
     * @param {Host} host
     * @param {Replayer} replayer
     * @param {Breakpoints} breakpoints
     */
    constructor(host, replayer, breakpoints) {
        this.#host = host;
        this.#replayer = replayer;
        this.#breakpoints = breakpoints;
    }

    /**
     * @param {Turn} here
     * @param {string} test
     * @returns {Task<Turn | undefined>}
     */
    *step(here, test) {
        const inDetour = here.end && (yield* this.#latest(here.moment, { test, detour: here.detour })).match;
        if (inDetour) {
            return { ...inDetour, end: here.end };
        }
        // A step of compiled code stands in for the start of its line, which a detour may find before it.
        let fallback;
        for (let end = here, tries = 0; tries < STAND_INS; tries++) {
            const { match, hasGap } = yield* this.#latest(lastRealMoment(end), { test });
            if (!match || !here.hasCompiled || this.#replayer.entersLibrary) {
                return match;
            }
            const search = end.pause?.landmark ? this.#before(end, match, { test }, REACH) : this.#after(match, end, { test });
            const hidden = hasGap || end.end ? yield* search : undefined;
            if (hidden || test === "bytecode" || match.pause?.spot?.startsLine) {
                return hidden ?? match;
            }
            fallback ??= match;
            end = match;
        }
        return fallback;
    }

    /**
     * @param {Turn} here
     * @returns {Task<Turn | undefined>}
     */
    *toBreakpoint(here) {
        const quest = { breakpoints: this.#breakpoints.all.map(breakpoint => ({ ...breakpoint, hitCount: 0 })) };
        const inDetour = here.end && (yield* this.#latest(here.moment, { ...quest, detour: here.detour })).match;
        if (inDetour) {
            return { ...inDetour, end: here.end };
        }
        const { match } = yield* this.#latest(lastRealMoment(here), quest);
        const isLate = this.#breakpoints.areLateAfter(match?.changes ?? 0);
        // A detour follows one thread for as long as that has its turn. So they are taken one after the other.
        /** @type {Turn | undefined} */
        let end = here;
        for (let includesEnd = false; isLate && end?.hasCompiled; includesEnd = true) {
            /** @type {boolean} */
            const hasLandmark = !!end.pause?.landmark;
            let found = hasLandmark ? yield* this.#before(end, match, { ...quest, includesEnd }, Infinity) : undefined;
            if (found || hasLandmark && match && match.moment.beat >= end.segment) {
                return found ?? match;
            }
            /** @type {Turn | undefined} */
            const previous = (yield* this.#latest(hasLandmark ? { beat: end.segment, step: 0 } : end.moment, { test: "bytecode" })).match;
            found = previous && !hasLandmark ? yield* this.#after(previous, end, quest) : undefined;
            if (found) {
                return found;
            }
            end = previous;
        }
        return match;
    }

    /**
     * @param {Turn} here
     * @param {object} home
     * @returns {Task<Turn | undefined>}
     */
    *toWrite(here, home) {
        const replayer = this.#replayer;
        yield* replayer.returnTo(here);
        let variable = this.#host.variableAt(home);
        if (variable && here.detour !== undefined) {
            const from = { beat: here.detour, step: 0 };
            const write = yield* this.#latestWrite(here.moment, variable, from, here.detour);
            if (write?.before) {
                return { ...yield* replayer.toStep(write.before, here.detour), end: here.end };
            }
            variable = yield* this.#variableAt(from, here.moment, variable, here.detour);
        }
        if (!variable) {
            return undefined;
        }
        const { before, after } = (yield* this.#latestWrite(lastRealMoment(here), variable, { beat: 0, step: 0 })) ?? {};
        const match = before ? yield* replayer.toStep(before) : after && (yield* this.#latest(after, { test: "bytecode" })).match;
        if (!here.hasCompiled || !here.pause?.landmark) {
            return match;
        }
        // The real run shows no write of compiled code that leaves the value as it was.
        const recent = yield* this.#before(here, match, { variable }, GROWTH * REACH);
        if (recent || !match?.hasCompiled || !after) {
            return recent ?? match;
        }
        const next = yield* replayer.run({ from: after, test: "bytecode" }, turn => turn.isIdle && turn.moment.beat > after.beat);
        const isNear = next.pause?.landmark && next.moment.beat - match.moment.beat <= REACH;
        const then = isNear && (yield* this.#variableAt(next.moment, lastRealMoment(here), variable));
        return then && (yield* this.#before(next, match, { variable: then }, REACH)) || match;
    }

    /**
     * The latest step before a moment that passes, and whether compiled code has run since.
     * @param {Moment} until
     * @param {Quest} quest
     * @returns {Task<{ match?: Turn, hasGap: boolean }>}
     */
    *#latest(until, quest) {
        const first = quest.detour ?? this.#replayer.beats.first - 1;
        let hasGap = false;
        for (let beats = 2; until.beat > first || until.beat === first && until.step > 0; beats *= GROWTH) {
            const from = { beat: Math.max(first, until.beat - beats), step: 0 };
            const turn = yield* this.#replay(from, until, quest);
            hasGap ||= turn.hasGap;
            if (turn.latestMatch) {
                return { match: yield* this.#replayer.toStep(turn.latestMatch, quest.detour), hasGap };
            }
            until = from;
        }
        return { hasGap };
    }

    /**
     * Follows the variable's object back through the collections that have moved it.
     * @param {Moment} until
     * @param {Variable} variable
     * @param {Moment} first
     * @param {number} [detour]
     * @returns {Task<Turn["write"]>}
     */
    *#latestWrite(until, variable, first, detour) {
        for (let beats = 2; until.beat > first.beat || until.step > 0;) {
            const from = { beat: Math.max(first.beat, until.beat - beats), step: 0 };
            const { write, arrival } = yield* this.#replay(from, until, { variable, detour });
            if (write || arrival && arrival.origin === undefined) {
                return write;
            } else if (arrival) {
                [variable, until] = beforeArrival(variable, arrival);
            } else {
                until = from;
                beats *= GROWTH;
            }
        }
    }

    /**
     * What a variable was called at an earlier moment. Gives nothing if its object was made after a collection since.
     * @param {Moment} from
     * @param {Moment} until
     * @param {Variable} variable
     * @param {number} [detour]
     * @returns {Task<Variable | undefined>}
     */
    *#variableAt(from, until, variable, detour) {
        const hasCollected = () => detour !== undefined || [...this.#replayer.collections].some(beat => from.beat < beat && beat <= until.beat);
        while ("memory" in variable && variable.memory.object && hasCollected()) {
            const { arrival } = yield* this.#replay(from, until, { variable, detour });
            if (!arrival || arrival.origin === undefined) {
                return arrival ? undefined : variable;
            }
            [variable, until] = beforeArrival(variable, arrival);
        }
        return variable;
    }

    /**
     * @param {Moment} from
     * @param {Moment} until
     * @param {Quest} quest
     */
    #replay(from, until, quest) {
        const isOver = (/** @type {Turn} */ { moment }) => moment.beat > until.beat || moment.beat === until.beat && until.step === 0;
        return this.#replayer.run({ ...quest, from, until, looksBack: true }, turn => turn.isIdle && isOver(turn));
    }

    /**
     * Looks for an answer in the compiled code before a position, and back to what the real run has found.
     * @param {Turn} end
     * @param {Turn | undefined} match
     * @param {Quest} quest
     * @param {number} reach
     * @returns {Task<Turn | undefined>}
     */
    *#before(end, match, quest, reach) {
        const earliest = Math.max(end.segment, match?.moment.beat ?? 0);
        const last = lastRealMoment(end).beat;
        for (let beats = 1; earliest <= last && beats <= reach; beats *= GROWTH) {
            const start = Math.max(earliest, last - beats);
            const route = detourTo(this.#replayer, start, end);
            const variable = quest.variable && (yield* this.#variableAt(route.from, lastRealMoment(end), quest.variable));
            if (quest.variable && !variable) {
                return undefined;
            }
            const turn = yield* this.#replayer.run({ ...route, ...quest, variable, looksBack: true });
            const found = isLost(turn, end) ? undefined : yield* this.#visitAnswer(turn, end.end ?? end, match);
            if (found || start === earliest || isLost(turn, end)) {
                return found;
            }
        }
    }

    /**
     * Likewise from the last step of the program's own code, if the run has none at the position.
     * @param {Turn} last
     * @param {Turn} end
     * @param {Quest} quest
     * @returns {Task<Turn | undefined>}
     */
    *#after(last, end, quest) {
        const goal = { ...detourTo(this.#replayer, last.moment.beat, end), span: 1, ...quest, looksBack: true };
        const turn = yield* this.#replayer.run(goal);
        return isLost(turn, end) ? undefined : yield* this.#visitAnswer(turn, end, quest.test ? last : undefined);
    }

    /**
     * If the real run has that very step, it is the better place to show.
     * @param {Turn} turn Where a detour that has looked back has stopped.
     * @param {Turn} end
     * @param {Turn | undefined} match
     * @returns {Task<Turn | undefined>}
     */
    *#visitAnswer(turn, end, match) {
        const moment = turn.latestMatch ?? turn.write?.before;
        if (moment) {
            const found = yield* this.#replayer.toStep(moment, turn.detour);
            return match?.pause?.landmark && this.#host.isAt(match.pause.landmark) ? match : { ...found, end };
        }
    }
}

/**
 * The variable as it was before a collection moved its object, and the last moment for which that holds.
 * @param {Variable} variable
 * @param {NonNullable<Turn["arrival"]>} arrival
 * @returns {[Variable, Moment]}
 */
function beforeArrival(variable, { beat, origin = 0 }) {
    const earlier = "memory" in variable ? { memory: { ...variable.memory, object: origin } } : variable;
    return [earlier, { beat: beat - 1, step: LAST_STEP }];
}

/** @param {Turn} turn */
function lastRealMoment({ moment, detour }) {
    return detour === undefined ? moment : { beat: detour, step: 0 };
}
