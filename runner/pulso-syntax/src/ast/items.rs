//! Declarations.

use super::*;

nodes! {
    File
    /// `importe "path" [como name]` or `importe { names } de "path"`
    Import
    /// `name [como alias]`
    ImportedName
    /// A function, a method, or a function nested in a block.
    Function
    Record
    Enum
    /// `tipo Name<T> = Type`
    Alias
    /// `seja` or `var`: a global, a group's binding or a local.
    Let
    /// `teste`, `propriedade` or `medida`
    Test
    /// What stands between a test's keyword and its body.
    TestHeader
    /// `para pattern em rows`, in a test's header.
    ForClause
    Group
    /// `antes { … }` or `depois { … }`
    Hook
    /// `@name` or `@name(arguments)`
    Attribute
    TypeParams
    ParamList
    /// `name: Type [= default]`
    Param
    /// `name: Type [= default]`, in a record or a variant.
    Field
    Variant
}

choice! {
    Item {
        Import(Import),
        Function(Function),
        Record(Record),
        Enum(Enum),
        Alias(Alias),
        Let(Let),
        Test(Test),
        Group(Group),
        Hook(Hook),
    }
}

/// What may stand before any declaration's keyword.
macro_rules! declarations {
    ($($name:ident)*) => {$(
        impl<'a> $name<'a> {
            pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> + Clone {
                self.node().children().map_while(Attribute::cast)
            }

            pub fn is_exported(self) -> bool {
                self.node().tokens().next().is_some_and(|it| it.kind() == Kind::ExporteKw)
            }

            /// The first token after the attributes and `exporte`.
            pub fn keyword(self) -> Option<Token<'a>> {
                self.node().tokens().find(|it| it.kind() != Kind::ExporteKw)
            }

            /// The `///` lines, without their slashes and first space.
            pub fn documentation(self) -> Option<String> {
                documentation(self.node())
            }
        }
    )*};
}

declarations!(Item Import Function Record Enum Alias Let Test Group Hook Field Variant);

fn documentation(node: Node<'_>) -> Option<String> {
    let lines: Vec<&str> = (node.elements().filter_map(Element::into_token))
        .take_while(|token| token.kind().is_trivia() || token.kind() == Kind::ExporteKw)
        .filter(|token| token.kind() == Kind::DocComment)
        .map(|token| &token.text()["///".len()..])
        .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end())
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

macro_rules! named {
    ($($name:ident)*) => {$(
        impl<'a> $name<'a> {
            pub fn name(self) -> Option<Name<'a>> {
                names(self.0).next()
            }
        }
    )*};
}

named!(ImportedName Function Record Enum Alias Attribute Param Field Variant);

macro_rules! generic {
    ($($name:ident)*) => {$(
        impl<'a> $name<'a> {
            pub fn type_params(self) -> impl Iterator<Item = Name<'a>> + Clone {
                child::<TypeParams>(self.0).into_iter().flat_map(|list| names(list.0))
            }
        }
    )*};
}

generic!(Function Record Enum Alias);

macro_rules! annotated {
    ($($name:ident)*) => {$(
        impl<'a> $name<'a> {
            pub fn ty(self) -> Option<Type<'a>> {
                child(self.0)
            }
        }
    )*};
}

annotated!(Alias Let Param Field);

impl<'a> File<'a> {
    pub fn items(self) -> impl DoubleEndedIterator<Item = Item<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> Import<'a> {
    pub fn path(self) -> Option<TextExpr<'a>> {
        child(self.0)
    }

    /// The name after `como`, for a whole module.
    pub fn alias(self) -> Option<Name<'a>> {
        name_after(self.0, Kind::ComoKw)
    }

    /// Whether it has a `{ … }` list, and so binds no module name.
    pub fn has_names(self) -> bool {
        self.0.token(Kind::LBrace).is_some() || self.names().next().is_some()
    }

    pub fn names(self) -> impl DoubleEndedIterator<Item = ImportedName<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> ImportedName<'a> {
    pub fn alias(self) -> Option<Name<'a>> {
        name_after(self.0, Kind::ComoKw)
    }
}

