//! Stage files of one name that belong to different kinds of pipeline.
//!
//! `sparks.comp` and `sparks.frag` are one shader where they can be, and then share their groups.
//! But no pipeline holds both, so nothing makes their author keep the bindings apart. Where the
//! files compile only apart, each kind is a shader: `sparks`, and `sparks.comp`.

use shader_runtime::Stage;

use super::discover::Candidate;
use super::link::{Findings, Linked, Task};
use crate::model::shader::{Language, ShaderFile};

/// The files of each kind of pipeline that has any, with what its name ends in unless it is first.
pub fn kinds(files: &[ShaderFile]) -> Vec<(&'static str, Vec<ShaderFile>)> {
    use Stage::*;
    let kind = |file: &&ShaderFile| match file.stage {
        Some(Compute) => "comp",
        Some(RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable) => "rgen",
        _ => "",
    };
    let of_kind =
        |ending| (ending, Vec::from_iter(files.iter().filter(|it| kind(it) == ending).cloned()));
    ["", "comp", "rgen"].map(of_kind).into_iter().filter(|(_, files)| !files.is_empty()).collect()
}

/// Links the task's files or, if they link only apart, the first kind of them. `then` gets the task
/// for whichever it was, and the files that were left out.
pub fn link<T>(
    task: &Task,
    then: impl FnOnce(&Task, Option<Linked>, Findings, Vec<ShaderFile>) -> T,
) -> T {
    let mut findings = Findings::default();
    let (linked, kinds) = (task.link(&mut findings), kinds(task.files));
    let is_whole =
        |it: &Option<Linked>| it.as_ref().is_some_and(|it| it.runs.len() == task.runs.len());
    if let [(_, files), others @ ..] = &kinds[..]
        && !others.is_empty()
        && !is_whole(&linked)
    {
        let first = Task { files, ..*task };
        // All the files decide whether they stay apart, so all stay among its inputs.
        let mut own = Findings { probes: findings.probes.clone(), ..Findings::default() };
        let links = |files| is_whole(&Task { files, ..*task }.link(&mut Findings::default()));
        let alone = first.link(&mut own);
        if is_whole(&alone) && others.iter().all(|(_, files)| links(files)) {
            return then(
                &first,
                alone,
                own,
                others.iter().flat_map(|(_, it)| it.clone()).collect(),
            );
        }
    }
    then(task, linked, findings, Vec::new())
}

/// The shaders that the files which `candidate` has left out make.
pub fn parted(
    candidate: &Candidate,
    language: Language,
    left_out: &[ShaderFile],
) -> Vec<Candidate> {
    let part = |(ending, files): (_, Vec<_>)| Candidate {
        name: format!("{}.{ending}", candidate.name),
        parted_from: Some(candidate.name.clone()),
        ..Candidate::new(
            String::new(),
            candidate.roots.clone(),
            files.into_iter().map(|it| (language, it)).collect(),
        )
    };
    kinds(left_out).into_iter().map(part).collect()
}

/// The name of the candidate that a shader of this name would have been parted from.
pub fn whole_name(name: &str) -> Option<&str> {
    name.strip_suffix(".comp").or(name.strip_suffix(".rgen"))
}
