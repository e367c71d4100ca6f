//! Messages between a page and the VM in its Worker.
//!
//! A page sends [`Command`]s and receives [`Report`]s. They cross as plain JavaScript objects, through
//! serde-wasm-bindgen, and `web/engine/js/engine/protocol.d.ts` spells out the ones that JavaScript reads.
//! This crate knows nothing of the VM, so the page does not carry a copy of it.

pub mod debugger;
pub mod moves;
pub mod wire;
pub mod written;

use serde::{Deserialize, Serialize};

use crate::debugger::{Focus, Snapshot};
use crate::moves::{Breakpoint, Move};
use crate::written::WrittenFiles;

/// What a Worker is told. It holds one VM in its life: either the compiler's, or a program's.
///
/// The first command is a small one that says which, because the VM must claim its memory before the
/// engine allocates much.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Command {
    StartCompiler,
    /// Answered by [`Report::Compiled`]. It may be sent again, and the compiler stays warm.
    Compile(Compilation),
    /// Starts a compiler that answers the editor's questions, and makes no classes.
    StartAssistant,
    /// Answered by [`Report::Answered`]. `Assistant.java` lists the questions.
    Ask {
        program: Compilation,
        question: Vec<String>,
    },
    /// Boots a VM, which then waits for [`Command::Run`].
    StartStandby {
        options: Vec<String>,
        /// The paths of the jars that will be among the program's files.
        jars: Vec<String>,
    },
    Run(Launch),
    Input {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    EndInput,
    /// Answers each [`Report::Output`]. A program that prints faster than the page can take it is held up.
    OutputHeard,
    /// Answered by a [`Report::Snapshot`] when the move has ended. It takes the place of one that is under way.
    Move {
        to: Move,
        focus: Focus,
    },
    /// Answered by a [`Report::Snapshot`].
    Inspect {
        focus: Focus,
    },
    SetBreakpoints {
        breakpoints: Vec<Breakpoint>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compilation {
    pub sources: Vec<File>,
    /// The class path.
    pub classes: Vec<File>,
    /// The options that the program will run with. A few of them concern javac too.
    pub options: Vec<String>,
    /// Whether to keep the names of variables, for the debugger.
    pub keeps_names: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    /// What javac made of the sources. The main class is looked for here first.
    pub compiled: Vec<File>,
    /// Class files and resources that came ready-made.
    pub classes: Vec<File>,
    /// What the working directory starts with.
    pub files: Vec<File>,
    pub main_class: Option<String>,
    pub args: Vec<String>,
    /// Whether to send [`Report::Activity`], [`Report::Events`] and the written files.
    pub observe: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct File {
    /// Relative, as in `p/A.class`.
    pub path: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What a page hears about a run. The last report is `Exited` or `Failed`, unless the debugger goes back.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Report {
    /// Bytes of the engine and the class library.
    Downloading {
        loaded: u32,
        total: u32,
    },
    Compiling,
    /// If javac found errors, the run ends with exit code 1.
    Compiled {
        succeeded: bool,
        diagnostics: String,
        classes: Vec<File>,
    },
    Answered {
        json: String,
    },
    Started,
    Output {
        pieces: Vec<Piece>,
    },
    Activity(Activity),
    /// The next whole lines of the run's event log.
    Events {
        lines: String,
    },
    Snapshot(Box<Snapshot>),
    /// What has changed since the last such report.
    WrittenFiles(WrittenFiles),
    /// All of them where the run is paused. Of a large file there is only the start.
    WrittenFilesAtPause(WrittenFiles),
    /// A move is taking long. This much of the way, from 0 to 1, has been gone or searched.
    Seeking {
        share: f64,
    },
    /// An exercise's test has begun a step, in a run that is not recorded.
    Step {
        number: u32,
        activity: String,
    },
    Exited {
        code: i32,
    },
    /// The run could not start or go on, for a reason that is not the Java program's own doing.
    Failed {
        message: String,
    },
}

/// Text that was written to one stream, with nothing from the other in between.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    pub stream: Stream,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stream {
    Stdout,
    Stderr,
}

/// What the VM is doing, sent each time it returns to the event loop.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub awaits_input: bool,
}

/// The JDK's data files as the site holds them: cut into chunks, each compressed in the zlib format.
///
/// Chunks are numbered through all the files, so any static host can serve any part of any file. The first file
/// is the module image.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PackedJdk {
    /// The size of every chunk but a file's last, before compression.
    pub chunk_size: u32,
    pub files: Vec<PackedFile>,
    pub parts: Vec<PackedPart>,
}

/// Some of Siphon's own Java, which is fetched whole: a list of files, as on the [`wire`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedPart {
    /// The folder that its classes are in or below, as in `siphon/jit`.
    pub name: String,
    /// Before compression.
    pub size: u32,
    /// A checksum, which names its file.
    pub number: u32,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PackedFile {
    /// Relative to the JDK's home.
    pub path: String,
    pub size: u32,
    pub first_chunk: u32,
}
