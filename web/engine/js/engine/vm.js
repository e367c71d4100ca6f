/** @import { Command, Fetched, Report, Setup } from "./protocol.js" */

/** In bytes. Each Worker gets a copy. */
const MOST_SHARED = 3_000_000;

/**
 * The first bundles that any Worker has fetched. javac reads many classes that the program then loads, and a host may
 * not let the browser cache them.
 * @type {Fetched[]}
 */
const shared = [];
let sharedBytes = 0;

/** A Worker that holds one VM. */
export class Vm {
    #worker;
    /** How many of the shared bundles it has been sent. */
    #sent = 0;
    /**
     * Reports that came while nobody listened.
     * @type {Report[]}
     */
    #unheard = [];
    /** @type {(report: Report) => void} */
    #onReport = report => void this.#unheard.push(report);

    /**
     * @param {Setup} setup
     * @param {Command} start Says which kind of VM it is.
     */
    constructor(setup, start) {
        const url = new URL("worker.js", import.meta.url);
        this.#worker = new Worker(url, { type: "module" });
        this.#worker.onmessage = ({ data }) => data.kind === "fetched" ? share(data) : this.#onReport(data);
        this.#worker.onerror = event => {
            const message = `The VM could not start: ${event.message ?? `${url} did not load`}`;
            this.#onReport({ kind: "failed", message });
        };
        // The Worker gets a copy of each, so it gets no more than it needs.
        const layers = setup.layers.slice(0, start.kind === "startStandby" ? 1 : 2);
        this.#worker.postMessage({ ...setup, layers });
        this.send(start);
    }

    get hasFailedUnheard() {
        return this.#unheard.some(report => report.kind === "failed");
    }

    /** @param {(report: Report) => void} onReport Takes the place of any earlier listener. */
    listen(onReport) {
        this.#onReport = onReport;
        this.#unheard.splice(0).forEach(report => this.#onReport(report));
    }

    /** @param {Command} command */
    send(command) {
        for (const bundle of shared.slice(this.#sent)) {
            this.#worker.postMessage(bundle);
        }
        this.#sent = shared.length;
        this.#worker.postMessage(command);
    }

    /** No report arrives after this. */
    end() {
        this.#onReport = () => {};
        this.#worker.terminate();
    }
}

/** @param {Fetched} bundle */
function share(bundle) {
    if (sharedBytes < MOST_SHARED && !shared.some(({ url }) => url === bundle.url)) {
        shared.push(bundle);
        sharedBytes += bundle.bytes.length;
    }
}
