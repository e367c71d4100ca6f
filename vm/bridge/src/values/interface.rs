//! The data of the compiler interface: what the VM answers, and the sites that it is given.

use cranelift_entity::EntityRef;
use siphon_classfile::{AccessFlags, BasicType};
use siphon_core::compiler::{
    Advice, Assumed, Assumption, BoxCache, CallSite, Candidate, Check, ClassInfo, ClassTest, Constant,
    Dispatch, FieldSite, FrameState, Guard, ImplicitException, Location, MemberOffsets, MethodInfo,
    NodeOrigin, Profile, Reason, ReceiverSamples, Receivers, Request, Resume, Site, Speculation,
    VirtualObject,
};
use siphon_core::{Address, ClassId, FieldId, MethodId, Ref, Result, Throw, Value, Vm};
use siphon_intrinsics::BoxLayout;

use super::{
    Fields, Java, class_of, constant_of, enumerations, indices, misfit, new_record, ordinal_of, records,
    sealed, tuples,
};

indices! {
    MethodId "MethodId", "no method has the index {}", |vm, index| Some(MethodId::new(index)).filter(|&method| vm.has_method(method));
    FieldId "FieldId", "no field has the index {}", |vm, index| Some(FieldId::new(index)).filter(|&field| vm.has_field(field));
    ClassId "ClassId", "no class has the index {}", |vm, index| Some(ClassId::new(index)).filter(|&class| vm.has_class(class));
}

pub(crate) type Position = (MethodId, u16);

tuples! {
    (method: MethodId, bci: u16) "Position"
    (slot: u16, location: Location) "FrameState$Entry"
    (offset: u32, basic_type: BasicType, location: Location) "VirtualObject$Field"
    (class: ClassId, percent: u32) "ReceiverSamples$Share"
    (taken: u32, not_taken: u32) "Profile$Branch"
    (bci: u16, branch: (u32, u32), receivers: Receivers) "Profile$Entry"
}

records! {
    Request "Request" { method, osr_bci }
    MethodInfo "MethodInfo" { class, name, descriptor, access_flags, record }
    ClassInfo "ClassInfo" {
        name, record, mirror, instance_size, is_boot_class, is_initialized, is_interface, is_instantiable, component,
        can_be_component, basic_type, is_exact, display_offset
    }
    MemberOffsets "MemberOffsets" { form, entry, target }
    FieldSite "FieldSite" { field, class, basic_type, offset, constant }
    CallSite "CallSite" { method, dispatch, has_receiver, appendix, initializes }
    FrameState "FrameState" { method, bci, values }
    VirtualObject "VirtualObject" { class, length, fields, cache }
    ReceiverSamples "ReceiverSamples" { classes, cell }
    Guard "Guard" { check, node, class_test }
    ClassTest "Guard$ClassTest" { classes, is_negated, object }
    NodeOrigin "NodeOrigin" { number, method, bci, note }
}

/// The reasons that are no lost bet.
#[derive(Clone, Copy, PartialEq)]
enum Plain {
    Unlinked,
    Exception,
    Runtime,
    Yield,
    Assumption,
    Requested,
    Breakpoint,
}

/// By [`Plain`].
const PLAIN_REASONS: [Reason; 7] = {
    use Reason::*;
    [Unlinked, Exception, Runtime, Yield, Assumption, Requested, Breakpoint]
};

enumerations! {
    Advice "Advice" [None, Always, Never]
    Speculation "Speculation" [ColdBranch, ReceiverClass, NoException, InvariantCheck, LoopRange, ShortLoop, FastPath, ReceiverPair]
    Plain "Reason$Plain" [Unlinked, Exception, Runtime, Yield, Assumption, Requested, Breakpoint]
    ImplicitException "ImplicitException" [NullPointer, DivisionByZero, IndexOutOfBounds, ClassCast]
    Check "Guard$Check" [
        Null, Bounds, Divisor, Cast, Receiver, Interface, Initialization, Link, Branch, Intrinsic, Range, Counter,
        Breakpoint
    ]
}

sealed!(Dispatch "Dispatch" { Direct, Virtual(offset), Interface, MethodHandle, Member { checks_null, selects } });
sealed!(Constant "Constant" { Primitive(kind, bits), Root(root) });
sealed!(Receivers "Receivers" { None, One(only), Two(first, second), Many });
sealed!(Assumption "Assumption" { UniqueMethod { class, resolved, target }, Implementor { interface, implementor } });
sealed!(Resume "Resume" { Reexecute(reason), AfterCall });
sealed!(Location "Location" { Frame { offset, kind }, Constant { bits, kind }, Root(root), Object(index) });

