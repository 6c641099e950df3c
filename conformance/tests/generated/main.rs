//! Random programs give the reference's words on every leg that takes them.
//!
//! | variable | means |
//! |---|---|
//! | `SHADER_SEEDS` | the seeds, as in `1000..6000` or `17,40..50` |
//! | `SHADER_RUN_LEGS` | the legs, with commas, or `all` |
//! | `SHADER_SHRINK` | if set, each program that differs or is refused without cause is made small |
//!
//! Such a program is saved in the form of `tests/run/cases`, and the test goes on to the next.

mod report;
mod verdict;

use std::{env, slice};

use conformance::generate::Program;
use conformance::run::{Case, Harness, Leg, Outcome};

use report::Report;
use verdict::Verdict;

const SEEDS_IN_CI: &str = "0..40";

/// A long run shows its faults as it goes, and holds only this many programs at once.
const BATCH: usize = 40;

/// The legs of a seed on which a driver gets a right artifact wrong, and no sign tells of it.
///
/// Lavapipe gives 0 for `findMSB(int(x))` where `x` is a clamped -1.0, also in glslang's own SPIR-V.
const MISRUN: &[(u64, &[Leg])] =
    &[(455, &[Leg::Spirv, Leg::SpirvWgpu, Leg::Wgsl, Leg::Wgsl29, Leg::Wgsl30])];

/// The seeds of valid programs that Dawn refuses. Right of an `&&` whose left is a constant `false`,
/// it takes `array(2, 1)[1]` for an `i32`, which is no longer abstract.
const REFUSED_BY_DAWN: &[u64] = &[4032];

fn seeds() -> Vec<u64> {
    let list = env::var("SHADER_SEEDS").unwrap_or(SEEDS_IN_CI.to_owned());
    let number = |text: &str| text.parse().expect("`SHADER_SEEDS` has numbers and ranges");
    let ranges = list.split(',').map(|item| match item.split_once("..") {
        Some((start, end)) => number(start)..number(end),
        None => number(item)..number(item) + 1,
    });
    ranges.flatten().collect()
}

#[test]
#[ignore = "needs all the tools"]
fn every_leg_agrees_with_the_reference() {
    let (harness, legs, mut report) = (Harness::new(), Leg::chosen(), Report::default());
    for seeds in seeds().chunks(BATCH) {
        let programs: Vec<_> = seeds.iter().map(|&seed| Program::new(seed)).collect();
        let cases: Vec<_> = programs.iter().map(Program::case).collect();
        let results = harness.reference(&cases).into_iter().zip(harness.run(&cases, &legs));
        let rows = seeds.iter().zip(programs.iter().zip(&cases)).zip(results);
        for ((seed, (program, case)), (reference, outcomes)) in rows {
            let right = match reference {
                Outcome::Ran(words) => words,
                Outcome::Refused(_) if REFUSED_BY_DAWN.contains(seed) => {
                    println!("{} is not judged, as Dawn refuses it", case.name);
                    continue;
                }
                Outcome::Refused(said) => {
                    report.no_reference(case, &said);
                    report::save(case);
                    continue;
                }
                Outcome::Failed(said) => {
                    report.no_reference(case, &said);
                    save(program, |case| {
                        matches!(reference_of(&harness, case), Outcome::Failed(_))
                    });
                    continue;
                }
            };
            let is_misrun = |leg| MISRUN.iter().any(|it| it.0 == *seed && it.1.contains(&leg));
            let verdicts =
                legs.iter().zip(outcomes).map(|(&leg, it)| match Verdict::of(&right, it) {
                    Verdict::Differed { .. } if is_misrun(leg) => (leg, Verdict::Lacking),
                    verdict => (leg, verdict),
                });
            let verdicts: Vec<_> = verdicts.collect();
            report.add(case, &verdicts);
            let Some((leg, verdict)) = verdicts.iter().find(|(_, it)| it.is_fault()) else {
                continue;
            };
            save(program, |case| {
                let Outcome::Ran(right) = reference_of(&harness, case) else { return false };
                let outcome = harness.run(slice::from_ref(case), &[*leg]).remove(0).remove(0);
                Verdict::of(&right, outcome).is_like(verdict)
            });
        }
    }
    report.finish();
}

fn reference_of(harness: &Harness, case: &Case) -> Outcome {
    harness.reference(slice::from_ref(case)).remove(0)
}

fn save(program: &Program, shows_fault: impl FnMut(&Case) -> bool) {
    match env::var_os("SHADER_SHRINK") {
        Some(_) => report::save(&program.shrink(shows_fault)),
        None => report::save(&program.case()),
    }
}
