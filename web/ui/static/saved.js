// The user's programs, as web/ui/src/saved.rs asks for them: the database, with the journal in front of it.
//
// Invariant: whatever is in the journal is stored before anything is read. What the database refuses is read from
// the journal, so the text of programs is kept even in a browser without IndexedDB.

import * as database from "./saved-database.js";
import * as journal from "./saved-journal.js";

/** @import { Draft, Entry } from "./saved-database.js" */

/** In milliseconds: 30 days. */
const KEPT_AFTER_DELETION = 30 * 24 * 60 * 60 * 1000;

const otherTabs = new BroadcastChannel("siphon.saved");
/** @type {Set<string>} The attachments that are known to be in the database. */
const attached = new Set();
/** @type {Map<string, string>} The JSON of version 1 that this page has already stored, by key. */
const migrated = new Map();
/** How many writes are under way that closing the page would lose. */
let writesAtRisk = 0;
let hasAskedToPersist = false;

/** @returns {Promise<{ entries: Entry[], isWhole: boolean }>} The one that was edited last comes first. */
export async function list() {
    const refused = await recover();
    const stored = await database.entries().catch(() => undefined);
    const byKey = new Map(stored?.map(entry => [entry.key, entry]));
    for (const { entry } of refused) {
        if (isLater(entry, byKey.get(entry.key))) {
            byKey.set(entry.key, entry);
        }
    }
    for (const { key, deletedAt } of byKey.values()) {
        if (deletedAt && Date.now() - deletedAt > KEPT_AFTER_DELETION) {
            byKey.delete(key);
            await erase(key);
        }
    }
    return { entries: [...byKey.values()].sort((one, other) => other.editedAt - one.editedAt), isWhole: !!stored };
}

/** @param {string} key */
export async function read(key) {
    const refused = (await recover()).filter(({ entry }) => entry.key === key).at(-1);
    const stored = await database.read(key).catch(error => refused ? undefined : Promise.reject(error));
    const found = refused && isLater(refused.entry, stored?.entry) ? refused : stored;
    if (!found) {
        return undefined;
    }
    // If the program is stored, so are its attachments, and to open it without them would drop them.
    const attachments = await database.readAttachments(found.entry.attachments).catch(error => stored ? Promise.reject(error) : []);
    attachments.forEach(([identifier]) => attached.add(identifier));
    return { entry: found.entry, json: found.json, attachments };
}

/**
 * The draft is in the journal when this returns its promise.
 * @param {Draft} draft
 * @param {(identifier: string) => Uint8Array} bytesOf
 * @returns {Promise<{ entry: Entry, kept: "all" | "text" | "nothing" }>}
 */
export async function write(draft, bytesOf) {
    const note = journal.write(draft);
    const hasNewAttachments = draft.entry.attachments.some(identifier => !attached.has(identifier));
    const risk = !note || hasNewAttachments ? 1 : 0;
    const withoutAttachments = hasNewAttachments ? "text" : "all";
    writesAtRisk += risk;
    askToPersist();
    try {
        const whole = await database.store(draft, bytesOf).catch(() => undefined);
        const entry = whole ?? await database.store(draft);
        whole?.attachments.forEach(identifier => attached.add(identifier));
        note?.strikeOut();
        return { entry, kept: whole ? "all" : withoutAttachments };
    } catch {
        if (note) {
            journal.strikeOutEarlier(draft);
        }
        return { entry: draft.entry, kept: note?.outlastsTab ? withoutAttachments : "nothing" };
    } finally {
        writesAtRisk -= risk;
        otherTabs.postMessage(null);
    }
}

/** @param {string} key */
export async function erase(key) {
    // A copy's key starts with that of its original, whose notes would make the copy again.
    for (const note of journal.notes()) {
        if (key === note.draft.entry.key || key === `${note.draft.entry.key}-${note.draft.writer}`) {
            note.strikeOut();
        }
    }
    await database.erase(key).catch(() => {});
    otherTabs.postMessage(null);
}

export function isAtRisk() {
    return writesAtRisk > 0;
}

/** @param {() => void} onChange Hears when another tab has changed something. */
export function watch(onChange) {
    otherTabs.onmessage = () => onChange();
    addEventListener("storage", ({ key }) => journal.isOfVersion1(key) && onChange());
    // A page that comes back from the browser's history has heard nothing meanwhile.
    addEventListener("pageshow", ({ persisted }) => persisted && onChange());
}

/** Whether the browser has promised not to clear the storage by itself. */
export async function isPersistent() {
    return await navigator.storage?.persisted?.().catch(() => false) ?? false;
}

/** Firefox puts the question to the user, so it waits until there is something to keep. */
function askToPersist() {
    if (!hasAskedToPersist) {
        hasAskedToPersist = true;
        navigator.storage?.persist?.().catch(() => {});
    }
}

/** Stores what is in the journal, and gives the drafts that the database refused. */
async function recover() {
    const refused = [];
    for (const { draft, isOfVersion1, strikeOut } of journal.notes()) {
        try {
            if (!isOfVersion1) {
                await database.store(draft);
                strikeOut();
            } else if (migrated.get(draft.entry.key) !== draft.json) {
                await database.store(draft);
                migrated.set(draft.entry.key, draft.json);
            }
        } catch {
            refused.push(draft);
        }
    }
    return refused;
}

/**
 * @param {Entry} entry
 * @param {Entry | undefined} other
 */
function isLater(entry, other) {
    return !other || other.savedAt < entry.savedAt;
}
