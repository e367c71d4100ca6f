//! The IR as a drawn control-flow graph, with a slider over the passes.

use std::collections::HashMap;

use siphon_history::graph::{Block, Change, Line, Stage};
use siphon_history::layout::{BLOCK_WIDTH, Edge, Layout, block_height};
use siphon_history::listing::node_origins;
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element, HtmlInputElement};
use yew::prelude::*;

use super::parts::{counted, place, short};
use super::watched::Watched;
use crate::store;

const ZOOMS: [f64; 5] = [0.25, 0.4, 0.6, 0.8, 1.0];
const CHANGES: [(Change, &str, &str); 4] = [
    (Change::Added, "+", "added"),
    (Change::Removed, "−", "removed"),
    (Change::Rewritten, "~", "rewritten"),
    (Change::Moved, "↑", "moved"),
];

#[derive(Properties, PartialEq)]
pub(super) struct GraphProps {
    /// That of the compilation.
    pub index: usize,
}

struct Drawing {
    stages: Vec<Stage>,
    /// The stages whose passes have changed something.
    changing: Vec<usize>,
    layout: Option<Layout>,
    /// Where each node comes from, in words.
    origins: HashMap<u32, String>,
}

#[component]
pub(super) fn GraphView(props: &GraphProps) -> Html {
    let drawing = use_memo((), |()| {
        let watched = store::read::<Watched>();
        let compilation = watched.history.compilations.get(props.index)?;
        let stages = Stage::all(&compilation.graphs);
        let origins = compilation.code.iter().flat_map(|code| {
            node_origins(code).into_iter().map(|(node, origin)| {
                (
                    node,
                    format!(
                        "{}, {}",
                        short(&code.methods[origin.method].about.method),
                        place(origin.line, origin.bci.unwrap_or(0))
                    ),
                )
            })
        });
        let changing = (0..stages.len()).filter(|&index| index == 0 || stages[index].has_changed()).collect();
        Some(Drawing { layout: Layout::of(&stages), origins: origins.collect(), changing, stages })
    });
    let chosen = use_state(|| 0);
    let zoom = use_state(|| ZOOMS.len() - 1);
    let canvas = use_node_ref();
    let is_compact = use_state(|| false);
    use_effect_with(*chosen, {
        let canvas = canvas.clone();
        move |_| _ = canvas.cast::<Element>().and_then(|canvas| show_a_change(&canvas))
    });
    let Some(drawing) = &*drawing else { return html! {} };
    let Some(stage) = drawing.stages.get(*chosen) else { return html! {} };
    let set = |state: &UseStateHandle<usize>, to: Option<usize>| {
        let state = state.clone();
        move |_: MouseEvent| {
            if let Some(to) = to {
                state.set(to);
            }
        }
    };
    let earlier = drawing.changing.iter().copied().rfind(|&index| index < *chosen);
    let later = drawing.changing.iter().copied().find(|&index| index > *chosen);
    let slide = {
        let chosen = chosen.clone();
        move |event: InputEvent| {
            chosen.set(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize)
        }
    };
    let own_layout = is_compact.then(|| Layout::of(std::slice::from_ref(stage))).flatten();
    let toggle = {
        let is_compact = is_compact.clone();
        move |_| is_compact.set(!*is_compact)
    };
    let changes = changes(stage, *chosen == 0);
    html! {
        <>
            <div class="bar jit-passes">
                <span class="group">
                    <button id="earlier-change" class="small" aria-label="The previous pass that changed something"
                        aria-disabled={earlier.is_none().to_string()} onclick={set(&chosen, earlier)}>{"◀"}</button>
                    <button id="later-change" class="small" aria-label="The next pass that changed something"
                        aria-disabled={later.is_none().to_string()} onclick={set(&chosen, later)}>{"▶"}</button>
                </span>
                <div class="jit-slider">
                    <input id="pass-slider" type="range" aria-label="Pass" min="0" max={(drawing.stages.len() - 1).to_string()}
                        value={chosen.to_string()} aria-valuetext={format!("{}: {changes}", stage.pass)} oninput={slide} />
                    <div aria-hidden="true">
                        for (index, stage) in drawing.stages.iter().enumerate().take(200) {
                            <span class={classes!(drawing.changing.contains(&index).then_some("has-changed"))}
                                title={stage.pass.clone()} onclick={set(&chosen, Some(index))} />
                        }
                    </div>
                </div>
                <span class="group">
                    <button class="small" aria-label="Zoom out" onclick={set(&zoom, zoom.checked_sub(1))}>{"−"}</button>
                    <button class="small" aria-label="Zoom in"
                        onclick={set(&zoom, Some(*zoom + 1).filter(|&next| next < ZOOMS.len()))}>{"+"}</button>
                </span>
                <label class="note" title="Lay this pass's graph out by itself, without room for the other passes">
                    <input id="compact-graph" type="checkbox" checked={*is_compact} onchange={toggle} />{"Compact"}
                </label>
                <p id="pass" class="clipped">
                    <span class="note">{format!("{} of {} ", *chosen + 1, drawing.stages.len())}</span>
                    <b>{&stage.pass}</b>{": "}{changes}
                </p>
            </div>
            <div class="scrolls jit-canvas" tabindex="0" aria-label="Control-flow graph" ref={canvas}>
                {match (&stage.plain_text, own_layout.as_ref().or(drawing.layout.as_ref())) {
                    (Some(text), _) => html! { <pre class="jit-snippet">{&**text}</pre> },
                    (None, Some(layout)) => picture(stage, layout, &drawing.origins, ZOOMS[*zoom]),
                    (None, None) => html! {
                        <p class="notice">{"This graph is too large to draw. \"Code\" has its final text."}</p>
                    },
                }}
            </div>
            if !stage.lost_lines.is_empty() {
                <details id="lost-lines" class="jit-lost">
                    <summary>{format!("{} went with removed blocks", counted(stage.lost_lines.len() as u64, "node", "nodes"))}</summary>
                    for lost in &stage.lost_lines { {line(lost, &drawing.origins)} }
                </details>
            }
        </>
    }
}

