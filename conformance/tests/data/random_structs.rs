//! Random structs are filled from Rust and read, scalar by scalar, in a compute shader.
//!
//! Nothing here knows a size or an offset. The scalars of a case hold 1, 2, 3, … in the order of
//! their declarations, and the shader copies them out in that order.

use std::fmt::Write;

use conformance::rustc::Rustc;
use fastrand::Rng;
use test_kit::Project;

const CASES: u64 = 48;
/// Every count up to it is exact in `f16`.
const MOST_SCALARS: usize = 300;

#[derive(Clone)]
enum Type {
    Scalar(&'static str),
    Atomic(&'static str),
    Vector(&'static str, usize),
    Matrix(&'static str, usize, usize),
    Array(Box<Type>, usize),
    Struct(String, Vec<Type>),
}

impl Type {
    fn wgsl(&self) -> String {
        match self {
            Self::Scalar(scalar) => scalar.to_string(),
            Self::Atomic(scalar) => format!("atomic<{scalar}>"),
            Self::Vector(scalar, size) => format!("vec{size}<{scalar}>"),
            Self::Matrix(scalar, columns, rows) => format!("mat{columns}x{rows}<{scalar}>"),
            Self::Array(element, length) => format!("array<{}, {length}>", element.wgsl()),
            Self::Struct(name, _) => name.clone(),
        }
    }

    fn scalars(&self) -> usize {
        match self {
            Self::Scalar(_) | Self::Atomic(_) => 1,
            Self::Vector(_, size) => *size,
            Self::Matrix(_, columns, rows) => columns * rows,
            Self::Array(element, length) => element.scalars() * length,
            Self::Struct(_, members) => members.iter().map(Self::scalars).sum(),
        }
    }
}

struct Case {
    rng: Rng,
    name: String,
    /// A uniform buffer allows no atomics, and only some strides.
    is_uniform: bool,
    structs: Vec<String>,
    /// One WGSL expression for each scalar so far.
    reads: Vec<String>,
}

impl Case {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn random_type(&mut self, depth: u32) -> Type {
        let scalar = self.pick(&["f32", "f32", "i32", "u32", "f16", "f64", "i64", "u64"]);
        let sizes = (self.rng.usize(2..=4), self.rng.usize(2..=4));
        match self.rng.u32(..if depth < 3 { 10 } else { 7 }) {
            0 | 1 => Type::Scalar(scalar),
            2 | 3 => Type::Vector(scalar, sizes.0),
            4 => Type::Vector(scalar, 3),
            5 => Type::Matrix(self.pick(&["f32", "f32", "f16", "f64"]), sizes.0, sizes.1),
            _ if self.is_uniform => Type::Array(Box::new(Type::Vector("f32", 3)), sizes.0),
            6 => Type::Atomic(self.pick(&["u32", "i32"])),
            7 | 8 => Type::Array(Box::new(self.random_type(depth + 1)), sizes.0 - 1),
            _ => self.random_struct(depth + 1, None),
        }
    }

    /// `tail` is the element of a runtime-sized array, which the returned type leaves out.
    fn random_struct(&mut self, depth: u32, tail: Option<&Type>) -> Type {
        let count = self.rng.usize(1..=if depth == 0 { 8 } else { 3 });
        let members: Vec<_> = (0..count).map(|_| self.random_type(depth)).collect();
        let name = format!("S{}", self.structs.len());
        let mut text = format!("struct {name} {{\n");
        for (index, member) in members.iter().enumerate() {
            let is_small = matches!(member, Type::Scalar(_) | Type::Vector(..));
            let attribute = match self.rng.u32(..8) {
                0 if is_small => format!("@align({})", 32 << self.rng.u32(..2)),
                1 if is_small => format!("@size({})", 32 + 2 * self.rng.u32(..8)),
                _ => String::new(),
            };
            writeln!(text, "    {attribute} m{index}: {},", member.wgsl()).unwrap();
        }
        if let Some(element) = tail {
            writeln!(text, "    tail: array<{}>,", element.wgsl()).unwrap();
        }
        self.structs.push(text + "}\n");
        Type::Struct(name, members)
    }

    /// A Rust expression that numbers the scalars of `ty`, which the shader reaches by `path`.
    fn fill(&mut self, ty: &Type, path: &str) -> String {
        let mut each = |element: &Type, length| {
            let parts = (0..length).map(|index| self.fill(element, &format!("{path}[{index}]")));
            format!("[{}]", parts.collect::<Vec<_>>().join(", "))
        };
        match ty {
            Type::Scalar(scalar) => self.number(scalar, path),
            Type::Atomic(scalar) => self.number(scalar, &format!("atomicLoad(&{path})")),
            Type::Vector(scalar, size) => {
                let array = each(&Type::Scalar(scalar), *size);
                match (*scalar, self.rng.u32(..3)) {
                    ("f32", 0) => format!("glam::Vec{size}::from({array})"),
                    ("u32", 0) => format!("glam::UVec{size}::from({array})"),
                    ("f32" | "f64", 1) => format!("mint::Vector{size}::<{scalar}>::from({array})"),
                    _ => array,
                }
            }
            &Type::Matrix(scalar, columns, rows) => {
                let array = each(&Type::Array(Box::new(Type::Scalar(scalar)), rows), columns);
                if scalar == "f16" || self.rng.bool() {
                    array
                } else if columns != rows {
                    format!("mint::ColumnMatrix{rows}x{columns}::<{scalar}>::from({array})")
                } else {
                    let double = if scalar == "f64" { "D" } else { "" };
                    format!("glam::{double}Mat{rows}::from_cols_array_2d(&{array})")
                }
            }
            // The elements of a Rust array have one type, whatever each was made from.
            Type::Array(element, length) => {
                let seed = self.rng.u64(..);
                let parts = (0..*length).map(|index| {
                    self.rng.seed(seed);
                    self.fill(element, &format!("{path}[{index}]"))
                });
                format!("[{}]", parts.collect::<Vec<_>>().join(", "))
            }
            Type::Struct(name, members) => {
                let fields = members.iter().enumerate().map(|(index, member)| {
                    format!("m{index}: {}", self.fill(member, &format!("{path}.m{index}")))
                });
                let fields = fields.collect::<Vec<_>>().join(", ");
                format!("fields!({}::{name} {{ {fields} }})", self.name)
            }
        }
    }

    /// A 64-bit integer has its number in its upper half.
    fn number(&mut self, scalar: &str, path: &str) -> String {
        let number = self.reads.len() + 1;
        let is_wide = matches!(scalar, "i64" | "u64");
        self.reads.push(if is_wide {
            format!("u32({path} >> 32u)")
        } else {
            format!("u32({path})")
        });
        match scalar {
            "f16" => format!("{number}f32"),
            _ if is_wide => format!("{number}{scalar} << 32"),
            _ => format!("{number}{scalar}"),
        }
    }

    /// The shader, and the Rust expression for its input buffer.
    fn generate(&mut self) -> (String, String) {
        let (root, tail) = loop {
            self.structs.clear();
            let tail = (!self.is_uniform && self.rng.bool()).then(|| self.random_type(2));
            let root = self.random_struct(0, tail.as_ref());
            if root.scalars() + 3 * tail.as_ref().map_or(0, Type::scalars) <= MOST_SCALARS {
                break (root, tail);
            }
        };
        let value = self.fill(&root, "input");
        let buffer = match tail {
            None if self.is_uniform => format!("Uniform::new(&gpu.device, &{value})"),
            None => format!("written(gpu, {value})"),
            Some(element) => {
                let elements = self.fill(&Type::Array(Box::new(element), 3), "input.tail");
                let make = self.pick(&["made_with_tail", "written_with_tail"]);
                format!("{make}(gpu, {value}, {elements})")
            }
        };
        let space = if self.is_uniform { "uniform" } else { "storage, read_write" };
        let mut shader = format!(
            "enable f16, wgpu_f64;\n{}\n\
             @group(0) @binding(0) var<{space}> input: {};\n\
             @group(0) @binding(1) var<storage, read_write> output: array<u32>;\n\
             @compute @workgroup_size(1) fn copy_out() {{\n",
            self.structs.concat(),
            root.wgsl(),
        );
        for (index, read) in self.reads.iter().enumerate() {
            writeln!(shader, "    output[{index}] = {read};").unwrap();
        }
        (shader + "}\n", buffer)
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn every_value_comes_back() {
    let project = Project::new();
    let mut program = include_str!("programs/random_structs.rs").to_owned();
    let mut expected = Vec::new();
    program += "cases! {\n";
    for seed in 0..CASES {
        let mut case = Case {
            rng: Rng::with_seed(seed),
            name: format!("case{seed}"),
            is_uniform: seed.is_multiple_of(4),
            structs: Vec::new(),
            reads: Vec::new(),
        };
        let (shader, buffer) = case.generate();
        project.file(&format!("shaders/{}.wgsl", case.name), &shader);
        writeln!(program, "{}, {}, |gpu| {buffer};", case.name, case.reads.len()).unwrap();
        expected.push((shader, format!("{:?}", Vec::from_iter(1..=case.reads.len()))));
    }
    program += "}\n";

    let built = project.bindings().assert_ok();
    let outcome = Rustc::new().bindings(&built.out_dir).run_on_each_wgpu(&program);
    let printed: Vec<_> = outcome.assert_ok().stdout.lines().collect();
    assert_eq!(printed.len(), expected.len());
    for (printed, (shader, expected)) in printed.iter().zip(&expected) {
        assert_eq!(printed, expected, "{shader}");
    }
    for kind in ["@align", "@size", "atomic<", "mat3x3", "array<vec3", "array<S", "tail:"] {
        assert!(expected.iter().any(|(shader, _)| shader.contains(kind)), "no case has {kind}");
    }
}
