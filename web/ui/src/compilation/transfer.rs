//! One event that has no code of its own: above all a deoptimization or an OSR entry, which move a frame between tiers.

use std::collections::BTreeMap;

use siphon_history::record::{self, Frame, Frames, Value};
use siphon_history::{Event, What, guards, source};
use siphon_project::{Project, View};
use yew::prelude::*;

use super::generations;
use super::parts::{self, counted, duration, place, short};
use super::watched::Watched;
use crate::widgets::{self, tier_class};
use crate::{stacks, store};

pub(super) fn page(watched: &Watched, index: usize) -> Html {
    let history = &watched.history;
    let event = &watched.history.events[index];
    let fact = |name: &str, value: Html| html! { <><dt>{name}</dt><dd>{value}</dd></> };
    let (facts, picture) = match &event.what {
        What::Deoptimized { tier, method, bci, line, instruction, reason, guard, frames, modified } => {
            let name = &history.methods[*method].name;
            let guards = guards::failed(history, event);
            let facts = html! {
                <>
                    {fact("Reason", html! { <b>{reason}</b> })}
                    if let Some(guard) = guard {
                        {fact("Failed", html! { <span id="failed-check">{&guard.check}</span> })}
                        if let Some(seen) = &guard.seen {
                            {fact("Expected", html! { <code id="expected-classes">{guard.expectation()}</code> })}
                            {fact("Seen", html! { <code id="seen-class">{seen}</code> })}
                        }
                    }
                    {fact("Where", html! {
                        <>{parts::method_link(history, *method)}{", "}{place(*line, *bci)}{source_line(watched, event, name, *line)}</>
                    })}
                    {instruction.as_ref().map(|text| fact("Instruction", html! { <code>{format!("{bci}: {text}")}</code> }))}
                    {(!guards.is_empty()).then(|| fact("Guard", html! { <pre id="guard">{guards.join("\n")}</pre> }))}
                </>
            };
            (facts, frames.as_ref().map_or_else(no_frames, |frames| thaw(tier, frames, modified.as_deref())))
        }
        What::Osr { tier, bci, line, prologue, values } => {
            let name = event.method.map_or("", |method| &history.methods[method].name);
            let place = html! { <>{format!("The loop at {}", place(*line, *bci))}{source_line(watched, event, name, *line)}</> };
            (fact("Where", place), replacement(tier, prologue, values))
        }
        What::Receivers { bci, line, instruction, classes } => {
            let facts = html! {
                <>
                    {fact("Where", place(*line, *bci).into())}
                    {instruction.as_ref().map(|text| fact("Instruction", html! { <code>{format!("{bci}: {text}")}</code> }))}
                    {fact("The call is", html! { <b id="receivers">{record::morphism(classes)}</b> })}
                </>
            };
            let outlook = match classes.len() {
                ..=2 => "Optimized code can test for each of the two, and inline both methods.",
                _ => "The profile has room for two classes. From now on it only says that there are many.",
            };
            (facts, html! { <p class="note">{outlook}</p> })
        }
        What::Collection(collection) => {
            let pause = fact("Pause", duration(collection.nanos / 1000).into());
            let picture = collection.generations.as_ref().map(generations::picture);
            (
                html! { <>{fact("Heap", parts::summary(history, index).2.into())}{pause}</> },
                picture.unwrap_or_default(),
            )
        }
        What::Redefined(class) => {
            let outlook = "New calls get the new code, and frames that exist finish in the old. Compiled code with a copy of an old method is invalidated.";
            (fact("Class", html! { <code>{class}</code> }), html! { <p class="note">{outlook}</p> })
        }
        What::Compiled | What::Invalidated { .. } => {
            (fact("What", parts::summary(history, index).2.into()), html! {})
        }
    };
    let again =
        (event.repeats > 0).then(|| format!(", and {} after that", counted(event.repeats, "time", "times")));
    html! {
        <div class="scrolls section">
            <dl id="event-facts" class="facts">
                {facts}
                {event.compilation.map(|index| fact("Code", parts::compilation_link(history, index)))}
                {fact("When", html! { <>{duration(event.time)}{again}{" "}{visit_button(watched, event)}</> })}
            </dl>
            {picture}
        </div>
    }
}

/// Takes the debugger to an event.
pub(super) fn visit_button(watched: &Watched, event: &Event) -> Option<Html> {
    let number = event.number.filter(|_| watched.log.is_none() && stacks::can_go_to_events())?;
    let onclick = move |_| {
        store::change(|project: &mut Project| project.view = View::Stacks);
        stacks::go_to_event(number);
    };
    Some(html! { <button id="go-to-event" class="small" {onclick}>{"Pause there"}</button> })
}

fn source_line(watched: &Watched, event: &Event, method: &str, line: Option<u32>) -> Option<Html> {
    let code = watched.history.compilations[event.compilation?].code.as_ref()?;
    let path = source::path(code.methods.iter().find(|own| own.about.method == method)?)?;
    let text = watched.source(&path)?.lines().nth(line?.checked_sub(1)? as usize)?;
    Some(html! { <>{": "}<code>{text.trim()}</code></> })
}

fn no_frames() -> Html {
    html! { <p class="note">{"The frames of this deoptimization were not recorded."}</p> }
}

