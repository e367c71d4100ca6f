//! The one list of what a tier may ask, after JVMCI's `CompilerToVM`, and of what it may tell.
//!
//! Invariant: asking runs no Java, and never collects. `None` means that the instruction cannot be linked without
//! running Java, or that linking it throws. Either way it is the interpreter's to do.

use siphon_classfile::Liveness;
use std::sync::Arc;

use siphon_classfile::BasicType;
use siphon_layout::Address;

use crate::{
    Advice, Assumed, Assumption, Body, BoxCache, CallSite, ClassId, ClassInfo, Constant, Declined, FieldId,
    FieldSite, FlagValue, ImplicitException, InlinedCall, MemberOffsets, MethodId, MethodInfo, NodeOrigin,
    Profile, ReceiverSamples, Remark, Signature, Site, SourceMark, Speculation, Symbol,
};

/// A tier's view of the VM during one compilation. It has the methods of [`Questions`] and [`Output`], and neither
/// trait needs importing.
pub type CompilerInterface<'a> = dyn Output + 'a;

/// What a tier may ask of the VM.
pub trait Questions {
    // Flags.

    /// The value of a `-XX:` flag, such as `CheckTiers`.
    fn flag(&self, name: &str) -> Option<FlagValue>;

    /// The names that `-XX:DisableIntrinsic` gives.
    fn disabled_intrinsics(&self) -> &[String];

    // Methods.

    /// What the method's declaration says, and where its record is.
    fn method(&self, method: MethodId) -> MethodInfo;

    /// Such as `java.lang.String::length`.
    fn method_name(&self, method: MethodId) -> String;

    /// Whether it only calls for others, as reflection and method handles do, and so is nobody's caller.
    fn only_forwards(&self, method: MethodId) -> bool;

    /// The bytecode, with subroutines inlined, and its frame types. A method that is being compiled has one.
    fn body(&mut self, method: MethodId) -> Option<Arc<Body>>;

    /// The bytecode, unless a native runs in its place, or its locking is not structured.
    fn inlinable_body(&mut self, method: MethodId) -> Option<Arc<Body>>;

    /// The line of source, if the class file says.
    fn line_number(&mut self, method: MethodId, bci: u16) -> Option<u16>;

    /// Whether the interpreter has run the method's bytecode. If so, no native takes its place.
    fn has_run(&self, method: MethodId) -> bool;

    /// Whether an agent has changed the method's code. Whoever replaces a call without reading the callee's body must
    /// ask this. Either makes the code depend on the callee's class not being redefined.
    fn is_rewritten(&self, method: MethodId) -> bool;

    /// Whether code that leaves at this instruction must give the state right before it. Otherwise any earlier state
    /// will do, if nothing has had an effect since.
    fn needs_exact_state(&self, method: MethodId, bci: u16) -> bool;

    /// The locals that a site of a method with bytecode must keep. Once a run has breakpoints, that is all in scope.
    fn liveness(&mut self, method: MethodId) -> Liveness;

    /// Whether the code must leave before this instruction, for [`Reason::Breakpoint`](crate::Reason::Breakpoint). A
    /// tier that never asks gets no method that has one.
    fn has_breakpoint(&self, method: MethodId, bci: u16) -> bool;

    // Classes and fields.

    /// What is known of the class now. It may be initialized later.
    fn class(&self, id: ClassId) -> ClassInfo;

    /// Such as `Main$Point`, without its package.
    fn short_class_name(&self, class: ClassId) -> String;

    /// The inverse of [`ClassInfo::record`]. The address must be that of a class record.
    fn class_with_record(&self, record: Address) -> ClassId;

    /// The primitive class, or `Object` for a reference.
    fn class_for(&self, basic_type: BasicType) -> ClassId;

    /// The class of arrays of this type, which is made if need be. Check [`ClassInfo::can_be_component`] first.
    fn array_class(&mut self, component: ClassId) -> ClassId;

    /// Whether an instance of `class` can be cast to `supertype`. Each class is a subtype of itself.
    fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool;

    /// The method that calling `resolved` on an instance of exactly this class runs, unless the call throws.
    fn select(&mut self, class: ClassId, resolved: MethodId) -> Option<MethodId>;

    /// The class that a name, such as `java/lang/String` or `[I`, means in `from`, if its loader has given one.
    fn loaded_class(&mut self, from: ClassId, name: &str) -> Option<ClassId>;

    /// Likewise, but it loads the class if that runs no Java, which is so for the boot loader.
    fn load_class(&mut self, from: ClassId, name: &str) -> Option<ClassId>;

    /// The class of which a reference with this descriptor is sure to be an instance. The verifier does not check
    /// interfaces, so they give `None`.
    fn trusted_class(&mut self, from: ClassId, descriptor: &str) -> Option<ClassId>;

