//! Expressions and statements.

use super::*;
use crate::literal::{self, LiteralValue};
use crate::text::{self, TextPiece};

nodes! {
    /// A number, `verdadeiro`, `falso` or `nulo`.
    Literal
    /// A text in any form, interpolated or not.
    TextExpr
    NameExpr
    /// `isto`
    ThisExpr
    /// `_`
    HoleExpr
    ParenExpr
    /// Two or more items, or none for `()`.
    TupleExpr
    ListExpr
    MapExpr
    UnaryExpr
    /// Also `??` and the ranges.
    BinaryExpr
    /// Found only as a statement, an arm's body or a closure's body. Its target is unchecked.
    AssignExpr
    /// A method call is a call whose callee is a [`FieldExpr`].
    CallExpr
    NamedArg
    IndexExpr
    /// `x.name`, `x?.name`, `x.0`
    FieldExpr
    /// `x!`
    UnwrapExpr
    ClosureExpr
    ClosureParam
    Block
    IfExpr
    WhileExpr
    /// `seja pattern = value`, after `se` or `enquanto`.
    LetCondition
    ForExpr
    MatchExpr
    MatchArm
    TryExpr
    ReturnExpr
    BreakExpr
    ContinueExpr
    ErrorExpr
}

choice! {
    Expr {
        Literal(Literal),
        Text(TextExpr),
        Name(NameExpr),
        This(ThisExpr),
        Hole(HoleExpr),
        Paren(ParenExpr),
        Tuple(TupleExpr),
        List(ListExpr),
        Map(MapExpr),
        Unary(UnaryExpr),
        Binary(BinaryExpr),
        Assign(AssignExpr),
        Call(CallExpr),
        Index(IndexExpr),
        Field(FieldExpr),
        Unwrap(UnwrapExpr),
        Closure(ClosureExpr),
        Block(Block),
        If(IfExpr),
        While(WhileExpr),
        For(ForExpr),
        Match(MatchExpr),
        Try(TryExpr),
        Return(ReturnExpr),
        Break(BreakExpr),
        Continue(ContinueExpr),
        Error(ErrorExpr),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stmt<'a> {
    Let(Let<'a>),
    Function(Function<'a>),
    Expr(Expr<'a>),
}

impl<'a> AstNode<'a> for Stmt<'a> {
    #[inline]
    fn cast(node: Node<'a>) -> Option<Self> {
        (Expr::cast(node).map(Self::Expr))
            .or_else(|| Let::cast(node).map(Self::Let))
            .or_else(|| Function::cast(node).map(Self::Function))
    }
}

impl<'a> Stmt<'a> {
    pub fn node(self) -> Node<'a> {
        match self {
            Self::Let(it) => it.node(),
            Self::Function(it) => it.node(),
            Self::Expr(it) => it.node(),
        }
    }

    pub fn range(self) -> TextRange {
        self.node().range()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition<'a> {
    Expr(Expr<'a>),
    Let(LetCondition<'a>),
}

impl<'a> AstNode<'a> for Condition<'a> {
    fn cast(node: Node<'a>) -> Option<Self> {
        Expr::cast(node).map(Self::Expr).or_else(|| LetCondition::cast(node).map(Self::Let))
    }
}

/// A positional or a named argument. The parser does not check their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arg<'a>(Node<'a>);

impl<'a> AstNode<'a> for Arg<'a> {
    #[inline]
    fn cast(node: Node<'a>) -> Option<Self> {
        (node.kind() == Kind::NamedArg || Expr::cast(node).is_some()).then_some(Self(node))
    }
}

impl<'a> Arg<'a> {
    pub fn name(self) -> Option<Name<'a>> {
        NamedArg::cast(self.0).and_then(|named| names(named.0).next())
    }

    pub fn value(self) -> Option<Expr<'a>> {
        Expr::cast(self.0).or_else(|| child(self.0))
    }

    pub fn node(self) -> Node<'a> {
        self.0
    }

    pub fn range(self) -> TextRange {
        self.0.range()
    }
}

/// Declares accessors for the first, or the second, child expression.
macro_rules! operands {
    ($($name:ident: $first:ident $($second:ident)?;)*) => {$(
        impl<'a> $name<'a> {
            #[inline]
            pub fn $first(self) -> Option<Expr<'a>> {
                child(self.0)
            }

            $(#[inline]
            pub fn $second(self) -> Option<Expr<'a>> {
                children(self.0).nth(1)
            })?
        }
    )*};
}

operands! {
    ParenExpr: inner;
    UnaryExpr: operand;
    BinaryExpr: left right;
    AssignExpr: target value;
    CallExpr: callee;
    IndexExpr: base index;
    FieldExpr: base;
    UnwrapExpr: operand;
    ClosureExpr: body;
    LetCondition: value;
    ForExpr: iterable;
    MatchExpr: value;
    ReturnExpr: value;
}

impl<'a> Expr<'a> {
    pub fn without_parentheses(mut self) -> Self {
        while let Self::Paren(paren) = self
            && let Some(inner) = paren.inner()
        {
            self = inner;
        }
        self
    }
}

impl Literal<'_> {
    /// `None` for a malformed number, which the parser has reported.
    pub fn value(self) -> Option<LiteralValue> {
        literal::value(self.0.tokens().next()?)
    }
}

impl<'a> TextExpr<'a> {
    /// The decoded parts in order. No literal piece is empty.
    pub fn pieces(self) -> Vec<TextPiece<'a>> {
        text::pieces(self.0, &mut |_| {})
    }

    /// The decoded text, unless it interpolates.
    pub fn constant(self) -> Option<Cow<'a, str>> {
        text::constant(self.0)
    }

    pub fn is_interpolated(self) -> bool {
        self.0.tokens().next().is_some_and(|token| token.kind() == Kind::TextStart)
    }

    pub fn interpolations(self) -> impl Iterator<Item = Expr<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> NameExpr<'a> {
    #[inline]
    pub fn name(self) -> Option<Name<'a>> {
        names(self.0).next()
    }
}

