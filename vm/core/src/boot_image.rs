//! Boot images, after Android's ART: a VM is booted once, and later ones start from what it left.
//!
//! An image holds the used parts of linear memory, the [tables] of classes, methods and threads, and
//! [compiled code](crate::jit). Memory is the same at the same addresses in every run, so nothing is relocated.
//! An image is made by a *rehearsal*: a VM that runs a program in the interpreter, and is then saved. A rehearsal
//! that starts from an image adds a *layer* to it.
//!
//! Invariant: an object of the image never moves and never dies, so compiled code may hold its address.

mod regions;
mod steps;
mod tables;

use std::rc::Rc;

use siphon_jit::Options;

use crate::Vm;
use crate::host::{Engine, Host};
use crate::image_file::{BootImage, Writer};
use crate::jit::Precompiler;
use crate::lending::Cx;
use crate::natives::Natives;
use crate::plug_ins::PlugIns;
use crate::values::Result;

impl Vm {
    /// Like [`Vm::new`], but with all that the image holds. Only the main thread is missing.
    pub fn from_image(
        image: &BootImage,
        options: Options,
        host: Rc<dyn Host>,
        engine: Rc<dyn Engine>,
        natives: Natives,
        plug_ins: PlugIns,
    ) -> Result<Vm, String> {
        let mut vm = Vm::empty(options, host, engine, natives, plug_ins)?;
        regions::restore(image, vm.memory)?;
        vm.restore_tables(image)?;
        vm.interpreter.wind_up_counters(&vm.classes);
        vm.offer_image_code(image);
        Ok(vm)
    }

    /// The bytes of a layer. The rehearsal must have ended by [`Cx::end_rehearsal`](crate::Cx::end_rehearsal), and
    /// `base` is the image that it started from.
    pub fn into_image(
        mut self,
        base: Option<&BootImage>,
        precompile: Precompiler,
    ) -> Result<Vec<u8>, String> {
        let rehearsal = self.options.rehearsal.ok_or("the VM is no rehearsal")?;
        let mut writer = Writer::new(base);
        self.undo_deferred_initializations(rehearsal);
        // Its `java.lang.Thread` stays in the root of the current thread, where the next main thread finds it.
        self.scheduler.remove_current_thread(&mut self.native_area, &mut self.heap.roots);
        // The code can have the addresses of all that exists by now. Compiling makes a few more strings.
        self.pin_heap();
        self.compile_ahead_of_time(rehearsal, precompile, &mut |bytes| writer.add(bytes))?;
        self.pin_heap();
        self.interpreter.forget_rehearsal(&self.classes);
        self.wipe_spent_initializers();
        regions::save(&self, &mut writer)?;
        self.save_tables(&mut writer)?;
        Ok(writer.finish())
    }

    /// They never run again, and are a tenth of all the instructions.
    fn wipe_spent_initializers(&mut self) {
        for method in self.classes.methods.values() {
            let is_spent = method.name.as_str() == "<clinit>" && self.has_lasting_statics(method.class);
            if is_spent && self.interpreter.is_prepared(method) {
                self.interpreter.wipe_main_routine(method, &self.classes.known.offsets);
            }
        }
    }

    /// Makes all that is alive part of the image.
    fn pin_heap(&mut self) {
        self.collect_garbage();
        self.heap.pin();
    }
}

impl Cx {
    /// Halts a rehearsal when the library's own threads have nothing left to do. Only the main thread may call it.
    pub async fn end_rehearsal(&mut self) -> Result<()> {
        self.link_hot_methods().await?;
        // What one round of cleaning lets go of may need cleaning too.
        for _ in 0..3 {
            self.collect_garbage();
            while self.scheduler.has_ready_threads() {
                self.scheduler.yield_thread();
                self.suspend().await?;
            }
        }
        self.halt(0);
        self.suspend().await.map(drop)
    }
}
