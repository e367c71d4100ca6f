//! Source, bytecode, IR and Wasm side by side. Pointing at a row lights up those that belong with it.
//!
//! A column may have tens of thousands of rows, so only those near the visible ones are in the page.

use std::rc::Rc;

use siphon_history::listing::{Listing, Origin};
use siphon_history::source;
use siphon_project::{Place, Project};
use web_sys::Element;
use yew::prelude::*;

use super::watched::Watched;
use crate::editor::Marks;
use crate::store::{self, use_store};

/// In pixels, as the style sheet has it.
const ROW_HEIGHT: usize = 20;
/// Rows are drawn by pages: the one at the top of the column, the one before it, and two after it.
const PAGE: usize = 60;

#[derive(Properties, PartialEq)]
pub(super) struct ColumnsProps {
    /// That of the compilation.
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct Pointer {
    column: usize,
    row: usize,
    /// A click keeps it there while the mouse moves on.
    is_pinned: bool,
}

struct Shown {
    listing: Listing,
    /// The source file of each of the program's methods.
    files: Vec<Option<String>>,
}

#[component]
pub(super) fn Columns(props: &ColumnsProps) -> Html {
    let shown = use_memo((), |()| {
        let watched = store::read::<Watched>();
        let compilation = watched.history.compilations.get(props.index)?;
        let methods = compilation.code.iter().flat_map(|code| &code.methods);
        let file = |name: &str| Some(watched.project.file(name)?.name.clone());
        Some(Rc::new(Shown {
            listing: Listing::of(&watched.history, compilation, |file| watched.source(file)),
            files: methods.map(|method| file(&source::path(method)?)).collect(),
        }))
    });
    let pointer = use_state_eq(|| None::<Pointer>);
    // The editor's lines mean nothing here unless it has the text that was compiled.
    let editor = use_store::<Project>();
    let is_in_editor =
        |place: &Place| store::read::<Watched>().project.file(&place.file) == editor.file(&place.file);
    let in_editor = use_store::<Marks>().pointed_at.clone().filter(is_in_editor);
    let own = (*shown)
        .as_ref()
        .zip(*pointer)
        .and_then(|(shown, at)| shown.listing.columns[at.column].rows[at.row].origin);
    let place =
        (*shown).as_ref().zip(own).and_then(|(shown, origin)| shown.place(origin)).filter(is_in_editor);
    use_effect_with(place, |place| {
        store::change(|marks: &mut Marks| marks.lit = place.iter().cloned().collect());
        || store::change(|marks: &mut Marks| marks.lit.clear())
    });
    let Some(shown) = &*shown else { return html! {} };
    let from_editor = in_editor.and_then(|place| {
        let mut origins =
            shown.listing.columns.iter().flat_map(|column| &column.rows).filter_map(|row| row.origin);
        origins.find(|&origin| shown.place(origin).as_ref() == Some(&place))
    });
    let on_point = {
        let pointer = pointer.clone();
        Callback::from(move |to| pointer.set(Some(to)))
    };
    html! {
        <div id="columns" class="jit-columns" style={format!("--count: {}", shown.listing.columns.len())}>
            for column in 0..shown.listing.columns.len() {
                <ColumnView shown={shown.clone()} {column} pointer={*pointer} pointed={from_editor.or(own)} on_point={on_point.clone()} />
            }
        </div>
    }
}

impl Shown {
    fn place(&self, origin: Origin) -> Option<Place> {
        Some(Place { file: self.files.get(origin.method)?.clone()?, line: origin.line? })
    }
}

impl PartialEq for Shown {
    fn eq(&self, other: &Shown) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Properties, PartialEq)]
struct ColumnProps {
    shown: Rc<Shown>,
    column: usize,
    pointer: Option<Pointer>,
    pointed: Option<Origin>,
    on_point: Callback<Pointer>,
}

