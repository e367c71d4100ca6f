//! The few commands of W3C WebDriver that the tests use.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// How long one script may take. A benchmark in the interpreter is the slowest.
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(600);

/// The property under which WebDriver names an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

const CHROMIUM_FLAGS: &str = include_str!("../chromium-flags.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brand {
    Chromium,
    Firefox,
}

impl Brand {
    fn capabilities(self, more_flags: &[&str]) -> Value {
        if self == Brand::Firefox {
            return json!({ "moz:firefoxOptions": { "args": ["-headless"] } });
        }
        let mut flags: Vec<&str> = CHROMIUM_FLAGS.split_whitespace().collect();
        flags.extend(more_flags);
        if fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0) {
            // Chromium refuses to start as root otherwise.
            flags.push("--no-sandbox");
        }
        let mut chromium = json!({ "args": flags });
        if let Ok(binary) = env::var("CHROMIUM") {
            chromium["binary"] = binary.into();
        }
        json!({ "goog:chromeOptions": chromium })
    }

    /// The program, and what it prints before its port.
    fn driver(self) -> (OsString, &'static str) {
        match self {
            Brand::Chromium => (
                env::var_os("CHROMEDRIVER").unwrap_or("chromedriver".into()),
                "started successfully on port ",
            ),
            Brand::Firefox => ("geckodriver".into(), "Listening on 127.0.0.1:"),
        }
    }
}

/// The one tab of a browser of its own, which closes when this is dropped.
pub struct Tab {
    brand: Brand,
    session: String,
    _driver: Driver,
}

impl Tab {
    pub fn open() -> Result<Tab> {
        Tab::open_in(Brand::Chromium)
    }

    pub fn open_in(brand: Brand) -> Result<Tab> {
        Tab::start(brand, &[])
    }

    /// In a Chromium that has these flags besides the usual ones.
    pub fn open_with(flags: &[&str]) -> Result<Tab> {
        Tab::start(Brand::Chromium, flags)
    }

    fn start(brand: Brand, flags: &[&str]) -> Result<Tab> {
        let (program, announcement) = brand.driver();
        let start = || {
            let mut driver = Driver::start(&program)?;
            anyhow::Ok((driver.port(announcement)?, driver))
        };
        // ChromeDriver takes a port that is free for IPv6, and now and then finds it in use for IPv4.
        let (port, driver) = start().or_else(|_| start())?;
        let sessions = format!("http://127.0.0.1:{port}/session");
        let mut capabilities = brand.capabilities(flags);
        capabilities["timeouts"] = json!({ "script": SCRIPT_TIMEOUT.as_millis() });
        let reply = post(&sessions, json!({ "capabilities": { "alwaysMatch": capabilities } }))?;
        let id = reply["sessionId"].as_str().context("the driver gave no session")?;
        Ok(Tab { brand, session: format!("{sessions}/{id}"), _driver: driver })
    }

    pub fn visit(&self, url: &str) -> Result<()> {
        self.command("url", json!({ "url": url })).map(drop)
    }

    /// Sets the size of the page, in CSS pixels. In Firefox it is that of the window, which cannot be as small.
    pub fn resize(&self, width: u32, height: u32) -> Result<()> {
        if self.brand == Brand::Firefox {
            return self.command("window/rect", json!({ "width": width, "height": height })).map(drop);
        }
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.ask_chromium("Emulation.setDeviceMetricsOverride", size).map(drop)
    }

    /// Sends a command of the DevTools protocol.
    pub fn ask_chromium(&self, command: &str, parameters: Value) -> Result<Value> {
        self.command("goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// Runs the body of an `async` function in the page.
    pub fn evaluate(&self, script: &str, arguments: Value) -> Result<Value> {
        let script = format!("return (async () => {{ {script} }})();");
        self.command("execute/sync", json!({ "script": script, "args": arguments }))
    }

    pub fn click(&self, selector: &str) -> Result<()> {
        self.command(&format!("element/{}/click", self.find(selector)?), json!({})).map(drop)
    }

    pub fn right_click(&self, selector: &str) -> Result<()> {
        let actions = json!([
            { "type": "pointerMove", "origin": { ELEMENT: self.find(selector)? }, "x": 0, "y": 0 },
            { "type": "pointerDown", "button": 2 },
            { "type": "pointerUp", "button": 2 },
        ]);
        let mouse = json!({ "type": "pointer", "id": "mouse", "actions": actions });
        self.command("actions", json!({ "actions": [mouse] })).map(drop)
    }

    /// Presses keys in an element. `\n` is Enter.
    pub fn type_into(&self, selector: &str, text: &str) -> Result<()> {
        self.command(&format!("element/{}/value", self.find(selector)?), json!({ "text": text })).map(drop)
    }

    fn find(&self, selector: &str) -> Result<String> {
        let element = self.command("element", json!({ "using": "css selector", "value": selector }))?;
        Ok(element[ELEMENT].as_str().context("the driver gave no element")?.to_owned())
    }

    fn command(&self, name: &str, parameters: Value) -> Result<Value> {
        post(&format!("{}/{name}", self.session), parameters)
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        let _ = minreq::delete(&self.session).with_timeout(10).send();
    }
}

fn post(url: &str, body: Value) -> Result<Value> {
    let request = minreq::post(url).with_header("Content-Type", "application/json");
    let response = request.with_body(body.to_string()).with_timeout(2 * SCRIPT_TIMEOUT.as_secs()).send()?;
    let value = serde_json::from_slice::<Value>(response.as_bytes())?["value"].take();
    ensure!(response.status_code == 200, "WebDriver: {}", value["message"].as_str().unwrap_or_default());
    Ok(value)
}

struct Driver(Child);

impl Driver {
    fn start(program: &OsStr) -> Result<Driver> {
        let child = Command::new(program).arg("--port=0").stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        child.map(Driver).with_context(|| format!("cannot start {}", program.display()))
    }

    /// Waits until the driver says which port it chose.
    fn port(&mut self, announcement: &str) -> Result<u16> {
        let mut output = BufReader::new(self.0.stdout.take().context("the port was already read")?);
        let port = output
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .find_map(|line| line.split_once(announcement)?.1.trim_end_matches('.').parse().ok());
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        port.context("the driver ended before it was ready")
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
