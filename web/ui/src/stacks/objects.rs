//! The Objects view: boxes and arrows, above the text of the object that has been chosen.

use siphon_protocol::debugger::{Focus, Heap, Object, Part, ROWS_PER_PAGE, Root, Variable};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::controls::SteppingBar;
use super::diagram::{Diagram, Place, has_footing};
use super::routes::Point;
use super::{frames, model, occupancy, parts};
use crate::icons;

/// Of an arrow's corners, in pixels.
const RADIUS: u32 = 6;

#[component]
pub fn ObjectsView() -> Html {
    let model = model::use_model();
    let shown = model.snapshot.as_ref().and_then(|snapshot| Some((snapshot, snapshot.heap.as_ref()?)));
    let pane = use_node_ref();
    let chosen =
        shown.and_then(|(_, heap)| heap.objects.iter().find(|object| Some(object.id) == model.focus.object));
    use_effect_with((pane.clone(), chosen.map(|object| object.id)), |(pane, _)| scroll_to_chosen(pane));
    html! {
        <>
            <SteppingBar />
            if let Some((snapshot, heap)) = shown {
                {occupancy::chart(heap)}
                if heap.roots.is_empty() {
                    {frames::nothing_to_show(&model, "objects")}
                } else {
                    <div class="scrolls diagram" ref={pane} tabindex="0" role="group" aria-label="Objects">
                        {Drawing { heap, focus: &model.focus, diagram: Diagram::arrange(heap, &model.focus.opened_objects) }.draw()}
                        {frames::monitors(snapshot)}
                    </div>
                    {what_is_left_out(heap)}
                    {chosen_text(heap)}
                }
            } else {
                {frames::nothing_to_show(&model, "objects")}
            }
        </>
    }
}

/// Only the diagram moves, and only as far as it has to.
fn scroll_to_chosen(pane: &NodeRef) {
    const MARGIN: f64 = 24.0;
    let Some(pane) = pane.cast::<Element>() else { return };
    let Ok(Some(chosen)) = pane.query_selector(".box.chosen") else { return };
    let inner = chosen.get_bounding_client_rect();
    let outer = pane.get_bounding_client_rect();
    let shift = |before: f64, beyond: f64| (beyond + MARGIN).max(0.0).min(before - MARGIN / 2.0) as i32;
    pane.set_scroll_left(
        pane.scroll_left() + shift(inner.left() - outer.left(), inner.right() - outer.right()),
    );
    pane.set_scroll_top(
        pane.scroll_top() + shift(inner.top() - outer.top(), inner.bottom() - outer.bottom()),
    );
}

fn what_is_left_out(heap: &Heap) -> Html {
    html! {
        if heap.has_more_objects || heap.roots_left_out > 0 {
            <div id="left-out" class="bar">
                <span class="note">{format!("The nearest {} objects are shown.", heap.objects.len())}</span>
                if heap.has_more_objects {
                    {parts::more(Part::Objects, "More objects".into())}
                }
                if heap.roots_left_out > 0 {
                    {parts::more(Part::Roots, format!("More frames and classes ({})", heap.roots_left_out))}
                }
            </div>
        }
    }
}

fn chosen_text(heap: &Heap) -> Html {
    let Some(chosen) = &heap.chosen else { return Html::default() };
    html! {
        <div id="object-text">
            <p class="scrolls" tabindex="0"><code>{&chosen.text}</code></p>
            if chosen.is_cut {
                {parts::more(Part::Text, "More".into())}
            }
            {icons::button("close-object-text", icons::CROSS, "Close", model::refocus(|focus, _| focus.object = None))}
        </div>
    }
}

struct Drawing<'a> {
    heap: &'a Heap,
    focus: &'a Focus,
    diagram: Diagram,
}

