// The page's one compiler: a Worker whose VM stays warm, and takes one compilation at a time.

import { Vm } from "./vm.js";

/** @import { Compilation, Compiled, File, Setup } from "./protocol.js" */

/**
 * How many milliseconds a compilation may go on when nobody wants it any more. A warm VM is worth a short wait,
 * but some programs keep javac busy for hours.
 */
const GRACE = 3000;
/** After so many milliseconds without work, the VM gives its memory back. */
const SHELF_LIFE = 900_000;
/** With more bytes of source or of classes than this, a compilation is not even tried in the usual heap. */
const LARGE = { sources: 1_000_000, classes: 10_000_000 };

/** @type {Vm | undefined} */
let vm;
/** Whether the VM has the heap for a large program. */
let isRoomy = false;
let expiry = 0;
/** @type {Promise<unknown>} */
let lastInLine = Promise.resolve();
/**
 * Students run one program again and again.
 * @type {{ compilation: Compilation, result: Compiled } | undefined}
 */
let latest;

/**
 * @param {Setup} setup
 * @param {Compilation} compilation
 * @param {AbortSignal} signal
 * @returns {Promise<Compiled>}
 */
export function compile(setup, compilation, signal) {
    const result = lastInLine.then(async () => {
        signal.throwIfAborted();
        if (!latest || !isSame(latest.compilation, compilation)) {
            latest = { compilation, result: await compileWithRoom(setup, compilation, signal) };
        }
        return latest.result;
    });
    lastInLine = result.catch(() => {});
    return result;
}

/** @type {typeof compile} */
async function compileWithRoom(setup, compilation, signal) {
    const size = (/** @type {File[]} */ files) => files.reduce((sum, file) => sum + file.bytes.length, 0);
    const isLarge = size(compilation.sources) > LARGE.sources || size(compilation.classes) > LARGE.classes;
    if (!isLarge && !isRoomy) {
        try {
            return await compileNow(setup, compilation, signal);
        } catch (error) {
            if (!`${error}`.includes("OutOfMemoryError")) {
                throw error;
            }
        }
    }
    if (!isRoomy) {
        endVm();
        isRoomy = true;
    }
    return compileNow(setup, compilation, signal);
}

function endVm() {
    vm?.end();
    vm = undefined;
    isRoomy = false;
}

/** @type {typeof compile} */
async function compileNow(setup, compilation, signal) {
    clearTimeout(expiry);
    const compiler = vm ??= new Vm(setup, { kind: "startCompiler", isRoomy });
    const done = new AbortController();
    let timer = 0;
    try {
        return await new Promise((resolve, reject) => {
            const giveUp = () => timer = setTimeout(() => reject(signal.reason), GRACE);
            signal.addEventListener("abort", giveUp, { signal: done.signal });
            compiler.listen(report => {
                if (report.kind === "compiled") {
                    resolve(report);
                } else if (report.kind === "failed") {
                    reject(new Error(report.message));
                }
            });
            compiler.send({ kind: "compile", ...compilation });
        });
    } catch (error) {
        endVm();
        throw error;
    } finally {
        done.abort();
        clearTimeout(timer);
        expiry = setTimeout(endVm, SHELF_LIFE);
    }
}

/**
 * @param {Compilation} one
 * @param {Compilation} other
 */
function isSame(one, other) {
    /** @type {(one: File, other: File) => boolean} */
    const isSameFile = (one, other) => one.path === other.path && areSame(one.bytes, other.bytes);
    return one.keepsNames === other.keepsNames
        && areSame(one.options, other.options)
        && areSame(one.sources, other.sources, isSameFile)
        && areSame(one.classes, other.classes, isSameFile);
}

/**
 * @template T
 * @param {{ length: number, every(test: (item: T, index: number) => boolean): boolean }} one
 * @param {ArrayLike<T>} other
 * @param {(one: T, other: T) => boolean} isSameItem
 */
function areSame(one, other, isSameItem = Object.is) {
    return one.length === other.length && one.every((item, index) => isSameItem(item, other[index]));
}
