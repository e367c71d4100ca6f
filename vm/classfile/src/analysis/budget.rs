//! A limit on the time and memory of an analysis.
//!
//! The work grows with blocks times locals times handlers, and a class file of a few kilobytes can make each
//! of the three huge. Such a method is refused rather than left to stall the VM.

use crate::VerifyError;

/// About a second of work. A step is one slot copied or compared.
const STEPS: usize = 1 << 28;
/// Keeping a byte costs this many steps, which limits an analysis to 64 MiB.
const STEPS_PER_BYTE: usize = 4;

pub(crate) struct Budget {
    steps_left: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self { steps_left: STEPS }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), VerifyError> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(|| {
            VerifyError::new(
                "Method is too complex",
                format!("Its analysis would take more than {STEPS} steps."),
            )
        })?;
        Ok(())
    }

    /// Pays for keeping `count` things of `size` bytes.
    pub fn keep(&mut self, count: usize, size: usize) -> Result<(), VerifyError> {
        self.spend(count.saturating_mul(size).saturating_mul(STEPS_PER_BYTE))
    }
}
