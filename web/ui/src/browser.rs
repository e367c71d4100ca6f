//! What the frame asks of the window.

use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, HtmlElement, Storage, Window};

#[wasm_bindgen]
extern "C" {
    pub type AbortController;
    #[wasm_bindgen(constructor)]
    pub fn new() -> AbortController;
    #[wasm_bindgen(method, getter)]
    pub fn signal(controller: &AbortController) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn abort(controller: &AbortController);
}

/// Of the `Error` that a script has thrown.
pub fn message_of(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

/// The `<html>` element.
pub fn root() -> HtmlElement {
    let root = window().document().and_then(|document| document.document_element());
    root.expect("the page has a document").unchecked_into()
}

/// A browser may withhold it, for example from a frame of another site.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// Like [`storage`], but for this tab alone. It outlasts a reload.
pub fn tab_storage() -> Option<Storage> {
    window().session_storage().ok().flatten()
}

/// Of the address, without the `#`.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// Whether the address has `?embed`.
pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|pair| pair.split('=').next() == Some("embed"))
}

/// The page's address, without a query or a fragment.
pub fn plain_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// Shows a fragment in the address, as a new entry of the history.
pub fn push_address(fragment: &str) {
    let history = window().history();
    let _ =
        history.and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&address(fragment))));
}

pub fn replace_address(fragment: &str) {
    let history = window().history();
    let _ = history
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address(fragment))));
}

fn address(fragment: &str) -> String {
    let address = window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    if fragment.is_empty() { page.to_owned() } else { format!("{page}#{fragment}") }
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = root().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

pub fn click(selector: &str) {
    if let Ok(Some(element)) = root().query_selector(selector) {
        element.unchecked_into::<HtmlElement>().click();
    }
}

/// For as long as the page lives.
pub fn listen<E: JsCast>(kind: &str, handle: impl Fn(E) + 'static) {
    let handler = Closure::<dyn Fn(Event)>::new(move |event: Event| handle(event.unchecked_into()));
    let _ = EventTarget::add_event_listener_with_callback(
        &window(),
        kind,
        handler.into_js_value().unchecked_ref(),
    );
}
