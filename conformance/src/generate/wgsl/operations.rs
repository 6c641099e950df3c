//! The operators and the exact built-in functions, as templates.
//!
//! A hole such as `{!un}` is an optional mark, a scalar and a shape:
//!
//! | mark | stands for | scalar | is | shape | is |
//! |---|---|---|---|---|---|
//! | none | an operand | `t` | the result's | `n` | the result's width |
//! | `~` | one that may be abstract | `b`, `i`, `u`, `f`, `h` | that scalar | `1` to `4` | that width |
//! | `=` | a tame one | `k` | some integer | `v` | some vector's width |
//! | `!` | one known only at run time | `x` | some float | two of those | a matrix |
//! | `+` | a literal from 1 to 9 | `a` | some number | | |
//! | `*` | any normal `f32` literal | | | | |
//! | `#` | the type's name | | | | |

use super::Generator;
use super::floats::{Range, TAME, Value};
use super::types::{Scalar, Type};
use crate::generate::fill_holes;

/// The range of a result, from that of its operands.
type Growth = fn(Range) -> Range;

/// Templates, with the scalars and the widths of the results that they can give.
struct Group(&'static str, &'static str, Growth, &'static [&'static str]);

const SAME: Growth = |range| range;

#[rustfmt::skip]
const GROUPS: &[Group] = &[
    Group("biufh", "1234", SAME, &["select({~tn}, {tn}, {bn})", "select({tn}, {~tn}, {b1})"]),
    Group("iufh", "1234", SAME, &["abs({tn})", "min({tn}, {~tn})", "max({~tn}, {tn})", "{#tn}({bn})"]),
    Group("ifh", "1234", SAME, &["(-{tn})", "sign({tn})"]),
    Group("iufh", "1234", Range::sum, &[
        "({tn} + {~tn})", "({~tn} - {tn})", "({t1} + {tn})", "({tn} - {~t1})",
    ]),
    Group("iufh", "1234", Range::products, &["({tn} * {~tn})", "({tn} * {t1})", "({~t1} * {tn})"]),
    Group("iufh", "1", Range::products, &["dot({tv}, {~tv})", "dot({tv}, {tv})"]),

    Group("b", "1234", SAME, &[
        "({an} < {~an})", "({~an} <= {an})", "({an} > {an})", "({an} >= {an})", "({an} == {an})",
        "({an} != {~an})", "({bn} == {bn})", "({bn} != {bn})", "({bn} & {bn})", "({bn} | {bn})",
        "(!{bn})", "{#bn}({an})", "(({kn} & {#kn}(1)) == {#kn}(0))",
    ]),
    Group("b", "1", SAME, &[
        "({b1} && {b1})", "({b1} || {b1})", "({b1} && {b1} && {b1})", "({b1} || ({b1} && {b1}))",
        "all({bv})", "any({bv})", "all({b1})", "any({b1})",
    ]),

    Group("iu", "1234", SAME, &[
        "({tn} / {!tn})", "({tn} % {!tn})", "({tn} / {!t1})", "({t1} % {!tn})", "({t1} / {!tn})",
        "({tn} / {+tn})", "({tn} % {+tn})", "({tn} % {+t1})",
        "({tn} & {~tn})", "({~tn} | {tn})", "({tn} ^ {tn})", "(~{tn})",
        "({tn} << {!un})", "({tn} >> {!un})", "({!tn} << {+un})", "({tn} >> {+un})",
        "(({tn} & {#tn}(255)) << {+un})",
        "clamp({tn}, {!tn}, {tn})", "clamp({tn}, {+tn}, {#tn}(900))",
        "countOneBits({tn})", "countLeadingZeros({tn})", "countTrailingZeros({tn})",
        "firstLeadingBit({tn})", "firstTrailingBit({tn})", "reverseBits({tn})",
        "extractBits({tn}, {!u1} % 40, {u1} % 40)", "extractBits({tn}, {+u1}, {+u1})",
        "insertBits({tn}, {~tn}, {u1} % 40, {!u1} % 40)", "insertBits({tn}, {tn}, {+u1}, {+u1})",
        "{#tn}({kn})", "{#tn}({xn})", "{#tn}({!fn} * 0x1p30)",
        "bitcast<{#tn}>({kn})", "bitcast<{#tn}>(abs({fn}) + 1)",
    ]),
    // Wide numbers, on ways that keep all their bits.
    Group("iu", "1234", SAME, &[
        "bitcast<{#tn}>(select({*fn}, -{*fn}, {bn}))", "bitcast<{#tn}>(max({*fn}, {!fn} + 9))",
        "{#tn}({*fn})", "{#tn}({#fn}({tn} & ~{#tn}(255)))", "{#tn}({#xn}({tn} % 2048))",
    ]),
    Group("i", "1234", SAME, &["frexp({*fn}).exp", "frexp(abs({xn}) + 0.5).exp"]),
    Group("i", "1", SAME, &["dot4I8Packed({u1}, {~u1})"]),
    Group("i", "4", SAME, &["unpack4xI8({u1})", "unpack4xI8({~u1})"]),
    Group("u", "4", SAME, &["unpack4xU8({u1})", "unpack4xU8({~u1})"]),
    Group("iu", "1", SAME, &["bitcast<{#t1}>(abs({h2}) + 1)"]),
    Group("iu", "2", SAME, &["bitcast<{#t2}>(abs({h4}) + 1)"]),
    // An odd number of 32nds never scales to a half, which could round either way.
    Group("u", "1", SAME, &[
        "dot4U8Packed({~u1}, {u1})",
        "pack4xI8({i4})", "pack4xU8({u4})", "pack4xI8Clamp({i4})", "pack4xU8Clamp({u4})",
        "pack4x8unorm({=f4} / 4 + 0.03125)", "pack4x8snorm({=f4} / 4 + 0.03125)",
        "pack2x16unorm({=f2} / 4 + 0.03125)", "pack2x16snorm({=f2} / 4 + 0.03125)",
        "pack2x16float({=f2} + 0.25)",
    ]),

    Group("fh", "1234", SAME, &[
        "saturate({tn})", "fract({tn})", "step({tn}, {~tn})", "modf({tn}).fract", "modf({tn}).whole",
        "clamp({tn}, {#tn}(-2.5), {+tn})", "({tn} % 4)", "({t1} % {#tn}(-2))", "{#tn}({=xn})",
        "{#tn}({kn} % 9)",
    ]),
    Group("fh", "1234", Range::rounded, &["floor({tn})", "ceil({tn})", "round({tn})", "trunc({tn})"]),
    Group("fh", "1234", Range::products, &["fma({tn}, {~tn}, {tn})", "mix({tn}, {tn}, {~tn})"]),
    Group("fh", "1234", |_| Range { max: 32.0, grain: 1.0 / 32.0 }, &[
        "({=tn} / 4)", "({=t1} / {#tn}(-0.5))", "ldexp({=tn}, {in} % 3)",
        "frexp(abs({=tn}) + 0.5).fract",
    ]),
    Group("fh", "234", SAME, &["faceForward({tn}, {tn}, {~tn})"]),
    Group("fh", "234", Range::products, &[
        "mix({tn}, {~tn}, {t1})", "({tvn} * {tv})", "({~tv} * {tnv})",
        // Mesa gives the product of two transposes the wrong type, so one side is a sum.
        "({tvn} * ({t2v} + {#t2v}()))[1]",
        "({t2n} * {~t1})[0]", "({t1} * {t3n})[2]", "({t2n} + {~t2n})[1]", "({t2n} - {t2n})[0]",
    ]),
    Group("fh", "3", Range::products, &["cross({t3}, {~t3})", "cross({t3}, {t3})"]),
    Group("fh", "1", Range::products, &["determinant({t22})"]),
    Group("f", "1", |_| Range { max: 1e5, grain: 1.0 / 16.0 }, &["determinant({tvv})"]),
    Group("f", "234", |_| Range { max: 5e3, grain: 1.0 / 8.0 }, &["reflect({=tn}, {=tn})"]),
    // The masks leave a float from 2 to 7, with two bits of fraction.
    Group("f", "1234", |_| TAME, &[
        "quantizeToF16({=fn})",
        "bitcast<{#fn}>(({un} & {#un}(0x80e00000)) | {#un}(0x40000000))",
    ]),
    Group("f", "2", |_| TAME, &["unpack2x16float(({u1} & 0x87008700) | 0x40004000)"]),
    Group("h", "2", |_| TAME, &["bitcast<{#h2}>(({u1} & 0x87008700) | 0x40004000)"]),
    Group("f", "2", |_| Range::whole(65535.0), &[
        "round(unpack2x16unorm({u1}) * 65535)", "round(unpack2x16snorm({u1}) * 32767)",
    ]),
    Group("f", "4", |_| Range::whole(255.0), &[
        "round(unpack4x8unorm({u1}) * 255)", "round(unpack4x8snorm({u1}) * 127)",
    ]),
];

