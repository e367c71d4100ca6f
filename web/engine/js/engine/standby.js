// Keeps one VM booted, so that the next program with the usual options starts at once.

import { Vm } from "./vm.js";

/** @import { Setup } from "./protocol.js" */

/** After so many milliseconds without a run, the spare's memory is worth more than the time that it saves. */
const SHELF_LIFE = 120_000;

/** @type {{ vm: Vm, isRecorded: boolean } | undefined} */
let spare;
let expiry = 0;

/**
 * @param {Setup} setup
 * @param {boolean} isRecorded
 */
export function keepSpare(setup, isRecorded) {
    if (!spare || spare.vm.hasFailedUnheard || spare.isRecorded !== isRecorded) {
        spare = { vm: boot(setup, [], [], isRecorded), isRecorded };
    }
    clearTimeout(expiry);
    expiry = setTimeout(dropSpare, SHELF_LIFE);
    return spare.vm;
}

/**
 * @param {Setup} setup
 * @param {boolean} isRecorded
 */
export function takeSpare(setup, isRecorded) {
    const vm = keepSpare(setup, isRecorded);
    spare = undefined;
    return vm;
}

function dropSpare() {
    spare?.vm.end();
    spare = undefined;
}

/**
 * Gives a VM that boots, and then waits for its program. It takes the place of the spare, and of its memory.
 * @param {Setup} setup
 * @param {string[]} options
 * @param {string[]} jars
 * @param {boolean} isRecorded Whether the debugger is to move the run. One with a seed is always recorded.
 */
export function boot(setup, options, jars, isRecorded) {
    dropSpare();
    isRecorded ||= options.some(option => option.startsWith("-XX:Seed="));
    return new Vm(setup, { kind: "startStandby", options, jars, isRecorded });
}
