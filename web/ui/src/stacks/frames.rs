//! The Stacks view: each thread's frames, innermost first, beside the current bytecode.

use siphon_project::{Project, View};
use siphon_protocol::debugger::{Frame, Part, Snapshot, Thread};
use siphon_protocol::moves::Standing;
use yew::prelude::*;

use super::controls::{self, SteppingBar};
use super::listing::Bytecode;
use super::model::{self, Model, Settings};
use super::parts::{self, value};
use crate::store::{self, use_store};
use crate::widgets;

#[component]
pub fn StacksView() -> Html {
    let model = model::use_model();
    let enters_library = use_store::<Settings>().enters_library;
    html! {
        <>
            <SteppingBar />
            {model.snapshot.as_ref().map(refusals)}
            if let Some(snapshot) = model.snapshot.as_ref().filter(|snapshot| has_frames(snapshot)) {
                <div class="stacks" data-moment={model.paused_at().map(|moment| moment.to_string())}>
                    <div class="threads">
                        for thread in &snapshot.threads {
                            {Drawing { snapshot, thread, enters_library }.thread()}
                        }
                        {parts::left_out(Part::Threads, snapshot.threads_left_out, "thread")}
                        {monitors(snapshot)}
                    </div>
                    if let Some(listing) = &snapshot.listing {
                        <Bytecode listing={listing.clone()} />
                    }
                </div>
            } else {
                {nothing_to_show(&model, "frames")}
            }
        </>
    }
}

/// After a deadlock or `System.exit` there still are some.
pub fn has_frames(snapshot: &Snapshot) -> bool {
    let mut frames = snapshot.threads.iter().flat_map(|thread| &thread.frames);
    matches!(snapshot.standing, Standing::Paused { .. }) || frames.any(|frame| !frame.is_library)
}

pub fn nothing_to_show(model: &Model, what: &str) -> Html {
    match &model.snapshot {
        Some(Snapshot { standing: Standing::Ended, .. }) => widgets::empty(
            "The program has ended",
            "Press Back to return to its last line, or Step to start again.",
        ),
        _ => widgets::empty(
            &format!("No {what} yet"),
            "Press Step to walk through the program, or click beside a line to set a breakpoint and press Run.",
        ),
    }
}

fn refusals(snapshot: &Snapshot) -> Html {
    let show = |class| {
        move |_| {
            store::change(|model: &mut Model| model.focus.class = Some(class));
            store::change(|project: &mut Project| project.view = View::Classes);
        }
    };
    html! {
        for class in &snapshot.refused {
            <p class="notice bad">
                {format!("The verifier has refused {}. ", class.name)}
                <button class="link show-refusal" onclick={show(class.id)}>{"Show the instruction"}</button>
            </p>
        }
    }
}

struct Drawing<'a> {
    snapshot: &'a Snapshot,
    thread: &'a Thread,
    enters_library: bool,
}

