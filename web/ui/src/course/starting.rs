//! Other code to start from: the starter, earlier work, or a published solution.

use siphon_project::Project;
use siphon_syllabus::{Paper, Sources};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{link_to, pack, sources_of};
use crate::store::{self, use_store};
use crate::workspace::{self, Library, Workspace, versions};
use crate::{browser, notice};

#[derive(Clone, PartialEq)]
struct Origin {
    id: &'static str,
    /// Such as `the starter`.
    name: String,
    sources: Sources,
}

impl Origin {
    fn button(&self, paper: &'static Paper, verb: &str, class: &'static str) -> Html {
        let origin = self.clone();
        let onclick = move |_| {
            match paper.project(&origin.sources) {
                // There is nothing to keep.
                Ok(new) if is_untouched(paper) => store::change(|project: &mut Project| {
                    project.files.retain(|file| !file.is_java());
                    project.files.splice(..0, new.files);
                }),
                Ok(project) => versions::start_again(project, &origin.name),
                Err(reason) => notice::complain(reason),
            }
            // The button may be gone.
            browser::focus("#exercise");
        };
        html! { <button id={self.id} {class} {onclick}>{format!("{verb} {}", self.name)}</button> }
    }
}

/// The student's work on the nearest exercise of the chain that has any, and the solution of the one just before.
async fn origins_before(paper: &Paper) -> Vec<Origin> {
    let Some(pack) = pack().filter(|_| paper.exercise.follows.is_some()) else { return Vec::new() };
    let all = versions::read_all().await.unwrap_or_default();
    let own = pack.before(paper).find_map(|name| {
        let sources = sources_of(&all.get(name)?.project);
        let is_untouched = pack.paper(name).is_some_and(|earlier| earlier.starter == sources);
        (!is_untouched).then(|| ("continue-own", format!("your work on {name}"), sources))
    });
    let solved = pack.before(paper).next().and_then(|name| {
        Some(("continue-solution", format!("the solution of {name}"), pack.paper(name)?.solution.clone()?))
    });
    let origin = |(id, name, sources)| Origin { id, name, sources: paper.going_on_from(sources) };
    own.into_iter().chain(solved).map(origin).collect()
}

/// Gives nothing until they have been read.
#[hook]
fn use_origins_before(paper: Option<&'static Paper>) -> UseStateHandle<Option<Vec<Origin>>> {
    let origins = use_state(|| None);
    let setter = origins.setter();
    use_effect_with(paper.map(|paper| &paper.exercise.name), move |_| {
        paper.into_iter().for_each(|paper| {
            let setter = setter.clone();
            spawn_local(async move { setter.set(Some(origins_before(paper).await)) });
        });
    });
    origins
}

fn is_untouched(paper: &Paper) -> bool {
    sources_of(&store::read::<Project>()) == paper.starter
}

/// The offer at the top of an exercise that follows another, until the student has begun.
#[component]
pub fn GoingOn() -> Html {
    let _ = use_store::<Project>();
    let paper = use_store::<Workspace>().paper;
    let origins = use_origins_before(paper);
    let (Some(paper), Some(origins)) = (paper, &*origins) else { return html! {} };
    let Some(before) = paper.exercise.follows.as_ref().filter(|_| is_untouched(paper)) else {
        return html! {};
    };
    html! {
        <div id="going-on" class="notice row">
            <span>
                {"This exercise goes on from "}
                if let Some(earlier) = pack().and_then(|pack| pack.paper(before)) {
                    <a href={link_to(earlier)}>{before}</a>
                } else {
                    {before}
                }
                {if origins.is_empty() { ", on which you have no work in this browser. Do that first." } else { "." }}
            </span>
            for (index, origin) in origins.iter().enumerate() {
                {origin.button(paper, "Continue from", if index == 0 { "primary" } else { "" })}
            }
        </div>
    }
}

#[component]
pub fn StartingAgain() -> Html {
    let _ = use_store::<Project>();
    let workspace = use_store::<Workspace>();
    let library = use_store::<Library>();
    let before = use_origins_before(workspace.paper);
    let Some(paper) = workspace.paper else { return html! {} };
    let is_begun = !is_untouched(paper);
    let starter =
        is_begun.then(|| Origin { id: "reset", name: "the starter".into(), sources: paper.starter.clone() });
    let solution = paper.solution.clone().map(|sources| Origin {
        id: "use-solution",
        name: "the solution".into(),
        sources: paper.going_on_from(sources),
    });
    let before = before.iter().flatten().filter(|_| is_begun);
    let open = workspace.entry.as_ref().map(|entry| &entry.key);
    let others: Vec<_> =
        library.versions(&paper.exercise.name).filter(|entry| Some(&entry.key) != open).collect();
    if starter.is_none() && solution.is_none() && others.is_empty() {
        return html! {};
    }
    html! {
        <section class="column">
            <h3>{"Start again"}</h3>
            <div class="row">
                {starter.map(|origin| origin.button(paper, "Reset to", "small"))}
                for origin in before { {origin.button(paper, "Continue from", "small")} }
                {solution.map(|origin| origin.button(paper, "Use", "small"))}
            </div>
            <p id="versions" class="note">
                {"What you have is kept among your programs."}
                if !others.is_empty() {
                    {" Other versions:"}
                }
                for entry in others {
                    {" "}<a href={format!("#{}", workspace::address_of(entry))}>{format!("“{}”", entry.title)}</a>
                }
            </p>
        </section>
    }
}
