//! Boot images, after Android's ART: a VM is booted once, and later ones start from what it left.
//!
//! An image holds the used parts of linear memory, the [tables] of classes, methods and threads, and
//! [compiled code](crate::compiler). Memory is the same at the same addresses in every run, so nothing is relocated.
//! An image is made by a *rehearsal*: a VM that runs a program in the interpreter, and is then saved. A rehearsal
//! that starts from an image adds a *layer* to it.
//!
//! Invariant: an object of the image never moves and never dies, so compiled code may hold its address.

mod deferral;
mod file;
mod lazy;
mod regions;
mod tables;

use std::rc::Rc;

pub use self::deferral::DeferredClass;
pub(crate) use self::file::Part;
use self::file::Writer;
pub use self::file::{BootImage, ImageSource};
pub use self::lazy::Lazy;
use crate::{Engine, Host, Natives, Options, PlugIns, Vm};

/// What makes a VM a rehearsal.
#[derive(Clone, Copy, Debug)]
pub struct Rehearsal {
    /// The classes whose static final fields each run sets anew. No code takes those for constants.
    pub per_run_classes: &'static [&'static str],
    pub deferred_classes: &'static [DeferredClass],
    /// A method that has been called this often is compiled into the image.
    pub hot_count: u32,
    /// Whether its paths that have not run are linked and compiled too, which makes the image larger.
    pub compiles_untried_code: bool,
}

/// Turns Wasm modules into what [`Engine::install_precompiled`] takes.
pub type Precompiler<'a> = &'a dyn Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String>;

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
        vm.wind_up_counters();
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
        self.drop_main_thread();
        // The code can have the addresses of all that exists by now. Compiling makes a few more strings.
        self.pin_heap();
        self.compile_ahead_of_time(rehearsal, precompile, &mut |bytes| writer.add(bytes))?;
        self.pin_heap();
        self.forget_rehearsal();
        regions::save(&self, &mut writer)?;
        self.save_tables(&mut writer)?;
        Ok(writer.finish())
    }

    /// Whether code may rely on the values of a class's static final fields.
    pub(crate) fn has_lasting_statics(&self, class: crate::ClassId) -> bool {
        let is_per_run = |rehearsal: Rehearsal| rehearsal.per_run_classes.contains(&&*self[class].name);
        self[class].is_initialized() && !self.options.rehearsal.is_some_and(is_per_run)
    }
}
