//! The exercises of the course: their statements, their tests, and a student's progress.
//!
//! All that the page knows of them is in the site's [`Pack`], which `static/course.js` fetches when one is first wanted.
//! Work on an exercise is a saved program, as [`workspace::versions`](crate::workspace::versions) explains.

mod case;
pub mod check;
mod examiner;
mod exercise;
pub mod hand_in;
mod progress;
mod results;
mod starting;

use siphon_project::Project;
use siphon_syllabus::{Pack, Paper, Sources, Test};
use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;

pub use self::case::CaseNotice;
pub use self::exercise::ExerciseView;
pub use self::progress::ProgressPage;
use crate::workspace::Workspace;
use crate::{browser, editor, store};

#[wasm_bindgen(raw_module = "./course.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = fetchPack)]
    async fn fetch_pack(path: &str, latest_version: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = storeForOffline)]
    async fn store_for_offline() -> Result<(), JsValue>;
}

#[derive(Default)]
struct Course {
    /// A page keeps the one that it first got, so that no test changes between a check and its debugging.
    pack: Option<&'static Pack>,
    works_offline: bool,
}

pub fn install() {
    case::install();
}

/// For a program that has just been opened.
pub fn begin() {
    check::forget();
    let Some(paper) = store::read::<Workspace>().paper else { return };
    editor::show_first();
    spawn_local(examiner::warm_up(paper));
    spawn_local(async {
        let works_offline = store_for_offline().await.is_ok();
        store::change(|course: &mut Course| course.works_offline = works_offline);
    });
}

/// If it has been loaded.
pub fn pack() -> Option<&'static Pack> {
    store::read::<Course>().pack
}

async fn load_pack() -> Result<&'static Pack, String> {
    if let Some(pack) = pack() {
        return Ok(pack);
    }
    let fetched = fetch_pack(Pack::FILE, Pack::VERSION).await.map_err(browser::message_of)?;
    let fetched = serde_wasm_bindgen::from_value(fetched);
    let fetched: Pack =
        fetched.map_err(|error| format!("The page does not understand the exercises. {error}"))?;
    Ok(store::change(|course: &mut Course| *course.pack.get_or_insert_with(|| Box::leak(fetched.into()))))
}

pub async fn paper(name: &str) -> Result<&'static Paper, String> {
    let missing = || {
        format!("This site has no exercise called “{name:.40}”. Exercises, above, lists those that it has.")
    };
    load_pack().await?.paper(name).ok_or_else(missing)
}

pub fn address_of(paper: &Paper) -> String {
    format!("exercise={}", paper.exercise.name)
}

/// For the `href` of a link.
fn link_to(paper: &Paper) -> String {
    format!("#{}", address_of(paper))
}

/// What is checked and handed in of a program.
fn sources_of(project: &Project) -> Sources {
    let java = project.files.iter().filter(|file| file.is_java());
    java.filter_map(|file| Some((file.name.clone(), file.text()?.to_owned()))).collect()
}

/// Those that a browser can run.
fn counted_tests(paper: &Paper) -> impl Iterator<Item = &Test> {
    paper.exercise.tests.iter().filter(|test| !test.native_only)
}

/// Such as `3 of 4 tests passed`, and whether that is all.
fn tally(paper: &Paper, passed: &[String]) -> (String, bool) {
    let all = counted_tests(paper).count();
    let passed = counted_tests(paper).filter(|test| passed.contains(&test.name)).count();
    (format!("{passed} of {all} tests passed"), passed == all)
}
