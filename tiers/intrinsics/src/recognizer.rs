//! Finds the row for a call, and says why if it must not be used.

use std::cell::RefCell;
use std::sync::{LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use siphon_jit::{CompilerInterface, FlagValue, MethodId, names_intrinsic};

use crate::{Intrinsic, table};

#[derive(Clone, Copy)]
struct Entry {
    row: &'static Intrinsic,
    /// Another loader's class may have the name of one in the library.
    is_for_library: bool,
}

/// By class, name and descriptor.
type Index = FxHashMap<(&'static str, (&'static str, &'static str)), Entry>;

static INDEX: LazyLock<RwLock<Index>> = LazyLock::new(|| RwLock::new(index(table::rows(), true)));

thread_local!(static JAVA_ROWS: RefCell<Index> = RefCell::default());

fn index(rows: impl Iterator<Item = &'static Intrinsic>, is_for_library: bool) -> Index {
    rows.map(|row| ((row.class, (row.name, row.descriptor)), Entry { row, is_for_library })).collect()
}

/// Adds rows for all later compilations. They apply to any loader's class of that name, and replace earlier rows.
pub fn register(rows: &'static [Intrinsic]) {
    INDEX.write().unwrap_or_else(PoisonError::into_inner).extend(index(rows.iter(), false));
}

/// Sets the rows that plug-ins in Java have written. They come before all others, for the VM on this thread.
pub fn set_java_rows(rows: &[&'static Intrinsic]) {
    JAVA_ROWS.try_with(|java_rows| java_rows.replace(index(rows.iter().copied(), false))).ok();
}

/// Whether [`register`] has added any.
pub fn has_registered_rows() -> bool {
    INDEX.read().unwrap_or_else(PoisonError::into_inner).values().any(|entry| !entry.is_for_library)
}

/// In no particular order.
pub fn rows() -> Vec<&'static Intrinsic> {
    let mut all = INDEX.read().unwrap_or_else(PoisonError::into_inner).clone();
    JAVA_ROWS.with_borrow(|java_rows| all.extend(java_rows));
    all.values().map(|entry| entry.row).collect()
}

/// Refuses a name in `-XX:DisableIntrinsic` that means no row. HotSpot has more rows, so its names all pass.
pub fn check_names(names: &[String]) -> Result<(), String> {
    let is_unknown = |name: &&String| !name.starts_with('_') && !rows().iter().any(|row| row.is_named(name));
    names.iter().find(is_unknown).map_or(Ok(()), |name| {
        Err(format!("-XX:DisableIntrinsic: no intrinsic is called {name}. Name one as in Math::sqrt."))
    })
}

/// The row for a call of exactly `target`, at `bci` in `caller`. One that does not apply is reported as declined.
pub fn recognize(
    vm: &mut CompilerInterface,
    caller: MethodId,
    bci: u16,
    target: MethodId,
) -> Option<&'static Intrinsic> {
    look_up(vm, target)?.inspect_err(|reason| vm.report_intrinsic(caller, bci, target, Err(reason))).ok()
}

/// The row that names a method, whether or not it applies.
pub fn find(vm: &CompilerInterface, target: MethodId) -> Option<&'static Intrinsic> {
    let method = vm.method(target);
    let class = vm.class(method.class);
    let key = (class.name.as_str(), (method.name.as_str(), method.descriptor.as_str()));
    // The flag is empty when the plug-ins' own code is compiled.
    if let Some(entry) = JAVA_ROWS.with_borrow(|java_rows| java_rows.get(&key).copied())
        && vm.flag("PlugIns") != Some(FlagValue::Names(Vec::new()))
    {
        return Some(entry.row);
    }
    let entry = *INDEX.read().unwrap_or_else(PoisonError::into_inner).get(&key)?;
    (class.is_boot_class || !entry.is_for_library).then_some(entry.row)
}

fn look_up(vm: &CompilerInterface, target: MethodId) -> Option<Result<&'static Intrinsic, &'static str>> {
    let row = find(vm, target)?;
    Some(if row.invoke.has_receiver() == vm.method(target).access_flags.is_static() {
        Err("the call's invoke kind does not fit the row's")
    } else if vm.disabled_intrinsics().iter().any(|name| row.is_named(name)) {
        Err("-XX:DisableIntrinsic names it")
    } else if row.flag.is_some_and(|flag| vm.flag(flag) != Some(FlagValue::Switch(true))) {
        Err("the engine lacks an instruction for it, or a flag forbids that")
    } else if vm.is_rewritten(target) {
        Err("an agent has changed the method")
    } else {
        Ok(row)
    })
}

impl Intrinsic {
    /// Whether `-XX:DisableIntrinsic` means this row by a name.
    fn is_named(&self, name: &str) -> bool {
        names_intrinsic(name, self.class, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_method_has_two_rows() {
        assert_eq!(table::rows().count(), index(table::rows(), true).len());
    }
}
