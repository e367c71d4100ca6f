//! The fast loop: runs instructions for as long as they need nothing but linear memory.
//!
//! Calls between interpreted methods stay inside the loop, and never recurse on the host's stack. The loop knows
//! no reasons: a null, a full nursery and a cache miss all just stop it, with `?`.

use siphon_layout::{Address, Memory, Plain, array, class, dispatch_cache, global, object};

use super::instruction::SCATTERED_ARGUMENTS;
use super::operations::with_table;
use super::pointer::Pointer;
use super::{CALL_SIZE, Fp, Op, Pc, SIZE};
use crate::threads::Link;
use crate::values::{FieldType, Ref};

/// In place of the second class of receiver, once a call has seen more than two.
pub(super) const MANY_RECEIVERS: u32 = 1;

/// Gives the frame and the instruction at which it stopped. It never returns from the frame at `floor`.
#[inline(never)]
pub(crate) fn run(memory: Memory, frame: Address, pc: Address, floor: Address) -> (Address, Address) {
    let mut machine = Machine { memory, fp: Fp::at(memory, frame), pc: Pc::at(memory, pc), floor };
    machine.run::<false>();
    (machine.fp.0.address_in(memory), machine.pc.0.address_in(memory))
}

/// Likewise for just one instruction. It also says whether that has run.
#[inline(never)]
pub(crate) fn run_one(
    memory: Memory,
    frame: Address,
    pc: Address,
    floor: Address,
) -> (Address, Address, bool) {
    let mut machine = Machine { memory, fp: Fp::at(memory, frame), pc: Pc::at(memory, pc), floor };
    let has_run = machine.run::<true>().is_some();
    (machine.fp.0.address_in(memory), machine.pc.0.address_in(memory), has_run)
}

struct Machine {
    memory: Memory,
    fp: Fp,
    pc: Pc,
    floor: Address,
}

#[inline(always)]
fn require(condition: bool) -> Option<()> {
    if !condition {
        std::hint::cold_path();
        return None;
    }
    Some(())
}

