//! The log's `vm`: what the VM is made of, and how it is set.

use siphon_core::compiler::{Helper, IntrinsicSummary};
use siphon_core::layout::global;
use siphon_core::{Options, Vm, well_known};
use siphon_log::record::{Description, Flag, Intrinsic, Tier};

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
    ("MARK", global::MARK),
    ("LAPS", global::LAPS),
    ("THREAD", global::THREAD),
    ("EXCEPTION", global::EXCEPTION),
];

pub(super) fn record(vm: &Vm) -> Description {
    let tiers = vm.all_tiers().iter().map(|tier| Tier {
        name: tier.name().into(),
        passes: tier.passes().into_iter().map(str::to_owned).collect(),
    });
    let flags = Options::FLAGS.iter().map(|flag| Flag {
        name: flag.name.into(),
        value: vm.options().flag(flag.name).map(|value| value.to_string()).unwrap_or_default(),
        meaning: flag.meaning.into(),
    });
    let mut intrinsics: Vec<_> = vm.all_tiers().iter().flat_map(|tier| tier.intrinsics()).collect();
    intrinsics.sort_unstable_by_key(|row| (row.class, row.name, row.descriptor));
    intrinsics.dedup_by_key(|row| (row.class, row.name, row.descriptor));
    Description {
        tiers: tiers.collect(),
        flags: flags.collect(),
        intrinsics: intrinsics.into_iter().map(intrinsic).collect(),
        symbols: well_known::TEXTS.iter().map(|&text| text.into()).collect(),
        helpers: Helper::ALL.iter().map(|helper| helper.name().into()).collect(),
        globals: GLOBALS.iter().map(|&(name, address)| (name.into(), address)).collect(),
    }
}

fn intrinsic(row: IntrinsicSummary) -> Intrinsic {
    Intrinsic {
        method: format!("{}::{}", row.class.replace('/', "."), row.name),
        descriptor: row.descriptor.into(),
        invoke: format!("{:?}", row.invoke).to_lowercase(),
        effects: row.effects,
    }
}
