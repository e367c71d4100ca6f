//! Backtraces: what a `Throwable` keeps of the stack, until somebody asks for its `StackTraceElement`s.
//!
//! A backtrace is an `int[]` of method and bci pairs. If some of those methods could be unloaded, it is an `Object[]` of
//! that array and the objects that keep them loaded.

use std::mem::take;

use siphon_classfile::null_pointer_message;
use siphon_jit::{ClassId, MethodId, Symbol, well_known};

use super::StackFrame;
use crate::Vm;
use crate::classes::ClassTable;
use crate::values::Ref;

/// Added to the first bci if hidden frames were above it, so that it is not what threw.
const BELOW_HIDDEN_FRAMES: i32 = 1 << 16;

impl Vm {
    /// The objects that keep the methods of a backtrace's words loaded.
    pub(crate) fn keepers_of_backtrace(&self, words: &[i32]) -> Vec<Ref> {
        let methods = words.iter().step_by(2).map(|&method| MethodId::from_u32(method as u32));
        let mut keepers: Vec<Ref> =
            methods.filter_map(|method| self.keeper_of_method(method).to_option()).collect();
        keepers.dedup();
        keepers
    }

    /// Those of the current thread, without the frames that are constructing a throwable of this class.
    pub(crate) fn backtrace_words(&self, class: ClassId) -> Vec<i32> {
        let is_making_it = |frame: &StackFrame, name: Symbol| {
            self[frame.method].name == name && self.is_subtype(class, self[frame.method].class)
        };
        let frames = self.frames(self.current_thread());
        let frames = frames.skip_while(|frame| is_making_it(frame, well_known::FILL_IN_STACK_TRACE));
        let mut words = Vec::new();
        let mut flag = 0;
        for frame in frames.skip_while(|frame| is_making_it(frame, well_known::INIT)) {
            if words.len() / 2 == self.options.stack_trace_depth {
                break;
            } else if !self.is_hidden_method(frame.method) {
                words.push(frame.method.as_u32() as i32);
                words.push(i32::from(frame.bci) | take(&mut flag));
            } else if words.is_empty() {
                flag = BELOW_HIDDEN_FRAMES;
            }
        }
        words
    }
}

impl ClassTable {
    /// Each method with its bci, innermost first.
    pub fn read_backtrace(&self, backtrace: Ref) -> Vec<(MethodId, u16)> {
        self.words_of(backtrace)
            .as_chunks()
            .0
            .iter()
            .map(|&[method, bci]| (MethodId::from_u32(method as u32), bci as u16))
            .collect()
    }

    fn words_of(&self, backtrace: Ref) -> Vec<i32> {
        match backtrace.to_option().map(|array| self[self.class_of(array)].component()) {
            None => Vec::new(),
            Some(Some(element)) if element == self.known.classes.object => {
                self.elements(self.element(backtrace, 0))
            }
            Some(_) => self.elements(backtrace),
        }
    }

    /// What was null, in HotSpot's words.
    pub fn explain_null_pointer(&self, exception: Ref) -> Option<String> {
        let backtrace = self.get_at::<Ref>(exception, self.known.offsets.throwable_backtrace);
        let &(method, bci) = self.read_backtrace(backtrace).first()?;
        let body =
            self[method].body.as_ref().filter(|_| self.words_of(backtrace)[1] < BELOW_HIDDEN_FRAMES)?;
        null_pointer_message(&body.class_file, &self[method].declaration, &body.code, bci)
    }
}
