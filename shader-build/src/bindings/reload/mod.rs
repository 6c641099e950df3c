//! The compiler's side of hot reload.
//!
//! One function states what a game's Rust assumes about a shader. The bindings embed its answer,
//! the daemon publishes it beside each new version, and the runtime compares the two.

mod facts;
mod publisher;

use std::collections::HashMap;

use shader_runtime::Target;
use shader_runtime::reload::published::Differences;

use super::text::literal;
use crate::model::shader::Shader;

pub use facts::used_groups;
pub use publisher::{Publisher, record as published_record};

/// The expression for a shader's `Origin`. Without hot reload, the macro drops all that is in it.
pub fn origin(shader: &Shader) -> String {
    let mut text = format!("::shader_runtime::__origin! {{\n    {};\n", literal(&shader.name));
    for fact in facts::of(shader).lines() {
        text.extend(["    ", &literal(fact), "\n"]);
    }
    text + "}"
}

/// Why a game that was built with `built` cannot run `now`. With none, hot reload is enough.
pub fn restart_reasons(built: &[Shader], now: &[Shader]) -> Vec<String> {
    let now: HashMap<_, _> = now.iter().map(|shader| (&shader.name, shader)).collect();
    let mut reasons = Vec::new();
    for old in built {
        let changes = match now.get(&old.name) {
            None => vec!["it is gone".to_owned()],
            Some(&new) if new == old => continue,
            Some(new) if new.settings.targets != old.settings.targets => {
                vec!["the setting `targets` changed".to_owned()]
            }
            Some(new) => {
                Differences::between(&facts::of(old), &facts::of(new), &running_targets(old))
                    .refusals
            }
        };
        reasons.extend(changes.iter().map(|change| format!("`{}`: {change}", old.name)));
    }
    reasons
}

/// A package that builds WGSL is taken to run on wgpu, and so to have no use here for the slots of
/// its other targets.
fn running_targets(shader: &Shader) -> Vec<Target> {
    let mut targets = shader.settings.targets.clone();
    if targets.contains(&Target::Wgsl) {
        targets.retain(|target| matches!(target, Target::Wgsl | Target::SpirvWgpu));
    }
    targets
}
