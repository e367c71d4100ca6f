// Keeps one VM booted, so that the next program with the usual options starts at once.

import { Vm } from "./vm.js";

/** @import { Setup } from "./protocol.js" */

/** @type {Vm | undefined} */
let spare;

/** @param {Setup} setup */
export function keepSpare(setup) {
    if (!spare || spare.hasFailedUnheard) {
        spare?.end();
        spare = boot(setup, [], []);
    }
}

/** @param {Setup} setup */
export function takeSpare(setup) {
    keepSpare(setup);
    const vm = /** @type {Vm} */ (spare);
    spare = undefined;
    return vm;
}

/**
 * Gives a VM that boots, and then waits for its program.
 * @param {Setup} setup
 * @param {string[]} options
 * @param {string[]} jars
 */
export function boot(setup, options, jars) {
    return new Vm(setup, { kind: "startStandby", options, jars });
}
