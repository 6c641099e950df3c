//! Typed reading of TOML, with errors that point at the value.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::setting::Setting;
use super::values;
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::model::settings::{Value, Version};
use crate::model::source::{Place, Reader, Root, Roots, SourcePath, Sources};

/// Hands `read` the top of a TOML file, and its text. Errors show paths from `base`.
pub fn read_file<T>(
    path: &Path,
    base: &Path,
    read: impl FnOnce(&Node, &str) -> Result<T, Vec<Problem>>,
) -> Result<T, Error> {
    let file = &SourcePath::new(Root::Dir, path.file_name().unwrap_or_default().to_string_lossy());
    let dir = path.parent().unwrap_or(path).to_owned();
    let (sources, roots) = (Sources::default(), Roots { dir, ..Roots::default() });
    let reader = Reader::new(&sources, &roots, base);
    let missing = || Problem::new(format!("{} does not exist", path.display()));
    let source = reader.text(file)?.ok_or_else(missing)?;
    let document = DeTable::parse(source.text()).map_err(|error| {
        Problem::new(error.message()).at(file.at(error.span().unwrap_or_default())).into()
    });
    let result = document.and_then(|document| {
        let value = &Spanned::new(document.span(), DeValue::Table(document.into_inner()));
        read(&Node { key: "", key_span: value.span(), value, file }, source.text())
    });
    result.map_err(|problems| {
        let render = |problem| Diagnostic::render(Level::Error, problem, &reader);
        Error::new(problems.iter().map(render).collect())
    })
}

/// A value, and the key that it or its list stands under.
pub struct Node<'a> {
    pub key: &'a str,
    pub key_span: Range<usize>,
    pub value: &'a Spanned<DeValue<'a>>,
    pub file: &'a SourcePath,
}

impl<'a> Node<'a> {
    pub fn key_place(&self) -> Place {
        self.file.at(self.key_span.clone())
    }

    fn blame(&self, problem: Problem) -> Problem {
        problem.at(self.file.at(self.value.span()))
    }

    fn expected(&self, what: &str) -> Problem {
        let found = self.value.get_ref().type_str();
        self.blame(Problem::new(format!("expected {what} for `{}`, found {found}", self.key)))
    }

    pub fn unknown(&self, what: &str, known: &[&str]) -> Problem {
        let problem = Problem::new(format!("unknown {what} `{}`", self.key));
        problem.at(self.key_place()).suggest(self.key, known.iter().copied())
    }

    pub fn entries(&self) -> Result<Vec<Self>, Problem> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let entries = table.iter();
        Ok(entries
            .map(|(key, value)| Self { key: key.get_ref(), key_span: key.span(), value, ..*self })
            .collect())
    }

    pub fn list<T>(&self, read: impl Fn(&Self) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list"))?;
        items
            .iter()
            .map(|value| read(&Self { key_span: self.key_span.clone(), value, ..*self }))
            .collect()
    }

    pub fn text(&self) -> Result<&'a str, Problem> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn checked_text<T>(
        &self,
        check: fn(&str) -> Result<T, Problem>,
    ) -> Result<String, Problem> {
        check(self.text()?).map_err(|problem| self.blame(problem))?;
        Ok(self.text()?.to_owned())
    }

    pub fn checked(&self, setting: Setting) -> Result<Setting, Problem> {
        values::check(&setting).map_err(|problem| self.blame(problem))?;
        Ok(setting)
    }

    pub fn switch(&self) -> Result<bool, Problem> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn number(&self) -> Result<u32, Problem> {
        let number = self.value.get_ref().as_integer();
        let number = number.and_then(|it| u32::from_str_radix(it.as_str(), it.radix()).ok());
        number.ok_or_else(|| self.expected("a whole number from 0"))
    }

    pub fn one_of<T: Copy>(
        &self,
        what: &str,
        all: &[T],
        name: fn(T) -> &'static str,
    ) -> Result<T, Problem> {
        let text = self.text()?;
        all.iter().copied().find(|known| name(*known) == text).ok_or_else(|| {
            let problem = Problem::new(format!("unknown {what} `{text}`"));
            self.blame(problem).suggest(text, all.iter().map(|known| name(*known)))
        })
    }

    pub fn version(&self) -> Result<Version, Problem> {
        let text = match self.value.get_ref() {
            DeValue::Float(number) => number.as_str(),
            DeValue::Integer(number) => number.as_str(),
            _ => self.text()?,
        };
        values::parse_version(text).map_err(|problem| self.blame(problem))
    }

    pub fn value(&self) -> Result<Value, Problem> {
        let value = match self.value.get_ref() {
            DeValue::Boolean(on) => Some(Value::Bool(*on)),
            DeValue::String(text) => Some(Value::Text(text.to_string())),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(Value::Integer)
            }
            DeValue::Float(number) => number.as_str().parse().ok().map(Value::Float),
            _ => None,
        };
        value.ok_or_else(|| self.expected("a boolean, a 64-bit number or a string"))
    }
}
