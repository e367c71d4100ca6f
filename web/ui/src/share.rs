//! The dialog that gives a link to what is on the page.
//!
//! Invariant: what was typed into the console is in a link only as far as its paused position needs it, and the
//! dialog then shows it.

use siphon_project::{Link, Project};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::run::Run;
use crate::widgets::Dialog;
use crate::workspace::Workspace;
use crate::{browser, notice, store};

const NO_SEED: &str = "The link has neither the paused position nor what you typed into the console. This run has \
                       no seed, so no other would pass the same point. To share a position, choose a seed in \
                       Settings and run again.";
const EDITED: &str = "The link has neither the paused position nor what you typed into the console, since the \
                      program or its settings have changed since this run began.";
const NOT_PAUSED: &str = "What you type into the console is not in the link.";

/// Where the run is paused, and what leads another run there.
#[derive(Clone, PartialEq)]
struct Position {
    paused_at: String,
    /// What the program had read from the console by then.
    typed: String,
    input_ends: bool,
}

/// The error says why a link cannot have one.
fn position() -> Result<Position, &'static str> {
    let project = store::read::<Project>();
    let run = store::read::<Run>();
    let paused_at = project.paused_at.clone().ok_or(NOT_PAUSED)?;
    let replay = run.replay();
    if replay.seed.is_none() {
        return Err(NO_SEED);
    }
    let typed = replay.input.strip_prefix(&project.input).ok_or(EDITED)?;
    let as_begun = Project { input: project.input.clone(), input_ends: project.input_ends, ..replay.clone() };
    if !project.is_same_program(&as_begun) {
        return Err(EDITED);
    }
    let given = run.past.map_or(0, |past| past.input_given as usize).saturating_sub(project.input.len());
    let input_ends = replay.input_ends && given >= typed.len();
    Ok(Position { paused_at, typed: typed[..typed.ceil_char_boundary(given)].to_owned(), input_ends })
}

fn fragment(position: Option<&Position>) -> Result<String, String> {
    let mut project = store::read::<Project>().standing_alone();
    project.paused_at = position.map(|position| position.paused_at.clone());
    if let Some(position) = position {
        project.input += &position.typed;
        project.input_ends = position.input_ends;
    }
    Link::encode_with_title(&project, &store::read::<Workspace>().title)
}

/// Takes an embedded program, as it is now, to a page of its own.
#[component]
pub fn OpenInPlayground() -> Html {
    let open = |_| match fragment(position().ok().as_ref()) {
        Ok(fragment) => {
            let address = format!("{}#{fragment}", browser::plain_address());
            let _ = browser::window().open_with_url_and_target_and_features(&address, "_blank", "noopener");
        }
        Err(message) => notice::complain(message),
    };
    html! { <button id="open-in-playground" class="quiet" onclick={open}>{"Open in Siphon ↗"}</button> }
}

#[component]
pub fn Share() -> Html {
    let is_open = use_state(|| false);
    let setter = is_open.setter();
    let set_open = Callback::from(move |is_open| setter.set(is_open));
    html! {
        <>
            <button id="share" onclick={set_open.reform(|_| true)}>{"Share"}</button>
            if *is_open {
                <Dialog name="share" title="Share this program" on_close={set_open.reform(|()| false)}>
                    <Links />
                </Dialog>
            }
        </>
    }
}

#[component]
fn Links() -> Html {
    let position = use_memo((), |()| position());
    let wants_position = use_state(|| true);
    let toggle = {
        let wants_position = wants_position.clone();
        move |_| wants_position.set(!*wants_position)
    };
    let included = position.as_ref().as_ref().ok().filter(|_| *wants_position);
    let fragment = match fragment(included) {
        Ok(fragment) => fragment,
        Err(message) => return html! { <p id="share-failure" class="notice bad">{message}</p> },
    };
    let address = browser::plain_address();
    html! {
        <>
            <p>
                {"The link itself holds the program's name, files, breakpoints and view, and all that is in Settings. \
                  Nothing is uploaded."}
            </p>
            <div id="share-position">
                {match &*position {
                    Err(reason) => html! { <p>{*reason}</p> },
                    Ok(Position { typed, .. }) => html! {
                        <>
                            <label>
                                <input id="with-position" type="checkbox" checked={*wants_position} onchange={toggle} />
                                if typed.is_empty() {
                                    {"Include the paused position"}
                                } else {
                                    {"Include the paused position, and what you typed into the console to get there"}
                                }
                            </label>
                            if *wants_position && !typed.is_empty() {
                                <pre id="shared-input" class="card">{typed}</pre>
                            }
                        </>
                    },
                }}
            </div>
            <Copyable id="link" label="Link" text={format!("{address}#{fragment}")} />
            <Copyable id="embedding" label="HTML for your course notes" text={format!(
                r#"<iframe src="{}" title="Siphon" width="100%" height="600"></iframe>"#,
                format!("{address}?embed#{fragment}").replace('&', "&amp;"),
            )} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CopyableProps {
    id: AttrValue,
    label: AttrValue,
    text: AttrValue,
}

#[component]
fn Copyable(CopyableProps { id, label, text }: &CopyableProps) -> Html {
    let field = use_node_ref();
    let caption = use_state(|| "Copy");
    let copy = {
        let field = field.clone();
        let caption = caption.setter();
        let text = text.clone();
        move |_| {
            field.cast::<HtmlInputElement>().iter().for_each(HtmlInputElement::select);
            let caption = caption.clone();
            let text = text.clone();
            let window = browser::window();
            spawn_local(async move {
                // A page that is served without HTTPS has no clipboard.
                let is_copied = window.is_secure_context()
                    && JsFuture::from(window.navigator().clipboard().write_text(&text)).await.is_ok();
                caption.set(if is_copied { "Copied" } else { "Press Ctrl+C" });
            });
        }
    };
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <label for={id}>{label}</label>
            <div class="copyable">
                <input {id} ref={field} readonly=true value={text} onfocus={select} />
                <button aria-live="polite" onclick={copy}>{*caption}</button>
            </div>
        </>
    }
}
