//! The row at the top: which program, Run and Stop, stepping, and the status.

use siphon_project::Example;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::run::{self, Run};
use crate::share::{OpenInPlayground, Share};
use crate::store::use_store;
use crate::workspace::{self, Workspace};
use crate::{browser, icons, stacks};

/// `start.js` reads it before anything is drawn.
const THEME_KEY: &str = "siphon.theme";

#[component]
pub fn Toolbar() -> Html {
    let is_embedded = *use_memo((), |()| browser::is_embedded());
    html! {
        <header class="masthead">
            <img src="icon.svg" alt="" width="26" height="26" />
            <h1>{"Siphon"}</h1>
            if !is_embedded {
                <Programs />
            }
            <RunAndStop />
            <div class="stepping"><stacks::Controls /></div>
            <StatusLine />
            <div class="extras">
                if is_embedded {
                    <OpenInPlayground />
                } else {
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
    html! {
        <div class="running">
            <button id="run" class="primary" title="Run from the start (Ctrl+Enter)" onclick={|_| run::start()}>
                {"Run"}
            </button>
            <button id="stop" disabled={!is_live} onclick={|_| run::stop()}>{"Stop"}</button>
        </div>
    }
}

#[component]
fn StatusLine() -> Html {
    let run = use_store::<Run>();
    run.status.view(run.is_paused, run.number)
}

/// An option's value is the fragment that opens it.
#[component]
fn Programs() -> Html {
    const NEW: &str = "new";
    let workspace = use_store::<Workspace>();
    let menu = use_node_ref();
    let chosen = match (&workspace.key, workspace.example) {
        (Some(key), _) => format!("work={key}"),
        (None, Some(example)) => format!("example={}", example.name),
        (None, None) => String::new(),
    };
    let is_unlisted = chosen.is_empty();
    use_effect({
        let menu = menu.clone();
        move || {
            if let Some(menu) = menu.cast::<HtmlSelectElement>() {
                menu.set_value(&chosen);
            }
        }
    });
    let choose = |event: Event| match event.target_unchecked_into::<HtmlSelectElement>().value().as_str() {
        NEW => workspace::open_blank(),
        fragment => workspace::go_to(fragment),
    };
    html! {
        <select id="programs" ref={menu} aria-label="Examples and your programs" onchange={choose}>
            if is_unlisted {
                <option value="">{&workspace.title}</option>
            }
            <optgroup label="Examples">
                for example in Example::all() {
                    <option value={format!("example={}", example.name)}>{&example.title}</option>
                }
            </optgroup>
            <optgroup label="Your programs">
                for entry in &workspace.entries {
                    <option value={format!("work={}", entry.key)}>{&entry.title}</option>
                }
                <option value={NEW}>{"New program…"}</option>
            </optgroup>
        </select>
    }
}

fn switch_theme() {
    let root = browser::root();
    let theme = if root.get_attribute("data-theme").as_deref() == Some("dark") { "light" } else { "dark" };
    let _ = root.set_attribute("data-theme", theme);
    let _ = browser::storage().map(|storage| storage.set_item(THEME_KEY, theme));
}
