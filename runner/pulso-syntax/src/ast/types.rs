//! Written types.

use super::*;

nodes! {
    /// `Name`, `module.Name`, `Name<A, B>`
    NamedType
    OptionalType
    /// Two or more items. With none it is `()`, which means `Vazio`.
    TupleType
    /// `funcao(A, B) -> R`
    FunctionType
    ParenType
    ErrorType
}

choice! {
    Type {
        Named(NamedType),
        Optional(OptionalType),
        Tuple(TupleType),
        Function(FunctionType),
        Paren(ParenType),
        Error(ErrorType),
    }
}

impl<'a> NamedType<'a> {
    pub fn module(self) -> Option<Name<'a>> {
        self.0.token(Kind::Dot).and(names(self.0).next())
    }

    pub fn name(self) -> Option<Name<'a>> {
        names(self.0).nth(usize::from(self.0.token(Kind::Dot).is_some()))
    }

    pub fn args(self) -> impl DoubleEndedIterator<Item = Type<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> OptionalType<'a> {
    pub fn inner(self) -> Option<Type<'a>> {
        child(self.0)
    }
}

impl<'a> ParenType<'a> {
    pub fn inner(self) -> Option<Type<'a>> {
        child(self.0)
    }
}

impl<'a> TupleType<'a> {
    pub fn items(self) -> impl DoubleEndedIterator<Item = Type<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> FunctionType<'a> {
    pub fn params(self) -> impl Iterator<Item = Type<'a>> + Clone {
        children_before(self.0, Kind::Arrow)
    }

    pub fn return_type(self) -> Option<Type<'a>> {
        child_after(self.0, Kind::Arrow)
    }
}
