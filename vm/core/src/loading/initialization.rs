//! Linking a class (JVMS 5.4), which here means verifying it, and initializing it (JVMS 5.5).
//!
//! Threads are green, so the specification's initialization lock is just the class's state.

use siphon_classfile::{ClassFile, Superclasses, verify};
use siphon_jit::{ClassId, Constant, Symbol, well_known};

use super::no_class;
use crate::classes::{ClassTable, State};
use crate::events::Trigger;
use crate::ids::LoaderId;
use crate::lending::{Cx, Pending};
use crate::threads::Blocker;
use crate::values::{Handle, Ref, Result, Throw, Value};
use crate::{Vm, arguments};

impl Cx {
    /// Links the supertypes and then the class, unless that has been done. The JDK's own classes are not verified,
    /// except those outside the boot loader that an agent has changed.
    pub fn link(&mut self, class: ClassId) -> Pending<'_, ()> {
        Box::pin(async move {
            if self[class].is_linked() {
                return Ok(());
            }
            let supertypes: Vec<ClassId> =
                self[class].superclass.iter().chain(&self[class].interfaces).copied().collect();
            for parent in supertypes {
                self.link(parent).await?;
            }
            let is_rewritten = || self[class].methods().any(|method| self[method].is_rewritten);
            if !self.is_from_jdk(class) || self[class].loader != LoaderId::BOOT && is_rewritten() {
                let file = self[class].class_file().clone();
                self.verify(class, &file).await?;
            }
            if !self.is_from_jdk(class) {
                self.classes.constrain_selections(class)?;
                self.show_to_plug_ins(class).await?;
            }
            if let State::Loaded = self[class].state {
                self.classes[class].state = State::Linked;
            }
            Ok(())
        })
    }

    /// The verifier works on names, and leaves the questions that need loading to us.
    pub(crate) async fn verify(&mut self, class: ClassId, file: &ClassFile) -> Result<()> {
        let constraints = verify(file, &Ancestry { classes: self, class });
        for constraint in constraints.map_err(|error| self.note_verify_error(class, error))? {
            let to = self.class_for_verifier(class, &constraint.to).await?;
            if !self[to].access_flags.is_interface() {
                let from = self.class_for_verifier(class, &constraint.from).await?;
                if !self.is_subtype(from, to) {
                    return Err(self.note_verify_error(class, constraint.error));
                }
            }
        }
        Ok(())
    }

    async fn class_for_verifier(&mut self, class: ClassId, name: &str) -> Result<ClassId> {
        let earlier = self.loaded_class_count();
        let found = self.class_named_in(class, name).await?;
        self.note_need(found, earlier, Trigger::Verification(class));
        Ok(found)
    }

    pub(super) async fn class_named_in(&mut self, class: ClassId, name: &str) -> Result<ClassId> {
        if name == self[class].class_file().name() {
            return Ok(class);
        }
        let loader = self[class].loader;
        self.load_class(loader, name).await
    }

    /// Returns when the class is initialized, or is being initialized by this thread.
    pub async fn initialize(&mut self, class: ClassId) -> Result<()> {
        if self[class].is_initialized() { Ok(()) } else { self.initialize_slowly(class).await }
    }

    fn initialize_slowly(&mut self, class: ClassId) -> Pending<'_, ()> {
        Box::pin(async move {
            self.note_initialization(class, None);
            self.link(class).await?;
            let current = self.current_thread();
            if self.initializing_thread(class) != Some(current) {
                self.end_loan(class);
            }
            while matches!(self[class].state, State::Initializing(thread) if thread != current) {
                self.scheduler.block_in_group(Blocker::Initialization(class));
                self.suspend().await?;
            }
            let kept = self.kept_statics(class);
            let is_borrowed = matches!(self[class].state, State::Deferred) && self.only_borrows();
            match &self[class].state {
                State::Initialized | State::Initializing(_) => return Ok(()),
                &State::Failed(root) => {
                    let cause = self.memory.read(root);
                    let message = format!("Could not initialize class {}", self[class].java_name());
                    return Err(no_class(&message).caused_by(self.handle(cause)));
                }
                State::Loaded | State::Linked | State::Deferred => {
                    self.set_state(class, State::Initializing(current))
                }
            }
            let Err(throw) = self.run_initializers(class).await else {
                let kept_fields = kept.iter().map(|&(field, _)| field).collect();
                self.restore_statics(kept);
                if is_borrowed && !self.scheduler.has_waiters(Blocker::Initialization(class)) {
                    self.java_plug_ins.borrowed.push((class, kept_fields));
                } else if !self.defers(class) {
                    self.set_state(class, State::Initialized);
                }
                return Ok(());
            };
            let exception = self.exception_object(throw).await;
            let cause = self.summarize_failure(&exception).await.unwrap_or_else(|_| exception.clone());
            let root = self.root_of_class(class, cause.get());
            self.set_state(class, State::Failed(root));
            let throw = Throw::from(exception.clone());
            if self.is_thrown(&throw, &well_known::ERROR) {
                return Err(throw);
            }
            Err(self
                .construct(
                    &well_known::EXCEPTION_IN_INITIALIZER_ERROR,
                    &well_known::THROWABLE_TO_VOID,
                    arguments![&exception],
                )
                .await?
                .into())
        })
    }

    async fn run_initializers(&mut self, class: ClassId) -> Result<()> {
        self.assign_constant_values(class);
        if !self[class].access_flags.is_interface() {
            let mut supertypes = Vec::from_iter(self[class].superclass);
            self.collect_interfaces_with_code(class, &mut supertypes);
            for parent in supertypes {
                self.note_initialization(parent, Some(class));
                self.initialize(parent).await?;
            }
        }
        let initializer = self.declared_method(class, well_known::CLINIT, well_known::VOID_METHOD);
        if let Some(initializer) = initializer.filter(|&method| self[method].access_flags.is_static()) {
            self.call(initializer, []).await?;
        }
        Ok(())
    }

    /// As in HotSpot, later failures are caused by a summary of the first, with its stack trace.
    async fn summarize_failure(&mut self, exception: &Handle) -> Result<Handle> {
        let detail = self.get::<Ref>(exception.get(), &well_known::DETAIL_MESSAGE).to_option();
        let detail = detail.map_or(String::new(), |detail| format!(": {}", self.string(detail)));
        let class = self[self.class_of(exception.get())].java_name();
        let thread = self.thread_name(self.current_thread());
        let message = self.new_string(&format!("Exception {class}{detail} [in thread \"{thread}\"]"));
        let summary = self
            .construct(
                &well_known::EXCEPTION_IN_INITIALIZER_ERROR,
                &well_known::STRING_TO_VOID,
                arguments![message],
            )
            .await?;
        self.set(
            summary.get(),
            &well_known::BACKTRACE,
            self.get::<Ref>(exception.get(), &well_known::BACKTRACE),
        );
        self.set(summary.get(), &well_known::DEPTH, self.get::<i32>(exception.get(), &well_known::DEPTH));
        Ok(summary)
    }
}

