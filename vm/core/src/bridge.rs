//! The bridge: what the core knows of plug-ins that are written in Java, as JVMCI's compilers are.
//!
//! The VM asks a tier, a policy or a probe from the middle of its own work, where no Java can run. So a [`Bridge`] is
//! asked later: by a thread of its own (`jit/broker/errands.rs`), or by a task on top of the frame that it concerns.
//!
//! Invariant: without `-XX:PlugIns` there is no bridge.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use siphon_heap::ClassRecords;
use siphon_jit::{Candidate, ClassId, Compiled, Declined, FieldId, MethodId, Request, SourceMark};
use siphon_layout::{self as layout, Address};

use crate::Vm;
use crate::ids::LoaderId;
use crate::lending::{Cx, Pending};
use crate::natives::Natives;
use crate::values::{Ref, Result, Value};

/// Calls plug-ins that are written in Java. It reports their exceptions itself.
pub trait Bridge: Any {
    /// Registers the natives by which they call back.
    fn add_natives(&self, natives: &mut Natives);

    /// Makes those that `-XX:PlugIns` names, and hands them to [`Vm::plug_in`].
    fn load<'a>(&self, cx: &'a mut Cx, loader: LoaderId) -> Pending<'a, ()>;

    /// A class of the program is being linked, so none of its methods has run.
    fn examine<'a>(&self, cx: &'a mut Cx, class: ClassId) -> Pending<'a, ()>;

    /// For the policy that [runs Java](siphon_jit::Policy::runs_java).
    fn choose<'a>(&self, cx: &'a mut Cx, candidate: Candidate) -> Pending<'a, Option<usize>>;

    /// For a tier that [runs Java](siphon_jit::Tier::runs_java). Meanwhile [`Vm::with_interface`] is about this request.
    fn compile<'a>(
        &self,
        cx: &'a mut Cx,
        tier: &'static str,
        request: Request,
    ) -> Pending<'a, Result<Signed, Declined>>;
}

/// Code, with the Java that wrote it.
pub struct Signed {
    /// As from any tier.
    pub compiled: Compiled,
    /// The origin of each mark is a call in the plug-in. They are in ascending order.
    pub authors: Vec<SourceMark>,
}

#[derive(Default)]
pub(crate) struct JavaPlugIns {
    pub bridge: Option<Rc<dyn Bridge>>,
    pub are_loaded: bool,
    /// Those that were linked on their behalf.
    own_classes: FxHashSet<ClassId>,
    /// The deferred classes that they have initialized for now, each with the fields that it has from the boot image.
    pub borrowed: Vec<(ClassId, Vec<FieldId>)>,
    /// See [`Vm::interject`].
    interjections: RefCell<Vec<Pending<'static, ()>>>,
}

impl Vm {
    /// There is one if `-XX:PlugIns` names any class.
    pub fn bridge(&self) -> Option<Rc<dyn Bridge>> {
        self.java_plug_ins.bridge.clone()
    }

    /// Whether a number that Java has given is a method's.
    pub fn has_method(&self, method: MethodId) -> bool {
        self.classes.methods.is_valid(method) && !self.is_unloaded(method)
    }

    /// Likewise for a field.
    pub fn has_field(&self, field: FieldId) -> bool {
        self.classes.fields.get(field).is_some_and(|field| self.has_class(field.class))
    }

    /// Likewise the class that has its record at an address.
    pub fn class_with_record(&self, record: Address) -> Option<ClassId> {
        self.classes.is_class_record(record).then(|| self.class_at(record))
    }

    /// Likewise what the root at an address holds.
    pub fn object_in_root(&self, root: Address) -> Option<Ref> {
        let is_root = (layout::ROOTS..layout::IMAGE_BLOCKS).contains(&root) && root.is_multiple_of(4);
        is_root
            .then(|| self.memory.read::<Ref>(root))
            .filter(|object| self.heap.is_reference(object.address(), &self.classes))
    }

    /// Tells the user of a plug-in's mistake, on the standard error stream.
    pub fn report(&self, text: &str) {
        self.host.report(text);
    }

    /// Whether the Java that the current thread runs is a plug-in's doing, and not the program's.
    pub fn runs_plug_in(&self) -> bool {
        let is_in_plug_in =
            || self.scheduler.current().is_some_and(|thread| self.scheduler[thread].is_in_plug_in);
        self.java_plug_ins.bridge.is_some() && (!self.java_plug_ins.are_loaded || is_in_plug_in())
    }

    /// Whether a plug-in was the first to use the class. The program may use it too.
    pub fn is_plug_in_class(&self, class: ClassId) -> bool {
        self.java_plug_ins.own_classes.contains(&class)
    }

    /// Whether the counters and the compiled code in force are the plug-ins' own, and not the program's.
    pub fn is_in_plug_ins_world(&self) -> bool {
        self.broker.is_for_plug_ins
    }

    /// For a probe that fires, or a frame modifier: the task runs before the interpreter goes on with the frame.
    pub fn interject<F>(&self, task: impl FnOnce(Cx) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        self.java_plug_ins.interjections.borrow_mut().push(Box::pin(task(Cx::new())));
    }

    /// The top frame is interpreted, and between two instructions.
    pub(crate) fn start_interjections(&mut self) {
        let tasks = self.java_plug_ins.interjections.take();
        if tasks.is_empty() {
            return;
        }
        self.spawn(|_| async {
            let mut outcome = Ok(());
            let was_in_plug_in = Cx::new().set_in_plug_in(true);
            for task in tasks {
                outcome = outcome.and(task.await);
            }
            Cx::new().set_in_plug_in(was_in_plug_in);
            outcome.map(Value::from)
        });
    }

    /// Gives what it was.
    pub(crate) fn set_in_plug_in(&mut self, is_in_plug_in: bool) -> bool {
        std::mem::replace(&mut self.scheduler.thread_mut().is_in_plug_in, is_in_plug_in)
    }
}

impl Cx {
    /// Loads the plug-ins that `-XX:PlugIns` names, unless that has been done. Call it just before the program starts.
    pub async fn load_plug_ins(&mut self, loader: LoaderId) -> Result<()> {
        if self.java_plug_ins.bridge.is_none() || self.java_plug_ins.are_loaded {
            return Ok(());
        }
        self.set_in_plug_in(true);
        let loading = self.bridge().expect("there is one").load(self, loader);
        loading.await?;
        self.set_in_plug_in(false);
        // A plug-in may share its class with the program.
        for class in self.loaded_classes() {
            if self.has_class(class) && self[class].is_linked() {
                let mirror = self.mirror(class);
                let _keeps_class = self.handle(mirror);
                self.show_to_plug_ins(class).await?;
            }
        }
        Ok(())
    }

    /// What a plug-in links for itself is not shown, since asking about it might need it.
    pub(crate) async fn show_to_plug_ins(&mut self, class: ClassId) -> Result<()> {
        let is_programs = self[class].methods().next().is_some_and(|method| !self.is_library_method(method));
        if self.java_plug_ins.bridge.is_none() || !is_programs {
            return Ok(());
        } else if self.runs_plug_in() {
            let is_own = self.scheduler.thread().is_in_plug_in;
            self.java_plug_ins.own_classes.extend(is_own.then_some(class));
            return Ok(());
        }
        self.set_in_plug_in(true);
        let asking = self.bridge().expect("there is one").examine(self, class);
        let outcome = asking.await;
        self.set_in_plug_in(false);
        outcome
    }
}
