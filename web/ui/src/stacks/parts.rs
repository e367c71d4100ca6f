//! What the views of a snapshot have in common: a variable's value, the way back to its last write, and the way to
//! what has been left out.

use siphon_project::{Project, View};
use siphon_protocol::debugger::{ObjectId, Part, Variable};
use siphon_protocol::moves::Move;
use yew::prelude::*;

use super::model::{self, Model};
use crate::{icons, store};

pub fn more(part: Part, label: String) -> Html {
    let onclick = model::refocus(move |focus, _| focus.more.push(part));
    html! { <button class="more link small" title="Show more" {onclick}>{label}</button> }
}

/// Nothing if nothing is left out. `what` is a noun whose plural has an s.
pub fn left_out(part: Part, count: u32, what: &str) -> Html {
    match count {
        0 => Html::default(),
        1 => more(part, format!("1 more {what}")),
        _ => more(part, format!("{count} more {what}s")),
    }
}

/// A handler that gives an object a box, marks it and shows its text.
pub fn open(object: ObjectId) -> Callback<MouseEvent> {
    model::refocus(move |focus, _| {
        focus.object = Some(object);
        focus.more.retain(|&part| part != Part::Text);
        if !focus.opened_objects.contains(&object) {
            focus.opened_objects.push(object);
        }
        if store::read::<Project>().view != View::Objects {
            store::change(|project: &mut Project| project.view = View::Objects);
        }
    })
}

/// An object leads to its box.
pub fn value(variable: &Variable) -> Html {
    let Some(text) = &variable.text else {
        return html! { <i class="note" title="The code has no further use for this value here.">{"not kept"}</i> };
    };
    let Some(object) = variable.object else { return html! { <code>{text}</code> } };
    html! { <button class="reference" title="Show this object" onclick={open(object)}><code>{text}</code></button> }
}

/// A home is good only in the state that the snapshot shows, so the run must stand still.
pub fn last_write(variable: &Variable) -> Html {
    const TITLE: &str = "Back to where this was last written";
    let is_paused = store::read::<Model>().paused_at().is_some();
    let Some(home) = variable.home.filter(|_| is_paused) else { return Html::default() };
    html! {
        <button class="last-write quiet" title={TITLE} aria-label={TITLE} onclick={move |_| model::go(Move::LastWrite(home))}>
            {icons::icon(icons::TURN_BACK)}
        </button>
    }
}
