//! From cases to artifacts, with the default settings.

use std::process::Command;

use test_kit::model::{ArtifactEntryPoint, Interface};
use test_kit::{ArtifactFile, Built, Config, Project, Target};

use super::reference::is_fault_of_dxc;
use super::{Case, DRIVER_LACKS, Leg, Outcome};

/// A batch of cases, built. Each is in a folder that is named by its index.
pub struct Build<'a> {
    cases: &'a [Case],
    built: Built,
}

/// One case as one target.
pub struct Artifact<'a> {
    pub case: &'a Case,
    pub file: ArtifactFile,
    /// What `main` became.
    pub entry: ArtifactEntryPoint,
    pub interface: &'a Interface,
}

impl<'a> Build<'a> {
    pub fn new(cases: &'a [Case], legs: &[Leg]) -> Self {
        let project = Project::new();
        for (index, case) in cases.iter().enumerate() {
            match case.name.strip_suffix(".spvasm") {
                Some(stem) => project.file(&format!("shaders/{index}/{stem}.spv"), assemble(case)),
                None => files(case).fold(project.clone(), |project, (name, text)| {
                    project.file(&format!("shaders/{index}/{name}"), text)
                }),
            };
        }
        let mut targets: Vec<_> = legs.iter().map(|leg| leg.target()).collect();
        targets.sort_by_key(|it| it.name());
        targets.dedup();
        // This gives an HLSL source Direct3D's layout, whichever legs are run.
        if cases.iter().any(|case| case.name.ends_with(".hlsl")) && !targets.contains(&Target::Hlsl)
        {
            targets.push(Target::Hlsl);
        }
        Self { cases, built: project.build_with(Config::new().targets(targets)) }
    }

    /// For each case, its artifact or the reason that it has none.
    pub fn artifacts(&self, target: Target) -> Vec<Result<Artifact<'_>, Outcome>> {
        (0..self.cases.len()).map(|index| self.artifact(index, target)).collect()
    }

    fn artifact(&self, index: usize, target: Target) -> Result<Artifact<'_>, Outcome> {
        let folder = format!("{index}/");
        let error = self.built.errors().into_iter().find(|error| {
            error.shader.as_ref().is_none_or(|name| name.starts_with(&folder))
                && error.target.is_none_or(|it| it == target)
        });
        let shader = self.built.shaders.iter().find(|it| it.name.starts_with(&folder));
        let shader = shader.filter(|it| it.artifacts.iter().any(|it| it.target == target));
        let found = shader.and_then(|shader| {
            self.built.artifacts(&shader.name, target).into_iter().find_map(|file| {
                let entry = file.usage.entry_points.iter().find(|it| it.source_name == "main")?;
                let (case, entry) = (&self.cases[index], entry.clone());
                Some(Artifact { case, file, entry, interface: &shader.interface })
            })
        });
        found.ok_or_else(|| match error {
            Some(error) if error.message.contains("panicked") => Outcome::Failed(error.to_string()),
            Some(error) if is_fault_of_dxc(&self.cases[index], &error.message) => {
                Outcome::Refused(format!("{DRIVER_LACKS}a DXC that can compile this source"))
            }
            Some(error) => Outcome::Refused(error.to_string()),
            None => Outcome::Failed("the build gave no error, and no artifact for `main`".into()),
        })
    }
}

/// Each file's name and text. A line `//// NAME` starts another file, for the first to import.
pub fn files(case: &Case) -> impl Iterator<Item = (&str, &str)> {
    let mut texts = case.source.split("\n//// ");
    let own = texts.next().map(|text| (case.name.as_str(), text));
    own.into_iter().chain(texts.filter_map(|text| text.split_once('\n')))
}

/// The binary form of a `.spvasm` case, whose lines that start with `//` are for the harness.
pub fn assemble(case: &Case) -> Vec<u8> {
    let scratch =
        Project::new().file("a.spvasm", format!("\n{}", case.source).replace("\n//", "\n;"));
    let mut command = Command::new("spirv-as");
    command.args(["--target-env", "vulkan1.2", "-o", "a.spv", "a.spvasm"]);
    test_kit::run(command.current_dir(scratch.path(""))).unwrap_or_else(|said| panic!("{said}"));
    std::fs::read(scratch.path("a.spv")).unwrap()
}
