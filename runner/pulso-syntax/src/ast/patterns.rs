//! Patterns.

use super::*;

nodes! {
    WildcardPattern
    /// A bare name. In an arm of `escolha`, a capitalised one means a variant.
    NamePattern
    /// A number, negated or not, a text without interpolation, `verdadeiro`, `falso` or `nulo`.
    LiteralPattern
    /// `1..=9` or `1..10`
    RangePattern
    /// Two or more items, or none for `()`.
    TuplePattern
    /// A name with a dot or with fields: `Circulo(r)`, `Forma.Ponto`, `formas.Forma.Circulo(r)`.
    VariantPattern
    ListPattern
    /// `..` or `..name`, last in a list pattern.
    RestPattern
    OrPattern
    ParenPattern
    ErrorPattern
}

choice! {
    Pattern {
        Wildcard(WildcardPattern),
        Name(NamePattern),
        Literal(LiteralPattern),
        Range(RangePattern),
        Tuple(TuplePattern),
        Variant(VariantPattern),
        List(ListPattern),
        Or(OrPattern),
        Paren(ParenPattern),
        Error(ErrorPattern),
    }
}

impl<'a> NamePattern<'a> {
    pub fn name(self) -> Option<Name<'a>> {
        names(self.0).next()
    }
}

impl<'a> LiteralPattern<'a> {
    /// An [`Expr::Literal`], an [`Expr::Text`], or an [`Expr::Unary`] minus on a number.
    pub fn value(self) -> Option<Expr<'a>> {
        child(self.0)
    }
}

/// Its ends are what [`LiteralPattern::value`] gives.
impl<'a> RangePattern<'a> {
    pub fn start(self) -> Option<Expr<'a>> {
        child(self.0)
    }

    pub fn end(self) -> Option<Expr<'a>> {
        children(self.0).nth(1)
    }

    pub fn is_inclusive(self) -> bool {
        self.0.token(Kind::DotDotEq).is_some()
    }
}

impl<'a> TuplePattern<'a> {
    pub fn items(self) -> impl DoubleEndedIterator<Item = Pattern<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> VariantPattern<'a> {
    /// The dotted names; the last is the variant's.
    pub fn path(self) -> impl DoubleEndedIterator<Item = Name<'a>> + Clone {
        names(self.0)
    }

    pub fn has_parentheses(self) -> bool {
        self.0.token(Kind::LParen).is_some()
    }

    pub fn fields(self) -> impl DoubleEndedIterator<Item = Pattern<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> ListPattern<'a> {
    /// Without the rest.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Pattern<'a>> + Clone {
        children(self.0)
    }

    pub fn rest(self) -> Option<RestPattern<'a>> {
        last_child(self.0)
    }
}

impl<'a> RestPattern<'a> {
    pub fn name(self) -> Option<Name<'a>> {
        names(self.0).next()
    }
}

impl<'a> OrPattern<'a> {
    pub fn alternatives(self) -> impl DoubleEndedIterator<Item = Pattern<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> ParenPattern<'a> {
    pub fn inner(self) -> Option<Pattern<'a>> {
        child(self.0)
    }
}
