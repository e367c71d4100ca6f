//! The program's output, and a line for its input.

use std::rc::Rc;

use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::transcript::{Transcript, Voice};

/// A reader who is this many pixels from the end, or closer, is taken along as output arrives.
const NEAR_THE_END: i32 = 24;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub transcript: Rc<Transcript>,
    pub failure: Option<AttrValue>,
    pub accepts_input: bool,
    pub awaits_input: bool,
    pub on_line: Callback<String>,
    pub on_end_input: Callback<()>,
}

#[component]
pub fn Console(props: &Props) -> Html {
    let (output, input) = (use_node_ref(), use_node_ref());

    let follows = output.cast::<Element>().is_none_or(|output| {
        output.scroll_height() - output.scroll_top() - output.client_height() <= NEAR_THE_END
    });
    use_effect({
        let output = output.clone();
        move || {
            if let Some(output) = output.cast::<Element>().filter(|_| follows) {
                output.set_scroll_top(output.scroll_height());
            }
        }
    });
    use_effect_with((props.awaits_input, input.clone()), |(awaits_input, input)| {
        if let Some(input) = input.cast::<HtmlInputElement>().filter(|_| *awaits_input) {
            let _ = input.focus();
        }
    });

    let submit = {
        let (input, on_line) = (input.clone(), props.on_line.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(input) = input.cast::<HtmlInputElement>() {
                on_line.emit(input.value() + "\n");
                input.set_value("");
            }
        }
    };
    // Text that has not been sent yet is the input's last line, as in a terminal.
    let end_input = {
        let (input, on_line, on_end_input) =
            (input.clone(), props.on_line.clone(), props.on_end_input.clone());
        move |_| {
            if let Some(input) = input.cast::<HtmlInputElement>().filter(|input| !input.value().is_empty()) {
                on_line.emit(input.value());
                input.set_value("");
            }
            on_end_input.emit(());
        }
    };

    html! {
        <section class="panel console" aria-labelledby="console-title">
            <header>
                <h2 id="console-title">{"Console"}</h2>
                if props.transcript.lost_its_start {
                    <span id="output-cut" class="note">{"Only the end of the output is shown"}</span>
                }
            </header>
            <pre id="output" ref={output} tabindex="0" aria-label="Output">
                { for props.transcript.passages.iter().map(passage) }
            </pre>
            if let Some(failure) = &props.failure {
                <p id="failure" role="alert">{failure}</p>
            }
            <form class={classes!(props.awaits_input.then_some("awaited"))} onsubmit={submit}>
                <input id="input" ref={input} disabled={!props.accepts_input} autocomplete="off" spellcheck="false"
                    aria-label="Standard input" placeholder="Type a line of input" />
                <button id="end-input" type="button" disabled={!props.accepts_input} onclick={end_input}>
                    {"End input"}
                </button>
            </form>
        </section>
    }
}

fn passage((voice, text): &(Voice, String)) -> Html {
    match voice {
        Voice::Stdout => html! { <span>{text}</span> },
        Voice::Stderr => html! { <span class="stderr">{text}</span> },
        Voice::Input => html! { <kbd>{text}</kbd> },
    }
}
