//! Which methods the timeline and the table show, and what they say when that is none.

use siphon_history::History;
use siphon_history::timeline::Scale;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Navigation;
use crate::store;

impl Navigation {
    /// The methods that the filter lets through.
    pub(super) fn chosen_methods(&self, history: &History) -> impl Iterator<Item = usize> {
        self.matching_methods(history)
            .filter(|&index| self.shows_library || !history.methods[index].is_library)
    }

    fn matching_methods(&self, history: &History) -> impl Iterator<Item = usize> {
        let plain = |text: &str| text.trim().to_lowercase().replace("::", ".");
        let query = plain(&self.query);
        (0..history.methods.len())
            .filter(move |&index| query.is_empty() || plain(&history.methods[index].name).contains(&query))
    }
}

pub(super) fn bar(navigation: &Navigation) -> Html {
    let search = store::on(|navigation: &mut Navigation, event: InputEvent| {
        navigation.query = event.target_unchecked_into::<HtmlInputElement>().value();
        navigation.more = 0;
    });
    let rescale = store::on(|navigation: &mut Navigation, _| {
        navigation.scale = if navigation.scale == Scale::Time { Scale::Order } else { Scale::Time };
    });
    html! {
        <div class="bar jit-filter">
            <input id="jit-search" type="search" placeholder="Find a method" aria-label="Find a method"
                value={navigation.query.clone()} oninput={search} />
            <label>
                <input id="show-library" type="checkbox" checked={navigation.shows_library}
                    onchange={store::on(|navigation: &mut Navigation, _| navigation.shows_library ^= true)} />
                {"Library methods"}
            </label>
            if navigation.section == 0 {
                <label>
                    <input id="jit-scale" type="checkbox" checked={navigation.scale == Scale::Time} onchange={rescale} />
                    {"True to time"}
                </label>
            }
        </div>
    }
}

/// If the search hides every method.
pub(super) fn nothing_matches(history: &History, navigation: &Navigation) -> Option<Html> {
    let query = navigation.query.trim();
    if query.is_empty() || navigation.chosen_methods(history).next().is_some() {
        return None;
    }
    let advice = match navigation.matching_methods(history).next() {
        Some(_) => "Some of the library's do. \"Library methods\" shows them.",
        None => "The search hides all the others.",
    };
    Some(offer_to_clear(&format!("No method matches “{query}”"), advice))
}

pub(super) fn offer_to_clear(title: &str, advice: &str) -> Html {
    let clear = store::on(|navigation: &mut Navigation, _| navigation.query.clear());
    html! {
        <div class="empty">
            <strong>{title}</strong>
            <p>{advice}</p>
            <p><button id="jit-clear-search" class="small" onclick={clear}>{"Clear the search"}</button></p>
        </div>
    }
}
