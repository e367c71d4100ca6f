//! The row at the top: which program, Run and Stop, stepping, and the status.

use siphon_project::Example;
use web_sys::HtmlSelectElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::run::{self, Run};
use crate::share::{OpenInPlayground, Share};
use crate::store::use_store;
use crate::workspace::{self, Library, Workspace};
use crate::{browser, course, icons, stacks};

/// `start.js` reads it before anything is drawn.
const THEME_KEY: &str = "siphon.theme";

#[component]
pub fn Toolbar() -> Html {
    let is_embedded = *use_memo((), |()| browser::is_embedded());
    let workspace = use_store::<Workspace>();
    html! {
        <header class={classes!("masthead", workspace.shows_progress.then_some("without-program"))}>
            <img src="icon.svg" alt="" width="26" height="26" />
            <h1>{"Siphon"}</h1>
            if !is_embedded {
                <div class="programs">
                    <Programs />
                    {icons::button("new-program", icons::PLUS, "New program", Callback::from(new_program))}
                    // A zip of the one program would look like the file to hand in.
                    if workspace.attempt.is_some() {
                        {icons::button("download", icons::DOWNLOAD, "Download my work on all exercises, to hand in",
                            Callback::from(|_| spawn_local(course::hand_in::download())))}
                    } else {
                        {icons::button("download", icons::DOWNLOAD, "Download the program as a zip",
                            Callback::from(|_| workspace::download()))}
                    }
                </div>
            }
            if workspace.shows_progress {
                <button id="leave-progress" class="quiet clipped" onclick={|_| workspace::leave_progress()}>
                    {format!("← Back to “{}”", workspace.title)}
                </button>
            }
            <RunAndStop />
            <div class="stepping"><stacks::Controls /></div>
            <StatusLine />
            <div class="extras">
                if is_embedded {
                    <OpenInPlayground />
                } else {
                    <a id="exercises" href={format!("#{}", workspace::PROGRESS)}>{"Exercises"}</a>
                    <a href="book/" target="_blank" title="A course on how this JVM works">{"Book"}</a>
                    <Share />
                    {icons::button("theme", icons::MOON, "Switch between light and dark", Callback::from(|_| switch_theme()))}
                }
            </div>
        </header>
    }
}

#[component]
fn RunAndStop() -> Html {
    let is_live = use_store::<Run>().is_live();
    let is_exercise = use_store::<Workspace>().paper.is_some();
    let is_checking = use_store::<course::check::Check>().is_running();
    let stop = |_| {
        run::stop();
        course::check::stop();
    };
    html! {
        <div class="running">
            if is_exercise {
                <button id="check-exercise" class="primary" title="Run the exercise's tests (Ctrl+Shift+Enter)"
                    onclick={|_| course::check::start()}>{"Check"}</button>
            }
            <button id="run" class={classes!((!is_exercise).then_some("primary"))} title="Run from the start (Ctrl+Enter)"
                onclick={|_| run::start()}>
                {"Run"}
            </button>
            <button id="stop" disabled={!is_live && !is_checking} onclick={stop}>{"Stop"}</button>
        </div>
    }
}

#[component]
fn StatusLine() -> Html {
    let run = use_store::<Run>();
    run.status.view(run.is_paused, run.number)
}

/// A double click makes one program.
fn new_program(event: MouseEvent) {
    if event.detail() < 2 {
        workspace::open_blank();
    }
}

/// An option's value is the fragment that opens it. The arrow keys choose each option that they pass, so choosing
/// one must change nothing that is saved.
#[component]
fn Programs() -> Html {
    let workspace = use_store::<Workspace>();
    let menu = use_node_ref();
    let library = use_store::<Library>();
    let open = match (&workspace.entry, workspace.example) {
        (Some(entry), _) => workspace::address_of(entry),
        (None, Some(example)) => format!("example={}", example.name),
        (None, None) => String::new(),
    };
    let is_listed = match &workspace.entry {
        Some(entry) => library.entries.iter().any(|other| other.key == entry.key),
        None => workspace.example.is_some(),
    };
    let chosen = workspace.awaited.clone().unwrap_or(open.clone());
    use_effect({
        let menu = menu.clone();
        move || {
            if let Some(menu) = menu.cast::<HtmlSelectElement>() {
                menu.set_value(&chosen);
            }
        }
    });
    let choose = |event: Event| workspace::go_to(&event.target_unchecked_into::<HtmlSelectElement>().value());
    let group = |label: &'static str, is_deleted: bool| {
        let entries: Vec<_> =
            library.entries.iter().filter(|entry| entry.is_deleted() == is_deleted).collect();
        html! {
            if !entries.is_empty() {
                <optgroup {label}>
                    for entry in entries {
                        <option value={workspace::address_of(entry)}>{&entry.title}</option>
                    }
                </optgroup>
            }
        }
    };
    html! {
        <select id="programs" ref={menu} aria-label="Examples and your programs" onchange={choose}>
            if !is_listed {
                <option value={open}>{&workspace.title}</option>
            }
            <optgroup label="Examples">
                for example in Example::all() {
                    <option value={format!("example={}", example.name)}>{&example.title}</option>
                }
            </optgroup>
            {group("Your programs", false)}
            {group("Deleted in the last 30 days", true)}
        </select>
    }
}

fn switch_theme() {
    let root = browser::root();
    let theme = if root.get_attribute("data-theme").as_deref() == Some("dark") { "light" } else { "dark" };
    let _ = root.set_attribute("data-theme", theme);
    let _ = browser::storage().map(|storage| storage.set_item(THEME_KEY, theme));
}
