use siphon_core::PlugIns;

use super::work::Template;

pub fn plug_ins() -> PlugIns {
    siphon_kit::with_tier(Template)
}

pub fn playground() -> PlugIns {
    siphon_kit::for_the_program(Template)
}
