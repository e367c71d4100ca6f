//! Assembles the playground's static files, and serves them on loopback.

mod build;
mod pack;
mod server;
mod startup;

pub use build::build;
pub use server::serve;
