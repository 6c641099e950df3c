//! Lays vertex outputs and fragment inputs out so that any two link, from whichever files.
//!
//! Direct3D links stages by register, and DXC packs registers in the order of declaration. So the
//! position comes first and location `n` is register `n + 1`, with fillers for the gaps. A filler
//! must have the type of what the other stage puts there, so all are `float4`, and integers cross
//! as their bits.

use std::fmt::Write;
use std::ops::Range;

use naga::{ArraySize, Binding, BuiltIn, EarlyDepthTest, ShaderStage, TypeInner};

use super::Listing;
use super::text::{Edits, end_of, word_at, word_starts};
use crate::ir::features::for_each_binding;

/// One line of a struct that naga wrote for an entry point.
struct Member<'a> {
    /// Each with a space after it.
    modifiers: &'a str,
    ty: &'a str,
    name: &'a str,
    semantic: &'a str,
}

struct Interface<'a> {
    name: &'a str,
    body: Range<usize>,
    members: Vec<Member<'a>>,
}

pub fn link_varyings(listing: &mut Listing) {
    let (text, module) = (&listing.text, listing.module);
    // A mesh shader links by name and type, and has no fillers.
    let mut is_packed = module.entry_points.iter().any(|it| it.stage == ShaderStage::Mesh);
    for entry in &module.entry_points {
        for_each_binding(module, &entry.function, |binding, _, _| {
            is_packed |= matches!(binding, Binding::Location { per_primitive: true, .. });
        });
    }
    let mut edits = Edits::new();
    // Structs, functions and entry points are all in one order, so each search goes on from the last.
    let mut searched = 0;
    for (distances, outputs) in distances(listing).zip(interfaces(text, "struct VertexOutput_")) {
        let function =
            next_function(text, &format!("\n{} ", outputs.name), &outputs, &mut searched);
        lay_out_outputs(text, function, &outputs, distances, is_packed, &mut edits);
    }
    let fragment_shaders = module.entry_points.iter().filter(|it| {
        !is_packed && it.stage == ShaderStage::Fragment && !it.function.arguments.is_empty()
    });
    searched = 0;
    for (entry, inputs) in fragment_shaders.zip(interfaces(text, "struct FragmentInput_")) {
        let function = next_function(text, &format!("({} ", inputs.name), &inputs, &mut searched);
        lay_out_inputs(text, function, &inputs, entry.early_depth_test, &mut edits);
    }
    listing.apply(edits);
}

/// The rest of the function whose header holds `header`.
fn next_function(
    text: &str,
    header: &str,
    interface: &Interface,
    searched: &mut usize,
) -> Range<usize> {
    let start = end_of(text, interface.body.end.max(*searched), header);
    *searched = end_of(text, start, "\n}\n");
    start..*searched
}

fn interfaces<'a>(text: &'a str, opening: &'a str) -> impl Iterator<Item = Interface<'a>> {
    text.match_indices(opening).map(|(at, _)| {
        let body = end_of(text, at, "\n")..end_of(text, at, "};") - 2;
        let members = text[body.clone()].lines().filter_map(|line| {
            let (declaration, semantic) =
                line.trim_start().trim_end_matches(';').split_once(" : ")?;
            let (front, name) = declaration.rsplit_once(' ')?;
            let (modifiers, ty) = front.split_at(front.rfind(' ').map_or(0, |space| space + 1));
            Some(Member { modifiers, ty, name, semantic })
        });
        Interface { name: word_at(text, at + "struct ".len()), members: members.collect(), body }
    })
}

/// How many clip and cull distances each vertex shader that returns a struct has.
fn distances<'a>(listing: &Listing<'a>) -> impl Iterator<Item = [u32; 2]> + 'a {
    let types = &listing.module.types;
    let vertex_shaders =
        listing.module.entry_points.iter().filter(|it| it.stage == ShaderStage::Vertex);
    vertex_shaders.filter_map(|entry| {
        let result = entry.function.result.as_ref()?;
        let TypeInner::Struct { members, .. } = &types[result.ty].inner else { return None };
        Some([BuiltIn::ClipDistances, BuiltIn::CullDistance].map(|wanted| {
            let member = members.iter().find(|it| it.binding == Some(Binding::BuiltIn(wanted)));
            match member.map(|member| &types[member.ty].inner) {
                Some(TypeInner::Array { size: ArraySize::Constant(length), .. }) => length.get(),
                _ => 0,
            }
        }))
    })
}

/// What stands at one place of the new struct.
enum Row {
    /// The member with this index, as a `float4`.
    Widened(usize),
    Kept(usize),
    Filler(u32),
}

