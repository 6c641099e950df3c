//! The last step of a `wgsl` artifact, and the only one that knows the platform.
//!
//! The cache holds the desktop's form of the artifact, with all that any browser objects to. So
//! builds for the web and for the desktop share every entry.

use shader_runtime::Target;

use super::resolved::Resolved;
use super::variants;
use crate::back::{self, Output};
use crate::model::browser::{Browser, Objection};
use crate::model::diagnostic::Level;
use crate::model::problem::Problem;
use crate::model::settings::Defines;

/// Adds the objections that `all` lacks. `known` has them as they were before their variant was named.
pub fn gather(
    all: &mut Vec<Objection>,
    known: &mut Vec<Objection>,
    objections: &[Objection],
    variant: &Defines,
) {
    for objection in objections {
        if !known.contains(objection) {
            known.push(objection.clone());
            let mut problem = objection.problem.clone();
            if !variant.is_empty() {
                problem = problem.note(format!("in the variant {}", variants::describe(variant)));
            }
            all.push(Objection { problem, ..*objection });
        }
    }
}

/// The verdict on the variants of one shader.
pub struct Verdict<'a> {
    resolved: &'a Resolved,
    objections: Vec<Objection>,
    known: Vec<Objection>,
}

impl<'a> Verdict<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        Self { resolved, objections: Vec::new(), known: Vec::new() }
    }

    /// Suits the artifacts to the platform, and says whether they may be kept. Those of a shader
    /// with run-time axes have no one `variant`, and were written for the platform.
    pub fn admit(&mut self, outputs: &mut [Output], variant: Option<usize>) -> bool {
        let audience = &self.resolved.settings_for(Target::Wgsl).audience;
        let none = Defines::new();
        let values = variant.map_or(&none, |it| &self.resolved.variants[it]);
        for output in &mut *outputs {
            gather(&mut self.objections, &mut self.known, &output.objections, values);
            if audience.is_for_web && variant.is_some() {
                back::suit_to_web(output, self.resolved.language);
            }
        }
        let mut objections = outputs.iter().flat_map(|it| &it.objections);
        objections.all(|it| audience.level(it) != Some(Level::Error))
    }

    /// The errors and the warnings.
    pub fn problems(self) -> (Vec<Problem>, Vec<Problem>) {
        let audience = &self.resolved.settings_for(Target::Wgsl).audience;
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for objection in self.objections {
            let Some(level) = audience.level(&objection) else { continue };
            let list = if level == Level::Error { &mut errors } else { &mut warnings };
            list.push(with_way_out(objection, audience.is_for_web));
        }
        (errors, warnings)
    }
}

fn with_way_out(Objection { browser, is_advice, problem }: Objection, is_for_web: bool) -> Problem {
    match browser {
        _ if is_advice => problem,
        Browser::WebGl2 => problem
            .help("if the game never runs on WebGL 2, add `browsers = [\"webgpu\"]` to its settings"),
        Browser::WebGpu if is_for_web => problem,
        Browser::WebGpu => problem.help(
            "this fails a build for the web; if there will be none, add `browsers = []` to the settings",
        ),
    }
}
