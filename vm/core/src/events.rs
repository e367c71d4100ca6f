//! The one stream of events. Flags that print, tests and the playground all listen to it.
//!
//! Events are plain data here. `siphon-inspect` puts them into words and into the event log.
//!
//! Invariant: nothing that is kept for listeners decides what is compiled or how, so watching a run does not change it.

mod classes;
mod collections;
mod details;
mod stepping;
mod watch;

use std::mem::take;
use std::rc::Rc;

pub use classes::{ClassReport, Trigger};
pub use collections::{CollectionCause, CollectionReport};
pub use details::{Assembly, AssemblyLine, CodeReport, FailedGuard, Question, RebuiltObject, Thaw};
use siphon_jit::{ClassId, Directive, MethodId, Options, Reason, Remark, Request};
pub(crate) use stepping::Stepping;
pub use stepping::{Beat, Order, Step, Stepper};
pub(crate) use watch::Watch;

use crate::Vm;
use crate::frames::LiveFrame;
use crate::ids::{CompilationId, ThreadId};
use crate::threads::Blocker;

// What things cost on the virtual clock of a repeatable run, in nanoseconds.
const CLASS_LOAD_NANOS: u64 = 200_000;
const COMPILED_BYTE_NANOS: u64 = 500;
const COLLECTION_NANOS: u64 = 2_000_000;