impl Drawing<'_> {
    fn thread(&self) -> Html {
        // A frame in memory is a call, after those that are inlined into it.
        let hosts: Vec<&[Frame]> = self
            .thread
            .frames
            .chunk_by(|inner, outer| inner.is_inlined && inner.index + 1 == outer.index)
            .collect();
        let is_folded = |calls: &[Frame]| !self.enters_library && calls.iter().all(|call| call.is_library);
        let mut pieces = Vec::new();
        let mut next_index = 0;
        for group in hosts.chunk_by(|inner, outer| is_folded(inner) && is_folded(outer)) {
            let first = &group[0][0];
            let last = group.iter().flat_map(|calls| *calls).last();
            if first.index > next_index {
                let gap = parts::left_out(Part::Frames(self.thread.id), first.index - next_index, "frame");
                pieces.push(html! { <p class="gap">{gap}</p> });
            }
            next_index = last.map_or(0, |last| last.index + 1);
            pieces.push(if is_folded(group[0]) {
                fold(first, next_index - first.index)
            } else {
                self.host(group[0])
            });
        }
        html! {
            <section class="thread" data-thread={self.thread.name.clone()}>
                <h3>{&self.thread.name}{" "}<span class="note">{&self.thread.activity}</span></h3>
                {for pieces}
            </section>
        }
    }

    fn host(&self, calls: &[Frame]) -> Html {
        let nested = calls.iter().fold(Html::default(), |inlined, call| self.call(call, inlined));
        html! { <div class={classes!("card", "toned", "frame", widgets::tier_class(calls[0].tier.as_deref()))}>{nested}</div> }
    }

    fn call(&self, frame: &Frame, inlined: Html) -> Html {
        let key = Some((self.thread.id, frame.index));
        let is_listed = self.snapshot.listing.as_ref().is_some_and(|listing| listing.frame == key);
        let place = frame.line.map_or(format!("at {}", frame.bci), |line| format!("line {line}"));
        html! {
            <div class={classes!("call", frame.is_inlined.then_some("inlined"), frame.is_library.then_some("library"))}>
                {inlined}
                <div class="heading">
                    <button class="title" aria-pressed={is_listed.to_string()} title={frame.title.clone()}
                        onclick={model::refocus(move |focus, _| focus.frame = key)}>{&frame.title}</button>
                    if frame.is_native {
                        {widgets::badge("calm", "native")}
                    } else {
                        <span class="note place">{place}</span>
                        if frame.is_inlined {
                            {widgets::badge(widgets::tier_class(frame.tier.as_deref()), "inlined")}
                        } else {
                            {widgets::tier_badge(frame.tier.as_deref())}
                        }
                    }
                </div>
                if !frame.locals.is_empty() {
                    <dl class="locals">
                        for local in &frame.locals {
                            <div data-name={local.name.clone()}>
                                <dt><span class="note">{&local.type_name}</span>{" "}{&local.name}</dt>
                                <dd>{value(local)}{parts::last_write(local)}</dd>
                            </div>
                        }
                    </dl>
                }
                {parts::left_out(Part::Variables, frame.variables_left_out, "variable")}
                if !frame.operands.is_empty() || is_listed && !frame.is_native {
                    <div class="operands">
                        <span class="note">{if frame.operands.is_empty() { "No operands" } else { "Operands" }}</span>
                        <ol>
                            for operand in &frame.operands {
                                <li>
                                    if !operand.text.as_ref().is_some_and(|text| text.starts_with(&operand.type_name)) {
                                        <span class="note">{&operand.type_name}</span>{" "}
                                    }
                                    {value(operand)}
                                </li>
                            }
                        </ol>
                    </div>
                }
            </div>
        }
    }
}

fn fold(innermost: &Frame, count: u32) -> Html {
    html! {
        <button class="fold quiet small clipped" title="Show the library's frames" onclick={|_| controls::show_library(true)}>
            {format!("▸ {count} library {}: {}", if count == 1 { "frame" } else { "frames" }, innermost.title)}
        </button>
    }
}

pub fn monitors(snapshot: &Snapshot) -> Html {
    html! {
        if !snapshot.monitors.is_empty() {
            <section class="monitors">
                <h3>{"Monitors"}</h3>
                for monitor in &snapshot.monitors {
                    <dl class="card facts monitor">
                        <dt>{"Of"}</dt><dd><code>{monitor.object.text.clone()}</code></dd>
                        <dt>{"Held by"}</dt><dd class="holder">{monitor.holder.as_deref().unwrap_or("nobody")}</dd>
                        if !monitor.entering.is_empty() {
                            <dt>{"Awaited by"}</dt><dd class="entering">{monitor.entering.join(", ")}</dd>
                        }
                        if !monitor.waiting.is_empty() {
                            <dt>{"In wait()"}</dt><dd class="waiting">{monitor.waiting.join(", ")}</dd>
                        }
                    </dl>
                }
                {parts::left_out(Part::Monitors, snapshot.monitors_left_out, "monitor")}
            </section>
        }
    }
}
