//! Makes each entry point: it stores the inputs, calls the shader's function and returns the
//! outputs. Nothing here flips Y or changes the range of depth.

use naga::proc::Layouter;
use naga::{
    Binding, BuiltIn, EarlyDepthTest, Expression, Function, FunctionArgument, FunctionResult,
    Handle, Scalar, ScalarKind, ShaderStage, Span, Statement, StructMember, Type, TypeInner,
    VectorSize,
};
use rspirv::spirv::{ExecutionMode, ExecutionModel, Op};

use super::draft::{Chain, Draft, EntryPoint, Varying};
use super::read::Read;
use crate::ir::marks::append;

pub fn wrap(read: &mut Read) {
    for entry in &read.source.entry_points {
        let stage = match entry.model {
            ExecutionModel::Vertex => ShaderStage::Vertex,
            ExecutionModel::Fragment => ShaderStage::Fragment,
            _ => ShaderStage::Compute,
        };
        let tests_early =
            entry.modes.iter().any(|(mode, _)| *mode == ExecutionMode::EarlyFragmentTests);
        let function = wrapper(read, entry);
        read.ir.entry_points.push(naga::EntryPoint {
            name: entry.name.clone(),
            stage,
            early_depth_test: tests_early.then_some(EarlyDepthTest::Force),
            workgroup_size: entry.workgroup_size,
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
    }
}

fn wrapper(read: &mut Read, entry: &EntryPoint) -> Function {
    let mut function = Function { name: Some(entry.name.clone()), ..Function::default() };
    for input in entry.varyings.iter().filter(|varying| !varying.is_output) {
        let part = Part::new(read, &mut function, input);
        let argument = Expression::FunctionArgument(function.arguments.len() as u32);
        let (name, binding) = (Some(input.name.clone()), Some(input.binding.clone()));
        function.arguments.push(FunctionArgument { name, ty: part.passed, binding });
        let value = append(&mut function, argument, part.span);
        let value = part.convert(&mut function, value, part.held);
        function.body.push(Statement::Store { pointer: part.pointer, value }, part.span);
    }

    let body = read.functions[&entry.function];
    read.ir.functions[body].name = Some(format!("{}_body", entry.name));
    let span = read.ir.functions.get_span(body);
    function
        .body
        .push(Statement::Call { function: body, arguments: Vec::new(), result: None }, span);

    let (mut members, mut components) = (Vec::new(), Vec::new());
    for output in entry.varyings.iter().filter(|varying| varying.is_output) {
        let part = Part::new(read, &mut function, output);
        let is_point_size = output.binding == Binding::BuiltIn(BuiltIn::PointSize);
        let value = match is_point_size && is_always_one(read.source, output) {
            true => Expression::Literal(naga::Literal::F32(1.0)),
            false => Expression::Load { pointer: part.pointer },
        };
        let value = append(&mut function, value, part.span);
        components.push(part.convert(&mut function, value, part.passed));
        let (name, binding) = (Some(output.name.clone()), Some(output.binding.clone()));
        members.push(StructMember { name, ty: part.passed, binding, offset: 0 });
    }
    // Vulkan lets a vertex shader leave its position undefined, and no other language does.
    let is_position =
        |it: &StructMember| matches!(it.binding, Some(Binding::BuiltIn(BuiltIn::Position { .. })));
    if entry.model == ExecutionModel::Vertex && !members.iter().any(is_position) {
        let inner = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
        let ty = read.ir.types.insert(Type { name: None, inner }, span);
        components.push(append(&mut function, Expression::ZeroValue(ty), span));
        let binding = Some(Binding::BuiltIn(BuiltIn::Position { invariant: false }));
        members.push(StructMember { name: Some("position".to_owned()), ty, binding, offset: 0 });
    }
    if !members.is_empty() {
        let inner = laid_out(&read.ir, members);
        let name = Some(format!("{}Output", heck::AsUpperCamelCase(&entry.name)));
        let ty = read.ir.types.insert(Type { name, inner }, span);
        let value = Some(append(&mut function, Expression::Compose { ty, components }, span));
        function.body.push(Statement::Return { value }, span);
        function.result = Some(FunctionResult { ty, binding: None });
    }
    function
}

/// Whether all that the shader ever does with a scalar output is to store the constant 1.
fn is_always_one(module: &Draft, output: &Varying) -> bool {
    let reaches = |pointer| {
        let Chain { root, indices } = module.chain(pointer);
        let mut steps = indices.iter().zip(&output.path);
        root == output.global && steps.all(|(&index, &at)| module.bits(index) == Some(at.into()))
    };
    let mut uses = module.instructions().filter(|it| it.op != Op::AccessChain);
    uses.all(|it| {
        !it.ids().any(reaches)
            || it.op == Op::Store && module.bits(it.args[1]) == Some(1f32.to_bits().into())
    })
}

/// A varying's place in its private variable.
struct Part {
    pointer: Handle<Expression>,
    held: Handle<Type>,
    /// It differs from `held` for the built-in values that GLSL makes signed.
    passed: Handle<Type>,
    span: Span,
}

impl Part {
    fn new(read: &mut Read, function: &mut Function, varying: &Varying) -> Self {
        let global = read.globals[&varying.global];
        let span = read.ir.global_variables.get_span(global);
        let mut pointer = append(function, Expression::GlobalVariable(global), span);
        let mut held = read.ir.global_variables[global].ty;
        let types = &mut read.ir.types;
        for &index in &varying.path {
            pointer = append(function, Expression::AccessIndex { base: pointer, index }, span);
            held = match types[held].inner {
                TypeInner::Struct { ref members, .. } => members[index as usize].ty,
                TypeInner::Array { base, .. } => base,
                TypeInner::Matrix { rows: size, scalar, .. } => types
                    .insert(Type { name: None, inner: TypeInner::Vector { size, scalar } }, span),
                _ => held,
            };
        }
        let mut inner = types[held].inner.clone();
        let mut passed = held;
        if let TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } = &mut inner
            && scalar.kind == ScalarKind::Sint
            && matches!(varying.binding, Binding::BuiltIn(_))
        {
            *scalar = Scalar::U32;
            passed = types.insert(Type { name: None, inner }, span);
        }
        Self { pointer, held, passed, span }
    }

    fn convert(
        &self,
        function: &mut Function,
        expr: Handle<Expression>,
        ty: Handle<Type>,
    ) -> Handle<Expression> {
        match self.held == self.passed {
            true => expr,
            false => append(function, Expression::Bitcast { expr, ty }, self.span),
        }
    }
}

fn laid_out(module: &naga::Module, mut members: Vec<StructMember>) -> TypeInner {
    let mut layouter = Layouter::default();
    let (mut end, mut alignment) = (0, naga::proc::Alignment::ONE);
    // A type with no layout fails validation, with a better message than there is here.
    if layouter.update(module.to_ctx()).is_ok() {
        for member in &mut members {
            let layout = layouter[member.ty];
            member.offset = layout.alignment.round_up(end);
            (end, alignment) = (member.offset + layout.size, alignment.max(layout.alignment));
        }
    }
    TypeInner::Struct { members, span: alignment.round_up(end) }
}

#[test]
#[ignore = "needs glslang"]
fn the_function_is_called_with_its_inputs_stored() {
    let source = "void main() { o = v; }";
    super::testing::check(
        wrap as _,
        "frag",
        source,
        ["fn main() {", "v_1 = v; i_1 = i; main_body();"],
    );
}