impl Machine {
    #[inline(always)]
    fn run<const ONCE: bool>(&mut self) -> Option<()> {
        let memory = self.memory;
        let mut op = self.pc.op();
        loop {
            let fp = self.fp;
            let pc = self.pc;
            // Does something that gives `()`, and goes on with the next instruction.
            macro_rules! then_next {
                ($effect:expr) => {{
                    $effect;
                    pc.next()
                }};
            }
            self.pc = with_table!(
                fp,
                pc,
                match op {
                    Op::Move32 => then_next!(fp.set(pc.a(), fp.get::<u32>(pc.b()))),
                    Op::Move64 => then_next!(fp.set(pc.a(), fp.get::<u64>(pc.b()))),
                    Op::Constant32 => then_next!(fp.set(pc.a(), pc.x())),
                    Op::Constant64 => then_next!(fp.set(pc.a(), pc.constant::<u64>())),

                    Op::Goto => pc.offset(pc.x()),
                    Op::Loop | Op::Preempt => then_next!(count_down(pc)?),
                    Op::Repeat => {
                        self.pc = pc.offset(pc.x());
                        count_down(self.pc)?;
                        self.pc.next()
                    }
                    Op::TableSwitch => {
                        let index = fp.get::<u32>(pc.a()).wrapping_sub(pc.x());
                        let entry = if index < pc.y() { index + 1 } else { 0 };
                        pc.offset(pc.0.read((SIZE + 4 * entry) as usize))
                    }
                    Op::LookupSwitch => pc.offset(look_up(pc, fp.get(pc.a()))),

                    Op::CallStatic => self.call(pc.x(), None)?,
                    Op::CallDirect => self.object(pc.argument(0)).and_then(|_| self.call(pc.x(), None))?,
                    // ANCHOR: virtual_call
                    Op::CallVirtual => {
                        let receiver = self.receiver_class()?;
                        let method = memory.read(receiver + pc.x());
                        self.call(method, None)?
                    }
                    Op::CallInterface => {
                        let receiver = self.receiver_class()?;
                        let method = self.cached(receiver, pc.x())?;
                        self.call(method, None)?
                    }
                    // ANCHOR_END: virtual_call
                    Op::CallStaticWithAppendix | Op::CallDirectWithAppendix => {
                        require(op == Op::CallStaticWithAppendix || fp.get::<u32>(pc.argument(0)) != 0)?;
                        self.call(pc.x(), Some(memory.read(pc.y())))?
                    }
                    Op::Enter => self.enter()?,
                    Op::EnterMethodHandle => {
                        let form: Address = self.object(0)?.read(pc.b().into());
                        let member: Address = memory.read(form + u32::from(pc.c()));
                        Pc::at(memory, memory.read(member + pc.x()))
                    }
                    Op::EnterMember => {
                        let target = self.object(pc.a() - 1)?.read(pc.x() as usize);
                        require(pc.b() == 0 || fp.get::<u32>(0) != 0)?;
                        let selects = pc.c() != 0;
                        Pc::at(
                            memory,
                            if selects { self.cached(self.class_of(fp.get(0)), target)? } else { target },
                        )
                    }
                    Op::ReturnVoid => self.leave()?.offset(CALL_SIZE),
                    Op::Return32 => self.leave_with(fp.get::<u32>(pc.b()))?,
                    Op::Return64 => self.leave_with(fp.get::<u64>(pc.b()))?,
                    Op::ReturnNarrow => self.leave_with(narrowed_result(fp, pc))?,

                    Op::GetByte => then_next!(fp.set(pc.a(), i32::from(self.field()?.read::<i8>(0)))),
                    Op::GetChar => then_next!(fp.set(pc.a(), i32::from(self.field()?.read::<u16>(0)))),
                    Op::GetShort => then_next!(fp.set(pc.a(), i32::from(self.field()?.read::<i16>(0)))),
                    Op::Get32 => then_next!(fp.set(pc.a(), self.field()?.read::<u32>(0))),
                    Op::Get64 => then_next!(fp.set(pc.a(), self.field()?.read::<u64>(0))),
                    Op::PutBoolean => then_next!(self.field()?.write(0, fp.get::<u8>(pc.c()) & 1)),
                    Op::Put8 => then_next!(self.field()?.write(0, fp.get::<u8>(pc.c()))),
                    Op::Put16 => then_next!(self.field()?.write(0, fp.get::<u16>(pc.c()))),
                    Op::Put32 => then_next!(self.field()?.write(0, fp.get::<u32>(pc.c()))),
                    Op::Put64 => then_next!(self.field()?.write(0, fp.get::<u64>(pc.c()))),
                    Op::PutReference => {
                        then_next!(fp.get::<Ref>(pc.c()).store(memory, self.field()?.address_in(memory)))
                    }

                    Op::GetStaticByte => then_next!(fp.set(pc.a(), i32::from(memory.read::<i8>(pc.x())))),
                    Op::GetStaticChar => then_next!(fp.set(pc.a(), i32::from(memory.read::<u16>(pc.x())))),
                    Op::GetStaticShort => then_next!(fp.set(pc.a(), i32::from(memory.read::<i16>(pc.x())))),
                    Op::GetStatic32 => then_next!(fp.set(pc.a(), memory.read::<u32>(pc.x()))),
                    Op::GetStatic64 => then_next!(fp.set(pc.a(), memory.read::<u64>(pc.x()))),
                    Op::PutStaticBoolean => then_next!(memory.write(pc.x(), fp.get::<u32>(pc.b()) & 1)),
                    Op::PutStatic32 => then_next!(memory.write(pc.x(), fp.get::<u32>(pc.b()))),
                    Op::PutStatic64 => then_next!(memory.write(pc.x(), fp.get::<u64>(pc.b()))),
                    Op::PutStaticReference => then_next!(fp.get::<Ref>(pc.b()).store(memory, pc.x())),

                    Op::LoadByte => then_next!(fp.set(pc.a(), i32::from(self.element(1)?.read::<i8>(0)))),
                    Op::LoadChar => then_next!(fp.set(pc.a(), i32::from(self.element(2)?.read::<u16>(0)))),
                    Op::LoadShort => then_next!(fp.set(pc.a(), i32::from(self.element(2)?.read::<i16>(0)))),
                    Op::Load32 => then_next!(fp.set(pc.a(), self.element(4)?.read::<u32>(0))),
                    Op::Load64 => then_next!(fp.set(pc.a(), self.element(8)?.read::<u64>(0))),
                    Op::StoreByte => {
                        let element = self.element(1)?;
                        let mask = if self.class_of(fp.get(pc.b())) == pc.x() { 1 } else { 0xff };
                        then_next!(element.write(0, fp.get::<u8>(pc.a()) & mask))
                    }
                    Op::Store16 => then_next!(self.element(2)?.write(0, fp.get::<u16>(pc.a()))),
                    Op::Store32 => then_next!(self.element(4)?.write(0, fp.get::<u32>(pc.a()))),
                    Op::Store64 => then_next!(self.element(8)?.write(0, fp.get::<u64>(pc.a()))),
                    Op::StoreReference => {
                        let element = self.element(4)?;
                        let value = fp.get::<Ref>(pc.a());
                        let component = memory.read(self.class_of(fp.get(pc.b())) + class::COMPONENT);
                        require(value.is_null() || self.is_instance(value, component)?)?;
                        then_next!(value.store(memory, element.address_in(memory)))
                    }
                    Op::ArrayLength => {
                        then_next!(fp.set(pc.a(), self.object(pc.b())?.read::<u32>(array::LENGTH as usize)))
                    }

                    Op::New => {
                        then_next!(fp.set(pc.a(), self.allocate(memory.read(pc.x() + class::INSTANCE_SIZE))?))
                    }
                    Op::NewArray => {
                        let length: u32 = fp.get(pc.b());
                        require(length <= array::MAX_INLINE_LENGTH)?;
                        let size =
                            array::ELEMENTS + length * memory.read::<u32>(pc.x() + class::ELEMENT_SIZE);
                        let array = self.allocate(size.next_multiple_of(object::ALIGNMENT))?;
                        memory.write(array + array::LENGTH, length);
                        then_next!(fp.set(pc.a(), array))
                    }
                    Op::CheckCast => {
                        let value: Ref = fp.get(pc.b());
                        require(value.is_null() || self.is_instance(value, pc.x())?)?;
                        then_next!(fp.set(pc.a(), value))
                    }
                    Op::InstanceOf => {
                        let value: Ref = fp.get(pc.b());
                        then_next!(
                            fp.set(pc.a(), i32::from(!value.is_null() && self.is_instance(value, pc.x())?))
                        )
                    }

                    Op::Lock => then_next!(self.lock(fp.get(pc.b()))?),
                    Op::LockClass => then_next!(self.lock(memory.read(pc.x()))?),
                    Op::Unlock => then_next!(self.unlock(Some(fp.get(pc.b())))?),
                    Op::UnlockLatest => then_next!(self.unlock(None)?),

                    Op::Guarded => {
                        require(
                            memory.read::<u32>(pc.y() + class::INITIALIZER)
                                == memory.read::<u32>(global::THREAD_NUMBER),
                        )?;
                        op = pc.deferred();
                        continue;
                    }
                    Op::EnterFirst | Op::EnterCompiled | Op::Link => return None,
                    // Of the natives, only those that do nothing are done here.
                    Op::EnterNative =>
                        require(pc.is_empty_native() != 0).and_then(|()| self.leave())?.offset(CALL_SIZE),
                    Op::NoteLocks | Op::UnlockOwn | Op::CheckLocks => return None,
                    Op::NewFinalizable | Op::NewMultiArray | Op::Throw | Op::Probe => return None,
                }
            );
            if ONCE {
                return Some(());
            }
            op = self.pc.op();
        }
    }

