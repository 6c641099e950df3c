//! Random programs with samples, barriers and subgroup functions under random control flow.
//!
//! Each is valid but for its uniformity. Most values are uniform and demands are few, so that the
//! verdict often hangs on one path through variables, pointers, loops and calls.

const RESOURCES: &str = "
@group(0) @binding(0) var<uniform> settings: vec4u;
@group(0) @binding(1) var<storage> given: array<u32, 4>;
@group(0) @binding(2) var<storage, read_write> results: array<u32, 4>;
@group(0) @binding(3) var<storage, read_write> counter: atomic<u32>;
@group(0) @binding(4) var picture: texture_2d<f32>;
@group(0) @binding(5) var linear: sampler;
var<private> own: u32;
var<workgroup> tile: array<u32, 4>;
";

/// What the statement that is being written may name and do.
#[derive(Clone, Default)]
struct Scope {
    values: Vec<String>,
    /// Each with the variable that it is in, since one call must not be given that twice.
    places: Vec<(String, String)>,
    may_break: bool,
    may_continue: bool,
    may_return: bool,
    depth: usize,
}

struct Generator {
    random: fastrand::Rng,
    is_compute: bool,
    has_subgroups: bool,
    /// How many functions there are to call. Each takes a number and two pointers.
    functions: usize,
    is_in_entry_point: bool,
    names: usize,
    /// In a hundred values, how many vary.
    variety: usize,
}

pub fn program(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let (is_compute, has_subgroups) = (random.bool(), random.usize(..4) == 0);
    let variety = random.usize(3..16);
    let mut it = Generator {
        random,
        is_compute,
        has_subgroups,
        functions: 0,
        is_in_entry_point: false,
        names: 0,
        variety,
    };
    let mut text = if has_subgroups { "enable subgroups;\n" } else { "" }.to_owned();
    if it.chance(5) {
        text += &format!("{};\n", it.filter());
    }
    text += RESOURCES;
    for index in 0..it.random.usize(..4) {
        let places = ["p", "q"].map(|name| (format!("(*{name})"), name.to_owned())).into();
        let scope =
            Scope { values: vec!["a".into()], places, may_return: true, ..Scope::default() };
        let (attribute, body) = (it.attribute(), it.body(scope));
        text += &format!(
            "{attribute}fn f{index}(a: u32, p: ptr<function, u32>, q: ptr<function, u32>) -> u32 {{\n{body}}}\n"
        );
        it.functions += 1;
    }
    it.is_in_entry_point = true;
    let (head, value) = match is_compute {
        true => (
            "@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) input: u32, \
             @builtin(workgroup_id) group: vec3u)",
            "group.x",
        ),
        false => ("@fragment fn main(@location(0) @interpolate(flat) input: u32)", "settings.w"),
    };
    let body = it.body(Scope { values: vec![value.into()], may_return: true, ..Scope::default() });
    format!("{text}{head} {{\n{body}}}\n")
}