impl Interface<'_> {
    fn rows(&self) -> Vec<Row> {
        let members = || self.members.iter().enumerate();
        let is_position = |member: &Member| member.semantic == "SV_Position";
        let mut rows: Vec<_> =
            members().filter(|(_, it)| is_position(it)).map(|(i, _)| Row::Kept(i)).collect();
        let mut next = 0;
        // naga has sorted them: locations, then built-in values.
        for (index, member) in members().filter(|(_, it)| !is_position(it)) {
            let Some(location) = member.location() else {
                rows.push(Row::Kept(index));
                continue;
            };
            rows.extend((next..location).map(Row::Filler).chain([Row::Widened(index)]));
            next = location + 1;
        }
        rows
    }

    fn declare(&self, row: &Row, body: &mut String) {
        let (member, ty) = match *row {
            Row::Widened(index) => (&self.members[index], "float4"),
            Row::Kept(index) => (&self.members[index], self.members[index].ty),
            Row::Filler(at) => {
                _ = writeln!(body, "    float4 naga_unused{at} : LOC{at};");
                return;
            }
        };
        _ = writeln!(body, "    {}{ty} {} : {};", member.modifiers, member.name, member.semantic);
    }
}

impl Member<'_> {
    fn location(&self) -> Option<u32> {
        self.semantic.strip_prefix("LOC")?.parse().ok()
    }

    fn components(&self) -> usize {
        self.ty.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1) as usize
    }

    fn is_integer(&self) -> bool {
        self.ty.contains("int")
    }

    fn widen(&self, value: &str) -> String {
        let count = self.components();
        let floats = match self.is_integer() {
            true => format!("asfloat((uint{count}){value})"),
            false => value.to_owned(),
        };
        match count {
            4 => floats,
            _ => format!("float4({floats}{})", ", 0".repeat(4 - count)),
        }
    }

    fn narrow(&self, value: &str) -> String {
        let (ty, swizzle) = (self.ty, &"xyzw"[..self.components()]);
        match ty {
            "float4" => value.to_owned(),
            _ if self.is_integer() => format!("({ty})asuint({value}.{swizzle})"),
            _ if ty.starts_with("float") => format!("{value}.{swizzle}"),
            _ => format!("({ty}){value}.{swizzle}"),
        }
    }
}

fn lay_out_outputs(
    text: &str,
    function: Range<usize>,
    outputs: &Interface,
    [clip, cull]: [u32; 2],
    is_packed: bool,
    edits: &mut Edits,
) {
    let rows = match is_packed {
        true => (0..outputs.members.len()).map(Row::Kept).collect(),
        false => outputs.rows(),
    };
    let mut body = String::new();
    for row in &rows {
        let member = if let Row::Kept(index) = row { outputs.members.get(*index) } else { None };
        match member {
            Some(it) if it.semantic == "SV_ClipDistance" => declare_distances(it, clip, &mut body),
            Some(it) if it.semantic == "SV_CullDistance" => declare_distances(it, cull, &mut body),
            _ => outputs.declare(row, &mut body),
        }
    }
    edits.push((outputs.body.clone(), body));
    for (at, _) in text[function.clone()].match_indices(&format!("const {} ", outputs.name)) {
        let at = function.start + at;
        let list = end_of(text, at, "{ ")..end_of(text, at, " };") - 3;
        let values: Vec<_> = text[list.clone()].split(", ").collect();
        let values = rows.iter().map(|row| match *row {
            Row::Widened(index) => outputs.members[index].widen(values[index]),
            Row::Kept(index) => values[index].to_owned(),
            Row::Filler(_) => "(float4)0".to_owned(),
        });
        edits.push((list, values.collect::<Vec<_>>().join(", ")));
    }
}

/// Four distances a register. An initializer list spreads the array over them.
fn declare_distances(member: &Member, count: u32, body: &mut String) {
    for register in 0..count.div_ceil(4) {
        let (size, semantic) = ((count - 4 * register).min(4), member.semantic);
        _ = writeln!(body, "    float{size} naga_{semantic}{register} : {semantic}{register};");
    }
}

fn lay_out_inputs(
    text: &str,
    function: Range<usize>,
    inputs: &Interface,
    depth_test: Option<EarlyDepthTest>,
    edits: &mut Edits,
) {
    let mut body = String::new();
    let has_position = inputs.members.iter().any(|it| it.semantic == "SV_Position");
    if !has_position && inputs.members.iter().any(|it| it.location().is_some()) {
        // Conservative depth allows no other interpolation of the position.
        let is_conservative = matches!(depth_test, Some(EarlyDepthTest::Allow { .. }));
        let modifiers = if is_conservative { "noperspective centroid " } else { "" };
        _ = writeln!(body, "    {modifiers}float4 naga_position : SV_Position;");
    }
    inputs.rows().iter().for_each(|row| inputs.declare(row, &mut body));
    edits.push((inputs.body.clone(), body));

    let access = format!("{}.", word_at(text, function.start));
    for start in word_starts(&text[function.clone()], &access).map(|at| function.start + at) {
        let name = word_at(text, start + access.len());
        let is_located = |it: &&Member| it.name == name && it.location().is_some();
        let Some(member) = inputs.members.iter().find(is_located) else { continue };
        let value = match text[..start].strip_suffix("GetAttributeAtVertex(") {
            Some(before) => before.len()..end_of(text, start, ")"),
            None => start..start + access.len() + name.len(),
        };
        edits.push((value.clone(), member.narrow(&text[value])));
    }
}
