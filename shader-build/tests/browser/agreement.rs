//! We refuse a WGSL source for the web exactly if Dawn does.

use std::collections::HashMap;

use test_kit::{Project, dawn};

use crate::{assert_dawn_takes, generator};

/// For each source, our first error and Dawn's. Dawn must also take each artifact.
fn verdicts(sources: &[String]) -> Vec<(Option<String>, Option<String>)> {
    let project = Project::new().settings("browsers = ['webgpu']");
    for (index, source) in sources.iter().enumerate() {
        project.file(&format!("shaders/p{index}.wgsl"), source);
    }
    let built = project.for_web().build();
    let errors = built.errors().into_iter().rev();
    let mut ours: HashMap<_, _> =
        errors.map(|it| (it.shader.clone().unwrap(), it.to_string())).collect();
    assert_eq!(assert_dawn_takes(&[built]) + ours.len(), sources.len());
    let theirs = dawn::refusals(sources).into_iter().enumerate();
    theirs.map(|(index, theirs)| (ours.remove(&format!("p{index}")), theirs)).collect()
}

fn program(line: &str) -> String {
    let line = line
        .replace("BUFFER", "@group(0) @binding(0) var<storage, read_write>")
        .replace("BIND", "@group(0) @binding(1)");
    let Some((globals, body)) = line.split_once(" $") else { return line };
    format!(
        "{globals}
         @compute @workgroup_size(1)
         fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) n: u32) {{
             let u = id.x; let b = n > 1u; let x = f32(n);
             {body}
         }}"
    )
}

#[test]
#[ignore = "needs Dawn"]
fn on_each_rule() {
    let lines =
        include_str!("rules.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    let mut lines: Vec<_> = lines.map(str::to_owned).collect();
    // Either side of Chrome's limits.
    lines.extend(
        (122..128)
            .map(|arms| format!(" $ if b {{}}{} else {{ _ = n; }}", " else if b {}".repeat(arms))),
    );
    lines.extend((61..65).map(|deep| format!(" $ {}{}", "if b {".repeat(deep), "}".repeat(deep))));
    lines.extend((511..515).map(|count| format!(" $ _ = n{};", " + n".repeat(count))));

    let (differing, agreeing): (Vec<_>, Vec<_>) = lines.iter().partition(|it| it.starts_with('?'));
    let sources: Vec<_> = agreeing.iter().map(|it| program(it)).collect();
    let mut wrong = String::new();
    for (line, (ours, theirs)) in agreeing.iter().zip(verdicts(&sources)) {
        if ours.is_some() != theirs.is_some() {
            wrong += &format!("{line}\n{}\n", ours.or(theirs).unwrap());
        }
    }
    let sources: Vec<_> = differing.iter().map(|it| program(&it[1..])).collect();
    for (source, theirs) in sources.iter().zip(dawn::refusals(&sources)) {
        if crate::project("a.wgsl", source).for_web().build().errors().is_empty()
            == theirs.is_none()
        {
            wrong += &format!("we no longer differ on {source}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    println!("we agree on {} programs, and differ on {}", agreeing.len(), differing.len());
}

#[test]
#[ignore = "needs Dawn"]
fn on_random_control_flow() {
    let seeds = std::env::var("SHADER_BROWSER_SEEDS").map_or(300, |it| it.parse().unwrap());
    let sources: Vec<_> = (0..seeds).map(generator::program).collect();
    let (mut refused, mut wrong) = (0, Vec::new());
    for (seed, (ours, theirs)) in verdicts(&sources).into_iter().enumerate() {
        refused += u64::from(theirs.is_some());
        // Any other reason would be a mistake of the generator's, and would prove nothing.
        let is_for_uniformity = |it: &String| it.contains("uniform");
        if ours.is_some() != theirs.is_some() || !ours.iter().chain(&theirs).all(is_for_uniformity)
        {
            let (ours, theirs) = (ours.unwrap_or_default(), theirs.unwrap_or_default());
            wrong.push(format!("seed {seed}:\n{}\nwe: {ours}\nDawn: {theirs}", sources[seed]));
        }
    }
    let shortest = wrong.iter().min_by_key(|it| it.len());
    assert!(wrong.is_empty(), "{} differ, such as {}", wrong.len(), shortest.unwrap());
    println!("we agree on {seeds} programs, of which Dawn refuses {refused}");
    assert!((seeds / 4..seeds * 3 / 4).contains(&refused));
}
