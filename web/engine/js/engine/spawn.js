/** @import { Command, Report, Setup } from "./protocol.js" */

/**
 * @typedef {object} Vm
 * @property {(command: Command) => void} send
 * @property {() => void} end No report arrives after this.
 */

/**
 * Starts a Worker that will hold one VM.
 * @param {Setup} setup
 * @param {(report: Report) => void} onReport
 * @returns {Vm}
 */
export function spawn(setup, onReport) {
    const url = new URL("worker.js", import.meta.url);
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = event => onReport(event.data);
    worker.onerror = event => {
        onReport({ kind: "failed", message: `The VM could not start: ${event.message ?? `${url} did not load`}` });
    };
    worker.postMessage(setup);
    return {
        send: command => worker.postMessage(command),
        end() {
            worker.onmessage = worker.onerror = null;
            worker.terminate();
        },
    };
}
