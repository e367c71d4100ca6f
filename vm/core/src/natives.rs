//! Native methods are typed Rust functions, registered by name.
//!
//! ```text
//! fn identity_hash_code(vm: &mut Vm, object: Ref) -> i32 { ... }
//! async fn for_name(mut cx: Cx, name: Handle) -> Result<Ref> { ... }
//!
//! natives.class("java/lang/System").native("identityHashCode", identity_hash_code);
//! natives.class("java/lang/Class").task("forName0", for_name);
//! ```
//!
//! The receiver is the first parameter. Overloads are told apart by a descriptor after the name. A Rust
//! signature is checked against the descriptor when the method is first called.
//!
//! A plain native runs without interruption, and may hold [`Ref`]s as long as it calls nothing that says
//! "may collect". One that must call Java is a [task](crate::Cx).

mod kernels;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use siphon_classfile::{Kind, descriptor};
use siphon_jit::{MethodId, Symbol, well_known};
use siphon_layout::Address;

use crate::Vm;
use crate::classes::Rows;
use crate::ids::NativeId;
use crate::lending::Cx;
use crate::threads::{Control, Link};
use crate::values::{Handle, Ref, Result, Rooted, Throw, Thrown, Value};

/// A Rust type that a native can take.
pub trait Parameter: 'static {
    /// The kind that the descriptor must have in this place. A `bool` is an `Int`.
    const KIND: Kind;
    /// Takes the argument from its slot on the Java stack.
    fn read(vm: &mut Vm, slot: Address) -> Self;
}

/// A Rust type that a native can return.
pub trait Returned: 'static {
    /// The kind of result that the descriptor must have. `None` is `void`.
    const KIND: Option<Kind>;
    /// The value for the caller, or the exception to throw at it.
    fn into_result(self) -> Result<Value>;
}

