//! Which declarations a shader is made of.
//!
//! It has all of its own, and all that those reach. So that its layout does not hang on what a body
//! uses, it also has the bindings behind the names that it imports, and the rest of their groups.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::module::Reference;
use super::resolve::{self, Id, Resolver, Target};
use crate::front::wgsl::defines;
use crate::front::wgsl::outline::Item;
use crate::front::wgsl::text::Origin;
use crate::front::wgsl::tokens::Tokens;
use crate::model::problem::Problem;

/// Items, each with the targets of its references.
pub type Selection<'a> = BTreeMap<Id, Vec<Target<'a>>>;

/// The longest chain of constants that is followed to find a group's number.
const MAX_ALIASES: usize = 16;

/// How much of a file is read when it stands alone.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub enum Depth {
    Constants,
    /// Also its structs and its bindings.
    Types,
    /// Also its functions, so that a mistake anywhere is found.
    All,
}

pub struct Selector<'a> {
    pub resolver: Resolver<'a>,
    pub selected: Selection<'a>,
    /// The bindings of imported groups that could not be brought in whole.
    pub partial: HashSet<Id>,
}

impl<'a> Selector<'a> {
    pub fn new(resolver: Resolver<'a>) -> Self {
        Self { resolver, selected: Selection::new(), partial: HashSet::new() }
    }

    pub fn select(&mut self) -> Result<(), Problem> {
        let own = (0..self.resolver.modules[0].items.len()).map(|item| Id { file: 0, item });
        self.selected = self.reach(own.collect())?;
        let (module, prefixes) = (self.resolver.modules[0].clone(), self.resolver.path_prefixes());
        for (index, import) in module.imports.iter().enumerate() {
            // One that paths start with is a module, or a folder of them.
            if !prefixes.contains(&import.local_name) {
                self.keep_import(index)?;
            }
        }
        self.complete_groups();
        Ok(())
    }

    /// Selects what the first file declares. What needs a define that has no value is for the
    /// file's users to complete, and is left out.
    pub fn select_declarations(&mut self, depth: Depth) -> Result<(), Problem> {
        let mut incomplete = HashSet::new();
        for item in 0..self.resolver.modules[0].items.len() {
            let id = Id { file: 0, item };
            let (tokens, declaration) = self.item(id);
            let group = declaration.attribute(tokens, "group");
            let is_wanted = match tokens.text_of(declaration.keyword) {
                "const" => true,
                keyword if keyword == "struct" || group.is_some() => depth != Depth::Constants,
                _ => depth == Depth::All,
            };
            self.resolver.lacks_define.set(false);
            match is_wanted.then(|| self.reach(vec![id])) {
                None => {}
                Some(Ok(found)) => self.selected.extend(found),
                Some(Err(problem)) if depth == Depth::All && !self.resolver.lacks_define.get() => {
                    return Err(problem);
                }
                Some(Err(_)) => {
                    incomplete.extend(group.map(|it| self.group_number(id, it, MAX_ALIASES)))
                }
            }
        }
        for (item, number) in self.resolver.modules[0].clone().bindings.iter().cloned() {
            let id = Id { file: 0, item };
            if incomplete.contains(&self.group_number(id, number, MAX_ALIASES)) {
                self.partial.insert(id);
            }
        }
        Ok(())
    }