impl Drawing<'_> {
    fn draw(&self) -> Html {
        let Diagram { width, height, roots, arrows, .. } = &self.diagram;
        html! {
            <div class="canvas" style={format!("width: {width}px; height: {height}px")}>
                for (root, &place) in self.heap.roots.iter().zip(roots) {
                    {self.root(root, place)}
                }
                for object in &self.heap.objects {
                    {self.object(object)}
                }
                <svg class="arrows" width={width.to_string()} height={height.to_string()} aria-hidden="true">
                    <marker id="arrowhead" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
                        <path d="M0 0 8 4 0 8z" />
                    </marker>
                    for corners in arrows {
                        {arrow(corners)}
                    }
                </svg>
            </div>
        }
    }

    fn position(&self, place: Place) -> String {
        let column = &self.diagram.columns[place.column];
        format!("left: {}px; top: {}px; width: {}px", column.left, place.top, column.width)
    }

    fn root(&self, root: &Root, place: Place) -> Html {
        html! {
            <div class="box root" style={self.position(place)}>
                <h4><span class="clipped" title={root.title.clone()}>{&root.title}</span></h4>
                {self.rows(&root.rows, place)}
                if root.left_out > 0 {
                    <div class="footing">{parts::left_out(Part::Variables, root.left_out, "variable")}</div>
                }
            </div>
        }
    }

    fn object(&self, object: &Object) -> Html {
        let id = object.id;
        let place = self.diagram.objects[&id];
        let toggle_layout = model::refocus(move |focus, _| {
            focus.first_rows.retain(|page| page.0 != id);
            match focus.raw_objects.iter().position(|&other| other == id) {
                Some(index) => _ = focus.raw_objects.remove(index),
                None => focus.raw_objects.push(id),
            }
        });
        let is_chosen = self.focus.object == Some(id);
        let title =
            if object.is_eliminated { object.class.clone() } else { format!("{}@{id:x}", object.class) };
        html! {
            <div class={classes!("box", object.is_eliminated.then_some("eliminated"), is_chosen.then_some("chosen"))}
                style={self.position(place)} data-class={object.class.clone()}>
                <h4>
                    <button class="title clipped" {title} onclick={parts::open(id)}>{&object.class}</button>
                    if !object.is_eliminated {
                        <button class="quiet layout" title="Show how it lies in memory" onclick={toggle_layout}
                            aria-pressed={self.focus.raw_objects.contains(&id).to_string()}>{"layout"}</button>
                    }
                </h4>
                {self.rows(&object.rows, place)}
                if has_footing(object) {
                    {footing(object)}
                }
            </div>
        }
    }

    fn rows(&self, rows: &[Variable], place: Place) -> Html {
        html! {
            for (index, row) in (0..).zip(rows) {
                <div class={classes!("field", self.diagram.has_arrow(place, index).then_some("has-arrow"))}
                    data-name={row.name.clone()} title={row.text.clone()}>
                    <span class="name clipped" title={row.name.clone()}>{&row.name}</span>
                    {parts::value(row)}
                    {parts::last_write(row)}
                </div>
            }
        }
    }
}

fn footing(object: &Object) -> Html {
    let Object { id, first_row, row_count, .. } = *object;
    let end = first_row + ROWS_PER_PAGE;
    let turn = move |focus: &mut Focus, row: u32| {
        focus.first_rows.retain(|page| page.0 != id);
        focus.first_rows.push((id, row));
    };
    let turn_to = |label: &'static str, sign: &'static str, row: u32, is_enabled: bool| {
        let onclick = model::refocus(move |focus, _| turn(focus, row));
        html! { <button class="quiet" title={label} aria-label={label} disabled={!is_enabled} {onclick}>{sign}</button> }
    };
    let go_to_row = model::refocus(move |focus, event: Event| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        turn(focus, text.trim().parse().unwrap_or(0));
    });
    html! {
        <div class="footing note">
            <span class="clipped" title={object.note.clone()}>{&object.note}</span>
            if row_count > 3 * ROWS_PER_PAGE {
                <input inputmode="numeric" placeholder="row" aria-label="Go to row" onchange={go_to_row} />
            }
            if row_count > ROWS_PER_PAGE {
                {turn_to("Earlier rows", "‹", first_row.saturating_sub(ROWS_PER_PAGE), first_row > 0)}
                {turn_to("Later rows", "›", end, end < row_count)}
                {turn_to("Last rows", "»", row_count - ROWS_PER_PAGE, end < row_count)}
            }
        </div>
    }
}

fn arrow(corners: &[Point]) -> Html {
    let start = corners[0];
    let end = corners[corners.len() - 1];
    let mut path = format!("M{} {}", start.x, start.y);
    for &[before, corner, after] in corners.array_windows() {
        let entry = towards(corner, before);
        let exit = towards(corner, after);
        path += &format!("L{} {}Q{} {} {} {}", entry.x, entry.y, corner.x, corner.y, exit.x, exit.y);
    }
    html! {
        <g class="arrow">
            <circle cx={start.x.to_string()} cy={start.y.to_string()} r="3" />
            <path d={format!("{path}L{} {}", end.x, end.y)} />
        </g>
    }
}

/// Where the rounding of a corner ends, on the way to the next one.
fn towards(corner: Point, next: Point) -> Point {
    let step = |from: u32, to: u32| {
        let distance = RADIUS.min(from.abs_diff(to) / 2);
        if to > from { from + distance } else { from - distance }
    };
    Point { x: step(corner.x, next.x), y: step(corner.y, next.y) }
}
