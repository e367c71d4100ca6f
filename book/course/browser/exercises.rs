//! Runs the tests in `plan.json` through `siphon.js`, each in a Worker of its own.
//!
//! The test runner serves its working directory, in which `./x course` puts the plan, the class files, and a site whose
//! engine has the exercises in it. The tool reads the lines that start with `result`.

#![cfg(target_arch = "wasm32")]

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, JSON, Promise};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const RUNS_AT_ONCE: usize = 2;

#[wasm_bindgen(inline_js = r#"
    const fetched = new Map();

    export const plan = async () => (await fetch("/plan.json")).json();

    export async function run({ classes, files, options, mainClass, seconds }) {
        for (const addresses of [classes, files]) {
            for (const [name, path] of Object.entries(addresses)) {
                if (!fetched.has(path)) fetched.set(path, await (await fetch(path)).arrayBuffer());
                addresses[name] = fetched.get(path);
            }
        }
        const siphon = await import("/site/siphon.js");
        const signal = AbortSignal.timeout(1000 * seconds);
        return siphon.run({ classes, files, options, mainClass, signal }).catch(error => ({
            stdout: "",
            stderr: signal.aborted ? `Time-out: still running after ${seconds} seconds. Is there an endless loop?` : error.message,
            exitCode: -1,
        }));
    }
"#)]
extern "C" {
    async fn plan() -> JsValue;
    async fn run(case: &JsValue) -> JsValue;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    must_pass: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    exit_code: i32,
}

#[wasm_bindgen_test]
async fn the_exercises_pass_their_tests() {
    let cases = Rc::new(RefCell::new(Array::from(&plan().await).into_iter().enumerate()));
    let failures = Rc::new(Cell::new(0));
    let lanes = (0..RUNS_AT_ONCE).map(|_| {
        let cases = cases.clone();
        let failures = failures.clone();
        future_to_promise(async move {
            let next_case = || cases.borrow_mut().next();
            while let Some((index, case)) = next_case() {
                let outcome = run(&case).await;
                console_log!("result {index} {}", String::from(JSON::stringify(&outcome)?));
                let Case { must_pass } = serde_wasm_bindgen::from_value(case)?;
                let Outcome { exit_code } = serde_wasm_bindgen::from_value(outcome)?;
                failures.update(|count| count + u32::from(must_pass && exit_code != 0));
            }
            Ok(JsValue::UNDEFINED)
        })
    });
    JsFuture::from(Promise::all(&lanes.collect::<Array>())).await.unwrap();
    assert_eq!(failures.get(), 0, "some tests failed");
}
