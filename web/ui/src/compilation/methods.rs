//! The table of methods, hottest first.

use std::cmp::Reverse;

use siphon_history::History;
use siphon_history::record::Counters;
use yew::prelude::*;

use super::parts::{self, number};
use super::{Navigation, filter, show_more};
use crate::widgets;

const ROWS_AT_ONCE: usize = 100;
/// A sample stands for about this many calls or iterations.
const SAMPLE_WEIGHT: u64 = 10_000;

pub(super) fn section(history: &History, navigation: &Navigation, is_log: bool) -> Html {
    let mut methods: Vec<usize> = navigation.chosen_methods(history).collect();
    if methods.is_empty() {
        return filter::nothing_matches(history, navigation).unwrap_or_else(|| {
            widgets::empty("No method has been seen", "The counters come a moment after the program starts.")
        });
    }
    let heat = |counters: &Counters| {
        counters
            .samples
            .saturating_mul(SAMPLE_WEIGHT)
            .saturating_add(counters.calls)
            .saturating_add(counters.iterations)
    };
    methods.sort_by_key(|&index| {
        let method = &history.methods[index];
        Reverse((method.counters.as_ref().map(heat), method.events.len()))
    });
    let count = methods.len().min(ROWS_AT_ONCE * (navigation.more + 1));
    html! {
        <div class="scrolls">
            <table id="hot-methods" class="table">
                <thead><tr>
                    <th>{"Method"}</th>
                    <th>{"Runs in"}</th>
                    <th class="number" title="Calls that the interpreter has run">{"Calls"}</th>
                    <th class="number" title="Iterations of its loops that the interpreter has run">{"Iterations"}</th>
                    <th class="number" title="Each stands for about 10,000 calls or iterations in compiled code">{"Samples"}</th>
                </tr></thead>
                <tbody>{for methods[..count].iter().map(|&index| row(history, index))}</tbody>
            </table>
            {show_more(count, methods.len())}
            <p class="jit-more note">
                {"The interpreter counts calls and iterations. Compiled code counts nothing, and is sampled instead."}
                if navigation.shows_library && !is_log {
                    {" A method of the library may also run inlined in the library's code, which a run does not record."}
                }
            </p>
        </div>
    }
}

fn row(history: &History, index: usize) -> Html {
    let method = &history.methods[index];
    let tier = history.current_tier(index);
    let counters = method.counters.as_ref();
    let hosts = history.hosts(index);
    // For a method with code of its own, only another tier's is news.
    let host = hosts.first().filter(|host| {
        tier.is_none() || host.is_in_use && tier != Some(&history.compilations[host.compilation].tier)
    });
    let why =
        counters.filter(|_| tier.is_none() && host.is_none()).and_then(|counters| counters.why.as_deref());
    let cell = |read: fn(&Counters) -> u64| html! { <td class="number">{counters.map_or("–".into(), |counters| number(read(counters)))}</td> };
    html! {
        <tr data-method={parts::short(&method.name)}>
            <td>
                {parts::method_link(history, index)}
                <span class="note">{parts::parameters(&method.descriptor)}</span>
                <div class="note">{history.origin(index).map(parts::sentence)}{why}{host.map(|host| parts::host(history, host))}</div>
            </td>
            <td class="jit-tiers">
                if tier.is_some() || host.is_none() {
                    {widgets::tier_badge(tier)}
                }
                {host.map(|host| parts::host_badge(history, host))}
            </td>
            {cell(|counters| counters.calls)}
            {cell(|counters| counters.iterations)}
            {cell(|counters| counters.samples)}
        </tr>
    }
}
