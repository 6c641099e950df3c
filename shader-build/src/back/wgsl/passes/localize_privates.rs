//! Makes each private variable a variable of the entry point, which functions reach by a pointer.
//!
//! A browser takes whatever is read from a private variable to differ between invocations, and so
//! refuses a barrier that depends on it. But SPIR-V's inputs, such as the workgroup's id, become
//! private variables, as do the globals of GLSL and HLSL. Through a pointer, it follows the values.

use naga::proc::ExpressionKindTracker;
use naga::{
    AddressSpace, Constant, Expression, FunctionArgument, GlobalVariable, Handle, LocalVariable,
    Module, Span, Statement, Type, TypeInner,
};

use crate::ir::edit::{functions_mut, visit_statements_mut};
use crate::ir::{Program, Refusal};

/// WGSL's limit.
const MAX_PARAMETERS: usize = 255;

/// A variable that one function uses, itself or in a call.
struct Used {
    handle: Handle<GlobalVariable>,
    variable: GlobalVariable,
    pointer: Handle<Type>,
    init: Option<Handle<Constant>>,
}

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let kinds = ExpressionKindTracker::from_arena(&module.global_expressions);
    let most = module.functions.iter().map(|(_, it)| it.arguments.len()).max().unwrap_or(0);
    let privates = module.global_variables.iter().filter(|(_, it)| {
        it.space == AddressSpace::Private && it.init.is_none_or(|init| kinds.is_const(init))
    });
    let privates: Vec<_> =
        privates.map(|it| it.0).take(MAX_PARAMETERS.saturating_sub(most)).collect();
    let uses = program.scopes().map(|scope| {
        Vec::from_iter((0..privates.len()).filter(|it| !scope.info[privates[*it]].is_empty()))
    });
    let uses: Vec<_> = uses.collect();
    program.edit(|module, _| {
        let all: Vec<_> = privates.iter().map(|it| describe(module, *it)).collect();
        let first_entry_point = module.functions.len();
        for (index, function) in functions_mut(module).enumerate() {
            let mut pointers = naga::FastHashMap::default();
            for Used { handle, variable, pointer, init } in uses[index].iter().map(|it| &all[*it]) {
                let name = variable.name.clone();
                let pointer = if index < first_entry_point {
                    function.arguments.push(FunctionArgument { name, ty: *pointer, binding: None });
                    Expression::FunctionArgument(function.arguments.len() as u32 - 1)
                } else {
                    let init = init.map(|it| {
                        function.expressions.append(Expression::Constant(it), Span::UNDEFINED)
                    });
                    let local = LocalVariable { name, ty: variable.ty, init };
                    Expression::LocalVariable(
                        function.local_variables.append(local, Span::UNDEFINED),
                    )
                };
                pointers.insert(*handle, pointer);
            }
            for (_, expression) in function.expressions.iter_mut() {
                if let Expression::GlobalVariable(global) = expression
                    && let Some(pointer) = pointers.get(global)
                {
                    *expression = pointer.clone();
                }
            }
            visit_statements_mut(&mut function.body, &mut |statement, span| {
                let Statement::Call { function: callee, arguments, .. } = statement else { return };
                for used in &uses[callee.index()] {
                    let pointer = pointers[&all[*used].handle].clone();
                    arguments.push(function.expressions.append(pointer, span));
                }
            });
        }
    })?;
    program.prune()
}

fn describe(module: &mut Module, handle: Handle<GlobalVariable>) -> Used {
    let variable = module.global_variables[handle].clone();
    let inner = TypeInner::Pointer { base: variable.ty, space: AddressSpace::Function };
    let pointer = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
    let constant = variable.init.map(|init| Constant { name: None, ty: variable.ty, init });
    let init = constant.map(|it| module.constants.append(it, Span::UNDEFINED));
    Used { handle, variable, pointer, init }
}

#[test]
fn a_variable_keeps_its_first_value_and_goes_through_calls() {
    let source = "var<private> count: u32 = 7u;
        fn add() { count += 1u; }
        fn outer() { add(); }
        @compute @workgroup_size(1) fn main() { outer(); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(!text.contains("private") && text.contains(": u32 = 7u;"), "{text}");
    assert!(text.contains("ptr<function, u32>) { add(count"), "{text}");
}
