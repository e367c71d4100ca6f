package siphon.jit;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/// What a plug-in may ask of the VM, after JVMCI's `CompilerToVM`. Asking runs none of the program's code.
///
/// Where an answer is empty, the instruction cannot be linked without running Java, or linking it throws. Either way a tier
/// leaves it to the interpreter, with [Reason#UNLINKED].
public sealed class Questions permits CompilerInterface {
    Questions() {}

    // Flags.

    /// The value of a `-XX:` flag as text, such as `true` for `CheckTiers`. A list has commas.
    public native Optional<String> flag(String name);

    /// The names that `-XX:DisableIntrinsic` gives.
    public native List<String> disabledIntrinsics();

    // Methods.

    /// What the method's declaration says, and where its record is.
    public native MethodInfo method(MethodId method);

    /// Such as `java.lang.String::length`.
    public native String methodName(MethodId method);

    /// A method that a class declares.
    public native Optional<MethodId> methodNamed(ClassId holder, String name, String descriptor);

    /// Whether the method is the JDK's, and not the program's.
    public native boolean isLibraryMethod(MethodId method);

    /// The bytecode and its frame types. A method that is being compiled has some.
    public native Optional<Body> body(MethodId method);

    /// The bytecode, unless a native runs in its place, or its locking is not structured.
    public native Optional<Body> inlinableBody(MethodId method);

    /// The line of source, if the class file says.
    public native OptionalInt lineNumber(MethodId method, int bci);

    /// Whether the interpreter has run the method's bytecode. If so, no native takes its place.
    public native boolean hasRun(MethodId method);

    /// Whether an agent has changed the method's code. Whoever replaces a call without reading the callee's body must ask
    /// this. Either makes the code depend on the callee's class not being redefined.
    public native boolean isRewritten(MethodId method);

    /// Whether code that leaves at this instruction must give the state right before it. Otherwise any earlier state will
    /// do, if nothing has had an effect since.
    public native boolean needsExactState(MethodId method, int bci);

    /// Whether the code must leave before this instruction, for [Reason#BREAKPOINT]. If a tier never asks, its code for a
    /// method that has one is not used.
    public native boolean hasBreakpoint(MethodId method, int bci);

    // Classes and fields.

    /// What is known of the class now. It may be initialized later.
    public native ClassInfo class_(ClassId type);

    /// What the VM calls a class that the plug-in has at hand.
    public native ClassId classId(Class<?> type);

    /// The inverse of [#classId].
    public native Class<?> mirror(ClassId type);

    /// Such as `Main$Point`, without its package.
    public native String shortClassName(ClassId type);

    /// The inverse of [ClassInfo#record].
    public native ClassId classWithRecord(int record);

    /// The primitive class, or `Object` for a reference.
    public native ClassId classFor(BasicType basicType);

    /// The class of arrays of this type, which is made if need be. Check [ClassInfo#canBeComponent] first.
    public native ClassId arrayClass(ClassId component);

    /// Whether an instance of `type` can be cast to `supertype`. Each class is a subtype of itself.
    public native boolean isSubtype(ClassId type, ClassId supertype);

    /// The method that calling `resolved` on an instance of exactly this class runs, unless the call throws.
    public native Optional<MethodId> select(ClassId type, MethodId resolved);

    /// The class that a name, such as `java/lang/String` or `[I`, means in `from`, if its loader has given one.
    public native Optional<ClassId> loadedClass(ClassId from, String name);

    /// Likewise, but it loads the class if that runs no Java, which is so for the boot loader.
    public native Optional<ClassId> loadClass(ClassId from, String name);

    /// The class of which a reference with this descriptor is sure to be an instance. The verifier does not check
    /// interfaces, so they give none.
    public native Optional<ClassId> trustedClass(ClassId from, String descriptor);

    /// The exception's class, if [FrameProtocol#newException] can make one.
    public native Optional<ClassId> exceptionClass(ImplicitException exception);

    /// A field that a class declares.
    public native Optional<FieldId> fieldNamed(ClassId holder, String name);

    /// Without its class's, such as `value`.
    public native String fieldName(FieldId field);

    /// From the start of the object; for a static field, its address.
    public native int fieldOffset(FieldId field);

    /// The instance field that an object of this class has at an offset, as `Unsafe` names one.
    public native Optional<FieldId> fieldWithOffset(ClassId type, int offset);

    /// Whether it is a final field that not even reflection may change.
    public native boolean isTrustedFinal(FieldId field);

    /// Whether a method only calls for others, as reflection and method handles do, and so is nobody's caller.
    public native boolean onlyForwards(MethodId method);

    /// Its type (JVMS 4.3.2), such as `[B`.
    public native String fieldDescriptor(FieldId field);

