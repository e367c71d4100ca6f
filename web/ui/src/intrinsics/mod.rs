//! The view of the intrinsics, and of the other tables that the VM describes itself with: its symbols and its flags.

mod table;

use siphon_history::record::Description;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::compilation::watched::Watched;
use crate::store::{self, use_store};
use crate::widgets::{self, Tabs};

const SECTIONS: [&str; 3] = ["Intrinsics", "Symbols", "Flags"];

#[derive(Default)]
struct Browsing {
    section: usize,
    query: String,
    filter: table::Filter,
    /// The name and the descriptor of the intrinsic whose calls are shown.
    open: Option<(String, String)>,
    /// How often "Show more" has been pressed.
    more: usize,
}

impl Browsing {
    /// Whether each word of the query is somewhere in the texts.
    fn matches(&self, texts: &[&str]) -> bool {
        let plain = |text: &str| text.to_lowercase().replace("::", ".").replace('/', ".");
        self.query.trim().is_empty() || {
            let text = plain(&texts.join(" "));
            plain(&self.query).split_whitespace().all(|word| text.contains(word))
        }
    }
}

pub fn install() {}

#[component]
pub fn IntrinsicsView() -> Html {
    let watched = use_store::<Watched>();
    let browsing = use_store::<Browsing>();
    let contents = match (browsing.section, &watched.history.description) {
        (0, description) if description.is_some() || watched.log.is_some() => {
            table::section(&watched, &browsing)
        }
        (1, Some(description)) => symbols(description, &browsing),
        (2, Some(description)) => flags(description, &browsing),
        _ if watched.log.is_some() => {
            widgets::empty("This log does not describe its VM", "An earlier release wrote it.")
        }
        _ => widgets::empty(
            "These tables come from the running VM",
            "Run the program to see which library methods the compilers do themselves, and where they did.",
        ),
    };
    let search = store::on(|browsing: &mut Browsing, event: InputEvent| {
        browsing.query = event.target_unchecked_into::<HtmlInputElement>().value();
        browsing.more = 0;
    });
    html! {
            <>
                <div class="bar">
                    <Tabs id="intrinsics-sections" class="segmented" label="Tables" chosen={browsing.section}
                        titles={SECTIONS.map(AttrValue::from).to_vec()}
                        on_choose={store::on(|browsing: &mut Browsing, section| {
    browsing.section = section;
    browsing.query = String::new();
                        })} />
                    <input id="intrinsics-search" type="search" placeholder="Search" aria-label="Search this table"
                        value={browsing.query.clone()} oninput={search} />
                    if browsing.section == 0 {
                        {table::filter(browsing.filter)}
                    }
                </div>
                {watched.notices(true)}
                {contents}
            </>
        }
}

fn nothing_found(browsing: &Browsing) -> Html {
    let is_filtered = browsing.section == 0 && browsing.filter != table::Filter::All;
    let advice = if is_filtered {
        "Choose \"All\" to see the other intrinsics."
    } else {
        "Try fewer words, or a part of a name."
    };
    match browsing.query.trim() {
        "" => widgets::empty("There are none of this kind", advice),
        query => widgets::empty(&format!("Nothing matches “{query}”"), advice),
    }
}

fn symbols(description: &Description, browsing: &Browsing) -> Html {
    let all = description.symbols.iter().enumerate();
    let found: Vec<(usize, &String)> = all.filter(|(_, text)| browsing.matches(&[text])).take(5000).collect();
    if found.is_empty() {
        return nothing_found(browsing);
    }
    html! {
        <div class="scrolls" tabindex="0">
            <p class="jit-more note">
                {"The names and descriptors that the VM knows before it loads a class. Each has the same number in every \
                  run, so comparing names is comparing numbers."}
            </p>
            <table id="symbols" class="table">
                <thead><tr><th class="number">{"Symbol"}</th><th>{"Text"}</th></tr></thead>
                <tbody>
                    for (index, text) in found {
                        <tr><td class="number">{index}</td><td><code>{text}</code></td></tr>
                    }
                </tbody>
            </table>
        </div>
    }
}

fn flags(description: &Description, browsing: &Browsing) -> Html {
    let found: Vec<_> =
        description.flags.iter().filter(|flag| browsing.matches(&[&flag.name, &flag.meaning])).collect();
    if found.is_empty() {
        return nothing_found(browsing);
    }
    html! {
        <div class="scrolls" tabindex="0">
            <table id="flags" class="table">
                <thead><tr><th>{"-XX: flag"}</th><th>{"In this run"}</th><th>{"Meaning"}</th></tr></thead>
                <tbody>
                    for flag in found.into_iter().take(5000) {
                        <tr data-flag={flag.name.clone()}>
                            <td><code>{&flag.name}</code></td><td><code>{&flag.value}</code></td><td>{&flag.meaning}</td>
                        </tr>
                    }
                </tbody>
            </table>
        </div>
    }
}
