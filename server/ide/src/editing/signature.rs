//! What the call being typed takes, and which of its parameters the cursor is at.

use std::ops::Range;

use pulso_semantics::body::{Callee, LocalKind};
use pulso_semantics::{File, Ty, parse, signature};
use pulso_syntax::{AstNode, Kind, Node, ast};
use smol_str::SmolStr;
use text_size::TextSize;

use super::description::{Parameters, generic_name};
use super::symbol::Symbol;
use super::syntax::{name_in, slots, token_before};
use super::typed::Typed;
use crate::Analysis;

pub struct SignatureHelp {
    pub label: String,
    /// In bytes of `label`.
    pub parameters: Vec<Range<usize>>,
    pub active: Option<usize>,
    pub documentation: Option<String>,
}

pub fn signature_help(analysis: &Analysis, file: File, offset: TextSize) -> Option<SignatureHelp> {
    let db = analysis.db();
    let root = parse(db, file).root();
    // A call that is still open ends at its last token, short of the cursor.
    let previous = token_before(root, offset)?;
    let path = Vec::from_iter(root.path_covering(previous.range()));
    let is_open_here =
        |node: &Node<'_>, closer| node.token(closer).is_none_or(|it| it.range().start() >= offset);
    let outward = path
        .iter()
        .rev()
        .take_while(|it| it.kind() != Kind::Block || !is_open_here(it, Kind::RBrace));
    let mut calls = outward
        .filter(|it| is_open_here(it, Kind::RParen))
        .filter_map(|it| ast::CallExpr::cast(*it));
    let call = calls.find(|call| call.args_range().start() < offset)?;
    let typed = Typed::at(db, file, call.range().start())?;
    let callable = Callable::new(&typed, call)?;
    let Parameters { text, ranges } = callable.label(&typed)?;
    Some(SignatureHelp {
        label: text,
        parameters: ranges,
        active: callable.parameter_at(call, offset),
        documentation: callable.symbol.and_then(|symbol| symbol.documentation(db)),
    })
}

pub(crate) struct Callable<'db> {
    /// `None` for a value of a function type.
    symbol: Option<Symbol<'db>>,
    pub(crate) params: Vec<Parameter<'db>>,
    result: Option<Ty<'db>>,
}

pub(crate) struct Parameter<'db> {
    /// Empty for one that a call cannot name.
    pub(crate) name: SmolStr,
    /// As declared, so with the callee's type parameters.
    pub(crate) ty: Ty<'db>,
}

impl<'db> Callable<'db> {
    pub(crate) fn new(typed: &Typed<'db>, call: ast::CallExpr<'_>) -> Option<Self> {
        let (db, callee) = (typed.db, call.callee()?);
        let declared = |symbol, owner, variant| {
            let params = signature(db, owner).fields(variant).iter();
            let params = params.map(|it| Parameter { name: it.name.clone(), ty: it.ty.clone() });
            Some(Self { symbol: Some(symbol), params: params.collect(), result: None })
        };
        let named = typed.named_by(callee);
        match named {
            Some(symbol @ Symbol::Variant { owner, index }) => {
                return declared(symbol, owner, Some(index));
            }
            Some(symbol @ Symbol::Decl(decl)) if decl.is_type(db) => {
                let Ty::Record(record) = symbol.ty(db)? else { return None };
                return declared(Symbol::Decl(record.decl), record.decl, None);
            }
            Some(symbol @ Symbol::Decl(decl))
                if decl.kind(db) == pulso_semantics::DeclKind::Function =>
            {
                return declared(symbol, decl, None);
            }
            _ => {}
        }
        let (types, result) = typed.type_of(callee)?.as_function()?;
        let symbol =
            named.filter(|it| it.as_local(db).is_some_and(|it| it.kind == LocalKind::Function));
        let written = symbol.and_then(|it| it.syntax(db)).into_iter().flat_map(slots);
        let mut names = written.map(|slot| name_in(slot).map(|it| SmolStr::from(it.text())));
        let params = types.iter().map(|ty| Parameter {
            name: names.next().flatten().unwrap_or_default(),
            ty: ty.clone(),
        });
        Some(Self { symbol, params: params.collect(), result: Some(result.clone()) })
    }

    fn label(&self, typed: &Typed<'db>) -> Option<Parameters> {
        let Some(symbol) = self.symbol else {
            let result =
                self.result.as_ref().filter(|it| **it != Ty::Unit).map(|it| typed.show(it));
            return Some(Parameters::new(
                "funcao".to_owned(),
                self.params.iter().map(|it| typed.show(&it.ty)),
                result,
            ));
        };
        let node = symbol.syntax(typed.db)?;
        Some(Parameters::written(generic_name(&symbol.name(typed.db), node), node))
    }

    /// The parameter that the argument at `offset` goes to, or the first that is left.
    pub(crate) fn parameter_at(&self, call: ast::CallExpr<'_>, offset: TextSize) -> Option<usize> {
        let commas = || {
            call.node().tokens().filter(|it| it.kind() == Kind::Comma).map(|it| it.range().start())
        };
        let start = commas().take_while(|&comma| comma < offset).last().unwrap_or_default();
        let end = commas().find(|&comma| comma >= offset).unwrap_or(call.range().end());
        let here = call.args().find(|arg| (start..=end).contains(&arg.range().start()));
        if let Some(name) = here.and_then(ast::Arg::name) {
            return self.params.iter().position(|param| *param.name == *name.text());
        }
        self.unfilled(call, offset).next()
    }

    /// The parameters that the positional arguments before `offset`, and the named ones elsewhere,
    /// leave without a value.
    pub(crate) fn unfilled(
        &self,
        call: ast::CallExpr<'_>,
        offset: TextSize,
    ) -> impl Iterator<Item = usize> {
        let commas = call
            .node()
            .tokens()
            .filter(|it| it.kind() == Kind::Comma && it.range().start() < offset);
        let positional =
            call.args().take(commas.count()).filter(|arg| arg.name().is_none()).count();
        let named = call
            .args()
            .filter_map(ast::Arg::name)
            .filter(|it| !it.range().contains_inclusive(offset));
        let named: Vec<SmolStr> = named.map(|it| it.text().into()).collect();
        (positional..self.params.len())
            .filter(move |&index| !named.contains(&self.params[index].name))
    }

    /// The type of a parameter in this call.
    pub(crate) fn expected(
        &self,
        typed: &Typed<'db>,
        call: ast::CallExpr<'_>,
        index: usize,
    ) -> Ty<'db> {
        let declared = &self.params[index].ty;
        // The argument being typed is an error, which may have spoiled the `T` of `assert_eq(x, …)`.
        let twins = call
            .args()
            .zip(&self.params[..index])
            .filter(|(arg, param)| arg.name().is_none() && param.ty == *declared);
        if let Some(ty) = twins.into_iter().find_map(|(arg, _)| typed.type_of(arg.value()?))
            && matches!(declared, Ty::Param(_))
        {
            return ty.clone();
        }
        match typed.call(call).map(|(call, result)| (&call.callee, result)) {
            Some((Callee::Function(instance), _)) => declared.substitute(&instance.type_args),
            Some((Callee::Record | Callee::Variant(_), result)) => {
                declared.substitute(result.parts())
            }
            _ => declared.clone(),
        }
    }
}
