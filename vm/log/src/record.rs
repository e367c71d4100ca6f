//! The lines of the event log. Each is one JSON object, with the keys of an [`Envelope`] and of its kind's record.
//!
//! Invariant: adding a kind or a key keeps the version, and changing or removing one does not. So a log may lack keys,
//! or have more, and must open either way.
#![expect(missing_docs, reason = "the book says what each key holds")]

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// What the header calls the format.
pub const FORMAT: &str = "siphon-events";
/// That of the format.
pub const VERSION: u32 = 1;

/// The keys that most lines have.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub kind: Kind,
    /// In microseconds since the start.
    pub time: Option<u64>,
    pub number: Option<u64>,
}

/// Says which record a line has. Where none is named, it is a [`Happening`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// [`Header`]
    Header,
    /// [`Description`]
    Vm,
    /// [`ClassLoad`]
    ClassLoad,
    /// [`ClassLoad`]
    ClassUnload,
    /// [`ClassLoad`] too, for a class that gets another class file
    Redefine,
    Compile,
    Invalidate,
    Inline,
    Intrinsic,
    Osr,
    Deopt,
    Receivers,
    Graph,
    Remarks,
    Assembly,
    /// [`Collection`]
    Gc,
    /// [`Code`]
    Code,
    /// [`Frames`]
    Frames,
    /// [`ModifiedFrame`]
    ModifiedFrame,
    /// [`CounterLine`]
    Counters,
    /// [`Repeats`]
    Repeats,
    /// [`ThreadSwitch`]
    ThreadSwitch,
    /// [`Exit`]
    Exit,
    /// One from a later release.
    #[serde(other)]
    Unknown,
}

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub version: u32,
}

/// The keys that name a method.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub class: String,
    /// Such as `java.lang.String::length`.
    pub method: String,
    pub descriptor: String,
    pub library: Option<bool>,
}

/// Any line about one method but `code`. Each kind has only some of the keys.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Happening {
    #[serde(flatten)]
    pub about: About,
    pub tier: String,
    pub id: Option<u32>,
    pub entry: Option<u16>,
    pub bci: Option<u16>,
    pub line: Option<u32>,
    pub reason: Option<String>,
    pub trigger: Option<String>,
    pub guard: Option<Guard>,
    pub installed: Option<bool>,
    pub size: Option<u64>,
    pub caller: Option<String>,
    /// A method, or for `assembly` a machine.
    pub target: Option<String>,
    pub target_descriptor: Option<String>,
    pub inlined: Option<bool>,
    pub used: Option<bool>,
    pub instruction: Option<String>,
    pub prologue: Option<Vec<String>>,
    pub values: Option<Vec<Value>>,
    pub pass: Option<String>,
    pub text: Option<String>,
    pub lines: Option<Vec<AssemblyLine>>,
    pub classes: Option<Vec<String>>,
    pub remarks: Option<Vec<Remark>>,
}

/// What has become of one allocation, check or loop.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    /// `allocation`, `check` or `loop`.
    pub topic: String,
    /// Such as `new Point`, or `bounds check`.
    pub subject: String,
    /// It may be an inlined one.
    pub method: String,
    pub library: bool,
    pub bci: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// `removed`, `moved` or `kept`, and for a loop also `unrolled` or `vectorized`.
    pub fate: String,
    pub reason: String,
}

/// What a call is called that has met these classes, and the classes.
pub fn morphism(classes: &[String]) -> String {
    match classes {
        [first, second] => format!("bimorphic: {first}, and now {second}"),
        [earlier @ .., last] => format!("megamorphic: {}, and now {last}", earlier.join(", ")),
        [] => String::new(),
    }
}

/// The one that has failed, in a deoptimization.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Guard {
    /// Such as `null check`.
    pub check: String,
    pub node: u32,
    /// The classes that pass, if it tests one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<String>,
    /// Whether it is all the other classes that pass.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub negated: bool,
    /// The class that has not passed, or `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<String>,
}

impl Guard {
    /// Such as `Square or Circle`.
    pub fn expectation(&self) -> String {
        format!("{}{}", if self.negated { "anything but " } else { "" }, self.expected.join(" or "))
    }
}

/// Such as `receiver check: expected Square, saw Circle`.
impl fmt::Display for Guard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.seen {
            Some(seen) => write!(formatter, "{}: expected {}, saw {seen}", self.check, self.expectation()),
            None => formatter.write_str(&self.check),
        }
    }
}

/// What the VM is made of, and how it is set.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    pub tiers: Vec<Tier>,
    pub flags: Vec<Flag>,
    pub intrinsics: Vec<Intrinsic>,
    pub symbols: Vec<String>,
    /// By function index.
    pub helpers: Vec<String>,
    /// Each with its address.
    pub globals: Vec<(String, u32)>,
}

/// One that the VM has, whether or not it is in use.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tier {
    pub name: String,
    pub passes: Vec<String>,
}

/// A `-XX:` flag.
#[derive(Debug, Serialize, Deserialize)]
pub struct Flag {
    pub name: String,
    pub value: String,
    pub meaning: String,
}

/// A row of the table of intrinsics.
#[derive(Debug, Serialize, Deserialize)]
pub struct Intrinsic {
    pub method: String,
    pub descriptor: String,
    pub invoke: String,
    pub effects: Vec<String>,
}

