//! What any compiler says of a shader, and the search for the lowest version that it accepts.

use crate::model::problem::Problem;

/// The outer error is a fault of the program or of the machine, from which nothing follows about
/// the shader.
pub type Answer<T> = Result<Result<T, Refusal>, Problem>;

/// An error or a warning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    pub text: String,
    pub position: Option<Position>,
    /// The word that it is about, which may stand well before its position.
    pub subject: String,
    pub notes: Vec<(Position, String)>,
}

/// A line of the compiler's input and a column in bytes, both from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: Option<usize>,
}

#[derive(Debug)]
pub struct Refusal {
    /// There is at least one.
    pub errors: Vec<Message>,
    pub cause: Cause,
}

/// What a refusal says about other versions of the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// None would help.
    Source,
    /// The compiler asks for a newer one.
    OldVersion,
    /// A newer one may help, though the compiler does not say so.
    Unclear,
    /// The compiler is too old for this one.
    UnknownVersion,
}

impl Position {
    /// Splits `FILE:4:26: text`, where the column may be missing.
    pub(super) fn split<'a>(line: &'a str, file: &str) -> Option<(Self, &'a str)> {
        let (position, text) = line.split_once(": ")?;
        let numbers = position.split_once(file)?.1.strip_prefix(':')?;
        let mut numbers = numbers.split(':').map(|it| it.parse().ok());
        Some((Self { line: numbers.next()??, column: numbers.next().flatten() }, text))
    }
}

impl Refusal {
    pub(super) fn new(mut errors: Vec<Message>, cause: Cause, log: &str) -> Self {
        if errors.is_empty() {
            let last = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
            errors.push(Message { text: last.trim().to_owned(), ..Message::default() });
        }
        Self { errors, cause }
    }
}

/// The first of `versions` that `attempt` accepts, with what it gave. There must be at least one.
///
/// `needed` tells the version that a result evidently needs. A `guess` is tried first, and ends
/// the search if its result bears it out, so a wrong one costs only a run.
pub fn lowest<V: Copy + Ord, T>(
    versions: &[V],
    guess: V,
    mut attempt: impl FnMut(V) -> Answer<T>,
    needed: impl Fn(&T) -> V,
) -> Answer<(V, T)> {
    let mut best = match versions[1..].contains(&guess) {
        true => attempt(guess)?.map(|found| (guess, found)),
        false => Err(Refusal { errors: Vec::new(), cause: Cause::Unclear }),
    };
    for &version in versions {
        if best.as_ref().is_ok_and(|(high, found)| !(needed(found)..*high).contains(&version)) {
            continue;
        }
        match attempt(version)? {
            Ok(found) => return Ok(Ok((version, found))),
            Err(_) if best.is_ok() => continue,
            Err(refusal) => best = Err(refusal),
        }
        let cause = best.as_ref().map_or_else(|refusal| refusal.cause, |_| Cause::Source);
        // The highest version tells a broken shader from a demanding one.
        for &high in versions.iter().rev().filter(|it| cause == Cause::Unclear && **it > version) {
            match attempt(high)? {
                Err(refusal) if refusal.cause == Cause::UnknownVersion => continue,
                answer => best = answer.map(|found| (high, found)),
            }
            break;
        }
        if best.is_err() && cause != Cause::OldVersion {
            break;
        }
    }
    Ok(best)
}

#[test]
fn the_search_finds_the_lowest_in_few_runs() {
    use Cause::{OldVersion, Source, Unclear, UnknownVersion};
    // The guess, the first that is accepted, what its result shows, and why lower ones are refused.
    for (guess, first, shown, cause, wanted_runs, wanted) in [
        (0, 0, 0, Source, &[0][..], Some(0)),
        (3, 3, 3, Unclear, &[3], Some(3)),
        (3, 0, 0, Unclear, &[3, 0], Some(0)),
        (0, 2, 0, OldVersion, &[0, 1, 2], Some(2)),
        (0, 3, 2, Unclear, &[0, 5, 4, 2, 3], Some(3)),
        (0, 9, 0, Unclear, &[0, 5, 4], None),
        (0, 9, 0, Source, &[0], None),
    ] {
        let mut runs = Vec::new();
        let attempt = |version| {
            runs.push(version);
            let cause = if version == 5 { UnknownVersion } else { cause };
            Ok(if (first..5).contains(&version) {
                Ok(())
            } else {
                Err(Refusal::new(vec![], cause, ""))
            })
        };
        let found = lowest(&[0, 1, 2, 3, 4, 5], guess, attempt, |()| shown).unwrap();
        assert_eq!((&runs[..], found.ok().map(|it| it.0)), (wanted_runs, wanted));
    }
}