macro_rules! java_types {
    ($($type:ty: $kind:ident, |$vm:ident, $slot:ident| $read:expr;)*) => {$(
        impl Parameter for $type {
            const KIND: Kind = Kind::$kind;
            #[inline]
            fn read($vm: &mut Vm, $slot: Address) -> $type {
                $read
            }
        }

        impl Returned for $type {
            const KIND: Option<Kind> = Some(Kind::$kind);
            #[inline]
            fn into_result(self) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}

java_types! {
    bool: Int, |vm, slot| vm.read::<i32>(slot) != 0;
    i8: Int, |vm, slot| vm.read(slot);
    u16: Int, |vm, slot| vm.read(slot);
    i16: Int, |vm, slot| vm.read(slot);
    i32: Int, |vm, slot| vm.read(slot);
    i64: Long, |vm, slot| vm.read(slot);
    f32: Float, |vm, slot| vm.read(slot);
    f64: Double, |vm, slot| vm.read(slot);
    Ref: Reference, |vm, slot| vm.read(slot);
}

impl Parameter for Handle {
    const KIND: Kind = Kind::Reference;
    fn read(vm: &mut Vm, slot: Address) -> Handle {
        vm.handle(vm.read(slot))
    }
}

impl Returned for () {
    const KIND: Option<Kind> = None;
    fn into_result(self) -> Result<Value> {
        Ok(Value::Void)
    }
}

impl<T: Returned> Returned for Result<T> {
    const KIND: Option<Kind> = T::KIND;
    #[inline]
    fn into_result(self) -> Result<Value> {
        self?.into_result()
    }
}

/// Takes the address of the arguments.
pub(crate) type NativeFunction = Rc<dyn Fn(&mut Vm, Address) -> Control>;

/// A native with its Rust types erased.
pub struct Native {
    types: Types,
    function: NativeFunction,
}

/// The descriptors that a native fits.
enum Types {
    /// Those with these parameters and this result.
    Exactly(Vec<Kind>, Option<Kind>),
    /// Those of any void method.
    Void,
    Any,
}

const INTRINSIC_CANDIDATE: &str = "Ljdk/internal/vm/annotation/IntrinsicCandidate;";

const MAX_UNTYPED_ARGUMENTS: usize = 8;

pub trait IntoNative<Parameters> {
    fn into_native(self) -> Native;
}

pub trait IntoTask<Parameters> {
    fn into_task(self) -> Native;
}

/// A plain native that may answer `None`, and so leave the call to a task.
pub trait Shortcut<Parameters> {
    fn attempt(&self, vm: &mut Vm, arguments: Address) -> Option<Result<Value>>;
}

#[inline]
fn next_argument<T: Parameter>(vm: &mut Vm, slot: &mut Address) -> T {
    let argument = T::read(vm, *slot);
    *slot += 4 * u32::from(T::KIND.slots());
    argument
}

macro_rules! arities {
    () => { arities!(@one); };
    ($first:ident $first_name:ident $($type:ident $name:ident)*) => {
        arities!(@one $first $first_name $($type $name)*);
        arities!($($type $name)*);
    };
    (@one $($type:ident $name:ident)*) => {
        impl<Function, R: Returned, $($type: Parameter),*> IntoNative<($($type,)*)> for Function
        where
            Function: Fn(&mut Vm, $($type),*) -> R + 'static,
        {
            fn into_native(self) -> Native {
                let function = Rc::new(move |vm: &mut Vm, mut _slot: Address| {
                    $(let $name = next_argument(vm, &mut _slot);)*
                    let result = self(vm, $($name),*).into_result();
                    result.map_or_else(|throw| vm.native_threw(throw), Control::Return)
                });
                Native { types: Types::Exactly(vec![$($type::KIND),*], R::KIND), function }
            }
        }

        impl<Function, R: Returned, $($type: Parameter),*> Shortcut<($($type,)*)> for Function
        where
            Function: Fn(&mut Vm, $($type),*) -> Option<R>,
        {
            fn attempt(&self, vm: &mut Vm, mut _slot: Address) -> Option<Result<Value>> {
                $(let $name = next_argument(vm, &mut _slot);)*
                self(vm, $($name),*).map(R::into_result)
            }
        }

        impl<Function, Task, $($type: Parameter),*> IntoTask<($($type,)*)> for Function
        where
            Function: Fn(Cx, $($type),*) -> Task + 'static,
            Task: Future<Output: Returned> + Send + 'static,
        {
            fn into_task(self) -> Native {
                let function = Rc::new(move |vm: &mut Vm, mut _slot: Address| {
                    $(let $name = next_argument(vm, &mut _slot);)*
                    vm.spawn(|cx| {
                        let task = self(cx, $($name),*);
                        async { task.await.into_result() }
                    })
                });
                Native { types: Types::Exactly(vec![$($type::KIND),*], <Task::Output as Returned>::KIND), function }
            }
        }
    };
}
arities!(A a B b C c D d E e F f G g H h I i J j K k);

/// All natives, by class and then by name.
#[derive(Default)]
pub struct Natives {
    classes: FxHashMap<&'static str, ClassNatives>,
    /// See [`Natives::refuse_rest_of`].
    refused_modules: Vec<&'static str>,
    /// Binds the native methods of classes that are not the library's.
    foreign: Option<Box<dyn Fn(MethodId) -> NativeFunction>>,
    /// Those of [plug-ins](crate::PlugIns::natives), for the classes that are not the library's.
    pub(crate) plugged_in: Option<Box<Natives>>,
    /// Those of the methods that have been called. The `y` of a method's entry instruction is an index here.
    pub(crate) bound: Rows<NativeId, NativeFunction>,
    /// See [`Vm::set_native_prefixes`].
    prefixes: Vec<String>,
    kernels: kernels::Kernels,
}

/// The natives of one class, by name. Calls that register them can be chained.
#[derive(Default)]
pub struct ClassNatives(FxHashMap<String, Native>);

impl Natives {
    /// Where to register the natives of a class, which is named with slashes: `java/lang/System`.
    pub fn class(&mut self, name: &'static str) -> &mut ClassNatives {
        self.classes.entry(name).or_default()
    }

    /// The module's natives that are not registered throw `UnsupportedOperationException`, which a program can
    /// expect, and not `UnsatisfiedLinkError`.
    pub fn refuse_rest_of(&mut self, module: &'static str) {
        self.refused_modules.push(module);
    }

    /// Registers the one task that runs for every native method outside the class library. It gets the method's first
    /// version and its arguments, with the receiver first.
    pub fn foreign<Task>(&mut self, task: impl Fn(Cx, MethodId, Vec<Rooted>) -> Task + Clone + 'static)
    where
        Task: Future<Output = Result<Value>> + Send + 'static,
    {
        self.foreign = Some(Box::new(move |method| {
            let task = task.clone();
            Rc::new(move |vm: &mut Vm, mut slot: Address| {
                let mut arguments = Vec::new();
                for kind in vm[method].argument_kinds() {
                    arguments.push(vm.root(Value::from_slot(vm.memory, slot, kind)));
                    slot += 4 * u32::from(kind.slots());
                }
                vm.spawn(|cx| task(cx, method, arguments))
            })
        }));
    }

    /// Whether there is a native under this name, with the descriptor or without. Its types are not checked.
    pub fn is_registered(&self, class: &str, name: &str, descriptor: &str) -> bool {
        self.find(class, name, descriptor).is_some()
    }

    /// Whether the native is registered with Rust types that fit the descriptor.
    pub fn fits(&self, class: &str, name: &str, descriptor: &str, is_static: bool) -> bool {
        self.find(class, name, descriptor).is_some_and(|native| match &native.types {
            Types::Exactly(parameters, result) => {
                let receiver = (!is_static).then_some(Kind::Reference);
                let declared = receiver.into_iter().chain(descriptor::parameters(descriptor).map(Kind::of));
                declared.eq(parameters.iter().copied()) && *result == descriptor::return_kind(descriptor)
            }
            Types::Void => descriptor::return_kind(descriptor).is_none(),
            Types::Any => true,
        })
    }

    fn find(&self, class: &str, name: &str, descriptor: &str) -> Option<&Native> {
        let natives = &self.classes.get(class)?.0;
        natives.get(&format!("{name}{descriptor}")).or_else(|| natives.get(name))
    }
}

impl ClassNatives {
    /// Registers a native. With a descriptor after the name, it may also replace a method that has bytecode.
    pub fn native<Parameters>(&mut self, name: &str, function: impl IntoNative<Parameters>) -> &mut Self {
        self.0.insert(name.to_owned(), function.into_native());
        self
    }

    /// Registers an `async fn`, which may call Java. It holds objects by [`Handle`], since they may move.
    pub fn task<Parameters>(&mut self, name: &str, function: impl IntoTask<Parameters>) -> &mut Self {
        self.0.insert(name.to_owned(), function.into_task());
        self
    }

    /// Registers a task, and a shortcut with the same parameters for the calls that need no Java.
    pub fn task_with_shortcut<Parameters, Plain>(
        &mut self,
        name: &str,
        task: impl IntoTask<Parameters>,
        shortcut: impl Shortcut<Plain> + 'static,
    ) -> &mut Self {
        let Native { types, function: task } = task.into_task();
        let function =
            Rc::new(move |vm: &mut Vm, arguments: Address| match shortcut.attempt(vm, arguments) {
                Some(result) => result.map_or_else(|throw| vm.native_threw(throw), Control::Return),
                None => task(vm, arguments),
            });
        self.0.insert(name.to_owned(), Native { types, function });
        self
    }

    /// Registers a native that gets its arguments as values, and so must check them itself.
    pub fn untyped(&mut self, name: &str, function: fn(&mut Vm, &[Value]) -> Result<Value>) -> &mut Self {
        let function = Rc::new(move |vm: &mut Vm, mut slot: Address| {
            let Link::Native(record) = Link::below(vm.memory, vm.scheduler.thread().stack.top_address())
            else {
                unreachable!("a native has a frame")
            };
            let mut arguments = [Value::Void; MAX_UNTYPED_ARGUMENTS];
            let mut count = 0;
            let method = vm.method_at(record);
            for kind in vm[method].argument_kinds() {
                arguments[count] = Value::from_slot(vm.memory, slot, kind);
                slot += 4 * u32::from(kind.slots());
                count += 1;
            }
            match function(vm, &arguments[..count]) {
                Ok(result) if result.kind() == vm[method].result_kind => Control::Return(result),
                Ok(result) => panic!("{} cannot return {result:?}", vm.method_name(method)),
                Err(throw) => vm.native_threw(throw),
            }
        });
        self.0.insert(name.to_owned(), Native { types: Types::Any, function });
        self
    }

    /// Registers a native that gets the address of its arguments, and tells the driver itself how to go on.
    pub(crate) fn controlling(&mut self, name: &str, function: fn(&mut Vm, Address) -> Control) -> &mut Self {
        self.0.insert(name.to_owned(), Native { types: Types::Any, function: Rc::new(function) });
        self
    }

    /// Registers void methods that have no work to do on this VM, such as `initIDs`.
    pub fn nothing(&mut self, names: &[&str]) -> &mut Self {
        for &name in names {
            let function = Rc::new(|_: &mut Vm, _: Address| Control::Return(Value::Void));
            self.0.insert(name.to_owned(), Native { types: Types::Void, function });
        }
        self
    }
}

impl Vm {
    /// An agent wraps a native method by renaming it with a prefix, and adding a method of the old name. These are the
    /// prefixes, in the order in which they are applied.
    pub fn set_native_prefixes(&mut self, prefixes: Vec<String>) {
        self.natives.prefixes = prefixes;
    }

    /// The name under which a native method is implemented: that of its wrapper, if an agent has given it one.
    pub fn native_name(&self, method: MethodId) -> Symbol {
        let method = &self[method];
        let prefixes = self.natives.prefixes.iter().rev();
        let bare = prefixes.fold(&*method.name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        let has_wrapper =
            |&name: &Symbol| self.declared_method(method.class, name, method.descriptor).is_some();
        Symbol::existing(bare).filter(has_wrapper).unwrap_or(method.name)
    }

    /// The native method that an agent has renamed to make room for this one.
    pub fn wrapped_native(&self, wrapper: MethodId) -> Option<MethodId> {
        let wrapper = &self[wrapper];
        self[wrapper.class].methods().find(|&method| {
            self[method].access_flags.is_native()
                && self[method].descriptor == wrapper.descriptor
                && self.native_name(method) == wrapper.name
        })
    }

    /// The Rust function that runs for this method, if one does.
    pub(crate) fn bind_native(&self, id: MethodId) -> Result<Option<NativeFunction>> {
        let method = &self[id];
        let class = &self[method.class];
        let is_native = method.access_flags.is_native();
        let is_library = self.is_library_class(method.class) || self.is_in_runtime_image(class.module);
        let all = self.natives.plugged_in.as_deref().filter(|_| !is_library).unwrap_or(&self.natives);
        let natives =
            all.classes.get(&*class.name).filter(|_| is_library || self.natives.plugged_in.is_some());
        let replaces =
            |natives: &ClassNatives| natives.0.contains_key(&format!("{}{}", method.name, method.descriptor));
        // A replacement that is only faster than the bytecode gives way to an agent's code, as does one that it has wrapped.
        let gives_way = || {
            method.is_rewritten
                && (self.has_library_annotation(id, INTRINSIC_CANDIDATE) || self.wrapped_native(id).is_some())
        };
        if !is_native && (!natives.is_some_and(replaces) || gives_way() || self.does_kernel_give_way(id)) {
            return Ok(None);
        }
        if let Some(bind) = self.natives.foreign.as_ref().filter(|_| !is_library && natives.is_none()) {
            return Ok(Some(bind(self.first_version(id))));
        }
        let unsatisfied = |text| {
            Throw::new(well_known::UNSATISFIED_LINK_ERROR, format!("'{}'{text}", self.method_name(id)))
        };
        let name = self.native_name(id);
        let native = natives.and_then(|_| all.find(&class.name, &name, &method.descriptor));
        let native = native.ok_or_else(|| match self.module_name(class.module) {
            Some(module) if all.refused_modules.contains(&module.as_str()) => {
                let message = format!("Siphon lacks this part of {module}: {}", self.method_name(id));
                Throw::new("java/lang/UnsupportedOperationException", message)
            }
            _ => unsatisfied(""),
        })?;
        if !all.fits(&class.name, &name, &method.descriptor, method.access_flags.is_static()) {
            return Err(unsatisfied(" is implemented with other parameter or result types"));
        }
        Ok(Some(if is_library {
            native.function.clone()
        } else {
            with_checked_result(native.function.clone())
        }))
    }

    /// Whether it is one of the library's, and registered as doing [nothing](ClassNatives::nothing).
    pub(crate) fn is_empty_native(&self, id: MethodId) -> bool {
        let method = &self[id];
        let native = self.natives.find(&self[method.class].name, &method.name, &method.descriptor);
        self.is_library_class(method.class)
            && native.is_some_and(|native| matches!(native.types, Types::Void))
    }

    fn native_threw(&mut self, throw: Throw) -> Control {
        let top = self.scheduler.thread().stack.top_address();
        if let (Thrown::Retry, Link::Native(record)) = (&*throw.0, Link::below(self.memory, top)) {
            self.scheduler.set_top_frame(top, Link::Entry(record));
        }
        self.raise(throw)
    }
}

/// A plug-in's stale reference is stopped here, before Java stores it somewhere.
fn with_checked_result(function: NativeFunction) -> NativeFunction {
    Rc::new(move |vm: &mut Vm, arguments: Address| {
        let control = function(vm, arguments);
        if let Control::Return(Value::Reference(object)) = control {
            vm.check_reference(object);
        }
        control
    })
}