impl Vm {
    pub(super) fn set_state(&mut self, class: ClassId, state: State) {
        self.classes.set_state(class, state);
        self.scheduler.wake_group(Blocker::Initialization(class));
    }

    fn assign_constant_values(&mut self, class: ClassId) {
        for field in self[class].fields() {
            let declaration = self[field].declaration.filter(|field| field.access_flags.is_static());
            let Some(index) = declaration.and_then(|field| self[class].class_file().constant_value(&field))
            else {
                continue;
            };
            let value = match self
                .link_constant(self.current_version(class), index)
                .expect("numbers and strings always link")
            {
                Constant::Primitive(kind, bits) => Value::from_bits(Some(kind), bits),
                Constant::Root(root) => Value::Reference(self.memory.read(root)),
            };
            value.store(self.memory, self[field].offset, self[field].basic_type);
        }
    }
}

struct Ancestry<'a> {
    classes: &'a ClassTable,
    class: ClassId,
}

impl Ancestry<'_> {
    fn superclass(&self, name: &str) -> Option<ClassId> {
        self.classes.superclasses(self.class).skip(1).find(|&parent| self.classes[parent].name == name)
    }
}

impl Superclasses for Ancestry<'_> {
    fn is_superclass(&self, name: &str) -> bool {
        self.superclass(name).is_some()
    }

    fn is_protected_in_other_package(&self, superclass: &str, name: &str, descriptor: &str) -> bool {
        let classes = self.classes;
        let is_method = descriptor.starts_with('(');
        let Some((name, descriptor)) = Symbol::existing(name).zip(Symbol::existing(descriptor)) else {
            return false;
        };
        let member = self.superclass(superclass).and_then(|parent| match is_method {
            true => classes
                .find_method(parent, name, descriptor)
                .map(|method| (classes[method].class, classes[method].access_flags)),
            false => classes
                .find_field(parent, name, descriptor)
                .map(|field| (classes[field].class, classes[field].access_flags)),
        });
        member.is_some_and(|(holder, flags)| {
            flags.is_protected() && !classes.in_same_package(self.class, holder)
        })
    }
}
