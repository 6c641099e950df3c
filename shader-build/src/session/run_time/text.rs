//! The pieces that the samples have shown, as the text that `shader_runtime::pieces` reads.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write as _;

use shader_runtime::pieces::HEADER;

use crate::front;
use crate::model::condition::Condition;
use crate::sort::{self, Sort};
use crate::unit::{ID_MARK, Split};

/// One declaration, in all its variants.
#[derive(Default)]
pub struct Declaration {
    /// The longest that a variant has, which is one that the linker chose to avoid a clash.
    pub name: Option<String>,
    is_named_outside: bool,
    locals: HashSet<String>,
    free: HashSet<String>,
    /// In the order of the source.
    pub pieces: Vec<(Condition, Piece)>,
    /// The variants in which its text is not known.
    pub unchecked: Condition,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub stretch: usize,
    pub text: String,
    /// The group of the resource that it declares.
    pub group: Option<u32>,
}

/// The ids that `text` refers to.
pub fn uses(text: &str) -> impl Iterator<Item = &str> {
    text.split(ID_MARK).skip(1).step_by(2)
}

impl Declaration {
    pub fn learn(&mut self, split: &Split) {
        if split.name.as_ref().map(String::len) > self.name.as_ref().map(String::len) {
            self.name.clone_from(&split.name);
        }
        self.is_named_outside |= split.is_named_outside;
        self.locals.extend(split.locals.iter().cloned());
        self.free.extend(split.free.iter().cloned());
    }

    fn uses(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().flat_map(|(_, piece)| uses(&piece.text))
    }
}

/// By id.
pub type Declarations = BTreeMap<String, Declaration>;

/// A name for each, which means it in every combination: no other declaration has it, no local of
/// a user hides it, and no declaration means the language's own word by it.
fn names(all: &Declarations) -> HashMap<&str, String> {
    let mut taken: HashSet<_> = all.values().flat_map(|it| it.free.iter().cloned()).collect();
    let locals: HashSet<_> = all.values().flat_map(|it| &it.locals).collect();
    let hidden = all.values().flat_map(|user| {
        user.uses().filter(|id| all[*id].name.as_ref().is_some_and(|it| user.locals.contains(it)))
    });
    let hidden: HashSet<_> = hidden.collect();
    let mut order: Vec<_> =
        all.iter().filter_map(|(id, it)| Some((id, it, it.name.as_ref()?))).collect();
    order.order_by_key(|(_, it, _)| !it.is_named_outside);
    let named = order.into_iter().map(|(id, declaration, own)| {
        let is_free = !hidden.contains(id.as_str()) && taken.insert(own.clone());
        let mut others = (2..).map(|number| format!("{own}_{number}"));
        let name = match is_free || declaration.is_named_outside {
            true => None,
            false => others.find(|it| !locals.contains(it) && taken.insert(it.clone())),
        };
        (id.as_str(), name.unwrap_or_else(|| own.clone()))
    });
    named.collect()
}

/// With `enables_subgroups`, that directive is a declaration too. The pieces that need it use it, so
/// a variant that has none of them runs on a device without subgroups.
pub fn write(all: &Declarations, is_small: bool, enables_subgroups: bool) -> String {
    let names = names(all);
    let positions: HashMap<_, _> =
        all.keys().map(String::as_str).zip(usize::from(enables_subgroups)..).collect();
    let when = |condition: &Condition| {
        let each = condition.0.iter().map(|it| format!("{:x}={:x}", it.mask, it.value));
        format!("#when {}", each.collect::<Vec<_>>().join(","))
    };
    let mut text = HEADER.to_owned();
    if enables_subgroups {
        text += "#declaration _\n#when 0=0\nenable subgroups;\n";
    }
    for (id, declaration) in all {
        let name = names.get(id.as_str()).map_or("_ always", String::as_str);
        writeln!(text, "#declaration {name}").unwrap();
        if !declaration.unchecked.0.is_empty() {
            writeln!(text, "{} unchecked", when(&declaration.unchecked)).unwrap();
        }
        for (condition, piece) in declaration.pieces.iter().filter(|it| !it.0.0.is_empty()) {
            text += &when(condition);
            let others = uses(&piece.text).filter(|it| it != id).map(|it| positions[it]);
            let mut own_words = piece.text.split(ID_MARK).step_by(2);
            let directive =
                (enables_subgroups && own_words.any(front::needs_subgroups)).then_some(0);
            for (index, position) in sort::distinct(others.chain(directive)).into_iter().enumerate()
            {
                write!(text, "{}{position}", if index == 0 { " uses " } else { "," }).unwrap();
            }
            text.extend(piece.group.map(|group| format!(" group {group}")));
            let parts = piece.text.split(ID_MARK).enumerate();
            let code: String =
                parts.map(|(at, it)| if at % 2 == 1 { &names[it] } else { it }).collect();
            writeln!(text, "\n{}", if is_small { code.replace('\n', "") } else { code }).unwrap();
        }
    }
    text
}

/// A bit for each group that an entry point could reach, whatever the conditions.
pub fn reachable_groups(all: &Declarations, entry_point: &str) -> u8 {
    let is_entry =
        |it: &Declaration| it.is_named_outside && it.name.as_deref() == Some(entry_point);
    let mut open: Vec<_> = all.values().filter(|it| is_entry(it)).collect();
    let (mut seen, mut groups) = (HashSet::new(), 0);
    while let Some(declaration) = open.pop() {
        let own = declaration.pieces.iter().filter_map(|(_, piece)| piece.group);
        groups = own.fold(groups, |all, group| all | 1_u8.unbounded_shl(group));
        open.extend(declaration.uses().filter(|id| seen.insert(*id)).map(|id| &all[id]));
    }
    groups
}
