//! The view of what the JIT has done: a timeline, the hot methods, and a comparison of runs.
//!
//! Each of those leads on to pages about one method, one compilation or one event. All are drawn from the
//! [`History`](siphon_history::History) in [`Watched`], whether that is of the run or of a log.

mod code;
mod columns;
mod comparison;
mod filter;
mod generations;
mod graph;
mod log_file;
mod log_source;
mod method;
mod methods;
pub mod parts;
mod remarks;
mod switches;
mod timeline;
mod transfer;
pub mod watched;

use siphon_history::timeline::Scale;
use siphon_history::{History, What};
use siphon_project::{Project, View};
use web_sys::HtmlElement;
use yew::prelude::*;

pub use self::log_file::show_log;
pub use self::switches::{change_options, switches};
use self::watched::Watched;
use crate::store::{self, use_store};
use crate::widgets::{self, Tabs};

const SECTIONS: [&str; 3] = ["Timeline", "Methods", "Compare runs"];

#[derive(Default)]
struct Navigation {
    section: usize,
    /// The pages that have been opened, of which the last is shown.
    trail: Vec<Page>,
    shows_library: bool,
    query: String,
    scale: Scale,
    /// How often "Show more" has been pressed.
    more: usize,
    /// The tab that a compilation's page shows.
    aspect: usize,
}

/// Each holds an index into the history.
#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Method(usize),
    Compilation(usize),
    Event(usize),
}

pub fn install() {
    watched::install();
    log_source::install();
    comparison::install();
}

/// A handler that shows a page, from any view.
pub fn open<E>(page: Page) -> Callback<E> {
    Callback::from(move |_| {
        store::change(|navigation: &mut Navigation| navigation.trail.push(page));
        if store::read::<Project>().view != View::Compilation {
            store::change(|project: &mut Project| project.view = View::Compilation);
        }
    })
}

/// Chooses the page that the view has when it is next shown.
pub fn select(page: Page) {
    store::change(|navigation: &mut Navigation| navigation.trail = vec![page]);
}

#[component]
pub fn CompilationView() -> Html {
    let watched = use_store::<Watched>();
    let navigation = use_store::<Navigation>();
    // The control that led here is gone, so the keyboard goes on from the top of what is shown now.
    let top = use_node_ref();
    let is_first = use_mut_ref(|| navigation.trail.is_empty());
    use_effect_with(navigation.trail.len(), {
        let top = top.clone();
        move |_| {
            if !is_first.replace(false) {
                top.cast::<HtmlElement>().map(|top| top.focus());
            }
        }
    });
    let history = &watched.history;
    let contents = match navigation.trail.last() {
        Some(&Page::Method(index)) => method::page(&watched, index),
        Some(&Page::Compilation(index)) => code::page(&watched, index, navigation.aspect),
        Some(&Page::Event(index)) => match (&history.events[index].what, history.events[index].compilation) {
            (What::Compiled | What::Invalidated { .. }, Some(code)) => {
                code::page(&watched, code, navigation.aspect)
            }
            _ => transfer::page(&watched, index),
        },
        None if navigation.section == 2 => html! { <comparison::Comparison /> },
        None if !watched.has_events => widgets::empty(
            "Nothing has been compiled yet",
            "Run the program to see its hot methods climb the tiers, or open an event log that the siphon command has written.",
        ),
        None if navigation.section == 0 => {
            html! { <>{filter::bar(&navigation)}{timeline::section(history, &navigation)}</> }
        }
        None => {
            html! { <>{filter::bar(&navigation)}{methods::section(history, &navigation, watched.log.is_some())}</> }
        }
    };
    html! {
            <>
                <div class="bar jit-top" tabindex="-1" ref={top}>
                    if navigation.trail.is_empty() {
                        <Tabs id="jit-sections" class="segmented" label="Compilation" chosen={navigation.section}
                            titles={SECTIONS.map(AttrValue::from).to_vec()}
                            on_choose={store::on(|navigation: &mut Navigation, section| {
    navigation.section = section;
    navigation.more = 0;
                            })} />
                        <log_file::OpenLog />
                    } else {
                        <button id="jit-back" class="small"
                            onclick={store::on(|navigation: &mut Navigation, _| _ = navigation.trail.pop())}>
                            {"← Back"}
                        </button>
                        {title(history, navigation.trail[navigation.trail.len() - 1])}
                    }
                </div>
                {watched.notices(navigation.trail.is_empty())}
                {contents}
            </>
        }
}

fn title(history: &History, page: Page) -> Html {
    let (what, method) = match page {
        Page::Method(index) => {
            return html! { <h3 id="jit-title" class="clipped">{parts::signature(&history.methods[index])}</h3> };
        }
        Page::Compilation(index) => ("Compilation of ", Some(history.compilations[index].method)),
        Page::Event(index) => {
            let event = &history.events[index];
            let what = match event.what {
                What::Invalidated { .. } if event.compilation.is_none() => "Invalidation of ",
                What::Compiled | What::Invalidated { .. } => "Compilation of ",
                What::Osr { .. } => "On-stack replacement in ",
                What::Deoptimized { .. } => "Deoptimization of ",
                What::Receivers { .. } => "A new class of receiver in ",
                What::Collection(_) => "Garbage collection",
                What::Redefined(_) => "Redefinition",
            };
            (what, event.method)
        }
    };
    html! { <h3 id="jit-title" class="clipped">{what}{method.map(|method| parts::method_link(history, method))}</h3> }
}

/// The button below a list that has been cut short.
fn show_more(shown: usize, all: usize) -> Html {
    parts::show_more(shown, all, store::on(|navigation: &mut Navigation, _| navigation.more += 1))
}
