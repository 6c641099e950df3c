//! The walk through a source's global variables that sorts them into [`Globals`].

use shader_runtime::SlotClass;

use super::globals::{GLOBALS, Global, Globals, Request, class_of, registers};
use super::hoist::Hoister;
use crate::front::compiled::{Alias, Declarations, Variable};
use crate::model::problem::Problem;
use crate::spirv::reflect::MAX_RESOURCES;

impl<'a> Globals<'a> {
    pub fn find(source: &'a Declarations<'a>) -> Result<Self, Problem> {
        let (mut globals, hoister) = (Self::new(source), Hoister::new(source));
        for (variable, buffer_end) in source.globals() {
            let has_attribute = |name: &str| source.attribute(&variable.lead, name).is_some();
            let is_record =
                |it: &crate::front::preprocess::Token| it.text.starts_with("shader_record");
            if source.has(&variable.lead, "static") {
                let value = globals.evaluate(&(variable.tail.start + 1..variable.tail.end));
                let value =
                    value.filter(|_| source.flat.is_certain(variable.name..variable.tail.end));
                globals.integers.extend(value.map(|it| (source.text(variable.name), it.into())));
            } else if has_attribute("constant_id") {
                globals.list.push(Global::SpecializationConstant(variable));
            } else if has_attribute("push_constant") {
                let request = globals.request(variable, SlotClass::ConstantBuffer);
                globals.add(Request { is_push_constant: true, ..request }, variable);
                globals.list.push(Global::PushConstants(variable));
            } else if is_subobject(source, variable) {
                globals.list.push(Global::Subobject(variable));
            } else if source.has(&variable.lead, "groupshared")
                || source.tokens(&variable.lead).iter().any(is_record)
                || source.type_name(variable) == "string"
            {
            } else if let Some(class) = class_of(source, variable) {
                let mut request = globals.request(variable, class);
                // DXC takes a register of the wrong kind at its number and its space.
                if let (None, Some(stated)) =
                    (request.index, registers(source.tokens(&variable.tail)).next())
                    && let Some((letter, index)) = stated.slot
                {
                    (request.letter, request.index, request.space) =
                        (letter, Some(index), stated.space);
                }
                request.is_combined = has_attribute("combinedImageSampler");
                globals.add(request, variable);
                globals.list.push(Global::Resource(variable));
            } else if let Some(hoisted) = hoister.hoist(variable, buffer_end, &mut globals)? {
                globals.list.push(Global::Hoisted(hoisted));
            } else if buffer_end.is_none() {
                globals.loose.push(variable);
            }
            if globals.requests.len() > MAX_RESOURCES {
                let message =
                    format!("the shader has more than the limit of {MAX_RESOURCES} resources");
                return Err(source
                    .flat
                    .map
                    .problem(message, source.flat.tokens[variable.name].span.clone()));
            }
        }
        if let Some(&first) = globals.loose.first() {
            let name = GLOBALS[1..].to_owned();
            globals.aliases.insert(
                name.clone(),
                Alias { name, token: first.name, is_comparison_sampler: false },
            );
            globals.add(Request::implicit(GLOBALS.into(), SlotClass::ConstantBuffer), first);
        }
        Ok(globals)
    }
}

/// Whether it describes a part of a ray tracing pipeline, which only a DXIL library can hold.
fn is_subobject(source: &Declarations, variable: &Variable) -> bool {
    const ENDINGS: [&str; 4] = ["RootSignature", "HitGroup", "Config", "ExportsAssociation"];
    let ty = source.type_name(variable);
    variable.record.is_none()
        && !source.is_type(ty)
        && ENDINGS.iter().any(|it| ty.trim_end_matches('1').ends_with(it))
}
