//! How often the scheduler looks at the clock during work that counts no ticks: natives, tasks and allocation.
//!
//! One such *errand* may take nanoseconds or a second, and reading the clock after each would double the cost of the
//! quick ones. So the looks grow rarer while little time passes between them, and follow every errand again as soon
//! as much does. No native has to say what it costs.

/// In nanoseconds.
const LITTLE_TIME: u64 = 200_000;
const MAX_ERRANDS: u32 = 32;

#[derive(Default)]
pub(super) struct Pace {
    pub latest_look: u64,
    errands_between_looks: u32,
    errands_left: u32,
}

impl Pace {
    /// Says whether it is time for a look.
    #[inline]
    pub fn count_errand(&mut self) -> bool {
        self.errands_left = self.errands_left.saturating_sub(1);
        self.errands_left == 0
    }

    pub fn note_look(&mut self, now: u64) {
        let is_quick = now - self.latest_look < LITTLE_TIME;
        self.errands_between_looks =
            if is_quick { (2 * self.errands_between_looks).clamp(1, MAX_ERRANDS) } else { 1 };
        self.errands_left = self.errands_between_looks;
        self.latest_look = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the number of looks.
    fn run(pace: &mut Pace, now: &mut u64, errands: u32, nanos_each: u64) -> u32 {
        let mut looks = 0;
        for _ in 0..errands {
            *now += nanos_each;
            if pace.count_errand() {
                pace.note_look(*now);
                looks += 1;
            }
        }
        looks
    }

    #[test]
    fn quick_errands_are_seldom_timed_and_slow_ones_always() {
        let mut pace = Pace::default();
        let mut now = 0;
        assert!(run(&mut pace, &mut now, 3200, 50) < 110);
        assert!(run(&mut pace, &mut now, MAX_ERRANDS, 1_000_000) >= 1);
        assert_eq!(run(&mut pace, &mut now, 10, 1_000_000), 10);
    }
}
