//! The page's handle on the compiler and the VMs of a check. `engine/examination.js` does the work.

use std::time::Duration;

use js_sys::{Object, Reflect};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use siphon_project::{Contents, File, Project};
use siphon_syllabus::{MAIN_CLASS, Pack, Paper, Sitting, Sources, Test, Track, Verdict};
use wasm_bindgen::prelude::*;
use yew::platform::time::sleep;

use crate::workspace::Workspace;
use crate::{browser, session, store};

/// In the working directory of a test's VM.
const TESTS_FOLDER: &str = "tests";
/// For this long after an exercise has opened, the compiler is left to whoever only passes by, or presses Run.
const PAUSE: Duration = Duration::from_secs(1);

#[wasm_bindgen(raw_module = "./course.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = compileTests)]
    async fn compile_tests(paper: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    async fn examine(paper: JsValue, sources: JsValue, signal: JsValue) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    pub type Examination;
    /// How many tests to run at once.
    #[wasm_bindgen(method, getter)]
    pub fn lanes(examination: &Examination) -> usize;
    #[wasm_bindgen(method, catch, js_name = compiled)]
    async fn js_compiled(examination: &Examination) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = sit)]
    async fn js_sit(
        examination: &Examination,
        options: Vec<String>,
        main_class: &str,
    ) -> Result<JsValue, JsValue>;
}

impl Examination {
    /// Starts to compile. The signal ends all that it does.
    pub async fn begin(paper: &Paper, project: &Project, signal: JsValue) -> Result<Examination, String> {
        let java = project.files_to_run().filter(|file| file.is_java()).cloned().collect();
        let request: Object = session::request(&Project { files: java, ..Project::default() })
            .map_err(|_| "There is no .java file to check.")?;
        let sources = Reflect::get(&request, &"sources".into()).expect("a request is an object");
        Ok(examine(to_js(paper), sources, signal).await.map_err(browser::message_of)?.unchecked_into())
    }

    /// What javac has said, if the student's code does not compile.
    pub async fn compile_errors(&self) -> Result<Option<String>, String> {
        Ok(self.js_compiled().await.map_err(browser::message_of)?.as_string())
    }

    /// Gives nothing if the test could not begin, or has been stopped.
    pub async fn sit(&self, paper: &Paper, test: &Test) -> Option<Verdict> {
        #[derive(Deserialize)]
        struct Outcome {
            succeeded: bool,
            stdout: String,
            stderr: String,
            ending: String,
            step: Option<u32>,
        }

        let outcome = self.js_sit(options(paper, test, None), MAIN_CLASS).await.ok()?;
        let Outcome { succeeded, stdout, stderr, ending, step: reached } =
            serde_wasm_bindgen::from_value(outcome).ok()?;
        Some(match Verdict::read(succeeded, &stdout, &stderr, &ending) {
            Verdict::Failed { reason, step } => Verdict::Failed { reason, step: step.or(reached) },
            passed => passed,
        })
    }
}

pub fn options(paper: &Paper, test: &Test, pause: Option<u32>) -> Vec<String> {
    let exercise = &paper.exercise;
    Sitting { exercise, test, track: Track::Java, module: None, seed: Pack::SEED, tests: TESTS_FOLDER, pause }
        .options()
}

/// As files of the working directory.
pub async fn test_classes(paper: &Paper) -> Result<Vec<File>, String> {
    let classes = compile_tests(to_js(paper)).await.map_err(browser::message_of)?;
    let classes: Vec<siphon_protocol::File> =
        serde_wasm_bindgen::from_value(classes).expect("javac gives files");
    let file = |class: siphon_protocol::File| File {
        name: class.path,
        contents: Contents::Binary(class.bytes.into()),
    };
    Ok(classes.into_iter().map(file).collect())
}

/// Compiles the tests while the student reads the statement. What goes wrong can wait for Check.
pub async fn warm_up(paper: &'static Paper) {
    sleep(PAUSE).await;
    if store::read::<Workspace>().paper.is_some_and(|open| std::ptr::eq(open, paper)) {
        let _ = compile_tests(to_js(paper)).await;
    }
}

/// `Paper` in `examination.js`.
fn to_js(paper: &Paper) -> JsValue {
    #[derive(Serialize)]
    struct Fields<'a> {
        name: &'a str,
        base: Sources,
        tests: &'a Sources,
        folder: &'a str,
    }

    let mut base = paper.starter.clone();
    base.extend(paper.given.clone());
    let fields = Fields { name: &paper.exercise.name, base, tests: &paper.tests, folder: TESTS_FOLDER };
    fields.serialize(&Serializer::json_compatible()).expect("it is plain data")
}
