//! What function bodies do with the global variables.

use std::collections::HashSet;

use rspirv::spirv::Op;

use super::constants::Constants;
use super::graph::{Graph, reach};
use crate::sort::Sort;
use crate::spirv::module::{Id, Module};

pub struct Uses {
    /// The functions and global variables that each function names.
    named: Graph,
    /// All that flows into a depth comparison: textures and samplers alike.
    pub compared: HashSet<Id>,
    /// All that flows into a read of which more than the first channel may be used.
    pub coloured: HashSet<Id>,
    /// All that flows into an atomic operation on a texel.
    pub atomic: HashSet<Id>,
}

impl Uses {
    pub fn new(module: &Module, constants: &Constants) -> Self {
        let globals: HashSet<Id> = module.globals().map(|it| it.id).collect();
        let (mut parameters, mut function) = (Graph::new(), 0);
        for it in module.code() {
            match it.op {
                Op::Function => function = it.id,
                Op::FunctionParameter => parameters.entry(function).or_default().push(it.id),
                _ => {}
            }
        }

        // A function's id stands for what it returns.
        let (mut named, mut sources) = (Graph::new(), Graph::new());
        let (mut compared, mut atomic) = (Vec::new(), Vec::new());
        for instruction in module.code() {
            let (result, mut operands) = (instruction.id, instruction.ids());
            let mut flows =
                |into: Id, from: Option<Id>| sources.entry(into).or_default().extend(from);
            match instruction.op {
                Op::Function => function = result,
                // A 64-bit case could be mistaken for an id.
                Op::Switch => continue,
                Op::Load
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::PtrAccessChain
                | Op::CopyObject
                | Op::CompositeExtract
                | Op::Image => flows(result, operands.next()),
                Op::SampledImage
                | Op::Phi
                | Op::Select
                | Op::CompositeConstruct
                | Op::CompositeInsert => {
                    operands.for_each(|operand| flows(result, Some(operand)));
                }
                Op::Store | Op::CopyMemory => flows(operands.next().unwrap_or(0), operands.next()),
                Op::ReturnValue => flows(function, operands.next()),
                Op::FunctionCall => {
                    let callee = operands.next().unwrap_or(0);
                    named.entry(function).or_default().push(callee);
                    flows(result, Some(callee));
                    for (parameter, argument) in
                        parameters.get(&callee).into_iter().flatten().zip(operands)
                    {
                        flows(*parameter, Some(argument));
                    }
                }
                Op::ImageTexelPointer => atomic.extend(operands.next()),
                _ if instruction.name().contains("Dref") => compared.extend(operands.next()),
                _ => {}
            }
            named
                .entry(function)
                .or_default()
                .extend(instruction.ids().filter(|id| globals.contains(id)));
        }
        for list in named.values_mut() {
            list.order();
            list.dedup();
        }
        let coloured = reach(&sources, super::colours::colour_reads(module, constants));
        Self {
            compared: reach(&sources, compared),
            coloured,
            atomic: reach(&sources, atomic),
            named,
        }
    }

    /// The global variables that `function` uses, itself or through calls, among other ids.
    pub fn of(&self, function: Id) -> HashSet<Id> {
        reach(&self.named, vec![function])
    }
}
