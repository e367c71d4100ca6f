// Fetches what every Worker needs, once for the whole page.

/** @import { Bundle, Manifest, Setup } from "./protocol.js" */
/** @typedef {(loaded: number, total: number) => void} OnProgress */

/**
 * Those that have arrived, inflated.
 * @type {Uint8Array[]}
 */
const bundles = [];
/** @type {Set<OnProgress>} */
const watchers = new Set();
const progress = { loaded: 0, total: 0 };

const getManifest = once(async () => {
    const response = await fetchOk("manifest.json", { cache: "no-cache" });
    return /** @type {Manifest} */ (await response.json());
});

const getModule = once(async () => {
    const { engineSize } = await getManifest();
    return WebAssembly.compile(await fetchBytes("siphon_engine_bg.wasm", engineSize));
});

const getBootBundle = once(async () => fetchBundle((await getManifest()).boot));
const getJavacBundle = once(async () => fetchBundle((await getManifest()).javac));

/**
 * @param {boolean} withJavac
 * @param {OnProgress} onProgress
 * @returns {Promise<Setup>}
 */
export async function download(withJavac, onProgress) {
    watchers.add(onProgress);
    try {
        const [manifest, module] =
            await Promise.all([getManifest(), getModule(), getBootBundle(), withJavac && getJavacBundle()]);
        return { kind: "setup", module, jdk: manifest.jdk, chunkFolder: locate(manifest.chunkFolder), bundles };
    } catch (cause) {
        throw new Error(`Siphon could not be loaded: ${cause instanceof Error ? cause.message : cause}`, { cause });
    } finally {
        watchers.delete(onProgress);
    }
}

/** @param {Bundle} bundle */
async function fetchBundle({ path, size }) {
    bundles.push(new Uint8Array(await fetchBytes(path, size, new DecompressionStream("deflate"))));
}

/**
 * @param {string} path
 * @param {number} size Of the file, in bytes.
 * @param {GenericTransformStream} decoder
 */
async function fetchBytes(path, size, decoder = new TransformStream()) {
    let loaded = 0;
    /** @type {TransformStream<Uint8Array, Uint8Array>} */
    const counter = new TransformStream({
        transform(piece, controller) {
            loaded += piece.length;
            progress.loaded += piece.length;
            watchers.forEach(watcher => watcher(progress.loaded, progress.total));
            controller.enqueue(piece);
        },
    });
    progress.total += size;
    try {
        const { body } = await fetchOk(path);
        return await new Response(body?.pipeThrough(counter).pipeThrough(decoder)).arrayBuffer().catch(cause => {
            throw new Error(`${locate(path)} arrived damaged or incomplete`, { cause });
        });
    } catch (error) {
        progress.loaded -= loaded;
        progress.total -= size;
        throw error;
    }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchOk(path, options) {
    const url = locate(path);
    const response = await fetch(url, options).catch(cause => {
        throw new Error(`${url} could not be reached`, { cause });
    });
    if (!response.ok) {
        throw new Error(`${url} gave status ${response.status}`);
    }
    return response;
}

/**
 * Addresses are relative to this file, so the site works under any path.
 * @param {string} path
 */
function locate(path) {
    return new URL(path, import.meta.url).href;
}

/**
 * Shares one attempt among all callers. If it fails, the next caller tries again.
 * @template T
 * @param {() => Promise<T>} attempt
 * @returns {() => Promise<T>}
 */
function once(attempt) {
    /** @type {Promise<T> | undefined} */
    let shared;
    return () => shared ??= attempt().catch(error => {
        shared = undefined;
        throw error;
    });
}
