#!/bin/sh
# Checks what `cargo clippy --workspace` does not see: code for wasm32, and JavaScript.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=web/env.sh
. web/env.sh

wasm_cargo clippy -p siphon-engine -p siphon-ui -p siphon-browser -p siphon-course-browser \
    --lib --test programs --test exercises -- -D warnings
web/editor/install.sh
npx --yes --package typescript@5.9.3 tsc --project web
npx --yes --package typescript@5.9.3 tsc --project web/site/offline
