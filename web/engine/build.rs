/// Rust's own stack lies at the bottom of linear memory, and nested interpreters use it.
const STACK_SIZE: u32 = 8 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        // Emitted modules add their functions to the engine's table.
        println!("cargo::rustc-cdylib-link-arg=--export-table");
        println!("cargo::rustc-cdylib-link-arg=--growable-table");
        println!("cargo::rustc-cdylib-link-arg=-zstack-size={STACK_SIZE}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