impl<'a> Function<'a> {
    pub fn param_list(self) -> Option<ParamList<'a>> {
        child(self.0)
    }

    pub fn params(self) -> impl Iterator<Item = Param<'a>> + Clone {
        self.param_list().into_iter().flat_map(ParamList::params)
    }

    pub fn return_type(self) -> Option<Type<'a>> {
        child(self.0)
    }

    /// Absent under `@nativa`, and after a syntax error.
    pub fn body(self) -> Option<Block<'a>> {
        last_child(self.0)
    }
}

impl<'a> ParamList<'a> {
    pub fn params(self) -> impl DoubleEndedIterator<Item = Param<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> Param<'a> {
    pub fn default(self) -> Option<Expr<'a>> {
        child(self.0)
    }
}

impl<'a> Field<'a> {
    pub fn default(self) -> Option<Expr<'a>> {
        child(self.0)
    }
}

impl<'a> Record<'a> {
    pub fn fields(self) -> impl DoubleEndedIterator<Item = Field<'a>> + Clone {
        children(self.0)
    }

    pub fn methods(self) -> impl DoubleEndedIterator<Item = Function<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> Enum<'a> {
    pub fn variants(self) -> impl DoubleEndedIterator<Item = Variant<'a>> + Clone {
        children(self.0)
    }

    pub fn methods(self) -> impl DoubleEndedIterator<Item = Function<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> Variant<'a> {
    pub fn fields(self) -> impl DoubleEndedIterator<Item = Field<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> Let<'a> {
    pub fn is_mutable(self) -> bool {
        self.keyword().is_some_and(|keyword| keyword.kind() == Kind::VarKw)
    }

    /// A name, `_`, or a tuple of such patterns.
    pub fn pattern(self) -> Option<Pattern<'a>> {
        child(self.0)
    }

    pub fn value(self) -> Option<Expr<'a>> {
        last_child(self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TestKind {
    Test,
    Property,
    Benchmark,
}

impl<'a> Test<'a> {
    pub fn kind(self) -> TestKind {
        match self.keyword().map(Token::kind) {
            Some(Kind::PropriedadeKw) => TestKind::Property,
            Some(Kind::MedidaKw) => TestKind::Benchmark,
            _ => TestKind::Test,
        }
    }

    pub fn header(self) -> Option<TestHeader<'a>> {
        child(self.0)
    }

    pub fn name(self) -> Option<TextExpr<'a>> {
        self.header()?.name()
    }

    pub fn body(self) -> Option<Block<'a>> {
        last_child(self.0)
    }
}

impl<'a> TestHeader<'a> {
    /// The parser reports an interpolation here unless the test is a table.
    pub fn name(self) -> Option<TextExpr<'a>> {
        child(self.0)
    }

    pub fn clauses(self) -> impl DoubleEndedIterator<Item = ForClause<'a>> + Clone {
        children(self.0)
    }

    /// A property's parameters.
    pub fn params(self) -> impl Iterator<Item = Param<'a>> + Clone {
        child(self.0).into_iter().flat_map(ParamList::params)
    }
}

impl<'a> ForClause<'a> {
    pub fn pattern(self) -> Option<Pattern<'a>> {
        child(self.0)
    }

    pub fn rows(self) -> Option<Expr<'a>> {
        child(self.0)
    }
}

impl<'a> Group<'a> {
    pub fn name(self) -> Option<TextExpr<'a>> {
        child(self.0)
    }

    /// Bindings, hooks, tests and groups. Any other declaration here has a syntax error.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Item<'a>> + Clone {
        children(self.0)
    }
}

impl<'a> Hook<'a> {
    /// `antes` rather than `depois`.
    pub fn is_before(self) -> bool {
        self.keyword().is_some_and(|keyword| keyword.kind() == Kind::AntesKw)
    }

    pub fn body(self) -> Option<Block<'a>> {
        last_child(self.0)
    }
}

impl<'a> Attribute<'a> {
    pub fn args(self) -> impl Iterator<Item = Arg<'a>> + Clone {
        children(self.0)
    }
}
