//! A lane for each method: which tier it was in when, and marks for what happened to it.
//!
//! Positions run from 0 to 1. However many events there are, a lane has a bounded number of things to draw.

use crate::{Event, History, What};

/// Marks that are closer than this share one.
const MARK_WIDTH: f64 = 0.022;
/// A stretch that is shorter than this is not drawn.
const LEAST_STRETCH: f64 = 0.008;
const MARGIN: f64 = 0.03;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Tiers change within microseconds of each other, so by default the events are spaced evenly.
    #[default]
    Order,
    Time,
}

pub struct Timeline<'a> {
    pub lanes: Vec<Lane<'a>>,
    pub collections: Vec<Mark>,
    /// Positions, each with its time.
    pub ticks: Vec<(f64, u64)>,
}

pub struct Lane<'a> {
    pub method: usize,
    /// Where each begins, and its tier. `None` is the interpreter.
    pub stretches: Vec<(f64, Option<&'a str>)>,
    pub marks: Vec<Mark>,
    tier_of_calls: Option<&'a str>,
}

pub struct Mark {
    pub position: f64,
    /// The most notable of those that it stands for.
    pub event: usize,
    pub count: usize,
    /// Whether code came or went. Such marks have a row of their own, below those of running frames.
    pub is_about_code: bool,
}

impl<'a> Timeline<'a> {
    pub fn of(history: &'a History, methods: &[usize], scale: Scale) -> Timeline<'a> {
        let mut lane_indices = vec![None; history.methods.len()];
        for (lane, &method) in methods.iter().enumerate() {
            lane_indices[method] = Some(lane);
        }
        let lane_of = |event: &Event| lane_indices[event.method?];
        let times: Vec<u64> =
            history.events.iter().filter(|event| lane_of(event).is_some()).map(|event| event.time).collect();
        let by_time = |time: u64| time as f64 / history.duration.max(1) as f64;
        let inside = |share: f64| MARGIN + (1.0 - 2.0 * MARGIN) * share;

        let lane = |&method: &usize| Lane {
            method,
            stretches: vec![(0.0, None)],
            marks: Vec::new(),
            tier_of_calls: None,
        };
        let mut lanes = methods.iter().map(lane).collect::<Vec<_>>();
        let mut collections = Vec::new();
        let mut passed = 0;
        for (index, event) in history.events.iter().enumerate() {
            let lane = lane_of(event);
            passed += usize::from(lane.is_some());
            let position = inside(match scale {
                Scale::Order if !times.is_empty() => {
                    (passed as f64 + if lane.is_some() { 0.0 } else { 0.5 }) / (times.len() + 1) as f64
                }
                _ => by_time(event.time),
            });
            if let Some(lane) = lane {
                lanes[lane].change_tier(history, event, position);
                add_mark(&mut lanes[lane].marks, history, index, position);
            } else if matches!(event.what, What::Collection(_)) {
                add_mark(&mut collections, history, index, position);
            }
        }

        let tick = |quarter: u64| match scale {
            Scale::Order if !times.is_empty() => {
                let rank = (times.len() + 1) * quarter as usize / 4;
                let time =
                    rank.checked_sub(1).map_or(0, |index| *times.get(index).unwrap_or(&history.duration));
                (inside(rank as f64 / (times.len() + 1) as f64), time)
            }
            _ => (inside(quarter as f64 / 4.0), history.duration / 4 * quarter),
        };
        let mut ticks: Vec<(f64, u64)> = (0..=4).map(tick).collect();
        ticks.dedup();
        Timeline { lanes, collections, ticks }
    }
}

impl<'a> Lane<'a> {
    /// A lane shows the tier of the latest code that the method was given, or that one of its loops entered.
    fn change_tier(&mut self, history: &'a History, event: &'a Event, position: f64) {
        let code = event.compilation.map(|index| &history.compilations[index]);
        match (&event.what, code) {
            (What::Compiled, Some(code)) if code.is_installed && code.entry.is_none() => {
                self.tier_of_calls = Some(&code.tier);
                self.begin_stretch(position, self.tier_of_calls);
            }
            (What::Osr { tier, .. }, _) => self.begin_stretch(position, Some(tier)),
            (What::Invalidated { tier, .. }, _) => {
                let is_for_loop = code.is_some_and(|code| code.entry.is_some());
                self.tier_of_calls.take_if(|own| !is_for_loop && own == tier);
                if self.stretches.last().is_some_and(|stretch| stretch.1 == Some(tier)) {
                    self.begin_stretch(position, None);
                    // Only the loop has lost its code, and the next call finds the method's own.
                    self.begin_stretch((position + MARK_WIDTH).min(1.0), self.tier_of_calls);
                }
            }
            _ => {}
        }
    }

    fn begin_stretch(&mut self, mut start: f64, tier: Option<&'a str>) {
        while let Some(short) = self.stretches.pop_if(|last| start - last.0 < LEAST_STRETCH) {
            start = start.min(short.0);
        }
        if self.stretches.last().is_none_or(|last| last.1 != tier) {
            self.stretches.push((start, tier));
        }
    }
}

fn add_mark(marks: &mut Vec<Mark>, history: &History, event: usize, position: f64) {
    let is_about_code = matches!(history.events[event].what, What::Compiled | What::Invalidated { .. });
    let is_deoptimization = |event: usize| matches!(history.events[event].what, What::Deoptimized { .. });
    match marks.iter_mut().rfind(|mark| mark.is_about_code == is_about_code) {
        Some(mark) if position - mark.position < MARK_WIDTH => {
            mark.count += 1;
            mark.event =
                if is_deoptimization(event) && !is_deoptimization(mark.event) { event } else { mark.event };
        }
        _ => marks.push(Mark { position, event, count: 1, is_about_code }),
    }
}
