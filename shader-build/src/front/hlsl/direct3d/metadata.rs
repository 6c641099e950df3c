//! The metadata and the named types of a module in LLVM's text form.
//!
//! What each node means is laid down in DXIL's specification, and so is the same in every DXC.

use std::collections::HashMap;

pub struct Metadata<'a> {
    /// The text between the braces of each `!7 = !{…}` and each `%name = type {…}`, by its name.
    lists: HashMap<&'a str, &'a str>,
}

impl<'a> Metadata<'a> {
    pub fn parse(listing: &'a str) -> Self {
        let definitions = listing.lines().filter(|line| line.starts_with(['!', '%']));
        let lists = definitions.filter_map(|line| {
            let (name, list) = line.split_once(" = !{").or_else(|| line.split_once(" = type {"))?;
            let name = name.strip_prefix('%').map_or(name, |name| name.trim_matches('"'));
            Some((name, list.trim_end().strip_suffix('}')?))
        });
        Self { lists: lists.collect() }
    }

    /// The items of a node or the members of a type. `null` has none.
    pub fn list(&self, name: &str) -> Vec<&'a str> {
        let text = self.lists.get(name).copied().unwrap_or_default();
        let (mut depth, mut is_quoted) = (0, false);
        let items = text.split(|letter| {
            is_quoted ^= letter == '"';
            if !is_quoted {
                depth += i32::from("([{<".contains(letter)) - i32::from(")]}>".contains(letter));
            }
            letter == ',' && depth == 0 && !is_quoted
        });
        items.map(str::trim).filter(|item| !item.is_empty()).collect()
    }

    /// The items of each node that the node lists.
    pub fn lists(&self, name: &str) -> Vec<Vec<&'a str>> {
        self.list(name).into_iter().map(|item| self.list(item)).collect()
    }

    /// In a node of tags and values, the value of one tag.
    pub fn tagged(&self, name: &str, tag: u32) -> Option<&'a str> {
        let items = self.list(name);
        items
            .as_chunks()
            .0
            .iter()
            .find(|[own, _]| number(own) == Some(tag))
            .map(|[_, value]| *value)
    }
}

/// Of an item such as `i32 7`. -1 is `u32::MAX`.
pub fn number(item: &str) -> Option<u32> {
    item.split_once(' ')?.1.parse::<i64>().ok().map(|number| number as u32)
}

/// Of an item such as `!"main"`.
pub fn text(item: &str) -> Option<&str> {
    item.strip_prefix("!\"")?.strip_suffix('"')
}

/// The first global that `text` names, with its `@`.
pub fn symbol(text: &str) -> Option<&str> {
    let rest = &text[text.find(" @")? + 1..];
    let length = match rest.strip_prefix("@\"") {
        Some(quoted) => quoted.find('"')? + 3,
        None => rest.find([' ', ',', '(', ')']).unwrap_or(rest.len()),
    };
    Some(&rest[..length])
}

/// The lengths that an array type such as `[2 x [3 x float]]` starts with, and what follows them.
pub fn lengths(mut ty: &str) -> (Vec<u32>, &str) {
    let mut lengths = Vec::new();
    while let Some((length, rest)) = ty.strip_prefix('[').and_then(|it| it.split_once(" x ")) {
        lengths.extend(length.parse::<u32>());
        ty = rest;
    }
    (lengths, ty.trim_end_matches(']'))
}
