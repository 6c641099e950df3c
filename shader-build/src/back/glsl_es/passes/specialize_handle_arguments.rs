//! Gives a function one copy for each set of textures and samplers that it is called with, and has
//! each copy name those globals itself.
//!
//! Afterwards every texture operation says which global it works on, so later passes can change a
//! texture's type, and no writer has to spell a texture parameter.

use std::collections::HashMap;

use naga::{Arena, Expression, Function, GlobalVariable, Handle, Module, Span, Statement};

use crate::ir::edit::visit_statements_mut;
use crate::ir::{Program, Refusal};

const MAX_COPIES: usize = 4096;

/// A function, and the global behind each argument that is a texture or a sampler.
type Call = (Handle<Function>, Vec<Option<Handle<GlobalVariable>>>);

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let takes_handle = |function: &Function| {
        function.arguments.iter().any(|argument| module.types[argument.ty].inner.is_handle())
    };
    if !module.functions.iter().any(|(_, function)| takes_handle(function)) {
        return Ok(());
    }
    program.try_edit(|module, _| {
        let mut entry_points = std::mem::take(&mut module.entry_points);
        let mut copier = Copier { module, functions: Arena::new(), copies: HashMap::new() };
        for entry in &mut entry_points {
            copier.redirect_calls(&mut entry.function)?;
        }
        module.functions = copier.functions;
        module.entry_points = entry_points;
        module.doc_comments = None;
        Ok(())
    })
}

struct Copier<'a> {
    module: &'a Module,
    functions: Arena<Function>,
    copies: HashMap<Call, Handle<Function>>,
}

impl Copier<'_> {
    fn redirect_calls(&mut self, caller: &mut Function) -> Result<(), Refusal> {
        let (module, expressions) = (self.module, &mut caller.expressions);
        let mut outcome = Ok(());
        visit_statements_mut(&mut caller.body, &mut |statement, span| {
            let Statement::Call { function, arguments, result } = statement else { return };
            if outcome.is_err() {
                return;
            }
            let parameters = &module.functions[*function].arguments;
            let globals = arguments.iter().zip(parameters).map(|(&argument, parameter)| {
                match (module.types[parameter.ty].inner.is_handle(), &expressions[argument]) {
                    (false, _) => Ok(None),
                    (true, &Expression::GlobalVariable(global)) => Ok(Some(global)),
                    (true, _) => Err(Refusal::new(
                        "an element of a binding array cannot be an argument here",
                        span,
                    )),
                }
            });
            outcome = globals.collect::<Result<Vec<_>, _>>().and_then(|globals| {
                let mut kept = globals.iter().map(Option::is_none);
                arguments.retain(|_| kept.next() == Some(true));
                *function = self.copy((*function, globals), span)?;
                result.iter().for_each(|&it| expressions[it] = Expression::CallResult(*function));
                Ok(())
            });
        });
        outcome
    }

    fn copy(&mut self, call: Call, span: Span) -> Result<Handle<Function>, Refusal> {
        if let Some(&copy) = self.copies.get(&call) {
            return Ok(copy);
        } else if self.copies.len() >= self.module.functions.len() + MAX_COPIES {
            let reason = "functions are called with more than 4,096 sets of textures and samplers";
            return Err(Refusal::new(reason, span));
        }
        let (original, globals) = &call;
        let mut copy = self.module.functions[*original].clone();
        for (handle, expression) in copy.expressions.iter_mut() {
            let Expression::FunctionArgument(index) = *expression else { continue };
            *expression = match globals[index as usize] {
                Some(global) => {
                    copy.named_expressions.shift_remove(&handle);
                    Expression::GlobalVariable(global)
                }
                None => {
                    let earlier = globals[..index as usize].iter().filter(|it| it.is_none());
                    Expression::FunctionArgument(earlier.count() as u32)
                }
            };
        }
        let mut kept = globals.iter().map(Option::is_none);
        copy.arguments.retain(|_| kept.next() == Some(true));
        self.redirect_calls(&mut copy)?;
        let copy = self.functions.append(copy, self.module.functions.get_span(*original));
        self.copies.insert(call, copy);
        Ok(copy)
    }
}

#[test]
fn each_texture_gets_a_copy_at_every_depth() {
    let source = "
        @group(0) @binding(0) var a: texture_2d<f32>;
        @group(0) @binding(1) var b: texture_2d<f32>;
        fn inner(t: texture_2d<f32>, level: i32) -> vec4f { return textureLoad(t, vec2(0), level); }
        fn outer(t: texture_2d<f32>) -> vec4f { return inner(t, 1); }
        @fragment fn main() -> @location(0) vec4f { return outer(a) + outer(b) + outer(a); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert_eq!(text.matches("fn ").count(), 5, "{text}");
    assert!(
        text.contains("textureLoad(a,") && text.contains("textureLoad(b,") && !text.contains("t: ")
    );
}
