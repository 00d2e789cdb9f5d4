//! A declaration: the unit of checking, compiling, blocking and rerunning.

use prova_messages::Diagnostic;
use pulso_syntax::{AstNode, Node, ast};
use rowan::GreenNode;
use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use crate::items::bound_names;
use crate::{Db, File, Signature};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeclKind {
    /// An `importe`. Its name is the module's, or empty when it has [`Self::ImportedName`]s.
    Import,
    ImportedName,
    /// A method if its parent is a record or an enum.
    Function,
    Record,
    Enum,
    Alias,
    /// A group's binding if it has a parent. Its body is its initialiser. `seja (a, b) = …` is three
    /// globals: the tuple, whose name is the pattern's text, and one for each name.
    Global {
        is_mutable: bool,
    },
    Group,
    Before,
    After,
    /// Its body takes one argument for each `para` clause.
    Test,
    Property,
    Benchmark,
    /// The default value of its parent's parameter or field: a function without parameters that
    /// has its parent's type parameters.
    Default,
    /// One `para` clause of a table: a function without parameters that returns a `Lista`.
    Rows,
    /// A table's interpolated name: a function from the test's arguments to a `Texto`.
    RowName,
    /// An expression typed in the debugger, as a function of a frame's variables.
    Snippet,
}

/// Its identity is its file, parent, kind and name, so it survives edits and moves. To keep one
/// between revisions, keep its [`Decl::key`].
#[salsa::tracked(debug)]
pub struct Decl<'db> {
    #[returns(copy)]
    pub file: File,
    #[returns(copy)]
    pub parent: Option<Decl<'db>>,
    #[returns(copy)]
    pub kind: DeclKind,
    /// In NFC. Empty while it is not typed yet, and for what has none.
    pub name: SmolStr,

    #[tracked]
    pub(crate) green: GreenNode,
    #[tracked]
    #[returns(copy)]
    pub(crate) offset_in_parent: TextSize,
    #[tracked]
    #[returns(copy)]
    pub is_exported: bool,
    /// Only its own: a method's leave out those of its type.
    #[tracked]
    #[returns(deref)]
    pub(crate) type_params: Box<[SmolStr]>,
    /// Found without resolving a name: syntax, attributes, a name declared twice.
    #[tracked]
    #[returns(deref)]
    pub(crate) early_errors: Box<[Diagnostic]>,
    /// For a declaration whose signature is not written in its own text.
    #[tracked]
    pub(crate) given_signature: Option<Box<Signature<'db>>>,
}

impl<'db> Decl<'db> {
    /// Its syntax, with ranges relative to its own start.
    pub fn syntax(self, db: &'db dyn Db) -> Node<'db> {
        Node::new(self.green(db), TextSize::new(0))
    }

    /// Where it starts in its file. A query that asks runs again whenever it moves.
    pub fn offset(self, db: &'db dyn Db) -> TextSize {
        self.ancestors(db).map(|decl| decl.offset_in_parent(db)).sum()
    }

    /// Its whole text in its file, with its documentation and attributes.
    pub fn range(self, db: &'db dyn Db) -> TextRange {
        TextRange::at(self.offset(db), self.green(db).text_len())
    }

    /// Itself, then its parent, and so on.
    pub fn ancestors(self, db: &'db dyn Db) -> impl Iterator<Item = Decl<'db>> {
        std::iter::successors(Some(self), move |decl| decl.parent(db))
    }

    /// Equal for as long as the declaration exists, and never reused for another.
    pub fn key(self) -> salsa::Id {
        salsa::plumbing::AsId::as_id(&self)
    }

    /// The record or enum that this is a method of.
    pub fn owner(self, db: &'db dyn Db) -> Option<Decl<'db>> {
        self.parent(db).filter(|_| self.kind(db) == DeclKind::Function)
    }

    /// `Conta.sacar` for a method, `arquivos.ler` for a function of a library module, and the plain
    /// name for all else.
    pub fn qualified_name(self, db: &'db dyn Db) -> String {
        let owner = self.owner(db).map(|owner| owner.name(db).as_str());
        match owner.or_else(|| crate::library::module_name(db, self.file(db))) {
            Some(qualifier) => format!("{qualifier}.{}", self.name(db)),
            None => self.name(db).to_string(),
        }
    }

    /// Whether [`crate::body`] has anything to say about it, unless it is native.
    pub fn has_body(self, db: &'db dyn Db) -> bool {
        use DeclKind::{Alias, Enum, Group, Import, ImportedName, Record};
        !matches!(self.kind(db), Import | ImportedName | Record | Enum | Alias | Group)
    }

    pub fn is_type(self, db: &'db dyn Db) -> bool {
        matches!(self.kind(db), DeclKind::Record | DeclKind::Enum | DeclKind::Alias)
    }

    /// Whether it has names or types written outside a body, which `header` resolves.
    pub(crate) fn has_header(self, db: &'db dyn Db) -> bool {
        use DeclKind::{Alias, Enum, Function, Global, Import, ImportedName, Property, Record};
        matches!(
            self.kind(db),
            Import | ImportedName | Function | Record | Enum | Alias | Global { .. } | Property
        )
    }

    /// Where its name is written, relative to its start. For a module imported without `como`, the
    /// path.
    pub fn name_range(self, db: &'db dyn Db) -> Option<TextRange> {
        let syntax = self.syntax(db);
        if let Some(imported) = ast::ImportedName::cast(syntax) {
            return imported.alias().or(imported.name()).map(ast::Name::range);
        }
        let name = match ast::Item::cast(syntax)? {
            ast::Item::Import(it) => {
                return it.alias().map(ast::Name::range).or(it.path().map(ast::TextExpr::range));
            }
            ast::Item::Test(it) => return it.name().map(ast::TextExpr::range),
            ast::Item::Group(it) => return it.name().map(ast::TextExpr::range),
            ast::Item::Hook(it) => return it.keyword().map(|keyword| keyword.range()),
            ast::Item::Let(it) => {
                bound_names(it.pattern()?).find(|it| it.text() == **self.name(db))
            }
            ast::Item::Function(it) => it.name(),
            ast::Item::Record(it) => it.name(),
            ast::Item::Enum(it) => it.name(),
            ast::Item::Alias(it) => it.name(),
        };
        name.map(ast::Name::range)
    }

    /// A declaration for a part of this one, such as a default value.
    pub(crate) fn part(
        self,
        db: &'db dyn Db,
        kind: DeclKind,
        name: SmolStr,
        syntax: Node<'_>,
        signature: Option<Signature<'db>>,
    ) -> Decl<'db> {
        Decl::new(
            db,
            self.file(db),
            Some(self),
            kind,
            name,
            syntax.green().to_owned(),
            syntax.range().start(),
            false,
            Box::default(),
            Box::default(),
            signature.map(Box::new),
        )
    }
}
