# shellcheck shell=sh disable=SC2034
# Sourced by the scripts that build for the browser, from the top of the repository.
# WASM_RUST_BIN may name the folder of a Rust toolchain that has the wasm32 target, if the usual one lacks it.

mkdir -p "${CARGO_TARGET_DIR:-target}"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
site=$target/site
wasm_output=$target/wasm/wasm32-unknown-unknown/release

# That may be another version of Rust, so it has a target folder of its own.
wasm_cargo() {
    command=$1
    shift
    PATH=${WASM_RUST_BIN:+$WASM_RUST_BIN:}$PATH CARGO_TARGET_DIR=$target/wasm \
        cargo "$command" --release --target wasm32-unknown-unknown "$@"
}
