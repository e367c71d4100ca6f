// One run of a program: download, compile, execute. Both siphon.js and the playground are built on this.

import { compile } from "./compiler.js";
import { download } from "./download.js";
import { checkRequest } from "./request.js";
import { boot, keepSpare, takeSpare } from "./standby.js";

/** @import { Command, File, Report } from "./protocol.js" */

export class Session {
    #stopper = new AbortController();
    #onReport;
    /**
     * The VM, once it has been given the program.
     * @type {import("./vm.js").Vm | undefined}
     */
    #vm;
    /**
     * Input that came before the VM did.
     * @type {Command[]}
     */
    #typedAhead = [];
    /** Whether the VM stays until `stop`, so that the debugger can go back into the run. */
    #outlivesProgram = false;

    /**
     * @param {import("../siphon.js").Request} request
     * @param {boolean} observe Whether to record the run for the debugger, and report its events.
     * @param {(report: Report) => void} onReport Not called after the run's last report, or after `stop`.
     */
    constructor(request, observe, onReport) {
        const checked = checkRequest(request);
        this.#onReport = onReport;
        /** Aborted when the run is over, for whatever reason. */
        this.signal = AbortSignal.any([this.#stopper.signal, ...checked.signal ? [checked.signal] : []]);
        this.send({ kind: "input", bytes: checked.stdin });
        this.#start(checked, observe).catch(error => this.#report({ kind: "failed", message: error.message }));
    }

    /** @param {string} text */
    write(text) {
        this.send({ kind: "input", bytes: new TextEncoder().encode(text) });
    }

    endInput() {
        this.send({ kind: "endInput" });
    }

    stop() {
        this.#stopper.abort();
    }

    /**
     * @param {ReturnType<typeof checkRequest>} request
     * @param {boolean} observe
     */
    async #start({ sources, classes, files, mainClass, args, options }, observe) {
        const needsJavac = sources.length > 0;
        const setup = await download(needsJavac, (loaded, total) => this.#report({ kind: "downloading", loaded, total }));
        this.signal.throwIfAborted();

        // The VM boots while javac compiles. The spare one is only taken afterwards, so a compile error keeps it.
        const jars = classes.map(file => file.path).filter(path => path.endsWith(".jar"));
        let vm = options.length + jars.length > 0 ? boot(setup, options, jars, observe) : undefined;
        const usesSpare = !vm;
        const stockUp = () => usesSpare && keepSpare(setup, observe);
        stockUp();
        this.signal.addEventListener("abort", () => {
            vm?.end();
            stockUp();
        });

        /** @type {File[]} */
        let compiled = [];
        if (needsJavac) {
            this.#report({ kind: "compiling" });
            const result = await compile(setup, { sources, classes, options, keepsNames: observe }, this.signal);
            this.#report(result);
            if (!result.succeeded) {
                return this.#report({ kind: "exited", code: 1 });
            }
            compiled = result.classes;
        }

        this.signal.throwIfAborted();
        this.#vm = vm ??= takeSpare(setup, observe);
        this.#outlivesProgram = observe;
        this.#typedAhead.splice(0).forEach(command => this.send(command));
        this.send({ kind: "run", compiled, classes, files, mainClass, args, observe });
        vm.listen(report => {
            this.#report(report);
            if (report.kind === "output") {
                this.send({ kind: "outputHeard" });
            }
        });
    }

    /** @param {Command} command */
    send(command) {
        if (this.#vm) {
            this.#vm.send(command);
        } else {
            this.#typedAhead.push(command);
        }
    }

    /** @param {Report} report */
    #report(report) {
        if (this.signal.aborted) {
            return;
        }
        try {
            this.#onReport(report);
        } catch (error) {
            // Output can outgrow the longest string that the browser allows.
            this.#stopper.abort(error);
        }
        if (report.kind === "exited" && !this.#outlivesProgram || report.kind === "failed") {
            this.stop();
        }
    }
}

/**
 * Downloads Siphon, boots a VM and compiles, so that the first run finds all of that done.
 * @param {import("../siphon.js").Request} request What that run is likely to be.
 * @param {(report: Report) => void} onReport Hears of the download. It ends with `compiled` or `failed`.
 */
export async function warmUp(request, onReport) {
    try {
        const { sources, classes, options } = checkRequest(request);
        const setup = await download(true, (loaded, total) => onReport({ kind: "downloading", loaded, total }));
        onReport({ kind: "compiling" });
        keepSpare(setup, true);
        onReport(await compile(setup, { sources, classes, options, keepsNames: true }, new AbortController().signal));
        // Without it, as in a private window, the playground only needs the network.
        navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)).catch(() => {});
    } catch (error) {
        onReport({ kind: "failed", message: /** @type {Error} */ (error).message });
    }
}
