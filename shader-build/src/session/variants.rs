//! The combinations that a shader is built in.

use crate::model::problem::Problem;
use crate::model::settings::{Defines, Settings};

/// The most variants that one shader may have.
const MAX_VARIANTS: usize = 4096;
/// The most combinations that are listed to find the ones that are not skipped.
const MAX_COMBINATIONS: usize = 16 * MAX_VARIANTS;

/// In the order of the axes' names, with the last axis changing fastest.
pub fn list(shader: &str, settings: &Settings) -> Result<Vec<Defines>, Problem> {
    check_skips(shader, settings)?;
    let too_many = |count: String| {
        Problem::new(format!("`{shader}` has {count} variants, and the limit is {MAX_VARIANTS}"))
            .help("drop an axis, or make it an override that a pipeline sets")
    };
    let count =
        settings.variants.values().try_fold(1usize, |count, axis| count.checked_mul(axis.len()));
    let count = count.ok_or_else(|| too_many(format!("more than {}", usize::MAX)))?;
    if count > MAX_COMBINATIONS {
        return Err(too_many(count.to_string()));
    }

    let combination = |mut number: usize| {
        settings.variants.iter().rev().map(move |(name, values)| {
            let value = &values[number % values.len()];
            number /= values.len();
            (name, value)
        })
    };
    let mut is_kept = vec![true; count];
    for skip in &settings.skip_variants {
        matching(skip, settings).into_iter().for_each(|number| is_kept[number] = false);
    }
    let kept: Vec<_> = (0..count).filter(|number| is_kept[*number]).collect();
    if kept.len() > MAX_VARIANTS {
        return Err(too_many(kept.len().to_string()));
    }
    if kept.is_empty() {
        return Err(Problem::new(format!("`skip-variants` leaves `{shader}` no variant")));
    }
    let owned =
        |number| combination(number).map(|(name, value)| (name.clone(), value.clone())).collect();
    Ok(kept.into_iter().map(owned).collect())
}

/// The numbers of the combinations that have all these values.
fn matching(skip: &Defines, settings: &Settings) -> Vec<usize> {
    let mut fixed = skip.iter().filter(|(name, _)| !settings.variants.contains_key(*name));
    if fixed.any(|(name, value)| settings.defines.get(name) != Some(value)) {
        return Vec::new();
    }
    settings.variants.iter().fold(vec![0], |numbers, (name, values)| {
        let fits = |index: &usize| skip.get(name).is_none_or(|value| *value == values[*index]);
        let indices: Vec<_> = (0..values.len()).filter(fits).collect();
        let extend = |number: usize| indices.iter().map(move |index| number * values.len() + index);
        numbers.into_iter().flat_map(extend).collect()
    })
}

fn check_skips(shader: &str, settings: &Settings) -> Result<(), Problem> {
    for (name, value) in settings.skip_variants.iter().flatten() {
        let fault = match settings.variants.get(name) {
            Some(values) if !values.contains(value) => format!("`{name}` is never {value}"),
            None if !settings.defines.contains_key(name) => format!("there is no axis `{name}`"),
            _ => continue,
        };
        return Err(Problem::new(format!("in `skip-variants` of `{shader}`, {fault}")));
    }
    Ok(())
}

/// As in `HDR=true, TAPS=5`.
pub fn describe(values: &Defines) -> String {
    values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}
