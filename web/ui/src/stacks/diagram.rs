//! Where the boxes of the Objects view stand. Frames are in the first column, and each object as far right as it is
//! from them.
//!
//! Every row has one height and the values' letters have one width, so nothing needs to be measured.

use std::collections::{HashMap, HashSet};

use siphon_protocol::debugger::{Heap, Object, ObjectId, ROWS_PER_PAGE, Variable};

use super::routes::{Arrow, Point, Routes};

// In pixels. stacks.css has the heights too.
const HEADING: u32 = 28;
const ROW: u32 = 22;
const BOX_GAP: u32 = 18;
const MIN_WIDTH: u32 = 178;
const MAX_WIDTH: u32 = 340;
const LETTER: u32 = 8;
/// What a row, a heading and a footing with buttons need beside their letters.
const ROW_MARGINS: u32 = 46;
const HEADING_MARGINS: u32 = 70;
const PAGER: u32 = 110;
/// How far inside its box an arrow starts.
const INSET: u32 = 12;

#[derive(Clone, Copy)]
pub struct Place {
    pub column: usize,
    pub top: u32,
}

#[derive(Default)]
pub struct Column {
    pub left: u32,
    pub width: u32,
    /// The top and the bottom of each box, from above.
    pub boxes: Vec<(u32, u32)>,
}

#[derive(Default)]
pub struct Diagram {
    pub columns: Vec<Column>,
    pub roots: Vec<Place>,
    pub objects: HashMap<ObjectId, Place>,
    /// The corners of each arrow.
    pub arrows: Vec<Vec<Point>>,
    pub width: u32,
    pub height: u32,
    /// The column and the height of each row that has an arrow. Boxes are placed in that order.
    starts: Vec<(usize, u32, ObjectId)>,
}

pub fn has_footing(object: &Object) -> bool {
    !object.note.is_empty()
}

impl Diagram {
    pub fn arrange(heap: &Heap, opened: &[ObjectId]) -> Diagram {
        let mut diagram = Diagram::default();
        let boxed: HashSet<ObjectId> = heap.objects.iter().map(|object| object.id).collect();
        let target = |row: &Variable| {
            row.object.filter(|id| boxed.contains(id) && (!row.is_folded || opened.contains(id)))
        };
        for root in &heap.roots {
            let place = diagram.place(0, 0, &root.rows, root.left_out > 0, target);
            diagram.widen(0, &root.title, 0);
            diagram.roots.push(place);
        }
        for object in &heap.objects {
            // Level with the first arrow to it, if there is room.
            let first_arrow = diagram.starts.iter().find(|start| start.2 == object.id);
            let wanted = first_arrow.map_or(0, |start| start.1.saturating_sub(HEADING / 2));
            let place =
                diagram.place(object.distance as usize, wanted, &object.rows, has_footing(object), target);
            diagram.widen(place.column, &object.class, HEADING_MARGINS);
            diagram.widen(
                place.column,
                &object.note,
                if object.row_count > ROWS_PER_PAGE { PAGER } else { 0 },
            );
            diagram.objects.insert(object.id, place);
        }
        diagram.connect();
        diagram
    }

    fn place(
        &mut self,
        column: usize,
        wanted_top: u32,
        rows: &[Variable],
        has_footing: bool,
        target: impl Fn(&Variable) -> Option<ObjectId>,
    ) -> Place {
        self.columns.resize_with(self.columns.len().max(column + 1), Column::default);
        let boxes = &mut self.columns[column].boxes;
        let top = wanted_top.max(boxes.last().map_or(0, |last| last.1 + BOX_GAP));
        boxes.push((top, top + HEADING + ROW * (rows.len() as u32 + u32::from(has_footing))));
        for (index, row) in (0..).zip(rows) {
            let value = match target(row) {
                Some(object) => {
                    self.starts.push((column, top + HEADING + ROW * index + ROW / 2, object));
                    "->"
                }
                None => row.text.as_deref().unwrap_or("not kept"),
            };
            self.widen(column, &format!("{}{value}", row.name), ROW_MARGINS);
        }
        Place { column, top }
    }

    fn widen(&mut self, column: usize, text: &str, margins: u32) {
        let wanted = (text.chars().count() as u32 * LETTER + margins).clamp(MIN_WIDTH, MAX_WIDTH);
        self.columns[column].width = self.columns[column].width.max(wanted);
    }

    /// The arrows decide how far apart the columns stand.
    fn connect(&mut self) {
        let arrow = |&(column, y, object): &(usize, u32, ObjectId)| {
            let end = self.objects[&object];
            Arrow { from: (column, y), to: (end.column, end.top + HEADING / 2) }
        };
        let routes = Routes::find(&self.columns, self.starts.iter().map(arrow));
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.left = self.width;
            self.width += column.width + routes.gap_width(index);
        }
        self.arrows = routes.corners(&self.columns, INSET);
        let bottoms = self.columns.iter().filter_map(|column| Some(column.boxes.last()?.1));
        self.height =
            bottoms.chain(self.arrows.iter().flatten().map(|point| point.y)).max().unwrap_or(0) + BOX_GAP;
    }

    /// Whether [`arrows`](Self::arrows) has one from this row.
    pub fn has_arrow(&self, place: Place, row: u32) -> bool {
        let y = place.top + HEADING + ROW * row + ROW / 2;
        self.starts.binary_search_by_key(&(place.column, y), |start| (start.0, start.1)).is_ok()
    }
}
