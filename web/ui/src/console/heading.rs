//! The settings of the run that the console shows. Before the first run, they are those of the next.

use siphon_project::Project;
use siphon_protocol::moves::SEED_OPTION;
use yew::prelude::*;

use crate::run::Run;
use crate::store::use_store;

const SEED_MEANING: &str = "The clock is virtual and random numbers repeat. Change this under Settings.";

#[component]
pub fn InForce() -> Html {
    let run = use_store::<Run>();
    let next = use_store::<Project>();
    let shown = if run.project.files.is_empty() { &*next } else { &*run.project };
    let settings = [&shown.options, &shown.main_class, &shown.arguments].map(|words| words.trim());
    let settings = settings.into_iter().filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" · ");
    let seed = seed_of(shown);
    let next_seed = seed_of(&next);
    html! {
        <div id="in-force">
            <code class="note clipped" title={settings.clone()}>{settings}</code>
            if let Some(seed) = &seed {
                <span id="seed-in-force" class="badge" title={SEED_MEANING}>
                    {format!("Fixed seed {seed}, virtual clock")}
                </span>
            }
            if next_seed != seed {
                <span id="next-seed" class="note">
                    {next_seed.map_or("Next run: real clock".into(), |seed| format!("Next run: seed {seed}"))}
                </span>
            }
        </div>
    }
}

/// It may also have been typed among the VM's options.
fn seed_of(project: &Project) -> Option<String> {
    let options = project.vm_options().unwrap_or_default();
    let typed = options.iter().rev().find_map(|option| option.strip_prefix(SEED_OPTION));
    typed.map(str::to_owned).or(project.seed.map(|seed| seed.to_string()))
}
