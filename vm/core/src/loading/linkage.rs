//! Linking one instruction: from its constant-pool entry to the offsets and records that executing it needs.
//!
//! The interpreter and the tiers both ask here. Nothing in this file runs Java. Where that is needed, it says
//! what is missing; the interpreter [supplies](Cx::supply) it and asks again.

use siphon_classfile as classfile;
use siphon_classfile::{BasicType, Instruction, InvokeKind, Kind};
use siphon_jit::{CallSite, ClassId, Constant, Dispatch, FieldSite, MethodId, well_known};

use crate::Vm;
use crate::classes::{Failure, Linked, Missing, Polymorphic, Resolved, Version};
use crate::ids::ArenaId;
use crate::lending::Cx;
use crate::values::{Result, Throw, Thrown};

impl Cx {
    pub(crate) async fn supply(&mut self, missing: Missing) -> Result<()> {
        match missing {
            Missing::Entry(version, index) => self.resolve_entry(version, index).await.map(drop),
            Missing::NestHost(class) => self.nest_host(class).await.map(drop),
            Missing::Invoker(method, bci) => self.link_invoker(method, bci).await,
            Missing::Error(throw) => Err(throw),
        }
    }

    /// A class whose claim to a host does not hold is its own host.
    pub async fn nest_host(&mut self, class: ClassId) -> Result<ClassId> {
        if let Some(host) = self[class].nest_host {
            return Ok(host);
        }
        let claimed = match self[class].file.as_ref().and_then(|file| file.nest_host()) {
            Some(index) => match self.resolve_class(class, index).await {
                Err(throw) if self.is_thrown(&throw, &well_known::VIRTUAL_MACHINE_ERROR) => {
                    return Err(throw);
                }
                result => result.ok(),
            },
            None => None,
        };
        let lists_class = |host: ClassId| {
            let lists = |file: &siphon_classfile::ClassFile| {
                file.nest_members()
                    .iter()
                    .any(|&index| self[class].name == file.constant_pool.class_name(index))
            };
            self[host].file.as_ref().is_some_and(|file| lists(file))
        };
        let host =
            claimed.filter(|&host| self.in_same_package(class, host) && lists_class(host)).unwrap_or(class);
        Ok(*self.classes[class].nest_host.get_or_insert(host))
    }

    /// Loads the classes that a method names, and links its call sites. It initializes no class.
    pub(crate) async fn resolve_instructions(&mut self, method: MethodId) -> Result<()> {
        let body = self.classes.body(method)?;
        for (bci, _) in body.code.instructions() {
            // An error is the instruction's to throw, if it ever runs.
            let _ = self.resolve_instruction(method, bci).await;
        }
        Ok(())
    }

    pub(crate) async fn resolve_instruction(&mut self, method: MethodId, bci: u16) -> Result<()> {
        let body = self.classes.body(method)?;
        while let Err(missing) = self.link_operand(method, bci, &body.code.instruction_at(bci).0) {
            self.supply(missing).await?;
        }
        Ok(())
    }
}

impl Vm {
    pub(crate) fn link_class(&mut self, from: Version, index: u16) -> Linked<ClassId> {
        match self.resolved(from, index) {
            Some(Resolved::Class(class)) => return Ok(*class),
            Some(Resolved::Failed(failure)) => return Err(self.fail_again(failure.clone())),
            _ => {}
        }
        let file = self.file_of(from).clone();
        let name = file.constant_pool.class_name(index);
        // A hidden class cannot be found by name, even by itself.
        let user = from.class;
        let known = if name == file.name() { Some(user) } else { self.loaded_class(self[user].loader, name) };
        let class = known.ok_or(Missing::Entry(from, index))?;
        let outcome = self.check_class_access(user, class).map(|()| class);
        let failed = |throw| Resolved::Failed(self.keep_failure(from, throw));
        let resolved = outcome.clone().map_or_else(failed, Resolved::Class);
        self.classes.note_resolved(from, index, resolved);
        Ok(outcome?)
    }

    pub(crate) fn link_new(&mut self, from: Version, index: u16) -> Linked<ClassId> {
        let class = self.link_class(from, index)?;
        if self[class].access_flags.is_abstract() || self[class].access_flags.is_interface() {
            return Err(Throw::new(well_known::INSTANTIATION_ERROR, self[class].java_name()).into());
        }
        Ok(class)
    }

    pub(crate) fn link_constant(&mut self, from: Version, index: u16) -> Linked<Constant> {
        let pool = &self.file_of(from).constant_pool;
        Ok(match pool.get(index) {
            classfile::Constant::Integer(value) => Constant::Primitive(Kind::Int, value.into()),
            classfile::Constant::Long(value) => Constant::Primitive(Kind::Long, value),
            classfile::Constant::Float(value) => Constant::Primitive(Kind::Float, value.to_bits().into()),
            classfile::Constant::Double(value) => Constant::Primitive(Kind::Double, value.to_bits() as i64),
            classfile::Constant::String { utf8 } => self.link_string(from, index, pool.utf16(utf8)),
            classfile::Constant::Class { .. } => {
                let class = self.link_class(from, index)?;
                Constant::Root(self[class].mirror)
            }
            _ => match self.resolved(from, index) {
                Some(Resolved::Constant(constant)) => *constant,
                Some(Resolved::Failed(failure)) => return Err(self.fail_again(failure.clone())),
                _ => return Err(Missing::Entry(from, index)),
            },
        })
    }

    /// The table of interned strings must not keep the literals of a class that may be unloaded.
    fn link_string(&mut self, from: Version, index: u16, units: Vec<u16>) -> Constant {
        if self.arena_of_version(from) == ArenaId::PERMANENT {
            return Constant::Root(self.literal_root(units));
        } else if let Some(&Resolved::Constant(constant)) = self.resolved(from, index) {
            return constant;
        }
        let string = self.intern_units(units);
        let constant = Constant::Root(self.root_of_version(from, string));
        self.classes.note_resolved(from, index, Resolved::Constant(constant));
        constant
    }

