//! The sequences that [`siphon_jit`] asks of a compiled method: entry, calls, polls and leaving.
//!
//! The tier stores its live values and records the sites. This module does the rest.
//! Invariant: the entry is written last, when it is known what the method needs checked.

mod remainder;

use siphon_classfile::{BasicType, Kind};
use siphon_jit::{
    ClassInfo, Compiled, CompilerInterface, Helper, ImplicitException, MethodId, Request, Signature,
    SourceMark,
};
use siphon_layout::{UNCHECKED_FRAME_SIZE, global, method, status};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use crate::assembler::Scratch;
use crate::{Assembler, Label, Likelihood, Local, Mark, Operand};

/// Loops count their iterations in a local, and charge this many at once. Counting in memory would make each
/// iteration wait for the store of the one before.
const ITERATIONS_PER_CHARGE: i32 = 128;

/// In bytes of Wasm, without the paths that are improbable.
const LONG_METHOD: usize = 400;

/// One compiled method's use of its frame on the Java stack. It notes what the entry will have to check.
pub struct FrameProtocol {
    request: Request,
    signature: Signature,
    is_synchronized: bool,
    size: u32,
    /// How many bytes of Java stack the code so far uses.
    reach: u32,
    has_calls: bool,
    has_loops: bool,
    /// The iterations until the next charge.
    countdown: Local,
    site: Local,
    body: Label,
    /// Stores `site`, and goes to `deoptimize`.
    leave: Label,
    deoptimize: Label,
    abandon: Label,
}

impl FrameProtocol {
    /// Starts a function whose frame has `size` bytes for values. The assembler is at the start of the body.
    pub fn begin(vm: &CompilerInterface, request: Request, size: u32) -> (FrameProtocol, Assembler) {
        let info = vm.method(request.method);
        let mut signature = Signature::of(&info.descriptor, !info.access_flags.is_static());
        if request.osr_bci.is_some() {
            signature.parameters.clear();
        }
        let mut asm = Assembler::new(&signature);
        let frame = FrameProtocol {
            request,
            signature,
            is_synchronized: info.access_flags.is_synchronized(),
            size: (size + 4).next_multiple_of(8).max(32),
            reach: 0,
            has_calls: false,
            has_loops: false,
            countdown: asm.local(ValType::I32),
            site: asm.local(ValType::I32),
            body: asm.label(),
            leave: asm.label(),
            deoptimize: asm.label(),
            abandon: asm.label(),
        };
        asm.switch_to(frame.body);
        (frame, asm)
    }

    /// What a [`Site`](siphon_jit::Site) needs as its `frame_size`.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Gives the value that lies `offset` bytes into the frame.
    pub fn load(&self, asm: &mut Assembler, kind: Kind, offset: u32) {
        asm.push(Assembler::FRAME).load(slot_type(kind), offset);
    }

    /// Stores a value `offset` bytes into the frame, and notes that the method needs that much stack.
    pub fn store(&mut self, asm: &mut Assembler, kind: Kind, offset: u32, value: Operand) {
        self.reach = self.reach.max(self.size).max(offset + 4 * u32::from(kind.slots()));
        asm.push(Assembler::FRAME).push(value).store(slot_type(kind), offset);
    }

    fn store_site(&mut self, asm: &mut Assembler, site: u32) {
        self.store(asm, Kind::Int, self.size - 4, Operand::word(site));
    }

    fn top<'a>(&self, asm: &'a mut Assembler) -> &'a mut Assembler {
        asm.push(Assembler::FRAME).word(self.size).op(I32Add)
    }
}

/// Calls, and what comes back from them.
impl FrameProtocol {
    /// Calls the method with this record, and leaves any result on the stack. Test the status next.
    pub fn call(
        &mut self,
        asm: &mut Assembler,
        vm: &mut CompilerInterface,
        site: u32,
        record: Operand,
        signature: &Signature,
        arguments: &[Operand],
    ) {
        self.push_arguments(asm, site, record, arguments);
        asm.push(record)
            .load_word(method::ENTRY)
            .op(CallIndirect { type_index: vm.call_type(signature), table_index: 0 });
    }

    /// Likewise for a call from the compiled method to itself. It is faster, but goes on calling this version
    /// of the code even after a newer one has been installed.
    pub fn call_itself(
        &mut self,
        asm: &mut Assembler,
        vm: &CompilerInterface,
        site: u32,
        arguments: &[Operand],
    ) {
        self.push_arguments(asm, site, Operand::word(vm.method(self.request.method).record), arguments);
        asm.op(Call(vm.own_function_index()));
    }

