// Copies of the engine's whole state: its memory, with Rust's heap, and its two tables.
//
// A copy shares the pages that have not changed with the one before. Copies are only made and put back between calls
// into the engine, when nothing is on its stack.

/** @import { Host, Exports } from "./siphon_engine.js" */
/** @import { Turn } from "./turns.js" */

/**
 * @typedef {object} Checkpoint
 * @property {Turn} turn The one that had just ended.
 * @property {Map<number, Int32Array>} pages By number.
 * @property {unknown[][]} tables
 */

const PAGE_SIZE = 65536;
const ZERO_PAGE = new Int32Array(PAGE_SIZE / 4);
/** In pages: 96 MB. The first and the latest checkpoints are kept whatever they take. */
const BUDGET = 1536;
/** A VM that uses more pages than this is not copied again. */
const LARGEST = 4096;
const MAX_COUNT = 32;

export class Checkpoints {
    #host;
    #memory;
    /** @type {[WebAssembly.Table, number][]} Each with the first index to copy. */
    #tables;
    /** @type {Checkpoint[]} In the order of the run. */
    #all = [];

    /**
     * @param {Host} host
     * @param {Exports} exports
     */
    constructor(host, exports) {
        this.#host = host;
        this.#memory = exports.memory;
        const values = exports.__wbindgen_externrefs;
        const functions = Object.values(exports).find(item => item instanceof WebAssembly.Table && item !== values);
        this.#tables = [[/** @type {WebAssembly.Table} */ (functions), host.firstCompiledFunction()], [values, 0]];
    }

    /**
     * The latest that passes the test, or else the first.
     * @param {(turn: Turn) => boolean} isEarlyEnough
     */
    latest(isEarlyEnough) {
        return this.#all.filter(({ turn }) => isEarlyEnough(turn)).at(-1) ?? this.#all[0];
    }

    /**
     * It takes the place of any other of the same turn.
     * @param {Turn} turn
     */
    save(turn) {
        const numbers = this.#usedPages();
        if (numbers.size > LARGEST && this.#all.length > 0) {
            return;
        }
        const previous = this.latest(other => other.number <= turn.number)?.pages;
        const pages = new Map();
        for (const number of numbers) {
            const [page, before] = [this.#page(number), previous?.get(number) ?? ZERO_PAGE];
            pages.set(number, areEqual(page, before) ? before : page.slice());
        }
        const tables = this.#tables.map(([table, first]) =>
            Array.from({ length: table.length - first }, (_, index) => table.get(first + index)));
        const checkpoint = { turn, pages, tables };
        this.#all = [...this.#all.filter(other => other.turn.number !== turn.number), checkpoint];
        this.#all.sort((one, other) => one.turn.number - other.turn.number);
        this.#thinOut(checkpoint);
    }

    /** @param {Checkpoint} checkpoint */
    restore({ pages, tables }) {
        // The VM counts on memory that it has never used being zero.
        for (const number of this.#usedPages()) {
            if (!pages.has(number)) {
                this.#page(number).fill(0);
            }
        }
        pages.forEach((page, number) => this.#page(number).set(page));
        this.#tables.forEach(([table, first], which) => tables[which].forEach((entry, index) => {
            // Setting a function costs time for every module that shares the table. An entry that was empty is
            // not called before it has been set again.
            if (entry !== null && table.get(first + index) !== entry) {
                table.set(first + index, entry);
            }
        }));
    }

    /**
     * Drops those whose neighbours are closest, so that the rest stay spread over the run.
     * @param {Checkpoint} newest
     */
    #thinOut(newest) {
        const all = this.#all;
        const size = () => new Set(all.flatMap(({ pages }) => [...pages.values()])).size;
        while (all.length > 2 && (all.length > MAX_COUNT || size() > BUDGET)) {
            const gaps = all.map((checkpoint, index) => index === 0 || checkpoint === newest
                ? Infinity
                : (all[index + 1] ?? checkpoint).turn.number - all[index - 1].turn.number);
            all.splice(gaps.indexOf(Math.min(...gaps)), 1);
        }
    }

    #usedPages() {
        const bounds = this.#host.usedMemory();
        /** @type {Set<number>} */
        const numbers = new Set();
        const size = this.#memory.buffer.byteLength;
        for (let index = 0; index < bounds.length; index += 2) {
            const end = Math.min(bounds[index + 1], size);
            for (let number = Math.floor(bounds[index] / PAGE_SIZE); number * PAGE_SIZE < end; number++) {
                numbers.add(number);
            }
        }
        return numbers;
    }

    /** @param {number} number */
    #page(number) {
        return new Int32Array(this.#memory.buffer, number * PAGE_SIZE, PAGE_SIZE / 4);
    }
}

/**
 * @param {Int32Array} one
 * @param {Int32Array} other
 */
function areEqual(one, other) {
    for (let index = 0; index < one.length; index++) {
        if (one[index] !== other[index]) {
            return false;
        }
    }
    return true;
}
