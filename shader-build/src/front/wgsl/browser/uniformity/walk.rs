//! The state of the walk that builds a function's graph, and the function's own inputs and outputs.

use naga::FastHashMap;

use super::graph::{Graph, Input, Node, Note, Origin, Syntax, Why};
use super::variables::{Join, Variables};
use crate::front::wgsl::browser::module::{Module, Routine};
use crate::front::wgsl::browser::scan::{Demand, Demands};
use crate::front::wgsl::browser::statements::Behaviours;
use crate::front::wgsl::restate::{SymbolId, Type};
use crate::front::wgsl::syntax::tree::{Field, GlobalKind};

/// Why something must be uniform.
#[derive(Clone, Copy)]
pub struct Need<'a> {
    /// The call of a built-in function.
    pub builtin: Syntax<'a>,
    pub demand: Demand,
    /// Its argument, if the demand is on that and not on the control flow.
    pub argument: Option<Syntax<'a>>,
    /// The nearest branch that it depends on.
    pub branch: Option<Syntax<'a>>,
    /// The call in this function that leads to it.
    pub call: Option<Syntax<'a>>,
}

/// What a value that leaves a function depends on.
#[derive(Default)]
pub struct Flow<'a> {
    pub origin: Option<Origin<'a>>,
    pub inputs: Vec<Input>,
}

pub struct Summary<'a> {
    pub needs: Vec<(Input, Need<'a>)>,
    pub result: Flow<'a>,
    /// For each pointer, with its position: what it points to afterwards.
    pub outputs: Vec<(usize, Flow<'a>)>,
}

pub type Summaries<'a> = FastHashMap<SymbolId, Summary<'a>>;

/// What a parameter points to when the function returns.
pub struct Output {
    pub position: usize,
    pub id: SymbolId,
    pub node: Node,
}

pub struct Walk<'a> {
    pub module: &'a Module<'a>,
    pub behaviours: &'a Behaviours,
    pub demands: &'a Demands,
    pub in_subgroup: bool,
    pub graph: Graph<'a>,
    pub variables: Variables,
    /// For each parameter: its value, and why that varies if it is an entry point's and does.
    pub parameters: Vec<(Node, Option<Why>)>,
    pub needs: Vec<(Node, Need<'a>)>,
    pub result: Node,
    pub outputs: Vec<Output>,
    /// Where a `break` leads, the innermost last.
    pub breaks: Vec<Join>,
    /// Where a `continue` does.
    pub continues: Vec<Join>,
}

impl<'a> Walk<'a> {
    pub fn new(
        module: &'a Module<'a>,
        behaviours: &'a Behaviours,
        demands: &'a Demands,
        in_subgroup: bool,
    ) -> Self {
        Self {
            module,
            behaviours,
            demands,
            in_subgroup,
            graph: Graph::default(),
            variables: Variables::new(module.symbol_count()),
            parameters: Vec::new(),
            needs: Vec::new(),
            result: 0,
            outputs: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
        }
    }

    pub fn function(&mut self, routine: &Routine<'a>, callees: &Summaries<'a>) {
        (self.graph, self.parameters, self.needs, self.outputs) = Default::default();
        let control = self.graph.add(Note::Input(Input::Control));
        self.result = self.graph.add(Note::Plain);
        let has =
            |names: &[&str]| routine.global.attributes.iter().any(|it| names.contains(&it.name));
        let has_workgroups = has(&["compute", "task", "mesh"]);
        let is_entry_point = has_workgroups || has(&["vertex", "fragment"]);
        for (position, field) in routine.function.parameters.iter().enumerate() {
            let value = self.graph.add(Note::Input(Input::Value(position)));
            let why = is_entry_point.then(|| self.why_varies(field, has_workgroups)).flatten();
            self.parameters.push((value, why));
            let Some(id) = self.module.symbols.meaning(field.name) else { continue };
            if self.module.is_pointer(id) {
                self.variables.declare(id, self.graph.add(Note::Input(Input::Contents(position))));
                self.outputs.push(Output { position, id, node: self.graph.add(Note::Plain) });
            }
        }
        self.block(&routine.function.body, control, callees);
        // Tint counts the end of the body as a way out, even where nothing reaches it.
        self.leave();
    }

    pub fn leave(&mut self) {
        for output in &self.outputs {
            self.graph.link(output.node, self.variables.get(output.id));
        }
    }

    fn why_varies(&self, input: &Field, has_workgroups: bool) -> Option<Why> {
        let symbols = self.module.symbols;
        let is_uniform = |field: &Field| {
            let builtin = field.attributes.iter().find(|it| it.name == "builtin");
            let name = builtin.and_then(|it| it.arguments.first()).filter(|_| has_workgroups);
            match name.map_or("", |it| symbols.tokens.text_of(it.tokens.start)) {
                "workgroup_id" | "num_workgroups" | "subgroup_size" | "num_subgroups" => true,
                name => name == "subgroup_id" && self.in_subgroup,
            }
        };
        if let Type::Struct(id) = symbols[symbols.meaning(input.name)?].operand.ty
            && let GlobalKind::Struct { members, .. } = &self.module.global(id)?.kind
        {
            let why = if members.iter().any(is_uniform) { Why::Inputs } else { Why::Input };
            return (!members.iter().all(is_uniform)).then_some(why);
        }
        (!is_uniform(input)).then_some(Why::Input)
    }
}
