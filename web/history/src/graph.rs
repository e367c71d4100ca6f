//! A tier's graph after each pass, read from its text, and what each pass has changed.
//!
//! A node keeps its number from pass to pass, and so does a block.

use std::collections::HashMap;
use std::rc::Rc;

use siphon_log::graph as text;

/// The graph as one pass has left it.
pub struct Stage {
    pub pass: String,
    /// They include the lines that the pass has removed.
    pub blocks: Rc<[Block]>,
    /// The nodes that went with their blocks.
    pub lost_lines: Vec<Line>,
    pub lost_blocks: Vec<u32>,
    /// If the text is not that of a graph.
    pub plain_text: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub number: u32,
    /// Without its colon.
    pub heading: String,
    pub change: Change,
    /// How often it is expected to run in one call.
    pub frequency: f32,
    pub lines: Vec<Line>,
    pub successors: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub node: Option<u32>,
    pub text: String,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    Added,
    Rewritten,
    /// From another block that is still there.
    Moved,
    Removed,
}

impl Stage {
    pub fn all(graphs: &[(String, Option<String>)]) -> Vec<Stage> {
        let mut stages = Vec::<Stage>::new();
        let mut current = Rc::<[Block]>::from([]);
        for (pass, text) in graphs {
            let plain_text = stages.last().and_then(|stage| stage.plain_text.clone());
            let mut stage = Stage {
                pass: pass.clone(),
                blocks: current.clone(),
                lost_lines: vec![],
                lost_blocks: vec![],
                plain_text,
            };
            if let Some(text) = text {
                let previous = std::mem::replace(&mut current, parse(text).into());
                stage.plain_text = current.is_empty().then(|| text.as_str().into());
                stage.blocks = current.clone();
                if !previous.is_empty() {
                    stage.compare_with(&previous);
                }
            }
            stages.push(stage);
        }
        stages
    }

    /// How many lines have had this change.
    pub fn count(&self, change: Change) -> usize {
        let lines = self.blocks.iter().flat_map(|block| &block.lines).chain(&self.lost_lines);
        lines.filter(|line| line.change == change).count()
    }

    pub fn has_changed(&self) -> bool {
        let has_changed = |block: &Block| {
            block.change != Change::None || block.lines.iter().any(|line| line.change != Change::None)
        };
        !self.lost_blocks.is_empty() || self.blocks.iter().any(has_changed)
    }

    fn compare_with(&mut self, previous: &[Block]) {
        let mut blocks = self.blocks.to_vec();
        let old_nodes = nodes(previous);
        let new_nodes = nodes(&self.blocks);
        let old_blocks = by_number(previous);
        let new_blocks = by_number(&self.blocks);
        let is_gone = |line: &Line| line.node.is_some_and(|node| !new_nodes.contains_key(&node));
        let removed = |line: &Line| Line { change: Change::Removed, ..line.clone() };
        for block in &mut blocks {
            let old = old_blocks.get(&block.number);
            block.change = match old {
                None => Change::Added,
                Some(old) if old.heading.split(" x").next() != block.heading.split(" x").next() => {
                    Change::Rewritten
                }
                Some(_) => Change::None,
            };
            for line in &mut block.lines {
                let before = match line.node {
                    Some(node) => old_nodes.get(&node).copied(),
                    None => old.and_then(|old| Some((old.number, old.lines.last()?))),
                };
                line.change = match before {
                    None => Change::Added,
                    Some((home, _)) if home != block.number && new_blocks.contains_key(&home) => {
                        Change::Moved
                    }
                    Some((_, before)) if before.text != line.text => Change::Rewritten,
                    Some(_) => Change::None,
                };
            }
            let old_lines = old.into_iter().flat_map(|old| old.lines.iter().enumerate());
            for (index, line) in old_lines.filter(|(_, line)| is_gone(line)) {
                block.lines.insert(index.min(block.lines.len().saturating_sub(1)), removed(line));
            }
        }
        for old in previous.iter().filter(|old| !new_blocks.contains_key(&old.number)) {
            self.lost_blocks.push(old.number);
            self.lost_lines.extend(old.lines.iter().filter(|line| is_gone(line)).map(removed));
        }
        self.blocks = blocks.into();
    }
}

fn by_number(blocks: &[Block]) -> HashMap<u32, &Block> {
    blocks.iter().map(|block| (block.number, block)).collect()
}

/// Each with the number of its block.
fn nodes(blocks: &[Block]) -> HashMap<u32, (u32, &Line)> {
    let lines = blocks.iter().flat_map(|block| block.lines.iter().map(|line| (block.number, line)));
    lines.filter_map(|(block, line)| Some((line.node?, (block, line)))).collect()
}

/// No blocks if the text is not a graph's.
pub fn parse(text: &str) -> Vec<Block> {
    let line = |line: &text::Line| Line { node: line.node, text: shortened(line.code), change: Change::None };
    let block = |block: text::Block| Block {
        number: block.number,
        heading: block.heading.into(),
        change: Change::None,
        frequency: block.frequency,
        lines: block.lines.iter().map(line).collect(),
        successors: block.successors(),
    };
    text::parse(text).into_iter().map(block).collect()
}

/// `intrinsic[java/lang/Math.sqrt(D)D]` becomes `intrinsic[Math.sqrt]`.
fn shortened(code: &str) -> String {
    let shorten = || {
        let (before, rest) = code.split_once("intrinsic[")?;
        let (name, rest) = rest.split_once('(')?;
        Some(format!("{before}intrinsic[{}]{}", name.rsplit('/').next()?, rest.split_once(']')?.1))
    };
    shorten().unwrap_or_else(|| code.into())
}
