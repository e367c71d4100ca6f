// Drafts that may not have reached IndexedDB yet.
//
// A page that is closing cannot wait for IndexedDB, but Web Storage is written at once. So each draft goes there
// first, without its binary files, and is struck out once the database has it.
//
// Version 1 kept whole programs in localStorage, and a tab that is still open may go on doing so. They count as drafts
// too. They are left in place, or that tab would save a new copy at every key.

import { includes } from "./saved-database.js";

/** @import { Draft } from "./saved-database.js" */
/** @typedef {{ draft: Draft, isOfVersion1: boolean, strikeOut: () => void }} Note */

const DRAFT = "siphon.draft.";
const VERSION_1 = "siphon.work.";

/** @param {string | null} name Of an item in localStorage. */
export function isOfVersion1(name) {
    return name?.startsWith(VERSION_1) ?? false;
}

/**
 * Gives nothing if there is no room.
 * @param {Draft} draft
 */
export function write(draft) {
    const name = `${DRAFT}${draft.entry.key}.${draft.writer}`;
    const text = JSON.stringify(draft);
    for (const { storage, outlastsTab } of storages()) {
        try {
            storage.setItem(name, text);
            return { outlastsTab, strikeOut: striker(storage, name, text) };
        } catch {
            // The next has a quota of its own.
        }
    }
}

/** @returns {Note[]} The earliest first. */
export function notes() {
    const all = storages().flatMap(({ storage }) => Object.keys(storage).flatMap(name => {
        const text = name.startsWith(DRAFT) || isOfVersion1(name) ? storage.getItem(name) : null;
        if (text === null) {
            return [];
        }
        const draft = isOfVersion1(name) ? fromVersion1(name.slice(VERSION_1.length), text) : parse(text);
        return draft?.entry ? [{ draft, isOfVersion1: isOfVersion1(name), strikeOut: striker(storage, name, text) }] : [];
    }));
    return all.sort((one, other) => one.draft.entry.savedAt - other.draft.entry.savedAt);
}

/**
 * While the database cannot be used, this keeps drafts from piling up.
 * @param {Draft} draft
 */
export function strikeOutEarlier({ entry }) {
    for (const { draft: { entry: other }, isOfVersion1, strikeOut } of notes()) {
        if (!isOfVersion1 && other.key === entry.key && other.savedAt < entry.savedAt && includes(entry, other)) {
            strikeOut();
        }
    }
}

/**
 * The JSON is kept as it is, even if it is damaged: the page says what is wrong when it is opened.
 * @param {string} key
 * @param {string} json
 * @returns {Draft}
 */
function fromVersion1(key, json) {
    const work = parse(json);
    const title = typeof work?.title === "string" ? work.title : "(unreadable)";
    const savedAt = Number.isSafeInteger(work?.savedAt) && work.savedAt > 0 ? work.savedAt : 0;
    // All tabs of that version count as one writer, whose edits are numbered by the clock.
    const entry = { key, title, version: { v1: savedAt }, editedAt: savedAt, savedAt, deletedAt: null, attachments: [] };
    return { entry, writer: "v1", json };
}

/**
 * @param {Storage} storage
 * @param {string} name
 * @param {string} text A later draft under the same name must stay.
 */
function striker(storage, name, text) {
    return () => {
        if (storage.getItem(name) === text) {
            storage.removeItem(name);
        }
    };
}

/** A browser may withhold them. */
function storages() {
    return /** @type {const} */ (["localStorage", "sessionStorage"]).flatMap(name => {
        try {
            return window[name] ? [{ storage: window[name], outlastsTab: name === "localStorage" }] : [];
        } catch {
            return [];
        }
    });
}

/** @param {string} text */
function parse(text) {
    try {
        return JSON.parse(text);
    } catch {
        return undefined;
    }
}
