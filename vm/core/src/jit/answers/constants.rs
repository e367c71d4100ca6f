//! Reading the heap while compiling, where it can never change.
//!
//! Objects move, so a tier knows a constant object by a root that holds it. The root is freed with the code, and
//! keeps the object alive only while that runs.
//!
//! Invariant: in one compilation an object has one canonical root.

use rustc_hash::FxHashMap;
use siphon_classfile as classfile;
use siphon_classfile::BasicType;
use siphon_jit::{Constant, FieldId, MethodId, well_known};
use siphon_layout::Address;

use super::Answers;
use crate::Vm;
use crate::ids::LoaderId;
use crate::values::{Ref, Value};

/// Beside the core packages, those whose objects are descriptions of an access, which is to be compiled away.
const TRUSTED_PACKAGES: [&str; 4] =
    ["java/lang/foreign", "java/lang/reflect", "jdk/internal/foreign", "jdk/internal/foreign/layout"];

fn is_field_updater(class: &str) -> bool {
    class.starts_with("java/util/concurrent/atomic/") && class.contains("FieldUpdater$")
}

#[derive(Default)]
pub(super) struct Constants {
    roots: FxHashMap<Ref, Address>,
    /// How many collections there had been when the keys were right. Only a tier in Java lets any happen.
    collections: u64,
    /// For an array in a `@Stable` field, how many of its dimensions are stable too.
    pub stable_dimensions: FxHashMap<Address, usize>,
}

impl Constants {
    pub fn roots(&mut self, vm: &Vm) -> &mut FxHashMap<Ref, Address> {
        let collections = vm.heap.collection_count();
        if std::mem::replace(&mut self.collections, collections) != collections {
            self.roots = self.roots.values().map(|&root| (vm.read(root), root)).collect();
        }
        &mut self.roots
    }
}

impl Answers<'_> {
    /// The value of a field of the object in a root, or of a static field, if it will never change.
    pub(super) fn read_if_constant(&mut self, holder: Option<Address>, id: FieldId) -> Option<Constant> {
        let field = &self.vm[id];
        let class = &self.vm[field.class];
        let is_static = field.access_flags.is_static();
        let object = holder.map_or(Ref::NULL, |root| self.object_in(root));
        let exists = if is_static {
            self.vm.has_lasting_statics(field.class)
        } else {
            self.vm.is_instance(object, field.class)
        };
        if !exists {
            return None;
        }
        let is_boot = class.loader == LoaderId::BOOT;
        let has_annotation = |declared: classfile::Field| {
            class.class_file().has_annotation(&declared.attributes, &well_known::STABLE)
        };
        let is_stable = is_boot && field.declaration.is_some_and(has_annotation);
        let dimensions = field.descriptor.bytes().take_while(|&byte| byte == b'[').count();
        let value = self.vm.load_value(object.address() + field.offset, field.basic_type);
        // A stable field changes once, from its default. So does a final one, if its constructor is still running.
        let is_assigned = value.bits() != 0;
        let is_settled = is_assigned || is_static || is_boot && field.basic_type != BasicType::Reference;
        let is_target = is_boot && (class.name, field.name) == (well_known::CALL_SITE, well_known::TARGET);
        let is_constant = match holder {
            Some(site) if is_target => is_assigned && self.bind_to(site),
            _ => self.never_changes(id) && is_settled || is_stable && is_assigned,
        };
        is_constant.then(|| self.constant_of(value, if is_stable { dimensions } else { 0 }))
    }

    /// Has the code invalidated when the call site in this root gets another target, unless it does so too often.
    fn bind_to(&mut self, site: Address) -> bool {
        let is_bound = self.vm.bind_to_call_site(self.object_in(site));
        self.work.holdings.get_mut().call_sites.extend(is_bound.then_some(site));
        is_bound
    }

    pub(super) fn target_of(&self, member: Ref) -> MethodId {
        self.vm.method_at(self.vm.get_at::<i32>(member, self.vm.known.offsets.member_target) as Address)
    }

    /// Reflection can assign most final instance fields. HotSpot trusts the same ones that this does.
    fn never_changes(&self, id: FieldId) -> bool {
        use well_known::*;
        let field = &self.vm[id];
        let class = &self.vm[self.vm[id].class];
        match (class.loader == LoaderId::BOOT, class.name, class.package) {
            (true, SYSTEM, _) if matches!(field.name, IN | OUT | ERR) => false,
            (true, METHOD_HANDLE, _) if matches!(field.name, FORM | UPDATE_IN_PROGRESS) => false,
            (true, _, JAVA_LANG | JAVA_LANG_INVOKE | SUN_INVOKE | JDK_INTERNAL_REFLECT) => {
                field.access_flags.is_final()
            }
            (true, name, package) if TRUSTED_PACKAGES.contains(&&*package) || is_field_updater(&name) => {
                field.access_flags.is_final()
            }
            _ => self.vm.is_trusted_final(id),
        }
    }

    pub(super) fn object_in(&self, root: Address) -> Ref {
        self.vm.read(root)
    }

    pub(super) fn constant_of(&mut self, value: Value, stable_dimensions: usize) -> Constant {
        match value {
            Value::Reference(object) if !object.is_null() => {
                let root = *self.work.constants.roots(self.vm).entry(object).or_insert_with(|| {
                    let root = self.vm.heap.roots.add(object.address());
                    self.work.holdings.get_mut().roots.push(root);
                    root
                });
                if stable_dimensions > 0 {
                    self.work.constants.stable_dimensions.insert(root, stable_dimensions);
                }
                Constant::Root(root)
            }
            _ => Constant::Primitive(value.kind().expect("a field has a value"), value.bits()),
        }
    }
}
