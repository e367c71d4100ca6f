//! Backtraces: what a `Throwable` keeps of the stack, until somebody asks for its `StackTraceElement`s.
//!
//! A backtrace is an `int[]` of method and bci pairs. Methods are never unloaded, so it holds no references.

use siphon_classfile::null_pointer_message;

use crate::{MethodId, Ref, StackFrame, Vm, well_known};

/// Added to the first bci if hidden frames were above it, so that it is not what threw.
const BELOW_HIDDEN_FRAMES: i32 = 1 << 16;

impl Vm {
    pub fn fill_in_stack_trace(&mut self, throwable: Ref) {
        let class = self.class_of(throwable);
        let is_making_it = |frame: &StackFrame, name: crate::Symbol| {
            self[frame.method].name == name && self.is_subtype(class, self[frame.method].class)
        };
        let frames = self
            .frames(self.current_thread())
            .skip_while(|frame| is_making_it(frame, well_known::FILL_IN_STACK_TRACE));
        let mut words = Vec::new();
        let mut flag = 0;
        for frame in frames.skip_while(|frame| is_making_it(frame, well_known::INIT)) {
            if words.len() / 2 == self.options.stack_trace_depth {
                break;
            } else if !self.is_hidden_method(frame.method) {
                words
                    .extend([frame.method.as_u32() as i32, i32::from(frame.bci) | std::mem::take(&mut flag)]);
            } else if words.is_empty() {
                flag = BELOW_HIDDEN_FRAMES;
            }
        }
        let backtrace = self.new_array_from(&words);
        self.set_at(throwable, self.known.offsets.throwable_backtrace, backtrace);
        self.set_at(throwable, self.known.offsets.throwable_depth, words.len() as i32 / 2);
    }

    /// Each method with its bci, innermost first.
    pub fn read_backtrace(&self, backtrace: Ref) -> Vec<(MethodId, u16)> {
        let words: Vec<i32> = backtrace.to_option().map_or(Vec::new(), |array| self.elements(array));
        words
            .as_chunks()
            .0
            .iter()
            .map(|&[method, bci]| (MethodId::from_u32(method as u32), bci as u16))
            .collect()
    }

    /// What was null, in HotSpot's words.
    pub fn explain_null_pointer(&self, exception: Ref) -> Option<String> {
        let backtrace = self.get_at::<Ref>(exception, self.known.offsets.throwable_backtrace);
        let &(method, bci) = self.read_backtrace(backtrace).first()?;
        let body =
            self[method].body.as_ref().filter(|_| self.element::<i32>(backtrace, 1) < BELOW_HIDDEN_FRAMES)?;
        null_pointer_message(&body.class_file, &self[method].declaration, &body.code, bci)
    }

    /// `p.A.f(A.java:3)`, for when the library cannot be asked.
    pub fn describe_call(&self, method: MethodId, bci: u16) -> String {
        let class = &self[self[method].class];
        let place = match (class.class_file().source_file(), self.line_number(method, bci)) {
            _ if self[method].access_flags.is_native() => "Native Method".to_owned(),
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (file, _) => file.unwrap_or("Unknown Source").to_owned(),
        };
        format!("{}.{}({place})", class.java_name(), self[method].name)
    }
}