#[component]
fn ColumnView(props: &ColumnProps) -> Html {
    let &ColumnProps { ref shown, column, pointer, pointed, ref on_point } = props;
    let title = &shown.listing.columns[column].title;
    let rows = &shown.listing.columns[column].rows;
    let is_lit = |row: usize| {
        pointed.zip(rows[row].origin).is_some_and(|(pointed, own)| shown.listing.are_related(pointed, own))
    };
    let lit: Vec<usize> = (0..rows.len()).filter(|&row| is_lit(row)).collect();
    let own_row = pointer.filter(|at| at.column == column).map(|at| at.row);
    let list = use_node_ref();
    let page = use_state_eq(|| 0);

    use_effect_with((own_row, lit.clone()), {
        let list = list.clone();
        move |(own_row, lit)| {
            if let Some(list) = list.cast::<Element>() {
                bring_into_view(&list, own_row.as_ref().map_or(lit, std::slice::from_ref), own_row.is_none());
            }
        }
    });
    let scroll = {
        let page = page.clone();
        move |event: Event| {
            page.set(event.target_unchecked_into::<Element>().scroll_top() as usize / ROW_HEIGHT / PAGE)
        }
    };
    let point = |is_click: bool| {
        let on_point = on_point.clone();
        move |event: MouseEvent| {
            let row = event.target_unchecked_into::<Element>().closest("[data-row]").ok().flatten();
            let Some(row) = row.and_then(|row| row.get_attribute("data-row")?.parse().ok()) else { return };
            let pinned = Pointer { column, row, is_pinned: true };
            if is_click || !pointer.is_some_and(|at| at.is_pinned) {
                on_point.emit(Pointer { is_pinned: is_click && pointer != Some(pinned), ..pinned });
            }
        }
    };
    let press = {
        let on_point = on_point.clone();
        let last = rows.len() - 1;
        let start = own_row.or(lit.first().copied());
        move |event: KeyboardEvent| {
            let row = match (&*event.key(), start) {
                ("ArrowDown" | "ArrowUp", None) | ("Home", _) => 0,
                ("ArrowDown", Some(row)) => row + usize::from(own_row.is_some()),
                ("ArrowUp", Some(row)) => row.saturating_sub(own_row.is_some().into()),
                ("PageDown", _) => start.unwrap_or(0) + 10,
                ("PageUp", _) => start.unwrap_or(0).saturating_sub(10),
                ("End", _) => last,
                _ => return,
            };
            event.prevent_default();
            on_point.emit(Pointer { column, row: row.min(last), is_pinned: false });
        }
    };

    let drawn = (page.saturating_sub(1) * PAGE).min(rows.len())..((*page + 3) * PAGE).min(rows.len());
    let padding =
        format!("padding-block: {}px {}px", drawn.start * ROW_HEIGHT, (rows.len() - drawn.end) * ROW_HEIGHT);
    let row = |index: usize| {
        let row = &rows[index];
        let is_own = own_row == Some(index);
        let is_pinned = is_own && pointer.is_some_and(|at| at.is_pinned);
        html! {
            <div key={index} id={is_own.then_some("jit-pointed")} data-row={index.to_string()} role="option"
                aria-selected={(is_own || is_lit(index)).to_string()}
                class={classes!(row.is_heading.then_some("is-heading"), is_lit(index).then_some("is-lit"),
                    is_own.then_some("is-pointed"), is_pinned.then_some("is-chosen"))}>
                <span>{&row.label}</span>{format!("{}{}", " ".repeat(row.depth), row.text)}
            </div>
        }
    };
    html! {
        <section data-column={title.clone()}>
            <h4>{title}<span class="note">{(!lit.is_empty()).then(|| format!("{} lit", lit.len()))}</span></h4>
            <div role="listbox" aria-multiselectable="true" aria-label={title.clone()} tabindex="0" ref={list}
                aria-activedescendant={own_row.map(|_| "jit-pointed")}
                onscroll={scroll} onmousemove={point(false)} onclick={point(true)} onkeydown={press}>
                <div style={padding}>{for drawn.map(row)}</div>
            </div>
        </section>
    }
}

/// Scrolls to the first of the rows, unless one of them can be seen.
fn bring_into_view(list: &Element, rows: &[usize], wants_context: bool) {
    let top = list.scroll_top() as usize;
    let height = list.client_height() as usize;
    let is_visible = |row: &usize| {
        row * ROW_HEIGHT + ROW_HEIGHT / 2 > top && row * ROW_HEIGHT + ROW_HEIGHT / 2 < top + height
    };
    if let Some(first) = rows.first().filter(|_| !rows.iter().any(is_visible)).map(|row| row * ROW_HEIGHT) {
        let above = match () {
            () if wants_context => height / 4,
            () if first < top => 0,
            () => height.saturating_sub(ROW_HEIGHT),
        };
        list.set_scroll_top(first.saturating_sub(above) as i32);
    }
}
