//! Moving a module to another arena of types.

use naga::{Expression, Handle, Module, Type, UniqueArena};

use super::walk::functions_mut;

/// Makes `types` the module's, and each mention of an old type one of `moved` of it.
pub fn retype(
    module: &mut Module,
    types: UniqueArena<Type>,
    moved: impl Fn(Handle<Type>) -> Handle<Type>,
) {
    module.types = types;
    module.doc_comments = None;
    let adjust = |ty: &mut Handle<Type>| *ty = moved(*ty);
    let adjust_expression = |(_, expression): (_, &mut Expression)| match expression {
        Expression::ZeroValue(ty)
        | Expression::Compose { ty, .. }
        | Expression::Bitcast { ty, .. }
        | Expression::AtomicResult { ty, .. }
        | Expression::WorkGroupUniformLoadResult { ty }
        | Expression::SubgroupOperationResult { ty } => adjust(ty),
        _ => {}
    };
    let naga::SpecialTypes {
        ray_desc,
        ray_intersection,
        ray_vertex_return,
        external_texture_params,
        external_texture_transfer_function,
        predeclared_types,
    } = &mut module.special_types;
    let special = [
        ray_desc,
        ray_intersection,
        ray_vertex_return,
        external_texture_params,
        external_texture_transfer_function,
    ];
    special.into_iter().flatten().chain(predeclared_types.values_mut()).for_each(adjust);
    module.constants.iter_mut().for_each(|(_, it)| adjust(&mut it.ty));
    module.overrides.iter_mut().for_each(|(_, it)| adjust(&mut it.ty));
    module.global_variables.iter_mut().for_each(|(_, it)| adjust(&mut it.ty));
    module.global_expressions.iter_mut().for_each(adjust_expression);
    for mesh in module.entry_points.iter_mut().filter_map(|entry| entry.mesh_info.as_mut()) {
        adjust(&mut mesh.vertex_output_type);
        adjust(&mut mesh.primitive_output_type);
    }
    for function in functions_mut(module) {
        function.arguments.iter_mut().for_each(|it| adjust(&mut it.ty));
        function.result.iter_mut().for_each(|it| adjust(&mut it.ty));
        function.local_variables.iter_mut().for_each(|(_, it)| adjust(&mut it.ty));
        function.expressions.iter_mut().for_each(adjust_expression);
    }
}
