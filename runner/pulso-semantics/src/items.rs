//! Cuts a file's tree into declarations, and hands each syntax error to the one that it is in.

use std::sync::Arc;

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, Node, ast};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use text_size::TextSize;

use crate::imports::module_binding;
use crate::{Db, Decl, DeclKind, DeclaredTest, File, TestAttributes, TestKind, parse};

/// Each name of a global `seja (a, b)` reads the whole declaration, so their cost is quadratic.
const MAX_NAMES_IN_A_GLOBAL: usize = 256;
/// They are searched for each type that the declaration writes.
const MAX_TYPE_PARAMS: usize = 256;
/// A value keeps the number of its variant in 16 bits.
const MAX_VARIANTS: usize = u16::MAX as usize;

#[derive(Default, salsa::SalsaValue)]
pub(crate) struct Items<'db> {
    /// In source order, each before those inside it.
    declarations: Vec<Decl<'db>>,
    pub(crate) tests: Vec<DeclaredTest<'db>>,
    /// Syntax errors between declarations. They block no case.
    pub(crate) stray_errors: Vec<Diagnostic>,
    /// What a file's names can mean: its declarations outside groups, and its imports.
    pub(crate) named: Vec<Decl<'db>>,
    hooks: Vec<Decl<'db>>,
    members: FxHashMap<Decl<'db>, Vec<Decl<'db>>>,
}

#[salsa::tracked(no_eq)]
pub(crate) fn items(db: &dyn Db, file: File) -> Items<'_> {
    let parse = parse(db, file);
    let mut collector = Collector {
        db,
        file,
        unclaimed: parse.errors.iter().map(Some).collect(),
        errors: &parse.errors,
        taken_names: FxHashSet::default(),
        items: Items::default(),
    };
    let top = Container::default();
    parse.items().for_each(|item| collector.item(item, &top));
    let stray_errors = collector.unclaimed.into_iter().flatten().cloned().collect();
    Items { stray_errors, ..collector.items }
}

/// The declarations written in `file`, in source order, each before those inside it.
pub fn declarations(db: &dyn Db, file: File) -> &[Decl<'_>] {
    &items(db, file).declarations
}

/// The methods of a record or an enum, or the bindings and hooks of a group, in source order.
#[salsa::tracked(returns(deref))]
pub fn members<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Decl<'db>> {
    items(db, decl.file(db)).members.get(&decl).cloned().unwrap_or_default()
}

/// The `antes` and `depois` outside any group.
#[salsa::tracked(returns(deref))]
pub(crate) fn file_hooks(db: &dyn Db, file: File) -> Vec<Decl<'_>> {
    items(db, file).hooks.clone()
}

pub(crate) fn bound_names(pattern: ast::Pattern<'_>) -> impl Iterator<Item = ast::Name<'_>> {
    pattern.node().descendants().filter_map(ast::NamePattern::cast).filter_map(|it| it.name())
}

struct Collector<'db> {
    db: &'db dyn Db,
    file: File,
    errors: &'db [Diagnostic],
    /// `errors`, less those that a declaration has taken.
    unclaimed: Vec<Option<&'db Diagnostic>>,
    taken_names: FxHashSet<(Option<Decl<'db>>, SmolStr)>,
    items: Items<'db>,
}

/// The group, type or import whose contents are being collected, or by default the file.
#[derive(Clone, Default)]
struct Container<'db> {
    decl: Option<Decl<'db>>,
    start: TextSize,
    group: Option<u32>,
    attributes: Arc<TestAttributes>,
}

/// A declaration before it becomes a [`Decl`]. Its errors still count from the start of the file.
struct Draft<'db> {
    kind: DeclKind,
    name: SmolStr,
    syntax: Node<'db>,
    is_exported: bool,
    type_params: Box<[SmolStr]>,
    errors: Vec<Diagnostic>,
}

