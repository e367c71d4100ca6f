//! The playground: an editor, a console, and a live view of the VM that runs the program.
//!
//! The page holds no VM. It hears [`Report`](siphon_protocol::Report)s from a Worker, folds them into a
//! bounded model, and draws that. Whatever comes from the program is drawn as text, never as markup.

#![cfg(target_arch = "wasm32")]

mod app;
mod call_stack;
mod compilations;
mod console;
mod editor;
mod session;
mod status;
mod transcript;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    yew::Renderer::<app::App>::new().render();
}
