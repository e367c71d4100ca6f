// The user's programs in IndexedDB.
//
// Each state of a program has a version vector (Parker et al., 1983): for each writer, how many of its edits the
// state has. So it is always known whether one state follows from another, or whether they have diverged.
//
// Invariant: a state is only overwritten by one that has all its edits. One that has diverged is stored beside it.
// So storing a draft twice, late, or from two tabs at once does no harm.

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} title
 * @property {Record<string, number>} version
 * @property {number} editedAt All times are in milliseconds since 1970.
 * @property {number} savedAt Choosing a view changes this, but is no edit.
 * @property {number | null} deletedAt
 * @property {string | null} [exercise] The name of the one that it is work on.
 * @property {string[]} attachments The identifiers of its binary files. Programs may share them.
 */
/** @typedef {{ entry: Entry, writer: string, json: string }} Draft */
/** @typedef {Record<"entries" | "texts" | "attachments", IDBObjectStore>} Stores */

const NAME = "siphon";
const STORES = ["entries", "texts", "attachments"];
/** In milliseconds. A browser may never answer, and the page must open all the same. */
const PATIENCE = 5000;

/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @returns {Promise<Entry[]>} */
export function entries() {
    return transact("readonly", ({ entries }) => result(entries.getAll()));
}

/**
 * @param {string} key
 * @returns {Promise<{ entry: Entry, json: string } | undefined>}
 */
export function read(key) {
    return transact("readonly", async ({ entries, texts }) => {
        const [entry, json] = await Promise.all([result(entries.get(key)), result(texts.get(key))]);
        return entry && { entry, json };
    });
}

/**
 * Gives those that are there.
 * @param {string[]} identifiers
 * @returns {Promise<[string, Uint8Array][]>}
 */
export function readAttachments(identifiers) {
    return transact("readonly", async ({ attachments }) => {
        const found = await Promise.all(identifiers.map(identifier => result(attachments.get(identifier))));
        return identifiers.flatMap((identifier, index) => found[index] ? [[identifier, found[index]]] : []);
    });
}

/**
 * Gives the draft's entry, with the key and the title that it ended up under.
 * @param {Draft} draft
 * @param {(identifier: string) => Uint8Array} [bytesOf] Only asked for attachments that are not stored yet.
 */
export function store({ entry, writer, json }, bytesOf) {
    return transact("readwrite", async stores => {
        /** @type {Entry | undefined} */
        let old = await result(stores.entries.get(entry.key));
        while (old && !includes(old, entry) && !includes(entry, old)) {
            entry = { ...entry, key: `${entry.key}-${writer}`, title: `${entry.title} (copy)` };
            old = await result(stores.entries.get(entry.key));
        }
        if (old && !includes(entry, old)) {
            return entry;
        }
        if (!old || !includes(old, entry) || old.savedAt < entry.savedAt) {
            stores.entries.put(entry, entry.key);
            stores.texts.put(json, entry.key);
            await release(stores, old?.attachments.filter(each => !entry.attachments.includes(each)) ?? []);
        }
        for (const identifier of entry.attachments) {
            if (bytesOf && await result(stores.attachments.count(identifier)) === 0) {
                stores.attachments.put(bytesOf(identifier), identifier);
            }
        }
        return entry;
    });
}

/** @param {string} key */
export function erase(key) {
    return transact("readwrite", async stores => {
        const old = await result(stores.entries.get(key));
        stores.entries.delete(key);
        stores.texts.delete(key);
        await release(stores, old?.attachments ?? []);
    });
}

/**
 * Whether one state has all the edits of the other.
 * @param {Entry} one
 * @param {Entry} other
 */
export function includes(one, other) {
    return Object.entries(other.version).every(([writer, edits]) => (one.version[writer] ?? 0) >= edits);
}

/**
 * Deletes those of the attachments that no program has any more.
 * @param {Stores} stores
 * @param {string[]} identifiers
 */
async function release({ entries, attachments }, identifiers) {
    /** @type {Entry[]} */
    const all = identifiers.length > 0 ? await result(entries.getAll()) : [];
    for (const identifier of identifiers) {
        if (!all.some(entry => entry.attachments.includes(identifier))) {
            attachments.delete(identifier);
        }
    }
}

/**
 * Does all of `action` or none, and ends when that is on the disk. The action may only wait for its own requests.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(stores: Stores) => Promise<T>} action
 * @returns {Promise<T>}
 */
async function transact(mode, action) {
    const transaction = (await (connection ??= connect())).transaction(STORES, mode, { durability: "strict" });
    const [entries, texts, attachments] = STORES.map(name => transaction.objectStore(name));
    return new Promise((resolve, reject) => {
        const outcome = action({ entries, texts, attachments });
        transaction.oncomplete = () => resolve(outcome);
        transaction.onabort = () => reject(transaction.error);
        outcome.catch(() => transaction.error || transaction.abort()).catch(() => {});
    });
}

/** @returns {Promise<IDBDatabase>} */
function connect() {
    return new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("IndexedDB does not answer")), PATIENCE);
        const request = indexedDB.open(NAME, 1);
        request.onupgradeneeded = () => STORES.forEach(name => request.result.createObjectStore(name));
        request.onerror = () => {
            connection = undefined;
            reject(request.error);
        };
        request.onsuccess = () => {
            const database = request.result;
            // The user has cleared the site's data, or a later release wants to upgrade it.
            database.onclose = database.onversionchange = () => {
                database.close();
                connection = undefined;
            };
            // This also mends a connection that was given up on.
            connection = Promise.resolve(database);
            resolve(database);
        };
    });
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}
