//! Drives the site in headless Chromium, for tests and benchmarks.
//!
//! ChromeDriver is found on `PATH` or through `CHROMEDRIVER`. It finds the browser, unless `CHROMIUM` names one.
//! Firefox can be driven too, if it and `geckodriver` are on `PATH`.

#![cfg(not(target_arch = "wasm32"))]

mod webdriver;

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
pub use siphon_site::{Traffic, serve_watched};
pub use webdriver::{Brand, Tab};

/// How a Java program ended.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
}

/// A browser in which `siphon.js` can be called.
pub struct Browser {
    tab: Tab,
}

impl Browser {
    /// Serves the built site on loopback, and opens it.
    pub fn open(site: impl AsRef<Path>) -> Result<Browser> {
        Browser::open_in(Brand::Chromium, site)
    }

    pub fn open_in(brand: Brand, site: impl AsRef<Path>) -> Result<Browser> {
        Browser::showing(Tab::open_in(brand)?, &format!("http://{}/", siphon_site::serve(site.as_ref(), 0)?))
    }

    /// Opens a site that is already served at `url`, which ends with a slash.
    pub fn at(url: &str) -> Result<Browser> {
        Browser::showing(Tab::open()?, url)
    }

    fn showing(tab: Tab, url: &str) -> Result<Browser> {
        // Any document of the site will do, and the playground would start a compiler of its own.
        tab.visit(&format!("{url}licenses.html"))?;
        Ok(Browser { tab })
    }

    /// Calls `run` of `siphon.js`. The bytes of classes are given as arrays of numbers.
    pub fn run(&self, request: Value) -> Result<Outcome> {
        // The request goes as text, because ChromeDriver would sort the keys of an object.
        const SCRIPT: &str = "
            const request = JSON.parse(arguments[0]);
            for (const [path, bytes] of Object.entries(request.classes ?? {})) {
                if (Array.isArray(bytes)) request.classes[path] = Uint8Array.from(bytes);
            }
            const { run } = await import(new URL('siphon.js', location.href));
            return run(request).catch(error => ({ rejection: String(error) }));";
        let result = self.tab.evaluate(SCRIPT, json!([request.to_string()]))?;
        if let Some(rejection) = result["rejection"].as_str() {
            bail!("{rejection}");
        }
        let text = |field| result[field].as_str().map(str::to_owned).context("the result lacks a stream");
        let exit_code = result["exitCode"].as_i64().context("the result lacks an exit code")?;
        Ok(Outcome { stdout: text("stdout")?, stderr: text("stderr")?, exit_code: exit_code.try_into()? })
    }

    pub fn tab(&self) -> &Tab {
        &self.tab
    }
}
