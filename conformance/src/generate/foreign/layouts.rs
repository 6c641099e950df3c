//! Random structs in each kind of buffer, which are read and copied whole and in parts.
//!
//! Nothing here knows a layout. Each word of the input is unlike the others, so a value that is
//! read from the wrong place, or written to one, shows in the output.

use fastrand::Rng;

use super::{Kind, Language, Scalar};
use crate::generate::draft::lines;
use crate::generate::{BUFFER_WORDS, CHECKED_WORDS, Program, pick};

#[derive(Clone, PartialEq)]
enum Type {
    Numbers(Scalar, u32),
    /// The count of vectors that `[]` gives, and their width.
    Matrix(Scalar, u32, u32),
    Array(Box<Type>, u32),
    Struct(String, Vec<Type>),
}

struct Generator<'a> {
    random: &'a mut Rng,
    language: Language,
    scalars: Vec<Scalar>,
    structs: String,
    struct_count: u32,
}

pub fn layouts(random: &mut Rng, language: Language) -> Program {
    let scalars = Scalar::some(random, &[&[32], &[32], &[32], &[32, 16], &[32, 32, 64]]);
    let mut generator =
        Generator { random, language, scalars, structs: String::new(), struct_count: 0 };
    let members = loop {
        (generator.structs, generator.struct_count) = (String::new(), 0);
        let members: Vec<_> =
            (0..generator.random.u8(2..=4)).map(|_| generator.any_type(2)).collect();
        if members.iter().map(largest_size).sum::<u32>() <= 900 {
            break members;
        }
    };
    let buffers = generator.buffers(&members);
    let body: String = (0..16).map(|line| lines(&generator.statement(line, &members))).collect();
    let text =
        format!("{}{}{buffers}{}", language.header(), generator.structs, language.main(&body));
    // Read as a float of any width, each is an ordinary number, which a `float` can hold too.
    let words = |mark: u32| (0..BUFFER_WORDS as u32).map(move |it| mark + it * 0x1_0001).collect();
    let mut input: Vec<u32> = words(0x4000_4400);
    input[0] = 0;
    Program::unnamed(&text, input, words(0x3c00_3800))
}

/// More bytes than any layout gives it.
fn largest_size(ty: &Type) -> u32 {
    match ty {
        Type::Numbers(scalar, _) => scalar.bits.max(32) / 2,
        Type::Matrix(scalar, count, width) => scalar.bits.max(32) / 2 * count.max(width),
        Type::Array(element, length) => largest_size(element) * length,
        Type::Struct(_, members) => members.iter().map(largest_size).sum::<u32>() + 16,
    }
}

/// Whether it is a struct or an array with a matrix in it that is not square.
fn holds_oblong_matrix(ty: &Type) -> bool {
    let is_or_holds = |it: &Type| match *it {
        Type::Matrix(_, count, width) => count != width,
        _ => holds_oblong_matrix(it),
    };
    match ty {
        Type::Array(element, _) => is_or_holds(element),
        Type::Struct(_, members) => members.iter().any(is_or_holds),
        _ => false,
    }
}

