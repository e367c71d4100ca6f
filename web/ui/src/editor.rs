//! A text area with line numbers.

use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use crate::session::SOURCE_NAME;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub source: AttrValue,
    pub on_change: Callback<String>,
    pub on_run: Callback<()>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let gutter = use_node_ref();
    let numbers: String = (1..=props.source.split('\n').count()).map(|line| format!("{line}\n")).collect();

    let edit = props
        .on_change
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let scroll = {
        let gutter = gutter.clone();
        move |event: Event| {
            if let Some(gutter) = gutter.cast::<Element>() {
                gutter.set_scroll_top(event.target_unchecked_into::<Element>().scroll_top());
            }
        }
    };
    let on_run = props.on_run.clone();
    let shortcut = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            on_run.emit(());
        }
    };

    html! {
        <section class="panel editor" aria-labelledby="editor-title">
            <header>
                <h2 id="editor-title">{SOURCE_NAME}</h2>
                <span class="note">{"Java 25 · Ctrl+Enter runs"}</span>
            </header>
            <div class="sheet">
                <pre class="gutter" ref={gutter} aria-hidden="true">{numbers}</pre>
                <textarea id="source" aria-labelledby="editor-title" value={&props.source} wrap="off"
                    spellcheck="false" autocapitalize="off" autocomplete="off"
                    oninput={edit} onscroll={scroll} onkeydown={shortcut} />
            </div>
        </section>
    }
}
