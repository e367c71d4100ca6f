//! What a user of the playground works on, and the formats in which it is kept.
//!
//! This crate knows nothing of browsers, so its tests run natively. Its errors are sentences for the user.

mod archive;
mod assembly;
mod attempt;
mod code_lines;
mod examples;
mod file;
mod files;
mod handout;
mod import;
mod link;
mod problems;
mod project;
mod removal;
mod stored;
mod work;
pub mod zip;

pub use assembly::Disassembly;
pub use attempt::{Attempt, Marks};
pub use code_lines::CodeLines;
pub use examples::Example;
pub use file::{Contents, File, Kind};
pub use files::MAX_FILES;
pub use handout::{Case, Handout};
pub use import::{DiskFile, Import, check_import, is_zip};
pub use link::{Link, Target};
pub use problems::Problem;
pub use project::{Condition, MAX_TITLE, Place, Project, View, plain_title};
pub use removal::Removal;
pub use work::Work;
