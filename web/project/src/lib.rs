//! What a user of the playground works on, and the formats in which it is kept.
//!
//! This crate knows nothing of browsers, so its tests run natively. Its errors are sentences for the user.

mod code_lines;
mod examples;
mod files;
mod link;
mod problems;
mod project;
mod stored;

pub use code_lines::CodeLines;
pub use examples::Example;
pub use link::{Link, Target};
pub use problems::Problem;
pub use project::{Condition, Contents, File, Place, Project, View};
pub use stored::Work;
