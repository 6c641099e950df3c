//! Random WGSL.
//!
//! Three things keep a program well defined. Every float is exact ([`floats`]), or comes from an
//! inexact function and is rounded far from an edge ([`inexact`]). An operand for which a constant
//! could be an error, such as a divisor, is a safe literal or is known only at run time
//! ([`operations`]). And every index is in range, and every loop has a counter.

mod checks;
mod control_flow;
mod declarations;
mod floats;
mod functions;
mod inexact;
mod literals;
mod memory;
mod operations;
mod places;
mod statements;
mod types;
mod values;

use fastrand::Rng;

use super::Program;
use functions::{Body, Function};
use places::Variable;
use types::{Scalar, Type};

/// A `u32` that is 0, which no compiler can know.
const ZERO: &str = "input.words[255]";

struct Generator<'a> {
    random: &'a mut Rng,
    has_f16: bool,
    has_subgroups: bool,
    /// The module's text so far. WGSL lets its declarations come in any order.
    module: String,
    names: Vec<String>,
    structs: Vec<Type>,
    /// The types that have a function to fold them into a word.
    folded: Vec<Type>,
    next_word: usize,
    functions: Vec<Function>,
    /// What is in scope, innermost last.
    variables: Vec<Variable>,
    body: Body,
    /// Whether the expression being written must be a constant one.
    is_constant: bool,
}

pub fn program(random: &mut Rng) -> Program {
    let (has_f16, has_subgroups) = (random.u8(..6) == 0, random.u8(..12) == 0);
    let subgroups = "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";
    let directives = [(has_f16, "enable f16;\n"), (has_subgroups, subgroups)];
    let mut generator = Generator {
        random,
        has_f16,
        has_subgroups,
        module: directives.iter().filter(|it| it.0).map(|it| it.1).collect(),
        names: Vec::new(),
        structs: Vec::new(),
        folded: Vec::new(),
        next_word: 0,
        functions: Vec::new(),
        variables: Vec::new(),
        body: Body::default(),
        is_constant: false,
    };
    let (input, initial) = generator.declare_buffers();
    generator.declare_put();
    generator.declare_globals();
    for _ in 0..generator.random.u8(1..=2) {
        generator.declare_function();
    }
    generator.declare_main();
    Program::unnamed(&generator.module, input, initial)
}

impl Generator<'_> {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        super::pick(self.random, items)
    }

    fn any_integer(&mut self) -> Scalar {
        self.pick(&[Scalar::I32, Scalar::U32])
    }

    fn any_float(&mut self) -> Scalar {
        if self.has_f16 && !self.one_in(3) { Scalar::F16 } else { Scalar::F32 }
    }
}