    /// The items that `queue` leads to and that are not yet selected.
    fn reach(&mut self, mut queue: Vec<Id>) -> Result<Selection<'a>, Problem> {
        let mut found = Selection::new();
        let mut files_seen = HashSet::new();
        let mut next = 0;
        while let Some(&id) = queue.get(next) {
            next += 1;
            if self.selected.contains_key(&id) || found.contains_key(&id) {
                continue;
            }
            let module = self.resolver.modules[id.file].clone();
            if files_seen.insert(id.file) {
                queue.extend(module.assertions.iter().map(|item| Id { item: *item, ..id }));
            }
            let references = &module.uses(self.resolver.tokens(id.file).text, id.item).references;
            let targets = references.iter().map(|it| self.resolver.reference(id.file, it));
            let targets = targets.collect::<Result<Vec<_>, _>>()?;
            queue.extend(targets.iter().filter_map(|target| match target {
                Target::Item(id) => Some(*id),
                Target::Define(_) => None,
            }));
            found.insert(id, targets);
        }
        Ok(found)
    }

    /// Selects what an import of the shader's own file adds to its interface, used or not.
    fn keep_import(&mut self, index: usize) -> Result<(), Problem> {
        let module = self.resolver.modules[0].clone();
        let import = &module.imports[index];
        // WESL lets a file name packages that only some of its users have.
        if resolve::is_constants(&import.path) || !self.resolver.knows_package(&import.path) {
            return Ok(());
        }
        let id = match self.resolver.import(0, index) {
            Ok(Target::Item(id)) => id,
            Ok(Target::Define(_)) => return Ok(()),
            Err(_) if self.resolver.is_sound(&import.path, Origin::new(0, import.token))? => {
                return Ok(());
            }
            Err(problem) => return Err(problem),
        };
        // What cannot be linked in this variant is no part of it, and nothing uses it.
        let Ok(reached) = self.reach(vec![id]) else { return Ok(()) };
        let wanted = reached.into_keys().filter(|other| {
            let (tokens, item) = self.item(*other);
            let keyword = tokens.text_of(item.keyword);
            keyword == "override"
                || keyword == "const" && *other == id
                || item.attribute(tokens, "group").is_some()
                || keyword == "var" && tokens.text_of(item.keyword + 2) == "immediate"
        });
        let kept = self.reach(wanted.collect())?;
        self.selected.extend(kept);
        Ok(())
    }

    pub fn item(&self, id: Id) -> (Tokens<'_>, &Item) {
        (self.resolver.tokens(id.file), &self.resolver.modules[id.file].items[id.item])
    }

    /// A binding refers only to types and constants, so those that are added here need no others.
    fn complete_groups(&mut self) {
        for file in 1..self.resolver.modules.len() {
            let module = self.resolver.modules[file].clone();
            let bindings = module.bindings.iter().map(|(item, at)| (Id { file, item: *item }, at));
            if !bindings.clone().any(|(id, _)| self.selected.contains_key(&id)) {
                continue;
            }
            let mut order = HashMap::new();
            let mut groups = Vec::<Vec<Id>>::new();
            for (id, number) in bindings {
                let number = self.group_number(id, number.clone(), MAX_ALIASES);
                let index = *order.entry(number).or_insert(groups.len());
                groups.resize_with(order.len(), Vec::new);
                groups[index].push(id);
            }
            groups.retain(|group| group.iter().any(|id| self.selected.contains_key(id)));
            groups.iter().for_each(|group| self.complete(group));
        }
    }

    fn complete(&mut self, group: &[Id]) {
        for id in group {
            match self.reach(vec![*id]) {
                Ok(found) => self.selected.extend(found),
                Err(cause) => {
                    let (tokens, item) = self.item(*id);
                    let name = item.name.unwrap_or(item.keyword);
                    let place = self.resolver.place(Origin::new(id.file, tokens.list[name]));
                    let message = format!(
                        "`{}` cannot be linked, so it is left out of its group, and this shader \
                         does not share that group with others",
                        tokens.text_of(name)
                    );
                    let cause = cause.labels.into_iter().next().map(|label| label.0);
                    let warning = Problem::new(message).at(place).label(cause, "this is missing");
                    self.resolver.warnings.push(warning);
                    self.partial.extend(group);
                }
            }
        }
    }

    /// A text that is the same for two `@group`s of one number: the number or else the expression.
    fn group_number(&mut self, id: Id, range: Range<usize>, aliases_left: usize) -> String {
        let module = self.resolver.modules[id.file].clone();
        let tokens = self.resolver.tokens(id.file);
        let text: String = range.clone().map(|index| tokens.text_of(index)).collect();
        let references: &[Reference] = &module.uses(tokens.text, id.item).references;
        let reference = references.iter().find(|it| it.tokens == range && aliases_left > 0);
        let text = match reference.map(|it| self.resolver.reference(id.file, it)) {
            Some(Ok(Target::Define(value))) => value.to_string(),
            Some(Ok(Target::Item(constant))) => {
                let (tokens, item) = self.item(constant);
                let Some(value) = item.initializer(tokens) else { return text };
                return self.group_number(constant, value, aliases_left - 1);
            }
            _ => text,
        };
        defines::integer(&text).map_or(text, |number| number.to_string())
    }
}
