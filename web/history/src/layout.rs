//! Places the blocks of a graph, once for all its passes, so that no block moves as the passes go by.
//!
//! A block lies below whatever jumps forward to it in any pass. Two blocks may share a spot if no pass has both, which
//! lets a block grow into the room of those that it swallows. The hot path keeps to the first column.

use std::collections::HashMap;

use crate::graph::{Block, Stage};

/// In pixels, as are all lengths.
pub const BLOCK_WIDTH: u32 = 290;
pub const LINE_HEIGHT: u32 = 18;
const COLUMN_GAP: u32 = 32;
const ROW_GAP: u32 = 30;
/// Larger graphs are of no use as drawings.
const MAX_BLOCKS: usize = 800;
const MAX_STAGES: usize = 200;

pub struct Layout {
    pub width: u32,
    pub height: u32,
    /// The top left corner of each block, by its number.
    corners: HashMap<u32, (u32, u32)>,
}

pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub is_one_of_several: bool,
    pub is_backward: bool,
    pub points: Vec<(u32, u32)>,
}

/// One block, in all the passes.
struct Life {
    number: u32,
    /// Zero in a pass that does not have it.
    heights: Vec<u32>,
    frequency: f32,
    /// Each with the most that this block is high in a pass that has the edge.
    successors: Vec<(usize, u32)>,
    top: u32,
    column: usize,
}

pub fn block_height(block: &Block) -> u32 {
    LINE_HEIGHT * (block.lines.len() as u32 + 1) + 8
}

impl Layout {
    /// `None` if the graph is too large.
    pub fn of(stages: &[Stage]) -> Option<Layout> {
        let mut lives = lives(stages)?;
        let order = topological_order(&lives);
        let mut is_placed = vec![false; lives.len()];
        for &index in &order {
            is_placed[index] = true;
            for (next, height) in lives[index].successors.clone() {
                if !is_placed[next] {
                    lives[next].top = lives[next].top.max(lives[index].top.saturating_add(height + ROW_GAP));
                }
            }
        }

        let mut by_heat = order;
        by_heat.sort_by(|&a, &b| lives[b].frequency.total_cmp(&lives[a].frequency));
        let mut columns: Vec<Vec<usize>> = Vec::new();
        for index in by_heat {
            let is_free =
                |column: &Vec<usize>| !column.iter().any(|&other| lives[index].overlaps(&lives[other]));
            let column = columns.iter().position(is_free).unwrap_or(columns.len());
            columns.resize(columns.len().max(column + 1), Vec::new());
            columns[column].push(index);
            lives[index].column = column;
        }

        let left = |column: usize| COLUMN_GAP + column as u32 * (BLOCK_WIDTH + COLUMN_GAP);
        let bottom = |life: &Life| life.top + life.heights.iter().max().unwrap_or(&0);
        Some(Layout {
            width: left(columns.len()),
            height: lives.iter().map(bottom).max().unwrap_or(0) + 2 * ROW_GAP,
            corners: lives
                .iter()
                .map(|life| (life.number, (left(life.column), life.top + ROW_GAP)))
                .collect(),
        })
    }

    pub fn corner(&self, block: u32) -> (u32, u32) {
        self.corners.get(&block).copied().unwrap_or_default()
    }

    /// An edge goes straight down if no block is in its way, and else along the gap between two columns.
    pub fn edges(&self, blocks: &[Block]) -> Vec<Edge> {
        let mut edges = Vec::new();
        for block in blocks {
            let (left, top) = self.corner(block.number);
            let bottom = top + block_height(block);
            let count = block.successors.len() as u32;
            for (index, &to) in block.successors.iter().enumerate().take(MAX_BLOCKS) {
                let (target_left, target_top) = self.corner(to);
                let is_backward = target_top <= top;
                let start = (left + BLOCK_WIDTH * (index as u32 + 1) / (count + 1), bottom);
                let is_in_the_way = |other: &Block| {
                    let (other_left, other_top) = self.corner(other.number);
                    other_left == left && (bottom..target_top).contains(&other_top)
                };
                let track = 4 * (edges.len() as u32 % 4);
                let above = target_top.saturating_sub(10 + track / 2);
                let points = if is_backward || blocks.iter().any(is_in_the_way) {
                    let is_on_left = is_backward || target_left < left;
                    let gap = if is_on_left {
                        left.saturating_sub(8 + track)
                    } else {
                        left + BLOCK_WIDTH + 8 + track
                    };
                    let end =
                        target_left + if gap < target_left { 30 + track } else { BLOCK_WIDTH - 30 - track };
                    let below = bottom + 6 + track / 2;
                    vec![start, (start.0, below), (gap, below), (gap, above), (end, above), (end, target_top)]
                } else {
                    let end =
                        if target_left == left { start.0 } else { target_left + BLOCK_WIDTH / 2 + track };
                    vec![start, (start.0, above), (end, above), (end, target_top)]
                };
                edges.push(Edge {
                    from: block.number,
                    to,
                    is_one_of_several: count > 1,
                    is_backward,
                    points,
                });
            }
        }
        edges
    }
}

impl Life {
    fn overlaps(&self, other: &Life) -> bool {
        self.heights.iter().zip(&other.heights).any(|(&own, &others)| {
            own > 0
                && others > 0
                && self.top < other.top + others + ROW_GAP
                && other.top < self.top + own + ROW_GAP
        })
    }
}

fn lives(stages: &[Stage]) -> Option<Vec<Life>> {
    let mut lives = Vec::new();
    let mut indices = HashMap::new();
    for block in stages.iter().take(MAX_STAGES).flat_map(|stage| stage.blocks.iter()) {
        indices.entry(block.number).or_insert_with(|| {
            let heights = vec![0; stages.len().min(MAX_STAGES)];
            lives.push(Life {
                number: block.number,
                heights,
                frequency: 0.0,
                successors: vec![],
                top: 0,
                column: 0,
            });
            lives.len() - 1
        });
    }
    if lives.len() > MAX_BLOCKS
        || stages.len() > MAX_STAGES
        || stages.iter().any(|stage| stage.blocks.len() > MAX_BLOCKS)
    {
        return None;
    }
    for (pass, stage) in stages.iter().enumerate() {
        // The text lists the blocks in reverse postorder, so an edge to an earlier one closes a loop.
        let mut is_listed = vec![false; lives.len()];
        for block in stage.blocks.iter() {
            let index = indices[&block.number];
            let height = block_height(block);
            is_listed[index] = true;
            let life = &mut lives[index];
            life.heights[pass] = height;
            life.frequency = life.frequency.max(block.frequency);
            for &next in
                block.successors.iter().filter_map(|next| indices.get(next)).filter(|&&next| !is_listed[next])
            {
                match life.successors.iter_mut().find(|known| known.0 == next) {
                    Some(known) => known.1 = known.1.max(height),
                    None => life.successors.push((next, height)),
                }
            }
        }
    }
    Some(lives)
}

fn topological_order(lives: &[Life]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; lives.len()];
    for root in 0..lives.len() {
        // Each with how many of its successors have been looked at.
        let mut path = if std::mem::replace(&mut is_seen[root], true) { vec![] } else { vec![(root, 0)] };
        while let Some((index, done)) = path.pop() {
            match lives[index].successors.get(done) {
                None => order.push(index),
                Some(&(next, _)) => {
                    path.push((index, done + 1));
                    path.extend((!std::mem::replace(&mut is_seen[next], true)).then_some((next, 0)));
                }
            }
        }
    }
    order.reverse();
    order
}
