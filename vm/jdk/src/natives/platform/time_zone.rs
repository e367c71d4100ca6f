//! `java.util.TimeZone`: the name of the default zone. Its rules come from the JDK's `tzdb.dat`.

use siphon_core::{Natives, Ref, Vm};

use crate::environment::os;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/util/TimeZone")
        .native("getSystemTimeZoneID", name)
        .native("getSystemGMTOffsetID", offset);
}

/// For null the library takes GMT.
fn name(vm: &mut Vm, _java_home: Ref) -> Ref {
    let os = os(vm);
    let facts = os.facts();
    let Some(name) = facts.variable("TZ").filter(|name| !name.is_empty()).or_else(facts.time_zone) else {
        return Ref::NULL;
    };
    vm.new_string(name.trim_start_matches(':').trim_start_matches("posix/"))
}

/// The library asks for this if it does not know the name, as when `TZ` is a POSIX rule or a path. The zone then
/// keeps the offset of this moment.
fn offset(vm: &mut Vm) -> Ref {
    let Some(seconds) = (os(vm).facts().utc_offset)() else { return Ref::NULL };
    let sign = if seconds < 0 { '-' } else { '+' };
    match seconds.abs() / 60 {
        0 => vm.new_string("GMT"),
        minutes => vm.new_string(&format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60)),
    }
}
