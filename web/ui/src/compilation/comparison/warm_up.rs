//! Keeps a program's first run out of comparisons of time.
//!
//! The VM is itself Wasm. The browser compiles each of its functions when that is first called, and optimizes it once it
//! is hot. That work, and fetching the classes that the program needs, lasts for the whole visit. So the run that is
//! first to need it can take twice as long as the next: it is a *warm-up*, and is repeated before it is compared.

use std::collections::HashSet;

use siphon_history::History;
use siphon_project::Project;
use yew::platform::spawn_local;

use crate::run::{self, Run, RunEvent, Status};
use crate::store;

/// In a longer run, warming up is lost in the noise.
const LONGEST_WARM_UP_MICROS: u64 = 5_000_000;

/// What has been used since the program was opened.
#[derive(Default)]
pub struct Warmth {
    has_run: bool,
    tiers: HashSet<String>,
}

/// A project that waits for the run with this number to finish.
#[derive(Default)]
struct Next(Option<(u32, Project)>);

impl Warmth {
    /// Takes note of a run that has exited, and says whether it was a warm-up.
    pub fn add_run(&mut self, history: &History, micros: u64) -> bool {
        let mut is_first = !std::mem::replace(&mut self.has_run, true);
        for code in history.compilations.iter().filter(|code| code.is_installed && code.reason.is_none()) {
            is_first |= self.tiers.insert(code.tier.clone());
        }
        is_first && micros < LONGEST_WARM_UP_MICROS
    }
}

pub fn install() {
    run::listen(|event| {
        let RunEvent::Ended = event else { return };
        let run = store::read::<Run>();
        let next = store::change(|next: &mut Next| next.0.take());
        if let (Some((number, project)), Status::Exited(_)) = (next, run.status)
            && number == run.number
        {
            // The other listeners have yet to hear that this one has ended.
            spawn_local(async move { run::start_project(project) });
        }
    });
}

/// The second is only run if the first finishes.
pub fn run_both(first: Project, second: Project) {
    run::start_project(Project { paused_at: None, ..first });
    let number = store::read::<Run>().number;
    store::change(|next: &mut Next| next.0 = Some((number, Project { paused_at: None, ..second })));
}
