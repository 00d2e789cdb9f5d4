//! Whether calling a function does nothing but compute its result.
//!
//! In doubt the answer is no. A function that can call `falhar` counts as having an effect, since it
//! may be called just to validate.

use pulso_semantics::body::{Call, Callee, Expr, ExprId, ExprKind, LocalId};
use pulso_semantics::{BuiltinType, Db, Decl, Ty, body, has_errors, signature};

/// How many of the project's functions are read before giving up.
const MAX_FUNCTIONS: usize = 32;

const PURE_FUNCTIONS: &[&str] =
    &["texto", "repr", "copiar", "min", "max", "conjunto", "mapa", "caractere", "preencher"];

/// `exprs` is the body that holds `call`.
pub(crate) fn is_pure_call<'db>(db: &'db dyn Db, exprs: &[Expr<'db>], call: &Call<'db>) -> bool {
    let mut search = Search { db, functions: Vec::new() };
    let mut is_pure =
        search.call(exprs, call) && call.args.iter().all(|arg| search.argument(exprs, arg.value));
    let mut next = 0;
    while is_pure && let Some(&function) = search.functions.get(next) {
        is_pure = next < MAX_FUNCTIONS && search.function(function);
        next += 1;
    }
    is_pure
}

struct Search<'db> {
    db: &'db dyn Db,
    /// The project's functions that must be pure too.
    functions: Vec<Decl<'db>>,
}

impl<'db> Search<'db> {
    fn function(&mut self, function: Decl<'db>) -> bool {
        let exprs = &body(self.db, function).exprs;
        !has_errors(self.db, function) && exprs.iter().all(|expr| self.expr(exprs, expr, &[]))
    }

    /// A closure may be called, so what it does is done by the call.
    fn argument(&mut self, exprs: &[Expr<'db>], id: ExprId) -> bool {
        let ExprKind::Closure(closure) = &exprs[id.index()].kind else { return true };
        let mut waiting = vec![closure.body];
        while let Some(expr) = waiting.pop().map(|id| &exprs[id.index()]) {
            if !self.expr(exprs, expr, &closure.captures) {
                return false;
            }
            expr.kind.for_each_child(|child| waiting.push(child));
        }
        true
    }

    /// Leaves out the expressions inside it. The `shared` locals outlive the code being judged.
    fn expr(&mut self, exprs: &[Expr<'db>], expr: &Expr<'db>, shared: &[LocalId]) -> bool {
        match &expr.kind {
            ExprKind::Call(call) => self.call(exprs, call),
            ExprKind::Assign { target, .. } => {
                matches!(exprs[target.index()].kind, ExprKind::Local(it) if !shared.contains(&it))
            }
            ExprKind::Mock { .. } => false,
            _ => true,
        }
    }

    fn call(&mut self, exprs: &[Expr<'db>], call: &Call<'db>) -> bool {
        let callee = match &call.callee {
            Callee::Record | Callee::Variant(_) => return true,
            Callee::Value(_) => return false,
            Callee::Function(callee) => callee.decl,
        };
        if !callee.file(self.db).is_library(self.db) {
            if self.functions.len() <= MAX_FUNCTIONS && !self.functions.contains(&callee) {
                self.functions.push(callee);
            }
            return true;
        }
        // A closure written here is judged by its own code.
        let is_unknown_function = |arg: &Expr<'db>| {
            matches!(arg.ty, Ty::Function(_)) && !matches!(arg.kind, ExprKind::Closure(_))
        };
        is_pure_in_library(self.db, callee)
            && !call.args.iter().any(|arg| is_unknown_function(&exprs[arg.value.index()]))
    }
}

fn is_pure_in_library<'db>(db: &'db dyn Db, function: Decl<'db>) -> bool {
    let name = function.name(db);
    let Some(owner) = function.owner(db) else {
        return PURE_FUNCTIONS.contains(&&*function.qualified_name(db));
    };
    let changes_receiver = signature(db, function).result == Ty::Unit
        || name.starts_with("remover")
        || name == "adicionar";
    BuiltinType::declared_by(db, owner).is_some() && !changes_receiver
}