impl Generator<'_> {
    fn any_type(&mut self, depth: u32) -> Type {
        let scalar = pick(self.random, &self.scalars);
        match self.random.u8(..if depth == 0 { 6 } else { 10 }) {
            0..4 => Type::Numbers(scalar, pick(self.random, &[1, 1, 2, 3, 3, 4])),
            4 | 5 => {
                // `hlsl` and `dxil` refuse most other matrices in a constant buffer.
                let is_any = scalar.kind == Kind::Float && self.language == Language::Glsl;
                let scalar = if is_any { scalar } else { Scalar { kind: Kind::Float, bits: 32 } };
                Type::Matrix(scalar, self.random.u32(2..=4), self.random.u32(2..=4))
            }
            6 | 7 => match self.any_type(depth - 1) {
                // DXC's SPIR-V gives no stride to a matrix in an array of arrays.
                Type::Array(inner, length)
                    if self.language == Language::Hlsl && matches!(*inner, Type::Matrix(..)) =>
                {
                    Type::Array(inner, length)
                }
                element => Type::Array(element.into(), self.random.u32(1..=3)),
            },
            _ => {
                let members: Vec<_> =
                    (0..self.random.u8(1..=3)).map(|_| self.any_type(depth - 1)).collect();
                let (name, list) =
                    (format!("S{}", self.struct_count), self.members(&members, false));
                self.struct_count += 1;
                self.structs += &format!("struct {name} {{\n{list}}};\n");
                Type::Struct(name, members)
            }
        }
    }

    fn declaration(&self, ty: &Type, name: &str) -> String {
        let ty = match *ty {
            Type::Numbers(scalar, width) => self.language.name(scalar, width),
            Type::Matrix(scalar, count, width) => {
                format!("{}x{width}", self.language.name(scalar, count).replace("vec", "mat"))
            }
            Type::Array(ref element, length) => {
                return self.declaration(element, &format!("{name}[{length}]"));
            }
            Type::Struct(ref name, _) => name.clone(),
        };
        format!("{ty} {name}")
    }

    /// GLSL takes qualifiers only on the members of a block, and HLSL only on matrices.
    fn members(&mut self, members: &[Type], is_block: bool) -> String {
        let lines = members.iter().enumerate().map(|(index, ty)| {
            let mut element = ty;
            while let Type::Array(inner, _) = element {
                element = inner;
            }
            let qualifiers: &[_] = match (self.language, element) {
                (Language::Glsl, _) if is_block => {
                    &["", "", "", "layout(row_major) ", "layout(align = 32) "]
                }
                // DXC's DXIL mixes up the elements when an array of matrices is copied to one of
                // the other order.
                (Language::Hlsl, Type::Matrix(..)) if element != ty => &[""],
                (Language::Hlsl, Type::Matrix(..)) => &["", "row_major ", "column_major "],
                _ => &[""],
            };
            let declaration = self.declaration(ty, &format!("m{index}"));
            format!("{}{declaration};\n", pick(self.random, qualifiers))
        });
        lines.collect()
    }

    /// `results`, `stored` and `constants`, which all have `members`. `constants.zero` is 0.
    fn buffers(&mut self, members: &[Type]) -> String {
        let [results, stored, constants] = [(); 3].map(|()| self.members(members, true));
        let words = format!("uint words[{CHECKED_WORDS}];");
        if self.language == Language::Hlsl {
            return format!(
                "struct Results {{\n{words}\n{results}}};
struct Stored {{\n{stored}}};
struct Constants {{\nuint zero;\n{constants}}};
RWStructuredBuffer<Results> all_results : register(u0);
StructuredBuffer<Stored> all_stored : register(t1);
ConstantBuffer<Constants> constants : register(b2);
#define results all_results[0]
#define stored all_stored[1]
"
            );
        }
        let rules = ["std430", "std430", "std140", "std430, row_major", "scalar"];
        let (first, second) = (pick(self.random, &["std430", "scalar"]), pick(self.random, &rules));
        let third = pick(self.random, &["std140", "std140, row_major"]);
        format!(
            "#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, {first}) buffer Results {{\n{words}\n{results}}} results;
layout(binding = 1, {second}) readonly buffer Stored {{\nuvec2 first;\n{stored}}} stored;
layout(binding = 2, {third}) uniform Constants {{\nuint zero;\n{constants}}} constants;
"
        )
    }

    fn statement(&mut self, line: u32, members: &[Type]) -> String {
        let member = self.random.usize(..members.len());
        let source = format!("{}.m{member}", pick(self.random, &["stored", "constants"]));
        let ([from, to], ty) = self.paths(&members[member], false);
        let ([leaf, _], scalar) = self.paths(&ty, true);
        let word = |it: &Self, value: String| {
            let Type::Numbers(scalar, _) = scalar else { unreachable!() };
            format!("results.words[{line}] = {};", it.word(&value, scalar))
        };
        match self.random.u8(..6) {
            // DXC's DXIL mixes up the elements of such a copy from a constant buffer, so it is refused.
            0 | 1 if self.language == Language::Hlsl && holds_oblong_matrix(&ty) => {
                format!("results.m{member}{to} = stored.m{member}{from};")
            }
            0 | 1 => format!("results.m{member}{to} = {source}{from};"),
            2 => {
                let copy = self.declaration(&ty, &format!("v{line}"));
                format!("{copy} = {source}{from}; {}", word(self, format!("v{line}{leaf}")))
            }
            3 => word(self, format!("results.m{member}{to}{leaf}")),
            _ => word(self, format!("{source}{from}{leaf}")),
        }
    }

    /// Two paths to parts of one type, and that type.
    fn paths(&mut self, ty: &Type, to_scalar: bool) -> ([String; 2], Type) {
        let (length, part) = match *ty {
            Type::Numbers(_, 1) => return (Default::default(), ty.clone()),
            _ if !to_scalar && self.random.bool() => return (Default::default(), ty.clone()),
            Type::Numbers(scalar, width) => (width, Type::Numbers(scalar, 1)),
            Type::Matrix(scalar, count, width) => (count, Type::Numbers(scalar, width)),
            Type::Array(ref element, length) => (length, Type::clone(element)),
            Type::Struct(_, ref members) => {
                let member = self.random.usize(..members.len());
                let (rests, ty) = self.paths(&members[member], to_scalar);
                return (rests.map(|rest| format!(".m{member}{rest}")), ty);
            }
        };
        // DXC's DXIL can read past a row of a matrix that is chosen at run time.
        let is_row = self.language == Language::Hlsl && matches!(ty, Type::Matrix(..));
        let prefixes: &[_] = if is_row { &[""] } else { &["", "", "constants.zero + "] };
        let (rests, ty) = self.paths(&part, to_scalar);
        let index = |rest| {
            let hidden = pick(self.random, prefixes);
            format!("[{hidden}{}u]{rest}", self.random.u32(..length))
        };
        (rests.map(index), ty)
    }

    /// A `uint` that tells which input word `value` was read from.
    fn word(&self, value: &str, scalar: Scalar) -> String {
        let bits = if self.language == Language::Glsl { "floatBitsToUint" } else { "asuint" };
        match scalar.kind {
            // A `double` loses bits on the way, which are too low to tell a word by.
            Kind::Float if scalar.bits == 64 => format!("{bits}(float({value})) >> 8"),
            Kind::Float => format!("{bits}(float({value}))"),
            _ => format!("uint({value})"),
        }
    }
}
