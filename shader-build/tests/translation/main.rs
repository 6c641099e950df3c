//! GLSL, HLSL and SPIR-V sources on their way to the other targets, a module for each concern.
//! What the translations compute is tested in `conformance`, by `differential` and `texture_matrix`.

mod buffers;
mod corpus;
mod damaged;
mod marks;
mod refusals;
mod textures;
mod varyings;

use test_kit::{Built, Project, Target, build_file, probe, validate};

const TEXT_TARGETS: [Target; 4] = [Target::Msl, Target::Hlsl, Target::GlslEs, Target::Wgsl];

/// One shader, with each of its artifacts validated.
struct Translated(Built);

impl Translated {
    fn new(built: Built) -> Self {
        for artifact in built.all_artifacts() {
            validate(&artifact).unwrap_or_else(|error| panic!("{error}\n{}", artifact.text()));
        }
        Self(built)
    }

    fn probe(name: &str) -> Self {
        Self::new(build_file(probe(name), &TEXT_TARGETS))
    }

    /// The source's first line is the second of the file.
    fn glsl(stage: &str, source: &str, targets: &[Target]) -> Self {
        let file = format!("a.{stage}");
        let project = Project::new().file(&file, format!("#version 460\n{source}"));
        Self::new(build_file(project.path(&file), targets))
    }

    #[track_caller]
    fn everywhere(self) -> Self {
        Self(self.0.assert_ok())
    }

    /// On one line.
    #[track_caller]
    fn text(&self, target: Target) -> String {
        let text = self.0.artifact(&self.0.shaders[0].name, target).text();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn has(&self, target: Target, parts: &[&str]) -> &Self {
        let text = self.text(target);
        parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
        self
    }

    #[track_caller]
    fn refuses(&self, target: Target, line: usize, reason: &str) -> &Self {
        let mut errors = self.0.errors().into_iter();
        let is_it = |it: &test_kit::Diagnostic| {
            it.target == Some(target) && it.line == Some(line) && it.message.contains(reason)
        };
        assert!(
            errors.any(is_it),
            "no `{reason}` for {target} at line {line}:\n{}",
            self.0.rendered()
        );
        self
    }
}
