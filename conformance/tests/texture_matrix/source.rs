//! Writes cells that share a texture as one fragment shader, a cell a line.
//!
//! Pixel `i` of the first row gets the value of cell `i`. The coordinate moves two texels from one
//! row to the next, which gives the derivative.

use crate::cell::{
    Cell, Class, DEPTH_SCALE, LAYER, LOADED, Language, Operation, POINT, SIZE, STORED,
    STORED_VALUE, Texture,
};

pub struct Source {
    pub extension: &'static str,
    pub text: String,
    /// The line of the first cell, from 1.
    pub first_line: usize,
}

pub fn write(cells: &[Cell]) -> Source {
    let Cell { language, texture, .. } = cells[0];
    let compares = cells.iter().any(|cell| cell.operation.compares());
    // A senseless comparison is written on the plain texture, for want of a depth type.
    let is_depth = compares && Cell { operation: Operation::SampleCmp, ..cells[0] }.makes_sense();
    let (shape, count) = (texture.shape(), cells.len());
    let u = format!("{:?} + (pixel.y - 0.5) * {:?}", POINT[0], 2.0 / SIZE as f32);
    let (extension, head, tail) = match language {
        Language::Hlsl => {
            let texel =
                if is_depth || texture.class == Class::Storage { "float" } else { "float4" };
            let register = if texture.class == Class::Storage { 'u' } else { 't' };
            let sampler = if compares { "SamplerComparisonState" } else { "SamplerState" };
            let head = format!(
                "{}<{texel}> t : register({register}0);\n{sampler} s : register(s1);\n\
                 float4 main(float4 pixel : SV_Position) : SV_Target {{\nfloat u = {u}; float values[{count}];\n",
                texture.name()
            );
            ("frag.hlsl", head, "return values[int(pixel.x)];")
        }
        Language::Glsl => {
            let declaration = match texture.class {
                Class::Storage => format!(", r32f) uniform image{shape}"),
                _ => format!(") uniform sampler{shape}{}", if is_depth { "Shadow" } else { "" }),
            };
            let head = format!(
                "#version 450\n#extension GL_EXT_texture_shadow_lod : enable\nlayout(binding = 0{declaration} t;\n\
                 layout(location = 0) out vec4 color;\n\
                 void main() {{\nvec4 pixel = gl_FragCoord; float u = {u}; float values[{count}];\n"
            );
            ("frag", head, "color = vec4(values[int(pixel.x)]);")
        }
        Language::Wgsl => {
            let shape = texture.dimension.name().replace('-', "_");
            let ty = match texture.class {
                Class::Storage => format!("storage_{shape}<r32float, read_write>"),
                Class::Multisampled => format!("multisampled_{shape}<f32>"),
                Class::Sampled if is_depth => format!("depth_{shape}"),
                Class::Sampled => format!("{shape}<f32>"),
            };
            let sampler = if compares { "sampler_comparison" } else { "sampler" };
            let head = format!(
                "@group(0) @binding(0) var t: texture_{ty};\n@group(0) @binding(1) var s: {sampler};\n\
                 @fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {{\n\
                 let u = {u}; var values: array<f32, {count}>;\n"
            );
            ("wgsl", head, "return vec4f(values[i32(pixel.x)]);")
        }
    };
    let lines: String = cells.iter().enumerate().map(|(index, cell)| line(*cell, index)).collect();
    Source {
        extension,
        first_line: head.lines().count() + 1,
        text: format!("{head}{lines}{tail}\n}}\n"),
    }
}

fn line(cell: Cell, index: usize) -> String {
    let value = match cell.operation {
        Operation::Store => return format!("{}; values[{index}] = 0.0;\n", store(cell)),
        // One, if the texel lies between the two references.
        operation if operation.compares() => {
            let depth = |margin| (cell.texture.read_by(operation) + margin) * DEPTH_SCALE;
            format!("{} - {}", sample(cell, Some(depth(-0.5))), sample(cell, Some(depth(0.5))))
        }
        operation if operation.samples() => format!("{}.x", sample(cell, None)),
        _ => format!("{}.x", load(cell)),
    };
    format!("values[{index}] = {value};\n")
}

fn vector(language: Language, is_float: bool, parts: &[String]) -> String {
    let (size, list) = (parts.len(), parts.join(", "));
    match (language, is_float) {
        _ if size == 1 => list,
        (Language::Hlsl, true) => format!("float{size}({list})"),
        (Language::Hlsl, false) => format!("int{size}({list})"),
        (Language::Glsl, true) => format!("vec{size}({list})"),
        (Language::Glsl, false) => format!("ivec{size}({list})"),
        (Language::Wgsl, true) => format!("vec{size}f({list})"),
        (Language::Wgsl, false) => format!("vec{size}i({list})"),
    }
}

