//! Writes the function for a sample.

use naga::{
    Expression, Function, Handle, ImageClass, ImageDimension, Literal, SampleLevel, Scalar,
    ScalarKind, Span, Statement, SwizzleComponent, Type, TypeInner, UniqueArena, VectorSize,
};

use super::sample::{Level, Sample};
use super::table::Marks;

/// Fills in a function that has its arguments and result. It is marked only if it has to be.
///
/// A marked one samples too, as nearly as naga allows: that is how naga learns which sampler meets
/// which texture, and that derivatives are taken.
pub fn write_body(
    function: &mut Function,
    types: &mut UniqueArena<Type>,
    sample: &Sample,
    marks: &mut Marks,
    span: Span,
) {
    let TypeInner::Image { dim, arrayed, class } = types[function.arguments[0].ty].inner else {
        return;
    };
    let is_integer = matches!(class, ImageClass::Sampled { kind, .. } if kind != ScalarKind::Float);
    let mut names = vec!["source", "filtering", "coordinate"];
    names.extend(
        arrayed.then_some("layer").into_iter().chain(sample.compares.then_some("reference")),
    );
    names.extend(sample.level.argument_names());
    let mut values = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        function.arguments[index].name = Some(name.to_owned());
        values.push(append(function, Expression::FunctionArgument(index as u32), span));
    }
    let last = function.arguments.last().and_then(|it| types[it.ty].inner.scalar());
    let is_whole_level = sample.level == Level::Exact && last == Some(Scalar::I32);
    let is_said = sample.gathers.is_some()
        || is_whole_level
        || (!is_integer && matches!(sample.level, Level::Auto | Level::Zero));
    function.name = Some("sample_texture".to_owned());
    if !is_said {
        marks.add_sample(sample.clone(), span);
    }

    let component = sample.gathers.or(is_integer.then_some(0));
    let offset = offset(function, types, &sample.offset, span);
    let takes_derivatives = component.is_none()
        && (sample.level.is_query() || matches!(sample.level, Level::Auto | Level::Bias));
    let level = match takes_derivatives {
        true => SampleLevel::Auto,
        false if is_whole_level => SampleLevel::Exact(values[values.len() - 1]),
        false => SampleLevel::Zero,
    };
    let value = match function.result.as_ref() {
        Some(result) if is_integer && matches!(dim, ImageDimension::D1 | ImageDimension::D3) => {
            Expression::ZeroValue(result.ty)
        }
        _ => Expression::ImageSample {
            image: values[0],
            sampler: values[1],
            gather: component.map(|index| SwizzleComponent::XYZW[index as usize % 4]),
            coordinate: values[2],
            array_index: arrayed.then(|| values[3]),
            offset,
            level,
            depth_ref: sample.compares.then(|| values[3 + usize::from(arrayed)]),
            clamp_to_edge: false,
        },
    };
    let value = Some(append(function, value, span));
    function.body.push(Statement::Return { value }, span);
}

fn offset(
    function: &mut Function,
    types: &mut UniqueArena<Type>,
    texels: &[i32],
    span: Span,
) -> Option<Handle<Expression>> {
    let literal = |&texels: &i32| append(function, Expression::Literal(Literal::I32(texels)), span);
    let components: Vec<_> = texels.iter().map(literal).collect();
    let size = match components.len() {
        0 | 1 => return components.first().copied(),
        2 => VectorSize::Bi,
        _ => VectorSize::Tri,
    };
    let ty = types
        .insert(Type { name: None, inner: TypeInner::Vector { size, scalar: Scalar::I32 } }, span);
    Some(append(function, Expression::Compose { ty, components }, span))
}

/// Adds an expression, to be evaluated at the end of the function's body.
pub fn append(function: &mut Function, expression: Expression, span: Span) -> Handle<Expression> {
    let (start, is_emitted) = (function.expressions.len(), !expression.needs_pre_emit());
    let handle = function.expressions.append(expression, span);
    if is_emitted {
        function.body.push(Statement::Emit(function.expressions.range_from(start)), span);
    }
    handle
}
