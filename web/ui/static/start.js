// Sets the page's looks before anything is drawn, loads the playground, and says so if that fails.

{
    const root = document.documentElement;
    const query = new URLSearchParams(location.search);
    root.toggleAttribute("data-embed", query.has("embed"));

    const chosenTheme = () => {
        try {
            return localStorage.getItem("siphon.theme");
        } catch {
            return null;
        }
    };
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    const setTheme = () => root.dataset.theme = query.get("theme") ?? chosenTheme() ?? (prefersDark.matches ? "dark" : "light");
    setTheme();
    prefersDark.addEventListener("change", setTheme);

    /** @param {string} text */
    const complain = text => {
        document.querySelectorAll("#loading, #page-failure").forEach(element => element.remove());
        const line = Object.assign(document.createElement("p"), { id: "page-failure", className: "notice bad", role: "alert" });
        line.textContent = text;
        document.body.prepend(line);
    };

    /** @param {unknown} error */
    const noteCrash = error => {
        if (error instanceof WebAssembly.RuntimeError) {
            complain("The playground itself has failed. Reload the page to go on.");
        }
    };
    addEventListener("error", event => noteCrash(event.error));
    addEventListener("unhandledrejection", event => noteCrash(event.reason));

    /** A plain host compresses nothing, so the site has the page's module compressed already. */
    const fetchModule = async () => {
        const response = await fetch("siphon_ui.bin", { cache: "no-cache" });
        if (!response.ok) {
            throw new Error(`${response.url} gave status ${response.status}`);
        }
        const inflated = response.body?.pipeThrough(new DecompressionStream("deflate"));
        return new Response(inflated, { headers: { "Content-Type": "application/wasm" } });
    };

    const load = async () => {
        try {
            const [ui, module] = await Promise.all([import(new URL("siphon_ui.js", location.href).href), fetchModule()]);
            await ui.default({ module_or_path: module });
        } catch (error) {
            complain(/memory/i.test(`${error}`)
                ? `The browser has refused the memory for the playground. Close other tabs, and reload this one. (${error})`
                : `The playground could not be loaded: ${error instanceof Error ? error.message : error}`);
        }
    };
    // support.js has said what is wrong.
    if (!root.hasAttribute("data-unsupported")) {
        addEventListener("DOMContentLoaded", load);
    }
}
