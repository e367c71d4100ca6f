//! Erased signatures: all that Wasm needs to know of a method's descriptor.

use siphon_classfile::{Kind, descriptor};
use wasm_encoder::ValType;

/// A method's parameters and result as Wasm types. `(I)V` and `(Ljava/lang/String;)V` have the same one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// With the receiver, but without the frame and the method record that every function takes first.
    pub parameters: Vec<ValType>,
    /// `None` is `void`.
    pub result: Option<ValType>,
}

impl Signature {
    /// Erases a method descriptor, such as `(IJ)V`. A receiver becomes the first parameter.
    pub fn of(descriptor: &str, has_receiver: bool) -> Signature {
        let receiver = has_receiver.then_some(Kind::Reference);
        let kinds = receiver.into_iter().chain(descriptor::parameters(descriptor).map(Kind::of));
        Signature {
            parameters: kinds.map(Signature::value_type).collect(),
            result: descriptor::return_kind(descriptor).map(Signature::value_type),
        }
    }

    /// The descriptor of a static method that has this signature.
    pub fn descriptor(&self) -> String {
        let letter = |value_type: &ValType| match value_type {
            ValType::I64 => 'J',
            ValType::F32 => 'F',
            ValType::F64 => 'D',
            _ => 'I',
        };
        let parameters: String = self.parameters.iter().map(letter).collect();
        format!("({parameters}){}", self.result.as_ref().map_or('V', letter))
    }

    /// The Wasm type that holds a value of this kind. A reference is an address, and so an `i32`.
    pub fn value_type(kind: Kind) -> ValType {
        match kind {
            Kind::Int | Kind::Reference => ValType::I32,
            Kind::Long => ValType::I64,
            Kind::Float => ValType::F32,
            Kind::Double => ValType::F64,
        }
    }
}
