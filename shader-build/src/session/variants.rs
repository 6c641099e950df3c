//! The combinations that a shader is built in.

use std::collections::HashSet;

use shader_runtime::Target;

use crate::model::condition::Key;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Settings};
use crate::model::shader::Language;
use crate::model::space::{self, Space};

/// The most variants of one shader that are built ahead.
const MAX_VARIANTS: usize = 4096;
/// The most combinations that are listed to find the ones that are not skipped.
const MAX_COMBINATIONS: usize = 16 * MAX_VARIANTS;

/// Those that are built ahead: in the order of `only-variants`, or else in that of the axes' names
/// with the last axis changing fastest.
pub fn list(
    shader: &str,
    language: Language,
    settings: &Settings,
) -> Result<Vec<Defines>, Problem> {
    check_names(shader, settings)?;
    let has_run_time_axes = !settings.run_time_variants.is_empty();
    if has_run_time_axes && language != Language::Wgsl && settings.targets.contains(&Target::Wgsl) {
        let message = format!("`{shader}` has `run-time-variants`, which only a WGSL source can");
        return Err(Problem::new(message).help("list the ones that you use under `only-variants`"));
    }
    let too_many = |count: String| {
        Problem::new(format!("`{shader}` has {count} variants, and the limit is {MAX_VARIANTS}"))
            .help("list those that you use under `only-variants`, or make an axis an override")
            .help("if the only target is `wgsl`, name axes under `run-time-variants`")
    };
    let more_than = |most| too_many(format!("more than {most}"));
    if settings.variants.values().map(|values| space::bits(values)).sum::<u32>() > Key::BITS {
        return Err(more_than(usize::MAX).note("the axes may take 128 bits, and a flag takes one"));
    }
    let space = Space::new(settings);
    // Any other target needs every combination built.
    let ahead = if settings.targets == [Target::Wgsl] { !space.run_time } else { Key::MAX };
    let mut keys: Vec<_> = match space.count(ahead) {
        _ if !settings.only_variants.is_empty() => {
            let listed = settings.only_variants.iter().filter_map(|values| space.pattern(values));
            listed.map(|it| it.value).filter(|key| !space.skipped.holds(*key)).collect()
        }
        usize::MAX => return Err(more_than(usize::MAX)),
        count if count > MAX_COMBINATIONS => return Err(too_many(count.to_string())),
        _ => space.combinations(ahead).into_iter().filter_map(|it| space.complete(it, 0)).collect(),
    };
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(*key));
    if keys.len() > MAX_VARIANTS {
        return Err(too_many(keys.len().to_string()));
    }
    if keys.is_empty() {
        let key = if settings.skip_variants.is_empty() { "only-variants" } else { "skip-variants" };
        return Err(Problem::new(format!("`{key}` leaves `{shader}` no variant")));
    }
    Ok(keys.into_iter().map(|key| space.values(key)).collect())
}

fn check_names(shader: &str, settings: &Settings) -> Result<(), Problem> {
    let tables =
        [("skip-variants", &settings.skip_variants), ("only-variants", &settings.only_variants)];
    let valued = tables.into_iter().flat_map(|(key, list)| {
        list.iter().flatten().map(move |(name, value)| (key, name, Some(value)))
    });
    let bare = settings.run_time_variants.iter().map(|name| ("run-time-variants", name, None));
    for (key, name, value) in valued.chain(bare) {
        let fault = match (settings.variants.get(name), value) {
            (Some(values), Some(value)) if !values.contains(value) => {
                format!("`{name}` is never {value}")
            }
            (None, _) if !settings.defines.contains_key(name) => {
                format!("there is no axis `{name}`")
            }
            _ => continue,
        };
        return Err(Problem::new(format!("in `{key}` of `{shader}`, {fault}")));
    }
    Ok(())
}

/// As in `HDR=true, TAPS=5`.
pub fn describe(values: &Defines) -> String {
    values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}
