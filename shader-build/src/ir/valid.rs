//! What a front end gives to the targets that translate.

use super::marks::Marks;

/// A module that naga has validated.
pub struct Ir {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    /// Capabilities that it is valid under. None of them is needless.
    pub capabilities: naga::valid::Capabilities,
    pub marks: Marks,
}

#[cfg(test)]
impl Ir {
    /// WGSL has no marks, so a test names a declaration after one, as in `Cube_sky`. A marked
    /// sample has a bias.
    pub fn marked_by_names(module: naga::Module) -> Self {
        use super::marks::{Level, Mark, Sample};
        use naga::valid::{Capabilities, ValidationFlags, Validator};

        let (globals, functions) = (&module.global_variables, &module.functions);
        let mut declared =
            Vec::from_iter(globals.iter().map(|(h, it)| (&it.name, globals.get_span(h))));
        for (handle, function @ naga::Function { local_variables: locals, .. }) in functions.iter()
        {
            declared.push((&function.name, functions.get_span(handle)));
            declared.extend(locals.iter().map(|(h, it)| (&it.name, locals.get_span(h))));
        }
        let mut marks = Marks::default();
        for (name, span) in declared {
            let is_named =
                |it: &&Mark| name.iter().any(|name| name.starts_with(&format!("{it:?}_")));
            let sample =
                Sample { compares: true, level: Level::Bias, offset: vec![], gathers: None };
            match Mark::ALL.iter().find(is_named) {
                Some(Mark::Sample) => marks.add_sample(sample, span),
                mark => mark.into_iter().for_each(|it| marks.add(*it, span)),
            }
        }
        let capabilities = Capabilities::all();
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).unwrap();
        Self { module, info, capabilities, marks }
    }
}

#[test]
fn a_mark_follows_its_declaration_and_ends_with_it() {
    use super::marks::Mark;
    let source = "var<private> Coherent_unused: f32; var<private> Cube_sky: f32;
        @compute @workgroup_size(1) fn main() { Cube_sky = 1; }";
    let ir = Ir::marked_by_names(naga::front::wgsl::parse_str(source).unwrap());
    let mut module = ir.module;
    assert!(ir.marks.allow_only(&[Mark::Cube], &module, "X").is_err());
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module.global_variables.iter_mut().for_each(|(_, it)| it.name = None);
    assert!(ir.marks.allow_only(&[Mark::Cube], &module, "X").is_ok());
    let refusal = ir.marks.allow_only(&[], &module, "X").unwrap_err();
    assert_eq!(refusal.reason, "cube storage textures cannot be written as X");
    assert!(source[refusal.span].contains("Cube_sky"));
}
