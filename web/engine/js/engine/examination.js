// Checks work on an exercise: compiles it once, and runs each test in a VM of its own.
//
// Invariant: whatever a test's VM does, it ends in time, and takes no other test with it.

import { compile } from "./compiler.js";
import { download } from "./download.js";
import { boot } from "./standby.js";

/** @import { File } from "./protocol.js" */
/** @import { Vm } from "./vm.js" */

/**
 * @typedef {object} Paper
 * @property {string} name
 * @property {Record<string, string>} base The starter and the given files, which the tests are compiled against.
 * @property {Record<string, string>} tests
 * @property {string} folder The one in which a test's VM has their classes.
 */
/**
 * As `Verdict::read` takes it. If the VM has not ended by itself, there is the step that it had reached.
 * @typedef {{ succeeded: boolean, stdout: string, stderr: string, ending: string, step?: number }} Outcome
 */

const SECONDS_FOR_A_TEST = 20;
/** Of each stream. A verdict has only the last lines. */
const CHARACTERS_KEPT = 50_000;
/** With two, a test that hangs does not hold the others up. */
const LANES = { least: 2, most: 4 };
/** In gigabytes of the machine's memory. A Chromebook has four. */
const MEMORY_FOR_A_LANE = 2;

/** @type {Map<string, Promise<File[]>>} By the exercise's name. */
const compiledTests = new Map();

export class Examination {
    #signal;
    #tests;
    #work;

    /**
     * @param {Paper} paper
     * @param {Record<string, string>} sources The student's, and the given ones.
     * @param {AbortSignal} signal
     */
    constructor(paper, sources, signal) {
        const { deviceMemory = 4, hardwareConcurrency = 2 } = /** @type {Navigator & { deviceMemory?: number }} */ (navigator);
        const affordable = Math.min(hardwareConcurrency, Math.floor(deviceMemory / MEMORY_FOR_A_LANE));
        /** How many tests to run at once. */
        this.lanes = Math.max(LANES.least, Math.min(LANES.most, affordable));
        this.#signal = signal;
        this.#work = compileSources(sources, [], signal);
        this.#tests = compileTests(paper);
    }

    /** Gives javac's messages if the work does not compile. It is rejected if no test can be run for another reason. */
    async compiled() {
        const [{ succeeded, diagnostics }] = await Promise.all([this.#work, this.#tests]);
        return succeeded ? undefined : diagnostics;
    }

    /**
     * The VM boots at once. It is rejected if there turns out to be nothing to run, or at the signal.
     * @param {string[]} options
     * @param {string} mainClass
     * @returns {Promise<Outcome>}
     */
    async sit(options, mainClass) {
        const setup = await download(true, () => {});
        this.#signal.throwIfAborted();
        const vm = boot(setup, options, [], false);
        const done = new AbortController();
        /** @type {Promise<never>} */
        const stopped = new Promise((_, reject) => {
            this.#signal.addEventListener("abort", () => reject(this.#signal.reason), { signal: done.signal });
        });
        try {
            const [work, files] = await Promise.race([Promise.all([this.#work, this.#tests]), stopped]);
            if (!work.succeeded) {
                throw new Error("The work does not compile");
            }
            vm.send({ kind: "endInput" });
            vm.send({ kind: "run", compiled: work.classes, classes: [], files, mainClass, args: [], observe: false });
            return await Promise.race([outcomeOf(vm, done.signal), stopped]);
        } finally {
            done.abort();
            vm.end();
        }
    }
}

/**
 * @param {Vm} vm
 * @param {AbortSignal} done
 * @returns {Promise<Outcome>}
 */
function outcomeOf(vm, done) {
    return new Promise(resolve => {
        const output = { stdout: "", stderr: "" };
        /** @type {{ number: number, activity: string } | undefined} */
        let latest;
        const fail = (/** @type {string} */ how) => {
            const ending = latest ? `${how}\nThe test was ${latest.activity}.` : how;
            resolve({ ...output, succeeded: false, ending, step: latest?.number });
        };
        const timeOut = `Time-out: still running after ${SECONDS_FOR_A_TEST} seconds. Is there an endless loop?`;
        const timer = setTimeout(() => fail(timeOut), 1000 * SECONDS_FOR_A_TEST);
        done.addEventListener("abort", () => clearTimeout(timer));
        vm.listen(report => {
            if (report.kind === "output") {
                report.pieces.forEach(({ stream, text }) => output[stream] = (output[stream] + text).slice(-CHARACTERS_KEPT));
                vm.send({ kind: "outputHeard" });
            } else if (report.kind === "step") {
                latest = report;
            } else if (report.kind === "exited") {
                resolve({ ...output, succeeded: report.code === 0, ending: "" });
            } else if (report.kind === "failed") {
                fail(report.message);
            }
        });
    });
}

/**
 * Gives their classes, as files of a VM's working directory. They are compiled only once, unless that fails.
 * @param {Paper} paper
 */
export function compileTests(paper) {
    const classes = compiledTests.get(paper.name) ?? compileTestsNow(paper);
    compiledTests.set(paper.name, classes);
    classes.catch(() => compiledTests.delete(paper.name));
    return classes;
}

/** @param {Paper} paper */
async function compileTestsNow({ base, tests, folder }) {
    /** @type {(sources: Record<string, string>, classes: File[]) => Promise<File[]>} */
    const classesOf = async (sources, classes) => {
        const result = await compileSources(sources, classes, new AbortController().signal);
        if (!result.succeeded) {
            throw new Error(`The exercise's own files do not compile.\n${result.diagnostics}`);
        }
        return result.classes;
    };
    const classes = await classesOf(tests, await classesOf(base, []));
    return classes.map(({ path, bytes }) => ({ path: `${folder}/${path}`, bytes }));
}

/**
 * @param {Record<string, string>} texts
 * @param {File[]} classes
 * @param {AbortSignal} signal
 */
async function compileSources(texts, classes, signal) {
    const sources = Object.entries(texts).map(([path, text]) => ({ path, bytes: new TextEncoder().encode(text) }));
    // With the names of variables, a test is the same here as in the debugger.
    return compile(await download(true, () => {}), { sources, classes, options: [], keepsNames: true }, signal);
}
