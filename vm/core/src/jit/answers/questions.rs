//! The answer to each question. Most are one look at a part of the VM.

use std::sync::Arc;

use siphon_classfile::{BasicType, Kind, Liveness};
use siphon_jit::{
    Advice, Assumed, Assumption, Body, BoxCache, CallSite, ClassId, ClassInfo, Constant, Declined, Directive,
    FieldId, FieldSite, FlagValue, ImplicitException, MemberOffsets, MethodId, MethodInfo, Options, Profile,
    Questions, ReceiverSamples, Request, Speculation, Symbol, well_known,
};
use siphon_layout::class::{DISPLAY, DISPLAY_LENGTH};
use siphon_layout::{Address, array};

use super::Answers;
use super::words::{At, Entry};
use crate::classes::{Method, Resolved};
use crate::ids::LoaderId;
use crate::jit::broker::Wish;
use crate::values::{Ref, Result, Value};

/// After this many compilations of one request, code is compiled even if it has never run.
const VERSIONS_WITHOUT_UNTRIED_CODE: u32 = 2;

/// After this many invalidations, a method's branches and receivers are too fickle to bet on.
const MAX_PROFILE_LOSSES: u32 = 8;

impl Questions for Answers<'_> {
    fn flag(&self, name: &str) -> Option<FlagValue> {
        let is_only_for_program = matches!(name, "CheckTiers" | "DisablePass" | "PlugIns" | "PrintIR");
        match self.vm.broker.is_for_plug_ins && is_only_for_program {
            true => Options::default().flag(name),
            false => self.vm.options.flag(name),
        }
    }

    fn disabled_intrinsics(&self) -> &[String] {
        &self.vm.options.disabled_intrinsics
    }

    fn method(&self, method: MethodId) -> MethodInfo {
        let Method { class, name, descriptor, access_flags, record, .. } = self.vm[method];
        self.note_use(class);
        MethodInfo { class, name, descriptor, access_flags, record }
    }

    fn method_name(&self, method: MethodId) -> String {
        self.vm.qualified_name(method)
    }

    fn only_forwards(&self, method: MethodId) -> bool {
        self.vm.only_forwards(method)
    }

    fn body(&mut self, method: MethodId) -> Option<Arc<Body>> {
        self.note_use(self.vm[method].class);
        self.vm.note_compiled(self.work.compilation, method);
        self.note_method(method);
        self.vm.classes.body(method).ok()
    }

    fn inlinable_body(&mut self, method: MethodId) -> Option<Arc<Body>> {
        let is_bytecode = self.has_run(method) || matches!(self.vm.bind_native(method), Ok(None));
        self.body(method).filter(|body| is_bytecode && body.types.has_structured_locking())
    }

    fn line_number(&mut self, method: MethodId, bci: u16) -> Option<u16> {
        self.body(method)?.code.line_number(bci)
    }

    fn has_run(&self, method: MethodId) -> bool {
        self.vm.interpreter.is_prepared(&self.vm[method])
    }

    fn is_rewritten(&self, method: MethodId) -> bool {
        self.note_method(method);
        self.vm[method].is_rewritten
    }

    fn needs_exact_state(&self, method: MethodId, bci: u16) -> bool {
        // A program that asks for compilation may set a handler afterwards.
        self.vm.broker.is_demanded(self.work.request)
            || self.vm.has_modifier(method)
            || self.vm.asks_to_deoptimize(method, bci)
            || self.vm.has_breakpoint(method, bci)
    }

    fn liveness(&mut self, method: MethodId) -> Liveness {
        let body = self.body(method).expect("only a method with bytecode has locals");
        let keeps_variables = self.vm.keeps_variables(method);
        if keeps_variables {
            self.vm.stepping.keeping_variables.insert(self.work.compilation);
        }
        body.liveness(keeps_variables)
    }

    fn has_breakpoint(&self, method: MethodId, bci: u16) -> bool {
        self.work.heeds_breakpoints.set(true);
        self.vm.has_breakpoint(method, bci)
    }

    fn class(&self, id: ClassId) -> ClassInfo {
        self.note_use(id);
        let class = &self.vm[id];
        let depth = self.vm.superclasses(id).count() as u32 - 1;
        let in_display = class.file.is_some() && !class.access_flags.is_interface() && depth < DISPLAY_LENGTH;
        let element =
            std::iter::successors(Some(id), |&class| self.vm[class].component()).last().unwrap_or(id);
        ClassInfo {
            name: class.name,
            record: class.record,
            mirror: class.mirror,
            instance_size: class.instance_size,
            is_boot_class: class.loader == LoaderId::BOOT,
            is_initialized: class.is_initialized(),
            is_interface: class.access_flags.is_interface(),
            is_instantiable: !class.access_flags.is_abstract()
                && !class.access_flags.is_interface()
                && !class.has_finalizer
                && id != self.vm.known.classes.class,
            component: class.component(),
            can_be_component: id != self.vm.known.void && class.name.as_bytes().get(254) != Some(&b'['),
            basic_type: class.basic_type(),
            is_exact: self.vm[element].access_flags.is_final(),
            display_offset: in_display.then_some(DISPLAY + 4 * depth),
        }
    }

    fn short_class_name(&self, class: ClassId) -> String {
        let name = siphon_classfile::descriptor::java_name(&self.vm[class].descriptor());
        name.rsplit('.').next().unwrap_or_default().to_owned()
    }

    fn class_with_record(&self, record: Address) -> ClassId {
        self.vm.class_at(record)
    }

    fn class_for(&self, basic_type: BasicType) -> ClassId {
        self.vm.class_for(basic_type)
    }

    fn array_class(&mut self, component: ClassId) -> ClassId {
        self.vm.array_class(component)
    }

    fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool {
        self.vm.is_subtype(class, supertype)
    }

    fn select(&mut self, class: ClassId, resolved: MethodId) -> Option<MethodId> {
        let selected = self
            .vm
            .select(class, resolved)
            .ok()
            .filter(|&method| !self.vm[method].access_flags.is_abstract());
        self.answer("select", (class, resolved), selected)
    }

    fn loaded_class(&mut self, from: ClassId, name: &str) -> Option<ClassId> {
        let loader = if name.starts_with("java/") { LoaderId::BOOT } else { self.vm[from].loader };
        let class = self.vm.loaded_class(loader, name);
        self.answer("loaded_class", name, class)
    }

    fn load_class(&mut self, from: ClassId, name: &str) -> Option<ClassId> {
        let is_boot = name.starts_with("java/") || self.vm[from].loader == LoaderId::BOOT;
        if is_boot && !self.vm.has_boot_finder() {
            self.vm.boot_class(name).ok()?
        } else {
            self.loaded_class(from, name)
        }
    }

    fn trusted_class(&mut self, from: ClassId, descriptor: &str) -> Option<ClassId> {
        let name = descriptor
            .starts_with(['L', '['])
            .then(|| siphon_classfile::descriptor::class_name(descriptor))?;
        let class = self.loaded_class(from, name)?;
        let element = std::iter::successors(Some(class), |&class| self.vm[class].component()).last()?;
        (!self.vm[element].access_flags.is_interface()).then_some(class)
    }

    fn exception_class(&mut self, exception: ImplicitException) -> Option<ClassId> {
        self.vm.exception_class(exception)
    }

    fn field_named(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self.vm[class].fields().find(|&field| self.vm[field].name == name)
    }

    fn field_with_offset(&self, class: ClassId, offset: u32) -> Option<FieldId> {
        let mut fields = self.vm.superclasses(class).flat_map(|class| self.vm[class].fields());
        fields.find(|&field| self.vm[field].offset == offset && !self.vm[field].access_flags.is_static())
    }

    fn is_trusted_final(&self, field: FieldId) -> bool {
        self.vm.is_trusted_final(field)
    }

    fn field_name(&self, field: FieldId) -> Symbol {
        self.vm[field].name
    }

    fn field_offset(&self, field: FieldId) -> u32 {
        self.note_use(self.vm[field].class);
        self.vm[field].offset
    }

    fn field_descriptor(&self, field: FieldId) -> Symbol {
        self.vm[field].descriptor
    }

    fn member_offsets(&self) -> MemberOffsets {
        let offsets = &self.vm.known.offsets;
        MemberOffsets { form: offsets.handle_form, entry: offsets.form_entry, target: offsets.member_target }
    }

    fn mirror_record_offset(&self) -> u32 {
        self.vm.known.offsets.class_record
    }

    fn referent_offset(&self) -> u32 {
        self.vm.known.offsets.reference_referent
    }

    fn class_at(&mut self, method: MethodId, index: u16) -> Option<ClassId> {
        let class = self.vm.link_class(self.vm.version_of(method), index).ok();
        self.answer("class_at", Entry(method, index), class)
    }

    fn resolved_class_at(&self, method: MethodId, index: u16) -> Option<ClassId> {
        match self.vm.resolved(self.vm.version_of(method), index)? {
            Resolved::Class(class) => Some(*class),
            _ => None,
        }
    }

    fn caught_class_at(&mut self, method: MethodId, index: u16) -> Option<ClassId> {
        let class = self.class_at(method, index).or_else(|| {
            // Only the library can define a class in `java`, so the method's loader need not be asked.
            let file = self.vm.class_file_of(method).clone();
            let name = Some(file.constant_pool.class_name(index)).filter(|name| name.starts_with("java/"))?;
            self.vm.loaded_class(LoaderId::BOOT, name)
        });
        self.work.has_unlinked_handler |= class.is_none();
        class
    }

    fn instantiable_class_at(&mut self, method: MethodId, index: u16) -> Option<ClassId> {
        let class = self
            .vm
            .link_new(self.vm.version_of(method), index)
            .ok()
            .filter(|&class| !self.vm[class].has_finalizer);
        self.answer("instantiable_class_at", Entry(method, index), class)
    }

    fn constant_at(&mut self, method: MethodId, index: u16) -> Option<Constant> {
        let constant = self.vm.link_constant(self.vm.version_of(method), index).ok();
        self.answer("constant_at", Entry(method, index), constant)
    }

    fn field_at(&mut self, method: MethodId, bci: u16) -> Option<FieldSite> {
        let field = self.vm.link_field(method, bci).ok();
        self.answer("field_at", At(method, bci), field)
    }

    fn call_at(&mut self, method: MethodId, bci: u16) -> Option<CallSite> {
        let call = self.vm.link_call(method, bci).ok().filter(|_| !self.vm.asks_to_deoptimize(method, bci));
        self.answer("call_at", At(method, bci), call)
    }

    fn resolve_class(&mut self, from: ClassId, name: &str) -> Result<Option<ClassId>, Declined> {
        let class = self.load_class(from, name);
        let loader = self.vm[from].loader;
        if class.is_none() && (loader != LoaderId::BOOT || self.vm.has_boot_finder()) {
            let symbol = self.vm.classes.symbol(self.vm.loaders[loader].arena, name);
            self.wish(Wish::Class(loader, symbol), &name.replace('/', "."))?;
        }
        Ok(class)
    }

    fn resolve_operand(&mut self, method: MethodId, bci: u16) -> Result<(), Declined> {
        let Ok(body) = self.vm.classes.body(method) else { return Ok(()) };
        if self.vm.link_operand(method, bci, &body.code.instruction_at(bci).0).is_err() {
            self.wish(
                Wish::Operand(method, bci),
                &format!("the operand of {} @ {bci}", self.method_name(method)),
            )?;
        }
        Ok(())
    }

    fn canonical(&mut self, constant: Constant) -> Constant {
        let Constant::Root(root) = constant else { return constant };
        match self.object_in(root).to_option() {
            Some(object) => Constant::Root(*self.work.constants.roots(self.vm).entry(object).or_insert(root)),
            None => Constant::Primitive(Kind::Reference, 0),
        }
    }

    fn constant_field(&mut self, holder: Option<Address>, id: FieldId) -> Option<Constant> {
        let constant = self.read_if_constant(holder, id);
        self.answer("constant_field", id, constant)
    }

    fn stable_element(&mut self, root: Address, index: u32) -> Option<Constant> {
        let array = self.object_in(root);
        let dimensions = self.work.constants.stable_dimensions.get(&root)?.checked_sub(1)?;
        let element = self.vm[self.vm[self.vm.class_of(array)].component()?].basic_type();
        let address = (index < self.vm.array_length(array))
            .then(|| array.address() + array::ELEMENTS + index * element.size())?;
        let value = self.vm.load_value(address, element);
        (value.bits() != 0).then(|| self.constant_of(value, dimensions))
    }

    fn cached_box(&mut self, cache: BoxCache, value: i64) -> Option<Constant> {
        let object = self.vm.cached_box(cache, value)?;
        Some(self.constant_of(object.into(), 0))
    }

    fn is_intact(&self, cache: BoxCache, value: FieldId) -> bool {
        let field = &self.vm[value];
        (cache.low..=cache.high).all(|expected| {
            self.vm.cached_box(cache, expected.into()).and_then(Ref::to_option).is_some_and(|object| {
                let held = self.vm.load_value(object.address() + field.offset, field.basic_type);
                held == Value::from_bits(Some(field.basic_type.kind()), expected.into())
            })
        })
    }

    fn fixed_address(&self, root: Address) -> Option<Address> {
        Some(self.object_in(root))
            .filter(|&object| self.vm.heap.is_pinned(object.address()))
            .map(Ref::address)
    }

    fn constant_length(&self, array: Address) -> i32 {
        self.vm.array_length(self.object_in(array)) as i32
    }

    fn class_of_constant(&self, root: Address) -> ClassId {
        self.vm.class_of(self.object_in(root))
    }

    fn class_of_mirror(&self, root: Address) -> Option<ClassId> {
        (self.class_of_constant(root) == self.vm.known.classes.class)
            .then(|| self.vm.class_of_mirror(self.object_in(root)))
    }

    fn method_handle_target(&self, handle: Address) -> MethodId {
        let offsets = &self.vm.known.offsets;
        self.target_of(
            self.vm.get_at(self.vm.get_at(self.object_in(handle), offsets.handle_form), offsets.form_entry),
        )
    }

    fn member_target(&self, member: Address) -> MethodId {
        self.target_of(self.object_in(member))
    }

    fn profile(&self, method: MethodId) -> Profile {
        self.answer("profile", method, self.vm.profile(method))
    }

    fn sampled_receivers(&mut self, calls: &[(MethodId, u16)]) -> ReceiverSamples {
        let Some(&(method, bci)) = calls.last() else { return ReceiverSamples::default() };
        let samples = self.vm.sampled_receivers(self.work.request, calls);
        // A cell is given to another call once one of these is unloaded.
        for &(method, _) in calls {
            self.note_method(method);
        }
        self.work.watched.extend(samples.cell.map(|_| samples.clone()));
        self.answer("sampled_receivers", At(method, bci), samples)
    }

    fn untried_instructions(&self, method: MethodId) -> Vec<u16> {
        let is_informative = self.has_run(method)
            && self.vm.options.compile_threshold > 0
            && !self.vm.options.rehearsal.is_some_and(|rehearsal| rehearsal.compiles_untried_code)
            && !self.vm.broker.is_demanded(self.work.request);
        let untried = if is_informative && self.work.version < VERSIONS_WITHOUT_UNTRIED_CODE {
            self.vm.interpreter.untried_instructions(&self.vm[method])
        } else {
            Vec::new()
        };
        self.answer("untried_instructions", method, untried)
    }

    fn library_counts(&self, array: Address) -> Option<Vec<i32>> {
        let component = self.vm[self.class_of_constant(array)].component()?;
        (self.vm[component].basic_type() == BasicType::Int).then(|| self.vm.elements(self.object_in(array)))
    }

    fn may_speculate(&self, method: MethodId, bci: u16, speculation: Speculation) -> bool {
        let is_fickle = self.vm.broker.invalidations(self.work.request) >= MAX_PROFILE_LOSSES;
        let is_lost =
            self.vm.broker.is_lost(method, bci, speculation) || is_fickle && speculation.rests_on_profile();
        self.answer("may_speculate", (At(method, bci), speculation), !is_lost)
    }

    fn unique_concrete_method(&mut self, class: ClassId, resolved: MethodId) -> Option<Assumed<MethodId>> {
        let target = self.vm.unique_concrete_method(class, resolved);
        let target = self.answer("unique_concrete_method", (class, resolved), target)?;
        Some(Assumed::new(target, Assumption::UniqueMethod { class, resolved, target }))
    }

    fn implementor(&self, interface: ClassId) -> Option<Assumed<ClassId>> {
        let implementor = self.answer("implementor", interface, self.vm.implementor(interface))?;
        Some(Assumed::new(implementor, Assumption::Implementor { interface, implementor }))
    }

    fn concrete_subclasses(&self, class: ClassId, limit: usize) -> Option<Vec<ClassId>> {
        let all = self.vm.subclasses(class).iter().copied();
        let classes: Vec<ClassId> =
            all.filter(|&class| !self.vm[class].access_flags.is_abstract()).take(limit + 1).collect();
        self.answer("concrete_subclasses", (class, limit), (classes.len() <= limit).then_some(classes))
    }

    fn inlining_advice(&self, method: MethodId) -> Advice {
        let has = |descriptor: &str| self.vm.has_library_annotation(method, descriptor);
        let is_told = |directive| self.vm.has_directive(method, directive);
        let advice = if is_told(Directive::Exclude)
            || is_told(Directive::DontInline)
            || self.vm.is_kept_interpreted(method)
            || self.would_miss_breakpoint(method)
        {
            Advice::Never
        } else if is_told(Directive::Inline) {
            Advice::Always
        } else if has(&well_known::DONT_INLINE) {
            Advice::Never
        } else if has(&well_known::FORCE_INLINE) {
            Advice::Always
        } else if !self.vm.options.inline {
            Advice::Never
        } else {
            Advice::None
        };
        self.answer("inlining_advice", method, advice)
    }

    fn is_told_to_inline(&self, method: MethodId) -> bool {
        self.vm.has_directive(method, Directive::Inline)
    }

    fn compiled_size(&self, method: MethodId) -> usize {
        let installed = self.vm.broker.installed(Request::whole(method)).map(|id| &self.vm.code[id]);
        let size = installed.filter(|code| code.tier == self.work.tier).map_or(0, |code| code.size);
        self.answer("compiled_size", method, size)
    }
}
