//! The event log's `vm`: what the VM is made of, and how it is set.

use serde_json::{Value, json};

use crate::compiler::Helper;
use crate::layout::global;
use crate::{Options, Vm, well_known};

/// The words that compiled code reaches by their addresses.
const GLOBALS: &[(&str, u32)] = &[
    ("STATUS", global::STATUS),
    ("TICKS", global::TICKS),
    ("STACK_LIMIT", global::STACK_LIMIT),
    ("ALLOCATION_TOP", global::ALLOCATION_TOP),
    ("ALLOCATION_LIMIT", global::ALLOCATION_LIMIT),
    ("LOCK_TOP", global::LOCK_TOP),
    ("LOCK_LIMIT", global::LOCK_LIMIT),
    ("THREAD_NUMBER", global::THREAD_NUMBER),
    ("ORIGIN", global::ORIGIN),
    ("THREAD", global::THREAD),
    ("EXCEPTION", global::EXCEPTION),
];

impl Vm {
    /// The second line of an event log.
    pub fn log_description(&self) -> String {
        let tiers =
            self.watch.tiers.iter().map(|tier| json!({ "name": tier.name(), "passes": tier.passes() }));
        let flags = Options::FLAGS.iter().map(|flag| {
            let value = self.options.flag(flag.name).map(|value| value.to_string());
            json!({ "name": flag.name, "value": value, "meaning": flag.meaning })
        });
        let mut intrinsics: Vec<_> = self.watch.tiers.iter().flat_map(|tier| tier.intrinsics()).collect();
        intrinsics.sort_unstable_by_key(|row| (row.class, row.name, row.descriptor));
        intrinsics.dedup_by_key(|row| (row.class, row.name, row.descriptor));
        let intrinsics = intrinsics.into_iter().map(|row| {
            json!({
                "method": format!("{}::{}", row.class.replace('/', "."), row.name), "descriptor": row.descriptor,
                "invoke": format!("{:?}", row.invoke).to_lowercase(), "effects": row.effects,
            })
        });
        let description = json!({
            "kind": "vm", "time": self.uptime() / 1000, "tiers": tiers.collect::<Value>(),
            "flags": flags.collect::<Value>(), "intrinsics": intrinsics.collect::<Value>(),
            "symbols": well_known::TEXTS, "globals": GLOBALS,
            "helpers": Helper::ALL.iter().map(|helper| helper.name()).collect::<Value>(),
        });
        description.to_string()
    }
}
