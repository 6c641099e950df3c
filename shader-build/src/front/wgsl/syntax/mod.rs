//! The syntax of WGSL and WESL: tokens in, a tree out.
//!
//! naga keeps its own tree private, and never sees imports, conditions or the code that they leave
//! out. Linking cuts a file at its `;` and its brackets, so a slip in such code could take good code
//! with it, unless the whole file has been parsed.

pub mod cursor;
mod expressions;
mod grammar;
pub mod path;
pub mod tree;

use std::ops::Range;

pub use self::grammar::parse;
use crate::model::problem::Problem;
use crate::model::source::SourcePath;

/// A problem in a file's text. It has no path, since shaders may know one file by several.
#[derive(Clone)]
pub struct Fault {
    bytes: Range<usize>,
    message: String,
    help: Option<&'static str>,
}

impl Fault {
    pub fn new(bytes: Range<usize>, message: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), help: None }
    }

    pub fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    pub fn in_file(self, path: &SourcePath) -> Problem {
        let problem = Problem::new(self.message).at(path.at(self.bytes));
        self.help.into_iter().fold(problem, Problem::help)
    }
}
