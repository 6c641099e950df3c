//! What function bodies do with the global variables.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Op, Word};

use super::module::{Module, id, ids};

pub type Graph = HashMap<Word, Vec<Word>>;

pub struct Uses {
    /// The functions and global variables that each function names.
    named: Graph,
    /// All that flows into a depth comparison: textures and samplers alike.
    pub compared: HashSet<Word>,
    /// All that flows into a read of which more than the first channel may be used.
    pub coloured: HashSet<Word>,
    /// All that flows into an atomic operation on a texel.
    pub atomic: HashSet<Word>,
}

impl Uses {
    pub fn new(module: &Module) -> Self {
        let mut parameters = Graph::new();
        let (mut globals, mut function) = (HashSet::new(), 0);
        for instruction in &module.instructions {
            match instruction.class.opcode {
                Op::Function => function = id(instruction),
                Op::FunctionParameter => {
                    parameters.entry(function).or_default().push(id(instruction))
                }
                Op::Variable if function == 0 => _ = globals.insert(id(instruction)),
                _ => {}
            }
        }

        // A function's id stands for what it returns.
        let (mut named, mut sources) = (Graph::new(), Graph::new());
        let (mut compared, mut atomic) = (Vec::new(), Vec::new());
        for instruction in
            module.instructions.iter().skip_while(|it| it.class.opcode != Op::Function)
        {
            let (result, mut operands) = (id(instruction), ids(instruction));
            let mut flows =
                |into: Word, from: Option<Word>| sources.entry(into).or_default().extend(from);
            match instruction.class.opcode {
                Op::Function => function = result,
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
                _ if instruction.class.opname.contains("Dref") => compared.extend(operands.next()),
                _ => {}
            }
            named
                .entry(function)
                .or_default()
                .extend(ids(instruction).filter(|id| globals.contains(id)));
        }
        for list in named.values_mut() {
            list.sort_unstable();
            list.dedup();
        }
        let coloured = reach(&sources, super::colours::colour_reads(module));
        Self {
            compared: reach(&sources, compared),
            coloured,
            atomic: reach(&sources, atomic),
            named,
        }
    }

    /// The global variables that `function` uses, itself or through calls, among other ids.
    pub fn of(&self, function: Word) -> HashSet<Word> {
        reach(&self.named, vec![function])
    }
}

/// `pending`, and all that can be reached from them.
pub fn reach(graph: &Graph, mut pending: Vec<Word>) -> HashSet<Word> {
    let mut reached = HashSet::new();
    while let Some(next) = pending.pop() {
        if reached.insert(next) {
            pending.extend(graph.get(&next).into_iter().flatten());
        }
    }
    reached
}
