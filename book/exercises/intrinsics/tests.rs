use siphon_core::PlugIns;
use siphon_kit::{Meter, built_in_tiers};

use super::work::ROWS;

pub fn playground() -> PlugIns {
    siphon_intrinsics::register(ROWS);
    built_in_tiers()
}

pub fn plug_ins() -> PlugIns {
    playground().probe(Meter)
}
