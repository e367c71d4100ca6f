//! The way to the files that an exercise lends, and the line that says what one of them is.

use siphon_project::{Handout, Project};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{Showing, show};
use crate::store::use_store;

/// The name of the shown file, if it is a lent one.
#[hook]
fn use_shown() -> Option<String> {
    let project = use_store::<Project>();
    let showing = use_store::<Showing>();
    showing.file(&project).map(|file| file.name.clone()).filter(|name| project.is_lent(name))
}

/// For the file bar.
#[component]
pub fn LentMenu() -> Html {
    let handout = use_store::<Project>().handout.clone();
    let shown = use_shown().unwrap_or_default();
    let menu = use_node_ref();
    use_effect({
        let menu = menu.clone();
        move || menu.cast::<HtmlSelectElement>().iter().for_each(|menu| menu.set_value(&shown))
    });
    let choose = |event: Event| show(&event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        if !handout.tests.is_empty() {
            <select id="lent-files" class="small" ref={menu} aria-label="Read a given file or a test" onchange={choose}>
                <option value="">{if handout.given.is_empty() { "Tests" } else { "Given, tests" }}</option>
                for file in handout.files() {
                    <option value={file.name.clone()}>{&file.name}</option>
                }
            </select>
        }
    }
}

#[component]
pub fn LentBar() -> Html {
    let Some(name) = use_shown() else { return html! {} };
    let text = match name.starts_with(Handout::GIVEN) {
        true => "This file is given. Your code can use it, but you cannot change it.",
        false => {
            "This file is part of the tests. You can read it and set breakpoints in it, but not change it."
        }
    };
    html! { <div id="lent" class="bar note">{text}</div> }
}
