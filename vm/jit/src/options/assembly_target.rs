//! `-XX:AssemblyTarget`.

use super::flags::{FlagError, FlagValue, Setting, Written};

/// The architecture whose machine code `-XX:+PrintAssembly` shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AssemblyTarget(Option<&'static str>);

const NAMES: [&str; 2] = ["x86_64", "aarch64"];

impl AssemblyTarget {
    /// `None` for the one that runs the code.
    pub fn name(self) -> Option<&'static str> {
        self.0
    }
}

impl Setting for AssemblyTarget {
    fn value(&self) -> FlagValue {
        FlagValue::Text(self.0.unwrap_or_default().into())
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        let name = written.value(&NAMES.join("|"), |given| NAMES.into_iter().find(|&name| name == given))?;
        self.0 = Some(name);
        Ok(())
    }
}