    /// Whether [`call_itself`](Self::call_itself) may stand for a call of this record.
    pub fn is_own_record(&self, vm: &CompilerInterface, record: Operand) -> bool {
        self.request.osr_bci.is_none() && record == Operand::word(vm.method(self.request.method).record)
    }

    /// Like [`call`](Self::call), for a signature with no result, and a method that may have one all the
    /// same. `VarHandle`s make such calls. Wasm would trap, so those methods are interpreted.
    pub fn call_ignoring_result(
        &mut self,
        asm: &mut Assembler,
        vm: &mut CompilerInterface,
        site: u32,
        record: Operand,
        signature: &Signature,
        arguments: &[Operand],
    ) {
        self.push_arguments(asm, site, record, arguments);
        asm.word(vm.interpreter_entry(signature)).push(record).load_word(method::ENTRY);
        asm.push(record).load(BasicType::Boolean, method::HAS_RESULT).op(Select);
        asm.op(CallIndirect { type_index: vm.call_type(signature), table_index: 0 });
    }

    fn push_arguments(&mut self, asm: &mut Assembler, site: u32, record: Operand, arguments: &[Operand]) {
        self.has_calls = true;
        self.store_site(asm, site);
        self.top(asm).push(record).push_all(arguments);
    }

    /// After a call, escapes to `thrown` if it threw or the host stack is being dropped.
    pub fn test_status(&self, asm: &mut Assembler, thrown: Label) {
        asm.load_global(global::STATUS).escape_if(thrown);
    }

    /// Starts the code at `thrown`: returns if the host stack is being dropped. Otherwise there is an
    /// exception.
    pub fn return_if_unwinding(&self, asm: &mut Assembler) {
        asm.load_global(global::STATUS).word(status::UNWIND).op(I32And).escape_if(self.abandon);
    }

    /// After a call that no handler covers, returns if it threw or the host stack is being dropped.
    pub fn propagate_if_thrown(&self, asm: &mut Assembler) {
        let unlock = |asm: &mut Assembler| {
            self.return_if_unwinding(asm);
            self.propagate(asm);
        };
        let thrown = if self.is_synchronized { asm.aside(unlock) } else { self.abandon };
        self.test_status(asm, thrown);
    }

    /// Likewise, but an exception is left to the interpreter.
    pub fn leave_if_thrown(&self, asm: &mut Assembler) {
        let thrown = asm.aside(|asm| {
            self.return_if_unwinding(asm);
            self.leave_after_call(asm);
        });
        self.test_status(asm, thrown);
    }

    /// Gives a new exception, whose stack trace starts at this site.
    pub fn new_exception(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        exception: ImplicitException,
        details: [Operand; 2],
    ) {
        self.store_site(asm, site);
        self.top(asm)
            .word(exception as u32)
            .push_all(&details)
            .call_helper(Helper::NewException, 4)
            .op(I32WrapI64);
    }

    /// Puts an exception in flight, as if a call at this site had thrown it.
    pub fn throw(&mut self, asm: &mut Assembler, site: u32, exception: Operand) {
        self.store_site(asm, site);
        asm.store_global(global::EXCEPTION, exception)
            .store_global(global::STATUS, Operand::word(status::EXCEPTION));
    }

    /// Stops the exception in flight.
    pub fn catch(&self, asm: &mut Assembler) {
        asm.store_global(global::STATUS, Operand::int(0));
    }

    /// Ends the method, and leaves the exception in flight to its caller.
    pub fn propagate(&self, asm: &mut Assembler) {
        if self.is_synchronized {
            asm.call_helper(Helper::UnlockLatest, 0).op(Drop);
        }
        asm.jump(self.abandon);
    }

    /// A block that returns at once, for a method with nothing to do about an exception.
    pub fn abandon(&self) -> Label {
        self.abandon
    }
}

/// Ways to the runtime.
impl FrameProtocol {
    /// Gives the rest of the method to the interpreter. All that this adds to the block is one constant.
    pub fn leave(&mut self, asm: &mut Assembler, site: u32) {
        self.reach = self.reach.max(self.size);
        asm.word(site).set(self.site).jump(self.leave);
    }

    /// Likewise for code that several sites share.
    pub fn leave_at(&mut self, asm: &mut Assembler, site: Operand) {
        self.reach = self.reach.max(self.size);
        asm.push(site).set(self.site).jump(self.leave);
    }

    /// Likewise at the site of the latest call, where the exception in flight is thrown again.
    pub fn leave_after_call(&self, asm: &mut Assembler) {
        asm.jump(self.deoptimize);
    }

