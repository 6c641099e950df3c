//! A case as a file, whose comments give its input and what must become of it.
//!
//! | comment | gives |
//! |---|---|
//! | `// in:` | the input. Without it, that is the floats 0.0, 1.0, 2.0 and so on |
//! | `// initial:` | the result's buffer before the run |
//! | `// out:` | its first words afterwards. `_` is any word, and `out: reference` is all of the reference's |
//! | `// workgroups:` | up to three counts |
//! | `// refused:` | the targets that must refuse it |
//! | `// roughly:` | legs whose floats need only be near, for functions that no language makes exact |
//! | `// skip:` | legs, or `reference`, whose own tools get it wrong, and then the reason in brackets |
//!
//! A word is an integer, which may be negative or start with `0x`, or a float, which has a point.
//! A comment may be repeated, to go on with its words.

use super::{Case, Harness, Leg, Outcome, WORDS};

/// What the comments of a case ask for.
pub struct Expectations {
    /// `None` where the reference's words are the right ones.
    out: Option<Vec<Option<u32>>>,
    refused: Vec<Leg>,
    rough: Vec<String>,
    skipped: Vec<String>,
}

impl Case {
    /// Reads the input from the source's comments.
    pub fn from_comments(name: &str, source: &str) -> Self {
        let words = |key| fields(source, key).into_iter().map(word).collect::<Vec<_>>();
        let (mut input, counts) = (words("in"), words("workgroups"));
        if input.is_empty() {
            input = (0..WORDS).map(|it| (it as f32).to_bits()).collect();
        }
        Self {
            name: name.to_owned(),
            source: source.to_owned(),
            input,
            initial: words("initial"),
            workgroups: [0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)),
        }
    }
}

impl Expectations {
    /// Runs the cases, and panics with every outcome that is not what their comments ask for.
    #[track_caller]
    pub fn assert_met(harness: &Harness, cases: &[Case], legs: &[Leg]) {
        let expectations: Vec<_> = cases.iter().map(Self::of).collect();
        let results = harness.reference(cases).into_iter().zip(harness.run(cases, legs));

        let mut faults = Vec::new();
        for ((case, expected), (reference, outcomes)) in cases.iter().zip(expectations).zip(results)
        {
            let outcomes: Vec<_> = legs.iter().copied().zip(outcomes).collect();
            for (leg, outcome) in outcomes.iter().filter(|(_, it)| it.is_beyond_driver()) {
                println!("{} is not run as {leg}: {outcome:?}", case.name);
            }
            let found = expected.faults(&reference, &outcomes);
            faults.extend(found.into_iter().map(|fault| format!("{} {fault}", case.name)));
        }
        assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    }

    fn of(Case { name, source, .. }: &Case) -> Self {
        let out = fields(source, "out");
        assert!(!out.is_empty(), "`{name}` has no `// out:` comment");
        let [rough, skipped] = ["roughly", "skip"].map(|key| {
            let names = fields(source, key);
            names.iter().filter(|it| **it != "reference").for_each(|it| _ = Leg::named(it));
            names.into_iter().map(String::from).collect()
        });
        Self {
            out: (out != ["reference"])
                .then(|| out.iter().map(|&it| (it != "_").then(|| word(it))).collect()),
            refused: fields(source, "refused").into_iter().map(Leg::named).collect(),
            rough,
            skipped,
        }
    }

