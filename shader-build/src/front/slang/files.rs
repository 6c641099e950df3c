//! A shader's file and all that it imports, and the copies of them that slangc is given.
//!
//! Each file is preprocessed by itself, as slangc does it. Imports are looked up here, in slangc's
//! order and through the reader, so every file that is found or missed is in the cache key. In a
//! copy, an import names the very copy that it leads to, and slangc has nothing left to search for.

use std::collections::HashMap;
use std::sync::Arc;

use shader_cache::Hash;

use super::syntax::{self, Import};
use crate::front::compiled;
use crate::front::preprocess::{self, Edit, Flat, Header, Predefined, Snapshot, flatten};
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Value};
use crate::model::shader::ShaderFile;
use crate::model::source::{Identity, Place, Root, Source, SourcePath};
use crate::tools::{self, Arguments, Position, slangc};
use crate::unit::Input;

const MAX_FILES: usize = 4096;
const MAX_IMPORT_DEPTH: usize = 128;

pub struct Files {
    /// Each comes after those that it imports, so the shader's own is the last.
    pub list: Vec<File>,
    /// Without the defines.
    pub arguments: Arguments,
    /// Those of the settings, over those of `slangc-args`.
    pub defines: Defines,
}

pub struct File {
    /// Its tokens are [simplified](syntax::simplify).
    pub flat: Flat,
    /// Whether it is part of the shader's own module, where slangc looks for entry points.
    pub is_own: bool,
    /// That of its copy.
    name: String,
    /// The imports that lead to it, nearest first.
    chain: Vec<Place>,
    /// They lead its imports to the copies.
    edits: Vec<Edit>,
}

pub fn read(input: &Input) -> Result<Files, Problem> {
    let mut arguments = Arguments::of_slangc(&input.settings.options.compilers.slangc_args)?;
    let given = arguments.defines.drain(..).map(|(name, text)| (name, Value::Text(text)));
    let defines: Defines = given.chain(input.defines.clone()).collect();
    let mut list = Walk::all(&Input { defines: &defines, ..*input }, &arguments)?;
    // A define that sets a specialization constant is no macro in the files that import it either.
    let mut macros = defines.clone();
    list.iter()
        .flat_map(|it| syntax::overrides(&it.flat.tokens))
        .for_each(|it| _ = macros.remove(it));
    if macros.len() < defines.len() && list.len() > 1 {
        list = Walk::all(&Input { defines: &macros, ..*input }, &arguments)?;
    }
    Ok(Files { list, arguments, defines })
}

struct Walk<'a> {
    input: &'a Input<'a>,
    arguments: &'a Arguments,
    finder: preprocess::Files<'a>,
    /// The name of each file's copy. A file has one, by however many paths it is reached.
    copies: HashMap<(Hash, Identity), String>,
    /// slangc loads a name once, wherever else it is imported from. Each library has its own.
    modules: HashMap<(Option<Root>, String), String>,
    done: Vec<File>,
}

impl<'a> Walk<'a> {
    fn all(input: &'a Input<'a>, arguments: &'a Arguments) -> Result<Vec<File>, Problem> {
        let (finder, path) = (preprocess::Files::new(input.reader, arguments), &input.file.path);
        let (copies, modules, done) = Default::default();
        let mut walk = Self { input, arguments, finder, copies, modules, done };
        let gone = || Problem::new(format!("cannot find {}", input.reader.display(path)));
        let source = input.reader.lossy_text(path)?.ok_or_else(gone)?;
        walk.file(path, &source, Vec::new(), true)?;
        Ok(walk.done)
    }

    /// Gives the name of its copy.
    fn file(
        &mut self,
        path: &SourcePath,
        source: &Source,
        chain: Vec<Place>,
        is_own: bool,
    ) -> Result<String, Problem> {
        let identity = (source.hash, source.identity.clone());
        if let Some(name) = self.copies.get(&identity) {
            return Ok(name.clone());
        }
        if self.copies.len() == MAX_FILES || chain.len() > MAX_IMPORT_DEPTH {
            let limits = format!("{MAX_FILES} files, {MAX_IMPORT_DEPTH} deep");
            let problem = Problem::new(format!("imports are past the limit of {limits}"));
            return Err(problem.at(chain.first().cloned()));
        }
        // A folder for each, so that an import which was not found cannot meet a copy by chance.
        let name = format!("file{}/{}.slang", self.copies.len(), plain_stem(&path.relative));
        self.copies.insert(identity, name.clone());

        let known = vec![("__SLANG__", "1"), ("__SLANG_COMPILER__", "1")];
        let predefined = Predefined { known, unknown: &["__HLSL", "__GLSL", "__SLANG", "__has_"] };
        let file = &ShaderFile { path: path.clone(), stage: None, entry_point: None };
        let mut flat = flatten(&Input { file, ..*self.input }, &predefined, self.arguments)
            .map_err(|problem| led_to(problem, &chain))?;
        let mut edits = Vec::new();
        for import in syntax::imports(&flat).map_err(|problem| led_to(problem, &chain))? {
            let place = flat.map.place(import.span.clone());
            let chain = [vec![place.clone()], flat.map.imported_by(&place), chain.clone()].concat();
            // slangc reports one that is not found, unless it is one of its own modules.
            let copy = self.import(&import, chain, is_own)?;
            edits.extend(copy.map(|copy| (import.span, format!("\"../{copy}\""))));
        }
        flat.tokens = syntax::simplify(&flat.tokens);
        self.done.push(File { flat, is_own, name: name.clone(), chain, edits });
        Ok(name)
    }

