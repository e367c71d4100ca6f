//! Looking into the table of interned strings without adding to it, as a debugger must.

use crate::Vm;
use crate::values::Ref;

impl Vm {
    /// The object that a literal with these UTF-16 code units stands for, if there is one yet.
    pub fn interned_string(&self, units: &[u16]) -> Option<Ref> {
        self.interned_strings.get(units).map(|&root| self.memory.read(root))
    }
}
