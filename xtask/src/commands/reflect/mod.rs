//! `reflect`.

mod tables;

use std::path::Path;
use std::time::Instant;

use shader_build::model::Language;
use shader_build::session::plumbing::{absolute, classify};
use shader_build::session::{Outcome, Project, Report, Request};
use shader_build::{Diagnostic, Level, Target};

use crate::builder::Builder;
use crate::cli::{ReflectArgs, SettingsArgs};
use crate::failure::Failure;
use crate::json::lines;
use crate::output::{Output, Summary};
use crate::workspace::cargo_config::CargoConfig;
use crate::workspace::{self, Build, Packages, Platform, Reach};

pub fn run(
    ReflectArgs { path, mut settings }: ReflectArgs,
    output: &Output,
) -> Result<bool, Failure> {
    let started = Instant::now();
    let is_config_asked_for = settings.config.is_some();
    workspace::find_config(&mut settings, &path);
    let (path, builder) = (absolute(&path), Builder::new(&settings, false, output)?);
    let build = |settings: &SettingsArgs| {
        let (package, project) = project(&path, settings, is_config_asked_for)?;
        let mut request = Request::default();
        (request.threads, request.only) = (settings.jobs, path.is_file().then(|| path.clone()));
        let outcome = builder.compile(package.as_deref(), &project, &request)?;
        if project.manifest.is_some() && outcome.reports.is_empty() && outcome.succeeded() {
            let why = "`exclude` covers it, or its name is not a shader's";
            return Err(format!(
                "its {} does not build {}: {why}",
                if package.is_some() { "package" } else { "tree" },
                path.display()
            )
            .into());
        }
        Ok::<_, Failure>((package, outcome))
    };
    // Unless targets are asked for, one that cannot hold the shader is a finding and no failure.
    let is_survey = settings.targets.is_empty();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // `files` can make HLSL of a `.vert`.
    let may_be_hlsl = classify(&name)
        .is_none_or(|(_, it, _)| matches!(it, Language::Hlsl | Language::Glsl | Language::Slang));
    let as_set = (is_survey && may_be_hlsl).then(|| build(&settings)).transpose()?;
    if is_survey {
        settings.targets = Target::ALL.to_vec();
    }
    let (package, mut outcome) = build(&settings)?;
    let package = package.as_deref();
    if let Some((_, as_set)) = as_set {
        keep_own_layouts(&mut outcome, as_set);
    }
    let mut refusals = Vec::new();
    for report in outcome.reports.iter_mut().filter(|_| is_survey) {
        refusals.extend(
            report.diagnostics.extract_if(.., |it| it.target.is_some() && it.level == Level::Error),
        );
    }
    output.diagnostics(package, outcome.all_diagnostics());
    for shader in outcome.shaders() {
        match output.is_json {
            true => output.json(&lines::reflection(package, &shader)),
            false => output.print(tables::describe(&shader)),
        }
    }
    for refusal in &refusals {
        match output.is_json {
            true => output.diagnostics(package, [&as_warning(refusal)]),
            false => output.print(format!("\n{}\n", refusal.message)),
        }
    }
    builder.flush();
    let mut summary = Summary::of([&outcome]);
    summary.success &= summary.shaders > 0;
    if output.is_json {
        output.finished(&summary, started.elapsed());
    }
    Ok(summary.success)
}

/// HLSL's buffers are laid out by its targets, so a survey of them all may show offsets that no
/// build has. Such a shader is shown with its own targets.
fn keep_own_layouts(survey: &mut Outcome, as_set: Outcome) {
    let layouts = |report: &Report| {
        let interface = report.shader()?.interface;
        let members = interface.structs.into_iter().flat_map(|it| it.members);
        let buffers = interface.resources.into_iter().filter_map(|it| Some((0, it.ty?)));
        Some(Vec::from_iter(members.map(|it| (it.offset, it.ty)).chain(buffers)))
    };
    for (surveyed, own) in survey.reports.iter_mut().zip(as_set.reports) {
        if layouts(&own).is_some_and(|own| Some(own) != layouts(surveyed)) {
            *surveyed = own;
            let message = format!(
                "the buffers of `{}` are laid out otherwise once it has `hlsl` or `dxil`, so only \
                 its own targets are shown; `--targets` shows others",
                surveyed.name
            );
            survey.diagnostics.push(Diagnostic::plain(Level::Warning, message));
        }
    }
}

fn as_warning(error: &Diagnostic) -> Diagnostic {
    let text = error.to_string();
    let mut warning = Diagnostic::plain(Level::Warning, text.trim_start_matches("error: "));
    let Diagnostic { shader, target, file, line, column, message, .. } = error.clone();
    (warning.shader, warning.target, warning.message) = (shader, target, message);
    (warning.file, warning.line, warning.column) = (file, line, column);
    warning
}

/// The package whose `dir` holds the file, with its name, or else the path as a loose one.
fn project(
    path: &Path,
    settings: &SettingsArgs,
    is_config_asked_for: bool,
) -> Result<(Option<String>, Project), Failure> {
    if let Some(config) = &settings.config {
        let project = workspace::from_file(config, settings)?;
        return match project.inputs.iter().any(|dir| path.starts_with(dir)) {
            true if path.is_file() || project.inputs.iter().any(|dir| path == dir) => {
                Ok((None, project))
            }
            _ if is_config_asked_for => {
                Err(format!("{} is not a shader of {}", path.display(), config.display()).into())
            }
            _ => Ok((None, workspace::loose(&[path.to_owned()], settings)?)),
        };
    }
    let flags = &settings.packages;
    let is_asked_for =
        flags.manifest_path.is_some() || !flags.package.is_empty() || !settings.features.is_empty();
    let mut manifests = path.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
    let manifest = flags.manifest_path.clone().or_else(|| manifests.find(|file| file.is_file()));
    let metadata = manifest.filter(|_| path.is_file()).map(|it| workspace::metadata(Some(&it)));
    // A manifest that cargo cannot read may have nothing to do with this file.
    if let Some(metadata) = metadata.filter(|it| it.is_ok() || is_asked_for).transpose()? {
        let roots = workspace::roots(&metadata, flags)?;
        let config = CargoConfig::load();
        let platform = Platform::new(settings.platform.as_deref(), &config);
        let build = Build::new(&metadata, settings, &platform);
        let packages = Packages::find(&build, &roots, Reach::Roots, &config)?;
        let mut loader = workspace::loader(&build, &roots, &packages);
        for package in &packages.with_shaders {
            let project = loader.project(package)?;
            if project.inputs.iter().any(|dir| path.starts_with(dir)) {
                return Ok((Some(package.name.clone()), project));
            }
        }
    }
    if is_asked_for {
        return Err(format!("{} is not a shader of that package", path.display()).into());
    }
    Ok((None, workspace::loose(&[path.to_owned()], settings)?))
}