    #[inline(always)]
    fn object(&self, slot: u16) -> Option<Pointer> {
        let address: Address = self.fp.get(slot);
        require(address != 0).map(|()| Pointer::at(self.memory, address))
    }

    #[inline(always)]
    fn class_of(&self, object: Ref) -> Address {
        self.memory.read(object.address() + object::CLASS)
    }

    #[inline(always)]
    fn field(&self) -> Option<Pointer> {
        Some(self.object(self.pc.b())?.offset(self.pc.x() as isize))
    }

    #[inline(always)]
    fn element(&self, size: usize) -> Option<Pointer> {
        let array = self.object(self.pc.b())?;
        let index = self.fp.get::<u32>(self.pc.c());
        require(index < array.read(array::LENGTH as usize))?;
        Some(array.offset((array::ELEMENTS as usize + index as usize * size) as isize))
    }

    #[inline(always)]
    fn cached(&self, class: Address, key: Address) -> Option<u32> {
        let entry = Pointer::at(self.memory, dispatch_cache::entry(class, key));
        let word = |offset: u32| entry.read::<u32>(offset as usize);
        require(word(dispatch_cache::CLASS) == class && word(dispatch_cache::KEY) == key)?;
        Some(word(dispatch_cache::ANSWER))
    }

    #[inline(always)]
    fn is_instance(&self, object: Ref, supertype: Address) -> Option<bool> {
        let class = self.class_of(object);
        Some(class == supertype || self.cached(class, supertype)? != 0)
    }

    // ANCHOR: allocate
    #[inline(always)]
    fn allocate(&self, size: u32) -> Option<Address> {
        let address: Address = self.memory.read(global::ALLOCATION_TOP);
        require(address + size <= self.memory.read(global::ALLOCATION_LIMIT))?;
        self.memory.write(global::ALLOCATION_TOP, address + size);
        self.memory.write(address + object::CLASS, self.pc.x());
        Some(address)
    }
    // ANCHOR_END: allocate

