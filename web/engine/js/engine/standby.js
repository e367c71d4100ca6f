// Keeps one VM booted, so that the next program with the usual options starts at once.

import { Vm } from "./vm.js";

/** @import { Setup } from "./protocol.js" */

/** @type {{ vm: Vm, isRecorded: boolean } | undefined} */
let spare;

/**
 * @param {Setup} setup
 * @param {boolean} isRecorded
 */
export function keepSpare(setup, isRecorded) {
    if (!spare || spare.vm.hasFailedUnheard || spare.isRecorded !== isRecorded) {
        spare?.vm.end();
        spare = { vm: boot(setup, [], [], isRecorded), isRecorded };
    }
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

/**
 * Gives a VM that boots, and then waits for its program.
 * @param {Setup} setup
 * @param {string[]} options
 * @param {string[]} jars
 * @param {boolean} isRecorded Whether the debugger is to move the run. One with a seed is always recorded.
 */
export function boot(setup, options, jars, isRecorded) {
    isRecorded ||= options.some(option => option.startsWith("-XX:Seed="));
    return new Vm(setup, { kind: "startStandby", options, jars, isRecorded });
}