/// Scrolls to the first line that the pass has changed, unless one can be seen.
fn show_a_change(canvas: &Element) -> Option<()> {
    let lines = canvas.query_selector_all(".jit-node:is(.added, .removed, .rewritten, .moved)").ok()?;
    let places = (0..lines.length())
        .filter_map(|index| Some(lines.item(index)?.unchecked_into::<Element>().get_bounding_client_rect()));
    let window = canvas.get_bounding_client_rect();
    let is_visible = |place: DomRect| {
        place.top() >= window.top()
            && place.bottom() <= window.bottom()
            && (window.left()..window.right() - 100.0).contains(&place.left())
    };
    let first = places.clone().next().filter(|_| !places.clone().any(is_visible))?;
    let across = if first.left() < window.left() || first.right() > window.right() {
        first.left() - window.left() - 30.0
    } else {
        0.0
    };
    canvas.scroll_by_with_x_and_y(across, first.top() - window.top() - window.height() / 3.0);
    Some(())
}

fn changes(stage: &Stage, is_first: bool) -> String {
    if is_first {
        let nodes =
            stage.blocks.iter().flat_map(|block| &block.lines).filter(|line| line.node.is_some()).count();
        return format!(
            "{} in {}",
            counted(nodes as u64, "node", "nodes"),
            counted(stage.blocks.len() as u64, "block", "blocks")
        );
    }
    let lines = CHANGES.iter().map(|&(change, sign, word)| (stage.count(change), format!("{word} ({sign})")));
    let gone = if stage.lost_blocks.len() == 1 { "block gone" } else { "blocks gone" };
    let counts = lines.chain([(stage.lost_blocks.len(), gone.into())]).filter(|count| count.0 > 0);
    let words: Vec<String> = counts.map(|(count, word)| format!("{count} {word}")).collect();
    match words.is_empty() {
        true if stage.has_changed() => "changed the parameters of blocks".into(),
        true => "changed nothing".into(),
        false => words.join(", "),
    }
}

fn picture(stage: &Stage, layout: &Layout, origins: &HashMap<u32, String>, zoom: f64) -> Html {
    let block = |block: &Block| {
        let (left, top) = layout.corner(block.number);
        let style = format!(
            "left: {left}px; top: {top}px; width: {BLOCK_WIDTH}px; height: {}px",
            block_height(block)
        );
        html! {
            <div class="jit-block" data-block={block.number.to_string()} {style}>
                {marked(block.change, &block.heading, block.heading.clone())}
                for each in &block.lines { {line(each, origins)} }
            </div>
        }
    };
    html! {
        <div id="graph" class="jit-graph" style={format!("width: {}px; height: {}px; zoom: {zoom}", layout.width, layout.height)}>
            <svg width={layout.width.to_string()} height={layout.height.to_string()} aria-hidden="true">
                {for layout.edges(&stage.blocks).iter().map(edge)}
            </svg>
            {for stage.blocks.iter().map(block)}
        </div>
    }
}

fn line(line: &Line, origins: &HashMap<u32, String>) -> Html {
    let origin = line.node.and_then(|node| origins.get(&node)).map(|origin| format!("\nfrom {origin}"));
    marked(line.change, &line.text, line.text.clone() + &origin.unwrap_or_default())
}

fn marked(change: Change, text: &str, title: String) -> Html {
    let (sign, word) = CHANGES.iter().find(|known| known.0 == change).map(|known| (known.1, known.2)).unzip();
    // What follows is the state for deoptimization, which is long and seldom wanted.
    let (code, state) = text.split_at(text.find(" {").unwrap_or(text.len()));
    html! { <div class={classes!("jit-node", word)} {title}><i>{sign}</i>{code}<span>{state}</span></div> }
}

fn edge(edge: &Edge) -> Html {
    let points: Vec<String> = edge.points.iter().map(|(x, y)| format!("{x},{y}")).collect();
    let start = edge.points[0];
    let (x, y) = edge.points[edge.points.len() - 1];
    html! {
        <g class={classes!(edge.is_backward.then_some("is-backward"))} data-edge={format!("{}-{}", edge.from, edge.to)}>
            <polyline points={points.join(" ")} />
            <path d={format!("M{x},{y} l-4,-7 h8 z")} />
            if edge.is_one_of_several {
                <text x={(start.0 + 4).to_string()} y={(start.1 + 11).to_string()}>{format!("b{}", edge.to)}</text>
            }
        </g>
    }
}
