//! Gives every resource a group and a binding, from declarations alone.
//!
//! A register's space is its group and its number is its binding. Vulkan has one numbering where
//! Direct3D has four, so in a space where two kinds share a number, each kind is moved up by a
//! fixed amount. With `register-shifts`, each kind is always moved by the user's amount, as DXC does.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use shader_runtime::SlotClass;

use super::globals::{Globals, LETTERS, Request, registers};
use super::setup::Shifts;
use crate::front::preprocess::tokens;
use crate::model::interface::{Interface, Register};
use crate::model::problem::Problem;
use crate::sort;

/// How far each of the [`LETTERS`] is moved from the one before it.
const SHIFT: u32 = 100;

/// DXC packs push constants tighter than a constant buffer, which is what they are in Direct3D. So
/// they are compiled as a uniform buffer in this set, and made push constants afterwards.
pub const PUSH_CONSTANT_SET: u32 = 0xffff;

/// What one file asks for.
pub struct Requests {
    list: Vec<Request>,
    /// The registers in all its branches, so that its variants agree on which spaces are shifted.
    mentioned: Vec<Register>,
}

impl Requests {
    /// `readings` are the file as each output sees it. Each may state what the other leaves out.
    pub fn of(readings: &[Globals]) -> Self {
        let (mut list, mut positions) = (Vec::<Request>::new(), HashMap::new());
        for request in readings.iter().flat_map(|globals| &globals.requests) {
            let position = *positions.entry(&request.name).or_insert(list.len());
            match list.get_mut(position) {
                None => list.push(request.clone()),
                Some(known) if request.index.is_some() && known.index.is_none() => {
                    (known.letter, known.index, known.space) =
                        (request.letter, request.index, request.space)
                }
                Some(_) => {}
            }
        }
        let lines = readings.iter().take(1).flat_map(|globals| globals.source.flat.text.lines());
        let lines = lines.filter(|line| {
            line.contains("register")
                && !line.contains("vk::binding")
                && !line.contains("vk::combined")
        });
        let stated = lines
            .flat_map(|line| registers(&tokens(line, 0).collect::<Vec<_>>()).collect::<Vec<_>>());
        let mentioned = stated.filter_map(|it| {
            it.slot.map(|(class, index)| Register { class, index, space: it.space.unwrap_or(0) })
        });
        Self { list, mentioned: mentioned.collect() }
    }
}

#[derive(Clone, Copy)]
pub struct Numbers {
    pub group: u32,
    pub binding: u32,
}

/// The numbers of one file's resources, by the names that the compiler sees.
pub struct Numbering(HashMap<String, Numbers>);

impl Numbering {
    /// `files` are the stages of a shader, each with whether it is the one being compiled.
    pub fn new(files: Vec<(Requests, bool)>, shifts: Option<&Shifts>) -> Self {
        // What two stages declare alike is one resource.
        let (mut all, mut own) = (Vec::<&Request>::new(), Vec::new());
        let mut namesakes = HashMap::<&str, Vec<usize>>::new();
        for (requests, is_own) in &files {
            for request in &requests.list {
                let namesakes = namesakes.entry(&request.name).or_default();
                let position =
                    namesakes.iter().copied().find(|it| all[*it] == request).unwrap_or(all.len());
                if position == all.len() {
                    namesakes.push(position);
                    all.push(request);
                }
                own.extend(is_own.then_some(position));
            }
        }
        let mentioned = files.iter().flat_map(|(requests, _)| requests.mentioned.iter().copied());
        let bindings = assign_bindings(&all, mentioned, shifts);
        let numbers = own.into_iter().map(|at| {
            let (group, binding) = bindings[&at];
            (all[at].name.clone(), Numbers { group, binding })
        });
        Self(numbers.collect())
    }

    pub fn get(&self, name: &str) -> Option<Numbers> {
        self.0.get(name).copied()
    }

    /// The first binding in a group that is past all others.
    pub fn next_binding(&self, group: u32) -> u32 {
        let bindings =
            self.0.values().filter(|it| it.group == group).map(|it| it.binding.saturating_add(1));
        bindings.max().unwrap_or(0)
    }