impl<'db> Collector<'db> {
    fn item(&mut self, item: ast::Item<'db>, container: &Container<'db>) {
        match item {
            ast::Item::Import(import) => self.import(import, container),
            ast::Item::Function(function) => self.function(function, container),
            ast::Item::Record(it) => {
                let draft = self.named(DeclKind::Record, item, it.name(), it.type_params());
                self.type_with_methods(draft, it.name(), it.methods(), container);
            }
            ast::Item::Enum(it) => {
                let mut draft = self.named(DeclKind::Enum, item, it.name(), it.type_params());
                draft.errors.extend(it.variants().nth(MAX_VARIANTS).map(|excess| {
                    let message = say::too_many_variants(MAX_VARIANTS);
                    Diagnostic::error(&code::TOO_COMPLEX, excess.range(), message)
                }));
                self.type_with_methods(draft, it.name(), it.methods(), container);
            }
            ast::Item::Alias(it) => {
                let draft = self.named(DeclKind::Alias, item, it.name(), it.type_params());
                self.type_with_methods(draft, it.name(), [].into_iter(), container);
            }
            ast::Item::Let(global) => self.global(global, container),
            ast::Item::Hook(hook) => {
                let kind = if hook.is_before() { DeclKind::Before } else { DeclKind::After };
                let mut draft = self.named(kind, item, None, []);
                self.claim_errors(&mut draft);
                let decl = self.declare(draft, container);
                match container.decl {
                    Some(group) => self.items.members.entry(group).or_default().push(decl),
                    None => self.items.hooks.push(decl),
                }
            }
            ast::Item::Test(test) => {
                let is_table = test.header().is_some_and(|it| it.clauses().next().is_some());
                let kinds = match test.kind() {
                    ast::TestKind::Test if is_table => (DeclKind::Test, TestKind::Table),
                    ast::TestKind::Test => (DeclKind::Test, TestKind::Test),
                    ast::TestKind::Property => (DeclKind::Property, TestKind::Property),
                    ast::TestKind::Benchmark => (DeclKind::Benchmark, TestKind::Benchmark),
                };
                self.test_or_group(item, test.name(), kinds, container);
            }
            ast::Item::Group(group) => {
                let kinds = (DeclKind::Group, TestKind::Group);
                let inner = self.test_or_group(item, group.name(), kinds, container);
                for item in group.items() {
                    use ast::Item::{Group, Hook, Let, Test};
                    match item {
                        Let(_) | Hook(_) | Test(_) | Group(_) => self.item(item, &inner),
                        // Declared where it belongs, its uses are blocked and not errors of their own.
                        _ => self.item(item, &Container::default()),
                    }
                }
            }
        }
    }

    fn import(&mut self, import: ast::Import<'db>, container: &Container<'db>) {
        let mut draft = self.named(DeclKind::Import, ast::Item::Import(import), None, []);
        self.claim_errors(&mut draft);
        if let Some((name, range)) = module_binding(import) {
            draft.name = name;
            self.take_name(&mut draft, range, None);
        }
        let decl = self.declare(draft, container);
        self.items.named.push(decl);
        let inner = container.inside(decl, import.node());
        for imported in import.names() {
            let Some(name) = imported.alias().or(imported.name()) else { continue };
            let mut draft =
                Draft::new(DeclKind::ImportedName, name_of(Some(name)), imported.node());
            self.take_name(&mut draft, name.range(), None);
            let decl = self.declare(draft, &inner);
            self.items.named.push(decl);
        }
    }

    fn function(&mut self, function: ast::Function<'db>, container: &Container<'db>) {
        let draft = self.function_draft(function);
        self.declare_named(draft, function.name(), container);
    }