/// Something that has happened in the VM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A class has been made from a class file. A new listener is also told of those that were there before it.
    ClassLoad {
        /// It may not be linked or initialized yet.
        class: ClassId,
    },
    /// A full collection has found that nothing needs a class. Its mirror is gone, and once the listeners have heard,
    /// its index and those of its members mean nothing.
    ClassUnload {
        /// It still has its names and its class file.
        class: ClassId,
    },
    /// An agent is about to give a class another class file.
    Redefine {
        /// It still has its old methods.
        class: ClassId,
    },
    /// Compiled code is installed.
    Compile {
        /// The method, or the loop, that now has code.
        request: Request,
        /// The name of the tier that made the code.
        tier: &'static str,
        /// In bytes of Wasm.
        size: usize,
        /// Whether it was compiled ahead of time.
        is_from_image: bool,
    },
    /// A tier declined, or its Wasm was invalid. The method stays as it was.
    CompileFailure {
        /// The method, or the loop, that gets no new code.
        request: Request,
        /// The name of the tier that was asked.
        tier: &'static str,
        /// In words for a student.
        reason: String,
    },
    /// Calls no longer reach some compiled code, because it lost a bet or an assumption was broken.
    Invalidate {
        /// The method, or the loop, that the code was for.
        request: Request,
        /// The name of the tier that made the code.
        tier: &'static str,
        /// In words for a student.
        reason: String,
    },
    /// While compiling `request`, a tier has decided about the call at `bci` in `caller`.
    Inline {
        /// The method, or the loop, that is being compiled.
        request: Request,
        /// The name of the tier that decided.
        tier: &'static str,
        /// The method that has the call. It may itself be inlined.
        caller: MethodId,
        /// The call's offset in the caller's bytecode.
        bci: u16,
        /// The method that is called.
        target: MethodId,
        /// If not, the call stays a call.
        is_inlined: bool,
        /// Why it was inlined, or why not.
        reason: &'static str,
    },
    /// Likewise about a call for which there is an intrinsic.
    Intrinsic {
        /// The method, or the loop, that is being compiled.
        request: Request,
        /// The name of the tier that decided.
        tier: &'static str,
        /// The method that has the call. It may be an inlined one.
        caller: MethodId,
        /// The call's offset in the caller's bytecode.
        bci: u16,
        /// The method that has the intrinsic.
        target: MethodId,
        /// Whether the intrinsic has replaced the call.
        is_used: bool,
        /// How it did that, or why it did not.
        reason: &'static str,
    },
    /// While compiling `request`, a tier shows its graph as a pass has left it. The text is empty if the pass has
    /// changed nothing.
    Graph {
        /// The method, or the loop, that is being compiled.
        request: Request,
        /// The name of the tier whose graph it is.
        tier: &'static str,
        /// The name of the pass that has just run.
        pass: &'static str,
        /// In the form that `siphon-log` reads as a graph.
        text: String,
    },
    /// A tier says which allocations and checks its code for `request` does without, and why the others stay.
    Remarks {
        /// The method, or the loop, that is being compiled.
        request: Request,
        /// The name of the tier.
        tier: &'static str,
        /// By method, and then by bci.
        remarks: Vec<Remark>,
    },
    /// A tier has finished a function, which is not installed yet.
    Code(Rc<CodeReport>),
    /// A module is about to go to the engine. There is no such event without `-XX:+PrintWasm`.
    Wasm {
        /// Its functions, as the engine disassembles them.
        text: String,
    },
    /// Its machine code, under `-XX:+PrintAssembly`.
    Assembly(Rc<Assembly>),
    /// A call in one of the program's own methods has met a second class of receiver, or a third. After that its
    /// profile only says "many".
    Receivers {
        /// The method that has the call.
        method: MethodId,
        /// The call's offset in its bytecode.
        bci: u16,
        /// Two or three, in the order in which they came.
        classes: Vec<ClassId>,
    },
    /// An interpreted frame continues in compiled code. Meanwhile [`Vm::top_frame`] has its values.
    Osr {
        /// The method that has the loop.
        method: MethodId,
        /// That of the loop's header, where the code is entered.
        bci: u16,
        /// The name of the tier that made the code.
        tier: &'static str,
    },
    /// A compiled frame continues in the interpreter. Unwinding to schedule is not reported.
    Deoptimize {
        /// The method that has the instruction at `bci`. It may be an inlined one.
        method: MethodId,
        /// The instruction whose bet is lost, or else the one at which the code has stopped.
        bci: u16,
        /// The name of the tier that made the code.
        tier: &'static str,
        /// Why the code cannot go on.
        reason: Reason,
    },
    /// The frames that a deoptimization makes.
    Thaw(Rc<Thaw>),
    /// The innermost of those, as a [`FrameModifier`](crate::compiler::FrameModifier) has left it.
    FrameModified {
        /// The number of the deoptimization's event.
        deoptimization: u64,
        /// With the values that the interpreter will resume with.
        frame: LiveFrame,
    },
    /// The plug-ins that are written in Java have been loaded, so the VM has other tiers and flags than before.
    PlugIns,
    /// Garbage has been collected. Meanwhile [`Vm::heard_collection`] says more.
    Collection {
        /// Whether the old space was collected too, and not just the nursery.
        is_full: bool,
        /// The bytes in use when it began.
        before: u64,
        /// The bytes in use when it ended.
        after: u64,
        /// How long it took, on the host's clock.
        nanos: u64,
    },
    /// The scheduler has given the turn to another thread.
    ThreadSwitch {
        /// The thread that runs from now on.
        to: ThreadId,
    },
    /// No more Java will run.
    Exit {
        /// What the process should exit with.
        code: i32,
    },
}

impl Event {
    /// Whether it only says more about another event, and only comes when asked for.
    pub fn is_detail(&self) -> bool {
        use Event::*;
        matches!(
            self,
            Graph { .. }
                | Remarks { .. }
                | Code(_)
                | Wasm { .. }
                | Assembly(_)
                | Thaw(_)
                | FrameModified { .. }
                | PlugIns
        )
    }

    /// If so, nobody hears of it when the code is a plug-in's own.
    fn is_about_code(&self) -> bool {
        use Event::*;
        !matches!(
            self,
            ClassLoad { .. }
                | ClassUnload { .. }
                | Redefine { .. }
                | Collection { .. }
                | ThreadSwitch { .. }
                | Exit { .. }
        )
    }

    /// Whether one of the `-XX:+Print...` flags asks to see this event.
    pub fn is_printed(&self, options: &Options) -> bool {
        match self {
            Event::ClassLoad { .. } | Event::Collection { .. } | Event::ThreadSwitch { .. } => false,
            Event::Code(_) | Event::Thaw(_) | Event::FrameModified { .. } | Event::Exit { .. } => false,
            Event::ClassUnload { .. } | Event::PlugIns => false,
            Event::Inline { .. } => options.print_inlining,
            Event::Intrinsic { .. } => options.print_intrinsics,
            Event::Receivers { .. } => options.print_compilation || options.print_inlining,
            Event::Remarks { .. } => options.prints_remarks(),
            Event::Graph { text, .. } => options.print_ir && !text.is_empty(),
            Event::Wasm { .. } => options.print_wasm,
            Event::Assembly(_) => options.print_assembly,
            _ => options.print_compilation,
        }
    }

