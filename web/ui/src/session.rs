//! The page's handle on a run. `engine/session.js` does the work, as it does for `siphon.js`.

use js_sys::{Object, Reflect};
use siphon_protocol::Report;
use wasm_bindgen::prelude::*;
use yew::Callback;

pub const SOURCE_NAME: &str = "Main.java";

type Listener = Closure<dyn Fn(JsValue)>;

#[wasm_bindgen(raw_module = "./engine/session.js")]
extern "C" {
    #[wasm_bindgen(js_name = Session)]
    type JsSession;

    #[wasm_bindgen(constructor, js_class = Session)]
    fn new(request: &Object, observe: bool, on_report: &Listener) -> JsSession;
    #[wasm_bindgen(method, js_class = Session)]
    fn write(session: &JsSession, text: &str);
    #[wasm_bindgen(method, js_class = Session, js_name = endInput)]
    fn end_input(session: &JsSession);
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
    pub fn start(source: &str, on_report: Callback<Report>) -> Session {
        let listener = listen(on_report);
        Session { session: JsSession::new(&request(source), true, &listener), _listener: listener }
    }

    pub fn write(&self, text: &str) {
        self.session.write(text);
    }

    pub fn end_input(&self) {
        self.session.end_input();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.session.stop();
    }
}

/// Gets the compiler and a VM ready while the user reads the page.
pub fn warm_up(source: &str, on_report: Callback<Report>) {
    js_warm_up(&request(source), listen(on_report).into_js_value());
}

fn request(source: &str) -> Object {
    record("sources", &record(SOURCE_NAME, &source.into()))
}

fn listen(on_report: Callback<Report>) -> Listener {
    Closure::new(move |report| {
        on_report.emit(serde_wasm_bindgen::from_value(report).unwrap_or_else(|error| Report::Failed {
            message: format!("The page did not understand the VM ({error}). Reloading it may help."),
        }));
    })
}

fn record(key: &str, value: &JsValue) -> Object {
    let record = Object::new();
    Reflect::set(&record, &key.into(), value).expect("a new object takes any property");
    record
}
