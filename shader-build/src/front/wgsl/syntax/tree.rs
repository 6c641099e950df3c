//! A parsed module. Every number and range here is an index into its tokens.

use std::ops::Range;

/// Imports and directives are checked, and left out.
pub struct Tree<'a> {
    pub globals: Vec<Global<'a>>,
}

pub struct Global<'a> {
    /// From its first attribute.
    pub tokens: Range<usize>,
    pub attributes: Vec<Attribute<'a>>,
    pub kind: GlobalKind<'a>,
}

pub enum GlobalKind<'a> {
    Declaration(Declaration<'a>),
    Struct { name: usize, members: Vec<Field<'a>> },
    Function(Function<'a>),
    Assertion(Expression<'a>),
}

impl Global<'_> {
    pub fn name(&self) -> Option<usize> {
        match self.kind {
            GlobalKind::Declaration(Declaration { name, .. })
            | GlobalKind::Struct { name, .. }
            | GlobalKind::Function(Function { name, .. }) => Some(name),
            GlobalKind::Assertion(_) => None,
        }
    }
}

pub struct Attribute<'a> {
    pub tokens: Range<usize>,
    pub name: &'a str,
    pub arguments: Vec<Expression<'a>>,
}

/// A `var`, `let`, `const`, `override` or `alias`. The value of an alias is its type.
pub struct Declaration<'a> {
    pub keyword: usize,
    pub template: Vec<Expression<'a>>,
    pub name: usize,
    pub ty: Option<Expression<'a>>,
    pub value: Option<Expression<'a>>,
}

/// A member or a parameter.
pub struct Field<'a> {
    pub attributes: Vec<Attribute<'a>>,
    pub name: usize,
    pub ty: Expression<'a>,
}

pub struct Function<'a> {
    pub name: usize,
    pub parameters: Vec<Field<'a>>,
    pub result_attributes: Vec<Attribute<'a>>,
    pub result: Option<Expression<'a>>,
    /// The `{` of its body.
    pub open: usize,
    pub body: Block<'a>,
}

pub type Block<'a> = Vec<Statement<'a>>;

pub struct Statement<'a> {
    /// Without its attributes.
    pub tokens: Range<usize>,
    pub kind: StatementKind<'a>,
}

pub enum StatementKind<'a> {
    /// Also the `continuing` at the end of a loop.
    Block(Block<'a>),
    Declaration(Declaration<'a>),
    /// `++` and `--` have no value.
    Assignment {
        target: Expression<'a>,
        operator: &'a str,
        value: Option<Expression<'a>>,
    },
    Call(Expression<'a>),
    If {
        arms: Vec<(Expression<'a>, Block<'a>)>,
        otherwise: Block<'a>,
    },
    Switch {
        selector: Expression<'a>,
        clauses: Vec<Clause<'a>>,
    },
    Loop(Block<'a>),
    /// Also a `while`.
    For {
        start: Option<Box<Statement<'a>>>,
        condition: Option<Expression<'a>>,
        update: Option<Box<Statement<'a>>>,
        body: Block<'a>,
    },
    Return(Option<Expression<'a>>),
    Break,
    BreakIf(Expression<'a>),
    Continue,
    Discard,
    Assertion(Expression<'a>),
}

pub struct Clause<'a> {
    pub values: Vec<Expression<'a>>,
    pub body: Block<'a>,
}

/// A value or a type.
pub struct Expression<'a> {
    pub tokens: Range<usize>,
    pub kind: ExpressionKind<'a>,
}

impl Expression<'_> {
    /// In `&(*p).cells[i]`, the token of `p`.
    pub fn root_token(&self) -> usize {
        match &self.kind {
            ExpressionKind::Brackets(inner)
            | ExpressionKind::Unary(_, inner)
            | ExpressionKind::Member(inner) => inner.root_token(),
            ExpressionKind::Index(sides) => sides[0].root_token(),
            _ => self.tokens.start,
        }
    }
}

pub enum ExpressionKind<'a> {
    Literal,
    /// The name is the first token, and this is its template.
    Name(Vec<Expression<'a>>),
    Call {
        callee: Box<Expression<'a>>,
        arguments: Vec<Expression<'a>>,
    },
    Brackets(Box<Expression<'a>>),
    Unary(&'a str, Box<Expression<'a>>),
    Binary(&'a str, Box<[Expression<'a>; 2]>),
    Index(Box<[Expression<'a>; 2]>),
    /// The member's name is the last token.
    Member(Box<Expression<'a>>),
}
