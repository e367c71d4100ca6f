#!/bin/sh
# Builds the static site in target/site/. It needs JAVA_HOME, and wasm-bindgen on PATH.
# With --tool-is-built it uses target/release/siphon-site as it is, and so need not wait for another build in that folder.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=web/env.sh
. web/env.sh

wasm_cargo build -p siphon-engine -p siphon-ui
wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$site/engine" "$wasm_output/siphon_engine.wasm"
wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$site" "$wasm_output/siphon_ui.wasm"
web/editor/install.sh
(cd web/editor && node bundle.mjs "$site")
# A plain host sends scripts uncompressed, and each Worker may fetch its own again. The names stay, for stack traces.
esbuild() { web/editor/node_modules/.bin/esbuild --log-level=error --allow-overwrite "$@"; }
esbuild web/engine/js/engine/*.js --minify-whitespace --outdir="$site/engine"
for glue in "$site/siphon_ui.js" "$site/engine/siphon_engine.js"; do
    esbuild "$glue" --minify --outfile="$glue"
done
cp web/engine/js/siphon.js "$site/"
[ "${1:-}" = --tool-is-built ] || cargo build --release -p siphon -p siphon-site --bin siphon-site
"$target/release/siphon-site" build "$site"
