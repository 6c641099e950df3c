//! One variant's final text, cut into the pieces that `@if` keeps or drops together.
//!
//! Each token knows the bytes of the user's file that it stands for, so it belongs to one stretch
//! between two `@if` boundaries. Whatever the linker and the restating chose for this variant alone,
//! such as a numbered name, is put in a form that is the same in the other variants.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::imports::{Scanned, scopes};
use super::influences::Influences;
use super::linked::{File, Linked};
use super::minify::{is_assertion, is_named_outside, needs_space};
use super::outline::{self, Item};
use super::text::{Origin, Text};
use super::tokens::{Kind, Tokens};
use crate::model::condition::Condition;
use crate::model::problem::Problem;
use crate::model::source::{Source, SourcePath};
use crate::unit::{ID_MARK, Split};

/// The byte at which each stretch of a file starts, and the variants that keep it. `flag_is` gives
/// those in which a flag is on, or off.
pub fn stretches(
    source: &Source,
    path: &SourcePath,
    flag_is: &dyn Fn(&str, bool) -> Condition,
) -> Result<Vec<(usize, Condition)>, Problem> {
    let scanned = Scanned::of(source, path)?;
    let tokens = scanned.tokens(source);
    let found = scanned.memo.branches(tokens).and_then(|it| it.stretches(tokens, flag_is));
    found.map_err(|fault| fault.in_file(path))
}

/// The starts of a file's stretches, and the braces of its guarded blocks.
fn marks(File { source, .. }: &File) -> Option<(Vec<usize>, HashSet<u32>)> {
    let scanned = Scanned::unchecked(source).ok()?;
    let tokens = scanned.tokens(source);
    let branches = scanned.memo.branches(tokens).ok()?;
    Some((branches.stretch_starts(tokens), branches.block_braces(tokens)))
}

struct Splitter<'a> {
    text: &'a Text,
    linked: &'a Linked,
    influences: Influences<'a>,
    marks: Vec<(Vec<usize>, HashSet<u32>)>,
    /// By name: the id of each declaration, and whether it is the user's.
    ids: HashMap<&'a str, (String, bool)>,
}

pub fn split(text: &Text, linked: &Linked) -> Vec<Split> {
    let marks = linked.files.iter().map(|file| marks(file).unwrap_or_default()).collect();
    let influences = Influences::new(linked);
    let mut splitter = Splitter { text, linked, influences, marks, ids: HashMap::new() };
    let (items, mut taken) = (outline::items(text.tokens()), HashSet::new());
    for (item, at) in items.iter().filter_map(|item| Some((item, item.name?))) {
        let (name, origin) = (text.tokens().text_of(at), text.origins[at]);
        let (file, spelling) =
            (&linked.files[origin.file as usize].path, splitter.spelling(origin));
        // A clash puts a word in front of a name, and a copy of a function has a number behind.
        // That number depends on the other calls, so a copy is known by its targets.
        let own = name.rsplit_once(spelling).map(|(_, copy)| {
            let targets = pointer_targets(text, item);
            format!("{file:?} {spelling} {}", targets.as_deref().unwrap_or(copy))
        });
        let is_users = own.is_some();
        let id = own.filter(|id| taken.insert(id.clone())).unwrap_or(name.to_owned());
        splitter.ids.insert(name, (id, is_users));
    }
    items.iter().map(|item| splitter.declaration(item)).collect()
}

/// The words that restating has added to a copy of a function, to say where its pointers lead.
fn pointer_targets(text: &Text, item: &Item) -> Option<String> {
    let (tokens, parameters) = (text.tokens(), item.keyword + 2);
    let open = tokens.find(parameters..item.tokens.end, b'{')?;
    let added_at =
        |anchor: usize| move |at: &usize| text.origins[*at].start == text.origins[anchor].start;
    let body = open + 1..item.tokens.end;
    let lets = body.filter(|at| tokens.text_of(*at) == "let").filter(added_at(open));
    let mut lets =
        lets.flat_map(|at| at..tokens.find(at..item.tokens.end, b';').unwrap_or(at)).peekable();
    lets.peek()?;
    let types = (parameters..open).filter(added_at(parameters)).filter(|at| !tokens.is(*at, b','));
    let words = types.chain(lets).map(|at| match tokens.text_of(at).split_once('_') {
        Some((stem @ ("whole" | "index"), number)) if number.parse::<u32>().is_ok() => stem,
        _ => tokens.text_of(at),
    });
    Some(Vec::from_iter(words).join(" "))
}

