//! The settings of a *rehearsal*: a VM that runs in order to be saved as a boot image.

/// What makes a VM a rehearsal.
#[derive(Clone, Copy, Debug)]
pub struct Rehearsal {
    /// The classes whose static final fields each run sets anew. No code takes those for constants.
    pub per_run_classes: &'static [&'static str],
    /// The classes that the rehearsal may use, but that each run initializes for itself.
    pub deferred_classes: &'static [DeferredClass],
    /// A method that has been called this often is compiled into the image.
    pub hot_count: u32,
    /// Whether its paths that have not run are linked and compiled too, which makes the image larger.
    pub compiles_untried_code: bool,
}

/// A class of the boot loader whose static initializer must run when it would without an image.
#[derive(Clone, Copy, Debug)]
pub struct DeferredClass {
    /// With slashes, as in a class file.
    pub name: &'static str,
    /// Static fields that keep the rehearsal's objects, whatever the initializer assigns to them. Other objects of
    /// the image know those by their identity, or they are costly to make again.
    pub kept: &'static [&'static str],
}
