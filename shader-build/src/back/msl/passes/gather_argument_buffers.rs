//! Moves the resources of each group out of the entry points' parameters, into one argument buffer.
//!
//! Its struct has a member for every resource of the group, used or not, so that its layout is the
//! same in every function. A group with no resources has no argument buffer.

use std::collections::HashMap;
use std::fmt::Write;

use shader_runtime::SlotClass;

pub struct Group {
    /// The index of its buffer.
    pub index: u32,
    /// In the order of their ids.
    pub arguments: Vec<Argument>,
}

/// A parameter, by the attribute that it has now.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Argument {
    pub class: SlotClass,
    pub index: u32,
}

struct Parameter {
    ty: String,
    name: String,
}

pub fn gather_argument_buffers(text: &mut String, groups: &[Group]) {
    if groups.is_empty() {
        return;
    }
    let mut anywhere = HashMap::new();
    super::edit_signatures(text, |signature| {
        for (argument, parameter) in signature.parameters.iter().filter_map(|it| parse(it)) {
            anywhere.entry(argument).or_insert(parameter);
        }
    });
    // The members of each struct so far, with its group.
    let mut structs: Vec<(u32, String)> = Vec::new();
    super::edit_signatures(text, |signature| {
        for Group { index, arguments } in groups {
            let parameters = signature.parameters.iter().filter_map(|it| parse(it));
            let own: HashMap<_, _> = parameters.filter(|(it, _)| arguments.contains(it)).collect();
            if own.is_empty() {
                continue;
            }
            signature
                .parameters
                .retain(|it| parse(it).is_none_or(|(it, _)| !own.contains_key(&it)));
            let mut members = String::new();
            for (id, argument) in arguments.iter().enumerate() {
                let member = own.get(argument).or(anywhere.get(argument));
                let member =
                    member.map_or_else(|| placeholder(argument.class, id), Parameter::member);
                _ = writeln!(members, "    {member} [[id({id})]];");
                signature.prologue.extend(own.get(argument).map(|Parameter { ty, name }| {
                    let star = if ty.ends_with('&') { "*" } else { "" };
                    format!("{ty} {name} = {star}group{index}.{name};")
                }));
            }
            // Entry points differ only where a binding has two declarations.
            let forms: Vec<_> = structs.iter().filter(|(group, _)| group == index).collect();
            let known = forms.iter().position(|(_, form)| *form == members);
            let name = match known.unwrap_or(forms.len()) {
                0 => format!("Group{index}"),
                form => format!("Group{index}Form{form}"),
            };
            if known.is_none() {
                _ = writeln!(signature.before, "struct {name} {{\n{members}}};");
                structs.push((*index, members));
            }
            signature.parameters.push(format!("constant {name}& group{index} [[buffer({index})]]"));
        }
    });
}

fn parse(parameter: &str) -> Option<(Argument, Parameter)> {
    let (declaration, attribute) = parameter.strip_suffix(")]]")?.split_once(" [[")?;
    let (class, index) = attribute.split_once('(')?;
    let argument = Argument { class: SlotClass::from_name(class)?, index: index.parse().ok()? };
    let (ty, name) = declaration.rsplit_once(' ')?;
    Some((argument, Parameter { ty: ty.to_owned(), name: name.to_owned() }))
}

impl Parameter {
    /// A reference becomes a pointer, which is not `const` for the entry points that write.
    fn member(&self) -> String {
        match self.ty.strip_suffix('&') {
            Some(pointee) => format!("{}* {}", pointee.trim_end_matches(" const"), self.name),
            None => format!("{} {}", self.ty, self.name),
        }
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
    let mut text = "kernel void k(\n  device Cells const& cells [[buffer(31)]]\n\
                    , constant float& gain [[buffer(0)]]\n) {\n}\n"
        .to_owned();
    let argument = |class, index| Argument { class, index };
    let arguments = vec![argument(SlotClass::Sampler, 0), argument(SlotClass::Buffer, 31)];
    let unused = Group { index: 2, arguments: vec![argument(SlotClass::Texture, 0)] };
    gather_argument_buffers(&mut text, &[Group { index: 1, arguments }, unused]);
    let expected = "struct Group1 {
    metal::sampler unused0 [[id(0)]];
    device Cells* cells [[id(1)]];
};
kernel void k(
  constant float& gain [[buffer(0)]]
, constant Group1& group1 [[buffer(1)]]
) {
    device Cells const& cells = *group1.cells;
}
";
    assert_eq!(text, expected);
}
