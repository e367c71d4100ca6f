#!/bin/sh
# Builds the static site in target/site/. It needs JAVA_HOME, and wasm-bindgen on PATH.
# With --tool-is-built it uses target/release/siphon-site as it is, and so need not wait for another build in that folder.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=web/env.sh
. web/env.sh

wasm_cargo build -p siphon-engine -p siphon-ui
# The engine keeps the names of its functions, which make the report of a crash readable.
wasm-bindgen --target web --no-typescript --out-dir "$site/engine" "$wasm_output/siphon_engine.wasm"
wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$site" "$wasm_output/siphon_ui.wasm"
web/editor/install.sh
(cd web/editor && node bundle.mjs "$site")
# Nobody reads the page's generated glue, and a plain host sends it uncompressed.
web/editor/node_modules/.bin/esbuild "$site/siphon_ui.js" --minify --log-level=error --allow-overwrite \
    --outfile="$site/siphon_ui.js"
[ "${1:-}" = --tool-is-built ] || cargo build --release -p siphon -p siphon-site --bin siphon-site
"$target/release/siphon-site" build "$site"
