//! What the [helpers](Helper) do: the ways from compiled code into the runtime.

use siphon_jit::{Helper, ImplicitException, OffHeapAccess, math};
use siphon_layout::{Address, global, status};

use crate::Vm;
use crate::lending::with_lent_vm;
use crate::objects::Raw;
use crate::threads::{Control, Link};
use crate::values::Ref;

/// Code that keeps leaving may never get to poll, so its exits count as the time that they take.
const TICKS_PER_EXIT: u32 = 40;

/// What an [`Engine`](crate::Engine) runs for a module's import of a helper.
///
/// # Panics
/// Unless compiled code is the caller.
#[inline]
pub fn call_helper(helper: Helper, a: u32, b: u32, c: u32, d: u32) -> i64 {
    with_lent_vm(|vm| run_helper(vm, helper, a, b, c, d)).expect("only compiled code may call a helper")
}

#[inline]
fn run_helper(vm: &mut Vm, helper: Helper, a: u32, b: u32, c: u32, d: u32) -> i64 {
    match helper {
        Helper::Interpret => {
            vm.check_caller(a);
            vm.run_for_compiled_caller(a, |vm| vm.enter_from_compiled_code(a, b))
        }
        Helper::Deoptimize => vm.leave_compiled_code(a),
        Helper::Tick => vm.poll_in_compiled_code(Link::from_word(a)).into(),
        Helper::NewException => {
            vm.scheduler.set_top(a);
            vm.new_implicit_exception(ImplicitException::ALL[b as usize], [c, d])
                .map_or(0, |object| object.address().into())
        }
        Helper::Allocate => vm.allocate_for_compiled_code(a, b, &[c as i32]),
        Helper::AllocateMultiArray => {
            let lengths: Vec<i32> = (0..c).map(|index| vm.memory.read(a + 4 * index)).collect();
            vm.allocate_for_compiled_code(a, b, &lengths)
        }
        Helper::IdentityHash => {
            Ref::at(a).to_option().map_or(0, |object| vm.heap.identity_hash(object.address()).into())
        }
        Helper::CanCopyElements => vm.can_copy_elements(a, b, c, d).into(),
        Helper::ArrayClass if a == 0 => 0,
        Helper::ArrayClass => vm[vm.class_at(a)].array_class.map_or(0, |class| vm[class].record.into()),
        Helper::MathFunction => math::FUNCTIONS[c as usize].1(double(a, b)).to_bits() as i64,
        Helper::Power => math::power(double(a, b), double(c, d)).to_bits() as i64,
        Helper::AccessOffHeap => {
            let address = i64::from(b) << 32 | i64::from(a);
            Raw(vm).access(address, c, OffHeapAccess::ALL[d as usize]).into()
        }
        Helper::TryLock => vm.try_lock(Ref::at(a)).into(),
        Helper::Unlock => vm.scheduler.unlock(Ref::at(a)).is_ok().into(),
        Helper::UnlockLatest => vm.scheduler.unlock_latest().is_ok().into(),
        Helper::IsSubtype => vm.cache_subtype(a, b).into(),
        Helper::SelectMethod => vm.classes.cache_selection(a, b).unwrap_or(0).into(),
        Helper::Remainder => (vm.memory.read::<f64>(a) % vm.memory.read::<f64>(a + 8)).to_bits() as i64,
    }
}

fn double(low: u32, high: u32) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

impl Vm {
    /// Says whether the code must leave: the thread unwinds, or the loop has better code.
    fn poll_in_compiled_code(&mut self, link: Link) -> bool {
        let Link::Site(site) = link else { return self.poll(None) };
        let has_better_code = !self.spinning.is_watching() && self.sample_loop(site);
        let place = self.code[site].frames.last().map(|frame| (frame.method, frame.bci));
        self.poll(place) || has_better_code
    }

    /// The compiled frame that ends at `top` gives up. The driver finds it on top, deoptimizes it, and interprets the
    /// rest of its method. That result is the helper's, and so the compiled function's.
    fn leave_compiled_code(&mut self, top: Address) -> i64 {
        self.scheduler.set_top(top);
        let Link::Site(site) = Link::below(self.memory, top) else {
            panic!("compiled code has left without a site")
        };
        self.check_caller(top);
        let is_throwing = self.memory.read::<u32>(global::STATUS) & status::EXCEPTION != 0;
        if self.handle_exit(site, is_throwing) {
            self.charge_ticks(TICKS_PER_EXIT);
        }
        let frame = top - self.code[site].frame_size;
        self.run_for_compiled_caller(frame, |vm| {
            if is_throwing { Control::Throw(vm.take_exception()) } else { Control::Resume }
        })
    }

    /// Runs a nested driver until the frame at `frame` ends, and hands its outcome to the compiled caller.
    #[inline]
    fn run_for_compiled_caller(&mut self, frame: Address, start: impl FnOnce(&mut Vm) -> Control) -> i64 {
        let floor = frame - self.scheduler.thread().stack.base;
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
        self.scheduler.set_top(top);
        self.check_caller(top);
        let class = self.class_at(record);
        let object = match self[class].component() {
            Some(_) => self.allocate_multi_array(class, lengths),
            None => self.allocate_instance(class),
        };
        self.scheduler.count_errand();
        if self.scheduler.must_unwind() {
            // The code cannot leave here, but will at its next poll.
            self.memory.write(global::TICKS, 0);
        }
        object.inspect_err(|_| self.heap.expect_retry()).map_or(0, |object| object.address().into())
    }
}
