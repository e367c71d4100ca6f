// The page's one compiler: a Worker whose VM stays warm, and takes one compilation at a time.

import { spawn } from "./spawn.js";

/** @import { Compilation, Compiled, Report, Setup } from "./protocol.js" */

/** @type {import("./spawn.js").Vm | undefined} */
let vm;
/** @type {(report: Report) => void} */
let onReport;
/** @type {Promise<unknown>} */
let lastInLine = Promise.resolve();

/**
 * @param {Setup} setup
 * @param {Compilation} compilation
 * @param {AbortSignal} signal
 * @returns {Promise<Compiled>}
 */
export function compile(setup, compilation, signal) {
    const result = lastInLine.then(() => compileNow(setup, compilation, signal));
    lastInLine = result.catch(() => {});
    return result;
}

/** @type {typeof compile} */
function compileNow(setup, compilation, signal) {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
        /** @param {unknown} reason */
        function discardVm(reason) {
            vm?.end();
            vm = undefined;
            reject(reason);
        }
        // Some programs keep javac busy for hours, so a stop cannot wait for it.
        const onAbort = () => discardVm(signal.reason);
        signal.addEventListener("abort", onAbort);
        onReport = report => {
            signal.removeEventListener("abort", onAbort);
            if (report.kind === "compiled") {
                resolve(report);
            } else if (report.kind === "failed") {
                discardVm(new Error(report.message));
            }
        };
        if (!vm) {
            vm = spawn(setup, report => onReport(report));
            vm.send({ kind: "startCompiler" });
        }
        vm.send({ kind: "compile", ...compilation });
    });
}
