pub(super) fn register(_: &mut siphon_core::Natives) {}