    fn function_draft(&mut self, function: ast::Function<'db>) -> Draft<'db> {
        let item = ast::Item::Function(function);
        let mut draft =
            self.named(DeclKind::Function, item, function.name(), function.type_params());
        self.claim_errors(&mut draft);
        draft
    }

    fn type_with_methods(
        &mut self,
        mut draft: Draft<'db>,
        name: Option<ast::Name<'db>>,
        methods: impl Iterator<Item = ast::Function<'db>>,
        container: &Container<'db>,
    ) {
        // The methods take their errors first, so that a broken one does not block the type.
        let methods: Vec<_> = methods.map(|it| (self.function_draft(it), it.name())).collect();
        self.claim_errors(&mut draft);
        let syntax = draft.syntax;
        let inner = container.inside(self.declare_named(draft, name, container), syntax);
        for (method, name) in methods {
            self.declare_named(method, name, &inner);
        }
    }

    fn global(&mut self, global: ast::Let<'db>, container: &Container<'db>) {
        let kind = DeclKind::Global { is_mutable: global.is_mutable() };
        let mut whole = self.named(kind, ast::Item::Let(global), None, []);
        self.claim_errors(&mut whole);
        let pattern = global.pattern();
        if let Some(ast::Pattern::Name(pattern)) = pattern {
            whole.name = name_of(pattern.name());
            self.declare_named(whole, pattern.name(), container);
            return;
        }
        let names = || pattern.into_iter().flat_map(bound_names);
        if let Some(excess) = names().nth(MAX_NAMES_IN_A_GLOBAL) {
            let message = say::too_many_names_at_once(MAX_NAMES_IN_A_GLOBAL);
            whole.errors.push(Diagnostic::error(&code::TOO_COMPLEX, excess.range(), message));
        }
        let parts: Vec<_> = (names().take(MAX_NAMES_IN_A_GLOBAL))
            .map(|name| {
                let part = Draft::new(kind, name_of(Some(name)), global.node());
                (
                    Draft { is_exported: whole.is_exported, errors: whole.errors.clone(), ..part },
                    name,
                )
            })
            .collect();
        whole.name = pattern.map(|pattern| pattern.node().text()).unwrap_or_default().into();
        whole.is_exported = false;
        self.declare_named(whole, None, container);
        for (part, name) in parts {
            self.declare_named(part, Some(name), container);
        }
    }

    /// Returns the container of what is inside it.
    fn test_or_group(
        &mut self,
        item: ast::Item<'db>,
        name: Option<ast::TextExpr<'db>>,
        (decl_kind, kind): (DeclKind, TestKind),
        container: &Container<'db>,
    ) -> Container<'db> {
        let mut draft = Draft::new(decl_kind, name.map(test_name).unwrap_or_default(), item.node());
        // A half-typed line in a group must not block the tests around it.
        if kind != TestKind::Group {
            self.claim_errors(&mut draft);
        }
        let mut attributes = container.attributes.clone();
        for attribute in item.attributes() {
            let applied = Arc::make_mut(&mut attributes).apply(attribute, kind);
            if let Err(error) = applied
                && self.errors_in(attribute.node()).is_empty()
            {
                draft.errors.push(*error);
            }
        }
        let decl = self.declare(draft, container);
        let mut inner = Container { attributes, ..container.inside(decl, item.node()) };
        if let (Some(name), Some(keyword)) = (name, item.keyword()) {
            inner.group = Some(self.items.tests.len() as u32);
            self.items.tests.push(DeclaredTest {
                decl,
                kind,
                group: container.group,
                range: item.range(),
                keyword: keyword.range().start(),
                name_range: name.range(),
                attributes: inner.attributes.clone(),
            });
        }
        inner
    }