    /// Call this before each instruction, so that its Wasm, a trap and a panic can be traced to it. Under
    /// `-XX:+CheckTiers` a loop that never polls is stopped.
    pub fn mark(&self, asm: &mut Assembler, vm: &mut CompilerInterface, method: MethodId, bci: u16) {
        asm.mark_instruction(method, bci);
        let Some(mark) = vm.mark(method, bci) else { return };
        asm.store_global(global::MARK, Operand::word(mark));
        if vm.body(method).is_some_and(|body| body.types.is_loop_header(bci)) {
            asm.count_lap();
        }
    }

    /// Counts an iteration of a loop. Now and then it escapes to `due`, which must [`charge`](Self::charge).
    pub fn count_iteration(&mut self, asm: &mut Assembler, due: Label) {
        self.has_loops = true;
        asm.push(self.countdown).int(1).op(I32Sub).tee(self.countdown).op(I32Eqz).escape_if(due);
    }

    /// Charges the iterations counted, and goes to `resume` unless the thread must yield at this site.
    pub fn charge(&mut self, asm: &mut Assembler, site: u32, resume: Label) {
        take_ticks(asm.int(ITERATIONS_PER_CHARGE).set(self.countdown), ITERATIONS_PER_CHARGE).op(I32Eqz);
        asm.branch(resume, Likelihood::Likely);
        asm.word(site).call_helper(Helper::Tick, 1).op(I64Eqz).branch(resume, Likelihood::Likely);
        self.leave(asm, site);
    }

    /// Gives a new instance. The site is used if that takes a collection, or throws.
    pub fn new_instance(&mut self, asm: &mut Assembler, site: u32, class: &ClassInfo) {
        self.allocate(asm, site, class, Operand::int(0), |asm, slow| asm.allocate_instance(class, slow));
    }

    /// Gives a new array, likewise.
    pub fn new_array(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        class: &ClassInfo,
        element: BasicType,
        length: Operand,
    ) {
        self.allocate(asm, site, class, length, |asm, slow| asm.allocate_array(class, element, length, slow));
    }

    /// Gives a new array of arrays, likewise.
    pub fn new_multi_array(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        class: &ClassInfo,
        lengths: &[Operand],
    ) {
        asm.has_bulk_work = true;
        for (offset, &length) in (self.size..).step_by(4).zip(lengths) {
            self.store(asm, Kind::Int, offset, length);
        }
        let done = asm.label();
        let dimensions = Operand::word(lengths.len() as u32);
        let array = self.allocate_in_runtime(
            asm,
            site,
            Helper::AllocateMultiArray,
            Operand::word(class.record),
            dimensions,
            done,
        );
        asm.switch_to(done).push(array);
    }

    /// The slow path alone, for a tier that stores its values only there. It may collect.
    pub fn call_allocator(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        class: &ClassInfo,
        length: Operand,
    ) -> Operand {
        self.call_allocator_for(asm, site, Operand::word(class.record), length)
    }

    /// Likewise for the class with this record.
    pub fn call_allocator_for(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        record: Operand,
        length: Operand,
    ) -> Operand {
        let done = asm.label();
        let object = self.allocate_in_runtime(asm, site, Helper::Allocate, record, length, done);
        asm.switch_to(done);
        object.into()
    }

    fn allocate(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        class: &ClassInfo,
        length: Operand,
        inline: impl FnOnce(&mut Assembler, Label) -> Operand,
    ) {
        let done = asm.label();
        let slow = asm.aside(|asm| {
            self.allocate_in_runtime(asm, site, Helper::Allocate, Operand::word(class.record), length, done);
        });
        let object = inline(asm, slow);
        asm.continue_in(done).push(object);
    }

    /// Goes to `done` with the object in the local where inline allocation leaves it too.
    fn allocate_in_runtime(
        &mut self,
        asm: &mut Assembler,
        site: u32,
        helper: Helper,
        record: Operand,
        count: Operand,
        done: Label,
    ) -> Local {
        let object = asm.scratch(Scratch::Address);
        self.store_site(asm, site);
        self.top(asm).push(record).push(count).call_helper(helper, 3).op(I32WrapI64).tee(object);
        asm.branch(done, Likelihood::Likely).jump(self.deoptimize);
        object
    }
}

/// The entry and the shared exits.
impl FrameProtocol {
    /// Writes the entry and the exits, and ends the function. The VM is told which bytecode each part came from.
    pub fn finish(self, asm: Assembler, vm: &mut CompilerInterface) -> Compiled {
        self.finish_signed(asm, vm).0
    }