    pub(super) fn keep_failure(&mut self, from: Version, mut throw: Throw) -> Failure {
        let (object, described) = match &mut *throw.0 {
            Thrown::Object(error) => (Some(error.get()), None),
            Thrown::Described { cause, .. } => (cause.take().map(|cause| cause.get()), Some(throw)),
            Thrown::Retry => unreachable!("linking does not block"),
        };
        Failure { described, root: object.map(|object| self.root_of_version(from, object)) }
    }

    fn fail_again(&mut self, Failure { described, root }: Failure) -> Missing {
        let object = root.map(|root| self.handle(self.memory.read(root)));
        Missing::Error(match (described, object) {
            (Some(throw), Some(cause)) => throw.caused_by(cause),
            (Some(throw), None) => throw,
            (None, error) => error.expect("a failure has an error").into(),
        })
    }

    pub(crate) fn link_field(&mut self, method: MethodId, bci: u16) -> Linked<FieldSite> {
        let from = self[method].class;
        let body = self.classes.body(method)?;
        let (index, is_static, is_write) = match body.code.instruction_at(bci).0 {
            Instruction::GetField(index) => (index, false, false),
            Instruction::PutField(index) => (index, false, true),
            Instruction::GetStatic(index) => (index, true, false),
            Instruction::PutStatic(index) => (index, true, true),
            other => panic!("{other:?} uses no field"),
        };
        let member = body.class_file.constant_pool.member(index);
        let named = self.link_class(self.version_of(method), member.class)?;
        let name = self.symbol_of_class(from, member.name);
        let descriptor = self.symbol_of_class(from, member.descriptor);
        let id = self.classes.resolve_field(Some(from), named, name, descriptor)?;
        let field = &self[id];
        if field.access_flags.is_static() != is_static {
            let expected = if is_static { "static" } else { "non-static" };
            let message = format!("Expected {expected} field {}.{}", self[named].java_name(), field.name);
            return Err(Throw::incompatible_change(message).into());
        }
        if is_write && field.access_flags.is_final() {
            self.check_final_update(method, id)?;
        }
        let is_constant = is_static
            && !is_write
            && field.access_flags.is_final()
            && field.basic_type != BasicType::Reference
            && self.has_lasting_statics(field.class);
        let constant = is_constant.then(|| self.load_value(field.offset, field.basic_type).bits());
        Ok(FieldSite {
            field: id,
            class: field.class,
            basic_type: field.basic_type,
            offset: field.offset,
            constant,
        })
    }

    pub(crate) fn link_call(&mut self, caller: MethodId, bci: u16) -> Linked<CallSite> {
        let from = self[caller].class;
        let body = self.classes.body(caller)?;
        let Instruction::Invoke(kind, index) = body.code.instruction_at(bci).0 else {
            panic!("no call at {bci}")
        };
        let has_receiver = kind.has_receiver();
        let call =
            |method, dispatch| CallSite { method, dispatch, has_receiver, appendix: None, initializes: None };
        let through_invoker = |vm: &mut Vm| match vm.invokers.get(&(caller, bci)) {
            Some(Ok(invoker)) => {
                Ok(CallSite { appendix: invoker.appendix, ..call(invoker.method, Dispatch::Direct) })
            }
            Some(Err(failure)) => Err(vm.fail_again(failure.clone())),
            None => Err(Missing::Invoker(caller, bci)),
        };
        if kind == InvokeKind::Dynamic {
            return through_invoker(self);
        }

        let member = body.class_file.constant_pool.member(index);
        let named = self.link_class(self.version_of(caller), member.class)?;
        if matches!(kind, InvokeKind::Static | InvokeKind::Special) {
            self.check_constant_kind(named, &member)?;
        }
        let name = self.symbol_of_class(from, member.name);
        let descriptor = self.symbol_of_class(from, member.descriptor);
        let method = self.resolve_method(Some(from), named, name, descriptor, member.is_interface)?;
        self.check_invoke_kind(method, kind)?;
        Ok(match (self[method].polymorphic, kind) {
            (Some(Polymorphic::Linked), _) => return through_invoker(self),
            (Some(Polymorphic::Basic(dispatch)), _) => call(method, dispatch),
            (None, InvokeKind::Static) => {
                CallSite { initializes: Some(self[method].class), ..call(method, Dispatch::Direct) }
            }
            (None, InvokeKind::Special) => call(self.select_special(from, named, method)?, Dispatch::Direct),
            // The verifier does not check that a receiver implements an interface, so selection has to.
            (None, InvokeKind::Interface) if self[self[method].class].access_flags.is_interface() => {
                call(method, Dispatch::Interface)
            }
            (None, _) => call(method, self.dispatch_of(named, method)),
        })
    }

    /// Whichever of the above the instruction needs.
    pub(crate) fn link_operand(
        &mut self,
        method: MethodId,
        bci: u16,
        instruction: &Instruction,
    ) -> Linked<()> {
        use Instruction::*;
        let from = self.version_of(method);
        match *instruction {
            Ldc(index) => self.link_constant(from, index).map(drop),
            GetStatic(_) | PutStatic(_) | GetField(_) | PutField(_) => self.link_field(method, bci).map(drop),
            Invoke(..) => self.link_call(method, bci).map(drop),
            New(index)
            | NewReferenceArray(index)
            | NewMultiArray(index, _)
            | CheckCast(index)
            | InstanceOf(index) => self.link_class(from, index).map(drop),
            _ => Ok(()),
        }
    }
}