fn thaw(tier: &str, thaw: &Frames, modified: Option<&Frame>) -> Html {
    // One word of the compiled frame may serve several variables.
    let mut stored = BTreeMap::<u32, (&Value, Vec<String>)>::new();
    let mut constants = Vec::new();
    let variables = thaw.frames.iter().map(|frame| (short(&frame.about.method), &frame.values[..]));
    for (owner, values) in
        variables.chain(thaw.objects.iter().map(|object| (short(&object.type_name), fields(object))))
    {
        for value in values {
            let name = format!("{} of {owner}", value.name);
            match value.offset {
                Some(offset) => stored.entry(offset).or_insert((value, Vec::new())).1.push(name),
                None if value.object.is_none() => constants.push(format!("{name} = {}", value.value)),
                None => {}
            }
        }
    }
    let inlined: Vec<String> = thaw.frames.iter().skip(1).map(|frame| short(&frame.about.method)).collect();
    html! {
        <div class="jit-transfer">
            <div id="compiled-frame" class="column">
                <h4>{"One compiled frame "}<span class="note">{counted(thaw.size.into(), "byte", "bytes")}</span></h4>
                <div class={classes!("card", "toned", tier_class(Some(tier)))}>
                    <div class="row">{widgets::tier_badge(Some(tier))}<b>{thaw.frames.first().map(|frame| short(&frame.about.method))}</b></div>
                    if !inlined.is_empty() {
                        <div class="note">{format!("with {} inlined", inlined.join(" and "))}</div>
                    }
                    <table class="jit-values">
                        for (offset, (value, names)) in stored {
                            <tr><th>{format!("+{offset}")}</th><td>{shown(value)}<div class="note">{names.join(", ")}</div></td></tr>
                        }
                    </table>
                    if !constants.is_empty() {
                        <p><span class="note">{"Constants in the code: "}</span>{constants.join(", ")}</p>
                    }
                    if !thaw.objects.is_empty() {
                        <p><span class="note">{"Never allocated: "}</span>
                            {thaw.objects.iter().map(|object| short(&object.type_name)).collect::<Vec<_>>().join(", ")}</p>
                    }
                </div>
            </div>
            <span class="jit-arrow" aria-label="became" />
            <div id="interpreter-frames" class="column">
                <h4>{counted(thaw.frames.len() as u64, "interpreter frame", "interpreter frames")}</h4>
                for frame in thaw.frames.iter().rev() { {interpreted(frame, None)} }
                for object in &thaw.objects {
                    <div class="card jit-rebuilt">
                        <div class="row">{widgets::badge("jit-new", "rebuilt")}{shown(object)}</div>
                        {values(fields(object), None)}
                    </div>
                }
                if let Some(frame) = modified {
                    <h4>{"What a handler put in the top frame's place"}</h4>
                    <div id="modified-frame">{interpreted(frame, thaw.frames.last().filter(|old| old.about.method == frame.about.method))}</div>
                }
            </div>
        </div>
    }
}

fn replacement(tier: &str, prologue: &[String], carried: &[Value]) -> Html {
    html! {
        <div class="jit-transfer">
            <div id="carried-values" class="column">
                <h4>{"The values that are carried over"}</h4>
                <div class="card toned tier-interpreter">
                    {widgets::tier_badge(None)}
                    {values(carried, None)}
                    <p class="note">{"A local that will not be read again is left behind."}</p>
                </div>
            </div>
            <span class="jit-arrow" aria-label="became" />
            <div class="column">
                <h4>{"The prologue"}</h4>
                <div class={classes!("card", "toned", tier_class(Some(tier)))}>
                    {widgets::tier_badge(Some(tier))}
                    <pre id="prologue">{prologue.join("\n")}</pre>
                    <p class="note">{"These steps would rebuild the frame, and jump into the loop."}</p>
                </div>
            </div>
        </div>
    }
}

/// Values that differ from those in `before` are marked.
fn interpreted(frame: &Frame, before: Option<&Frame>) -> Html {
    html! {
        <div class="card toned tier-interpreter">
            <div class="row">
                {widgets::tier_badge(None)}<b>{short(&frame.about.method)}</b><span class="note">{place(frame.line, frame.bci)}</span>
            </div>
            {values(&frame.values, before)}
        </div>
    }
}

fn values(values: &[Value], before: Option<&Frame>) -> Html {
    // The handler may have collected garbage, so an address that differs means nothing.
    let is_changed = |value: &Value, before: &Frame| {
        let is_same = |old: &Value| {
            old.value == value.value
                || old.type_name == value.type_name && old.value.starts_with('@') && !old.value.contains('=')
        };
        !before.values.iter().any(|old| old.slot == value.slot && is_same(old))
    };
    html! {
        <table class="jit-values">
            for value in values {
                <tr>
                    <th>{&value.name}</th>
                    <td>
                        {shown(value)}{" "}
                        {value.object.map(|_| widgets::badge("jit-new", "rebuilt"))}
                        {before.filter(|before| is_changed(value, before)).map(|_| widgets::badge("jit-new", "changed"))}
                    </td>
                </tr>
            }
        </table>
    }
}

fn shown(value: &Value) -> Html {
    html! { <code><span class="note">{short(&value.type_name)}{" "}</span>{&value.value}</code> }
}

fn fields(object: &Value) -> &[Value] {
    object.fields.as_deref().unwrap_or_default()
}