/// What one compilation has made, and from what.
#[derive(Debug, Serialize, Deserialize)]
pub struct Code {
    #[serde(flatten)]
    pub about: About,
    pub id: u32,
    pub whole: bool,
    /// In hexadecimal.
    pub wasm: String,
    pub marks: Vec<Mark>,
    /// The node's number, the position of its method, its bci, and a guard's description.
    pub nodes: Vec<(u32, usize, u16, Option<String>)>,
    /// The compiled one first.
    pub methods: Vec<Bytecode>,
    #[serde(default)]
    pub calls: Vec<InlinedCall>,
    pub assumptions: Vec<String>,
    /// The function, its arguments and its answer.
    pub questions: Vec<(String, String, String)>,
}

/// A call that was inlined, with the code that was made for it, but not for the calls inlined inside it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct InlinedCall {
    /// The position of the method that has the call.
    pub caller: usize,
    pub bci: u16,
    /// The position of the call for which the caller was inlined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inside: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<u32>,
    /// Each from a start to an end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wasm: Vec<(u32, u32)>,
}

/// The Wasm from an offset on, the position of its method, its bci and its node.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Mark(
    pub u32,
    #[serde(default)] pub Option<usize>,
    #[serde(default)] pub u16,
    #[serde(default)] pub Option<u32>,
);

/// What is not known is left off the end.
impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Mark(offset, None, ..) => (offset,).serialize(serializer),
            Mark(offset, Some(method), bci, None) => (offset, method, bci).serialize(serializer),
            Mark(offset, Some(method), bci, Some(node)) => (offset, method, bci, node).serialize(serializer),
        }
    }
}

/// A method that has gone into a compilation.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bytecode {
    #[serde(flatten)]
    pub about: About,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Each with its bci and its line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instructions: Vec<(u16, Option<u32>, String)>,
}

/// One instruction of machine code.
#[derive(Debug, Serialize, Deserialize)]
pub struct AssemblyLine {
    pub address: Option<u32>,
    pub text: String,
    /// If it is an inlined one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bci: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// In the Wasm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
}

/// Some of the methods whose counters have changed.
#[derive(Serialize, Deserialize)]
pub struct CounterLine {
    pub methods: Vec<Counters>,
}

/// How hot a method is.
#[derive(Debug, Serialize, Deserialize)]
pub struct Counters {
    #[serde(flatten)]
    pub about: About,
    /// In the interpreter, as are the iterations.
    pub calls: u64,
    pub iterations: u64,
    pub samples: u64,
    pub tier: Option<String>,
    /// Why it has no better code.
    pub why: Option<String>,
    pub profile: Vec<ProfileEntry>,
}

/// A branch or a virtual call that has run.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ProfileEntry {
    pub bci: u16,
    pub line: Option<u32>,
    pub instruction: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_taken: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub receivers: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub megamorphic: bool,
}

/// The frames of a deoptimization.
#[derive(Debug, Serialize, Deserialize)]
pub struct Frames {
    pub deopt: u64,
    /// That of the compiled frame, in bytes.
    pub size: u32,
    /// Outermost first.
    pub frames: Vec<Frame>,
    /// Those that were rebuilt.
    pub objects: Vec<Value>,
}

/// The innermost of them, as a frame modifier has left it.
#[derive(Serialize, Deserialize)]
pub struct ModifiedFrame {
    pub deopt: u64,
    pub frame: Frame,
}

/// One method's.
#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    #[serde(flatten)]
    pub about: About,
    pub bci: u16,
    pub line: Option<u32>,
    pub values: Vec<Value>,
}

/// A local, an operand, a rebuilt object or a field of one.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Value {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<u16>,
    #[serde(rename = "type")]
    pub type_name: String,
    pub value: String,
    /// Where the compiled frame had it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The position of the rebuilt object that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    /// Whether it was a constant in the compiled code.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub constant: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Vec<Value>>,
}

/// A garbage collection. The sizes are the bytes in use.
#[derive(Debug, Serialize, Deserialize)]
pub struct Collection {
    pub full: bool,
    pub before: u64,
    pub after: u64,
    pub nanos: u64,
    pub cause: Option<String>,
    pub generations: Option<Generations>,
}

/// Each space has its bytes before the collection, and after.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Generations {
    pub eden: [u32; 2],
    pub survivors: [u32; 2],
    pub old: [u32; 2],
    pub promoted: u32,
    pub dirty_cards: u32,
}

impl Generations {
    /// From the youngest, each with its name.
    pub fn spaces(&self) -> [(&'static str, [u32; 2]); 3] {
        [("eden", self.eden), ("survivors", self.survivors), ("old", self.old)]
    }
}

/// A class has been loaded.
#[derive(Serialize, Deserialize)]
pub struct ClassLoad {
    pub class: String,
}

/// The thread with this name runs now.
#[derive(Serialize, Deserialize)]
pub struct ThreadSwitch {
    pub thread: String,
}

/// The VM has ended.
#[derive(Serialize, Deserialize)]
pub struct Exit {
    pub code: i32,
}

/// Only the playground's VM sends this: the event with this number has happened again, so many times.
#[derive(Serialize, Deserialize)]
pub struct Repeats {
    pub of: u64,
    pub count: u64,
}
