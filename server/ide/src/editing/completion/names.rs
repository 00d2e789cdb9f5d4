//! The names that are in scope at the cursor, as values or as types.

use pulso_semantics::{BuiltinType, Ty, prelude, scope, signature, visible_group_bindings};
use pulso_syntax::{AstNode, Kind, Node, ast};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::items::{Fit, Nearness};
use super::{Completer, Completion, CompletionKind};
use crate::editing::SymbolKind;
use crate::editing::imports::name_here;
use crate::editing::signature::Callable;
use crate::editing::symbol::Symbol;
use crate::editing::syntax::{bound_names, name_in, slots, type_params};
use crate::editing::typed::{is_known, without_optional};

impl<'a, 'db> Completer<'a, 'db> {
    pub(super) fn values(&mut self) {
        let mut taken = FxHashSet::default();
        for (name, symbol, nearness) in self.locals().into_iter().chain(self.declared_names()) {
            if taken.insert(name.clone()) {
                self.offer_value(&name, symbol, nearness, &[]);
            }
        }
        self.members_of_receiver();
        self.expected_variants();
        self.importable(&taken, false);
    }

    pub(super) fn types(&mut self) {
        let generics = self.path.iter().flat_map(|node| type_params(*node));
        let mut taken: FxHashSet<SmolStr> = generics.map(|name| name.text().into()).collect();
        for name in Vec::from_iter(&taken) {
            let kind = CompletionKind::Symbol(SymbolKind::TypeParameter);
            self.offer(name, Nearness::File, Fit::Unknown, |_| Completion::new(name, kind));
        }
        let builtins =
            BuiltinType::ALL.map(|it| (it.name().into(), Symbol::Builtin(it), Nearness::File));
        for (name, symbol, nearness) in self.declared_names().into_iter().chain(builtins) {
            let kind = symbol.kind(self.db);
            if taken.insert(name.clone()) && (kind.is_type() || kind == SymbolKind::Module) {
                self.offer_type(
                    &name,
                    symbol,
                    if kind.is_type() { nearness } else { Nearness::Prelude },
                );
            }
        }
        self.keywords(&[("funcao", Some(("(", ")")))], Nearness::Prelude);
        self.importable(&taken, true);
    }

    pub(super) fn offer_type(
        &mut self,
        name: &str,
        symbol: Symbol<'db>,
        nearness: Nearness,
    ) -> Option<&mut super::items::Ranked> {
        let is_generic =
            || symbol.syntax(self.db).is_some_and(|it| type_params(it).next().is_some());
        let needs_arguments =
            self.query.matches(name).is_some() && is_generic() && !self.is_followed_by(Kind::Lt);
        let item = self.offer_name(name, symbol, nearness)?;
        item.completion.around_cursor = needs_arguments.then_some(("<", ">"));
        Some(item)
    }

    /// The file's, then the prelude's.
    fn declared_names(&self) -> Vec<(SmolStr, Symbol<'db>, Nearness)> {
        let db = self.db;
        let scopes = [(scope(db, self.file), Nearness::File), (prelude(db), Nearness::Prelude)];
        let all = scopes
            .into_iter()
            .flat_map(|(scope, nearness)| scope.iter().map(move |it| (it, nearness)));
        // The tuple of a `seja (a, b)` is declared under its pattern's text.
        let wanted = all.filter(|((name, _), _)| {
            !name.starts_with(['(', '_']) || pulso_syntax::is_identifier(name)
        });
        wanted
            .map(|((name, decl), nearness)| (name.into(), Symbol::declared(db, decl), nearness))
            .collect()
    }

    /// The nearest first, and then the bindings of the groups around.
    fn locals(&self) -> Vec<(SmolStr, Symbol<'db>, Nearness)> {
        let Some(typed) = &self.typed else { return Vec::new() };
        let checked: FxHashMap<_, _> = typed.locals().collect();
        let names = self
            .path
            .windows(2)
            .rev()
            .flat_map(|pair| bound_for(pair[0], pair[1]).into_iter().rev());
        let locals = names.filter_map(|name| checked.get(&self.unmarked(name.range())).copied());
        let is_in_header = self.path.iter().any(|it| it.kind() == Kind::TestHeader);
        let bindings =
            visible_group_bindings(self.db, typed.decl).into_iter().filter(|_| !is_in_header);
        let named = locals
            .chain(bindings.map(Symbol::Decl))
            .map(|it| (it.name(self.db), it, Nearness::Local));
        named.filter(|(name, ..)| pulso_syntax::is_identifier(name)).collect()
    }