    /// `chain` starts with the place of `import`.
    fn import(
        &mut self,
        import: &Import,
        chain: Vec<Place>,
        is_own: bool,
    ) -> Result<Option<String>, Problem> {
        let root = &chain[0].file.root;
        let is_in_library = self.input.reader.roots.views.of_libraries.contains_key(root);
        let key = (is_in_library.then(|| root.clone()), import.name.clone());
        if let Some(copy) = self.modules.get(&key).filter(|_| !import.is_part) {
            return Ok(Some(copy.clone()));
        }
        let names = match import.name.ends_with(".slang") {
            true => vec![import.name.clone()],
            false => [&import.name, &import.name.replace('_', "-")]
                .map(|it| format!("{it}.slang"))
                .into(),
        };
        for name in names {
            let found = self.finder.search(&Header::quoted(&name), &[chain[0].file.clone()]);
            let here = |it: Problem| match it.labels.is_empty() {
                true => led_to(it.at(chain[0].clone()), &chain[1..]),
                false => led_to(it, &chain),
            };
            if let Some(file) = found.map_err(here)? {
                let copy = self.file(&file.path, &file.source, chain, is_own && import.is_part)?;
                self.modules.extend((!import.is_part).then(|| (key, copy.clone())));
                return Ok(Some(copy));
            }
        }
        Ok(None)
    }
}

fn led_to(mut problem: Problem, chain: &[Place]) -> Problem {
    problem.imported_by.extend_from_slice(chain);
    problem
}

/// The file's name, in letters that need no escape in a string, a command or a depfile.
fn plain_stem(path: &str) -> String {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    stem.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect()
}

/// All that slangc reads, and the way back to the user's text. The shader's own file is the first.
pub struct Copies(Vec<FileCopy>);

struct FileCopy {
    name: String,
    text: Snapshot,
    chain: Vec<Place>,
}

impl Files {
    pub fn copies(&self) -> Copies {
        let copies = self.list.iter().rev().map(|it| FileCopy {
            name: it.name.clone(),
            text: it.flat.snapshot(it.edits.clone()),
            chain: it.chain.clone(),
        });
        Copies(copies.collect())
    }
}

impl Copies {
    pub fn texts(&self) -> Vec<(&str, &str)> {
        self.0.iter().map(|it| (&*it.name, it.text.for_compiler())).collect()
    }

    /// The copy at a path that slangc wrote into a module.
    pub fn at(&self, path: &str) -> Option<&Snapshot> {
        let path = path.replace('\\', "/");
        self.0.iter().find(|it| path.ends_with(&it.name)).map(|it| &it.text)
    }

    pub fn source(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.0.iter().find_map(|it| it.text.map.file(path))
    }

    pub fn imported_by(&self, place: &Place) -> Vec<Place> {
        let copy = self.0.iter().find(|it| it.text.map.file(&place.file).is_some());
        let chain = copy.map(|it| [it.text.map.imported_by(place), it.chain.clone()].concat());
        chain.unwrap_or_default()
    }

    pub fn problems(&self, messages: &[slangc::Message]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for slangc::Message { text, position, notes, .. } in
            messages.iter().take(compiled::MAX_MESSAGES)
        {
            let mut problem =
                position.map_or_else(|| Problem::new(text), |at| self.problem(text, at));
            for (at, note) in notes.iter().take(compiled::MAX_NOTES) {
                problem
                    .labels
                    .extend(self.problem("", *at).labels.pop().map(|it| (it.0, note.clone())));
            }
            if text.starts_with("cannot open file") {
                problem = problem.help("add its folder to `include` in the settings");
            }
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
        problems
    }

    fn problem(&self, text: &str, (file, position): (usize, Position)) -> Problem {
        let message =
            tools::Message { text: text.into(), position: Some(position), ..Default::default() };
        led_to(compiled::problems(&[message], &self.0[file].text).remove(0), &self.0[file].chain)
    }
}
