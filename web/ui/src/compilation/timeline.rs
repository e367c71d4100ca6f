//! The timeline: a lane for each method that anything has happened to, and the same events as a list.

use siphon_history::timeline::{Lane, Mark, Timeline};
use siphon_history::{History, What};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::parts::{self, counted, duration, short};
use super::{Navigation, Page, filter, open, show_more};
use crate::widgets::{self, tier_class};

const LANES_AT_ONCE: usize = 20;
const EVENTS_AT_ONCE: usize = 100;

pub(super) fn section(history: &History, navigation: &Navigation) -> Html {
    // A method that was only deoptimized as a part of another's code has no lane.
    let has_lane = |&index: &usize| {
        history.methods[index].events.iter().any(|&event| history.events[event].method == Some(index))
    };
    let mut methods: Vec<usize> = navigation.chosen_methods(history).filter(has_lane).collect();
    let excuse = methods.is_empty().then(|| why_no_lanes(history, navigation));
    if history.counts.collections == 0
        && let Some(excuse) = excuse
    {
        return excuse;
    }
    methods.sort_by_key(|&index| (history.methods[index].is_library, history.methods[index].events[0]));
    let mut is_chosen = vec![false; history.methods.len()];
    for &index in &methods {
        is_chosen[index] = true;
    }
    let is_listed = |&index: &usize| {
        let event = &history.events[index];
        // Collections would crowd the rest out.
        let is_redefinition = matches!(event.what, What::Redefined(_));
        event.method.map_or(methods.is_empty() || is_redefinition, |method| is_chosen[method])
    };
    let events: Vec<usize> = (0..history.events.len()).filter(is_listed).collect();
    let lane_count = methods.len().min(LANES_AT_ONCE * (navigation.more + 1));
    let event_count = events.len().min(EVENTS_AT_ONCE * (navigation.more + 1));
    let timeline = Timeline::of(history, &methods[..lane_count], navigation.scale);
    html! {
        <div class="scrolls">
            {excuse}
            <div id="timeline" class="jit-timeline" role="group" onkeydown={move_among_marks}
                aria-label="Timeline. The left and right arrow keys move among a method's marks.">
                for lane in &timeline.lanes { {method_lane(history, lane)} }
                if !timeline.collections.is_empty() {
                    <div class="jit-lane">
                        <span class="note clipped">{counted(history.counts.collections, "collection", "collections")}</span>
                        <div class="jit-track">{marks(history, &timeline.collections)}</div>
                    </div>
                }
                <div class="jit-lane jit-axis" aria-hidden="true">
                    <span />
                    <div class="jit-track">
                        for &(position, time) in &timeline.ticks {
                            <span class="note" style={at(position)}>{duration(time)}</span>
                        }
                    </div>
                </div>
            </div>
            {show_more(lane_count, methods.len())}
            <p class="jit-legend">
                {widgets::tier_badge(None)}
                for tier in history.description.iter().flat_map(|vm| &vm.tiers) { {widgets::tier_badge(Some(&tier.name))} }
                {widgets::badge("mark-osr", "OSR")}
                {widgets::badge("mark-deopt", "deopt")}
                {widgets::badge("mark-receivers", "new class")}
                {widgets::badge("bad", "declined or invalidated")}
            </p>
            {parts::event_list(history, events[..event_count].iter().copied())}
            {show_more(event_count, events.len())}
        </div>
    }
}

fn why_no_lanes(history: &History, navigation: &Navigation) -> Html {
    if let Some(mismatch) = filter::nothing_matches(history, navigation) {
        return mismatch;
    }
    let has_inlined = navigation.chosen_methods(history).any(|method| !history.hosts(method).is_empty());
    let advice = match has_inlined {
        true => "One that is inlined runs as a part of its caller's code. \"Methods\" says where.",
        false => "A method is compiled once it is hot. \"Methods\" says how far each is from that.",
    };
    match navigation.query.trim() {
        "" if has_inlined => widgets::empty("None of the program's methods has code of its own", advice),
        "" if navigation.shows_library => widgets::empty("No method has been compiled", advice),
        "" => widgets::empty("None of the program's own methods has been compiled", advice),
        query => {
            filter::offer_to_clear(&format!("No method that matches “{query}” has code of its own"), advice)
        }
    }
}

fn at(position: f64) -> String {
    format!("left: {:.2}%", 100.0 * position)
}

fn method_lane(history: &History, lane: &Lane) -> Html {
    let ends = lane.stretches.iter().skip(1).map(|stretch| stretch.0).chain([1.0]);
    html! {
        <div class="jit-lane" data-method={short(&history.methods[lane.method].name)}>
            <span class="clipped">{parts::method_link(history, lane.method)}</span>
            <div class="jit-track">
                for (&(start, tier), end) in lane.stretches.iter().zip(ends) {
                    <span class={classes!("jit-stretch", tier_class(tier))} title={tier.unwrap_or("interpreter").to_owned()}
                        style={format!("{}; width: {:.2}%", at(start), 100.0 * (end - start))} />
                }
                {marks(history, &lane.marks)}
            </div>
        </div>
    }
}

fn marks(history: &History, marks: &[Mark]) -> Html {
    let mark = |(index, mark): (usize, &Mark)| {
        let event = &history.events[mark.event];
        let (tone, word, detail) = parts::summary(history, mark.event);
        let mut label = format!("{}, {word}: {detail}", duration(event.time));
        label.extend(
            (mark.count > 1)
                .then(|| format!("; {} close by", counted(mark.count as u64 - 1, "other", "others"))),
        );
        html! {
            <button class={classes!("jit-mark", tone, mark.is_about_code.then_some("of-code"))} style={at(mark.position)}
                tabindex={if index == 0 { "0" } else { "-1" }} title={label.clone()} aria-label={label}
                onclick={open(Page::Event(mark.event))} />
        }
    };
    marks.iter().enumerate().map(mark).collect()
}

fn move_among_marks(event: KeyboardEvent) {
    let current = event.target_unchecked_into::<Element>();
    let next = match &*event.key() {
        "ArrowLeft" => current.previous_element_sibling(),
        "ArrowRight" => current.next_element_sibling(),
        _ => None,
    };
    if let Some(next) = next {
        event.prevent_default();
        let _ = next.unchecked_into::<HtmlElement>().focus();
    }
}