/// A texel's coordinate and layer, with `more` packed after them.
fn texel_address(
    Cell { language, texture, .. }: Cell,
    (at, layer): ([u32; 3], u32),
    more: Option<u32>,
) -> String {
    let mut parts = at[..texture.axes()].to_vec();
    let is_apart = language == Language::Wgsl && texture.is_array();
    parts.extend((texture.is_array() && !is_apart).then_some(layer).into_iter().chain(more));
    let vector = vector(language, false, &parts.iter().map(u32::to_string).collect::<Vec<_>>());
    if is_apart { format!("{vector}, {layer}") } else { vector }
}

fn load(cell: Cell) -> String {
    let (at, level) = (texel_address(cell, LOADED, None), cell.operation.level(cell.texture));
    match (cell.language, cell.operation, cell.texture.class) {
        (Language::Hlsl, Operation::Index, _) => format!("t[{at}]"),
        (Language::Hlsl, Operation::Mips, _) => format!("t.mips[{level}][{at}]"),
        (Language::Hlsl, Operation::SampleIndex, _) => format!("t.sample[{level}][{at}]"),
        (Language::Hlsl, _, Class::Sampled) => {
            format!("t.Load({})", texel_address(cell, LOADED, Some(level)))
        }
        (Language::Hlsl, _, Class::Multisampled) => format!("t.Load({at}, {level})"),
        (Language::Hlsl, _, Class::Storage) => format!("t.Load({at})"),
        (Language::Glsl, _, Class::Storage) => format!("imageLoad(t, {at})"),
        (Language::Glsl, ..) => format!("texelFetch(t, {at}, {level})"),
        (Language::Wgsl, _, Class::Storage) => format!("textureLoad(t, {at})"),
        (Language::Wgsl, ..) => format!("textureLoad(t, {at}, {level})"),
    }
}

fn store(cell: Cell) -> String {
    let at = texel_address(cell, STORED, None);
    match cell.language {
        Language::Hlsl => format!("t[{at}] = {STORED_VALUE:?}"),
        Language::Glsl => format!("imageStore(t, {at}, vec4({STORED_VALUE:?}))"),
        Language::Wgsl => format!("textureStore(t, {at}, vec4f({STORED_VALUE:?}))"),
    }
}

/// The point to sample, and a gradient of four texels.
fn point_and_gradient(texture: Texture) -> [Vec<String>; 2] {
    let step = 4.0 / SIZE as f32;
    let all = match texture.is_cube() {
        true => [
            ["1.0".into(), format!("{:?}", 1.0 - 2.0 * POINT[1]), "1.0 - 2.0 * u".into()],
            [0.0, 0.0, 2.0 * step].map(|it| format!("{it:?}")),
        ],
        false => [
            ["u".into(), format!("{:?}", POINT[1]), format!("{:?}", POINT[2])],
            [step, 0.0, 0.0].map(|it| format!("{it:?}")),
        ],
    };
    all.map(|parts| parts[..if texture.is_cube() { 3 } else { texture.axes() }].to_vec())
}

fn sample(Cell { language, texture, operation }: Cell, reference: Option<f32>) -> String {
    use Operation::*;
    let [mut point, gradient] = point_and_gradient(texture);
    let mut rest: Vec<String> = reference.iter().map(|depth| format!("{depth:?}")).collect();
    match language {
        _ if !texture.is_array() => {}
        Language::Wgsl => rest.insert(0, LAYER.round().to_string()),
        _ => point.push(LAYER.to_string()),
    }
    // GLSL packs the reference too, third at the earliest, if there is room.
    if language == Language::Glsl && reference.is_some() && point.len() < 4 {
        point.resize(point.len().max(2), "0.0".into());
        point.append(&mut rest);
    }
    let gradient = vector(language, true, &gradient);
    let (glsl, wgsl, level) = match operation {
        Sample | SampleCmp => ("", "", Vec::new()),
        SampleBias | SampleCmpBias => ("", "Bias", vec!["2.0".into()]),
        SampleGrad | SampleCmpGrad => ("Grad", "Grad", vec![gradient.clone(), gradient]),
        SampleLevel | SampleCmpLevel => ("Lod", "Level", vec!["2.0".into()]),
        _ => (
            "Lod",
            "Level",
            (language == Language::Glsl).then(|| "0.0".into()).into_iter().collect(),
        ),
    };
    let arguments = [vec![vector(language, true, &point)], rest, level].concat().join(", ");
    match language {
        Language::Hlsl => format!("t.{operation:?}(s, {arguments})"),
        Language::Glsl => format!("texture{glsl}(t, {arguments})"),
        Language::Wgsl => {
            format!(
                "textureSample{}{wgsl}(t, s, {arguments})",
                if reference.is_some() { "Compare" } else { "" }
            )
        }
    }
}