    /// The exception's class, if [`Helper::NewException`](super::Helper::NewException) can make one.
    fn exception_class(&mut self, exception: ImplicitException) -> Option<ClassId>;

    /// A field that a class declares.
    fn field_named(&self, class: ClassId, name: &str) -> Option<FieldId>;

    /// The instance field that an object of this class has at an offset, as `Unsafe` names one.
    fn field_with_offset(&self, class: ClassId, offset: u32) -> Option<FieldId>;

    /// Whether it is a final field that not even reflection may change.
    fn is_trusted_final(&self, field: FieldId) -> bool;

    /// Without its class's, such as `value`.
    fn field_name(&self, field: FieldId) -> Symbol;

    /// From the start of the object; for a static field, its address.
    fn field_offset(&self, field: FieldId) -> u32;

    /// Its type (JVMS 4.3.2), such as `[B`.
    fn field_descriptor(&self, field: FieldId) -> Symbol;

    /// What it takes to call a method handle that is not a constant.
    fn member_offsets(&self) -> MemberOffsets;

    /// The offset of the int in a `java.lang.Class` that holds its class record.
    fn mirror_record_offset(&self) -> u32;

    /// The offset of `Reference.referent`.
    fn referent_offset(&self) -> u32;

    // Linking an instruction.

    /// The class at an index of the method's constant pool, for a cast or an array.
    fn class_at(&mut self, method: MethodId, index: u16) -> Option<ClassId>;

    /// Likewise, but only if the entry has been resolved already. This changes nothing.
    fn resolved_class_at(&self, method: MethodId, index: u16) -> Option<ClassId>;

    /// Like [`class_at`](Self::class_at), for a handler.
    fn caught_class_at(&mut self, method: MethodId, index: u16) -> Option<ClassId>;

    /// The class for `new`, if allocating is all that it takes.
    fn instantiable_class_at(&mut self, method: MethodId, index: u16) -> Option<ClassId>;

    /// What `ldc` loads from an index of the method's constant pool.
    fn constant_at(&mut self, method: MethodId, index: u16) -> Option<Constant>;

    /// The field that the instruction at `bci` reads or writes.
    fn field_at(&mut self, method: MethodId, bci: u16) -> Option<FieldSite>;

    /// What the instruction at `bci` calls.
    fn call_at(&mut self, method: MethodId, bci: u16) -> Option<CallSite>;

    // Linking that may have to run Java.

    /// The class that a name means in `from`, whose loader is asked if need be. `None` if the loader has none.
    ///
    /// An error means that the answer is not there yet. A tier that gives it as its own is asked again when it is.
    fn resolve_class(&mut self, from: ClassId, name: &str) -> Result<Option<ClassId>, Declined>;

    /// Likewise resolves what the instruction at `bci` names. Afterwards [`class_at`](Self::class_at) and its kin
    /// have an answer, unless the instruction throws. No class that it names is initialized.
    fn resolve_operand(&mut self, method: MethodId, bci: u16) -> Result<(), Declined>;

    // Constant objects. Objects move, so a tier knows one by a root that holds it.

    /// The same constant, in a form that is equal to another exactly if the values are. Null is a primitive zero.
    fn canonical(&mut self, constant: Constant) -> Constant;

    /// The value of a static field, or of a field of the object in a root, if it will never change. The target of
    /// a call site counts as such, and the VM invalidates the code when that is set.
    fn constant_field(&mut self, holder: Option<Address>, id: FieldId) -> Option<Constant>;

    /// An element of a constant array, if it will never change.
    fn stable_element(&mut self, root: Address, index: u32) -> Option<Constant>;

    /// The box that a cache has for a value.
    fn cached_box(&mut self, cache: BoxCache, value: i64) -> Option<Constant>;

    /// Whether the cache has a box for each value in its range, which holds that value in the field `value`.
    fn is_intact(&self, cache: BoxCache, value: FieldId) -> bool;

    /// The address of the object in a constant's root, if that is in the boot image and so never moves.
    fn fixed_address(&self, root: Address) -> Option<Address>;

    /// The length of the array in this root.
    fn constant_length(&self, array: Address) -> i32;

    /// The exact class of the object in this root, which must not be null.
    fn class_of_constant(&self, root: Address) -> ClassId;

    /// The class that a constant stands for, if it is a `java.lang.Class`.
    fn class_of_mirror(&self, root: Address) -> Option<ClassId>;

    /// What `invokeBasic` on a constant method handle runs. Its form may be replaced, but only by an equal one.
    fn method_handle_target(&self, handle: Address) -> MethodId;

    /// The method of a constant `MemberName`.
    fn member_target(&self, member: Address) -> MethodId;

    // What to bet on.

    /// What the interpreter has seen of a method. It is empty if the method has never run.
    fn profile(&self, method: MethodId) -> Profile;

