// For the files that an exercise lends. Their text can still be searched and copied, and takes breakpoints.

import { StateEffect } from "./editor.js";

/** @param {import("./editor.js").Editor} editor Its shown file stays so for as long as it has that. */
export function makeReadOnly({ view }) {
    if (!view.state.readOnly) {
        const { readOnly } = /** @type {typeof import("./editor.js").EditorState} */ (view.state.constructor);
        view.dispatch({ effects: StateEffect.appendConfig.of(readOnly.of(true)) });
    }
}
