//! The table in words, for the event log and the playground.

use siphon_jit::IntrinsicSummary;

use crate::{Access, Intrinsic, rows};

/// What a tier that uses the table answers to [`Tier::intrinsics`](siphon_jit::Tier::intrinsics).
pub fn summaries() -> Vec<IntrinsicSummary> {
    let summary = |row: &'static Intrinsic| {
        let effects = [
            touched(row.effects.reads).map(|what| format!("reads {what}")),
            touched(row.effects.writes).map(|what| format!("writes {what}")),
            row.can_throw.then(|| "may throw".into()),
            row.is_partial.then(|| "leaves some cases to the method".into()),
            row.special.map(|_| "the optimizing tier knows its meaning".into()),
        ];
        let effects = effects.into_iter().flatten().collect();
        IntrinsicSummary {
            class: row.class,
            name: row.name,
            descriptor: row.descriptor,
            invoke: row.invoke,
            effects,
        }
    };
    rows().into_iter().map(summary).collect()
}

fn touched(access: Access) -> Option<String> {
    match access {
        Access::Nothing => None,
        Access::Elements(element) => Some(format!("{}[]", element.name())),
        Access::AllElements => Some("any array".into()),
        Access::Anything => Some("anything".into()),
    }
}
