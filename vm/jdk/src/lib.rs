//! Boots the OpenJDK 25 class library on Siphon, and supplies its natives.

pub mod os;
pub mod image;
pub mod release;
