// Fetches and stores the exercises, for web/ui/src/course.rs. Most visits open none, so the code that checks them comes late.
//
// A lecturer replaces the pack without making a release, so the service worker knows nothing of it.

import { storeForExercises } from "./hosting.js";

/** @import { Paper } from "./engine/examination.js" */

/** In milliseconds: how long the host may take if there is a stored pack to fall back on, and if there is none. */
const PATIENCE = { withStored: 4000, without: 60_000 };
const scope = new URL(".", import.meta.url).href;
const CACHE = `siphon-course ${scope}`;

/** @type {Promise<void> | undefined} */
let storing;

/**
 * The host's pack, or the stored one if the host fails.
 * @param {string} path
 * @param {number} latestVersion
 */
export async function fetchPack(path, latestVersion) {
    const url = scope + path;
    // A browser may withhold its caches.
    const cache = await globalThis.caches?.open(CACHE).catch(() => undefined);
    const stored = await cache?.match(url).catch(() => undefined);
    const { pack, packed } = await fromHost(url, stored ? PATIENCE.withStored : PATIENCE.without).catch(error => {
        return stored ? unpack(stored) : Promise.reject(new Error(`The exercises could not be loaded: ${error.message}.`));
    });
    if (pack.version > latestVersion) {
        throw new Error("The exercises are for a later release of Siphon than this page. Reload it, or tell your lecturer.");
    }
    await cache?.put(url, new Response(packed)).catch(() => {});
    return pack;
}

/**
 * @param {string} url
 * @param {number} patience
 */
async function fromHost(url, patience) {
    const response = await fetch(`${url}?from-host`, { cache: "no-cache", signal: AbortSignal.timeout(patience) })
        .catch(() => Promise.reject(new Error(`${url} could not be reached`)));
    if (!response.ok) {
        throw new Error(`${url} gave status ${response.status}`);
    }
    return unpack(response).catch(() => Promise.reject(new Error(`${url} arrived damaged or incomplete`)));
}

/** @param {Response} response */
async function unpack(response) {
    const packed = await response.blob();
    return { packed, pack: await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).json() };
}

/** Ends when any exercise can be checked offline, which may be never. If it fails, the next call tries again. */
export function storeForOffline() {
    return storing ??= storeForExercises().catch(error => {
        storing = undefined;
        throw error;
    });
}

/** @param {Paper} paper */
export async function compileTests(paper) {
    return (await import("./engine/examination.js")).compileTests(paper);
}

/**
 * @param {Paper} paper
 * @param {Record<string, string>} sources
 * @param {AbortSignal} signal
 */
export async function examine(paper, sources, signal) {
    const { Examination } = await import("./engine/examination.js");
    return new Examination(paper, sources, signal);
}