    /// `isto`, and `isto.saldo` for `sal`.
    fn members_of_receiver(&mut self) -> Option<()> {
        let decl = self.typed.as_ref()?.decl;
        let is_in_body = self.path.iter().any(|it| it.kind() == Kind::Block);
        let receiver = signature(self.db, decl.owner(self.db).and(Some(decl))?)
            .receiver
            .as_ref()
            .filter(|_| is_in_body)?;
        self.offer("isto", Nearness::Local, self.fit(receiver), |_| {
            Completion::new("isto", CompletionKind::Keyword)
        });
        let first = self.items.len();
        self.members_of(receiver);
        self.qualify_from(first, "isto");
        Some(())
    }

    /// `Forma.Circulo` for `Ci`, where a `Forma` is expected.
    fn expected_variants(&mut self) -> Option<()> {
        let ty = without_optional(self.expected.as_ref()?).clone();
        let Ty::Enum(instance) = &ty else { return None };
        let (owner, first) = (name_here(self.db, self.file, instance.decl)?, self.items.len());
        for (variant, index) in signature(self.db, instance.decl).variants.iter().zip(0..) {
            let symbol = Symbol::Variant { owner: instance.decl, index };
            self.offer_value(&variant.name, symbol, Nearness::Member, &instance.type_args);
        }
        self.qualify_from(first, &owner);
        Some(())
    }

    fn qualify_from(&mut self, first: usize, qualifier: &str) {
        for item in &mut self.items[first..] {
            item.completion.label = format!("{qualifier}.{}", item.completion.label);
            item.completion.text.clone_from(&item.completion.label);
        }
    }

    /// `saldo: `, where the word is a whole argument or the name of one.
    pub(super) fn named_arguments(&mut self) -> Option<()> {
        let (argument, call) = (self.ancestor(0)?, ast::CallExpr::cast(self.ancestor(1)?)?);
        let typed =
            self.typed.as_ref().filter(|_| argument.range().start() > call.range().start())?;
        let callable = Callable::new(typed, call)?;
        let is_after_named = call
            .args()
            .any(|it| it.name().is_some() && it.range().end() < argument.range().start());
        let (nearness, fit) = if is_after_named {
            (Nearness::Local, Fit::Exact)
        } else {
            (Nearness::Member, Fit::Unknown)
        };
        let unfilled = callable.unfilled(call, self.word.range().start()).map(|index| {
            let ty = callable.expected(typed, call, index);
            (
                &callable.params[index].name,
                (is_known(&ty) && ty != Ty::Unit).then(|| typed.show(&ty)),
            )
        });
        for (name, detail) in Vec::from_iter(unfilled.filter(|(name, _)| !name.is_empty())) {
            let text = if argument.kind() == Kind::NamedArg {
                name.to_string()
            } else {
                format!("{name}: ")
            };
            let kind = CompletionKind::Symbol(SymbolKind::Parameter);
            self.offer(name, nearness, fit, |_| Completion {
                text,
                detail,
                ..Completion::new(&format!("{name}:"), kind)
            });
        }
        Some(())
    }
}

/// The names that `parent` brings into scope for its `child`, in source order.
fn bound_for<'a>(parent: Node<'a>, child: Node<'a>) -> Vec<ast::Name<'a>> {
    let earlier = parent.children().take_while(|it| *it != child);
    let of_patterns = |node: Node<'a>| {
        node.children().filter(|it| ast::Pattern::cast(*it).is_some()).flat_map(bound_names)
    };
    let is_block = child.kind() == Kind::Block;
    match parent.kind() {
        Kind::Block => earlier
            .flat_map(|statement| match statement.kind() {
                Kind::Let => of_patterns(statement).collect(),
                Kind::Function => Vec::from_iter(name_in(statement)),
                _ => Vec::new(),
            })
            .collect(),
        Kind::Function if is_block => {
            name_in(parent).into_iter().chain(slots(parent).filter_map(name_in)).collect()
        }
        Kind::Test if is_block => earlier
            .flat_map(|header| {
                slots(header).filter_map(name_in).chain(header.children().flat_map(of_patterns))
            })
            .collect(),
        Kind::TestHeader if child.kind() == Kind::TextExpr => {
            parent.children().flat_map(of_patterns).collect()
        }
        Kind::ClosureExpr => earlier.flat_map(of_patterns).collect(),
        Kind::ForExpr if is_block => of_patterns(parent).collect(),
        Kind::MatchArm if ast::Pattern::cast(child).is_none() => of_patterns(parent).collect(),
        Kind::IfExpr | Kind::WhileExpr if earlier.clone().count() == 1 => {
            earlier.filter(|it| it.kind() == Kind::LetCondition).flat_map(of_patterns).collect()
        }
        Kind::TryExpr if earlier.clone().count() == 1 => Vec::from_iter(name_in(parent)),
        _ => Vec::new(),
    }
}
