//! The program's output and a line for its input, with the settings behind a second tab.

use siphon_project::{Place, Project};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::editor;
use crate::run::{self, Run, RunEvent, Status};
use crate::settings::Settings;
use crate::store::{self, use_store};
use crate::transcript::Voice;
use crate::widgets::Tabs;

/// A reader who is this many pixels from the end, or closer, is taken along as output arrives.
const NEAR_THE_END: i32 = 24;

#[derive(Default)]
struct Drawer {
    shows_settings: bool,
}

pub fn install() {
    run::listen(|event| {
        if let RunEvent::Begun = event {
            store::change(|drawer: &mut Drawer| drawer.shows_settings = false);
        }
    });
}

#[component]
pub fn Console() -> Html {
    let shows_settings = use_store::<Drawer>().shows_settings;
    let project = use_store::<Project>();
    let seed = project.seed.map(|seed| format!("seed {seed}, virtual clock")).unwrap_or_default();
    let settings =
        [&seed, &project.options, &project.main_class, &project.arguments].map(|words| words.trim());
    let in_force = settings.into_iter().filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" · ");
    html! {
        <section class={classes!("panel", "console", shows_settings.then_some("shows-settings"))} aria-label="Console">
            <header>
                <Tabs id="console-tabs" label="Console and settings" chosen={usize::from(shows_settings)}
                    titles={["Console", "Settings"].map(AttrValue::from).to_vec()}
                    on_choose={store::on(|drawer: &mut Drawer, index| drawer.shows_settings = index == 1)} />
                if !shows_settings {
                    <code id="in-force" class="note clipped" title={in_force.clone()}>{&in_force}</code>
                }
            </header>
            if shows_settings {
                <Settings />
            } else {
                <Output />
                <InputLine />
            }
        </section>
    }
}

#[component]
fn Output() -> Html {
    let run = use_store::<Run>();
    let output = use_node_ref();
    let follows = output.cast::<Element>().is_none_or(|output| {
        output.scroll_height() - output.scroll_top() - output.client_height() <= NEAR_THE_END
    });
    // Of javac's errors, the first matters most.
    let follows = follows && run.status != Status::CompileErrors;
    use_effect({
        let output = output.clone();
        move || {
            if let Some(output) = output.cast::<Element>().filter(|_| follows) {
                output.set_scroll_top(output.scroll_height());
            }
        }
    });
    html! {
        <>
            if run.transcript.lost_its_start {
                <p id="output-cut" class="note">{"Only the end of the output is shown"}</p>
            }
            <pre id="output" ref={output} tabindex="0" role="tabpanel" aria-label="Output">
                for (voice, text) in run.transcript.up_to(run.past.map(|past| past.printed)) {
                    {passage(voice, text, &run)}
                }
            </pre>
            if let Some(failure) = &run.failure {
                <p id="failure" class="notice bad" role="alert">{failure}</p>
            }
        </>
    }
}

fn passage(voice: Voice, text: &str, run: &Run) -> Html {
    match voice {
        Voice::Stdout => html! { <span>{text}</span> },
        Voice::Input => html! { <kbd>{text}</kbd> },
        // A flood is drawn many times a second, so it stays plain text.
        Voice::Stderr | Voice::Compiler if run.is_live() => html! { <span class="stderr">{text}</span> },
        Voice::Stderr | Voice::Compiler => {
            html! { <span class="stderr">{ for text.split_inclusive('\n').map(|line| linked(line, &run.project)) }</span> }
        }
    }
}

/// Makes a link of the `Main.java:12` in a line of javac's or of a stack trace.
fn linked(line: &str, project: &Project) -> Html {
    let find = || {
        let colon = line.find(".java:")? + ".java".len();
        let start = line[..colon].rfind('(').map_or(0, |index| index + 1);
        let end = colon + 1 + line[colon + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let place = Place { file: line[start..colon].to_owned(), line: line[colon + 1..end].parse().ok()? };
        project.line(&place).map(|_| (start, end, place.clone()))
    };
    let Some((start, end, place)) = find() else { return line.into() };
    // A stack overflow would put a thousand stops in the way of the Tab key.
    html! {
        <>
            {&line[..start]}
            <button class="link" tabindex="-1" onclick={move |_| editor::reveal(&place)}>{&line[start..end]}</button>
            {&line[end..]}
        </>
    }
}

#[component]
fn InputLine() -> Html {
    let run = use_store::<Run>();
    let field = use_node_ref();
    let is_open = run.is_live() && !run.input_has_ended;
    let is_awaited = run.status == Status::AwaitingInput;
    use_effect_with((is_awaited, field.clone()), |(is_awaited, field)| {
        if let Some(field) = field.cast::<HtmlInputElement>().filter(|_| *is_awaited) {
            let _ = field.focus();
        }
    });
    let take_text = Callback::from({
        let field = field.clone();
        move |()| {
            let Some(field) = field.cast::<HtmlInputElement>() else { return String::new() };
            let text = field.value();
            field.set_value("");
            text
        }
    });
    let submit = {
        let take_text = take_text.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            run::type_input(&(take_text.emit(()) + "\n"));
        }
    };
    // Text that has not been sent yet is the input's last line, as in a terminal.
    let end_input = move |_| {
        run::type_input(&take_text.emit(()));
        run::end_input();
    };
    html! {
        <form class={classes!("input-line", is_awaited.then_some("awaited"))} hidden={!is_open} onsubmit={submit}>
            <input id="input" ref={field} autocomplete="off" autocapitalize="off" spellcheck="false"
                aria-label="Standard input" placeholder="Type a line of input" />
            <button id="end-input" class="small" type="button" onclick={end_input}>{"End input"}</button>
        </form>
    }
}