impl<'a> TupleExpr<'a> {
    pub fn items(self) -> impl DoubleEndedIterator<Item = Expr<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> ListExpr<'a> {
    pub fn items(self) -> impl DoubleEndedIterator<Item = Expr<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> MapExpr<'a> {
    /// Each key with its value.
    pub fn entries(self) -> impl Iterator<Item = (Expr<'a>, Expr<'a>)> + Clone {
        let mut parts = children(self.0);
        std::iter::from_fn(move || Some((parts.next()?, parts.next()?)))
    }
}

impl UnaryExpr<'_> {
    pub fn op(self) -> Option<UnaryOp> {
        UnaryOp::of(self.0.tokens().next()?.kind())
    }
}

impl<'a> BinaryExpr<'a> {
    pub fn op_token(self) -> Option<Token<'a>> {
        self.0.tokens().next()
    }

    pub fn op(self) -> Option<BinaryOp> {
        BinaryOp::of(self.op_token()?.kind())
    }
}

impl<'a> AssignExpr<'a> {
    pub fn op_token(self) -> Option<Token<'a>> {
        self.0.tokens().next()
    }

    /// The operator of `+=` and the like; `None` for a plain `=`.
    pub fn op(self) -> Option<BinaryOp> {
        match self.op_token()?.kind() {
            Kind::PlusEq => Some(BinaryOp::Add),
            Kind::MinusEq => Some(BinaryOp::Subtract),
            Kind::StarEq => Some(BinaryOp::Multiply),
            Kind::SlashEq => Some(BinaryOp::Divide),
            Kind::PercentEq => Some(BinaryOp::Remainder),
            _ => None,
        }
    }
}

impl<'a> CallExpr<'a> {
    pub fn args(self) -> impl Iterator<Item = Arg<'a>> + Clone {
        children(self.0).skip(1)
    }

    /// From `(` to the end of the call.
    pub fn args_range(self) -> TextRange {
        let end = self.range().end();
        TextRange::new(self.0.token(Kind::LParen).map_or(end, |open| open.range().start()), end)
    }
}

impl<'a> FieldExpr<'a> {
    /// `?.` rather than `.`
    pub fn is_optional(self) -> bool {
        self.0.token(Kind::QuestionDot).is_some()
    }

    pub fn name(self) -> Option<Name<'a>> {
        names(self.0).next()
    }

    /// The `0` of `t.0`, and where it stands. A huge index saturates.
    pub fn index(self) -> Option<(u32, TextRange)> {
        let token = self.0.token(Kind::Integer)?;
        Some((token.text().parse().unwrap_or(u32::MAX), token.range()))
    }
}

impl<'a> ClosureExpr<'a> {
    pub fn params(self) -> impl DoubleEndedIterator<Item = ClosureParam<'a>> + Clone {
        children(self.0)
    }

    pub fn return_type(self) -> Option<Type<'a>> {
        child(self.0)
    }
}

/// In these places a pattern is a name, `_`, or a tuple of such patterns.
macro_rules! binders {
    ($($name:ident)*) => {$(
        impl<'a> $name<'a> {
            pub fn pattern(self) -> Option<Pattern<'a>> {
                child(self.0)
            }
        }
    )*};
}

binders!(ClosureParam LetCondition ForExpr);

impl<'a> ClosureParam<'a> {
    pub fn ty(self) -> Option<Type<'a>> {
        child(self.0)
    }
}

impl<'a> Block<'a> {
    /// The last one, if it is an expression, is the block's value, with or without a `;`.
    pub fn statements(self) -> impl DoubleEndedIterator<Item = Stmt<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> IfExpr<'a> {
    pub fn condition(self) -> Option<Condition<'a>> {
        child(self.0)
    }

    pub fn then_block(self) -> Option<Block<'a>> {
        children_before::<Condition>(self.0, Kind::SenaoKw).nth(1).and_then(|it| match it {
            Condition::Expr(Expr::Block(block)) => Some(block),
            _ => None,
        })
    }

    /// An [`Expr::Block`] or an [`Expr::If`].
    pub fn else_branch(self) -> Option<Expr<'a>> {
        child_after(self.0, Kind::SenaoKw)
    }
}

impl<'a> WhileExpr<'a> {
    pub fn condition(self) -> Option<Condition<'a>> {
        child(self.0)
    }

    pub fn body(self) -> Option<Block<'a>> {
        self.0.children().skip(1).find_map(Block::cast)
    }
}

impl<'a> ForExpr<'a> {
    pub fn body(self) -> Option<Block<'a>> {
        children::<Expr>(self.0).nth(1).and_then(|body| Block::cast(body.node()))
    }
}

impl<'a> MatchExpr<'a> {
    pub fn arms(self) -> impl DoubleEndedIterator<Item = MatchArm<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> MatchArm<'a> {
    pub fn pattern(self) -> Option<Pattern<'a>> {
        child(self.0)
    }

    pub fn guard(self) -> Option<Expr<'a>> {
        child_after(self.0, Kind::SeKw)
    }

    pub fn body(self) -> Option<Expr<'a>> {
        last_child(self.0)
    }
}

impl<'a> TryExpr<'a> {
    pub fn body(self) -> Option<Block<'a>> {
        children_before(self.0, Kind::CaptureKw).next()
    }

    /// The name after `capture`.
    pub fn error_name(self) -> Option<Name<'a>> {
        names(self.0).next()
    }

    pub fn handler(self) -> Option<Block<'a>> {
        child_after(self.0, Kind::CaptureKw)
    }
}