    /// Its modifiers, such as `volatile`.
    public native AccessFlags fieldAccessFlags(FieldId field);

    /// What it takes to call a method handle that is not a constant.
    public native MemberOffsets memberOffsets();

    /// The offset of the int in a `java.lang.Class` that holds its class record.
    public native int mirrorRecordOffset();

    /// The offset of `Reference.referent`.
    public native int referentOffset();

    // Locks.

    /// The objects that the current thread has locked, in any of its frames, oldest first. A [Probe] runs on the thread that
    /// it watches, so any locks of its own are among them.
    public native List<Object> lockedObjects();

    // Linking an instruction.

    /// The class at an index of the method's constant pool, for a cast or an array.
    public native Optional<ClassId> classAt(MethodId method, int index);

    /// Likewise, but only if the entry has been resolved already. This changes nothing.
    public native Optional<ClassId> resolvedClassAt(MethodId method, int index);

    /// Like [#classAt], for a handler.
    public native Optional<ClassId> caughtClassAt(MethodId method, int index);

    /// The class for `new`, if allocating is all that it takes.
    public native Optional<ClassId> instantiableClassAt(MethodId method, int index);

    /// What `ldc` loads from an index of the method's constant pool.
    public native Optional<Constant> constantAt(MethodId method, int index);

    /// The field that the instruction at `bci` reads or writes.
    public native Optional<FieldSite> fieldAt(MethodId method, int bci);

    /// What the instruction at `bci` calls.
    public native Optional<CallSite> callAt(MethodId method, int bci);

    // Constant objects.

    /// The same constant, in a form that is equal to another exactly if the values are. Null is a primitive zero.
    public native Constant canonical(Constant constant);

    /// The value of a static field, or of a field of the object in the root `holder`, if it will never change.
    /// The target of a call site counts as such, and the VM invalidates the code when that is set.
    public native Optional<Constant> constantField(OptionalInt holder, FieldId field);

    /// An element of a constant array, if it will never change.
    public native Optional<Constant> stableElement(int root, int index);

    /// What `valueOf` gives for a primitive type, unless its classes are not initialized yet.
    public native Optional<BoxLayout> boxLayout(BasicType basicType);

    /// The box that a cache has for a value.
    public native Optional<Constant> cachedBox(BoxCache cache, long value);

    /// Whether the cache has a box for each value in its range, which holds that value in the given field.
    public native boolean isIntact(BoxCache cache, FieldId value);

    /// The address of the object in a root, if that is in the boot image and so never moves.
    public native OptionalInt fixedAddress(int root);

    /// The length of the array in this root.
    public native int constantLength(int root);

    /// The exact class of the object in this root, which must not be null.
    public native ClassId classOfConstant(int root);

    /// The class that a constant stands for, if it is a `java.lang.Class`.
    public native Optional<ClassId> classOfMirror(int root);

    /// What `invokeBasic` on the method handle in this root runs.
    public native MethodId methodHandleTarget(int root);

    /// The method of the `MemberName` in this root.
    public native MethodId memberTarget(int root);

    // What to bet on.

    /// What the interpreter has seen of a method. It is empty if the method has never run.
    public native Profile profile(MethodId method);

    /// What compiled code has seen of a call. `calls` has each inlined call that leads to it, outermost first, and then
    /// the call itself.
    public native ReceiverSamples sampledReceivers(List<Position> calls);

    /// In ascending order, instructions that the interpreter is known never to have reached. A tier may treat them as
    /// unlinked. There are none if that has gone wrong too often, or if nothing has had time to run.
    public native List<Integer> untriedInstructions(MethodId method);

    /// False if this bet has been lost here.
    public native boolean maySpeculate(MethodId method, int bci, Speculation speculation);

    /// The one method that calling `resolved` on an instance of `type` can run.
    public native Optional<Assumed<MethodId>> uniqueConcreteMethod(ClassId type, MethodId resolved);

    /// The one class that implements an interface, apart from its subclasses.
    public native Optional<Assumed<ClassId>> implementor(ClassId type);

    /// The classes that an instance of this type can have at present, unless there are more than `limit`.
    public native Optional<List<ClassId>> concreteSubclasses(ClassId type, int limit);

    // Whether to inline.

    /// What `-XX:CompileCommand` says, or else the library's annotations. A method with a probe is never inlined.
    public native Advice inliningAdvice(MethodId method);

    /// Whether it is the user who wants the method inlined, and not just the library.
    public native boolean isToldToInline(MethodId method);

    /// The bytes of Wasm that the tier now at work has made of a method, or zero.
    public native int compiledSize(MethodId method);
}
