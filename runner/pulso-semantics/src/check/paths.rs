//! What a name means, and what can be done with a meaning that is not a value.

use prova_messages::{Diagnostic, Message, checker as say, codes::checker as code};
use pulso_syntax::ast;
use text_size::TextRange;

use super::declaration::is_annotated;
use super::{Checker, Expect, global_type};
use crate::body::{ExprId, ExprKind};
use crate::{Decl, DeclKind, File, Target, Ty, signature};

/// What a name, or a name after a dot, stands for.
pub(super) enum Meaning<'db> {
    Value(ExprId),
    Function(Decl<'db>),
    Method {
        receiver: ExprId,
        decl: Decl<'db>,
    },
    /// With unknowns for its type arguments.
    Type(Ty<'db>),
    Variant {
        ty: Ty<'db>,
        index: u32,
    },
    Module(File),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// Just before `(`.
    Callee,
    Other,
}

impl<'db> Checker<'db> {
    /// Like `infer`, but leaves a `?.` chain open for the links that follow.
    pub(super) fn link(&mut self, expr: ast::Expr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        match expr {
            ast::Expr::Call(call) => self.call(call, expect),
            ast::Expr::Index(index) => self.index(index),
            ast::Expr::Unwrap(unwrap) => self.unwrap(unwrap),
            ast::Expr::This(_) => self.this(expr.range()),
            ast::Expr::Name(_) | ast::Expr::Field(_) => {
                let meaning = self.meaning(Some(expr), Position::Other);
                match self.forwarded_count(&meaning, expect) {
                    Some(count) => self.forwarding_closure(meaning, count, expr.range()),
                    None => self.value_of(meaning, expr.range()),
                }
            }
            _ => self.infer(expr, expect),
        }
    }

    pub(super) fn meaning(
        &mut self,
        expr: Option<ast::Expr<'db>>,
        position: Position,
    ) -> Meaning<'db> {
        match expr {
            Some(ast::Expr::Name(name)) if let Some(name) = name.name() => {
                self.name(name, position)
            }
            Some(ast::Expr::Field(field)) => self.member(field, position),
            Some(ast::Expr::Name(_)) | None => Meaning::Value(self.broken(TextRange::default())),
            Some(expr) => Meaning::Value(self.link(expr, Expect::Anything)),
        }
    }

    fn name(&mut self, name: ast::Name<'db>, position: Position) -> Meaning<'db> {
        let (db, text, range) = (self.db, name.text(), name.range());
        // A call skips a variable that is no function, if that leaves something to call.
        let is_dry_run = self.needed_globals.is_some();
        for skips in [position == Position::Callee, false] {
            let suits = |ty: &Ty<'db>| {
                match self.types.shallow(ty) {
                    Ty::Function(_) => true,
                    // A dry run knows fewer types, and must list every global that could be meant.
                    Ty::Unknown(_) | Ty::Error => !is_dry_run,
                    _ => false,
                }
            };
            let local =
                self.locals.named(&text).find(|&id| !skips || suits(&self.locals.get(id).ty));
            if let Some(local) = local {
                return Meaning::Value(self.use_local(local, range));
            }
            // A dry run asks for no inferred type, so any namesake could be the one.
            if let Some(needed) = self.needed_globals.as_mut().filter(|_| skips) {
                let namesakes = self.names.group_bindings.named(&text);
                needed.extend(namesakes.filter(|&it| !is_annotated(db, it)));
            }
            let binding = self
                .names
                .group_bindings
                .named(&text)
                .find(|&it| !skips || (!is_dry_run && suits(global_type(db, it))));
            if let Some(binding) = binding {
                return Meaning::Value(self.use_global(binding, range));
            }
            if let Some(target) = self.names.resolve(name) {
                return self.target(target, name);
            }
        }
        let error = self.unknown_name(name, position);
        Meaning::Value(self.fail(error))
    }

    /// The meaning of `name`, whose reference is already noted.
    pub(super) fn target(&mut self, target: Target<'db>, name: ast::Name<'db>) -> Meaning<'db> {
        let db = self.db;
        match target {
            Target::Module(file) => Meaning::Module(file),
            Target::Decl(decl) if decl.kind(db) == DeclKind::Function => Meaning::Function(decl),
            Target::Decl(decl) if decl.has_body(db) => {
                Meaning::Value(self.global_value(decl, name.range()))
            }
            _ => match self.names.generic_type(target, name) {
                Some((generic, arity)) => {
                    Meaning::Type(generic.substitute(&self.types.fresh_for_each(arity)))
                }
                None => Meaning::Value(self.broken(name.range())),
            },
        }
    }

    pub(super) fn use_global(&mut self, global: Decl<'db>, range: TextRange) -> ExprId {
        self.names.refer(range, Target::Decl(global));
        self.global_value(global, range)
    }

    fn global_value(&mut self, global: Decl<'db>, range: TextRange) -> ExprId {
        let ty = match &mut self.needed_globals {
            Some(needed) if !is_annotated(self.db, global) => {
                needed.push(global);
                Ty::Error
            }
            _ => global_type(self.db, global).clone(),
        };
        self.push(ExprKind::Global(global), ty, range)
    }

    fn this(&mut self, range: TextRange) -> ExprId {
        let receiver = self.locals.named("isto").next();
        match receiver {
            Some(receiver) => self.use_local(receiver, range),
            None => self.fail_with(&code::MISPLACED_KEYWORD, range, say::this_outside_method()),
        }
    }

    pub(super) fn value_of(&mut self, meaning: Meaning<'db>, range: TextRange) -> ExprId {
        let db = self.db;
        let (message, hint): (Message, Message) = match meaning {
            Meaning::Value(id) => return id,
            Meaning::Type(Ty::Error) => return self.broken(range),
            Meaning::Function(decl) if !self.has_own_rules(decl) => {
                return self.function_value(decl, range);
            }
            Meaning::Function(decl) => (say::only_callable(decl.name(db)), say::wrap_in_closure()),
            Meaning::Method { decl, .. } => {
                let error = Diagnostic::error(
                    &code::NOT_A_VALUE,
                    range,
                    say::method_is_no_value(decl.name(db)),
                );
                let edit = prova_messages::Edit::insert(range.end(), "()");
                let fix = prova_messages::Fix::suggested(say::add("()"), [edit]);
                let is_complete = signature(db, decl).params.iter().all(|it| it.default.is_some());
                return self
                    .fail(error.with_hint(say::call_it()).with_fix(is_complete.then_some(fix)));
            }
            Meaning::Variant { ty, index } => return self.bare_variant(ty, index, range),
            Meaning::Type(ty) => {
                (say::type_is_no_value(self.type_name(&ty)), self.how_to_build(&ty))
            }
            Meaning::Module(file) => {
                let name = file.path(db).file_stem().unwrap_or_default().display();
                (say::module_is_no_value(&name), say::use_a_member(&name))
            }
        };
        self.fail(Diagnostic::error(&code::NOT_A_VALUE, range, message).with_hint(hint))
    }

    /// `Lista` rather than `Lista<_>`.
    pub(super) fn type_name(&self, ty: &Ty<'db>) -> String {
        let shown = self.show(ty);
        let is_named = !matches!(ty, Ty::Tuple(_) | Ty::Function(_) | Ty::Optional(_));
        shown.split('<').next().filter(|_| is_named).unwrap_or(&shown).to_owned()
    }

    pub(super) fn how_to_build(&self, ty: &Ty<'db>) -> Message {
        let name = self.type_name(ty);
        let example = match ty {
            Ty::Record(_) => format!("{name}(…)"),
            Ty::Enum(instance) => {
                let variants = &signature(self.db, instance.decl).variants;
                format!("{name}.{}", variants.first().map_or("…", |variant| &variant.name))
            }
            Ty::Int => return say::how_to_get_an_integer(),
            Ty::Real => "n.real()".to_owned(),
            Ty::Text => "texto(x)".to_owned(),
            Ty::Bool => "verdadeiro".to_owned(),
            Ty::Range => "0..n".to_owned(),
            Ty::List(_) => "[]".to_owned(),
            Ty::Map(_) => "[:]".to_owned(),
            Ty::Set(_) => "conjunto()".to_owned(),
            _ => "(…)".to_owned(),
        };
        say::build_it_like(example)
    }
}
