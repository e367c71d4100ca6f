//! Leads arrows around boxes that stand in columns.
//!
//! An arrow goes up or down only in the *gap* to the right of a column, in a *lane* of that gap. It crosses columns only
//! by a *corridor*: a height at which none of them has a box. Arrows to one box share their lanes and corridors.
//!
//! Invariant: once it has left its own box, an arrow touches none but the one that it points to.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::diagram::Column;

// In pixels.
const LANE: u32 = 6;
/// Between a column and the nearest lane. An arrowhead fits in it.
const SHOULDER: u32 = 15;
/// How far above or below a box a corridor may be, the best first. Two boxes have room for them between them.
const CLEARANCES: [u32; 3] = [9, 5, 13];
const MIN_CLEARANCE: u32 = 4;
/// An arrow goes so far out of its way to have a corridor to itself.
const DETOUR: u32 = 120;

/// Beyond so many lanes, a narrow gap is worth more than arrows that do not cross.
const TIDY_LANES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub x: u32,
    pub y: u32,
}

/// A column and a height.
type End = (usize, u32);

#[derive(Clone, Copy)]
pub struct Arrow {
    pub from: End,
    pub to: End,
}

impl Arrow {
    /// An arrow forwards ends on the left of its box, and any other on the right.
    fn last_gap(self) -> usize {
        if self.to.0 > self.from.0 { self.to.0 - 1 } else { self.to.0 }
    }

    /// The columns between its first gap and its last.
    fn crossed(self) -> RangeInclusive<usize> {
        self.from.0.min(self.last_gap()) + 1..=self.from.0.max(self.last_gap())
    }
}

pub struct Routes {
    /// Each with its corridor, if it needs one.
    arrows: Vec<(Arrow, Option<u32>)>,
    /// By the gap, and the end of the arrows that use it.
    lanes: HashMap<(usize, End), u32>,
    lane_counts: Vec<u32>,
}

impl Routes {
    pub fn find(columns: &[Column], arrows: impl Iterator<Item = Arrow>) -> Routes {
        let mut routes =
            Routes { arrows: Vec::new(), lanes: HashMap::new(), lane_counts: vec![0; columns.len()] };
        let mut corridors = HashMap::new();
        for arrow in arrows {
            let corridor = (!arrow.crossed().is_empty()).then(|| corridor(columns, arrow, &mut corridors));
            routes.arrows.push((arrow, corridor));
        }
        routes.assign_lanes();
        routes
    }

    /// Stretches that overlap get different lanes.
    fn assign_lanes(&mut self) {
        let mut stretches: HashMap<(usize, End), (u32, u32)> = HashMap::new();
        for &(arrow, corridor) in &self.arrows {
            let first = (arrow.from.0, arrow.from.1, corridor.unwrap_or(arrow.to.1));
            let last = corridor.map(|corridor| (arrow.last_gap(), corridor, arrow.to.1));
            for (gap, start, end) in [first].into_iter().chain(last).filter(|(_, start, end)| start != end) {
                let stretch = stretches.entry((gap, arrow.to)).or_insert((start, start));
                *stretch = (stretch.0.min(start).min(end), stretch.1.max(start).max(end));
            }
        }
        // Most arrows go down. They do not cross if the one that starts lower turns sooner.
        let mut stretches: Vec<_> = stretches.into_iter().collect();
        stretches.sort_by_key(|&(key, stretch)| std::cmp::Reverse((stretch, key)));
        // For each lane of each gap, how far up it is taken.
        let mut gaps: Vec<Vec<u32>> = vec![Vec::new(); self.lane_counts.len()];
        for ((gap, end), (top, bottom)) in stretches {
            let tops = &mut gaps[gap];
            let is_free = |&other_top: &u32| other_top > bottom + LANE;
            let outside = tops.iter().rposition(|top| !is_free(top)).map_or(0, |lane| lane + 1);
            let lane = if outside < TIDY_LANES {
                outside
            } else {
                tops.iter().position(is_free).unwrap_or(tops.len())
            };
            tops.resize(tops.len().max(lane + 1), top);
            tops[lane] = top;
            let lane = lane as u32;
            self.lanes.insert((gap, end), lane);
            self.lane_counts[gap] = self.lane_counts[gap].max(lane + 1);
        }
    }

    pub fn gap_width(&self, gap: usize) -> u32 {
        2 * SHOULDER + LANE * self.lane_counts[gap].saturating_sub(1)
    }

    /// For each arrow, once the columns have their places. It starts `inset` pixels inside its box.
    pub fn corners(&self, columns: &[Column], inset: u32) -> Vec<Vec<Point>> {
        let right = |column: usize| columns[column].left + columns[column].width;
        let corners = |&(arrow, corridor): &(Arrow, Option<u32>)| {
            let Arrow { from, to } = arrow;
            let lane = |gap| right(gap) + SHOULDER + LANE * self.lanes.get(&(gap, to)).copied().unwrap_or(0);
            let first = lane(from.0);
            let last = lane(arrow.last_gap());
            let across = corridor.unwrap_or(to.1);
            let end = if to.0 > from.0 { columns[to.0].left } else { right(to.0) };
            let corners = [
                (right(from.0) - inset, from.1),
                (first, from.1),
                (first, across),
                (last, across),
                (last, to.1),
                (end, to.1),
            ];
            let mut corners = corners.map(|(x, y)| Point { x, y }).to_vec();
            corners.dedup();
            corners
        };
        self.arrows.iter().map(corners).collect()
    }
}

/// The one that makes the arrow shortest. `taken` says, by a column and a height, where the arrow there goes.
fn corridor(columns: &[Column], arrow: Arrow, taken: &mut HashMap<(usize, u32), End>) -> u32 {
    let crossed = &columns[arrow.crossed()];
    let edges = crossed.iter().flat_map(|column| &column.boxes);
    let beside = edges.flat_map(|&(top, bottom)| {
        CLEARANCES
            .into_iter()
            .flat_map(move |clearance| [top.checked_sub(clearance), Some(bottom + clearance)])
    });
    let is_clear = |column: &Column, y: u32| {
        let next = column.boxes.partition_point(|&(_, bottom)| bottom + MIN_CLEARANCE < y);
        column.boxes.get(next).is_none_or(|&(top, _)| y + MIN_CLEARANCE < top)
    };
    let cost = |&y: &u32| {
        let is_taken =
            arrow.crossed().any(|column| taken.get(&(column, y)).is_some_and(|&end| end != arrow.to));
        y.abs_diff(arrow.from.1) + y.abs_diff(arrow.to.1) + if is_taken { DETOUR } else { 0 }
    };
    let heights = [arrow.from.1, arrow.to.1].into_iter().chain(beside.flatten());
    let clear = heights.filter(|&y| crossed.iter().all(|column| is_clear(column, y)));
    let best = clear.min_by_key(cost).expect("the way below the lowest box is clear");
    taken.extend(arrow.crossed().map(|column| ((column, best), arrow.to)));
    best
}
