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
    /// An object to show whether or not it is near a frame.
    pub object: Option<ObjectId>,
    pub class: Option<u32>,
    /// A part of the names of the classes to list. Without one, only the program's own are.
    pub class_filter: String,
}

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
}

/// A local, an operand, a field or an element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub type_name: String,
    /// `None` if the frame does not keep the value.
    pub text: Option<String>,
    pub object: Option<ObjectId>,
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
    /// Frames and classes, with the variables from which arrows start.
    pub roots: Vec<(String, Vec<Variable>)>,
    /// The nearest to the roots, nearest first.
    pub objects: Vec<Object>,
    pub samples: Vec<HeapSample>,
    pub collections: u64,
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
    pub rows: Vec<Variable>,
    pub first_row: u32,
    pub row_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeapSample {
    pub millis: f32,
    pub bytes: f32,
    /// Whether a collection has just ended.
    pub is_collection: bool,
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
    /// Tables, as rows of cells.
    pub fields: Vec<[String; 3]>,
    pub dispatch_table: Vec<[String; 3]>,
    pub constant_pool: Vec<[String; 3]>,
    /// The verifier's message, and the method at fault.
    pub verify_error: Option<(String, Option<Listing>)>,
}
