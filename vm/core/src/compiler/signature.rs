//! Erased signatures: all that Wasm needs to know of a method's descriptor.

use siphon_classfile::{Kind, descriptor};
use wasm_encoder::ValType;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// With the receiver, but without the frame and the method record that every function takes first.
    pub parameters: Vec<ValType>,
    pub result: Option<ValType>,
}

impl Signature {
    pub fn of(descriptor: &str, has_receiver: bool) -> Signature {
        let receiver = has_receiver.then_some(Kind::Reference);
        let kinds = receiver.into_iter().chain(descriptor::parameters(descriptor).map(Kind::of));
        Signature {
            parameters: kinds.map(Signature::value_type).collect(),
            result: descriptor::return_kind(descriptor).map(Signature::value_type),
        }
    }

    pub fn value_type(kind: Kind) -> ValType {
        match kind {
            Kind::Int | Kind::Reference => ValType::I32,
            Kind::Long => ValType::I64,
            Kind::Float => ValType::F32,
            Kind::Double => ValType::F64,
        }
    }
}