impl Generator {
    fn chance(&mut self, percent: usize) -> bool {
        self.random.usize(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn filter(&mut self) -> String {
        let severity = self.pick(&["off", "off", "info", "warning", "error"]);
        let is_subgroup = self.has_subgroups && self.chance(50);
        format!(
            "diagnostic({severity}, {}_uniformity)",
            if is_subgroup { "subgroup" } else { "derivative" }
        )
    }

    fn attribute(&mut self) -> String {
        if self.chance(6) { format!("@{} ", self.filter()) } else { String::new() }
    }

    fn body(&mut self, mut scope: Scope) -> String {
        scope
            .places
            .extend(["x", "y", "z[0]", "z[1]"].map(|it| (it.to_owned(), it[..1].to_owned())));
        let mut text = "var x = 0u; var y: u32; var z = array(1u, 2u);\n".to_owned();
        let count = self.random.usize(2..6);
        text += &self.statements(&mut scope, count);
        if self.chance(if self.is_in_entry_point { 80 } else { 20 }) {
            text +=
                &format!("if {} > 1u {{ {} }}\n", self.pick(&scope.places).0, self.demand(&scope));
        }
        text + &self.exit(&scope)
    }

    fn exit(&mut self, scope: &Scope) -> String {
        match self.is_in_entry_point {
            true => "return;\n".to_owned(),
            false => format!("return {};\n", self.value(scope, 1)),
        }
    }

    fn value(&mut self, scope: &Scope, depth: usize) -> String {
        if self.chance(self.variety) {
            let input = if self.is_in_entry_point { "input" } else { "own" };
            let shared = if self.is_compute { "tile[1]" } else { "results[1]" };
            return self
                .pick(&[input, input, input, "own", shared, "atomicAdd(&counter, 1u)"])
                .into();
        }
        let inner = |it: &mut Self| it.value(scope, depth - 1);
        match self.random.usize(..if depth == 0 { 7 } else { 13 }) {
            0 => "settings.x".into(),
            1 | 2 => self.pick(&scope.values),
            7 | 8 => format!("({} + {})", inner(self), inner(self)),
            9 => format!("given[{} % 4u]", inner(self)),
            10 if self.functions > 0 => self.call(scope),
            11 if self.has_subgroups && self.chance(40) => {
                format!("{}({})", self.pick(&["subgroupAdd", "subgroupExclusiveAdd"]), inner(self))
            }
            12 if self.is_compute && self.chance(20) => {
                format!("workgroupUniformLoad(&tile[{} % 4u])", inner(self))
            }
            _ => self.pick(&scope.places).0,
        }
    }

    fn call(&mut self, scope: &Scope) -> String {
        let (first, root) = self.pick(&scope.places);
        let others: Vec<_> = scope.places.iter().filter(|it| it.1 != root).collect();
        let (index, second) = (self.random.usize(..self.functions), &self.pick(&others).0);
        format!("f{index}({}, &{first}, &{second})", self.value(scope, 0))
    }

    fn condition(&mut self, scope: &Scope) -> String {
        let first = format!("{} > 1u", self.value(scope, 1));
        match self.chance(20) {
            true => format!("{first} {} {} == 2u", self.pick(&["&&", "||"]), self.value(scope, 1)),
            false => first,
        }
    }

    fn demand(&mut self, scope: &Scope) -> String {
        if self.has_subgroups && self.chance(60) {
            let name = self.pick(&["subgroupShuffle", "subgroupShuffleXor"]);
            return match self.chance(50) {
                true => format!("_ = {name}(1.0f, {});", self.value(scope, 0)),
                false => self.pick(&["_ = subgroupElect();", "_ = quadSwapX(1.0f);"]).into(),
            };
        }
        match self.is_compute {
            true => self.pick(&["workgroupBarrier();", "storageBarrier();"]).into(),
            false => self
                .pick(&["_ = textureSample(picture, linear, vec2f());", "_ = dpdx(1.0f);"])
                .into(),
        }
    }

    fn assignment(&mut self, scope: &Scope) -> String {
        let place = self.pick(&scope.places).0;
        match self.random.usize(..8) {
            0 => format!("{place}++"),
            1 => format!("{place} += {}", self.value(scope, 1)),
            2 => format!("z[{} % 2u] = 1u", self.value(scope, 0)),
            3 => format!("{place} = 3u"),
            _ => format!("{place} = {}", self.value(scope, 2)),
        }
    }

    fn statements(&mut self, scope: &mut Scope, count: usize) -> String {
        (0..count).map(|_| self.statement(scope) + "\n").collect()
    }

    fn block(&mut self, scope: &Scope) -> String {
        let mut scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        let (attribute, count) = (self.attribute(), self.random.usize(..3));
        let statements = self.statements(&mut scope, count);
        let jump = match self.random.usize(..12) {
            0 | 1 if scope.may_break => "break;".into(),
            2 | 3 if scope.may_continue => "continue;".into(),
            4 if scope.may_return => self.exit(&scope),
            _ => String::new(),
        };
        format!("{attribute}{{\n{statements}{jump}}}")
    }

    fn statement(&mut self, scope: &mut Scope) -> String {
        let name = self.name();
        match self.random.usize(..if scope.depth < 3 { 19 } else { 10 }) {
            0 => self.demand(scope),
            1 => {
                let text = format!("let {name} = {};", self.value(scope, 2));
                scope.values.push(name);
                text
            }
            2 => {
                let text = format!("var {name} = {};", self.value(scope, 1));
                scope.places.push((name.clone(), name));
                text
            }
            3 => {
                let (place, root) = self.pick(&scope.places);
                scope.places.push((format!("(*{name})"), root));
                format!("let {name} = &{place};")
            }
            4 if self.functions > 0 => self.call(scope) + ";",
            5 if !self.is_compute && self.chance(15) => "discard;".into(),
            10.. => self.attribute() + &self.compound(scope, &name),
            _ => self.assignment(scope) + ";",
        }
    }

    fn compound(&mut self, scope: &Scope, name: &str) -> String {
        let mut turn = Scope { may_break: true, may_continue: true, ..scope.clone() };
        match self.random.usize(..10) {
            0 => {
                let case = Scope { may_break: true, ..scope.clone() };
                let (selector, first) = (self.value(scope, 1), self.block(&case));
                format!("switch {selector} {{ case 1u, 2u {first} default {} }}", self.block(&case))
            }
            1 => format!("while {} {}", self.condition(scope), self.block(&turn)),
            2 => {
                let start = self.value(scope, 0);
                turn.places.push((name.to_owned(), name.to_owned()));
                let (end, update) = (self.value(&turn, 1), self.assignment(&turn));
                format!(
                    "for (var {name} = {start}; {name} <= {end}; {update}) {}",
                    self.block(&turn)
                )
            }
            3 => format!(
                "loop {{ if {} {{ break; }}\n{} }}",
                self.condition(scope),
                self.block(&turn)
            ),
            4 => {
                let last = Scope {
                    may_break: false,
                    may_continue: false,
                    may_return: false,
                    ..scope.clone()
                };
                let (body, step) = (self.block(&turn), self.block(&last));
                format!(
                    "loop {{ {body} continuing {{ {step} break if {}; }} }}",
                    self.condition(scope)
                )
            }
            _ => {
                let mut text = format!("if {} {}", self.condition(scope), self.block(scope));
                while self.chance(25) {
                    text += &format!(" else if {} {}", self.condition(scope), self.block(scope));
                }
                if self.chance(40) {
                    text += &format!(" else {}", self.block(scope));
                }
                text
            }
        }
    }
}