/// With one invocation, which is the first of its subgroup, these mostly give their operand back.
#[rustfmt::skip]
const SUBGROUPS: &[Group] = &[
    Group("iufh", "1234", SAME, &[
        "subgroupAdd({tn})", "subgroupMul({tn})", "subgroupMin({tn})", "subgroupMax({tn})",
        "subgroupInclusiveAdd({tn})", "subgroupInclusiveMul({tn})", "subgroupExclusiveAdd({tn})",
        "subgroupExclusiveMul({tn})", "subgroupBroadcastFirst({tn})", "subgroupBroadcast({tn}, 0)",
        "subgroupShuffle({tn}, {k1} & 0)", "subgroupShuffleXor({tn}, 0)", "subgroupShuffleUp({tn}, 0u)",
        "subgroupShuffleDown({tn}, 0)",
    ]),
    Group("iu", "1234", SAME, &["subgroupAnd({tn})", "subgroupOr({tn})", "subgroupXor({tn})"]),
    Group("u", "4", SAME, &["subgroupBallot({b1})"]),
    Group("b", "1", SAME, &["subgroupAll({b1})", "subgroupAny({b1})", "subgroupElect()"]),
];

impl Generator<'_> {
    pub fn operation(&mut self, scalar: Scalar, width: u32, depth: u32) -> Value {
        let letter = if scalar == Scalar::Bool { "b" } else { scalar.suffix() };
        let subgroups = if self.has_subgroups && !self.is_constant { SUBGROUPS } else { &[] };
        let groups = GROUPS.iter().chain(subgroups).filter(|Group(scalars, widths, ..)| {
            scalars.contains(letter) && widths.contains(&width.to_string())
        });
        let mut templates: Vec<_> =
            groups.flat_map(|Group(.., growth, all)| all.iter().map(|it| (*it, *growth))).collect();
        templates.retain(|(it, _)| {
            (self.has_f16 || !it.contains("{h")) && (!self.is_constant || !it.contains("{!"))
        });
        let (template, growth) = self.pick(&templates);

        let (integer, float, vector) =
            (self.any_integer(), self.any_float(), self.random.u32(2..=4));
        let number = self.pick(&[integer, float]);
        // A `+` hole may give 9.
        let mut range = if template.contains("{+") { Range { max: 9.0, ..TAME } } else { TAME };
        let text = fill_holes(template, |hole| {
            let (mark, hole) = hole.split_at(hole.find(char::is_alphabetic).unwrap());
            let scalar = match &hole[..1] {
                "t" => scalar,
                "k" => integer,
                "x" => float,
                "a" => number,
                "b" => Scalar::Bool,
                "i" => Scalar::I32,
                "u" => Scalar::U32,
                "f" => Scalar::F32,
                _ => Scalar::F16,
            };
            let shape = hole[1..].chars().map(|it| match it {
                'n' => width,
                'v' => vector,
                digit => digit.to_digit(10).unwrap(),
            });
            let shape: Vec<_> = shape.collect();
            let ty = match shape[..] {
                [columns, rows] => Type::Matrix(scalar, columns, rows),
                _ => Type::Numbers(scalar, shape[0]),
            };
            match mark {
                "#" => self.spell(&ty),
                "+" => self.small_literal(scalar, shape[0]),
                "*" => self.wide_literal(shape[0]),
                "!" => self.run_time(&ty, depth),
                "=" => self.stored(&ty, depth),
                "~" => self.converted(&ty, depth.saturating_sub(1)),
                _ => {
                    let operand = self.within(&ty, Range::of_operands(scalar), depth);
                    range = range.join(operand.range);
                    operand.text
                }
            }
        });
        Value { text, range: growth(range) }
    }
}
