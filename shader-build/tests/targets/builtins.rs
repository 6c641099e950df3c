//! Every built-in function and operator of WGSL, on every type that it takes.

use std::fmt::Write;

use test_kit::Project;

use crate::{assert_none, faults};

/// Expressions over `a`, `b` and `c` of the type `T`, and `s` of its scalar type `S`.
const FLOAT: &str = "abs(a); acos(a); acosh(a); asin(a); asinh(a); atan(a); atanh(a); atan2(a, b);
    ceil(a); clamp(a, b, c); cos(a); cosh(a); degrees(a); distance(a, b); exp(a); exp2(a); floor(a);
    fma(a, b, c); fract(a); frexp(a).fract; frexp(a).exp; inverseSqrt(a); ldexp(a, I(b)); length(a);
    log(a); log2(a); max(a, b); min(a, b); mix(a, b, c); mix(a, b, s); modf(a).whole; pow(a, b);
    radians(a); round(a); saturate(a); sign(a); sin(a); sinh(a); smoothstep(a, b, c); sqrt(a);
    step(a, b); tan(a); tanh(a); trunc(a); -a; a % b; a % s; s % a; a / s; s - a; I(a); U(a); B(a)";
const FLOAT_VECTOR: &str =
    "dot(a, b); faceForward(a, b, c); normalize(a); reflect(a, b); refract(a, b, s)";
const F32: &str =
    "quantizeToF16(a); dpdx(a); dpdyCoarse(a); fwidthFine(a); bitcast<U>(a); bitcast<T>(a)";
const INTEGER: &str = "abs(a); clamp(a, b, c); countLeadingZeros(a); countOneBits(a); countTrailingZeros(a);
    extractBits(a, u32(s), 3u); firstLeadingBit(a); firstTrailingBit(a); insertBits(a, b, u32(s), 3u);
    max(a, b); min(a, b); reverseBits(a); ~a; a & b; a | b; a ^ b; a << U(b); a >> U(b); a / b; a % b;
    a / s; s % a; a * s; bitcast<I>(a); bitcast<U>(a); bitcast<F>(a); F(a); B(a)";
const ANY: &str =
    "a + b; a - b; a * b; a < b; a == b; !(a >= b); (a < b) & (b < c); (a < b) | (b < c);
    (a < b) != (b < c); all(a > b); any(a <= b); select(a, b, a != c); select(a, b, s > S(1));
    select(a < b, b < c, a < c); T()";
const PACKING: &str = "pack4x8snorm(vec4f(f32(s))); pack4x8unorm(vec4f(f32(s))); pack2x16snorm(vec2f(f32(s)));
    pack2x16unorm(vec2f(f32(s))); pack2x16float(vec2f(f32(s))); pack4xI8(vec4i(i32(s))); pack4xU8(vec4(s));
    pack4xI8Clamp(vec4i(i32(s))); pack4xU8Clamp(vec4(s)); unpack4x8snorm(s).x; unpack4x8unorm(s).x;
    unpack2x16snorm(s).x; unpack2x16unorm(s).x; unpack2x16float(s).x; unpack4xI8(s).x; unpack4xU8(s).x;
    dot4U8Packed(a, b); dot4I8Packed(a, b)";

fn expressions(scalar: &str, size: u32) -> Vec<&'static str> {
    let lists = [
        (true, ANY),
        (scalar.starts_with('f'), FLOAT),
        (scalar.starts_with('f') && size > 1, FLOAT_VECTOR),
        (scalar.starts_with('f') && size == 3, "cross(a, b)"),
        (scalar == "f32", F32),
        (!scalar.starts_with('f'), INTEGER),
        (!scalar.starts_with('f') && size > 1, "dot(a, b)"),
        (scalar == "i32", "sign(a); -a"),
        ((scalar, size) == ("u32", 1), PACKING),
    ];
    lists.iter().filter(|(applies, _)| *applies).flat_map(|(_, list)| list.split(';')).collect()
}

fn shader(scalar: &str, size: u32, expressions: &[&str]) -> String {
    let of =
        |scalar: &str| if size == 1 { scalar.to_owned() } else { format!("vec{size}<{scalar}>") };
    let mut text = if scalar == "f16" { "enable f16;\n" } else { "" }.to_owned();
    for (name, ty) in [("T", scalar), ("I", "i32"), ("U", "u32"), ("F", "f32"), ("B", "bool")] {
        writeln!(text, "alias {name} = {};", of(ty)).unwrap();
    }
    // Metal packs a vector of three that has a scalar behind it.
    writeln!(text, "alias S = {scalar}; struct In {{ a: T, s: S, b: T, c: T }}").unwrap();
    text += "@group(0) @binding(0) var<uniform> u: In;
        @fragment fn main() { let a = u.a; let b = u.b; let c = u.c; let s = u.s;\n";
    expressions.iter().for_each(|it| writeln!(text, "{{ var r = {it}; }}").unwrap());
    text + "}"
}

#[test]
#[ignore = "needs spirv-val, glslang and clang"]
fn every_function_is_valid_on_every_type() {
    let project = Project::new().settings(
        r#"targets = ["spirv", "msl", "glsl-es"]
        shader."f16*".targets = ["spirv", "msl"]"#,
    );
    for scalar in ["f32", "f16", "i32", "u32"] {
        for size in [1, 2, 3] {
            let text = shader(scalar, size, &expressions(scalar, size));
            project.file(&format!("shaders/{scalar}x{size}.wgsl"), text);
        }
    }
    assert_none(&faults(&project.build().assert_ok()));
}

#[test]
#[ignore = "needs glslang"]
fn what_is_said_to_fit_the_first_glsl_es_does() {
    let (each, together) = (Project::new(), Project::new());
    for (scalar, size) in [("f32", 1), ("f32", 3), ("i32", 3), ("u32", 1)] {
        for (index, expression) in expressions(scalar, size).into_iter().enumerate() {
            let text = shader(scalar, size, &[expression]);
            each.file(&format!("shaders/{scalar}x{size}/e{index}.wgsl"), text);
        }
    }
    let each = each.settings(r#"targets = ["glsl-es"]"#).build().assert_ok();
    for (scalar, size) in [("f32", 1), ("f32", 3), ("i32", 3), ("u32", 1)] {
        let mut fitting = expressions(scalar, size).into_iter().enumerate().collect::<Vec<_>>();
        fitting.retain(|(index, _)| {
            let usage = &each.shader(&format!("{scalar}x{size}/e{index}")).artifacts[0].usage;
            usage.version.as_deref() == Some("3.0")
        });
        assert!(fitting.len() > 30);
        let fitting: Vec<_> = fitting.into_iter().map(|(_, expression)| expression).collect();
        together.file(&format!("shaders/{scalar}x{size}.wgsl"), shader(scalar, size, &fitting));
    }
    let together = together.settings("targets = [\"glsl-es\"]\nhardware.glsl-es = \"3.0\"");
    assert_none(&faults(&together.build().assert_ok()));
}
