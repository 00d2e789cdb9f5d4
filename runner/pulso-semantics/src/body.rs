//! The typed body of a declaration, which the compiler, Crivo and the editor read.
//!
//! Every name is resolved and every conversion is written out, so an operand, argument, item or
//! branch has exactly the type that its place asks for. Statements are expressions of type `Vazio`
//! (or `Nunca`). Parentheses leave no node, and `a?.b` is spelled `se seja v = a { v.b } senao
//! { nulo }`. Ranges are relative to the declaration.

use std::ops::Index;

use prova_messages::Diagnostic;
pub use pulso_syntax::ast::UnaryOp;
use smol_str::SmolStr;
use text_size::TextRange;

use crate::{Decl, Instance, Reference, Ty};

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Body<'db> {
    /// One irrefutable pattern for each argument, `isto` first.
    pub params: Box<[PatternId]>,
    /// Its type is the body's result. In a native function it is [`ExprKind::Error`].
    pub root: ExprId,
    /// Everything, closures included. Some may not be reachable from `root` after an error.
    pub exprs: Box<[Expr<'db>]>,
    pub patterns: Box<[Pattern<'db>]>,
    pub locals: Box<[Local<'db>]>,
    /// Each use of a name. Where a local is bound is its [`Local::range`].
    pub references: Box<[Reference<'db>]>,
    pub(crate) diagnostics: Box<[Diagnostic]>,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Expr<'db> {
    pub kind: ExprKind<'db>,
    pub ty: Ty<'db>,
    /// A conversion has the range of what it converts, and a default value that of its call.
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub enum ExprKind<'db> {
    /// Only in code that reaches a declaration with errors.
    Error,
    /// `_`: as the expected value of `assert_eq`, which then fails whatever it receives; or as a
    /// target of an assignment, which then drops that value.
    Hole,
    Literal(Literal),
    /// The parts, each shown as by `texto`, joined.
    Interpolation(Box<[ExprId]>),
    List(Box<[ExprId]>),
    /// Keys and values, alternating.
    Map(Box<[ExprId]>),
    Tuple(Box<[ExprId]>),
    Range {
        start: ExprId,
        end: ExprId,
        is_inclusive: bool,
    },

    Local(LocalId),
    Global(Decl<'db>),
    /// A function as a value. It may be native, but is never a method or an assertion.
    Function(Box<Instance<'db>>),
    Closure(Box<Closure<'db>>),
    /// Of a record or a tuple.
    Field {
        base: ExprId,
        index: u32,
    },
    /// Of a list, a text or a map.
    Index {
        base: ExprId,
        index: ExprId,
    },
    Call(Box<Call<'db>>),
    /// `simular(target, replacement)`. Its value is the original function.
    Mock {
        target: Decl<'db>,
        replacement: ExprId,
    },

    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// Both operands have the same type.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `optional ?? fallback`. The fallback has this expression's type, which is either what is
    /// inside `optional` or the type of `optional` itself.
    OrElse {
        optional: ExprId,
        fallback: ExprId,
    },
    /// `optional!`
    Unwrap(ExprId),
    /// From `T` to `T?`.
    Wrap(ExprId),
    /// From `Nunca` to any type: evaluating the operand does not return.
    NeverToAny(ExprId),

    /// The statements' values are dropped. Without a tail its type is `Vazio`, or `Nunca` when one
    /// of the statements has that type.
    Block {
        statements: Box<[ExprId]>,
        tail: Option<ExprId>,
    },
    /// The pattern is irrefutable. A nested `funcao` is a `Let` of a closure.
    Let {
        pattern: PatternId,
        value: ExprId,
    },
    /// The target is a `Local`, `Global`, `Field` or `Index`. Without `op` it may also be a `Hole`
    /// or a `Tuple` of targets, which are evaluated after `value`.
    Assign {
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    },
    /// Without `otherwise`, its type and that of `then` are `Vazio`.
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    /// `seja pattern = value`, only as the whole condition of an `If` or a `While`.
    Matches {
        pattern: PatternId,
        value: ExprId,
    },
    /// Its type is `Nunca` when the condition is `verdadeiro` and nothing breaks out of it.
    While {
        condition: ExprId,
        body: ExprId,
    },
    /// Over an `Intervalo`, a list, a set, a text or a map. The pattern is irrefutable.
    For {
        pattern: PatternId,
        iterable: ExprId,
        body: ExprId,
    },
    Break,
    Continue,
    /// Leaves the innermost closure, or the declaration. A bare `retorne` holds a `()`.
    Return(ExprId),
    /// Exhaustive.
    Match {
        scrutinee: ExprId,
        arms: Box<[Arm]>,
    },
    /// `error` is an irrefutable pattern for the prelude's `Erro`.
    Try {
        body: ExprId,
        error: PatternId,
        handler: ExprId,
    },
}

/// A negated number is one literal, and so is an integer written where a `Real` is expected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Unit,
    Null,
    Bool(bool),
    Int(i64),
    /// The bits of an `f64`, so that bodies can be compared.
    Real(u64),
    Text(SmolStr),
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Call<'db> {
    pub callee: Callee<'db>,
    /// One for each parameter, in the order of evaluation: `isto`, the written ones, the defaults.
    pub args: Box<[Argument]>,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub enum Callee<'db> {
    /// A function, a method, or a [`crate::DeclKind::Default`].
    Function(Instance<'db>),
    /// A value of a function type, evaluated before the arguments.
    Value(ExprId),
    /// Builds the record that is the call's type.
    Record,
    /// Builds this variant of the enum that is the call's type. `Forma.Ponto` is a call too.
    Variant(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The index of its parameter or field. In a method, `isto` is 0.
    pub position: u32,
    pub value: ExprId,
    pub is_default: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Closure<'db> {
    /// Irrefutable.
    pub params: Box<[PatternId]>,
    /// Its type is `result`.
    pub body: ExprId,
    pub result: Ty<'db>,
    /// The locals from outside that it, or a closure within it, uses. `itself` is not among them.
    pub captures: Box<[LocalId]>,
    /// For a nested `funcao`, the local that it is bound to, which inside it is the closure itself.
    pub itself: Option<LocalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
    pub value: ExprId,
    /// The arms before it match all that it does.
    pub is_unreachable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// Also joins texts and lists.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitXor,
    BitOr,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Pattern<'db> {
    pub kind: PatternKind,
    /// The type of the value that it is matched against.
    pub ty: Ty<'db>,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternKind {
    /// `_`, and whatever had an error.
    Wildcard,
    Bind(LocalId),
    Literal(Literal),
    /// Of integers, with both ends included; `low > high` matches nothing.
    Range {
        low: i64,
        high: i64,
    },
    /// An optional that is not `nulo`, and whose content matches.
    Present(PatternId),
    Tuple(Box<[PatternId]>),
    /// With one pattern for each of its fields.
    Variant {
        index: u32,
        fields: Box<[PatternId]>,
    },
    /// `rest` is a `Wildcard`, or a `Bind` that gets a new list of the other items.
    List {
        items: Box<[PatternId]>,
        rest: Option<PatternId>,
    },
    /// All of them bind the same locals.
    Alternatives(Box<[PatternId]>),
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Local<'db> {
    /// Empty for one that the checker made up.
    pub name: SmolStr,
    pub ty: Ty<'db>,
    /// Its name, where it is first bound.
    pub range: TextRange,
    pub kind: LocalKind,
    /// Some assignment has it as a target.
    pub is_reassigned: bool,
    /// Some closure lists it in its captures.
    pub is_captured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    /// `isto`
    Receiver,
    /// Of the declaration or of a closure.
    Parameter,
    /// `seja`
    Let,
    /// `var`
    Var,
    /// Bound by `para`, `escolha`, `se seja` or `capture`.
    Pattern,
    /// A nested `funcao`.
    Function,
}

macro_rules! arena_ids {
    ($($id:ident => $field:ident: $item:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<'db> Index<$id> for Body<'db> {
            type Output = $item<'db>;

            fn index(&self, id: $id) -> &Self::Output {
                &self.$field[id.index()]
            }
        }
    )*};
}

arena_ids!(ExprId => exprs: Expr, PatternId => patterns: Pattern, LocalId => locals: Local);

impl<'db> Body<'db> {
    pub fn result(&self) -> &Ty<'db> {
        &self[self.root].ty
    }
}

impl Literal {
    pub fn real(value: f64) -> Self {
        Self::Real(value.to_bits())
    }
}

impl Call<'_> {
    /// The argument for the parameter at `position`.
    pub fn arg(&self, position: u32) -> Option<ExprId> {
        self.args.iter().find(|arg| arg.position == position).map(|arg| arg.value)
    }
}

impl ExprKind<'_> {
    /// Visits the expressions directly inside this one, in source order.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        let mut each = |children: &[ExprId]| children.iter().copied().for_each(&mut visit);
        match self {
            Self::Error | Self::Hole | Self::Literal(_) | Self::Break | Self::Continue => {}
            Self::Local(_) | Self::Global(_) | Self::Function(_) => {}
            Self::Interpolation(all) | Self::List(all) | Self::Map(all) | Self::Tuple(all) => {
                each(all);
            }
            Self::Field { base: only, .. }
            | Self::Mock { replacement: only, .. }
            | Self::Unary { operand: only, .. }
            | Self::Unwrap(only)
            | Self::Wrap(only)
            | Self::NeverToAny(only)
            | Self::Let { value: only, .. }
            | Self::Matches { value: only, .. }
            | Self::Return(only) => each(&[*only]),
            Self::Range { start: first, end: second, .. }
            | Self::Index { base: first, index: second }
            | Self::Binary { left: first, right: second, .. }
            | Self::OrElse { optional: first, fallback: second }
            | Self::Assign { target: first, value: second, .. }
            | Self::While { condition: first, body: second }
            | Self::For { iterable: first, body: second, .. }
            | Self::Try { body: first, handler: second, .. } => each(&[*first, *second]),
            Self::Closure(closure) => each(&[closure.body]),
            Self::Call(call) => {
                if let Callee::Value(callee) = call.callee {
                    each(&[callee]);
                }
                call.args.iter().for_each(|arg| each(&[arg.value]));
            }
            Self::Block { statements, tail } => {
                each(statements);
                each(tail.as_slice());
            }
            Self::If { condition, then, otherwise } => {
                each(&[*condition, *then]);
                each(otherwise.as_slice());
            }
            Self::Match { scrutinee, arms } => {
                each(&[*scrutinee]);
                for arm in arms {
                    each(arm.guard.as_slice());
                    each(&[arm.value]);
                }
            }
        }
    }
}
