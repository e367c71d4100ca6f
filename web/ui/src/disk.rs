//! Files from the user's disk, and to it. `static/disk.js` does the browser's part.

use js_sys::{Array, Promise, Uint8Array};
use siphon_project::MAX_FILES;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, FileList};

#[wasm_bindgen(raw_module = "./disk.js")]
extern "C" {
    /// A file that the user has picked or dropped. It has not been read yet.
    pub type Chosen;
    /// With the folders that came along.
    #[wasm_bindgen(method, getter)]
    pub fn path(chosen: &Chosen) -> String;
    #[wasm_bindgen(method, getter)]
    fn file(chosen: &Chosen) -> web_sys::File;

    pub fn picked(list: &FileList) -> Vec<Chosen>;
    #[wasm_bindgen(js_name = dropped)]
    fn js_dropped(transfer: &DataTransfer, limit: usize) -> Promise;
    #[wasm_bindgen(js_name = download)]
    fn js_download(name: &str, bytes: Uint8Array);
}

impl Chosen {
    pub fn size(&self) -> u64 {
        self.file().size() as u64
    }

    pub async fn read(&self) -> Result<Vec<u8>, String> {
        let buffer = JsFuture::from(self.file().array_buffer()).await;
        let buffer = buffer.map_err(|_| format!("{} could not be read.", self.path()))?;
        Ok(Uint8Array::new(&buffer).to_vec())
    }
}

/// Call it during the drop. Of a huge folder it gives only enough files to show that they are too many.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<Chosen>, String>> + use<> {
    let found = JsFuture::from(js_dropped(transfer, 2 * MAX_FILES));
    async {
        let found = found.await.map_err(|_| "What was dropped could not be read.")?;
        Ok(Array::from(&found).iter().map(JsCast::unchecked_into).collect())
    }
}

/// The browser decides on the folder, so only the last part of `path` is used.
pub fn download(path: &str, bytes: &[u8]) {
    js_download(path.rsplit('/').next().unwrap_or_default(), bytes.into());
}

/// `write` is given the time, in seconds since 1970.
pub fn download_zip(title: &str, write: impl FnOnce(i64) -> Vec<u8>) {
    let now = js_sys::Date::new_0();
    // A zip has the time of day, without a zone.
    let seconds = now.get_time() / 1000.0 - now.get_timezone_offset() * 60.0;
    download(&format!("{}.zip", title.replace('/', "-")), &write(seconds as i64));
}
