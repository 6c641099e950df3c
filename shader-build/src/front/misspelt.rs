//! The warning for a define that a shader never uses, while it asks for nearly the same name.

use crate::model::problem::Problem;

/// `asked` is a name that no define has.
pub fn define<'a>(
    asked: &str,
    defines: impl IntoIterator<Item = &'a str>,
    is_unused: impl Fn(&str) -> bool,
) -> Option<Problem> {
    let meant = defines.into_iter().filter(|it| is_near(asked, it) && is_unused(it)).min()?;
    let message = format!("no define is called `{asked}`, and the define `{meant}` is never used");
    Some(Problem::new(message).help(format!("write `{meant}` here, or call the define `{asked}`")))
}

/// One slip of the hand apart, or another case. `LOD1` and `LOD2` are meant to differ.
fn is_near(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let (a, b, longest) = (a.to_uppercase(), b.to_uppercase(), a.len().max(b.len()));
    a == b || (longest >= 3 && letters(&a) != letters(&b) && strsim::osa_distance(&a, &b) == 1)
}
