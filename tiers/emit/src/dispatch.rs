//! Questions about an object's class: is it a subtype of that one, and which method does it select?
//!
//! The class record answers for superclasses and virtual methods, at a fixed offset. The rest is in the
//! dispatch cache, which a helper fills on a miss. Neither helper collects, so values may stay in locals.

use siphon_classfile::BasicType;
use siphon_jit::{CallSite, ClassInfo, CompilerInterface, Dispatch, Helper};
use siphon_layout::{Address, DISPATCH_CACHE, class, dispatch_cache, global};
use wasm_encoder::Instruction::*;

use crate::assembler::Scratch;
use crate::{Assembler, Label, Likelihood, Local, Operand};

impl Assembler {
    /// Gives 1 or 0, as `instanceof` does.
    pub fn is_instance(&mut self, object: Operand, supertype: &ClassInfo) -> &mut Self {
        if supertype.is_exact {
            return self.class_of(object).word(supertype.record).op(I32Eq);
        }
        if let Some(offset) = supertype.display_offset {
            return self.class_of(object).load_word(offset).word(supertype.record).op(I32Eq);
        }
        self.class_of(object).is_subtype_of(Operand::word(supertype.record))
    }

    /// Takes a class record, or zero for no class, and gives whether it is a subtype of the one with this record.
    pub fn is_subtype_of(&mut self, supertype: Operand) -> &mut Self {
        let class = self.scratch(Scratch::Class);
        let answer = self.scratch(Scratch::Answer);
        let done = self.label();
        self.tee(class).tee(answer).op(I32Eqz).branch(done, Likelihood::Unknown);
        self.ask_cache(class, supertype, Helper::IsSubtype, None);
        self.continue_in(done).push(answer)
    }

    /// Escapes unless the object is null or an instance.
    pub fn check_cast(&mut self, object: Operand, supertype: &ClassInfo, may_be_null: bool, throws: Label) {
        let done = self.label();
        if may_be_null {
            self.push(object).op(I32Eqz).branch(done, Likelihood::Unknown);
        }
        self.is_instance(object, supertype).op(I32Eqz).escape_if(throws).continue_in(done);
    }

    /// Escapes unless `aastore` may put the value in the array. `object_class` is the record of `Object`.
    pub fn check_array_store(
        &mut self,
        array: Operand,
        value: Operand,
        object_class: Address,
        throws: Label,
    ) {
        let class = self.scratch(Scratch::Class);
        let component = self.scratch(Scratch::Key);
        let done = self.label();
        self.class_of(array).load_word(class::COMPONENT).tee(component).word(object_class).op(I32Eq);
        self.class_of(value).tee(class).push(component).op(I32Eq).op(I32Or);
        self.push(value).op(I32Eqz).op(I32Or).branch(done, Likelihood::Unknown);
        let answer = self.ask_cache(class, component.into(), Helper::IsSubtype, None);
        self.push(answer).op(I32Eqz).escape_if(throws).continue_in(done);
    }

    /// Escapes unless the class is initialized, or this thread is initializing it.
    pub fn check_initialized(&mut self, class: &ClassInfo, otherwise: Label) {
        let initializer = class.record + class::INITIALIZER;
        let done = self.label();
        let unfinished = self.aside(|asm| {
            asm.load_global(initializer).load_global(global::THREAD_NUMBER).op(I32Eq);
            asm.branch(done, Likelihood::Likely).jump(otherwise);
        });
        self.load_global(initializer).escape_if(unfinished).continue_in(done);
    }

    /// Finds the record of the method that a call runs. A receiver must not be null. `throws` is needed only
    /// if the dispatch cache is asked.
    pub fn select_method(
        &mut self,
        vm: &CompilerInterface,
        call: &CallSite,
        operands: &[Operand],
        throws: Option<Label>,
    ) -> Operand {
        let resolved = Operand::word(vm.method(call.method).record);
        let class = self.scratch(Scratch::Class);
        let key = self.scratch(Scratch::Key);
        let offsets = vm.member_offsets();
        let selected = match call.dispatch {
            Dispatch::Direct => return resolved,
            Dispatch::Virtual(offset) => {
                self.class_of(operands[0]).load_word(offset).set(key);
                key
            }
            Dispatch::Interface => {
                self.class_of(operands[0]).set(class).ask_cache(class, resolved, Helper::SelectMethod, throws)
            }
            Dispatch::MethodHandle => {
                self.push(operands[0])
                    .load_word(offsets.form)
                    .load_word(offsets.entry)
                    .load_word(offsets.target)
                    .set(key);
                key
            }
            Dispatch::Member { selects, .. } => {
                self.push(operands[operands.len() - 1]).load_word(offsets.target).set(key);
                if !selects {
                    return key.into();
                }
                self.class_of(operands[0]).set(class).ask_cache(
                    class,
                    key.into(),
                    Helper::SelectMethod,
                    throws,
                )
            }
        };
        selected.into()
    }

    /// Gives the local that has the answer. If the helper finds none, it goes to `if_zero`.
    fn ask_cache(&mut self, class: Local, key: Operand, helper: Helper, if_zero: Option<Label>) -> Local {
        let entry = self.scratch(Scratch::Address);
        let answer = self.scratch(Scratch::Answer);
        let done = self.label();
        let miss = self.aside(|asm| {
            asm.push(class).push(key).call_helper(helper, 2).op(I32WrapI64).set(answer);
            match if_zero {
                Some(target) => asm.push(answer).branch(done, Likelihood::Likely).jump(target),
                None => asm.jump(done),
            }
        });
        self.push(key).word(dispatch_cache::KEY_MULTIPLIER).op(I32Mul).push(class).op(I32Xor);
        self.word(dispatch_cache::MASK).op(I32And).tee(entry);
        // The class and the key are neighbours, so one comparison checks both.
        const _: () = assert!(dispatch_cache::KEY == dispatch_cache::CLASS + 4);
        self.load(BasicType::Long, DISPATCH_CACHE + dispatch_cache::CLASS);
        self.push(key).op(I64ExtendI32U).op(I64Const(32)).op(I64Shl).push(class).op(I64ExtendI32U).op(I64Or);
        self.op(I64Ne).escape_if(miss);
        self.push(entry).load_word(DISPATCH_CACHE + dispatch_cache::ANSWER).set(answer).continue_in(done);
        answer
    }
}
