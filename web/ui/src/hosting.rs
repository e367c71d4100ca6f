//! What the page says about where it comes from: how much works offline, and that the host has a new release.
//!
//! `static/hosting.js` does the asking and the storing.

use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::run::{self, RunEvent};
use crate::store::{self, use_store};
use crate::{browser, notice};

#[wasm_bindgen(raw_module = "./hosting.js")]
extern "C" {
    #[wasm_bindgen(js_name = watchReleases)]
    fn watch_releases(on_new_release: JsValue);
    #[wasm_bindgen(js_name = lookForRelease)]
    fn look_for_release();
    #[wasm_bindgen(catch, js_name = bytesLeft)]
    async fn bytes_left() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = storeTheRest)]
    async fn store_the_rest(on_progress: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = stopStoring)]
    fn stop_storing();
}

#[derive(Default)]
struct Hosting {
    has_new_release: bool,
    /// Of the JDK, which are not stored. It is unknown until the rest of the playground is.
    bytes_left: Option<f64>,
    /// While they are being stored, from 0 to 1.
    progress: Option<f64>,
}

pub fn install() {
    let on_new_release = || store::change(|hosting: &mut Hosting| hosting.has_new_release = true);
    watch_releases(Closure::<dyn Fn()>::new(on_new_release).into_js_value());
    run::listen(|event| {
        if let RunEvent::Begun = event {
            look_for_release();
        }
    });
    spawn_local(take_stock());
}

async fn take_stock() {
    let bytes_left = bytes_left().await.ok().and_then(|bytes| bytes.as_f64());
    store::change(|hosting: &mut Hosting| {
        hosting.bytes_left = bytes_left;
        hosting.progress = None;
    });
}

async fn store_all() {
    let on_progress = |share| store::change(|hosting: &mut Hosting| hosting.progress = Some(share));
    on_progress(0.0);
    if let Err(error) = store_the_rest(Closure::<dyn Fn(f64)>::new(on_progress).into_js_value()).await {
        let reason = error.unchecked_into::<js_sys::Error>().message();
        notice::complain(format!(
            "Not all of the class library has been stored: {reason}. Try again to go on."
        ));
    }
    take_stock().await;
}

/// For the footer.
#[component]
pub fn Offline() -> Html {
    let hosting = use_store::<Hosting>();
    let Some(bytes_left) = hosting.bytes_left else { return html! {} };
    let megabytes = (bytes_left / 1e6).ceil();
    html! {
        <span id="offline">
            if let Some(share) = hosting.progress {
                {format!("Storing {:.0} of {megabytes} MB ", share * megabytes)}
                <progress aria-label="Stored" value={share.to_string()} />
                <button id="stop-storing" class="link" onclick={|_| stop_storing()}>{"Cancel"}</button>
            } else if bytes_left > 0.0 {
                {"Everyday programs work offline. "}
                <button id="store-all" class="link" onclick={|_| spawn_local(store_all())}>
                    {format!("Store the rest of the library ({megabytes} MB)")}
                </button>
            } else {
                {"The whole library is stored, and works offline."}
            }
        </span>
    }
}

#[component]
pub fn NewRelease() -> Html {
    let reload = |_| drop(browser::window().location().reload());
    let hosting = use_store::<Hosting>();
    html! {
        if hosting.has_new_release {
            <div id="new-release" class="notice page-notice" role="status">
                {"There is a new release of the playground."}
                <button id="reload" class="small" onclick={reload}>{"Reload"}</button>
            </div>
        }
    }
}