    fn virtual_nanos(&self) -> u64 {
        match *self {
            Event::ClassLoad { .. } => CLASS_LOAD_NANOS,
            Event::Compile { size, is_from_image: false, .. } => size as u64 * COMPILED_BYTE_NANOS,
            Event::Collection { .. } => COLLECTION_NANOS,
            _ => 0,
        }
    }
}

impl Vm {
    /// The listener first hears of the classes that have been loaded already.
    pub fn add_listener(&mut self, mut listener: impl FnMut(&Vm, &Event) + 'static) {
        for class in self.loaded_classes().filter(|&class| self[class].file.is_some()) {
            listener(self, &Event::ClassLoad { class });
        }
        self.watch.listeners.push(Box::new(listener));
    }

    pub(crate) fn emit(&mut self, event: Event) {
        if self.watch.is_muted && event.is_about_code() {
            // A debugger must still notice when code leaves.
            if !event.is_detail() {
                self.begin_beat(None);
            }
            return;
        }
        self.watch.count(&event);
        let mut listeners = take(&mut self.watch.listeners);
        for listener in &mut listeners {
            listener(self, &event);
        }
        self.watch.listeners = listeners;
        if let Event::ClassLoad { .. } | Event::Compile { .. } = event {
            self.scheduler.wake_group(Blocker::MemoryNews);
        }
        if !event.is_detail() {
            self.scheduler.charge_clock(event.virtual_nanos());
            self.begin_beat(Some(&event));
        }
    }

    /// For an event about one compilation.
    pub(crate) fn emit_about(&mut self, compilation: CompilationId, event: Event) {
        self.watch.heard_compilation = self.watch.compilation_number(compilation);
        self.emit(event);
        self.watch.heard_compilation = None;
    }

    /// Ends the VM as soon as the running native or task returns, and tells the listeners.
    pub fn halt(&mut self, exit_code: i32) {
        if self.scheduler.halt(exit_code) {
            self.emit(Event::Exit { code: exit_code });
        }
    }

    /// From now on there are the events that are [details](Event::is_detail), for the program's own methods and
    /// for those that `-XX:CompileCommand=log` names.
    pub fn keep_details(&mut self) {
        self.watch.keeps_details = true;
    }

    /// The number of the latest event, from 1. Details have none, so it does not depend on who listens.
    pub fn event_number(&self) -> u64 {
        self.watch.event_count
    }

    /// The nanoseconds that the tiers have taken. The engine's work on their Wasm is not counted.
    pub fn compile_time(&self) -> u64 {
        self.watch.compile_time
    }

    /// The number of the compilation that the event being heard is about. It is the log's `id`.
    pub fn heard_compilation(&self) -> Option<u32> {
        self.watch.heard_compilation
    }

    /// While a listener hears [`Event::Deoptimize`], the guard that has failed, if the tier describes its guards.
    pub fn heard_guard(&self) -> Option<&FailedGuard> {
        self.watch.heard_guard.as_ref()
    }

    /// While a listener hears [`Event::Collection`], its cause and what it has done to each space.
    pub fn heard_collection(&self) -> Option<CollectionReport> {
        self.watch.heard_collection
    }

    /// Whether `-XX:+HideLibrary` keeps the method out of what is printed.
    pub fn is_hidden_from_print(&self, method: MethodId) -> bool {
        self.options.hide_library && self.is_library_method(method)
    }

    /// Whether a compilation of the method would have its details kept, if it began now.
    pub fn wants_details_of(&self, method: MethodId) -> bool {
        self.watch.keeps_details
            && !self.watch.is_muted
            && (self.has_directive(method, Directive::Log)
                || self.watch.has_room_for_details() && !self.is_library_method(method))
    }
}
