//! The slow path: finds out why the fast loop stopped, and does what is needed with the whole VM at hand.
//!
//! It answers the driver with a [`Control`] for the top frame. `Resume` runs the instruction again, which suits a
//! cache that has just been filled. `Return` completes the instruction with a result.

use siphon_jit::{ImplicitException, well_known};
use siphon_layout::{Address, class};

use crate::Vm;
use crate::events::Event;
use crate::interpreter::{Fp, Op, Pc, SIZE, fast_loop};
use crate::threads::{Control, Link};
use crate::values::{Ref, Result, Value};

impl Vm {
    /// Runs the top frame from an instruction until something happens that the driver must see.
    #[inline]
    pub(crate) fn interpret(&mut self, frame: Address, pc: Address, floor: Address) -> Control {
        let (frame, address) = match self.stepping.is_counting {
            false => fast_loop::run(self.memory, frame, pc, floor),
            true => match self.run_by_steps(frame, pc, floor) {
                Some(stop) => stop,
                None => return Control::Resume,
            },
        };
        let fp = Fp::at(self.memory, frame);
        let pc = Pc::at(self.memory, address);
        let result = match pc.op() {
            Op::EnterFirst
            | Op::Enter
            | Op::EnterCompiled
            | Op::EnterNative
            | Op::EnterMethodHandle
            | Op::EnterMember => {
                return self.enter(frame, address);
            }
            Op::ReturnVoid => Value::Void,
            Op::ReturnNarrow => Value::Int(fast_loop::narrowed_result(fp, pc)),
            Op::Return32 | Op::Return64 => {
                let kind = self[self.interpreter.routine_at(address).method].result_kind;
                Value::from_slot(
                    self.memory,
                    frame + 4 * u32::from(pc.b()),
                    kind.expect("the method has a result"),
                )
            }
            _ => {
                self.scheduler.set_top_frame(
                    frame + self.interpreter.routine_at(address).frame_size,
                    Link::Before(address),
                );
                return self.help(fp, address).unwrap_or_else(|throw| self.raise(throw));
            }
        };
        self.scheduler.set_top(frame);
        Control::Return(result)
    }

    /// Puts the result of an instruction in its place, and gives the next instruction.
    pub(crate) fn complete(&self, frame: Address, instruction: Address, result: Value) -> Address {
        result.to_slot(self.memory, frame + 4 * u32::from(Pc::at(self.memory, instruction).a()));
        instruction + SIZE
    }

    #[inline(never)]
    fn help(&mut self, fp: Fp, address: Address) -> Result<Control> {
        use Op::*;
        let pc = Pc::at(self.memory, address);
        let operand = || fp.get::<Ref>(pc.b());
        let is_allowed = |vm: &Vm| vm.initializing_thread(vm.class_at(pc.y())) == Some(vm.current_thread());
        let op = if pc.op() == Guarded && is_allowed(self) { pc.deferred() } else { pc.op() };
        let result = match op {
            Link | Guarded => return Ok(self.quicken(fp, address)),
            Loop => return Ok(self.at_loop_header(address)),
            Preempt => {
                pc.set_y(self.scheduler.offer_preemption());
                return Ok(self.skip(address));
            }
            Probe => {
                self.fire_probes();
                let control = self.skip(address);
                self.start_interjections();
                return Ok(control);
            }
            Throw => return Ok(Control::Throw(operand().non_null()?)),

            New => self.allocate_instance(self.class_at(pc.x()))?,
            NewArray => self.allocate_array(self.class_at(pc.x()), fp.get(pc.b()))?,
            NewMultiArray => {
                let lengths: Vec<i32> = (0..pc.c()).map(|index| fp.get(pc.b() + index)).collect();
                self.allocate_multi_array(self.class_at(pc.x()), &lengths)?
            }
            NewFinalizable => {
                let class = self.class_at(pc.x());
                return Ok(self.spawn(|mut cx| async move { cx.instantiate(class).await.map(Value::from) }));
            }

            Lock | LockClass => {
                let object = if op == Lock { operand().non_null()? } else { self.memory.read(pc.x()) };
                return Ok(self.lock_or_unmount(object).unwrap_or_else(|| self.skip(address)));
            }
            Unlock => return self.scheduler.unlock(operand().non_null()?).map(|()| self.skip(address)),
            NoteLocks | UnlockOwn | CheckLocks => {
                let top = self.scheduler.thread().stack.top_address();
                match op {
                    NoteLocks => self.note_locks(top),
                    UnlockOwn => self.unlock_own(top, operand().non_null()?)?,
                    _ => self.check_locks(top, self.interpreter.routine_at(address).method)?,
                }
                return Ok(self.skip(address));
            }
            UnlockLatest => return self.scheduler.unlock_latest().map(|()| self.skip(address)),

            CallVirtual | CallInterface => {
                return self.prepare_call(address, fp.get::<Ref>(pc.argument(0)).non_null()?);
            }

            _ => return self.explain_check(op, fp, pc).map(|()| Control::Resume),
        };
        Ok(Control::Return(result.into()))
    }

