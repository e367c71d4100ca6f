//! Guesses what a mistyped option has meant.

/// A line that names the known option that is a slip of the finger away, if there is one.
pub(super) fn hint<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let distance = |name: &str| strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase());
    let nearest = known.min_by_key(|name| distance(name))?;
    (distance(nearest) <= (nearest.len() / 5).clamp(1, 3)).then(|| format!("\nDid you mean '{nearest}'?"))
}
