//! The constant-pool entries and call sites whose resolution runs Java (JVMS 5.4.3.1, 5.4.3.5, 5.4.3.6).
//!
//! The library's `MethodHandleNatives` does the real work. The VM gathers its arguments and keeps its answer.
//!
//! Invariant: if threads race to resolve something, all use the answer of the first to finish.

use siphon_classfile as classfile;
use siphon_classfile::{BasicType, Instruction, InvokeKind, descriptor};
use siphon_jit::well_known::*;
use siphon_jit::{ClassId, Constant, MethodId, Symbol};
use siphon_layout::Address;

use crate::arguments;
use crate::classes::{Failure, Invoker, Missing, Resolved, Version};
use crate::lending::{Cx, Pending};
use crate::values::{Handle, Ref, Result, Throw, Value};

const REF_INVOKE_VIRTUAL: i32 = 5;

/// A constant may be among its own bootstrap arguments, which must end in a `StackOverflowError`.
const MAX_CONSTANT_DEPTH: u32 = 200;

impl Cx {
    fn call_linker(
        &mut self,
        name: Symbol,
        descriptor: Symbol,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Pending<'_, Value> {
        self.call_static(&METHOD_HANDLE_NATIVES, &name, &descriptor, arguments)
    }

    /// The class at an index of the constant pool of `from` (JVMS 5.4.3.1). It is loaded, but not initialized.
    pub async fn resolve_class(&mut self, from: ClassId, index: u16) -> Result<ClassId> {
        let version = self.current_version(from);
        let keeper = self.keeper_of_arena(self.arena_of_version(version));
        let _keeps_version = self.handle(keeper);
        self.resolve_class_in(version, index).await
    }

    async fn resolve_class_in(&mut self, from: Version, index: u16) -> Result<ClassId> {
        loop {
            match self.link_class(from, index) {
                Ok(class) => return Ok(class),
                Err(Missing::Error(throw)) => return Err(throw),
                Err(_) => self.resolve_entry(from, index).await?,
            }
        }
    }

