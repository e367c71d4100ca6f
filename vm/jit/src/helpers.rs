//! Helpers: the runtime's functions that compiled code imports.
//!
//! All have the type `(i32, i32, i32, i32) -> i64`, and ignore the arguments that they do not need. Those that
//! take `top` need a site, and may move objects. The others never collect, throw or unwind.

macro_rules! helpers {
    ($($(#[$doc:meta])* $helper:ident $name:literal,)*) => {
        /// A function of the runtime, which compiled code can call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Helper { $($(#[$doc])* $helper,)* }

        impl Helper {
            /// By function index.
            pub const ALL: &[Helper] = &[$(Helper::$helper),*];

            /// The name by which a module imports it.
            pub fn name(self) -> &'static str {
                match self { $(Helper::$helper => $name,)* }
            }
        }
    };
}

helpers! {
    /// `(frame, method_record)`: runs a method whose arguments are in its frame. Adapters call it.
    Interpret "interpret",
    /// `(top)`: runs the rest of the method in the interpreter, and gives the bits of its result. If the status
    /// has `EXCEPTION`, that is thrown at the site. Return at once afterwards, whatever the status.
    Deoptimize "deoptimize",
    /// `(site)`: winds the tick counter up again. Nonzero if the code must leave at that site, because the thread
    /// yields or the loop there has better code. The site may be zero.
    Tick "tick",
    /// `(top, class_record, length)`: a new instance or array, or zero if the instruction throws.
    Allocate "allocate",
    /// `(top, class_record, dimensions)`: likewise for `multianewarray`, whose lengths are stored from `top` on.
    AllocateMultiArray "allocate_multi_array",
    /// `(object)`: locks it, or gives zero if another thread has.
    TryLock "try_lock",
    /// `(object)`: unlocks it, or gives zero if this thread has not locked it.
    Unlock "unlock",
    /// `()`: releases the latest lock, as a synchronized method does when it ends.
    UnlockLatest "unlock_latest",
    /// `(class_record, supertype_record)`: gives 1 or 0, and fills the dispatch cache.
    IsSubtype "is_subtype",
    /// `(class_record, method_record)`: the record of the selected method, or zero if the call throws. Fills
    /// the dispatch cache.
    SelectMethod "select_method",
    /// `(address)`: the bits of `drem` of the two doubles there. For floats, widening and narrowing is exact.
    Remainder "remainder",
    /// `(top, exception, first, second)`: a new [`ImplicitException`] with these details. It reads only the methods
    /// and bcis of the site, and moves nothing.
    NewException "new_exception",
    /// `(object)`: its identity hash, which it gets now if it has none. That of null is zero.
    IdentityHash "identity_hash",
    /// `(source_record, destination_record, address, count)`: whether both are classes of arrays of references,
    /// and these elements of the one may be stored in the other.
    CanCopyElements "can_copy_elements",
    /// `(low, high, index)`: the bits of one of [`FUNCTIONS`](crate::math::FUNCTIONS), of the double with these halves.
    MathFunction "math_function",
    /// `(low, high, low, high)`: likewise for [`power`](crate::math::power).
    Power "power",
    /// `(class_record)`: the record of the class of arrays of it. Zero if there is none yet, or the record is zero.
    ArrayClass "array_class",
    /// `(low, high, size, access)`: makes an [`OffHeapAccess`] at the address with these halves, and gives the
    /// address of a copy of the old value. Making the same access there gives the right result.
    AccessOffHeap "access_off_heap",
}

impl Helper {
    /// Its index in every emitted module.
    pub fn function_index(self) -> u32 {
        self as u32
    }
}

/// What [`Helper::NewException`] makes. The comments say what the two details are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImplicitException {
    /// None.
    NullPointer,
    /// None.
    DivisionByZero,
    /// The index, and the array's length.
    IndexOutOfBounds,
    /// The object, and the record of the class that it is not an instance of.
    ClassCast,
}

impl ImplicitException {
    /// By the number that the helper is given.
    pub const ALL: [ImplicitException; 4] =
        [Self::NullPointer, Self::DivisionByZero, Self::IndexOutOfBounds, Self::ClassCast];
}

/// What [`Helper::AccessOffHeap`] does, atomically. Its values are at `global::OPERANDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffHeapAccess {
    /// Reads.
    Load,
    /// Writes the first value.
    Store,
    /// Likewise, and gives what was there.
    Exchange,
    /// Adds the first value, and gives what was there.
    Add,
    /// Writes the second value if the first is there, and gives what was there.
    CompareAndExchange,
}

impl OffHeapAccess {
    /// By the number that the helper is given.
    pub const ALL: [OffHeapAccess; 5] =
        [Self::Load, Self::Store, Self::Exchange, Self::Add, Self::CompareAndExchange];
}
