//! Names, numbers and events as the views of compilation and of intrinsics write them.

use siphon_classfile::descriptor;
use siphon_history::listing::Row;
use siphon_history::{Compilation, History, Host, Method, What};
use yew::prelude::*;

use super::{Page, open};
use crate::widgets::tier_class;

/// With commas between the thousands.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(|group| String::from_utf8_lossy(group));
    groups.collect::<Vec<_>>().join(",")
}

pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

pub fn duration(micros: u64) -> String {
    match micros {
        ..100_000 => format!("{:.1} ms", micros as f64 / 1e3),
        100_000..10_000_000 => format!("{} ms", number(micros / 1000)),
        _ => format!("{:.1} s", micros as f64 / 1e6),
    }
}

/// `java.lang.String::length` becomes `String.length`.
pub fn short(name: &str) -> String {
    let (class, method) = name.split_once("::").unwrap_or((name, ""));
    let class = class.rsplit('.').next().unwrap_or(class);
    if method.is_empty() { class.into() } else { format!("{class}.{method}") }
}

/// Such as `(int, String)`.
pub fn parameters(method_descriptor: &str) -> String {
    // It may come from a log, and only a well-formed one can be taken apart.
    if !descriptor::is_method_descriptor(method_descriptor) {
        return method_descriptor.into();
    }
    let names =
        descriptor::parameters(method_descriptor).map(|parameter| short(&descriptor::java_name(parameter)));
    format!("({})", names.collect::<Vec<_>>().join(", "))
}

pub fn signature(method: &Method) -> String {
    short(&method.name) + &parameters(&method.descriptor)
}

/// With a capital, a full stop and a space.
pub fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.', ' ']).collect()
}

pub fn place(line: Option<u32>, bci: u16) -> String {
    line.map_or_else(|| format!("bytecode {bci}"), |line| format!("line {line}"))
}

pub fn method_link(history: &History, index: usize) -> Html {
    let method = &history.methods[index];
    html! {
        <button class={classes!("link", "jit-method", method.is_library.then_some("library"))}
            title={format!("{}{}", method.name, parameters(&method.descriptor))} onclick={open(Page::Method(index))}>
            {short(&method.name)}
        </button>
    }
}

/// Such as "optimizing code of Main.sum".
pub fn compilation_link(history: &History, index: usize) -> Html {
    let code = &history.compilations[index];
    let name = short(&history.methods[code.method].name);
    html! {
        <button class="link" onclick={open(Page::Compilation(index))}>
            {format!("{} code of {name}{}", code.tier, entry(code))}
        </button>
    }
}

/// Such as "inlined in the optimizing code of Main.sum".
pub fn host(history: &History, host: &Host) -> Html {
    let how = match (host.is_intrinsic, host.is_in_use) {
        (false, true) => "Inlined in the ",
        (false, false) => "Was inlined in the ",
        (true, true) => "An intrinsic in the ",
        (true, false) => "Was an intrinsic in the ",
    };
    html! { <>{how}{compilation_link(history, host.compilation)}</> }
}

/// The tier that runs a method as a part of other code.
pub fn host_badge(history: &History, host: &Host) -> Html {
    let tier = &history.compilations[host.compilation].tier;
    let how = if host.is_intrinsic { "intrinsic" } else { "inlined" };
    crate::widgets::badge(tier_class(Some(tier)), &format!("{tier}, {how}"))
}

/// What follows a method's name if the code is for one of its loops.
pub fn entry(code: &Compilation) -> String {
    code.entry.map(|bci| format!(", for the loop at {}", place(code.entry_line, bci))).unwrap_or_default()
}