    /// Adds the registers that the source states, while the interface has the compiler's names.
    /// `is_binding` is whether every resource must have been given its binding from here.
    pub fn add_registers(
        &self,
        interface: &mut Interface,
        globals: &Globals,
        is_binding: bool,
    ) -> Result<(), Problem> {
        for block in &mut interface.immediates {
            block.register =
                globals.find_request(&block.declaration.name).and_then(Request::register);
        }
        for resource in &mut interface.resources {
            let name = &resource.declaration.name;
            let request = globals.find_request(name);
            resource.register = request.and_then(Request::register);
            let is_added = name.contains("DescriptorHeap")
                || name.strip_suffix("_counter").is_some_and(|it| self.get(it).is_some());
            if is_binding && request.is_none() && !is_added {
                let token = globals.source.flat.tokens.iter().find(|token| token.is(name));
                let place = token.map(|token| globals.source.flat.map.place(token.span.clone()));
                return Err(Problem::new(format!("cannot tell which binding `{name}` takes")).at(place).help(
                    "declare it without a template or an alias of an array, or set `register-shifts`",
                ));
            }
        }
        Ok(())
    }
}

/// The register that its binding is counted from. A combined sampler goes with its texture.
fn stated(request: &Request) -> Option<Register> {
    let class = if request.is_combined { SlotClass::ShaderResource } else { request.letter };
    Some(Register { class, ..request.register()? })
}

fn assign_bindings(
    requests: &[&Request],
    mentioned: impl Iterator<Item = Register>,
    shifts: Option<&Shifts>,
) -> BTreeMap<usize, (u32, u32)> {
    let by_register = || {
        requests.iter().enumerate().filter(|(_, it)| it.binding.is_none() && !it.is_push_constant)
    };
    let pushed: Vec<_> =
        requests.iter().filter(|it| it.is_push_constant).filter_map(|it| stated(it)).collect();
    let mut classes = HashMap::new();
    let mut shifted = BTreeSet::new();
    let all_stated = by_register()
        .filter_map(|(_, it)| stated(it))
        .chain(mentioned.filter(|it| !pushed.contains(it)));
    for Register { class, index, space } in all_stated {
        if *classes.entry((space, index)).or_insert(class) != class {
            shifted.insert(space);
        }
    }

    let settled =
        |it: &Request| it.binding.or(it.is_push_constant.then_some((PUSH_CONSTANT_SET, 0)));
    let mut bindings: BTreeMap<_, _> =
        sort::tree(requests.iter().enumerate().filter_map(|(at, it)| Some((at, settled(it)?))));
    let mut taken: HashSet<_> = bindings.values().copied().collect();
    let take = |taken: &mut HashSet<_>, group, from: u32| {
        (group, (from..u32::MAX).find(|it| taken.insert((group, *it))).unwrap_or(from))
    };
    // Resources in one register share its binding.
    let mut of_register = HashMap::new();
    for (position, request) in by_register() {
        let Some(Register { class, index, space }) = stated(request) else { continue };
        let binding = match shifts {
            Some(shifts) => {
                let shift = |wanted| shifts.iter().rfind(|it| (it.0, it.1) == (class, wanted));
                let binding =
                    index.saturating_add(shift(Some(space)).or(shift(None)).map_or(0, |it| it.2));
                taken.insert((space, binding));
                (space, binding)
            }
            None => {
                let steps = LETTERS
                    .iter()
                    .position(|(it, _)| *it == class)
                    .filter(|_| shifted.contains(&space));
                let wanted = index.saturating_add(SHIFT * steps.unwrap_or(0) as u32);
                let own = if request.is_combined { class } else { request.class };
                *of_register
                    .entry((own, index, space))
                    .or_insert_with(|| take(&mut taken, space, wanted))
            }
        };
        bindings.insert(position, binding);
    }
    let mut lowest = HashMap::new();
    for (position, request) in by_register().filter(|(_, it)| it.index.is_none()) {
        let space = request.space.unwrap_or(0);
        let binding = take(&mut taken, space, lowest.get(&space).copied().unwrap_or(0));
        lowest.insert(space, binding.1);
        bindings.insert(position, binding);
    }
    bindings
}