    /// What compiled code has seen of a call. `calls` has the method and the bci of each inlined call that leads to it,
    /// outermost first, and then its own.
    fn sampled_receivers(&mut self, calls: &[(MethodId, u16)]) -> ReceiverSamples;

    /// In ascending order, instructions that the interpreter is known never to have reached. A tier may treat them
    /// as unlinked. There are none if that has gone wrong too often, or if nothing has had time to run.
    fn untried_instructions(&self, method: MethodId) -> Vec<u16>;

    /// What a constant array of ints holds at present. The library keeps its profiles of method handles in those.
    fn library_counts(&self, array: Address) -> Option<Vec<i32>>;

    /// False if this bet has been lost here.
    fn may_speculate(&self, method: MethodId, bci: u16, speculation: Speculation) -> bool;

    /// The one method that calling `resolved` on an instance of `class` can run.
    fn unique_concrete_method(&mut self, class: ClassId, resolved: MethodId) -> Option<Assumed<MethodId>>;

    /// The one class that implements an interface, apart from its subclasses.
    fn implementor(&self, interface: ClassId) -> Option<Assumed<ClassId>>;

    /// The classes that an instance of this type can have at present, unless there are more than `limit`.
    fn concrete_subclasses(&self, class: ClassId, limit: usize) -> Option<Vec<ClassId>>;

    // Whether to inline.

    /// What `-XX:CompileCommand` says, or else the library's annotations. A method with a probe is never inlined.
    fn inlining_advice(&self, method: MethodId) -> Advice;

    /// Whether it is the user who wants the method inlined, and not just the library.
    fn is_told_to_inline(&self, method: MethodId) -> bool;

    /// The bytes of Wasm that the tier now at work has made of a method, or zero.
    fn compiled_size(&self, method: MethodId) -> usize;
}

/// What a tier tells the VM of the code that it is making.
pub trait Output: Questions {
    // What the code needs.

    /// Records a site, and gives the word that stands for it on the stack.
    fn add_site(&mut self, site: Site) -> u32;

    /// The type index with which to `call_indirect` the [`ENTRY`](siphon_layout::method::ENTRY) of a method.
    fn call_type(&mut self, signature: &Signature) -> u32;

    /// The table index of a function that interprets any method of this signature, compiled or not.
    fn interpreter_entry(&mut self, signature: &Signature) -> u32;

    /// The index that the function being compiled will have, with which it can `call` itself.
    fn own_function_index(&self) -> u32;

    /// Has the code invalidated when the assumption is broken. `assume` calls this.
    fn depend_on(&mut self, assumption: Assumption);

    // Finding mistakes.

    /// Says which instruction the tier is at, in case it panics.
    fn note_position(&self, method: MethodId, bci: u16);

    /// Likewise. Under `-XX:+CheckTiers` it gives a word that the instruction's code should store in
    /// [`MARK`](siphon_layout::global::MARK), in case that traps.
    fn mark(&self, method: MethodId, bci: u16) -> Option<u32>;

    /// The answer of a tier that finds its own work invalid. With `-XX:+CheckTiers` the VM stops.
    fn mistake(&self, reason: String) -> Declined;

    // For those who watch.

    /// Tells the listeners why the call at `bci` was inlined, or why not.
    fn report_inlining(
        &mut self,
        caller: MethodId,
        bci: u16,
        target: MethodId,
        decision: Result<&'static str, &'static str>,
    );

    /// Tells the listeners how an intrinsic replaced the call at `bci`, or why it did not.
    fn report_intrinsic(
        &mut self,
        caller: MethodId,
        bci: u16,
        target: MethodId,
        decision: Result<&'static str, &'static str>,
    );

    /// Whether anyone will read [`report_graph`](Self::report_graph) and [`report_nodes`](Self::report_nodes).
    fn wants_graphs(&self) -> bool;

    /// Whether they want a graph of this size after each pass, and not just at the end.
    fn wants_each_pass(&self, node_count: usize) -> bool;

    /// Tells the listeners what the graph is like after a pass. The text is only worth its cost if someone
    /// [wants](Self::wants_graphs) it.
    fn report_graph(&mut self, pass: &'static str, text: String);

    /// Whether anyone will read [`report_remarks`](Self::report_remarks).
    fn wants_remarks(&self) -> bool;

    /// Tells the listeners which allocations and checks the code does without, and why the others stay.
    fn report_remarks(&mut self, remarks: Vec<Remark>);

    /// Tells the listeners which instruction each node of the graph comes from. It replaces any earlier list.
    fn report_nodes(&mut self, nodes: Vec<NodeOrigin>);

    /// Tells the listeners which code was made for each inlined call. It is wanted when graphs are.
    fn report_inlined_calls(&mut self, calls: Vec<InlinedCall>);

    /// The marks are in ascending order. Of several with one offset, the last counts.
    fn report_source_map(&mut self, marks: Vec<SourceMark>);
}
