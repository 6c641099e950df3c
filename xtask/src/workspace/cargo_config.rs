//! Cargo's configuration files, for the few keys that stable cargo has no command to print.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::cargo_platform::{Cfg, Platform};
use toml_edit::{DocumentMut, Item, TableLike, Value};

/// The files, of which an earlier one wins.
pub struct CargoConfig(Vec<(PathBuf, DocumentMut)>);

impl CargoConfig {
    /// As cargo would read it in the current folder. Cargo itself reports a file that is wrong.
    pub fn load() -> Self {
        let here = env::current_dir().unwrap_or_default();
        let home = env::var_os("CARGO_HOME").map(|home| here.join(home));
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let mut config = Self(Vec::new());
        for folder in here.ancestors().map(|it| it.join(".cargo")).chain(home) {
            let mut names = ["config", "config.toml"].into_iter().map(|name| folder.join(name));
            names.find(|path| path.is_file()).into_iter().for_each(|path| config.add(path));
        }
        config
    }

    fn add(&mut self, path: PathBuf) {
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let document: DocumentMut = text.parse().unwrap_or_default();
        let includes = document.get("include").and_then(|it| it.clone().into_value().ok());
        if self.0.iter().any(|(known, _)| *known == path) {
            return;
        }
        self.0.push((path.clone(), document));
        let includes = includes.iter().filter_map(Value::as_array).flatten();
        let names = includes
            .filter_map(|it| it.as_str().or_else(|| it.as_inline_table()?.get("path")?.as_str()));
        // A file wins over those that it includes, and a later of these over an earlier.
        for name in names.collect::<Vec<_>>().into_iter().rev() {
            self.add(shader_build::session::plumbing::absolute(
                &path.with_file_name("").join(name),
            ));
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|(path, _)| path)
    }

    /// Each file's item, with the folder that its relative paths start at.
    fn items<'a>(&'a self, keys: &[&str]) -> impl Iterator<Item = (&'a Item, &'a Path)> {
        self.0.iter().filter_map(move |(path, document)| {
            let item = keys.iter().try_fold(document.as_item(), |item, key| item.get(key))?;
            Some((item, path.parent()?.parent()?))
        })
    }

    /// A list of words, from the environment variable for these keys or else from the files.
    fn words(&self, keys: &[&str]) -> Option<(Vec<String>, PathBuf)> {
        let split = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let variable = format!("CARGO_{}", keys.join("_").to_uppercase().replace(['-', '.'], "_"));
        if let Ok(text) = env::var(variable) {
            return Some((split(&text), env::current_dir().ok()?));
        }
        let (item, base) = self.items(keys).next()?;
        let words = match item.as_array() {
            Some(list) => list.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            None => split(item.as_str()?),
        };
        Some((words, base.to_owned()))
    }

    /// Whether it may put a package from a folder in the place of one from a registry.
    pub fn has_overrides(&self) -> bool {
        ["patch", "paths"].iter().any(|key| self.items(&[key]).next().is_some())
    }

    /// The triple that cargo builds for, unless that is this machine's.
    pub fn target(&self) -> Option<String> {
        self.words(&["build", "target"])?.0.into_iter().next().filter(|it| it != "host-tuple")
    }

    /// The program that `cargo run` starts a binary through, and its first arguments. `target` is
    /// that of its `--target`.
    pub fn runner(&self, target: Option<&str>) -> Option<(PathBuf, Vec<String>)> {
        let target = target.map(str::to_owned).or_else(|| self.target());
        let triple = target.clone().or_else(|| ask_rustc("host-tuple", None, &[]))?;
        let (mut words, base) = self.words(&["target", &triple, "runner"]).or_else(|| {
            let flags =
                env::var("RUSTFLAGS").map(|it| it.split_whitespace().map(Into::into).collect());
            let configured = || {
                let own = self.words(&["target", &triple, "rustflags"]);
                Some(own.or_else(|| self.words(&["build", "rustflags"]))?.0)
            };
            let cfgs = cfgs(target.as_deref(), &flags.ok().or_else(configured).unwrap_or_default());
            let fits = |key: &&str| key.parse().is_ok_and(|it: Platform| it.matches("", &cfgs));
            let tables = self.items(&["target"]).filter_map(|(item, _)| item.as_table_like());
            let keys = tables.flat_map(TableLike::iter).map(|(key, _)| key);
            keys.filter(fits).find_map(|key| self.words(&["target", key, "runner"]))
        })?;
        let program = (!words.is_empty()).then(|| words.remove(0))?;
        let is_path = program.contains(std::path::is_separator);
        Some((if is_path { base.join(program) } else { program.into() }, words))
    }

    /// The table `[env]`, less what the environment overrides. Of two with one name, the later counts.
    pub fn variables(&self) -> Vec<(String, OsString)> {
        let mut variables = Vec::new();
        for (table, base) in self.items(&["env"]) {
            for (name, item) in table.as_table_like().into_iter().flat_map(TableLike::iter) {
                let is = |key| item.get(key).and_then(Item::as_bool) == Some(true);
                let Some(value) = item.get("value").unwrap_or(item).as_str() else { continue };
                let value = if is("relative") { base.join(value) } else { value.into() };
                let inherited = env::var_os(name).filter(|_| !is("force"));
                variables.push((name.to_owned(), inherited.unwrap_or(value.into())));
            }
        }
        variables.reverse();
        variables
    }
}

/// The answer to `rustc --print QUESTION`.
pub fn ask_rustc(question: &str, target: Option<&str>, flags: &[String]) -> Option<String> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.args(["--print", question]).args(flags).args(target.map(|it| format!("--target={it}")));
    let printed = rustc.output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&printed.stdout).trim_end().to_owned())
}

pub fn cfgs(target: Option<&str>, flags: &[String]) -> Vec<Cfg> {
    let printed = ask_rustc("cfg", target, flags).unwrap_or_default();
    printed.lines().filter_map(|line| line.parse().ok()).collect()
}
