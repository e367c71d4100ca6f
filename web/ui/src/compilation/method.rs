//! One method: why it has the code that it has, its profile, and what the tiers decided about calls of it.

use siphon_history::record::ProfileEntry;
use siphon_history::{Decision, History};
use yew::prelude::*;

use super::parts::{self, counted, number, place, short};
use super::watched::Watched;
use crate::widgets;

const MAX_ROWS: usize = 200;
const MAX_HOSTS: usize = 4;

pub(super) fn page(watched: &Watched, index: usize) -> Html {
    let history = &watched.history;
    let method = &watched.history.methods[index];
    let counters = method.counters.as_ref();
    let tier = history.current_tier(index);
    let calls: Vec<(usize, &Decision)> = history.decisions_about(&method.name, &method.descriptor).collect();
    let hosts = history.hosts(index);
    // A run leaves out how the library has inlined itself.
    let is_complete = watched.log.is_some() || !method.is_library;
    let mut refusals = method.compilations.iter().rev().map(|&code| &history.compilations[code]);
    let refusal = refusals.find(|code| !code.is_installed);
    let why = counters.and_then(|counters| counters.why.as_deref());
    html! {
        <div class="scrolls">
            <div class="section">
                <dl id="method-facts" class="facts">
                    if !hosts.is_empty() {
                        <dt>{"Runs in"}</dt>
                        <dd id="hosts">
                            for host in hosts.iter().take(MAX_HOSTS) {
                                <div>{parts::host_badge(history, host)}{" "}{parts::host(history, host)}</div>
                            }
                            if hosts.len() > MAX_HOSTS {
                                <div class="note">{format!("And in {} more.", hosts.len() - MAX_HOSTS)}</div>
                            }
                        </dd>
                    }
                    <dt>{if hosts.is_empty() { "Runs in" } else { "Other calls" }}</dt>
                    <dd>{widgets::tier_badge(tier)}{" "}{history.origin(index).map(parts::sentence)}</dd>
                    if let Some(counters) = counters {
                        <dt>{"Interpreted"}</dt>
                        <dd>{counted(counters.calls, "call", "calls")}{", "}
                            {counted(counters.iterations, "iteration", "iterations")}</dd>
                        <dt>{"Compiled"}</dt>
                        <dd>{counted(counters.samples, "sample", "samples")}</dd>
                    }
                </dl>
                if why.is_some() || refusal.is_some() {
                    <div id="why-not-compiled" class="card">
                        <h4>{match (tier, hosts.is_empty()) {
                            (Some(_), _) => "Why is it not in a higher tier?",
                            (None, true) => "Why is it not compiled?",
                            (None, false) => "Why has it no code of its own?",
                        }}</h4>
                        {why}
                        if let Some(code) = refusal {
                            {format!(" The {} tier's reason: {}.", code.tier, code.reason.as_deref().unwrap_or_default())}
                        }
                        if !hosts.is_empty() {
                            {" Where it has been inlined, it runs as part of its caller's code, and its own counters stand still."}
                        }
                    </div>
                }
            </div>
            {inlining(history, &calls, is_complete)}
            if let Some(counters) = counters.filter(|counters| !counters.profile.is_empty()) {
                <h4 class="jit-heading">{"Profile "}<span class="note">{"from the interpreter; a count stops at 65,535"}</span></h4>
                <table id="profile" class="table">
                    <thead><tr><th>{"Where"}</th><th>{"Instruction"}</th><th>{"Seen"}</th></tr></thead>
                    <tbody>{for counters.profile.iter().take(MAX_ROWS).map(profile_row)}</tbody>
                </table>
                {cut(counters.profile.len())}
            }
            if !method.events.is_empty() {
                <h4 class="jit-heading">{"What has happened to it"}</h4>
                {parts::event_list(history, method.events.iter().copied().take(MAX_ROWS))}
                {cut(method.events.len())}
            }
        </div>
    }
}

fn cut(count: usize) -> Html {
    html! {
        if count > MAX_ROWS {
            <p class="jit-more note">{format!("{MAX_ROWS} of {} are shown.", number(count as u64))}</p>
        }
    }
}

fn inlining(history: &History, calls: &[(usize, &Decision)], is_complete: bool) -> Html {
    let row = |&(code, call): &(usize, &Decision)| {
        let verdict = match call.is_intrinsic {
            true => parts::verdict(call.is_yes, "intrinsic", "no intrinsic"),
            false => parts::verdict(call.is_yes, "inlined", "not inlined"),
        };
        html! {
            <tr>
                <td>{format!("{}, {}", short(&call.caller), place(call.line, call.bci))}
                    <div class="note">{"in the "}{parts::compilation_link(history, code)}</div></td>
                <td>{verdict}</td>
                <td>{&call.reason}</td>
            </tr>
        }
    };
    html! {
        <>
            <h4 class="jit-heading">{"Why was it inlined, or why not?"}</h4>
            if !is_complete {
                <p class="jit-more note">{"A run does not record where the library's code has inlined the library's methods."}</p>
            }
            if calls.is_empty() && is_complete {
                <p id="why-not-inlined" class="jit-more note">
                    {"No tier has met a call of it. Its callers are not compiled, or the call had never run when they were, \
                      or it was compiled as a call of the method that this one overrides."}
                </p>
            } else if !calls.is_empty() {
                <table id="why-not-inlined" class="table">
                    <thead><tr><th>{"Call"}</th><th>{"Decision"}</th><th>{"Because"}</th></tr></thead>
                    <tbody>{for calls.iter().rev().take(MAX_ROWS).map(row)}</tbody>
                </table>
                {cut(calls.len())}
            }
        </>
    }
}

fn profile_row(entry: &ProfileEntry) -> Html {
    let seen = match &entry.receivers[..] {
        _ if entry.megamorphic => "more than two classes of receiver".into(),
        [] => format!(
            "{} taken, {} not",
            number(entry.taken.unwrap_or(0).into()),
            number(entry.not_taken.unwrap_or(0).into())
        ),
        [only] => format!("only {}", short(only)),
        several => several.iter().map(|class| short(class)).collect::<Vec<_>>().join(" and "),
    };
    html! {
        <tr>
            <td class="jit-whole">{place(entry.line, entry.bci)}</td>
            <td><code>{format!("{}: {}", entry.bci, entry.instruction)}</code></td>
            <td>{seen}</td>
        </tr>
    }
}
