//! How much of eden is filled before it is collected.
//!
//! A large eden gives objects time to die. But if they die at once anyway, a small one costs little more to collect,
//! and stays in the processor's cache. So the share in use halves while scavenges find next to nothing to do, and is
//! whole again as soon as one has work.

use crate::MIB;

const LEAST_SIZE: u32 = 3 * MIB;

/// A scavenge is cheap if it handles less than this share of eden's bytes, and costly if it handles more than that.
const CHEAP: u32 = 64;
const COSTLY: u32 = 24;

/// In bytes.
#[derive(Clone, Copy)]
pub(crate) struct EdenUse {
    pub size: u32,
    least: u32,
    whole: u32,
    cheap_scavenges: u32,
    /// How many of those it takes to shrink. It doubles each time that shrinking was a mistake.
    patience: u32,
}

impl EdenUse {
    pub fn new(whole: u32, may_shrink: bool) -> EdenUse {
        let least = if may_shrink { LEAST_SIZE.min(whole) } else { whole };
        EdenUse { size: whole, least, whole, cheap_scavenges: 0, patience: 2 }
    }

    /// A collection has handled so many bytes, of objects, roots and cards.
    pub fn adapt(&mut self, work: u64) {
        let is_cheap = work < (self.size / CHEAP).into();
        self.cheap_scavenges = if is_cheap { self.cheap_scavenges + 1 } else { 0 };
        if self.cheap_scavenges >= self.patience {
            self.cheap_scavenges = 0;
            self.size = (self.size / 2 / MIB * MIB).max(self.least);
        } else if work > (self.size / COSTLY).into() && self.size < self.whole {
            self.size = self.whole;
            self.patience = self.patience.saturating_mul(2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes_after(eden: &mut EdenUse, works: &[u64]) -> Vec<u32> {
        let after = |&work: &u64| {
            eden.adapt(work);
            eden.size / MIB
        };
        works.iter().map(after).collect()
    }

    #[test]
    fn it_shrinks_while_nothing_survives_and_more_slowly_after_a_mistake() {
        let mut eden = EdenUse::new(16 * MIB, true);
        assert_eq!(sizes_after(&mut eden, &[0; 8]), [16, 8, 8, 4, 4, 3, 3, 3]);
        assert_eq!(sizes_after(&mut eden, &[MIB.into(), 0, 0, 0, 0]), [16, 16, 16, 16, 8]);
    }

    #[test]
    fn a_size_that_the_user_has_given_stays() {
        assert_eq!(sizes_after(&mut EdenUse::new(16 * MIB, false), &[0; 4]), [16; 4]);
    }
}
