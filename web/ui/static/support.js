// Tells the user of a browser that is too old for the playground. So that it runs there, this is written in ES5.

(function () {
    /** A function that gives a vector, as compiled code may use. */
    var SIMD_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

    /** @type {Record<string, () => unknown>} Each may also throw. */
    var NEEDS = {
        "WebAssembly": function () { return WebAssembly.Module; },
        "WebAssembly SIMD": function () { return WebAssembly.validate(new Uint8Array(SIMD_MODULE)); },
        "Web Workers": function () { return Worker; },
        "DecompressionStream": function () { return DecompressionStream; },
        "AbortSignal.any": function () { return AbortSignal.any; },
        "recent CSS": function () { return CSS.supports("color", "light-dark(red, red)") && CSS.supports("selector(:has(a))"); }
    };

    var lacking = Object.keys(NEEDS).filter(function (name) {
        try {
            return !NEEDS[name]();
        } catch (error) {
            return true;
        }
    });
    if (lacking.length > 0) {
        document.documentElement.setAttribute("data-unsupported", "");
        addEventListener("DOMContentLoaded", function () {
            var line = document.createElement("p");
            line.id = "page-failure";
            line.className = "notice bad";
            line.setAttribute("role", "alert");
            line.textContent = "This browser is too old for the playground, or has features switched off. It lacks "
                + lacking.join(", ") + ". Use Chrome or Edge 123, Firefox 124 or Safari 17.5, or a later version.";
            document.body.textContent = "";
            document.body.appendChild(line);
        });
    }
})();
