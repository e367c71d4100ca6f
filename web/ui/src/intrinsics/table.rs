//! The table of intrinsics. A row opens to show the calls that it replaced or was declined for, with their Wasm.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use siphon_history::record::Intrinsic;
use siphon_history::switches::Switches;
use siphon_history::{Decision, History, listing};
use siphon_project::Project;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{Browsing, nothing_found};
use crate::compilation::parts::{self, number, place, short};
use crate::compilation::watched::Watched;
use crate::compilation::{change_options, switches};
use crate::store::{self, use_store};
use crate::widgets;

const ROWS_AT_ONCE: usize = 60;
const CALLS_AT_ONCE: usize = 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Filter {
    #[default]
    All,
    Used,
    UsedByProgram,
    Declined,
}

const FILTERS: [(Filter, &str); 4] = [
    (Filter::All, "All"),
    (Filter::Used, "Used"),
    (Filter::UsedByProgram, "In the program's code"),
    (Filter::Declined, "Declined"),
];

#[derive(Default)]
struct Row<'a> {
    /// An early log has no table.
    entry: Option<&'a Intrinsic>,
    /// Each with the index of its compilation.
    calls: Vec<(usize, &'a Decision)>,
    used: u64,
    is_in_program: bool,
    /// Whether the run's options have switched it off.
    is_off: bool,
}

pub(super) fn filter(chosen: Filter) -> Html {
    let choose = store::on(|browsing: &mut Browsing, event: Event| {
        browsing.filter =
            FILTERS[event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize].0;
    });
    html! {
        <select id="intrinsics-filter" class="small" aria-label="Which intrinsics" onchange={choose}>
            for (filter, name) in FILTERS { <option selected={filter == chosen}>{name}</option> }
        </select>
    }
}

fn is_in_program(history: &History, compilation: usize) -> bool {
    !history.methods[history.compilations[compilation].method].is_library
}

pub(super) fn section(watched: &Watched, browsing: &Browsing) -> Html {
    let history = &watched.history;
    let mut rows = BTreeMap::<(&str, &str), Row>::new();
    let options =
        history.description.as_ref().filter(|_| watched.has_events).map(Switches::of).unwrap_or_default();
    for entry in history.description.iter().flat_map(|vm| &vm.intrinsics) {
        let row = rows.entry((&entry.method, &entry.descriptor)).or_default();
        row.entry = Some(entry);
        row.is_off = !options.has_intrinsic(&entry.method);
    }
    for (compilation, call) in history.decisions().filter(|(_, call)| call.is_intrinsic) {
        let row =
            rows.entry((&call.target, call.target_descriptor.as_deref().unwrap_or_default())).or_default();
        row.calls.push((compilation, call));
        row.used += u64::from(call.is_yes);
        row.is_in_program |= is_in_program(history, compilation);
    }
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.retain(|((name, descriptor), row)| {
        let is_let_through = match browsing.filter {
            Filter::All => true,
            Filter::Used => row.used > 0,
            Filter::UsedByProgram => row.is_in_program,
            Filter::Declined => row.used < row.calls.len() as u64,
        };
        let (invoke, effects) =
            row.entry.map(|entry| (&*entry.invoke, entry.effects.join(" "))).unwrap_or_default();
        is_let_through && browsing.matches(&[name, &parts::parameters(descriptor), invoke, &effects])
    });
    if rows.is_empty() {
        return nothing_found(browsing);
    }
    rows.sort_by_key(|(_, row)| Reverse((row.is_in_program, row.is_off, row.calls.len())));
    let count = rows.len().min(ROWS_AT_ONCE * (browsing.more + 1));
    html! {
        <div class="scrolls">
            <table id="intrinsics" class="table">
                <thead><tr>
                    <th>{"Method"}</th><th>{"Invoke"}</th><th>{"Effects"}</th>
                    <th class="number" title="The calls that it has replaced in compiled code">{"Used"}</th>
                    <th class="number">{"Declined"}</th>
                </tr></thead>
                {for rows[..count].iter_mut().map(|(key, row)| draw(watched, browsing, *key, row))}
            </table>
            {parts::show_more(count, rows.len(), more())}
        </div>
    }
}

fn more() -> Callback<MouseEvent> {
    store::on(|browsing: &mut Browsing, _| browsing.more += 1)
}

