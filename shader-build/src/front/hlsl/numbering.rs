//! Gives every resource a register and a binding, from declarations alone.
//!
//! A register's space is its group and its number is its binding. Vulkan has one numbering where
//! Direct3D has four, so in a space where two kinds share a number, each kind is moved up by a
//! fixed amount.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use shader_runtime::SlotClass;

use super::globals::{Globals, LETTERS, Request, registers};
use crate::front::preprocess::tokens;
use crate::model::interface::{Interface, Register};
use crate::model::problem::Problem;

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
    pub fn of(readings: &[&Globals]) -> Self {
        let (mut list, mut positions) = (Vec::<Request>::new(), HashMap::new());
        for request in readings.iter().flat_map(|globals| &globals.requests) {
            let position = *positions.entry(&request.name).or_insert(list.len());
            match list.get_mut(position) {
                None => list.push(request.clone()),
                Some(known) if request.index.is_some() => {
                    (known.index, known.space) = (request.index, request.space)
                }
                Some(_) => {}
            }
        }
        let lines = readings.iter().take(1).flat_map(|globals| globals.source.flat.text.lines());
        let lines = lines.filter(|line| line.contains("register") && !line.contains("vk::binding"));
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
    pub register: Register,
    pub group: u32,
    pub binding: u32,
}

/// The numbers of one file's resources, by the names that the compiler sees.
pub struct Numbering(HashMap<String, Numbers>);

impl Numbering {
    /// `files` are the stages of a shader, each with whether it is the one being compiled.
    pub fn new(files: Vec<(Requests, bool)>) -> Self {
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
        let (registers, bindings) = (assign_registers(&all), assign_bindings(&all, mentioned));
        let numbers = own.into_iter().map(|at| {
            let (group, binding) = bindings[&at];
            (all[at].name.clone(), Numbers { register: registers[&at], group, binding })
        });
        Self(numbers.collect())
    }

    pub fn get(&self, name: &str) -> Option<Numbers> {
        self.0.get(name).copied()
    }

    /// The first binding in group 0 that is past all others.
    pub fn next_binding(&self) -> u32 {
        let bindings =
            self.0.values().filter(|it| it.group == 0).map(|it| it.binding.saturating_add(1));
        bindings.max().unwrap_or(0)
    }

    /// Runs while the interface has the compiler's names.
    pub fn add_registers(
        &self,
        interface: &mut Interface,
        globals: &Globals,
    ) -> Result<(), Problem> {
        for block in &mut interface.immediates {
            block.register = self.get(&block.declaration.name).map(|it| it.register);
        }
        for resource in &mut interface.resources {
            let name = &resource.declaration.name;
            resource.register = self.get(name).map(|it| it.register);
            // Direct3D keeps a counter in its buffer's view, and a heap in no register.
            let has_none = name.contains("DescriptorHeap")
                || name.strip_suffix("_counter").is_some_and(|it| self.get(it).is_some());
            if resource.register.is_none() && !has_none {
                let token = globals.source.flat.tokens.iter().find(|token| token.is(name));
                let place = token.map(|token| globals.source.flat.map.place(token.span.clone()));
                let problem =
                    Problem::new(format!("cannot tell which register `{name}` takes")).at(place);
                return Err(problem.help(
                    "declare it as a plain global, without a template or an alias of an array",
                ));
            }
        }
        Ok(())
    }
}

fn stated(request: &Request) -> Option<Register> {
    Some(Register {
        class: request.class,
        index: request.index?,
        space: request.space.unwrap_or(0),
    })
}

/// Those that state no register take the first that are free, from their `vk::binding` on.
fn assign_registers(requests: &[&Request]) -> BTreeMap<usize, Register> {
    let mut order: Vec<_> = requests.iter().enumerate().collect();
    order.sort_by_key(|(_, it)| (it.index.is_none(), it.count.is_none(), it.binding.is_none()));
    let mut taken = HashMap::<(SlotClass, u32), Vec<Range<u32>>>::new();
    let assign = |(position, request): (usize, &&Request)| {
        let (group, binding) = request.binding.unwrap_or_default();
        let first = Register {
            class: request.class,
            index: binding,
            space: request.space.unwrap_or(group),
        };
        let mut register = stated(request).unwrap_or(first);
        let span = |index: u32| index..index.saturating_add(request.count.unwrap_or(u32::MAX));
        loop {
            let ranges = taken.entry((register.class, register.space)).or_default();
            for range in ranges.iter().filter(|_| request.index.is_none()) {
                if range.start < span(register.index).end && register.index < range.end {
                    register.index = range.end;
                }
            }
            if register.index < u32::MAX || request.index.is_some() || register.space == u32::MAX {
                let at = ranges.partition_point(|range| range.start < register.index);
                ranges.insert(at, span(register.index));
                return (position, register);
            }
            // An array of unknown length has taken the rest of this space.
            register = Register { index: 0, space: register.space + 1, ..register };
        }
    };
    order.into_iter().map(assign).collect()
}

fn assign_bindings(
    requests: &[&Request],
    mentioned: impl Iterator<Item = Register>,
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
        requests.iter().enumerate().filter_map(|(at, it)| Some((at, settled(it)?))).collect();
    let mut taken: HashSet<_> = bindings.values().copied().collect();
    let mut take = |group, from: u32| {
        (group, (from..u32::MAX).find(|it| taken.insert((group, *it))).unwrap_or(from))
    };
    // Resources in one register share its binding.
    let mut of_register = HashMap::new();
    for (position, Register { class, index, space }) in
        by_register().filter_map(|(at, it)| Some((at, stated(it)?)))
    {
        let steps =
            LETTERS.iter().position(|(it, _)| *it == class).filter(|_| shifted.contains(&space));
        let wanted = index.saturating_add(SHIFT * steps.unwrap_or(0) as u32);
        bindings.insert(
            position,
            *of_register.entry((class, index, space)).or_insert_with(|| take(space, wanted)),
        );
    }
    let mut lowest = HashMap::new();
    for (position, request) in by_register().filter(|(_, it)| it.index.is_none()) {
        let space = request.space.unwrap_or(0);
        let taken = take(space, lowest.get(&space).copied().unwrap_or(0));
        lowest.insert(space, taken.1);
        bindings.insert(position, taken);
    }
    bindings
}
