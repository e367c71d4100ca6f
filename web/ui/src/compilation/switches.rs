//! Switches for the tiers, passes and intrinsics.
//!
//! A switch is nothing but a VM option of the project, so it is saved and linked with it.

use std::rc::Rc;

use siphon_history::record::Description;
use siphon_history::switches::Switches;
use siphon_project::Project;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::store;

/// Does nothing if the options have an open quotation mark, which Run reports.
pub fn change_options(change: impl FnOnce(&mut Switches)) {
    store::change(|project: &mut Project| {
        if let Ok(mut switches) = shell_words::split(&project.options).map(Switches) {
            change(&mut switches);
            // `shell_words` would put each `=` in quotation marks.
            let quote = |word: &String| match word
                .contains(|letter: char| letter.is_whitespace() || "'\"\\#".contains(letter))
            {
                true => shell_words::quote(word).into_owned(),
                false => word.clone(),
            };
            project.options = switches.0.iter().map(quote).collect::<Vec<_>>().join(" ");
        }
    });
}

pub fn switches(project: &Project) -> Switches {
    Switches(shell_words::split(&project.options).unwrap_or_default())
}

pub(super) fn controls(description: &Description, switches: &Switches, run_again: fn()) -> Html {
    let checkbox = |kind: &str, name: &str, is_on: bool, set: Callback<bool>| {
        let onchange = set.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
        html! { <label><input id={format!("{kind}-{name}")} type="checkbox" checked={is_on} {onchange} />{name}</label> }
    };
    let all: Rc<[String]> = description.tiers.iter().map(|tier| tier.name.clone()).collect();
    let tier = |name: &String| {
        let all = all.clone();
        let own = name.clone();
        let set = move |is_on| {
            change_options(|switches| {
                switches.set_tier(&all.iter().map(|name| &**name).collect::<Vec<_>>(), &own, is_on)
            });
        };
        checkbox("tier", name, switches.has_tier(name), set.into())
    };
    let mut passes: Vec<&String> = description.tiers.iter().flat_map(|tier| &tier.passes).collect();
    passes.sort_unstable();
    passes.dedup();
    let pass = |name: &String| {
        let own = name.clone();
        let set =
            move |is_on: bool| change_options(|switches| switches.set_listed("DisablePass", &own, !is_on));
        checkbox("pass", name, !switches.names("DisablePass").contains(&&**name), set.into())
    };
    let setter = |set: fn(&mut Switches, Option<&str>)| {
        move |event: Event| {
            let value = event.target_unchecked_into::<HtmlInputElement>().value().replace(' ', "");
            change_options(|switches| set(switches, Some(&*value).filter(|value| !value.is_empty())));
        }
    };
    html! {
        <div class="section">
            <dl class="facts jit-switches">
                <dt>{"Tiers"}</dt>
                <dd>{for all.iter().map(tier)}</dd>
                <dt>{"Passes"}</dt>
                <dd>{for passes.into_iter().map(pass)}</dd>
                <dt><label for="intrinsics-off">{"Intrinsics off"}</label></dt>
                <dd><input id="intrinsics-off" placeholder="such as Math::sqrt, Integer" spellcheck="false"
                    value={switches.names("DisableIntrinsic").join(",")} onchange={setter(|switches, names| switches.set("DisableIntrinsic", names))} /></dd>
                <dt><label for="threshold">{"Threshold"}</label></dt>
                <dd>
                    <input id="threshold" type="number" min="0" placeholder="default"
                        value={switches.threshold().unwrap_or_default().to_owned()} onchange={setter(Switches::set_threshold)} />
                    <span class="note">{"calls"}</span>
                    <button id="run-again" class="primary small push" onclick={move |_| run_again()}>{"Run again"}</button>
                </dd>
            </dl>
        </div>
    }
}
