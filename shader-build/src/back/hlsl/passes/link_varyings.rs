//! Lays vertex outputs and fragment inputs out so that any two link, from whichever files.
//!
//! Direct3D links stages by register, and DXC packs registers in the order of declaration. naga
//! leaves no gaps and puts the position last. Here the position comes first and location `n` is
//! register `n + 1`, with fillers for the gaps. A filler must have the type of what the other stage
//! puts there, so all are `float4`, and integers cross as their bits.

use naga::{
    ArraySize, Binding, BuiltIn, EarlyDepthTest, EntryPoint, ShaderStage, Statement, TypeInner,
};

use crate::back::patch::{Outcome, Patch, count, expect, find, operand_after};
use crate::ir::Refusal;
use crate::ir::edit::{bindings, statements};

/// One line of a struct that naga wrote for an entry point.
struct Member<'t> {
    /// Its modifiers, each with a space after it.
    modifiers: &'t str,
    ty: &'t str,
    name: &'t str,
    semantic: &'t str,
}

/// Such a struct, and its entry point.
struct Interface<'t> {
    entry: &'t EntryPoint,
    name: &'t str,
    body: &'t str,
    members: Vec<Member<'t>>,
    parameters: &'t str,
    /// The body of the entry point.
    code: &'t str,
}

pub fn run(patch: &mut Patch) -> Outcome {
    // A mesh shader links by name and type, and has no fillers.
    let is_packed = patch.module.entry_points.iter().any(|entry| {
        let is_per_primitive = |it: (&Binding, _, _)| {
            matches!(it, (&Binding::Location { per_primitive: true, .. }, ..))
        };
        entry.stage == ShaderStage::Mesh
            || bindings(patch.module, &entry.function).any(is_per_primitive)
    });
    let returns_struct = |it: &EntryPoint| {
        it.stage == ShaderStage::Vertex && it.function.result.iter().any(|it| it.binding.is_none())
    };
    for outputs in
        interfaces(patch, "VertexOutput_$", "VertexOutput_$ $(..) .. {..}", returns_struct)?
    {
        lay_out_outputs(patch, &outputs, is_packed)?;
    }
    let has_inputs = |it: &EntryPoint| {
        !is_packed && it.stage == ShaderStage::Fragment && !it.function.arguments.is_empty()
    };
    for inputs in interfaces(patch, "FragmentInput_$", "$(FragmentInput_$ $) .. {..}", has_inputs)?
    {
        lay_out_inputs(patch, &inputs)?;
    }
    Ok(())
}

