//! The line in which the user types the program's input, as in a terminal.

use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::browser;
use crate::run::{self, Run, Status};
use crate::store::{self, use_store};

/// So much of what has been typed ahead is shown, in lines and in bytes of each.
const LINES_AHEAD: usize = 20;
const LONGEST_AHEAD: usize = 200;

pub fn install() {
    browser::listen("keydown", |event: KeyboardEvent| {
        let is_end_key = event.key().eq_ignore_ascii_case("d") && event.ctrl_key() && !event.alt_key();
        let is_awaited = store::read::<Run>().status == Status::AwaitingInput;
        if is_end_key && (focus_is_on("#input") || is_awaited && focus_is_on("body, #run, #output")) {
            event.prevent_default();
            end_input();
        }
    });
}

#[component]
pub fn InputLine() -> Html {
    let run = use_store::<Run>();
    let is_open = run.is_live() && !run.input_has_ended;
    let is_awaited = run.status == Status::AwaitingInput && !run.is_paused;
    use_effect_with((is_awaited, run.number), |&(is_awaited, _)| {
        // Anywhere else, the user is in the middle of something.
        if is_awaited && focus_is_on("body, #run") {
            browser::focus("#input");
        }
    });
    let on_key = |event: KeyboardEvent| {
        if event.key() == "Enter" && !(event.ctrl_key() || event.meta_key() || event.is_composing()) {
            event.prevent_default();
            run::type_input(&(take_text() + "\n"));
        }
    };
    html! {
        <>
            {typed_ahead(&run)}
            <div class={classes!("input-line", is_awaited.then_some("awaited"))} hidden={!is_open}>
                // An <input> would join pasted lines.
                <textarea id="input" rows="1" wrap="off" autocomplete="off" autocapitalize="off" spellcheck="false"
                    aria-label="Standard input" placeholder="Type a line of input"
                    onkeydown={on_key} oninput={|_| send_whole_lines()} />
                <button id="end-input" class="small" title="End the input (Ctrl+D)" onclick={|_| end_input()}>
                    {"End input"}
                </button>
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

/// It is on nothing while the user is in another window, or in the page around this one's frame.
fn focus_is_on(selector: &str) -> bool {
    let document = browser::window().document().filter(|document| document.has_focus() == Ok(true));
    let focused = document.and_then(|document| document.active_element());
    focused.is_some_and(|element| element.matches(selector) == Ok(true))
}

fn field() -> Option<HtmlTextAreaElement> {
    browser::root().query_selector("#input").ok()??.dyn_into().ok()
}

fn take_text() -> String {
    let Some(field) = field() else { return String::new() };
    let text = field.value();
    field.set_value("");
    text
}

/// What follows the last pasted line stays to be edited.
fn send_whole_lines() {
    let Some(field) = field() else { return };
    let text = field.value();
    if let Some(last) = text.rfind('\n') {
        field.set_value(&text[last + 1..]);
        run::type_input(&text[..=last]);
    }
}

/// Text that has not been sent yet is the input's last line.
fn end_input() {
    run::type_input(&take_text());
    run::end_input();
}
