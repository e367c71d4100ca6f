//! Keeps CodeMirror, which `web/editor` bundles, in step with the store.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use siphon_project::{Condition, Kind, Place, Project};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::placing::Placing;
use super::{Marks, Showing};
use crate::session;
use crate::store::{self, use_store};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    type CodeMirror;

    #[wasm_bindgen(constructor, js_class = Editor)]
    fn new(parent: &Element, on_edit: JsValue, on_point: JsValue, get_program: JsValue) -> CodeMirror;
    #[wasm_bindgen(method, js_class = Editor)]
    fn show(editor: &CodeMirror, sources: JsValue, shown: &str);
    #[wasm_bindgen(method, js_class = Editor)]
    fn mark(editor: &CodeMirror, marks: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = setProblems)]
    fn set_problems(editor: &CodeMirror, problems: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = scrollTo)]
    fn scroll_to(editor: &CodeMirror, line: u32);
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Source {
    name: String,
    text: String,
    #[serde(default)]
    is_read_only: bool,
    breakpoints: Vec<Breakpoint>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Breakpoint {
    line: u32,
    condition: Condition,
    #[serde(skip_deserializing)]
    lacks_code: bool,
    #[serde(skip_deserializing)]
    moved_from: Option<u32>,
}

#[derive(Serialize)]
struct LineMark {
    line: u32,
    kind: &'static str,
}

/// What CodeMirror was last given. Most redraws change only the marks.
#[derive(Default, PartialEq)]
struct Given {
    sources: Vec<Source>,
    shown: String,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub is_hidden: bool,
}

#[component]
pub fn Sheet(props: &Props) -> Html {
    let _ = (use_store::<Project>(), use_store::<Showing>(), use_store::<Marks>(), use_store::<Placing>());
    let parent = use_node_ref();
    let editor = use_mut_ref(|| None);
    let given = use_mut_ref(Given::default);
    use_effect({
        let parent = parent.clone();
        move || {
            let mut editor = editor.borrow_mut();
            update(editor.get_or_insert_with(|| create(&parent, given.clone())), &given);
        }
    });
    html! { <div id="source" ref={parent} hidden={props.is_hidden} /> }
}

fn create(parent: &NodeRef, given: Rc<RefCell<Given>>) -> CodeMirror {
    let on_edit = Closure::<dyn Fn(JsValue)>::new(move |source| {
        // CodeMirror may now differ from what it was given, even if the store comes back to that.
        given.take();
        edit(serde_wasm_bindgen::from_value(source).expect("editor.js gives a source"));
    });
    let on_point = Closure::<dyn Fn(Option<u32>)>::new(|line: Option<u32>| {
        let place = line.map(|line| Place { file: shown_name(), line });
        if store::read::<Marks>().pointed_at != place {
            store::change(|marks: &mut Marks| marks.pointed_at = place);
        }
    });
    CodeMirror::new(
        &parent.cast().expect("it has been drawn"),
        on_edit.into_js_value(),
        on_point.into_js_value(),
        Closure::<dyn Fn() -> Option<js_sys::Object>>::new(program).into_js_value(),
    )
}

/// What javac needs of the project. There is none while the VM's options are half typed.
fn program() -> Option<js_sys::Object> {
    let project = store::read::<Project>();
    let shown = shown_name();
    // The tests take part only while one is read, for its tooltips.
    let tests = &project.handout.tests;
    let tests = if tests.iter().any(|file| file.name == shown) { &tests[..] } else { &[] };
    let files =
        project.files_to_run().chain(tests).filter(|file| file.kind() != Kind::Data).cloned().collect();
    session::request(&Project { files, options: project.options.clone(), ..Project::default() }).ok()
}

fn edit(Source { name, text, breakpoints, .. }: Source) {
    store::change(|showing: &mut Showing| showing.revealed = None);
    store::change(|project: &mut Project| {
        if let Some(file) = project.files.iter_mut().find(|file| file.name == name) {
            file.edit(&text);
        }
        if project.file(&name).is_some() {
            project.breakpoints.retain(|place| place.file != name);
            project.conditions.retain(|place, _| place.file != name);
            for Breakpoint { line, condition, .. } in breakpoints {
                let place = Place { file: name.clone(), line };
                if condition != Condition::default() {
                    project.conditions.insert(place.clone(), condition);
                }
                project.breakpoints.insert(place);
            }
        }
    });
}

fn shown_name() -> String {
    store::read::<Showing>().file(&store::read::<Project>()).map(|file| file.name.clone()).unwrap_or_default()
}

fn update(editor: &CodeMirror, given: &RefCell<Given>) {
    let wanted = Given { sources: sources(), shown: shown_name() };
    if *given.borrow() != wanted {
        editor.show(to_js(&wanted.sources), &wanted.shown);
    }
    editor.mark(to_js(&line_marks(&wanted.shown)));
    given.replace(wanted);

    let has_requests =
        matches!(*store::read(), Showing { line: Some(_), .. } | Showing { problems: Some(_), .. });
    if has_requests {
        let (problems, line) =
            store::change(|showing: &mut Showing| (showing.problems.take(), showing.line.take()));
        if let Some(problems) = &problems {
            editor.set_problems(to_js(problems));
        }
        if let Some(line) = line {
            editor.scroll_to(line);
        }
    }
}

fn sources() -> Vec<Source> {
    let project = store::read::<Project>();
    let placing = store::read::<Placing>();
    let breakpoint = |place: &Place| Breakpoint {
        line: place.line,
        condition: project.conditions.get(place).cloned().unwrap_or_default(),
        lacks_code: placing.lacks_code(&project, place),
        moved_from: placing.origin(&project, place),
    };
    let sources = store::read::<Showing>().tabs(&project).filter_map(|file| {
        let breakpoints = project.breakpoints.iter().filter(|place| place.file == file.name);
        let breakpoints = breakpoints.map(breakpoint).collect();
        Some(Source {
            name: file.name.clone(),
            text: file.text_to_edit()?,
            is_read_only: project.is_lent(&file.name),
            breakpoints,
        })
    });
    sources.collect()
}

fn line_marks(shown: &str) -> Vec<LineMark> {
    let project = store::read::<Project>();
    let marks = store::read::<Marks>();
    let showing = store::read::<Showing>();
    let lit = marks.lit.iter().chain(&showing.revealed).map(|place| (place, "is-lit"));
    lit.chain(marks.current.iter().map(|place| (place, "is-current")))
        .filter(|(place, _)| project.file(&place.file).is_some_and(|file| file.name == shown))
        .map(|(place, kind)| LineMark { line: place.line, kind })
        .collect()
}

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("it is plain data")
}
