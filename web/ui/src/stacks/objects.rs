//! The Objects view: boxes and arrows. Frames stand in the first column, and each object as far right as it is
//! from them.
//!
//! Every row has one height, so the arrows can be drawn without measuring anything.

use std::collections::HashMap;

use siphon_protocol::debugger::{Focus, Heap, Object, ObjectId, Variable};
use yew::prelude::*;

use super::controls::SteppingBar;
use super::{frames, model, occupancy};

// In pixels. stacks.css has the heights too.
const WIDTH: u32 = 178;
const COLUMN_GAP: u32 = 36;
const HEADING: u32 = 28;
const ROW: u32 = 22;
const BOX_GAP: u32 = 14;
const ROWS_PER_PAGE: u32 = 10;

#[component]
pub fn ObjectsView() -> Html {
    let model = model::use_model();
    let shown = model.snapshot.as_ref().and_then(|snapshot| Some((snapshot, snapshot.heap.as_ref()?)));
    html! {
        <>
            <SteppingBar />
            if let Some((snapshot, heap)) = shown {
                {occupancy::chart(heap)}
                if heap.roots.is_empty() {
                    {frames::nothing_to_show(&model, "objects")}
                } else {
                    <div class="scrolls diagram" tabindex="0" role="group" aria-label="Objects">
                        {Diagram::arrange(heap).draw(&model.focus)}
                        {frames::monitors(&snapshot.monitors)}
                    </div>
                }
            } else {
                {frames::nothing_to_show(&model, "objects")}
            }
        </>
    }
}

#[derive(Clone, Copy)]
struct Point {
    x: u32,
    y: u32,
}

struct Diagram<'a> {
    heap: &'a Heap,
    /// The top left corners.
    roots: Vec<Point>,
    objects: HashMap<ObjectId, Point>,
    /// From the right edge of a row.
    arrows: Vec<(Point, ObjectId)>,
    /// How far down each column is filled.
    bottoms: Vec<u32>,
}

