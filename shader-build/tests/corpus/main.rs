//! Every real shader, for every target: it builds and its validator accepts it, or it is refused
//! for a reason that is listed here as true.

use std::collections::BTreeMap;
use std::sync::Mutex;

use test_kit::corpus::{self, Row};
use test_kit::{Target, validate};

const TARGETS: [Target; 6] =
    [Target::Spirv, Target::Msl, Target::Hlsl, Target::Dxil, Target::GlslEs, Target::Wgsl];

/// What a target truly lacks, in the words of its refusal.
const TRUE_REASONS: &[(Target, &str)] = &[
    (Target::GlslEs, "has no binding arrays"),
    (Target::GlslEs, "has no clip distances"),
    (Target::GlslEs, "has no 16-bit"),
    (Target::GlslEs, "needs a format for the storage texture"),
    (Target::Wgsl, "needs a format for the storage texture"),
    (Target::Wgsl, "`SV_InstanceID` counts from 0 in Direct3D"),
];

#[derive(Default)]
struct Tally {
    /// By language and target: how many built, and of how many.
    counts: BTreeMap<(String, Target), (usize, usize)>,
    refusals: Vec<String>,
    faults: Vec<String>,
}

#[test]
#[ignore = "needs the corpus, glslang, spirv-val, DXC and clang"]
fn every_pair_is_valid_or_refused_for_a_true_reason() {
    let rows = Mutex::new(corpus::rows());
    let tally = Mutex::new(Tally::default());
    let next = || rows.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|row| judge(&row, &tally)));
        }
    });
    let Tally { counts, mut refusals, faults } = tally.into_inner().unwrap();
    for ((language, target), (built, all)) in &counts {
        println!("{language:5} {target:8} {built:3} of {all}");
    }
    refusals.sort();
    println!("{}", refusals.join("\n"));
    let (built, all) = counts.values().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{built} of {all} pairs build");
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(all > 0 && built * 100 >= all * 95);
}

fn judge(row: &Row, tally: &Mutex<Tally>) {
    let built = row.build(&TARGETS);
    let artifacts = built.all_artifacts();
    for target in TARGETS {
        let own: Vec<_> = artifacts.iter().filter(|it| it.target == target).collect();
        let error = built.errors().into_iter().find(|it| it.target.is_none_or(|it| it == target));
        // Our DXIL is DXC's own reading of our HLSL, so a second one would only take time.
        let is_judged = target == Target::Hlsl
            && row.language != "hlsl"
            && artifacts.iter().any(|it| it.target == Target::Dxil);
        let invalid = own.iter().filter(|_| !is_judged).find_map(|it| validate(it).err());

        let tally = &mut *tally.lock().unwrap();
        let count = tally.counts.entry((row.language.clone(), target)).or_default();
        count.1 += 1;
        match (error, invalid) {
            (None, None) if own.is_empty() => {
                tally.faults.push(format!("{}: no {target}", row.name))
            }
            (None, None) => count.0 += 1,
            (_, Some(fault)) => {
                tally.faults.push(format!("{} is invalid {target}: {fault}", row.name))
            }
            (Some(error), None) => {
                let is_true = TRUE_REASONS
                    .iter()
                    .any(|(it, words)| *it == target && error.message.contains(words));
                match is_true {
                    true => tally.refusals.push(format!("{}: {}", row.name, error.message)),
                    false => tally.faults.push(error.to_string()),
                }
            }
        }
    }
}