    /// What is wrong with the outcomes, a line or more for each.
    fn faults(&self, reference: &Outcome, outcomes: &[(Leg, Outcome)]) -> Vec<String> {
        let right = match (&self.out, reference) {
            (Some(out), _) => out.clone(),
            (None, Outcome::Ran(words)) if words.iter().any(|word| *word != 0) => {
                words.iter().copied().map(Some).collect()
            }
            (None, Outcome::Ran(_)) => return vec!["reference: it wrote nothing".into()],
            (None, Outcome::Refused(said) | Outcome::Failed(said)) => {
                return vec![format!("reference: {said}")];
            }
        };
        let must_refuse = |leg: &Leg| self.refused.iter().any(|it| it.target() == leg.target());
        let legs = outcomes.iter().map(|(leg, it)| (leg.to_string(), must_refuse(leg), it));
        let all = [("reference".to_owned(), false, reference)].into_iter().chain(legs);
        let faults = all.filter_map(|(name, must_refuse, outcome)| {
            // What is said of `wgsl` holds on each wgpu.
            let is_in = |names: &[String]| {
                names.iter().any(|it| *it == name || (it == "wgsl" && name.starts_with("wgsl-")))
            };
            let fault = match outcome {
                _ if is_in(&self.skipped) => None,
                Outcome::Refused(_) if must_refuse != outcome.is_beyond_driver() => None,
                Outcome::Failed(said) => Some(said.clone()),
                _ if must_refuse => Some("it is not refused".into()),
                Outcome::Refused(said) => Some(format!("it is refused: {said}")),
                Outcome::Ran(words) => difference(words, &right, is_in(&self.rough)),
            };
            Some(format!("{name}: {}", fault?))
        });
        faults.collect()
    }
}

fn difference(found: &[u32], right: &[Option<u32>], is_rough: bool) -> Option<String> {
    assert!(right.len() <= found.len(), "`// out:` has more words than the buffer");
    let wrong = found.iter().zip(right).enumerate().filter_map(|(at, (found, right))| {
        let right =
            right.filter(|right| right != found && !(is_rough && is_near(*found, *right)))?;
        Some(format!("word {at} is {found} ({found:#x}), not {right} ({right:#x})"))
    });
    Some(wrong.take(8).collect::<Vec<_>>().join("; ")).filter(|it| !it.is_empty())
}

/// A small integer is no normal float, so it is near nothing.
fn is_near(found: u32, right: u32) -> bool {
    let [found, right] = [found, right].map(f32::from_bits);
    !found.is_subnormal()
        && !right.is_subnormal()
        && (found - right).abs() <= right.abs().max(1.0) / 1000.0
}

/// The words of every comment that starts with `key`, up to a bracket.
fn fields<'a>(source: &'a str, key: &str) -> Vec<&'a str> {
    let start = format!("// {key}:");
    let rests = source.lines().filter_map(|line| line.split_once(&start)?.1.split('(').next());
    rests.flat_map(str::split_whitespace).collect()
}

fn word(text: &str) -> u32 {
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None if text.contains('.') => text.parse().ok().map(f32::to_bits),
        None => text.parse().ok().or(text.parse().ok().map(i32::cast_unsigned)),
    };
    parsed.unwrap_or_else(|| panic!("`{text}` is no 32-bit word"))
}

#[test]
fn each_way_to_go_wrong_is_a_fault() {
    let case = Case::from_comments("a.wgsl", "// out: -1 _\n// out: 1.0\n// refused: msl");
    let (right, said) = (Outcome::Ran(vec![u32::MAX, 5, 0x3f80_0000, 9]), || "no".to_owned());
    let faults = |leg, outcome| Expectations::of(&case).faults(&right, &[(leg, outcome)]);
    assert_eq!(faults(Leg::Spirv, right.clone()), [""; 0]);
    assert_eq!(faults(Leg::Msl, Outcome::Refused(said())), [""; 0]);
    assert_eq!(faults(Leg::Msl, right.clone()), ["msl: it is not refused"]);
    assert_eq!(faults(Leg::Msl, Outcome::Failed(said())), ["msl: no"]);
    assert_eq!(faults(Leg::Hlsl, Outcome::Refused(said())), ["hlsl: it is refused: no"]);
    let wrong = Outcome::Ran(vec![u32::MAX, 0, 1]);
    assert_eq!(faults(Leg::Wgsl, wrong), ["wgsl: word 2 is 1 (0x1), not 1065353216 (0x3f800000)"]);
}