/// `function` captures the names of the struct and of the entry point in either order, then the
/// parameters, the semantic and the body.
fn interfaces<'t>(
    patch: &Patch<'t>,
    name: &str,
    function: &str,
    wanted: impl Fn(&EntryPoint) -> bool,
) -> Result<Vec<Interface<'t>>, Refusal> {
    let entries: Vec<_> = patch.module.entry_points.iter().filter(|it| wanted(it)).collect();
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    // A struct of the module's own may be called `VertexOutput_1`, and a function may return it.
    let is_own =
        |name: &str| name.strip_prefix("VertexOutput_").is_some_and(|it| it.parse::<u32>().is_ok());
    let structs = find(patch.text, &format!("struct {name} {{..}};")).only(|it| !is_own(it[1]));
    let structs = structs.exactly(entries.len())?;
    let functions = find(patch.text, function).only(|it| !is_own(it[1]));
    // Entry points, their structs and their functions are all in one order.
    let all = entries.iter().zip(structs).zip(functions.exactly(entries.len())?);
    let interfaces = all.map(|((entry, [_, name, body]), [_, _, _, parameters, _, code])| {
        let lines = find(body, ".. $ $ : $;").exactly(count(body, ";"))?.into_iter();
        let members = lines.map(|[all, _, ty, name, semantic]| Member {
            modifiers: patch.through(all, &ty[..0]),
            ty,
            name,
            semantic,
        });
        Ok(Interface { entry, name, body, members: members.collect(), parameters, code })
    });
    interfaces.collect()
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

    fn declare(&self, row: &Row) -> String {
        let (Member { modifiers, name, semantic, .. }, ty) = match *row {
            Row::Widened(index) => (&self.members[index], "float4"),
            Row::Kept(index) => (&self.members[index], self.members[index].ty),
            Row::Filler(at) => return format!("float4 naga_unused{at} : LOC{at};"),
        };
        format!("{modifiers}{ty} {name} : {semantic};")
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

fn lay_out_outputs(patch: &mut Patch, outputs: &Interface, is_packed: bool) -> Outcome {
    let (module, function, members) = (patch.module, &outputs.entry.function, &outputs.members);
    let rows = if is_packed { (0..members.len()).map(Row::Kept).collect() } else { outputs.rows() };
    let lines = rows.iter().flat_map(|row| {
        let (built_in, semantic) = match *row {
            Row::Kept(it) if members[it].semantic == "SV_ClipDistance" => {
                (BuiltIn::ClipDistances, members[it].semantic)
            }
            Row::Kept(it) if members[it].semantic == "SV_CullDistance" => {
                (BuiltIn::CullDistance, members[it].semantic)
            }
            _ => return vec![outputs.declare(row)],
        };
        let ty = bindings(module, function).find(|it| *it.0 == Binding::BuiltIn(built_in));
        let count = match ty.map(|it| &module.types[it.1].inner) {
            Some(TypeInner::Array { size: ArraySize::Constant(length), .. }) => length.get(),
            _ => 0,
        };
        // Four distances a register. An initializer list spreads the array over them.
        let line = |at| {
            format!("float{} naga_{semantic}{at} : {semantic}{at};", u32::min(count - 4 * at, 4))
        };
        (0..count.div_ceil(4)).map(line).collect()
    });
    patch.replace(outputs.body, lines.collect::<Vec<_>>().join("\n    "));
    let returns = statements(&function.body).filter(|it| matches!(it.0, Statement::Return { .. }));
    for [_, _, list] in find(outputs.code, &format!("const {} $ = {{..}};", outputs.name))
        .exactly(returns.count())?
    {
        let values: Vec<_> = list.split(", ").collect();
        expect("a returned member", values.len(), members.len())?;
        let values = rows.iter().map(|row| match *row {
            Row::Widened(index) => members[index].widen(values[index]),
            Row::Kept(index) => values[index].to_owned(),
            Row::Filler(_) => "(float4)0".to_owned(),
        });
        patch.replace(list, values.collect::<Vec<_>>().join(", "));
    }
    Ok(())
}

fn lay_out_inputs(patch: &mut Patch, inputs: &Interface) -> Outcome {
    let mut lines: Vec<_> = inputs.rows().iter().map(|row| inputs.declare(row)).collect();
    let has_position = inputs.members.iter().any(|it| it.semantic == "SV_Position");
    if !has_position && inputs.members.iter().any(|it| it.location().is_some()) {
        // Conservative depth allows no other interpolation of the position.
        let is_conservative =
            matches!(inputs.entry.early_depth_test, Some(EarlyDepthTest::Allow { .. }));
        let modifiers = if is_conservative { "noperspective centroid " } else { "" };
        lines.insert(0, format!("{modifiers}float4 naga_position : SV_Position;"));
    }
    patch.replace(inputs.body, lines.join("\n    "));
    let reads = find(inputs.code, &format!("{}.$", inputs.parameters));
    for [mut value, name] in reads.exactly(count(inputs.code, inputs.parameters))? {
        let is_located = |it: &&Member| it.name == name && it.location().is_some();
        let Some(member) = inputs.members.iter().find(is_located) else { continue };
        if let Some(before) = patch.before(value).strip_suffix("GetAttributeAtVertex(") {
            let rest = operand_after(patch.after(value), &[]);
            value = patch.through(patch.after(before), &patch.after(rest)[..1]);
        }
        patch.replace(value, member.narrow(value));
    }
    Ok(())
}

#[test]
fn a_location_is_a_register() {
    let source = "enable clip_distances;
        struct Out { @location(1) @interpolate(flat) id: u32, @builtin(clip_distances) c: array<f32, 5>, @builtin(position) p: vec4f }
        @vertex fn vs() -> Out { return Out(); }
        @fragment fn fs(@location(1) @interpolate(flat) n: u32) {}";
    (crate::back::testing::Writer::Hlsl.edit(run, source))
        .turns(
            "_vs { nointerpolation uint",
            "_vs { float4 p : SV_Position; float4 naga_unused0 : LOC0; noin",
        )
        .adds("float4 naga_SV_ClipDistance0 : SV_ClipDistance0; float1 naga_SV_ClipDistance1")
        .adds(".p, (float4)0, float4(asfloat((uint1)")
        .turns("= fragmentinput_fs.n", "= (uint)asuint(fragmentinput_fs.n");
}