    /// Leaves for the slow path if the class is new to the call's profile.
    #[inline(always)]
    fn receiver_class(&self) -> Option<Address> {
        let pc = self.pc;
        let class: Address = self.object(pc.argument(0))?.read(object::CLASS as usize);
        (class == pc.y() || class == pc.second_receiver() || pc.second_receiver() == MANY_RECEIVERS)
            .then_some(class)
    }

    /// Starts the callee's frame at the top of this one.
    #[inline(always)]
    fn call(&mut self, record: Address, appendix: Option<Ref>) -> Option<Pc> {
        let fp = self.fp;
        let pc = self.pc;
        let callee = fp.offset(pc.c() as isize);
        let words = pc.b();
        // Copying too many is cheaper than counting.
        for index in 0..SCATTERED_ARGUMENTS {
            callee.set(index as u16, fp.get::<u32>(pc.argument(index)));
        }
        let mut from = pc.fifth_argument() as u16;
        let mut to = SCATTERED_ARGUMENTS as u16;
        while to < words {
            callee.set(to, fp.get::<u64>(from));
            from += 2;
            to += 2;
        }
        if let Some(appendix) = appendix {
            callee.set(words, appendix);
        }
        callee.offset(-1).set(0, Link::InCall(pc.0.address_in(self.memory)).word());
        self.fp = callee;
        self.pc = Pc::at(self.memory, record);
        if self.pc.op() == Op::Enter { self.enter() } else { Some(self.pc) }
    }

    #[inline(always)]
    fn enter(&self) -> Option<Pc> {
        let top = self.fp.offset(self.pc.c() as isize).0.address_in(self.memory);
        require(top <= self.memory.read(global::STACK_LIMIT))?;
        count_down(self.pc)?;
        Some(Pc::at(self.memory, self.pc.x()))
    }

    /// Pops the frame, if the caller is interpreted by this loop, and gives the call instruction.
    #[inline(always)]
    fn leave(&mut self) -> Option<Pc> {
        let Link::InCall(call) = Link::from_word(self.fp.offset(-1).get(0)) else { return None };
        require(self.fp.0.address_in(self.memory) != self.floor)?;
        let call = Pc::at(self.memory, call);
        self.fp = self.fp.offset(-(call.c() as isize));
        Some(call)
    }

    #[inline(always)]
    fn leave_with(&mut self, result: impl Plain) -> Option<Pc> {
        let call = self.leave()?;
        self.fp.set(call.a(), result);
        Some(call.offset(CALL_SIZE))
    }

    // ANCHOR: lock
    /// Takes a lock that nobody has or wants.
    #[inline(always)]
    fn lock(&self, object: Address) -> Option<()> {
        let memory = self.memory;
        let top = self.memory.read::<Address>(global::LOCK_TOP);
        require(object != 0 && top < memory.read(global::LOCK_LIMIT))?;
        let mark: u32 = memory.read(object + object::MARK);
        require(mark & (object::LOCKED | object::CONTENDED) == 0)?;
        memory.write(object + object::MARK, mark | object::LOCKED);
        memory.write(top, object);
        memory.write(global::LOCK_TOP, top + 4);
        Some(())
    }
    // ANCHOR_END: lock

    /// Releases the latest lock, if it is not recursive and nobody waits for it.
    #[inline(always)]
    fn unlock(&self, expected: Option<Address>) -> Option<()> {
        let memory = self.memory;
        let entry = self.memory.read::<Address>(global::LOCK_TOP) - 4;
        let object: Address = memory.read(entry);
        require(
            object != 0 && object.is_multiple_of(object::ALIGNMENT) && object == expected.unwrap_or(object),
        )?;
        let mark: u32 = memory.read(object + object::MARK);
        require(mark & object::CONTENDED == 0)?;
        memory.write(object + object::MARK, mark & !object::LOCKED);
        memory.write(global::LOCK_TOP, entry);
        Some(())
    }
}

#[inline(always)]
fn count_down(pc: Pc) -> Option<()> {
    require(pc.y() != 0).map(|()| pc.set_y(pc.y() - 1))
}

#[inline(always)]
pub(crate) fn narrowed_result(fp: Fp, pc: Pc) -> i32 {
    (fp.get::<i32>(pc.b()) & pc.y() as i32).wrapping_shl(pc.x()).wrapping_shr(pc.x())
}

/// Binary search.
fn look_up(pc: Pc, key: i32) -> u32 {
    let word = |index: u32| pc.0.read::<u32>((SIZE + 4 * index) as usize);
    let mut low = 0;
    let mut high = pc.y();
    while low < high {
        let middle = (low + high) / 2;
        match (word(1 + 2 * middle) as i32).cmp(&key) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return word(2 + 2 * middle),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    word(0)
}
