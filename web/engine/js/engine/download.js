// Fetches what every Worker needs, once for the whole page.

/** @import { Manifest, Prefetch, Setup } from "./protocol.js" */
/** @typedef {(loaded: number, total: number) => void} OnProgress */

/** @type {Map<number, Uint8Array>} */
const chunks = new Map();
/** @type {Set<OnProgress>} */
const watchers = new Set();
const progress = { loaded: 0, total: 0 };

const getManifest = once(async () => {
    const response = await fetchOk("manifest.json", { cache: "no-cache" });
    return /** @type {Manifest} */ (await response.json());
});

const getModule = once(async () => {
    const { engineSize } = await getManifest();
    progress.total += engineSize;
    return WebAssembly.compile(await fetchBytes("siphon_engine_bg.wasm"));
});

const getBootChunks = once(async () => prefetch((await getManifest()).boot));
const getJavacChunks = once(async () => prefetch((await getManifest()).javac));

/**
 * @param {boolean} withJavac
 * @param {OnProgress} onProgress
 * @returns {Promise<Setup>}
 */
export async function download(withJavac, onProgress) {
    watchers.add(onProgress);
    try {
        const [manifest, module] =
            await Promise.all([getManifest(), getModule(), getBootChunks(), withJavac && getJavacChunks()]);
        return { kind: "setup", module, jdk: manifest.jdk, chunkFolder: locate(manifest.chunkFolder), chunks };
    } catch (cause) {
        throw new Error(`Siphon could not be loaded: ${cause instanceof Error ? cause.message : cause}`, { cause });
    } finally {
        watchers.delete(onProgress);
    }
}

/** @param {Prefetch} wanted */
async function prefetch(wanted) {
    const { chunkFolder } = await getManifest();
    progress.total += wanted.size;
    await Promise.all(wanted.chunks.map(async number => {
        chunks.set(number, await fetchBytes(`${chunkFolder}${number}.bin`));
    }));
}

/** @param {string} path */
async function fetchBytes(path) {
    /** @type {TransformStream<Uint8Array, Uint8Array>} */
    const counter = new TransformStream({
        transform(piece, controller) {
            progress.loaded += piece.length;
            watchers.forEach(watcher => watcher(progress.loaded, progress.total));
            controller.enqueue(piece);
        },
    });
    const { body } = await fetchOk(path);
    return new Uint8Array(await new Response(body?.pipeThrough(counter)).arrayBuffer());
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
