#!/bin/sh
# Runs the browser tests against target/site/, which web/build.sh builds.
#
#   run.sh                     all of them
#   run.sh programs [NAME]     the Java programs of tests/ whose names contain NAME
#   run.sh site [NAME]         the tests of the page and of siphon.js
set -eu
cd "$(dirname "$0")/../.."
# shellcheck source=web/env.sh
. web/env.sh

# The other packages are named so that what they share has the same features, and is not built again.
test_site() {
    SIPHON_SITE=$site cargo test --release -p siphon-browser -p siphon-tests --test site -- --test-threads 2 "$@"
}

test_programs() {
    served=$target/browser-tests
    rm -rf "$served"
    mkdir -p "$served/programs"
    cp -R "$site" "$served/site"
    cargo run --release -p siphon-tests -- export "$served/programs"

    flags=$(sed 's/.*/"&"/' tests/browser/chromium-flags.txt | paste -s -d , -)
    binary=${CHROMIUM:+\"binary\": \"$CHROMIUM\", }
    echo "{ \"goog:chromeOptions\": { $binary\"args\": [$flags] } }" >"$served/webdriver.json"

    # The runner serves its working directory. Like a plain host, it must add no special headers.
    # shellcheck disable=SC2016
    runner='["sh", "-c", "cd \"$SERVED\" && exec wasm-bindgen-test-runner \"$@\"", "runner"]'
    CHROMEDRIVER=${CHROMEDRIVER:-$(command -v chromedriver)}
    export CHROMEDRIVER SERVED="$served" SIPHON_PROGRAMS="${1:-}"
    export WASM_BINDGEN_TEST_NO_ORIGIN_ISOLATION=1 WASM_BINDGEN_TEST_TIMEOUT=3600
    wasm_cargo test --config "target.wasm32-unknown-unknown.runner=$runner" \
        -p siphon-engine -p siphon-ui -p siphon-browser --test programs -- --nocapture
}

part=${1:-all}
[ $# = 0 ] || shift
case $part in
    site) test_site "$@" ;;
    programs) test_programs "$@" ;;
    all) test_site && test_programs ;;
    *) echo "usage: $0 [site | programs] [NAME]" >&2 && exit 2 ;;
esac
