//! Paths such as `super::lights::point`, and the `import`s that give them short names.

use std::fmt;

use super::Fault;
use super::cursor::{Cursor, Parsed};
use crate::front::wgsl::limits::MAX_IMPORT_DEPTH;
use crate::front::wgsl::tokens::Token;

#[derive(Clone, PartialEq)]
pub struct ModulePath {
    pub start: Start,
    pub components: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum Start {
    /// `package::`, the root of the file that it stands in.
    Root,
    /// This many `super::`, or `self::` for none.
    Up(usize),
    Package(String),
}

impl ModulePath {
    pub fn from_words(words: &[&str]) -> Self {
        let supers = words.iter().take_while(|word| **word == "super").count();
        let start = match words[0] {
            "super" | "self" => Start::Up(supers),
            "package" => Start::Root,
            name => Start::Package(name.to_owned()),
        };
        let components = words[supers.max(1)..].iter().map(|word| (*word).to_owned()).collect();
        Self { start, components }
    }

    /// Its last component, and the module that holds that.
    pub fn split_last(&self) -> Option<(&str, Self)> {
        let (name, parents) = self.components.split_last()?;
        Some((name, Self { start: self.start.clone(), components: parents.to_vec() }))
    }

    pub fn join(&self, more: &[String]) -> Self {
        Self { start: self.start.clone(), components: [&self.components, more].concat() }
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Root => f.write_str("package"),
            Start::Up(0) => f.write_str("self"),
            Start::Up(levels) => f.write_str(&vec!["super"; *levels].join("::")),
            Start::Package(name) => f.write_str(name),
        }?;
        self.components.iter().try_for_each(|component| write!(f, "::{component}"))
    }
}

/// A name that an `import` brings into a file. It stands for a declaration or for a module.
pub struct Import {
    pub local_name: String,
    /// As written, with the name itself as its last component.
    pub path: ModulePath,
    /// `@publish`: other files may import it from here.
    pub public: bool,
    pub token: Token,
}

/// Reads what follows the keyword `import`, with its `;`.
pub fn imports(cursor: &mut Cursor, public: bool) -> Parsed<Vec<Import>> {
    let mut found = Vec::new();
    tree(cursor, &mut Vec::new(), &mut |path, local_name, token| {
        found.push(Import { local_name: local_name.to_owned(), path, public, token })
    })?;
    cursor.expect(";").map(|()| found)
}

fn tree<'a>(
    cursor: &mut Cursor<'a>,
    words: &mut Vec<&'a str>,
    add: &mut dyn FnMut(ModulePath, &str, Token),
) -> Parsed {
    let outer = words.len();
    loop {
        if cursor.eat("{") {
            cursor.list("}", |cursor| tree(cursor, words, add))?;
            break;
        }
        if words.len() == MAX_IMPORT_DEPTH {
            let message = format!("a path is past the limit of {MAX_IMPORT_DEPTH} names");
            return Err(Fault::new(cursor.bytes(), message));
        }
        let word = cursor.name()?;
        words.push(word);
        if matches!(word, "package" | "super" | "self") {
            cursor.expect("::")?;
        } else if !cursor.eat("::") {
            let local_name = if cursor.eat("as") { cursor.name()? } else { word };
            add(ModulePath::from_words(words), local_name, cursor.tokens.list[cursor.at - 1]);
            break;
        }
    }
    words.truncate(outer);
    Ok(())
}
