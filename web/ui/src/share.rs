//! The dialog that gives a link to what is on the page.

use siphon_project::{Link, Project};
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::run::Run;
use crate::{browser, icons, notice, store};

/// A paused position can only be reached again by the very run that led to it, with the input that was typed.
fn fragment() -> Result<String, String> {
    let mut project = store::read::<Project>().clone();
    let run = store::read::<Run>();
    let Project { breakpoints, conditions, view, paused_at, .. } = project.clone();
    if project == (Project { breakpoints, conditions, view, paused_at, ..(*run.project).clone() }) {
        let replay = run.replay();
        project.input = replay.input;
        project.input_ends = replay.input_ends;
    } else {
        project.paused_at = None;
    }
    Link::encode(&project)
}

/// Takes an embedded program, as it is now, to a page of its own.
#[component]
pub fn OpenInPlayground() -> Html {
    let open = |_| match fragment() {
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
    let dialog = use_node_ref();
    let shared = use_state(|| None::<Result<String, String>>);
    use_effect_with((dialog.clone(), shared.is_some()), |(dialog, is_open)| {
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            if *is_open { _ = dialog.show_modal() } else { dialog.close() }
        }
    });
    let setter = shared.setter();
    let set = Callback::from(move |fragment| setter.set(fragment));
    let address = browser::plain_address();
    html! {
        <>
            <button id="share" onclick={set.reform(|_| Some(fragment()))}>{"Share"}</button>
            <dialog class="share" ref={dialog} aria-labelledby="share-title" onclose={set.reform(|_| None)}>
                <h2 id="share-title">{"Share this program"}</h2>
                if let Some(Ok(fragment)) = &*shared {
                    <p>
                        {"The link itself holds the files, settings, input, breakpoints, view and paused position. \
                          Nothing is uploaded."}
                    </p>
                    <Copyable id="link" label="Link" text={format!("{address}#{fragment}")} />
                    <Copyable id="embedding" label="HTML for your course notes" text={format!(
                        r#"<iframe src="{}" title="Siphon" width="100%" height="600"></iframe>"#,
                        format!("{address}?embed#{fragment}").replace('&', "&amp;"),
                    )} />
                }
                if let Some(Err(message)) = &*shared {
                    <p id="share-failure" class="notice bad">{message}</p>
                }
                {icons::button("close-share", icons::CROSS, "Close", set.reform(|_| None))}
            </dialog>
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
