//! The Gregorian calendar, for showing a time without calling Java.

/// The year, the month and the day of a day that is counted from 1970.
///
/// Years are counted from March here, so that a leap day is last. The calendar repeats every 400 of them.
pub fn date_of_day(epoch_day: i64) -> (i64, i64, i64) {
    const DAYS_PER_CYCLE: i64 = 146_097;
    const MARCH_OF_YEAR_0_TO_EPOCH: i64 = 719_468;
    let days = epoch_day + MARCH_OF_YEAR_0_TO_EPOCH;
    let day_of_cycle = days.rem_euclid(DAYS_PER_CYCLE);
    let days_before = |year: i64| 365 * year + year / 4 - year / 100 + year / 400;
    let estimate = day_of_cycle / 365;
    let year_of_cycle = estimate - i64::from(days_before(estimate) > day_of_cycle);
    let day_of_year = day_of_cycle - days_before(year_of_cycle);
    // Five months have 153 days, from March and again from August.
    let months = (5 * day_of_year + 2) / 153;
    let day = day_of_year - (153 * months + 2) / 5 + 1;
    let year = 400 * days.div_euclid(DAYS_PER_CYCLE) + year_of_cycle + (months + 2) / 12;
    (year, (months + 2) % 12 + 1, day)
}
