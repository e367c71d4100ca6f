// The Worker's event loop: hands messages to the engine, and runs the VM a slice at a time between them.

import { Debugger } from "./debugger.js";
import { Host, initSync, lastWords, makeCompilerRoomy, panicMessage, ranOutOfMemory, trappedInstruction, whereabouts } from "./siphon_engine.js";

/** @import { Command, Fetched, Setup } from "./protocol.js" */

/** In milliseconds. A host that hangs must not hold a run up for good. */
const PATIENCE = 60_000;

/** @type {Host | undefined} */
let host;
/** @type {Host | Debugger | undefined} What gets the commands, and the time. */
let driver;
/** @type {import("./siphon_engine.js").Exports} */
let engine;
/** @type {Map<string, Uint8Array>} What other Workers have fetched, by its address. */
const shared = new Map();
let timer = 0;
let sliceIsQueued = false;

// A timer of no length would be stretched to 4 ms. A message to oneself is not.
const wakeUp = new MessageChannel();
wakeUp.port1.onmessage = () => guard(runSlice);

/** @param {MessageEvent<Setup | Fetched | Command>} event */
self.onmessage = ({ data }) => guard(() => {
    if (data.kind === "setup") {
        engine = initSync({ module: data.module });
        driver = host = new Host(data.jdk, data.layers, data.bundles, (kind, number) => getFile(kind, `${data.folders[kind]}${number}.bin`));
    } else if (data.kind === "fetched") {
        shared.set(data.url, data.bytes);
    } else {
        if (data.kind === "startCompiler" && data.isRoomy) {
            makeCompilerRoomy();
        }
        if (data.kind === "startStandby" && data.isRecorded && host) {
            driver = Debugger.start(host, engine, data) ?? host;
        } else {
            driver?.receive(data);
        }
        queueSlice();
    }
});

function queueSlice() {
    clearTimeout(timer);
    if (!sliceIsQueued) {
        sliceIsQueued = true;
        wakeUp.port2.postMessage(null);
    }
}

function runSlice() {
    sliceIsQueued = false;
    const delay = driver?.advance();
    if (delay === 0) {
        queueSlice();
    } else if (delay !== undefined) {
        timer = setTimeout(queueSlice, delay);
    }
}

/**
 * @param {string} kind
 * @param {string} url
 */
function getFile(kind, url) {
    const known = shared.get(url);
    const bytes = known ?? fetchNow(url);
    if (!known && kind === "bundle") {
        postMessage({ kind: "fetched", url, bytes });
    }
    return bytes;
}

/**
 * Waits for a file, which only a Worker may do. It lets the VM read the JDK as if from a disk.
 * @param {string} url
 */
function fetchNow(url) {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.timeout = PATIENCE;
    try {
        request.send();
    } catch (cause) {
        throw new Error(`${url} could not be reached`, { cause });
    }
    if (request.status !== 200) {
        throw new Error(`${url} gave status ${request.status}`);
    }
    return new Uint8Array(request.response);
}

/**
 * After a trap the engine's state cannot be trusted, so it is never entered again.
 * @param {() => void} action
 */
function guard(action) {
    try {
        action();
    } catch (error) {
        console.error(error);
        const message = explain(error);
        passOnLastWords();
        postMessage({ kind: "failed", message });
        driver = host = undefined;
    }
}

function passOnLastWords() {
    try {
        if (driver instanceof Debugger) {
            driver.hearLastWords(lastWords());
        }
    } catch (error) {
        // The crash may have damaged them too.
        console.error(error);
    }
}

/** @param {unknown} error */
function explain(error) {
    if (!host && /memory/i.test(`${error}`)) {
        return `The browser has refused the memory for a VM. Close other tabs, and try again. (${error})`;
    } else if (!host) {
        return `The VM could not start: ${error}`;
    } else if (ranOutOfMemory()) {
        return "The VM ran out of memory outside the Java heap: the browser has refused more. A smaller -Xmx leaves it more.";
    }
    return `The VM crashed: ${panicMessage() ?? describeTrap(error)}\n${whereabouts() ?? ""}`.trimEnd();
}

/**
 * The core names each compiled function after its tier and method, and a trap's stack shows the name, with
 * an offset in the module.
 * @param {unknown} error
 */
function describeTrap(error) {
    const stack = error instanceof WebAssembly.RuntimeError && error.stack || "";
    const [frame, name, offset] = stack.match(/([\w-]+ code of .*? \[\d+\])(?:.*:(0x[\da-f]+))?/) ?? [];
    if (!frame) {
        return `${error}`;
    }
    const instruction = offset && trappedInstruction(frame, Number(offset));
    const isInnermost = !stack.slice(0, stack.indexOf(frame)).includes("wasm-function");
    return `the ${name} ${isInnermost ? "trapped" : "made a call that trapped"}`
        + `${instruction ? ` at ${instruction}` : ""}: ${error}`;
}
