//! The whole page.

use yew::prelude::*;

use crate::console::{self, Console};
use crate::divider::Divider;
use crate::editor::{self, Editor};
use crate::notice::NoticeLine;
use crate::plug_ins::{self, PlugIns};
use crate::store::{self, use_store};
use crate::toolbar::Toolbar;
use crate::views::{Layout, Views};
use crate::workspace::{self, Workspace};
use crate::{browser, course, run};

pub async fn install() {
    editor::install();
    console::install();
    crate::hosting::install();
    plug_ins::install();
    course::install();
    workspace::install().await;
    // Course notes may hold many frames, and most are never run.
    if !browser::is_embedded() {
        run::warm_up();
    }
    browser::listen("keydown", |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            match event.shift_key() && store::read::<Workspace>().paper.is_some() {
                _ if store::read::<Workspace>().shows_progress => {}
                true => course::check::start(),
                false => run::start(),
            }
        }
    });
}

#[component]
pub fn App() -> Html {
    let is_wide = use_store::<Layout>().is_wide;
    let Workspace { shows_progress, paper, .. } = *use_store::<Workspace>();
    let (width, height) = if paper.is_some() { (54.0, 76.0) } else { (48.0, 70.0) };
    html! {
        <>
            <Toolbar />
            <crate::hosting::NewRelease />
            <NoticeLine />
            if shows_progress {
                <course::ProgressPage />
            } else {
                <Advice />
                <PlugIns />
            }
            <main class={classes!(is_wide.then_some("wide"))} hidden={shows_progress}>
                <Editor />
                <Divider is_upright=false share={height} />
                <Console />
                <Divider is_upright=true share={width} />
                <Views />
            </main>
            <footer>
                {"A JVM that you can see through. Your program runs in this page, on the class library of OpenJDK 25. "}
                <a href={plug_ins::JAVADOC} target="_blank">{"JIT API"}</a>{" · "}
                <a href="licenses.html" target="_blank">{"Licences"}</a>
                <crate::hosting::Offline />
            </footer>
        </>
    }
}

#[component]
fn Advice() -> Html {
    let workspace = use_store::<Workspace>();
    html! {
        if let Some(example) = workspace.example {
            <p id="advice" class="advice">
                for (index, part) in example.advice.split('`').enumerate() {
                    if index % 2 == 0 { {part} } else { <code>{part}</code> }
                }
            </p>
        }
    }
}
