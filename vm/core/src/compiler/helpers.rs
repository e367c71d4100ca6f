//! Helpers: the runtime's functions that compiled code imports.
//!
//! All have the type `(i32, i32, i32, i32) -> i64`, and ignore the arguments that they do not need. Those that
//! take `top` need a site, and may move objects. The others never collect, throw or unwind.

use crate::execution::{Control, ImplicitException};
use crate::layout::{global, status};
use crate::stack::Link;
use crate::{Address, Cx, OffHeapAccess, Ref, Vm, math};

macro_rules! helpers {
    ($($(#[$doc:meta])* $helper:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Helper { $($(#[$doc])* $helper,)* }

        impl Helper {
            pub const ALL: &[Helper] = &[$(Helper::$helper),*];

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
    /// `(low, high, index)`: the bits of one of [`math::FUNCTIONS`], of the double with these halves.
    MathFunction "math_function",
    /// `(low, high, low, high)`: likewise for [`math::power`].
    Power "power",
    /// `(class_record)`: the record of the class of arrays of it. Zero if there is none yet, or the record is zero.
    ArrayClass "array_class",
    /// `(low, high, size, access)`: see [`Vm::access_off_heap`]. The address has these halves.
    AccessOffHeap "access_off_heap",
}

impl Helper {
    /// Its index in every emitted module.
    pub fn function_index(self) -> u32 {
        self as u32
    }

    /// What an [`Engine`](super::Engine) runs for the import. It may only be called from within
    /// [`Engine::call`](super::Engine::call).
    #[inline]
    pub fn call(self, a: u32, b: u32, c: u32, d: u32) -> i64 {
        let vm: &mut Vm = &mut Cx::new();
        match self {
            Helper::Interpret => {
                vm.check_caller(a);
                vm.run_for_compiled_caller(a, |vm| vm.enter_from_compiled_code(a, b))
            }
            Helper::Deoptimize => vm.leave_compiled_code(a),
            Helper::Tick => {
                let has_better_code = matches!(Link::from_word(a), Link::Site(site) if vm.sample_loop(site));
                (vm.tick() || has_better_code).into()
            }
            Helper::NewException => {
                vm.set_top(a);
                vm.new_implicit_exception(ImplicitException::ALL[b as usize], [c, d])
                    .map_or(0, |object| object.address().into())
            }
            Helper::Allocate => vm.allocate_for_compiled_code(a, b, &[c as i32]),
            Helper::AllocateMultiArray => {
                let lengths: Vec<i32> = (0..c).map(|index| vm.memory.read(a + 4 * index)).collect();
                vm.allocate_for_compiled_code(a, b, &lengths)
            }
            Helper::IdentityHash => {
                Ref::at(a).to_option().map_or(0, |object| vm.identity_hash(object).into())
            }
            Helper::CanCopyElements => vm.can_copy_elements(a, b, c, d).into(),
            Helper::ArrayClass if a == 0 => 0,
            Helper::ArrayClass => vm[vm.class_at(a)].array_class.map_or(0, |class| vm[class].record.into()),
            Helper::MathFunction => math::FUNCTIONS[c as usize].1(double(a, b)).to_bits() as i64,
            Helper::Power => math::power(double(a, b), double(c, d)).to_bits() as i64,
            Helper::AccessOffHeap => {
                let address = i64::from(b) << 32 | i64::from(a);
                vm.access_off_heap(address, c, OffHeapAccess::ALL[d as usize]).into()
            }
            Helper::TryLock => vm.try_lock(Ref::at(a)).into(),
            Helper::Unlock => vm.unlock(Ref::at(a)).is_ok().into(),
            Helper::UnlockLatest => vm.unlock_latest().is_ok().into(),
            Helper::IsSubtype => vm.cache_subtype(a, b).into(),
            Helper::SelectMethod => vm.cache_selection(a, b).unwrap_or(0).into(),
            Helper::Remainder => (vm.memory.read::<f64>(a) % vm.memory.read::<f64>(a + 8)).to_bits() as i64,
        }
    }
}

fn double(low: u32, high: u32) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

impl Vm {
    /// Runs a nested driver until the frame at `frame` ends, and hands its outcome to the compiled caller.
    #[inline]
    pub(super) fn run_for_compiled_caller(
        &mut self,
        frame: Address,
        start: impl FnOnce(&mut Vm) -> Control,
    ) -> i64 {
        let floor = frame - self.thread().stack.base;
        let control = start(self);
        match self.drive(floor, control) {
            Control::Return(value) => return value.bits(),
            Control::Throw(exception) => {
                self.memory.write(global::EXCEPTION, exception);
                self.memory.write(global::STATUS, status::EXCEPTION);
            }
            Control::Resume | Control::Unwound => {}
        }
        0
    }

    fn allocate_for_compiled_code(&mut self, top: Address, record: Address, lengths: &[i32]) -> i64 {
        self.set_top(top);
        self.check_caller(top);
        let class = self.class_at(record);
        let object = match self[class].component() {
            Some(_) => self.allocate_multi_array(class, lengths),
            None => self.allocate_instance(class),
        };
        self.count_errand();
        if self.scheduler.must_unwind {
            // The code cannot leave here, but will at its next poll.
            self.memory.write(global::TICKS, 0);
        }
        object.inspect_err(|_| self.heap.expect_retry()).map_or(0, |object| object.address().into())
    }
}
