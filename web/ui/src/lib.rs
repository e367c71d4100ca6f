//! The playground: an editor and a console, beside views of the VM that runs the program.
//!
//! The page holds no VM. It hears [`Report`](siphon_protocol::Report)s from a Worker, folds them into
//! bounded models, and draws those. Whatever comes from the program is drawn as text, never as markup.
//!
//! # How a view plugs in
//!
//! [`views`] lists each view's component, and calls its module's `install` once. Only the chosen view is mounted.
//!
//! - **State** lives in the [`store`], one value for each type. `use_store::<T>()` reads it in a component, which is
//!   drawn again after any `store::change(|value: &mut T| ...)`. A view keeps its own model there. The frame keeps:
//!   - [`Project`](siphon_project::Project): files, arguments, options, input, seed, breakpoints, view and paused
//!     position. It is what gets saved and linked. Change its `view` to switch tabs. `Project::vm_options`
//!     turns the seed into flags.
//!   - [`run::Run`]: the status, the console, and the project as it was when the run began.
//!   - [`editor::Marks`]: the current line, the lit lines, and the line under the pointer.
//!   - [`views::Layout`]: whether the view has the page's whole width.
//! - **Runs.** [`run::start`], [`run::stop`] and [`run::send`] drive the run. [`run::listen`] hears it begin, report
//!   and end, whichever view is shown. A [`session::Session`] is a run that the console knows nothing of.
//! - **The editor.** [`editor::reveal`] opens a file and scrolls to a line.
//! - **Exercises.** `course` makes a program the work on one, and has a view of its own.
//! - **The toolbar** has a slot for `stacks::Controls`.
//! - **Looks.** `static/tokens.css` has the colours and sizes, and `static/base.css` the shared classes, some of
//!   which [`widgets`] draws. Each view has one style sheet of its own, and takes every colour from the tokens.

#![cfg(target_arch = "wasm32")]

mod app;
mod browser;
mod compilation;
mod console;
mod course;
mod disk;
mod divider;
pub mod editor;
mod hosting;
mod icons;
mod intrinsics;
mod notice;
mod plug_ins;
pub mod run;
mod saved;
pub mod session;
mod settings;
mod share;
mod stacks;
mod status;
pub mod store;
mod toolbar;
mod transcript;
pub mod views;
pub mod widgets;
mod workspace;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    views::install();
    yew::platform::spawn_local(async {
        app::install().await;
        yew::Renderer::<app::App>::new().render();
    });
}
