//! Choosing one variant's WGSL from the pieces of linked text that a shader with run-time axes has.
//!
//! ```text
//! #pieces 1
//! #declaration fs
//! #when 0=0 uses 1
//! @fragment fn fs() -> @location(0) vec4f { var color = base();
//! #when 1=1 uses 2
//! color = fog(color);
//! ```
//!
//! A declaration is those of its pieces whose condition holds. A condition is pairs of a mask and a
//! value in hexadecimal. A piece lists the declarations that it uses by their positions, and with
//! `group` says that it declares a resource. A module is an entry point, the declarations marked
//! `always`, and all that those use. The build has resolved every name, so no WGSL is read here.

use crate::variants::holds;

/// The first line. No WGSL starts like this.
pub const HEADER: &str = "#pieces 1\n";

/// One entry point in one variant.
#[derive(Debug)]
pub struct Selection {
    /// A whole module.
    pub wgsl: String,
    /// A bit for each group that it uses.
    pub groups: u8,
}

#[derive(Default)]
struct Declaration<'a> {
    lines: Vec<&'a str>,
    uses: Vec<usize>,
    groups: u8,
    is_unchecked: bool,
    name: &'a str,
}

/// The module of `entry_point` in the variant with this `key`.
pub fn select(pieces: &str, key: u128, entry_point: &str) -> Result<Selection, String> {
    let damaged = || "its pieces of WGSL are damaged".to_owned();
    let (declarations, mut open) = read(pieces, key).ok_or_else(damaged)?;
    let entry = declarations.iter().position(|it| it.name == entry_point && !it.lines.is_empty());
    open.push(entry.ok_or_else(|| format!("`{entry_point}` is left out of this variant"))?);
    let mut is_used = vec![false; declarations.len()];
    while let Some(index) = open.pop() {
        if !core::mem::replace(is_used.get_mut(index).ok_or_else(damaged)?, true) {
            open.extend(&declarations[index].uses);
        }
    }
    let mut selection = Selection { wgsl: String::new(), groups: 0 };
    for (declaration, _) in declarations.iter().zip(is_used).filter(|(_, is_used)| *is_used) {
        if declaration.is_unchecked {
            return Err(format!(
                "no combination that the build checked has `{}` in this form; \
                 add this one to `only-variants`",
                declaration.name
            ));
        }
        selection.wgsl.extend(declaration.lines.iter().flat_map(|line| [line, "\n"]));
        selection.groups |= declaration.groups;
    }
    Ok(selection)
}

/// Each declaration as this variant has it, and those that every module holds.
fn read(pieces: &str, key: u128) -> Option<(Vec<Declaration<'_>>, Vec<usize>)> {
    let (mut declarations, mut always, mut is_chosen) = (Vec::new(), Vec::new(), false);
    for line in pieces.strip_prefix(HEADER)?.lines() {
        let mut words = line.split(' ');
        match words.next()? {
            "#declaration" => {
                let name = words.next()?;
                always.extend(words.next().map(|_| declarations.len()));
                declarations.push(Declaration { name, ..Declaration::default() });
            }
            "#when" => {
                let number = |digits| u128::from_str_radix(digits, 16).ok();
                let pair = |text| {
                    let (mask, value) = str::split_once(text, '=')?;
                    Some((number(mask)?, number(value)?))
                };
                let condition: Vec<_> =
                    words.next()?.split(',').map(pair).collect::<Option<_>>()?;
                is_chosen = holds(&condition, key);
                let declaration = declarations.last_mut()?;
                while is_chosen && let Some(word) = words.next() {
                    match word {
                        "uses" => {
                            for position in words.next()?.split(',') {
                                declaration.uses.push(position.parse().ok()?);
                            }
                        }
                        "group" => {
                            declaration.groups |= 1_u8.unbounded_shl(words.next()?.parse().ok()?)
                        }
                        _ => declaration.is_unchecked = true,
                    }
                }
            }
            _ if is_chosen => declarations.last_mut()?.lines.push(line),
            _ => {}
        }
    }
    Some((declarations, always))
}

#[cfg(test)]
mod tests {
    use super::select;

    const PIECES: &str = "#pieces 1\n#declaration _ always\n#when 1=1\nenable f16;\n\
        #declaration main\n#when 0=0\nfn main() {\n#when 1=1 uses 2\n_ = fog;\n\
        #when 3=3 unchecked\n#when 0=0\n}\n#declaration fog\n#when 0=0 group 2\nvar fog;\n";

    #[test]
    fn a_module_has_what_its_chosen_pieces_use() {
        let chosen = |key| select(PIECES, key, "main").map(|it| (it.wgsl, it.groups));
        assert_eq!(chosen(0), Ok(("fn main() {\n}\n".to_owned(), 0)));
        let foggy = "enable f16;\nfn main() {\n_ = fog;\n}\nvar fog;\n";
        assert_eq!(chosen(1), Ok((foggy.to_owned(), 4)));
        assert!(chosen(3).unwrap_err().contains("has `main` in this form"));
    }

    #[test]
    fn damaged_pieces_are_an_error() {
        for damaged in [&PIECES[1..], &PIECES.replace("uses 2", "uses 9"), "#pieces 1\n#when 0=0"] {
            assert!(select(damaged, 1, "main").unwrap_err().contains("damaged"));
        }
    }
}
