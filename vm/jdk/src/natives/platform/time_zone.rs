//! `java.util.TimeZone`: the name of the default zone. Its rules come from the JDK's `tzdb.dat`.

use siphon_core::{Natives, Ref, Vm};

use crate::environment::os;
use crate::os::SystemFacts;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/util/TimeZone")
        .native("getSystemTimeZoneID", |vm: &mut Vm, _java_home: Ref| string_from(vm, name))
        .native("getSystemGMTOffsetID", |vm: &mut Vm| string_from(vm, |facts| offset(&name(facts)?)));
}

/// For null the library takes GMT.
fn string_from(vm: &mut Vm, find: impl Fn(&SystemFacts) -> Option<String>) -> Ref {
    find(os(vm).facts()).map_or(Ref::NULL, |text| vm.new_string(&text))
}

fn name(facts: &SystemFacts) -> Option<String> {
    let name = facts.variable("TZ").filter(|name| !name.is_empty()).or(facts.time_zone.clone())?;
    Some(name.trim_start_matches(':').trim_start_matches("posix/").to_owned())
}

/// The library asks for this if it does not know the name. POSIX writes `JST-9` for `GMT+09:00`.
fn offset(name: &str) -> Option<String> {
    let west = name.trim_start_matches(char::is_alphabetic);
    let (hours, minutes) = west.split_once(':').unwrap_or((west, "0"));
    let sign = if hours.starts_with('-') { '+' } else { '-' };
    Some(format!(
        "GMT{sign}{:02}:{:02}",
        hours.parse::<i8>().ok()?.unsigned_abs(),
        minutes.parse::<u8>().ok()?
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn posix_offsets() {
        assert_eq!(super::offset("IST-5:30").as_deref(), Some("GMT+05:30"));
        assert_eq!(super::offset("UTC3").as_deref(), Some("GMT-03:00"));
        assert_eq!(super::offset("Mars/Olympus"), None);
    }
}
