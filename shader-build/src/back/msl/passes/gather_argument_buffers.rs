//! Moves the resources of each group out of the entry points' parameters, into one argument buffer.
//! naga has no such buffers.
//!
//! Its struct has a member for every resource of the group, used or not, so that its layout is the
//! same in every function. A group with no resources has no argument buffer.

use std::collections::HashMap;
use std::fmt::Write;

use shader_runtime::SlotClass;

use super::signatures::signatures;
use crate::back::msl::slots::{Argument, Group};
use crate::back::patch::{Outcome, Patch, expect, find};

/// Its type and its name.
type Parameter<'t> = [&'t str; 2];

pub fn run(patch: &mut Patch, groups: &[Group]) -> Outcome {
    if groups.is_empty() {
        return Ok(());
    }
    let signatures = signatures(patch)?;
    // Of two declarations of a binding, the first.
    let anywhere: HashMap<_, _> =
        signatures.iter().rev().flat_map(|it| it.parameters().filter_map(parse)).collect();
    let is_gathered =
        |it: &(Argument, Parameter)| groups.iter().any(|group| group.arguments.contains(&it.0));
    // The members of each struct so far, with its group.
    let mut structs: Vec<(u32, String)> = Vec::new();
    for signature in &signatures {
        let own: HashMap<_, _> =
            signature.parameters().filter_map(parse).filter(is_gathered).collect();
        let resources = signature.used_globals(patch).filter(|it| it.binding.is_some());
        let is_external =
            |ty: naga::Handle<naga::Type>| patch.module.types[ty].inner.is_external_image();
        expect(
            "a resource",
            own.len(),
            resources.map(|it| if is_external(it.ty) { 4 } else { 1 }).sum(),
        )?;
        let kept = signature.parameters().filter(|it| !parse(it).as_ref().is_some_and(is_gathered));
        let mut parameters: Vec<_> = kept.map(str::to_owned).collect();
        for Group { index, arguments } in groups {
            if !arguments.iter().any(|it| own.contains_key(it)) {
                continue;
            }
            let mut members = String::new();
            for (id, argument) in arguments.iter().enumerate() {
                let member = own.get(argument).or(anywhere.get(argument));
                let member = member.map_or_else(|| placeholder(argument.class, id), as_member);
                _ = writeln!(members, "    {member} [[id({id})]];");
                if let Some([ty, name]) = own.get(argument) {
                    let star = if ty.ends_with('&') { "*" } else { "" };
                    signature.start_body_with(
                        patch,
                        format!("{ty} {name} = {star}group{index}.{name};"),
                    );
                }
            }
            // Entry points differ only where a binding has two declarations.
            let forms: Vec<_> = structs.iter().filter(|(group, _)| group == index).collect();
            let known = forms.iter().position(|(_, form)| *form == members);
            let name = match known.unwrap_or(forms.len()) {
                0 => format!("Group{index}"),
                form => format!("Group{index}Form{form}"),
            };
            if known.is_none() {
                patch.prepend(signature.head, format!("struct {name} {{\n{members}}};\n"));
                structs.push((*index, members));
            }
            parameters.push(format!("constant {name}& group{index} [[buffer({index})]]"));
        }
        patch.replace(signature.list, parameters.join("\n, "));
    }
    Ok(())
}

fn parse(parameter: &str) -> Option<(Argument, Parameter<'_>)> {
    let [_, ty, name, class, index] = find(parameter, ".. $ [[$($)]]").one().ok()?;
    Some((Argument { class: SlotClass::from_name(class)?, index: index.parse().ok()? }, [ty, name]))
}

/// A reference becomes a pointer, which is not `const` for the entry points that write.
fn as_member([ty, name]: &Parameter) -> String {
    match ty.strip_suffix('&') {
        Some(pointee) => format!("{}* {name}", pointee.trim_end_matches(" const")),
        None => format!("{ty} {name}"),
    }
}

fn placeholder(class: SlotClass, id: usize) -> String {
    let ty = match class {
        SlotClass::Texture => "metal::texture2d<float>",
        SlotClass::Sampler => "metal::sampler",
        _ => "constant void*",
    };
    format!("{ty} unused{id}")
}

#[test]
fn a_group_becomes_one_parameter_and_an_unused_one_none() {
    let source = "@group(1) @binding(31) var<storage> cells: u32;
        @compute @workgroup_size(1) fn k() { let first = cells; }";
    let argument = |class, index| Argument { class, index };
    let arguments = vec![argument(SlotClass::Sampler, 0), argument(SlotClass::Buffer, 31)];
    let unused = Group { index: 2, arguments: vec![argument(SlotClass::Texture, 0)] };
    let groups = [Group { index: 1, arguments }, unused];
    (crate::back::testing::Writer::Msl.edit(|it| run(it, &groups), source))
        .adds("struct Group1 { metal::sampler unused0 [[id(0)]]; device uint* cells [[id(1)]]; };")
        .turns("cells [[buffer(31)]]", "k( constant Group1& group1 [[buffer(1)]] ) { device uint const& cells = *group1.cells;");
}
