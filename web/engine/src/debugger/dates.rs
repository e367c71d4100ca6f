//! Dates, times and lengths of time, in the ISO 8601 that `java.time` prints.

use siphon_core::{Ref, Vm};
use siphon_inspect::calendar::date_of_day;
use siphon_inspect::fields::{self, number, reference};

const SECONDS_PER_DAY: i64 = 86_400;
const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// `None` for any other object.
pub fn text(vm: &Vm, object: Ref) -> Option<String> {
    let get = |name| number(vm, object, name);
    let part = |name| text(vm, reference(vm, object, name)?);
    Some(match fields::library_name(vm, object) {
        "java/time/LocalDate" => date(get("year")?, get("month")?, get("day")?),
        "java/time/LocalTime" => {
            let seconds = seconds(get("second")?, get("nano")?);
            format!(
                "{:02}:{:02}{}",
                get("hour")?,
                get("minute")?,
                if seconds == ":00" { "" } else { &seconds }
            )
        }
        "java/time/LocalDateTime" => format!("{}T{}", part("date")?, part("time")?),
        "java/time/OffsetTime" => part("time")? + &part("offset")?,
        "java/time/OffsetDateTime" => part("dateTime")? + &part("offset")?,
        "java/time/ZonedDateTime" => {
            let offset = part("offset")?;
            let zone = part("zone").filter(|zone| *zone != offset).map(|zone| format!("[{zone}]"));
            part("dateTime")? + &offset + &zone.unwrap_or_default()
        }
        "java/time/ZoneOffset" | "java/time/ZoneRegion" => vm.string(reference(vm, object, "id")?),
        "java/time/Year" => get("year")?.to_string(),
        "java/time/YearMonth" => {
            format!("{}-{:02}", year(get("year")?).trim_start_matches('+'), get("month")?)
        }
        "java/time/MonthDay" => format!("--{:02}-{:02}", get("month")?, get("day")?),
        "java/time/Instant" => instant(get("seconds")?, get("nanos")?),
        "java/time/Duration" => duration(get("seconds")?, get("nanos")?),
        "java/time/Period" => {
            let parts = units(&[(get("years")?, 'Y'), (get("months")?, 'M'), (get("days")?, 'D')]);
            format!("P{}", if parts.is_empty() { "0D" } else { &parts })
        }
        // Printing these two takes the rules of a zone, so they are given in UTC. A setter leaves their time stale.
        "java/util/Date" => match reference(vm, object, "cdate") {
            Some(parts) if number(vm, parts, "normalized")? == 0 => return None,
            _ => instant_of_millis(get("fastTime")?),
        },
        "java/util/GregorianCalendar" if get("isTimeSet")? != 0 => instant_of_millis(get("time")?),
        _ => return None,
    })
}

fn year(year: i64) -> String {
    let sign = match year {
        ..0 => "-",
        0..10_000 => "",
        _ => "+",
    };
    format!("{sign}{:04}", year.abs())
}

fn date(year_number: i64, month: i64, day: i64) -> String {
    format!("{}-{month:02}-{day:02}", year(year_number))
}

/// The fraction has three, six or nine digits, or none.
fn seconds(second: i64, nanos: i64) -> String {
    let fraction = format!(".{nanos:09}");
    format!(":{second:02}{}", fraction.trim_end_matches("000").trim_end_matches('.'))
}

fn instant_of_millis(millis: i64) -> String {
    instant(millis.div_euclid(1000), millis.rem_euclid(1000) * 1_000_000)
}

fn instant(epoch_second: i64, nanos: i64) -> String {
    let (year, month, day) = date_of_day(epoch_second.div_euclid(SECONDS_PER_DAY));
    let date = date(year, month, day);
    let second = epoch_second.rem_euclid(SECONDS_PER_DAY);
    format!("{date}T{:02}:{:02}{}Z", second / 3600, second / 60 % 60, seconds(second % 60, nanos))
}

/// Those that are zero are left out.
fn units(amounts: &[(i64, char)]) -> String {
    amounts
        .iter()
        .filter(|(amount, _)| *amount != 0)
        .map(|(amount, unit)| format!("{amount}{unit}"))
        .collect()
}

fn duration(seconds: i64, nanos: i64) -> String {
    let per_second = i128::from(NANOS_PER_SECOND);
    let total = i128::from(seconds) * per_second + i128::from(nanos);
    let minutes = (total / (60 * per_second)) as i64;
    let rest = total % (60 * per_second);
    let larger = units(&[(minutes / 60, 'H'), (minutes % 60, 'M')]);
    if rest == 0 && !larger.is_empty() {
        return format!("PT{larger}");
    }
    let sign = if rest < 0 { "-" } else { "" };
    let fraction = format!(".{:09}", rest.abs() % per_second);
    format!(
        "PT{larger}{sign}{}{}S",
        rest.abs() / per_second,
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}
