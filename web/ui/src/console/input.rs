//! The line in which the user types the program's input, as in a terminal.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::browser;
use crate::run::{self, Run, Status};
use crate::store::use_store;

/// So much of what has been typed ahead is shown, in lines and in bytes of each.
const LINES_AHEAD: usize = 20;
const LONGEST_AHEAD: usize = 200;

#[component]
pub fn InputLine() -> Html {
    let run = use_store::<Run>();
    let field = use_node_ref();
    let is_open = run.is_live() && !run.input_has_ended;
    let is_awaited = run.status == Status::AwaitingInput && !run.is_paused;
    use_effect_with((is_awaited, field.clone()), |(is_awaited, field)| {
        if let Some(field) = field.cast::<HtmlTextAreaElement>().filter(|_| *is_awaited && is_focus_free()) {
            let _ = field.focus();
        }
    });
    let on_key = {
        let field = field.clone();
        move |event: KeyboardEvent| {
            let is_plain = !(event.ctrl_key() || event.meta_key() || event.is_composing());
            if event.key() == "Enter" && is_plain {
                event.prevent_default();
                run::type_input(&(take_text(&field) + "\n"));
            } else if event.key().eq_ignore_ascii_case("d") && event.ctrl_key() && !event.alt_key() {
                event.prevent_default();
                end_input(&field);
            }
        }
    };
    let on_input = {
        let field = field.clone();
        move |_| send_whole_lines(&field)
    };
    let on_end = {
        let field = field.clone();
        move |_| end_input(&field)
    };
    html! {
        <>
            {typed_ahead(&run)}
            <div class={classes!("input-line", is_awaited.then_some("awaited"))} hidden={!is_open}>
                // An <input> would join pasted lines.
                <textarea id="input" ref={field} rows="1" wrap="off" autocomplete="off" autocapitalize="off"
                    spellcheck="false" aria-label="Standard input" placeholder="Type a line of input"
                    onkeydown={on_key} oninput={on_input} />
                <button id="end-input" class="small" title="End the input (Ctrl+D)" onclick={on_end}>{"End input"}</button>
            </div>
        </>
    }
}

fn typed_ahead(run: &Run) -> Html {
    let mut lines = run.transcript.typed.ahead(run.past).peekable();
    if lines.peek().is_none() {
        return html! {};
    }
    let shown: Vec<&str> = lines.by_ref().take(LINES_AHEAD).collect();
    let more = lines.count();
    html! {
        <p id="typed-ahead" class="note">
            {if run.is_live() { "Typed ahead:" } else { "Never read:" }}
            for line in shown {
                {" "}<kbd>{line[..line.floor_char_boundary(LONGEST_AHEAD)].replace('\n', "⏎")}</kbd>
            }
            if more > 0 {
                {format!(" and {more} more")}
            }
        </p>
    }
}

/// Whether the user is in this page, and has done nothing with the focus since pressing Run.
fn is_focus_free() -> bool {
    let Some(document) = browser::window().document() else { return false };
    let is_idle = document.active_element().is_none_or(|element| element.matches("body, #run") == Ok(true));
    is_idle && document.has_focus() == Ok(true)
}

fn take_text(field: &NodeRef) -> String {
    let Some(field) = field.cast::<HtmlTextAreaElement>() else { return String::new() };
    let text = field.value();
    field.set_value("");
    text
}

/// What follows the last pasted line stays to be edited.
fn send_whole_lines(field: &NodeRef) {
    let Some(field) = field.cast::<HtmlTextAreaElement>() else { return };
    let text = field.value();
    if let Some(last) = text.rfind('\n') {
        field.set_value(&text[last + 1..]);
        run::type_input(&text[..=last]);
    }
}

/// Text that has not been sent yet is the input's last line.
fn end_input(field: &NodeRef) {
    run::type_input(&take_text(field));
    run::end_input();
}