fn draw(watched: &Watched, browsing: &Browsing, (name, descriptor): (&str, &str), row: &mut Row) -> Html {
    let key = Some((name.to_owned(), descriptor.to_owned()));
    let is_open = browsing.open == key;
    let toggle =
        store::on(move |browsing: &mut Browsing, _| browsing.open = key.clone().filter(|_| !is_open));
    let count = |count: u64| html! { <td class="number">{(count > 0).then(|| number(count))}</td> };
    let effects = row
        .entry
        .map(|entry| if entry.effects.is_empty() { "none".into() } else { entry.effects.join(", ") });
    html! {
        <tbody key={format!("{name}{descriptor}")} data-intrinsic={short(name)}>
            <tr class={classes!(is_open.then_some("is-chosen"))}>
                <td>
                    <button class="intrinsic-name" aria-expanded={is_open.to_string()} title={format!("{name}{descriptor}")} onclick={toggle}>
                        <b>{short(name)}</b><wbr /><span class="note">{parts::parameters(descriptor)}</span>
                    </button>
                    if row.is_off {
                        {" "}{widgets::badge("bad", "off in this run")}
                    }
                </td>
                <td>{row.entry.map(|entry| &entry.invoke)}</td>
                <td class="note">{effects}</td>
                {count(row.used)}
                {count(row.calls.len() as u64 - row.used)}
            </tr>
            if is_open {
                <tr class="intrinsic-calls"><td colspan="5">{calls(watched, browsing, name, row)}</td></tr>
            }
        </tbody>
    }
}

fn calls(watched: &Watched, browsing: &Browsing, name: &str, row: &mut Row) -> Html {
    let history = &watched.history;
    row.calls.sort_by_key(|&(compilation, _)| Reverse((is_in_program(history, compilation), compilation)));
    let count = row.calls.len().min(CALLS_AT_ONCE * (browsing.more + 1));
    let call = |(index, &(compilation, call)): (usize, &(usize, &Decision))| {
        html! {
            <li key={format!("{}-{compilation}-{}-{index}", watched.generation, call.bci)}>
                {parts::verdict(call.is_yes, "used", "declined")}
                {format!(" in {}, {}: {}", short(&call.caller), place(call.line, call.bci), call.reason)}
                <div class="note">{"in the "}{parts::compilation_link(history, compilation)}</div>
                if call.is_yes {
                    <Replacement {compilation} caller={call.caller.clone()} bci={call.bci} is_open={index == 0} />
                }
            </li>
        }
    };
    html! {
        <>
            if watched.log.is_none() {
                <Switch name={name.to_owned()} />
            }
            if row.calls.is_empty() {
                <p class="note">{"No code that was compiled in this run calls it. The interpreter uses no intrinsics."}</p>
            }
            <ul>{for row.calls[..count].iter().enumerate().map(call)}</ul>
            {parts::show_more(count, row.calls.len(), more())}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct SwitchProps {
    name: String,
}

#[component]
fn Switch(props: &SwitchProps) -> Html {
    let name = props.name.clone();
    let is_off = !switches(&use_store::<Project>()).has_intrinsic(&name);
    let onchange = move |event: Event| {
        let is_off = event.target_unchecked_into::<HtmlInputElement>().checked();
        let watched = store::read::<Watched>();
        let all = watched.history.description.as_ref().map_or(&[][..], |vm| &vm.intrinsics);
        change_options(|switches| switches.set_intrinsic(all, &name, !is_off));
    };
    html! { <label><input id="intrinsic-off" type="checkbox" checked={is_off} {onchange} />{"Switch it off for the next run"}</label> }
}

#[derive(Properties, PartialEq)]
struct ReplacementProps {
    compilation: usize,
    caller: String,
    bci: u16,
    /// At first.
    is_open: bool,
}

/// Finding it means decoding the whole function, so that waits until it is asked for.
#[component]
fn Replacement(props: &ReplacementProps) -> Html {
    let is_open = use_state(|| props.is_open);
    let code = use_memo(*is_open, |&is_open| {
        let watched = store::read::<Watched>();
        let compilation = watched.history.compilations.get(props.compilation).filter(|_| is_open)?;
        Some(match listing::wasm_of_call(&watched.history, compilation, &props.caller, props.bci) {
            None => html! { <p class="note">{"The code of this compilation was not recorded."}</p> },
            Some(rows) if rows.is_empty() => {
                html! { <p class="note">{"No Wasm is left of the call: it was optimized away."}</p> }
            }
            Some(rows) => parts::snippet(&rows),
        })
    });
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <>
            <button class="intrinsic-name note" aria-expanded={is_open.to_string()} onclick={toggle}>{"The Wasm that replaced the call"}</button>
            {(*code).clone()}
        </>
    }
}
