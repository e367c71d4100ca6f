//! What the main thread does between booting and `main`: it waits for the program, and rehearses meanwhile.
//!
//! So a VM boots while javac compiles, or before anyone has pressed Run.

use std::cell::RefCell;

use siphon_core::{Cx, Definition, LoaderId, Pending, arguments};
use siphon_jdk::LateProgram;

const REHEARSAL: &[u8] = include_bytes!("../../java/classes/siphon/standby/Rehearsal.class");

thread_local!(static PROGRAM: RefCell<Option<LateProgram>> = const { RefCell::new(None) });

/// The caller wakes the main thread, which waits as if for input.
pub fn deliver(program: LateProgram) {
    PROGRAM.set(Some(program));
}

pub fn wait(cx: &mut Cx) -> Pending<'_, LateProgram> {
    Box::pin(async move {
        loop {
            match PROGRAM.take() {
                Some(program) => return Ok(program),
                None => cx.await_io().await,
            }
        }
    })
}

pub fn rehearse_and_wait(cx: &mut Cx) -> Pending<'_, LateProgram> {
    Box::pin(async move {
        let loader = LoaderId::BOOT;
        let definition =
            Definition { loader, bytes: REHEARSAL.into(), name: None, is_hidden: false, nest_host: None };
        let class = cx.define_class(definition).await?;
        let perform = cx.library_method(class, "perform", "(I)Z");
        let mut step = 0;
        while PROGRAM.with_borrow(Option::is_none) && cx.call(perform, arguments![step]).await?.int() != 0 {
            step += 1;
        }
        wait(cx).await
    })
}
