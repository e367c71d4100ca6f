//! What a page sees of a VM. It sends its [`Focus`], and gets a [`Snapshot`] to draw.

use serde::{Deserialize, Serialize};

use crate::moves::{Home, Standing};

/// What the user is looking at, which decides what a snapshot has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Focus {
    /// Counts the page's moves, and comes back in the snapshot, which tells a late answer from the awaited one.
    pub move_number: u32,
    pub shows_objects: bool,
    pub shows_classes: bool,
    /// Whether the library's frames have values, and steps go into them.
    pub enters_library: bool,
    /// A thread's `id` and a frame's `index`. Without one, the innermost frame in view is listed.
    pub frame: Option<(u32, u32)>,
    /// The objects to show as they lie in memory.
    pub raw_objects: Vec<ObjectId>,
    /// Objects with the first of their rows to show.
    pub first_rows: Vec<(ObjectId, u32)>,
    /// The object whose text is shown at length.
    pub object: Option<ObjectId>,
    /// The objects that get a box if a row refers to them, however many others have one.
    pub opened_objects: Vec<ObjectId>,
    pub class: Option<u32>,
    /// A part of the names of the classes to list. Without one, only the program's own are.
    pub class_filter: String,
    /// Has a part once for each time that more of it was asked for.
    pub more: Vec<Part>,
}

impl Focus {
    /// How much of a part to show. Each request for more doubles it, so that a few reach any end.
    pub fn limit(&self, part: Part, at_first: usize) -> usize {
        let requests = self.more.iter().filter(|&&other| other == part);
        requests.fold(at_first, |limit, _| limit.saturating_mul(2))
    }
}

/// What a snapshot cuts short, until it is asked for more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Threads,
    /// Of the thread with this `id`.
    Frames(u32),
    /// A frame's locals and operands, and a class's static fields.
    Variables,
    Instructions,
    Monitors,
    Roots,
    Objects,
    /// That of the chosen object.
    Text,
    Classes,
    /// The rows of a class's tables.
    Tables,
}

/// How many fields or items a box shows at a time.
pub const ROWS_PER_PAGE: u32 = 10;

/// An object's address, so it is good until the next collection. An eliminated object has a number above them all.
pub type ObjectId = u64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub move_number: u32,
    pub standing: Standing,
    /// Bytes of output so far.
    pub printed: u64,
    /// Bytes of input that the program has been given so far.
    pub input_given: u64,
    /// The one that has paused is first.
    pub threads: Vec<Thread>,
    pub threads_left_out: u32,
    pub listing: Option<Listing>,
    pub monitors: Vec<Monitor>,
    pub monitors_left_out: u32,
    /// The classes that the verifier has refused.
    pub refused: Vec<ClassEntry>,
    pub heap: Option<Heap>,
    pub classes: Option<Classes>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub id: u32,
    pub name: String,
    /// Such as "sleeps".
    pub activity: String,
    /// Innermost first. A deep stack has a gap in the middle.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// From 0 for the innermost.
    pub index: u32,
    /// Such as `Main.add(int, int)`.
    pub title: String,
    /// Such as `java/util/List.java`.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub bci: u16,
    /// `None` is the interpreter.
    pub tier: Option<String>,
    /// Whether it lives in the next frame's compiled code.
    pub is_inlined: bool,
    pub is_library: bool,
    pub is_native: bool,
    pub locals: Vec<Variable>,
    /// The top is last.
    pub operands: Vec<Variable>,
    pub variables_left_out: u32,
}

/// A local, an operand, a field or an element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub type_name: String,
    /// `None` if the frame does not keep the value.
    pub text: Option<String>,
    pub object: Option<ObjectId>,
    /// Whether its object gets no box unless it is asked for: the text says all, or it is the library's own business.
    pub is_folded: bool,
    /// Where it is kept, if the debugger can look for writes to it.
    pub home: Option<Home>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// As in [`Focus::frame`].
    pub frame: Option<(u32, u32)>,
    pub title: String,
    /// Of a long method, those around the current one.
    pub instructions: Vec<Instruction>,
    pub left_out: u32,
    pub current: Option<u16>,
    /// Of the current opcode.
    pub explanation: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub bci: u16,
    pub line: Option<u32>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Monitor {
    pub object: Variable,
    pub holder: Option<String>,
    /// The threads that wait to lock it.
    pub entering: Vec<String>,
    /// Those that wait to be notified.
    pub waiting: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heap {
    pub roots: Vec<Root>,
    pub roots_left_out: u32,
    /// The nearest to the roots, nearest first.
    pub objects: Vec<Object>,
    /// Whether their rows lead to others, for which there was no room.
    pub has_more_objects: bool,
    pub chosen: Option<Text>,
    pub samples: Vec<HeapSample>,
    pub collections: u64,
}

/// A frame or a class, with the variables from which arrows start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub title: String,
    pub rows: Vec<Variable>,
    pub left_out: u32,
}

/// An object in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub text: String,
    /// Whether more room would give more text.
    pub is_cut: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub id: ObjectId,
    /// How many arrows it is from a root.
    pub distance: u32,
    pub class: String,
    /// Its length or, for a layout, its size and place.
    pub note: String,
    pub is_eliminated: bool,
    /// An entry of a map may take two, although it counts as one.
    pub rows: Vec<Variable>,
    pub first_row: u32,
    pub row_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeapSample {
    pub millis: f32,
    /// These three are in bytes.
    pub eden: f32,
    pub survivors: f32,
    pub old: f32,
    /// Whether a collection has just ended.
    pub is_collection: bool,
}

impl HeapSample {
    pub fn bytes(&self) -> f32 {
        self.eden + self.survivors + self.old
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classes {
    pub entries: Vec<ClassEntry>,
    pub left_out: u32,
    pub chosen: Option<Class>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassEntry {
    pub id: u32,
    pub name: String,
    pub state: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub entry: ClassEntry,
    /// Its loader, what initialized it, and so on.
    pub facts: Vec<(String, String)>,
    pub fields: Table,
    pub dispatch_table: Table,
    pub constant_pool: Table,
    /// The verifier's message, and the method at fault.
    pub verify_error: Option<(String, Option<Listing>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub rows: Vec<[String; 3]>,
    pub left_out: u32,
}