    /// Also gives who has [signed](Assembler::sign) each part, as the origins of marks.
    pub fn finish_signed(
        self,
        mut asm: Assembler,
        vm: &mut CompilerInterface,
    ) -> (Compiled, Vec<SourceMark>) {
        if asm.origins.is_only_signed()
            && let Some(mark) = vm.mark(self.request.method, self.request.osr_bci.unwrap_or(0))
        {
            asm.count_all_laps(self.body);
            asm.switch_to(Label::ENTRY).store_global(global::MARK, Operand::word(mark));
        }
        let origins = std::mem::take(&mut asm.origins);
        let (compiled, marks) = self.finish_with_marks(asm, vm);
        let authors = origins.authors(&marks);
        origins.report(vm, &marks, compiled.function.byte_len());
        (compiled, authors)
    }

    /// A block that can be reached and has not ended, which [`finish`](Self::finish) would panic at.
    pub fn unfinished_block(&self, asm: &Assembler) -> Option<Label> {
        let exits = [self.leave, self.deoptimize, self.abandon];
        asm.reachable_from(self.body)
            .into_iter()
            .find(|block| !asm.has_ended(*block) && !exits.contains(block))
    }

    /// The marks are in ascending order.
    pub fn finish_with_marks(self, mut asm: Assembler, vm: &mut CompilerInterface) -> (Compiled, Vec<Mark>) {
        asm.mark(Mark::NOTHING);
        asm.switch_to(Label::ENTRY);
        if self.request.osr_bci.is_none() {
            self.write_entry(&mut asm, vm, self.request.method);
        }
        asm.int(ITERATIONS_PER_CHARGE).set(self.countdown).jump(self.body);
        self.write_exits(&mut asm);
        let (function, branch_hints, marks) = asm.finish();
        (Compiled { function, branch_hints, frame_size: self.reach.max(self.size) }, marks)
    }

    fn write_entry(&self, asm: &mut Assembler, vm: &mut CompilerInterface, method: MethodId) {
        let info = vm.method(method);
        let arguments: Vec<Operand> = asm.arguments().map(Operand::from).collect();
        let interpret = asm.aside(|asm| {
            asm.push(Assembler::FRAME)
                .word(info.record)
                .push_all(&arguments)
                .word(vm.interpreter_entry(&self.signature));
            asm.op(CallIndirect { type_index: vm.call_type(&self.signature), table_index: 0 }).return_();
        });
        if self.has_calls || self.reach > UNCHECKED_FRAME_SIZE {
            asm.push(Assembler::FRAME)
                .word(self.reach)
                .op(I32Add)
                .load_global(global::STACK_LIMIT)
                .op(I32GtU);
            asm.escape_if(interpret);
        }
        // A method without any of these ends soon. A short loop never polls, and its method would never be sampled.
        // Nor would a long method, which is not inlined either, and would never get to a higher tier.
        if self.has_calls || self.has_loops || asm.has_bulk_work || asm.usual_size(self.body) > LONG_METHOD {
            take_ticks(asm, 1).escape_if(interpret);
        }
        if self.is_synchronized && info.access_flags.is_static() {
            let mirror = asm.scratch(Scratch::Class);
            asm.load_global(vm.class(info.class).mirror).set(mirror).lock(mirror.into(), interpret);
        } else if self.is_synchronized {
            asm.lock(arguments[0], interpret);
        }
    }

    fn write_exits(&self, asm: &mut Assembler) {
        asm.switch_to(self.leave).push(Assembler::FRAME).push(self.site).store_word(self.size - 4);
        self.top(asm.continue_in(self.deoptimize)).call_helper(Helper::Deoptimize, 1);
        match self.signature.result {
            Some(result) => asm.reinterpret_as(result).return_(),
            None => asm.op(Drop).return_(),
        }
        asm.switch_to(self.abandon);
        if let Some(result) = self.signature.result {
            asm.op(I64Const(0)).reinterpret_as(result);
        }
        asm.return_();
    }
}

/// Gives whether the ticks have run out.
fn take_ticks(asm: &mut Assembler, count: i32) -> &mut Assembler {
    let ticks = asm.scratch(Scratch::Answer);
    asm.int(0).load_global(global::TICKS).int(count).op(I32Sub).tee(ticks).store_word(global::TICKS);
    asm.push(ticks).int(0).op(I32LtS)
}

fn slot_type(kind: Kind) -> BasicType {
    match kind {
        Kind::Int | Kind::Reference => BasicType::Int,
        Kind::Long => BasicType::Long,
        Kind::Float => BasicType::Float,
        Kind::Double => BasicType::Double,
    }
}
