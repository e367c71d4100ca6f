//! The names by which a tier knows classes and their members: indices in the VM's tables.

use cranelift_entity::entity_impl;
use serde::{Deserialize, Serialize};

/// A class, an interface, an array class or a primitive type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClassId(u32);
entity_impl!(ClassId);

/// A field, static or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FieldId(u32);
entity_impl!(FieldId);

/// A method, a constructor or a static initializer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MethodId(u32);
entity_impl!(MethodId);
