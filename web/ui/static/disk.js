// Files from the user's disk, and to it. web/ui/src/disk.rs calls this.

/** @typedef {{ path: string, file: File }} Chosen */

/** In milliseconds. Nothing tells a page when the browser has read a download. */
const DOWNLOAD_TIME = 60_000;

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
    // With any other type, a browser may show the file, or change its name.
    const address = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), DOWNLOAD_TIME);
}

/**
 * @param {FileList} list Of a dialog for files, or for a folder.
 * @returns {Chosen[]}
 */
export function picked(list) {
    const all = [...list].map(file => ({ path: file.webkitRelativePath || file.name, file }));
    return all.filter(({ path }) => {
        const names = path.split("/");
        return !names.some((name, depth) => depth > 0 && isClutter(name, depth < names.length - 1));
    });
}

/**
 * Call it during the drop, since the browser empties `transfer` afterwards.
 * @param {DataTransfer} transfer
 * @param {number} limit It stops soon after it has found more files than this.
 * @returns {Promise<Chosen[]>}
 */
export async function dropped(transfer, limit) {
    const items = [...transfer.items].map(item => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    /** @type {Chosen[]} */
    const found = [];
    for (const { entry, file } of items) {
        if (entry?.isDirectory) {
            await addFolder(/** @type {FileSystemDirectoryEntry} */ (entry), entry.name, found, limit);
        } else if (file) {
            found.push({ path: file.name, file });
        }
    }
    return found;
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @param {string} folderPath
 * @param {Chosen[]} found
 * @param {number} limit
 */
async function addFolder(folder, folderPath, found, limit) {
    const reader = folder.createReader();
    while (found.length <= limit) {
        // Chromium gives a hundred at a time.
        /** @type {FileSystemEntry[]} */
        const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
        if (entries.length === 0) {
            return;
        }
        for (const entry of entries.filter(({ name, isDirectory }) => !isClutter(name, isDirectory))) {
            const path = `${folderPath}/${entry.name}`;
            if (entry.isDirectory) {
                await addFolder(/** @type {FileSystemDirectoryEntry} */ (entry), path, found, limit);
            } else {
                const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
                found.push({ path, file });
            }
        }
    }
}

/**
 * What tools leave inside a folder, such as `.git`.
 * @param {string} name
 * @param {boolean} isFolder
 */
function isClutter(name, isFolder) {
    return isFolder ? name.startsWith(".") : name === ".DS_Store";
}
