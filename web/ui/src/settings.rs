//! How the program is run: arguments, options, seed and input.

use siphon_project::{MAX_TITLE, Project, plain_title};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::saved;
use crate::store::{self, use_store};
use crate::workspace::{self, Library, Workspace, deletion};

fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

fn field(
    id: &'static str,
    label: &str,
    example: &'static str,
    value: &str,
    place: fn(&mut Project) -> &mut String,
) -> Html {
    html! {
        <>
            <label for={id}>{label}</label>
            <input {id} class="code" value={value.to_owned()} placeholder={example}
                autocomplete="off" autocapitalize="off" spellcheck="false"
                oninput={store::on(move |project: &mut Project, event: InputEvent| *place(project) = typed(&event))} />
        </>
    }
}

#[component]
pub fn Settings() -> Html {
    let project = use_store::<Project>();
    let workspace = use_store::<Workspace>();
    let is_stale = workspace.is_stale(&use_store::<Library>());
    let toggle_seed =
        store::on(|project: &mut Project, _| project.seed = project.seed.xor(Some(Project::DEFAULT_SEED)));
    // The field shows the seed again if what was typed is not one.
    let set_seed = store::on(|project: &mut Project, event: Event| {
        project.seed = typed(&event).trim().parse().ok().or(project.seed);
    });
    // The second click of a double one would find the next program's button in the same place.
    let delete = |event: MouseEvent| {
        if event.detail() < 2 {
            deletion::delete();
        }
    };
    let set_input = store::on(|project: &mut Project, event: InputEvent| {
        project.input = event.target_unchecked_into::<HtmlTextAreaElement>().value();
    });
    let rename = |event: Event| workspace::rename(&plain_title(&typed(&event)).unwrap_or("Untitled".into()));
    html! {
        <div class="settings" role="tabpanel" aria-label="Settings">
            {field("arguments", "Arguments", "one \"two words\"", &project.arguments, |project| &mut project.arguments)}
            {field("options", "VM options", "such as -Xint or -Xmx64m", &project.options, |project| &mut project.options)}
            <label for="seed">{"Seed"}</label>
            <div class="row">
                <input id="seed" class="code" type="number" min="0" max={u32::MAX.to_string()} disabled={project.seed.is_none()}
                    value={project.seed.map(|seed| seed.to_string()).unwrap_or_default()} onchange={set_seed} />
                <label>
                    <input id="deterministic" type="checkbox" checked={project.seed.is_some()} onchange={toggle_seed} />
                    {"Repeat exactly, on a virtual clock"}
                </label>
            </div>
            <label for="given-input">{"Input"}</label>
            <div class="column">
                <textarea id="given-input" class="code" rows="2" spellcheck="false" value={project.input.clone()}
                    placeholder="read before what you type in the console" oninput={set_input} />
                <label>
                    <input id="input-ends" type="checkbox" checked={project.input_ends}
                        onchange={store::on(|project: &mut Project, _| project.input_ends ^= true)} />
                    {"The input ends here"}
                </label>
            </div>
            {field("main-class", "Main class", "the one that has main", &project.main_class, |project| &mut project.main_class)}
            if workspace.entry.is_some() && !workspace.is_deleted() {
                <label for="title">{"Saved as"}</label>
                <div class="copyable">
                    <input id="title" maxlength={MAX_TITLE.to_string()} value={workspace.title.clone()} onchange={rename} />
                    <button id="delete-program" class="small" disabled={is_stale} onclick={delete}>{"Delete program"}</button>
                </div>
                <Safety />
            }
        </div>
    }
}

/// Says how far the browser can be trusted with saved work.
#[component]
fn Safety() -> Html {
    let is_persistent = use_state(|| false);
    let setter = is_persistent.setter();
    use_effect_with((), |()| spawn_local(async move { setter.set(saved::is_persistent().await) }));
    html! {
        <p id="safety" class="note">
            if *is_persistent {
                {"It is only in this browser, which keeps it until you clear the site's data. "}
            } else {
                {"It is only in this browser, which may clear it: Safari does so after a week without a visit. "}
            }
            <button class="link" onclick={|_| workspace::download()}>{"Download it as a zip"}</button>
        </p>
    }
}