impl Java for Reason {
    fn to_java(self, vm: &mut Vm) -> Value {
        match (self, PLAIN_REASONS.iter().position(|&reason| reason == self)) {
            (Reason::Speculation(bet), _) => bet.to_java(vm),
            (_, ordinal) => constant_of(vm, "siphon/jit/Reason$Plain", ordinal.expect("Java has the reason")),
        }
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Reason> {
        match class_of(vm, value, "Reason")? {
            "siphon/jit/Speculation" => Speculation::from_java(vm, value).map(Reason::Speculation),
            _ => Plain::from_java(vm, value).map(|plain| PLAIN_REASONS[plain as usize]),
        }
    }
}

/// The address of a root, with the object that it holds at this moment.
pub(crate) struct Root(pub Address, pub Ref);

impl Root {
    pub fn at(vm: &Vm, root: Address) -> Result<Root> {
        let object = vm.object_in_root(root);
        object
            .map(|object| Root(root, object))
            .ok_or_else(|| Throw::illegal_argument(format!("no root is at {root:#x}")))
    }

    /// Refuses it unless it holds what `fits`.
    pub fn holding(self, vm: &Vm, what: &str, fits: impl FnOnce(ClassId) -> bool) -> Result<Address> {
        match self.1.to_option().is_some_and(|object| fits(vm.class_of(object))) {
            true => Ok(self.0),
            false => Err(Throw::illegal_argument(format!("the root at {:#x} holds no {what}", self.0))),
        }
    }
}

impl Java for Root {
    const OPTIONAL: &str = i32::OPTIONAL;

    fn from_java(vm: &Vm, value: Value) -> Result<Root> {
        Root::at(vm, value.int() as Address)
    }
}

impl Java for BoxCache {
    fn to_java(self, vm: &mut Vm) -> Value {
        let fields = [self.root.to_java(vm), self.low.into(), self.high.into()];
        new_record(vm, "siphon/jit/BoxCache", &fields)
    }

    fn from_java(vm: &Vm, value: Value) -> Result<BoxCache> {
        let mut fields = Fields::of(vm, value, "siphon/jit/BoxCache")?;
        let root: Root = fields.next()?;
        let low: i32 = fields.next()?;
        let high: i32 = fields.next()?;
        let boxes = root.1;
        let fits = |class: ClassId| {
            vm[class].name.starts_with("[L")
                && i64::from(high) - i64::from(low) < vm.array_length(boxes).into()
        };
        Ok(BoxCache { root: root.holding(vm, "array with so many boxes", fits)?, low, high })
    }
}

impl Java for Site {
    fn from_java(vm: &Vm, value: Value) -> Result<Site> {
        let mut fields = Fields::of(vm, value, "siphon/jit/Site")?;
        let mut site = Site::new(fields.next()?, fields.next()?, fields.next()?);
        site.references = fields.next()?;
        site.objects = fields.next()?;
        site.locks = fields.next()?;
        site.origin = fields.next()?;
        site.guard = fields.next::<Option<Guard>>()?.map(Box::new);
        Ok(site)
    }
}

/// `Type "Class" |value, vm| [fields]`, for what only goes to Java.
macro_rules! answers {
    ($($type:ty, $class:literal, |$value:pat_param, $vm:ident| $fields:expr;)*) => {$(
        impl Java for $type {
            fn to_java(self, $vm: &mut Vm) -> Value {
                let $value = self;
                let fields = $fields;
                new_record($vm, concat!("siphon/jit/", $class), &fields)
            }
        }
    )*};
}

pub(super) use answers;

answers! {
    BoxLayout, "BoxLayout", |layout, vm| [layout.class.to_java(vm), layout.offset.to_java(vm), layout.cache.to_java(vm)];
    Profile, "Profile", |profile, vm| {
        let entry = |bci| (bci, profile.branch(bci), profile.receivers(bci));
        [Vec::from_iter(profile.bcis().into_iter().map(entry)).to_java(vm)]
    };
    Assumed<MethodId>, "Assumed", |assumed, vm| assumed_fields(assumed.assumption, vm);
    Assumed<ClassId>, "Assumed", |assumed, vm| assumed_fields(assumed.assumption, vm);
    Candidate, "Candidate", |candidate, vm| {
        let number = |number: u32| Value::Int(number.try_into().unwrap_or(i32::MAX));
        [
            candidate.request.to_java(vm),
            candidate.tier_count.to_java(vm),
            candidate.current_tier.to_java(vm),
            candidate.highest_tier.to_java(vm),
            number(candidate.count),
            number(candidate.threshold),
            number(candidate.samples),
            number(candidate.sample_threshold),
        ]
    };
}

fn assumed_fields(assumption: Assumption, vm: &mut Vm) -> [Value; 2] {
    let answer = match assumption {
        Assumption::UniqueMethod { target, .. } => target.to_java(vm),
        Assumption::Implementor { implementor, .. } => implementor.to_java(vm),
    };
    [answer, assumption.to_java(vm)]
}

impl Java for AccessFlags {
    fn to_java(self, vm: &mut Vm) -> Value {
        new_record(vm, "siphon/jit/AccessFlags", &[Value::Int(self.0.into())])
    }

    fn from_java(vm: &Vm, value: Value) -> Result<AccessFlags> {
        Fields::of(vm, value, "siphon/jit/AccessFlags")?.next().map(AccessFlags)
    }
}
