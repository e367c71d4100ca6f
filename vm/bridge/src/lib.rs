//! The bridge to plug-ins that are written in Java, against the package `siphon.jit`.
//!
//! That package has hardly any code. Its records are Rust's plain data, which `values` copies to and fro, and its
//! methods are `natives` that call the compiler interface, the assembler and the optimizing tier's graph. So there is
//! one frame protocol, and one way to structure control flow. The core decides when Java may run: see [`Bridge`].
//!
//! Invariant: nothing that Java passes is trusted. A bad argument is an exception, thrown at the plug-in's own line.
#![warn(missing_docs)]

mod calls;
mod compiling;
mod intrinsics;
mod loading;
pub mod lodgers;
mod natives;
#[cfg(test)]
mod tests;
mod values;
mod watching;
mod work;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use siphon_core::compiler::{Candidate, Declined, Request};
use siphon_core::{Bridge, ClassId, Cx, LoaderId, Natives, Pending, Result, Signed, Vm};
use siphon_intrinsics::Intrinsic;

use crate::calls::Mistakes;
use crate::loading::Loaded;
use crate::work::Work;

/// What a host gives to [`PlugIns::bridge`](siphon_core::PlugIns::bridge).
#[derive(Default)]
pub struct JavaBridge {
    loaded: RefCell<Loaded>,
    work: RefCell<Work>,
    mistakes: RefCell<Mistakes>,
    /// The rows that Java has been shown, which it knows by their positions.
    rows: RefCell<Vec<&'static Intrinsic>>,
}

/// A task must not keep it while it waits.
fn bridge(vm: &Vm) -> Rc<JavaBridge> {
    let bridge: Rc<dyn Any> = vm.bridge().expect("only a VM with plug-ins has the natives");
    bridge.downcast().expect("the natives are this bridge's")
}

impl Bridge for JavaBridge {
    fn add_natives(&self, natives: &mut Natives) {
        natives::register(natives);
    }

    fn load<'a>(&self, cx: &'a mut Cx, loader: LoaderId) -> Pending<'a, ()> {
        Box::pin(loading::load_all(cx, loader))
    }

    fn examine<'a>(&self, cx: &'a mut Cx, class: ClassId) -> Pending<'a, ()> {
        Box::pin(watching::examine(cx, class))
    }

    fn choose<'a>(&self, cx: &'a mut Cx, candidate: Candidate) -> Pending<'a, Option<usize>> {
        Box::pin(compiling::choose(cx, candidate))
    }

    fn compile<'a>(
        &self,
        cx: &'a mut Cx,
        tier: &'static str,
        request: Request,
    ) -> Pending<'a, Result<Signed, Declined>> {
        Box::pin(async move { Ok(compiling::compile(cx, tier, request).await) })
    }
}

impl Drop for JavaBridge {
    fn drop(&mut self) {
        if self.loaded.get_mut().has_rows {
            siphon_intrinsics::set_java_rows(&[]);
        }
    }
}