    /// Leaves the entry such that linking it gives an answer, or an error.
    pub(super) fn resolve_entry(&mut self, from: Version, index: u16) -> Pending<'_, ()> {
        Box::pin(async move {
            let file = self.file_of(from).clone();
            let outcome = match file.constant_pool.get(index) {
                classfile::Constant::Class { .. } => {
                    match self.class_named_in(from.class, file.constant_pool.class_name(index)).await {
                        Ok(_) => return Ok(()),
                        Err(throw) => Err(throw),
                    }
                }
                _ => self.compute_constant(from, index).await,
            };
            let resolved = match outcome {
                Ok(constant) => Resolved::Constant(constant),
                Err(throw) => Resolved::Failed(self.lasting_failure(from, throw)?),
            };
            self.classes.note_resolved(from, index, resolved);
            Ok(())
        })
    }

    /// Only a `LinkageError` is remembered. After anything else, such as a stack overflow, resolution is tried again.
    fn lasting_failure(&mut self, from: Version, throw: Throw) -> Result<Failure> {
        if self.is_thrown(&throw, &LINKAGE_ERROR) { Ok(self.keep_failure(from, throw)) } else { Err(throw) }
    }

    async fn compute_constant(&mut self, from: Version, index: u16) -> Result<Constant> {
        let file = self.file_of(from).clone();
        let pool = &file.constant_pool;
        let object = match pool.get(index) {
            classfile::Constant::MethodType { descriptor } => {
                self.method_type(from.class, pool.utf8(descriptor)).await?.get()
            }
            classfile::Constant::MethodHandle { kind, reference } => {
                let member = pool.member(reference);
                let holder = self.resolve_class_in(from, member.class).await?;
                let member_type = self.type_object(from.class, member.descriptor).await?;
                let name = self.intern(member.name);
                let arguments = arguments![
                    self.mirror(from.class),
                    i32::from(kind),
                    self.mirror(holder),
                    name,
                    &member_type
                ];
                self.call_linker(
                    LINK_METHOD_HANDLE_CONSTANT,
                    LINK_METHOD_HANDLE_CONSTANT_DESCRIPTOR,
                    arguments,
                )
                .await?
                .reference()
            }
            classfile::Constant::Dynamic { bootstrap, name_and_type } => {
                let [method, name, value_type, extra] =
                    self.bootstrap_arguments(from, bootstrap, name_and_type).await?;
                let arguments = arguments![self.mirror(from.class), &method, &name, &value_type, &extra];
                let object = self
                    .call_linker(LINK_DYNAMIC_CONSTANT, LINK_DYNAMIC_CONSTANT_DESCRIPTOR, arguments)
                    .await?
                    .reference();
                let basic_type = BasicType::of(pool.descriptor_of(index));
                if basic_type != BasicType::Reference {
                    let (_, value) = self.unbox(object).ok_or_else(Throw::null_pointer)?;
                    return Ok(Constant::Primitive(basic_type.kind(), value.bits()));
                }
                object
            }
            other => panic!("{other:?} needs no resolution"),
        };
        Ok(Constant::Root(self.root_of_version(from, object)))
    }

    /// A loadable entry as an object, boxed if it is primitive.
    async fn constant_object(&mut self, from: Version, index: u16) -> Result<Handle> {
        let object = loop {
            match self.link_constant(from, index) {
                Ok(Constant::Root(root)) => break self.memory.read(root),
                Ok(Constant::Primitive(kind, bits)) => {
                    let pool = &self.file_of(from).constant_pool;
                    let basic_type = match pool.get(index) {
                        classfile::Constant::Integer(_) => BasicType::Int,
                        classfile::Constant::Long(_) => BasicType::Long,
                        classfile::Constant::Float(_) => BasicType::Float,
                        classfile::Constant::Double(_) => BasicType::Double,
                        _ => BasicType::of(pool.descriptor_of(index)),
                    };
                    break self.new_box(basic_type, Value::from_bits(Some(kind), bits));
                }
                Err(Missing::Entry(version, index)) => {
                    if self.scheduler.thread().constant_depth == MAX_CONSTANT_DEPTH {
                        return Err(self.stack_overflow());
                    }
                    self.scheduler.thread_mut().constant_depth += 1;
                    let outcome = self.resolve_entry(version, index).await;
                    self.scheduler.thread_mut().constant_depth -= 1;
                    outcome?;
                }
                Err(Missing::Error(throw)) => return Err(throw),
                Err(missing) => unreachable!("a constant cannot lack {missing:?}"),
            }
        };
        Ok(self.handle(object))
    }

    /// The bootstrap method, the name, the type, and the static arguments as null or an array.
    async fn bootstrap_arguments(
        &mut self,
        from: Version,
        bootstrap: u16,
        name_and_type: u16,
    ) -> Result<[Handle; 4]> {
        let file = self.file_of(from).clone();
        let bootstrap = file.bootstrap_method(bootstrap);
        let (name, descriptor) = file.constant_pool.name_and_type(name_and_type);
        let method = self.constant_object(from, bootstrap.method_handle).await?;
        let type_object = self.type_object(from.class, descriptor).await?;
        let mut handles = Vec::new();
        for &index in &bootstrap.arguments {
            handles.push(self.constant_object(from, index).await?);
        }
        let objects: Vec<Ref> = handles.iter().map(Handle::get).collect();
        let extra = if objects.is_empty() { Ref::NULL } else { self.new_array_from(&objects) };
        let name = self.intern(name);
        Ok([method, self.handle(name), type_object, self.handle(extra)])
    }

    /// A `MethodType` for a method descriptor, and a `Class` for a field descriptor.
    async fn type_object(&mut self, from: ClassId, descriptor: &str) -> Result<Handle> {
        if descriptor.starts_with('(') {
            return self.method_type(from, descriptor).await;
        }
        let class = self.accessible_type(from, descriptor).await?;
        let mirror = self.mirror(class);
        Ok(self.handle(mirror))
    }

    async fn accessible_type(&mut self, from: ClassId, descriptor: &str) -> Result<ClassId> {
        let loader = self[from].loader;
        let class = self.load_type(loader, descriptor).await?;
        self.check_class_access(from, class)?;
        Ok(class)
    }

    async fn method_type(&mut self, from: ClassId, method_descriptor: &str) -> Result<Handle> {
        let mut parameters = Vec::new();
        for parameter in descriptor::parameters(method_descriptor) {
            parameters.push(self.accessible_type(from, parameter).await?);
        }
        let result = self.accessible_type(from, descriptor::return_type(method_descriptor)).await?;
        let arguments = arguments![self.mirror(result), self.new_mirror_array(&parameters)];
        let method_type = self
            .call_linker(FIND_METHOD_HANDLE_TYPE, FIND_METHOD_HANDLE_TYPE_DESCRIPTOR, arguments)
            .await?
            .reference();
        Ok(self.handle(method_type))
    }

    /// Each `invokedynamic` instruction is linked on its own, even if it shares its constant with another.
    pub(super) async fn link_invoker(&mut self, caller: MethodId, bci: u16) -> Result<()> {
        let from = self.version_of(caller);
        let outcome = match self.find_invoker(caller, bci).await {
            Ok(invoker) => Ok(invoker),
            Err(throw) => Err(self.lasting_failure(from, throw)?),
        };
        self.classes.invokers.entry((caller, bci)).or_insert(outcome);
        Ok(())
    }

    async fn find_invoker(&mut self, caller: MethodId, bci: u16) -> Result<Invoker> {
        let from = self.version_of(caller);
        let body = self.classes.body(caller)?;
        let pool = &body.class_file.constant_pool;
        let Instruction::Invoke(kind, index) = body.code.instruction_at(bci).0 else {
            panic!("no call at {bci}")
        };
        let appendix = self.new_array_from(&[Ref::NULL]);
        let appendix = self.handle(appendix);
        let member_name =
            if let (InvokeKind::Dynamic, classfile::Constant::InvokeDynamic { bootstrap, name_and_type }) =
                (kind, pool.get(index))
            {
                let [method, name, site_type, extra] =
                    self.bootstrap_arguments(from, bootstrap, name_and_type).await?;
                let arguments =
                    arguments![self.mirror(from.class), &method, &name, &site_type, &extra, &appendix];
                self.call_linker(LINK_CALL_SITE, LINK_CALL_SITE_DESCRIPTOR, arguments).await?.reference()
            } else {
                let member = pool.member(index);
                let holder = self.resolve_class_in(from, member.class).await?;
                let call_type = self.method_type(from.class, member.descriptor).await?;
                let name = self.intern(member.name);
                let arguments = arguments![
                    self.mirror(from.class),
                    REF_INVOKE_VIRTUAL,
                    self.mirror(holder),
                    name,
                    &call_type,
                    &appendix
                ];
                self.call_linker(LINK_METHOD, LINK_METHOD_DESCRIPTOR, arguments).await?.reference()
            };
        let method =
            self.method_at(self.get_at::<i32>(member_name, self.known.offsets.member_target) as Address);
        let class = self[method].class;
        self.depend_from(caller, class);
        self.initialize(class).await?;
        let appendix = self.element::<Ref>(appendix.get(), 0).to_option();
        Ok(Invoker { method, appendix: appendix.map(|appendix| self.root_of_version(from, appendix)) })
    }
}