    /// The draft of anything but a test or a group.
    fn named(
        &self,
        kind: DeclKind,
        item: ast::Item<'db>,
        name: Option<ast::Name<'db>>,
        type_params: impl IntoIterator<Item = ast::Name<'db>>,
    ) -> Draft<'db> {
        let misplaced = item.attributes().next().filter(|_| !self.file.is_library(self.db));
        let errors = misplaced.map(|attribute| {
            Diagnostic::error(
                &code::INVALID_ATTRIBUTE,
                attribute.range(),
                say::misplaced_attribute(),
            )
        });
        let mut written = type_params.into_iter();
        let type_params = written.by_ref().take(MAX_TYPE_PARAMS).map(Some).map(name_of).collect();
        let excess = written.next().map(|name| {
            let message = say::too_many_names_at_once(MAX_TYPE_PARAMS);
            Diagnostic::error(&code::TOO_COMPLEX, name.range(), message)
        });
        Draft {
            is_exported: item.is_exported(),
            type_params,
            errors: errors.into_iter().chain(excess).collect(),
            ..Draft::new(kind, name_of(name), item.node())
        }
    }

    fn declare_named(
        &mut self,
        mut draft: Draft<'db>,
        name: Option<ast::Name<'db>>,
        container: &Container<'db>,
    ) -> Decl<'db> {
        // A group's bindings shadow one another, like locals.
        let may_shadow = container.decl.is_some() && draft.kind != DeclKind::Function;
        if let Some(name) = name.filter(|_| !may_shadow) {
            self.take_name(&mut draft, name.range(), container.decl);
        }
        let decl = self.declare(draft, container);
        match container.decl {
            Some(parent) => self.items.members.entry(parent).or_default().push(decl),
            None => self.items.named.push(decl),
        }
        decl
    }

    /// The later of two namesakes has the error and is what the name means, so its users are
    /// blocked instead of running one of the two at random.
    fn take_name(
        &mut self,
        draft: &mut Draft<'db>,
        range: text_size::TextRange,
        owner: Option<Decl<'db>>,
    ) {
        if draft.name.is_empty() || self.taken_names.insert((owner, draft.name.clone())) {
            return;
        }
        let hint = match draft.kind {
            DeclKind::Import | DeclKind::ImportedName => say::rename_the_import(),
            _ => say::rename_one(),
        };
        let message = say::declared_twice(&draft.name);
        draft.errors.push(Diagnostic::error(&code::DUPLICATE_NAME, range, message).with_hint(hint));
    }

    fn errors_in(&self, syntax: Node<'_>) -> std::ops::Range<usize> {
        let range = syntax.range();
        self.errors.partition_point(|error| error.range.start() < range.start())
            ..self.errors.partition_point(|error| error.range.start() <= range.end())
    }

    fn claim_errors(&mut self, draft: &mut Draft<'db>) {
        let inside = self.errors_in(draft.syntax);
        draft.errors.extend(self.unclaimed[inside].iter_mut().filter_map(Option::take).cloned());
    }

    fn declare(&mut self, draft: Draft<'db>, container: &Container<'db>) -> Decl<'db> {
        let start = draft.syntax.range().start();
        let decl = Decl::new(
            self.db,
            self.file,
            container.decl,
            draft.kind,
            draft.name,
            draft.syntax.green().to_owned(),
            start - container.start,
            draft.is_exported,
            draft.type_params,
            draft.errors.into_iter().map(|error| error.made_relative(start)).collect(),
            None,
        );
        self.items.declarations.push(decl);
        decl
    }
}

impl<'db> Container<'db> {
    fn inside(&self, decl: Decl<'db>, syntax: Node<'_>) -> Self {
        Self { decl: Some(decl), start: syntax.range().start(), ..self.clone() }
    }
}

impl<'db> Draft<'db> {
    fn new(kind: DeclKind, name: SmolStr, syntax: Node<'db>) -> Self {
        Self { kind, name, syntax, is_exported: false, type_params: [].into(), errors: Vec::new() }
    }
}

/// Empty for `_`, which names nothing.
pub(crate) fn name_of(name: Option<ast::Name<'_>>) -> SmolStr {
    name.filter(|name| !name.is_underscore()).map(|name| name.text().into()).unwrap_or_default()
}

fn test_name(name: ast::TextExpr<'_>) -> SmolStr {
    let written = name.constant().unwrap_or_else(|| {
        let pieces = name.pieces().into_iter().map(|piece| match piece {
            pulso_syntax::TextPiece::Literal(text) => text,
            pulso_syntax::TextPiece::Expr(expr) => format!("${{{}}}", expr.node().text()).into(),
        });
        pieces.collect::<String>().into()
    });
    pulso_syntax::normalize(&written).into()
}