impl<'a> Diagram<'a> {
    fn arrange(heap: &'a Heap) -> Diagram<'a> {
        let (roots, objects, arrows, bottoms) = Default::default();
        let mut diagram = Diagram { heap, roots, objects, arrows, bottoms };
        for (_, variables) in &heap.roots {
            let corner = diagram.place(0, 0, variables, false);
            diagram.roots.push(corner);
        }
        for object in &heap.objects {
            // Level with the first arrow to it, if there is room.
            let first_arrow = diagram.arrows.iter().find(|arrow| arrow.1 == object.id);
            let wanted = first_arrow.map_or(0, |arrow| arrow.0.y.saturating_sub(HEADING / 2));
            let corner = diagram.place(object.distance, wanted, &object.rows, has_footing(object));
            diagram.objects.insert(object.id, corner);
        }
        diagram
    }

    fn place(&mut self, column: u32, wanted_y: u32, rows: &[Variable], has_footing: bool) -> Point {
        self.bottoms.resize(self.bottoms.len().max(column as usize + 1), 0);
        let bottom = &mut self.bottoms[column as usize];
        let corner = Point { x: column * (WIDTH + COLUMN_GAP), y: wanted_y.max(*bottom) };
        *bottom = corner.y + HEADING + ROW * (rows.len() as u32 + u32::from(has_footing)) + BOX_GAP;
        let start =
            |index: u32| Point { x: corner.x + WIDTH - 12, y: corner.y + HEADING + ROW * index + ROW / 2 };
        self.arrows.extend((0..).zip(rows).filter_map(|(index, row)| Some((start(index), row.object?))));
        corner
    }

    fn draw(&self, focus: &Focus) -> Html {
        let width = self.bottoms.len() as u32 * (WIDTH + COLUMN_GAP) - COLUMN_GAP;
        let height = self.bottoms.iter().copied().max().unwrap_or(0);
        let arrows = self.arrows.iter().filter_map(|&(from, to)| Some(arrow(from, *self.objects.get(&to)?)));
        html! {
            <div class="canvas" style={format!("width: {width}px; height: {height}px")}>
                for ((title, variables), &corner) in self.heap.roots.iter().zip(&self.roots) {
                    <div class="box root" style={position(corner)}>
                        <h4><span class="clipped" title={title.clone()}>{title}</span></h4>
                        {self.rows(variables)}
                    </div>
                }
                for object in &self.heap.objects {
                    {self.object(object, focus)}
                }
                <svg width={width.to_string()} height={height.to_string()} aria-hidden="true">
                    <marker id="arrowhead" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
                        <path d="M0 0 8 4 0 8z" />
                    </marker>
                    {for arrows}
                </svg>
            </div>
        }
    }

    fn object(&self, object: &Object, focus: &Focus) -> Html {
        let id = object.id;
        let first = object.first_row;
        let end = object.first_row + object.rows.len() as u32;
        let toggle_layout = model::refocus(move |focus, _| {
            focus.first_rows.retain(|page| page.0 != id);
            match focus.raw_objects.iter().position(|&other| other == id) {
                Some(index) => _ = focus.raw_objects.remove(index),
                None => focus.raw_objects.push(id),
            }
        });
        let turn_to = |label: &'static str, sign: &'static str, row: u32, is_enabled: bool| {
            let onclick = model::refocus(move |focus, _| {
                focus.first_rows.retain(|page| page.0 != id);
                focus.first_rows.push((id, row));
            });
            html! { <button class="quiet" aria-label={label} disabled={!is_enabled} {onclick}>{sign}</button> }
        };
        let is_chosen = focus.object == Some(id);
        let title =
            if object.is_eliminated { object.class.clone() } else { format!("{}@{id:x}", object.class) };
        html! {
            <div class={classes!("box", object.is_eliminated.then_some("eliminated"), is_chosen.then_some("chosen"))}
                style={position(self.objects[&id])} data-class={object.class.clone()}>
                <h4>
                    <span class="clipped" {title}>{&object.class}</span>
                    if !object.is_eliminated {
                        <button class="quiet layout" title="Show how it lies in memory" onclick={toggle_layout}
                            aria-pressed={focus.raw_objects.contains(&id).to_string()}>{"layout"}</button>
                    }
                </h4>
                {self.rows(&object.rows)}
                if has_footing(object) {
                    <div class="footing note">
                        <span class="clipped">{&object.note}</span>
                        if object.row_count > ROWS_PER_PAGE {
                            {turn_to("Earlier rows", "‹", first.saturating_sub(ROWS_PER_PAGE), first > 0)}
                            {turn_to("Later rows", "›", end, end < object.row_count)}
                            {turn_to("Last rows", "»", object.row_count - ROWS_PER_PAGE, end < object.row_count)}
                        }
                    </div>
                }
            </div>
        }
    }

    fn rows(&self, rows: &[Variable]) -> Html {
        let has_arrow = |row: &Variable| row.object.is_some_and(|id| self.objects.contains_key(&id));
        html! {
            for row in rows {
                <div class="field" data-name={row.name.clone()} title={row.text.clone()}>
                    <span class="name clipped">{&row.name}</span>
                    <code class={if has_arrow(row) { "spoken" } else { "clipped" }}>{row.text.as_deref().unwrap_or("not kept")}</code>
                </div>
            }
        }
    }
}

fn has_footing(object: &Object) -> bool {
    !object.note.is_empty() || object.row_count > ROWS_PER_PAGE
}

fn position(Point { x, y }: Point) -> String {
    format!("left: {x}px; top: {y}px; width: {WIDTH}px")
}

/// An arrow forwards ends on the left of a box's heading, and any other on its right.
fn arrow(Point { x, y }: Point, corner: Point) -> Html {
    let end_y = corner.y + HEADING / 2;
    let bend = COLUMN_GAP * 3 / 4;
    let (end_x, before_end) = match corner.x > x {
        true => (corner.x, corner.x - bend),
        false => (corner.x + WIDTH, corner.x + WIDTH + bend),
    };
    html! {
        <g class="arrow">
            <circle cx={x.to_string()} cy={y.to_string()} r="3" />
            <path d={format!("M{x} {y}C{} {y} {before_end} {end_y} {end_x} {end_y}", x + bend + 8)} />
        </g>
    }
}
