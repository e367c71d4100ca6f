//! The page's handle on a VM that runs a project. `engine/session.js` does the work, as it does for `siphon.js`.

use js_sys::{Array, Object, Reflect, Uint8Array};
use siphon_project::{Example, Kind, Project};
use siphon_protocol::{Command, Report};
use wasm_bindgen::prelude::*;
use yew::Callback;

type Listener = Closure<dyn Fn(JsValue)>;

#[wasm_bindgen(raw_module = "./engine/session.js")]
extern "C" {
    #[wasm_bindgen(js_name = Session)]
    type JsSession;

    #[wasm_bindgen(catch, constructor, js_class = Session)]
    fn new(request: &Object, observe: bool, on_report: &Listener) -> Result<JsSession, js_sys::Error>;
    #[wasm_bindgen(method, js_class = Session)]
    fn send(session: &JsSession, command: JsValue);
    #[wasm_bindgen(method, js_class = Session)]
    fn stop(session: &JsSession);

    #[wasm_bindgen(js_name = warmUp)]
    fn js_warm_up(request: &Object, on_report: JsValue);
}

/// Dropping it stops the program.
pub struct Session {
    session: JsSession,
    _listener: Listener,
}

impl Session {
    /// `on_report` is not called before this returns. The error says what is wrong with the project.
    pub fn start(project: &Project, on_report: Callback<Report>) -> Result<Session, String> {
        let listener = listen(on_report);
        let session = JsSession::new(&request(project)?, true, &listener);
        let session = Session { session: session.map_err(|error| error.message())?, _listener: listener };
        if project.input_ends {
            session.send(&Command::EndInput);
        }
        Ok(session)
    }

    /// What is sent before the VM is up reaches it just before [`Command::Run`].
    pub fn send(&self, command: &Command) {
        self.session.send(serde_wasm_bindgen::to_value(command).expect("a command is plain data"));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.session.stop();
    }
}

/// Gets the compiler and a VM ready while the user reads the page. What is wrong with the project can wait for Run.
pub fn warm_up(project: &Project, on_report: Callback<Report>) {
    let has_source = project.files.iter().any(|file| file.kind() == Kind::Source);
    let own = request(project).ok().filter(|_| has_source);
    let request = own.or_else(|| request(&Example::all()[0].project()).ok()).expect("an example can be run");
    js_warm_up(&request, listen(on_report).into_js_value());
}

/// As `siphon.js` takes it.
pub fn request(project: &Project) -> Result<Object, String> {
    if project.files.iter().all(|file| file.kind() == Kind::Data) {
        return Err("There is nothing to run. Add a .java, .j, .class or .jar file first.".into());
    }
    let request = Object::new();
    let sources = Object::new();
    let classes = Object::new();
    // A data file may be called `__proto__`.
    let files = Object::create(JsValue::NULL.unchecked_ref::<Object>());
    for file in project.files_to_run() {
        match file.kind() {
            Kind::Source => set(&sources, &file.name, file.text()),
            Kind::Class | Kind::Jar => set(&classes, &file.name, Uint8Array::from(file.bytes())),
            Kind::Data => set(&files, &file.name, Uint8Array::from(file.bytes())),
        }
    }
    for file in project.case.iter().flat_map(|case| &case.classes) {
        set(&files, &file.name, Uint8Array::from(file.bytes()));
    }
    let list = |words: Vec<String>| words.into_iter().map(JsValue::from).collect::<Array>();
    set(&request, "sources", sources);
    set(&request, "classes", classes);
    set(&request, "files", files);
    set(&request, "mainClass", project.class_to_run());
    set(&request, "args", list(project.program_arguments()?));
    set(&request, "options", list(project.vm_options()?));
    set(&request, "stdin", &project.input);
    Ok(request)
}

fn set(record: &Object, key: &str, value: impl Into<JsValue>) {
    Reflect::set(record, &key.into(), &value.into()).expect("a new object takes any property");
}

fn listen(on_report: Callback<Report>) -> Listener {
    Closure::new(move |report| {
        on_report.emit(serde_wasm_bindgen::from_value(report).unwrap_or_else(|error| Report::Failed {
            message: format!("The page did not understand the VM ({error}). Reloading it may help."),
        }));
    })
}
