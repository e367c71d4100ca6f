//! Plug-ins that misuse the VM in safe Rust. `tests/compiler/Mistaken.java` calls them by name.

use std::cell::RefCell;
use std::collections::HashSet;
use std::task::Poll;
use std::{future, thread};

use siphon_baseline::Baseline;
use siphon_core::compiler::{
    Compiled, CompilerInterface, Declined, FrameModifier, Helper, LiveFrame, Reason, Request, Tier,
};
use siphon_core::{Cx, Handle, MethodId, Natives, Ref, Result, Value, Vm, arguments};

thread_local!(static KEPT: RefCell<Option<Cx>> = const { RefCell::new(None) });

fn main() {
    siphon::run(|| siphon::plug_ins().natives(register).frame_modifier(Forging).tier(Once::default()))
}

fn register(natives: &mut Natives) {
    natives.class("Mistaken").native("plain", plain).task("task", task).task("keep", keep);
}

fn plain(vm: &mut Vm, mistake: Ref) -> Ref {
    let bytes = vm.new_array_from(&[0u8; 4]);
    match &*vm.string(mistake) {
        "returns-stale" => vm.collect_garbage(),
        "reads-stale" => {
            vm.collect_garbage();
            vm.elements::<u8>(bytes);
        }
        "forges" => vm.set_element(Ref::at(siphon_core::layout::METADATA), 0, 0u8),
        "wrong-element" => vm.set_element(bytes, 3, -1i64),
        "wrong-string" => drop(vm.string(bytes)),
        "reads-outside" => _ = vm.read::<u64>(u32::MAX),
        "calls-helper" => _ = siphon_core::call_helper(Helper::Tick, 0, 0, 0, 0),
        "visits-site" => _ = siphon_core::visit_site(0, 4),
        "runs" => _ = vm.run(),
        "uses-kept-cx" => KEPT.with_borrow_mut(|cx| cx.as_mut().unwrap().collect_garbage()),
        "sends-symbol" => {
            let name = vm[vm.class_of(bytes)].name;
            thread::spawn(move || name.len()).join().unwrap();
        }
        _ => {}
    }
    bytes
}

/// It has not used the VM, so nothing is wrong yet.
async fn keep(cx: Cx) {
    KEPT.set(Some(cx));
}

async fn task(mut cx: Cx, mistake: Handle) -> Result<()> {
    let mistake = cx.string(mistake.get());
    match &*mistake {
        "keeps-cx" => KEPT.set(Some(cx)),
        "awaits-other" => {
            let options = cx.options();
            future::poll_fn(|_| Poll::<()>::Pending).await;
            println!("{}", options.policy);
        }
        "wrong-argument" => {
            _ = cx
                .call_static("java/util/Objects", "hashCode", "(Ljava/lang/Object;)I", arguments![8])
                .await?
        }
        _ => {}
    }
    Ok(())
}

/// The baseline tier, but it will not compile anything a second time.
#[derive(Default)]
struct Once(RefCell<HashSet<Request>>);

impl Tier for Once {
    fn name(&self) -> &'static str {
        Baseline.name()
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        if !self.0.borrow_mut().insert(request) {
            return Err(Declined("once is enough".into()));
        }
        Baseline.compile(vm, request)
    }
}

/// Puts a number where the method `forged` has a reference.
struct Forging;

impl FrameModifier for Forging {
    fn name(&self) -> &'static str {
        "forging"
    }

    fn concerns(&self, vm: &Vm, method: MethodId) -> bool {
        vm[method].name == "forged"
    }

    fn modify(&self, _: &mut Vm, _: Reason, _: &[LiveFrame], frame: &mut LiveFrame) {
        frame.values = vec![(0, Value::Int(8))];
    }
}
