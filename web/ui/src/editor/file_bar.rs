//! The files' tabs, and adding, downloading, renaming and removing files.

use siphon_project::{File, Kind, Project};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::lent::LentMenu;
use super::{Showing, assembly, import, show};
use crate::store::{self, use_store};
use crate::widgets::Tabs;
use crate::workspace::removals;
use crate::{browser, disk, icons};

#[derive(Clone, PartialEq)]
enum Naming {
    NewFile,
    Renaming(String),
}

#[component]
pub fn FileBar() -> Html {
    let project = use_store::<Project>();
    let showing = use_store::<Showing>();
    let naming = use_state(|| None);
    let names: Vec<AttrValue> = showing.tabs(&project).map(|file| file.name.clone().into()).collect();
    let shown = showing.file(&project).map(|file| file.name.clone());
    let setter = naming.setter();
    let set_naming = Callback::from(move |naming| setter.set(naming));
    let act = |name: &str, action: fn(&str)| {
        let name = name.to_owned();
        Callback::from(move |_| action(&name))
    };
    html! {
        <>
            <header>
                <Tabs id="file-tabs" label="Files" titles={names.clone()}
                    chosen={names.iter().position(|name| Some(name.as_str()) == shown.as_deref()).unwrap_or_default()}
                    on_choose={move |index: usize| show(&names[index])} />
                {icons::button("new-file", icons::PLUS, "New file", set_naming.reform(|_| Some(Naming::NewFile)))}
                <span class="push" />
                <LentMenu />
                {showing.file(&project).filter(|file| !project.is_lent(&file.name)).map(assembly::button)}
                {icons::button("add-files", icons::UPLOAD, "Add sources, jars or data files, or open a zip",
                    act("#file-chooser", browser::click))}
                <input id="file-chooser" type="file" hidden=true multiple=true onchange={add_picked} />
                {icons::button("add-folder", icons::FOLDER, "Add a folder", act("#folder-chooser", browser::click))}
                <input id="folder-chooser" type="file" hidden=true webkitdirectory=true onchange={add_picked} />
                if let Some(name) = shown.filter(|name| !project.is_lent(name)) {
                    {icons::button("download-file", icons::DOWNLOAD, &format!("Download {name}"), act(&name, download))}
                    {icons::button("rename-file", icons::PENCIL, &format!("Rename {name}"), {
                        let name = name.clone();
                        set_naming.reform(move |_| Some(Naming::Renaming(name.clone())))
                    })}
                    {icons::button("remove-file", icons::BIN, &format!("Remove {name}"), act(&name, remove))}
                }
            </header>
            if let Some(naming) = (*naming).clone() {
                <NameForm {naming} on_done={set_naming.reform(|()| None)} />
            }
        </>
    }
}

fn add_picked(event: Event) {
    let chooser = event.target_unchecked_into::<HtmlInputElement>();
    chooser.files().iter().for_each(import::add_picked);
    // Or choosing the same file again would do nothing.
    chooser.set_value("");
}

fn download(name: &str) {
    if let Some(file) = store::read::<Project>().file(name) {
        disk::download(name, file.bytes());
    }
}

fn remove(name: &str) {
    if let Some(removal) = store::change(|project: &mut Project| project.remove_file(name)) {
        removals::add(removal);
    }
}

#[derive(Properties, PartialEq)]
struct NameFormProps {
    naming: Naming,
    on_done: Callback<()>,
}

#[component]
fn NameForm(NameFormProps { naming, on_done }: &NameFormProps) -> Html {
    let field = use_node_ref();
    let refusal = use_state(String::new);
    use_effect_with((field.clone(), naming.clone()), |(field, naming)| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_value(if let Naming::Renaming(name) = naming { name } else { "" });
            let _ = field.focus();
            field.select();
        }
    });
    let finish = on_done.reform(|()| browser::focus("#source .cm-content"));
    let submit = {
        let field = field.clone();
        let naming = naming.clone();
        let refusal = refusal.setter();
        finish.filter_reform(move |event: SubmitEvent| {
            event.prevent_default();
            apply(&naming, field.cast::<HtmlInputElement>()?.value().trim())
                .map_err(|reason| refusal.set(reason))
                .ok()
        })
    };
    let escape = finish.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <form class="bar naming" onsubmit={move |event| _ = submit.emit(event)}
            onkeydown={move |event| _ = escape.emit(event)}>
            <input id="file-name" class="code" ref={field} aria-label="File name" placeholder="Name.java, or data.txt" required=true
                autocomplete="off" autocapitalize="off" spellcheck="false" />
            <button class="small primary">{if *naming == Naming::NewFile { "Create" } else { "Rename" }}</button>
            <button class="small" type="button" onclick={finish.reform(|_| ())}>{"Cancel"}</button>
            <span id="name-refusal" role="alert">{&*refusal}</span>
        </form>
    }
}

fn apply(naming: &Naming, typed: &str) -> Result<(), String> {
    let was_data = matches!(naming, Naming::Renaming(old) if Kind::of(old) == Kind::Data);
    let name = if typed.contains('.') || was_data { typed.to_owned() } else { format!("{typed}.java") };
    store::change(|project: &mut Project| match naming {
        Naming::NewFile => project.add_file(File::source(&name, "")),
        Naming::Renaming(old) => project.rename_file(old, &name),
    })?;
    show(&name);
    Ok(())
}