impl<'a> Splitter<'a> {
    fn spelling(&self, origin: Origin) -> &'a str {
        &self.linked.files[origin.file as usize].source.text()[origin.span()]
    }

    fn declaration(&self, item: &Item) -> Split {
        let tokens = self.text.tokens();
        let own = item.name.map(|at| &self.ids[tokens.text_of(at)]);
        let origin = self.text.origins[item.name.unwrap_or(item.keyword)];
        let is_users = own.is_none_or(|(_, is_users)| *is_users);
        let names = scopes::names(tokens, item);
        let mut words = self.steady_locals(&names);
        let mut free = BTreeSet::new();
        let outer = names.outer.iter().map(|range| range.start).chain(item.name);
        for at in outer.filter(|_| item.name.is_some() || is_assertion(tokens, item)) {
            match self.ids.get(tokens.text_of(at)) {
                Some((id, _)) => _ = words.insert(at, format!("{ID_MARK}{id}{ID_MARK}")),
                None => _ = free.insert(at),
            }
        }
        let word = |at| words.get(&at).map_or(tokens.text_of(at), String::as_str);

        let kept = self.without_guarded_braces(item, &names);
        let stretches = match is_users {
            true => self.stretch_of_each(&kept, origin.file),
            false => vec![0; kept.len()],
        };
        let (mut pieces, mut last) = (Vec::<(usize, String)>::new(), Kind::Symbol(b'('));
        let mut influences = Vec::new();
        for (&at, stretch) in kept.iter().zip(stretches) {
            influences.extend(
                self.influences.on(self.text, at, free.contains(&at)).map(|it| (stretch, it)),
            );
            let kind = tokens.list[at].kind;
            match pieces.last_mut().filter(|piece| piece.0 == stretch) {
                Some((_, text)) if matches!(last, Kind::Symbol(b';' | b'{')) => text.push('\n'),
                Some((_, text)) => text.extend(needs_space(last, kind).then_some(' ')),
                None => pieces.push((stretch, String::new())),
            }
            pieces.last_mut().into_iter().for_each(|(_, text)| *text += word(at));
            last = kind;
        }
        let nameless = || {
            let is_directive = !is_assertion(tokens, item);
            let path = &self.linked.files[origin.file as usize].path;
            // Directives come first in a module, and a space sorts first.
            format!("{}{path:?} {}", if is_directive { " " } else { "" }, origin.start)
        };
        Split {
            id: own.map_or_else(nameless, |(id, _)| id.clone()),
            name: item.name.map(|at| tokens.text_of(at).to_owned()),
            is_named_outside: is_named_outside(tokens, item),
            place: is_users.then(|| self.linked.place(origin)),
            pieces,
            locals: names.locals.iter().map(|at| word(*at).to_owned()).collect(),
            free: free.iter().map(|at| tokens.text_of(*at).to_owned()).collect(),
            influences,
        }
    }

    /// A local that the compiler named is numbered by its place, and not by how many came before.
    fn steady_locals(&self, names: &scopes::Names) -> HashMap<usize, String> {
        let (mut words, mut counts) = (HashMap::new(), HashMap::<_, usize>::new());
        for &at in &names.locals {
            let (name, origin) = (self.text.tokens().text_of(at), self.text.origins[at]);
            if name != self.spelling(origin) {
                let stem = name.rsplit_once('_').map_or(name, |(stem, _)| stem);
                let count = counts.entry((stem, origin.start)).or_default();
                *count += 1;
                words.insert(at, format!("{stem}_at_{}_{count}", origin.start));
            }
        }
        for (used, declared) in &names.local_uses {
            words.extend(words.get(declared).cloned().map(|word| (*used, word)));
        }
        words
    }

    /// The item's tokens. The linker keeps the braces of `@if` blocks unless some block in the
    /// function needs them gone, which varies. Here they go wherever every name keeps its meaning.
    fn without_guarded_braces(&self, item: &Item, names: &scopes::Names) -> Vec<usize> {
        let tokens = self.text.tokens();
        let is_kept = |at: &usize| {
            let origin = self.text.origins[*at];
            !matches!(tokens.text_of(*at), "{" | "}")
                || !self.marks[origin.file as usize].1.contains(&origin.start)
        };
        let kept: Vec<_> = item.tokens.clone().filter(is_kept).collect();
        if kept.len() == item.tokens.len() {
            return kept;
        }
        let list: Vec<_> = kept.iter().map(|at| tokens.list[*at]).collect();
        let keyword = item.keyword - item.tokens.start;
        let bare = Item { tokens: 0..list.len(), keyword, name: Some(keyword + 1) };
        let opened = scopes::names(Tokens { text: tokens.text, list: &list }, &bare);
        let uses = opened.local_uses.iter().map(|(used, declared)| (kept[*used], kept[*declared]));
        let is_same = !opened.has_repeat && uses.eq(names.local_uses.iter().copied());
        if is_same { kept } else { item.tokens.clone().collect() }
    }

    /// Restating moves a few tokens, and brings some from elsewhere. The longest run of tokens that
    /// are still in the order of `file` is believed, and any other goes with the one before it.
    fn stretch_of_each(&self, tokens: &[usize], file: u32) -> Vec<usize> {
        let start = |index: usize| self.text.origins[tokens[index]].start as usize;
        // The last token of the best run of each length, and the token before each in its run.
        let (mut ends, mut before) = (Vec::<usize>::new(), vec![None; tokens.len()]);
        for index in (0..tokens.len()).filter(|it| self.text.origins[tokens[*it]].file == file) {
            let length = ends.partition_point(|end| start(*end) <= start(index));
            before[index] = length.checked_sub(1).map(|it| ends[it]);
            ends.resize(ends.len().max(length + 1), index);
            ends[length] = index;
        }
        let starts = &self.marks[file as usize].0;
        let mut stretches = vec![None; tokens.len()];
        for index in std::iter::successors(ends.last().copied(), |it| before[*it]) {
            stretches[index] = starts.partition_point(|it| *it <= start(index)).checked_sub(1);
        }
        let mut current = stretches.iter().find_map(|it| *it).unwrap_or(0);
        let each = stretches.into_iter().map(|own| {
            current = own.unwrap_or(current);
            current
        });
        each.collect()
    }
}