/// An event's tone, a word or two for it, and the rest of what there is to say in a line.
pub fn summary(history: &History, index: usize) -> (&'static str, String, String) {
    let event = &history.events[index];
    let (tone, word, mut detail) =
        match (&event.what, event.compilation.map(|index| &history.compilations[index])) {
            (What::Compiled, Some(code)) if code.is_installed => {
                let origin = code.reason.as_ref().or(code.trigger.as_ref());
                let origin = origin.map(|origin| format!(": {origin}")).unwrap_or_default();
                let size = counted(code.size, "byte", "bytes");
                (
                    tier_class(Some(&code.tier)),
                    code.tier.clone(),
                    format!("{size} of Wasm{}{origin}", entry(code)),
                )
            }
            (What::Compiled, code) => {
                let reason =
                    code.map(|code| format!("{}: {}", code.tier, code.reason.as_deref().unwrap_or_default()));
                ("bad", "declined".into(), reason.unwrap_or_default())
            }
            (What::Invalidated { tier, reason }, code) => (
                "bad",
                "invalidated".into(),
                format!("{tier} code{}: {reason}", code.map(entry).unwrap_or_default()),
            ),
            (What::Osr { tier, bci, line, .. }, _) => (
                "mark-osr",
                "OSR".into(),
                format!("the loop at {} goes on in {tier} code", place(*line, *bci)),
            ),
            (What::Deoptimized { method, bci, line, reason, guard, .. }, _) => {
                let inlined = (Some(*method) != event.method)
                    .then(|| format!(" of {}", short(&history.methods[*method].name)));
                let guard = guard.as_ref().map(|guard| format!(" ({guard})")).unwrap_or_default();
                (
                    "mark-deopt",
                    "deopt".into(),
                    format!("at {}{}: {reason}{guard}", place(*line, *bci), inlined.unwrap_or_default()),
                )
            }
            (What::Receivers { bci, line, classes, .. }, _) => {
                let classes: Vec<String> = classes.iter().map(|class| short(class)).collect();
                let detail = format!(
                    "the call at {} is {}",
                    place(*line, *bci),
                    siphon_history::record::morphism(&classes)
                );
                ("mark-receivers", "new class".into(), detail)
            }
            (What::Redefined(class), _) => {
                ("mark-receivers", "redefined".into(), format!("an agent has given {class} other code"))
            }
            (What::Collection(collection), _) => {
                let cause =
                    collection.cause.as_ref().map(|cause| format!(", since {cause}")).unwrap_or_default();
                let kind = if collection.full { "full" } else { "young" };
                let before = number(collection.before >> 10);
                let after = number(collection.after >> 10);
                (
                    "mark-collection",
                    "collection".into(),
                    format!("{kind}, from {before} KB to {after} KB{cause}"),
                )
            }
        };
    detail.extend(
        (event.repeats > 0).then(|| format!(" (and {} after this)", counted(event.repeats, "time", "times"))),
    );
    (tone, word, detail)
}

/// Each row leads to its event's page.
pub fn event_list(history: &History, events: impl Iterator<Item = usize>) -> Html {
    let row = |index: usize| {
        let event = &history.events[index];
        let (tone, word, detail) = summary(history, index);
        let method = event.method.map(|method| &history.methods[method]);
        html! {
            <li class={classes!(method.is_some_and(|method| method.is_library).then_some("library"))}>
                <button onclick={open(Page::Event(index))}>
                    <span class="note number">{duration(event.time)}</span>
                    <span>{crate::widgets::badge(tone, &word)}</span>
                    <span><b>{method.map(|method| short(&method.name) + " ")}</b>{detail}</span>
                </button>
            </li>
        }
    };
    html! { <ol id="events" class="jit-events">{for events.map(row)}</ol> }
}

pub fn verdict(is_yes: bool, yes: &str, no: &str) -> Html {
    if is_yes { crate::widgets::badge("good", yes) } else { crate::widgets::badge("bad", no) }
}

/// A few lines of code.
pub fn snippet(rows: &[Row]) -> Html {
    let lines = rows.iter().map(|row| format!("{}{}\n", "  ".repeat(row.depth), row.text));
    html! { <pre class="jit-snippet" tabindex="0">{lines.collect::<String>()}</pre> }
}

pub fn show_more(shown: usize, all: usize, onclick: Callback<MouseEvent>) -> Html {
    html! {
        if shown < all {
            <p class="jit-more note">
                {format!("{} of {} are shown. ", number(shown as u64), number(all as u64))}
                <button class="small" {onclick}>{"Show more"}</button>
            </p>
        }
    }
}
