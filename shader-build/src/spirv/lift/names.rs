//! Gives things the names that the user wrote, in place of the ones that compilers make up.

use rspirv::spirv::StorageClass;

use super::draft::{Draft, Member, Result, Type};

/// What DXC puts before the names of types, varyings and parameters.
const PREFIXES: &[&str] = &["type.", "in.var.", "out.var.", "param.var.", "src."];

pub fn make_readable(module: &mut Draft) -> Result {
    module.names.values_mut().for_each(|name| *name = readable(name));
    for id in module.type_ids() {
        if let Type::Struct(members) = module.ty(id) {
            let renamed =
                |member: &Member| Member { name: readable(&member.name), ..member.clone() };
            module.set_type(id, Type::Struct(members.iter().map(renamed).collect()));
        }
    }
    // A GLSL block need not name its instance.
    for (&id, global) in &module.globals {
        if module.name(id).is_empty() && global.class != StorageClass::Private {
            let name = heck::AsSnakeCase(module.name(global.ty)).to_string();
            module.names.insert(id, name);
        }
    }
    module.names.retain(|_, name| !name.is_empty());
    Ok(())
}

fn readable(name: &str) -> String {
    let name = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    // glslang adds the types of a function's parameters.
    let name = name.split('(').next().unwrap_or(name);
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    name.truncate(255);
    name
}

#[test]
fn made_up_names_become_the_users() {
    let cases = [
        ("material.albedo", "material_albedo"),
        ("lights[2].map", "lights_2_map"),
        ("type.$Globals", "Globals"),
        ("in.var.TEXCOORD0", "TEXCOORD0"),
        ("shade(vf3;f1;", "shade"),
    ];
    for (given, wanted) in cases {
        assert_eq!(readable(given), wanted);
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_function_loses_its_signature() {
    let source = "float shade(float x) { return x; } void main() { o.x = shade(v.x); }";
    super::testing::check(make_readable as _, "frag", source, ["fn shade_u0028", "fn shade("]);
}
