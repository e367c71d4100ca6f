//! The record of what a tier asks the compiler interface, and what it is told.
//!
//! Only questions whose answers depend on the run so far are noted, and not those about names or layouts.

use siphon_jit::{
    Advice, CallSite, ClassId, Constant, Dispatch, FieldId, FieldSite, MethodId, Profile, ReceiverSamples,
    Receivers, Speculation,
};

use super::Answers;
use crate::Vm;
use crate::events::Question;
use crate::values::{Ref, Value};

/// A large compilation asks tens of thousands, most of them again and again.
const MAX_QUESTIONS: usize = 500;

impl Answers<'_> {
    /// Notes the question if someone is watching, and gives the answer back.
    pub(super) fn answer<T: Words>(&self, function: &'static str, subject: impl Words, answer: T) -> T {
        if self.work.notes.is_whole {
            self.note(function, &subject, &answer);
        }
        answer
    }

    fn note(&self, function: &'static str, subject: &dyn Words, answer: &dyn Words) {
        let mut questions = self.work.notes.questions.borrow_mut();
        if questions.len() < MAX_QUESTIONS {
            let subject = subject.words(self.vm);
            if !questions.iter().any(|asked| asked.subject == subject && asked.function == function) {
                questions.push(Question { function, subject, answer: answer.words(self.vm) });
            }
        }
    }
}

/// A part of a question or of an answer, as a student would read it.
pub(super) trait Words {
    fn words(&self, vm: &Vm) -> String;
}

/// An instruction, by its bci.
pub(super) struct At(pub MethodId, pub u16);
/// An entry of a method's constant pool.
pub(super) struct Entry(pub MethodId, pub u16);

macro_rules! words {
    ($($type:ty: |$value:pat_param, $vm:pat_param| $words:expr;)*) => {$(
        impl Words for $type {
            fn words(&self, $vm: &Vm) -> String {
                let $value = self;
                $words.into()
            }
        }
    )*};
}

words! {
    bool: |&truth, _| if truth { "yes" } else { "no" };
    u16: |number, _| number.to_string();
    usize: |number, _| number.to_string();
    &str: |&text, _| text;
    ClassId: |&class, vm| vm[class].java_name();
    MethodId: |&method, vm| vm.qualified_name(method);
    FieldId: |&field, vm| format!("{}.{}", vm[vm[field].class].java_name(), vm[field].name);
    At: |At(method, bci), vm| format!("{} @ {bci}", method.words(vm));
    Entry: |&Entry(method, index), vm| format!("#{index} of {}", vm[method].class.words(vm));
    Speculation: |speculation, _| format!("{speculation:?}");
    FieldSite: |site, vm| format!("{}, at {}", site.field.words(vm), site.offset);
    Advice: |advice, _| match advice {
        Advice::None => "no advice",
        Advice::Always => "always inline it",
        Advice::Never => "never inline it",
    };
    CallSite: |site, vm| site.method.words(vm) + match site.dispatch {
        Dispatch::Direct => ", directly",
        Dispatch::Virtual(_) => ", through the receiver's dispatch table",
        Dispatch::Interface => ", through the dispatch cache",
        Dispatch::MethodHandle | Dispatch::Member { .. } => ", through a method handle",
    };
    Constant: |&constant, vm| match constant {
        Constant::Primitive(kind, bits) => vm.describe_value(Value::from_bits(Some(kind), bits)),
        Constant::Root(root) => match vm.memory.read::<Ref>(root).to_option() {
            Some(object) => format!("a constant {}", vm.class_of(object).words(vm)),
            None => "null".into(),
        },
    };
    ReceiverSamples: |samples, vm| {
        let shares = samples.classes.iter().map(|(class, share)| format!("{share}% {}", class.words(vm)));
        shares.reduce(|all, next| format!("{all}, {next}")).unwrap_or("no class stands out so far".into())
    };
    Profile: |profile, vm| {
        let seen = profile.bcis().into_iter().filter_map(|bci| match (profile.branch(bci), profile.receivers(bci)) {
            (_, Receivers::One(class)) => Some(format!("@ {bci}: only {}", class.words(vm))),
            (_, Receivers::Two(first, second)) => Some(format!("@ {bci}: {}", (first, second).words(vm))),
            (_, Receivers::Many) => Some(format!("@ {bci}: many classes")),
            ((0, 0), _) => None,
            ((taken, not_taken), _) => Some(format!("@ {bci}: {taken} taken, {not_taken} not")),
        });
        seen.reduce(|all, next| format!("{all}; {next}")).unwrap_or("no branch or virtual call has run".into())
    };
}

impl<T: Words> Words for Option<T> {
    fn words(&self, vm: &Vm) -> String {
        self.as_ref().map_or("none".into(), |value| value.words(vm))
    }
}

impl<T: Words> Words for Vec<T> {
    fn words(&self, vm: &Vm) -> String {
        let words = self.iter().map(|value| value.words(vm));
        words.reduce(|all, next| format!("{all}, {next}")).unwrap_or("none".into())
    }
}

impl<A: Words, B: Words> Words for (A, B) {
    fn words(&self, vm: &Vm) -> String {
        format!("{}, {}", self.0.words(vm), self.1.words(vm))
    }
}
