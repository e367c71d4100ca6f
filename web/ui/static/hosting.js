// The page's side of the service worker, for web/ui/src/hosting.rs: what is stored, and whether the host has moved on.

/** In milliseconds. */
const BETWEEN_LOOKS = { usual: 300_000, least: 5000 };
const PATIENCE = 30_000;
const PARALLEL_REQUESTS = 6;
const scope = new URL(".", import.meta.url).href;

/** @typedef {{ jdk: string, chunks: number, chunkBytes: number, parts: string[] }} Release The first line of offline.js. */

/** @type {string | undefined} The service worker's text, in the release that this page is of. */
let ownScript;
let stopper = new AbortController();

/**
 * The service worker lets such a request through.
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
function fetchFromHost(path, signal = AbortSignal.timeout(PATIENCE)) {
    return fetch(`${scope}${path}?from-host`, { cache: "no-store", signal });
}

/** @param {Response} response */
async function scriptIn(response) {
    const script = await response.text();
    if (!script.startsWith("const RELEASE")) {
        throw new Error(`${response.url} is not the playground's`);
    }
    return script;
}

async function getOwnScript() {
    return ownScript ??= await scriptIn(await fetch(`${scope}offline.js`, { cache: "no-cache" }));
}

/** @type {() => Promise<void>} */
let look = async () => {};

/** @param {() => void} onNewRelease */
export function watchReleases(onNewRelease) {
    let lastLook = -Infinity;
    let timer = 0;
    const compare = async () => {
        lastLook = performance.now();
        if (await getOwnScript() !== await scriptIn(await fetchFromHost("offline.js"))) {
            onNewRelease();
            await (await navigator.serviceWorker?.getRegistration(scope))?.update();
        }
    };
    look = async () => {
        clearTimeout(timer);
        const rest = lastLook + BETWEEN_LOOKS.least - performance.now();
        timer = setTimeout(look, rest > 0 ? rest : BETWEEN_LOOKS.usual);
        if (rest <= 0 && !document.hidden) {
            // A host that fails has no new release.
            await compare().catch(() => {});
        }
    };
    getOwnScript().catch(() => {});
    timer = setTimeout(look, BETWEEN_LOOKS.usual);
    ["focus", "online", "visibilitychange"].forEach(kind => addEventListener(kind, look));
    navigator.serviceWorker?.addEventListener("controllerchange", look);
}

export function lookForRelease() {
    look();
}

/** The JDK's cache, as the service worker names it, and the chunks that it lacks. */
async function takeStock() {
    const script = await getOwnScript();
    /** @type {Release} */
    const { jdk, chunks, chunkBytes, parts } = JSON.parse(script.slice(script.indexOf("{"), script.indexOf(";\n")));
    const cache = await caches.open(`siphon ${scope} ${jdk}`);
    const stored = new Set((await cache.keys()).map(request => request.url));
    const all = Array.from({ length: chunks }, (_, number) => `${jdk}/${number}.bin`).concat(parts);
    return { cache, missing: all.filter(path => !stored.has(scope + path)), chunkSize: chunkBytes / chunks };
}

/**
 * Waits until the release is stored, which may be never, and gives the bytes of the JDK that are not.
 * @returns {Promise<number>}
 */
export async function bytesLeft() {
    await navigator.serviceWorker.ready;
    const { missing, chunkSize } = await takeStock();
    return missing.length * chunkSize;
}

/**
 * What has been stored stays if it fails or is stopped.
 * @param {(share: number) => void} onProgress From 0 to 1.
 */
export async function storeTheRest(onProgress) {
    const own = stopper = new AbortController();
    const { cache, missing } = await takeStock();
    const count = missing.length;
    let stored = 0;
    const storeSome = async () => {
        for (let path; (path = missing.shift());) {
            await storeChunk(cache, path, AbortSignal.any([own.signal, AbortSignal.timeout(PATIENCE)]));
            own.signal.throwIfAborted();
            onProgress(++stored / count);
        }
    };
    try {
        await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, storeSome));
    } catch (error) {
        if (!own.signal.aborted) {
            own.abort();
            throw error;
        }
    }
}

/** Waits until the release is stored, and adds Siphon's own Java. An exercise needs no more. */
export async function storeForExercises() {
    await navigator.serviceWorker.ready;
    const { cache, missing } = await takeStock();
    const parts = missing.filter(path => path.startsWith("parts/"));
    await Promise.all(parts.map(path => storeChunk(cache, path, AbortSignal.timeout(PATIENCE))));
}

export function stopStoring() {
    stopper.abort();
}

/**
 * @param {Cache} cache
 * @param {string} path
 * @param {AbortSignal} signal
 */
async function storeChunk(cache, path, signal) {
    const unreachable = () => Promise.reject(new Error("the host could not be reached"));
    const response = await fetchFromHost(path, signal).catch(unreachable);
    if (!response.ok || response.headers.get("Content-Type")?.startsWith("text/html")) {
        throw new Error(`the host has not given ${path} (status ${response.status})`);
    }
    const chunk = new Response(await response.blob().catch(unreachable));
    await cache.put(scope + path, chunk).catch(() => Promise.reject(new Error("the browser has no room for it")));
}