    /// The receiver's class is new to the call's profile, or to the dispatch cache.
    fn prepare_call(&mut self, address: Address, receiver: Ref) -> Result<Control> {
        let pc = Pc::at(self.memory, address);
        let record = self[self.class_of(receiver)].record;
        let method = self.interpreter.routine_at(address).method;
        let is_own = !self.is_library_method(method) && !self.is_plug_in_class(self[method].class);
        let news = is_own.then(|| self.interpreter.news_of_receiver(&self.classes, address, record));
        pc.note_receiver(record);
        if let Some(records) = news.flatten() {
            let bci = self.interpreter.routine_at(address).position(address).bci;
            let classes = records.into_iter().map(|record| self.class_at(record)).collect();
            self.emit(Event::Receivers { method, bci, classes });
        }
        if pc.op() == Op::CallInterface {
            self.classes.cache_selection(record, pc.x())?;
        }
        Ok(Control::Resume)
    }

    /// Throws the exception of an instruction whose check failed, or fills the cache of subtypes for it.
    fn explain_check(&mut self, op: Op, fp: Fp, pc: Pc) -> Result<()> {
        use Op::*;
        let record_of = |vm: &Vm, object: Ref| vm[vm.class_of(object)].record;
        let operand = || fp.get::<Ref>(pc.b());
        let (exception, details) = match op {
            IntDivide | IntDivideConstant | IntRemainder | IntRemainderConstant => {
                (ImplicitException::DivisionByZero, [0; 2])
            }
            LongDivide | LongDivideConstant | LongRemainder | LongRemainderConstant => {
                (ImplicitException::DivisionByZero, [0; 2])
            }
            CheckCast | InstanceOf
                if self.cache_subtype(record_of(self, operand()), pc.x()) || op == InstanceOf =>
            {
                return Ok(());
            }
            CheckCast => (ImplicitException::ClassCast, [operand().address(), pc.x()]),
            LoadByte | LoadChar | LoadShort | Load32 | Load64 | StoreByte | Store16 | Store32 | Store64
            | StoreReference
                if !operand().is_null() =>
            {
                let index = fp.get(pc.c());
                let length = self.array_length(operand());
                if index < length {
                    let value = fp.get(pc.a());
                    let component = self.memory.read(record_of(self, operand()) + class::COMPONENT);
                    let refusal = |vm: &Vm| {
                        crate::values::Throw::new(
                            well_known::ARRAY_STORE_EXCEPTION,
                            vm[vm.class_of(value)].java_name(),
                        )
                    };
                    return if self.cache_subtype(record_of(self, value), component) {
                        Ok(())
                    } else {
                        Err(refusal(self))
                    };
                }
                (ImplicitException::IndexOutOfBounds, [index, length])
            }
            // All that is left to go wrong.
            _ => (ImplicitException::NullPointer, [0; 2]),
        };
        Err(self.implicit_exception(exception, details))
    }

    /// Goes on with the next instruction.
    pub(super) fn skip(&mut self, instruction: Address) -> Control {
        self.scheduler
            .set_top_frame(self.scheduler.thread().stack.top_address(), Link::Before(instruction + SIZE));
        Control::Resume
    }
}
