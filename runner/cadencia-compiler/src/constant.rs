//! Finds the value of an expression without running it. What would fail is left to fail at run time.

use pulso_semantics::body::{BinaryOp, Callee, ExprId, ExprKind, UnaryOp};
use pulso_semantics::{Body, Db, Decl, DeclKind, Literal, body};

/// Every operator of a chain asks about its operands, so looking deeper would be quadratic.
const MAX_DEPTH: u32 = 6;

pub(crate) struct Folder<'db> {
    pub db: &'db dyn Db,
    pub body: &'db Body<'db>,
    /// Whether the project's constants are looked into, and not only the library's.
    pub follows_project: bool,
}

impl<'db> Folder<'db> {
    pub fn fold(&self, id: ExprId) -> Option<Literal> {
        self.fold_within(id, MAX_DEPTH)
    }

    fn fold_within(&self, id: ExprId, depth: u32) -> Option<Literal> {
        let fold = |operand: ExprId| self.fold_within(operand, depth.checked_sub(1)?);
        match &self.body[id].kind {
            ExprKind::Literal(literal) => Some(literal.clone()),
            ExprKind::Unary { op, operand } => unary(*op, fold(*operand)?),
            ExprKind::Binary { op, left, right } => match (fold(*right)?, fold(*left)?) {
                (Literal::Int(b), Literal::Int(a)) => integers(*op, a, b).map(Literal::Int),
                (Literal::Real(b), Literal::Real(a)) => {
                    reals(*op, f64::from_bits(a), f64::from_bits(b)).map(Literal::real)
                }
                _ => None,
            },
            ExprKind::Global(decl) => self.declared(*decl, DeclKind::Global { is_mutable: false }),
            ExprKind::Call(call) => match &call.callee {
                Callee::Function(instance) if call.args.is_empty() => {
                    self.declared(instance.decl, DeclKind::Default)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn declared(&self, decl: Decl<'db>, kind: DeclKind) -> Option<Literal> {
        let db = self.db;
        let is_followed =
            decl.kind(db) == kind && (self.follows_project || decl.file(db).is_library(db));
        is_followed.then(|| declared_constant(db, decl).clone())?
    }
}

/// A query of its own, so that its users are compiled again only when the value changes. It follows
/// no other global of the project, since those can form cycles and chains of any length.
#[salsa::tracked]
fn declared_constant<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Literal> {
    let body = body(db, decl);
    Folder { db, body, follows_project: false }.fold(body.root)
}

fn unary(op: UnaryOp, operand: Literal) -> Option<Literal> {
    match (op, operand) {
        (UnaryOp::Negate, Literal::Int(value)) => value.checked_neg().map(Literal::Int),
        (UnaryOp::Negate, Literal::Real(bits)) => Some(Literal::real(-f64::from_bits(bits))),
        (UnaryOp::Not, Literal::Bool(value)) => Some(Literal::Bool(!value)),
        (UnaryOp::BitNot, Literal::Int(value)) => Some(Literal::Int(!value)),
        _ => None,
    }
}

fn integers(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::Divide => a.checked_div(b),
        BinaryOp::Remainder => a.checked_rem(b),
        BinaryOp::ShiftLeft => a.checked_shl(b.try_into().ok()?),
        BinaryOp::ShiftRight => a.checked_shr(b.try_into().ok()?),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitXor => Some(a ^ b),
        BinaryOp::BitOr => Some(a | b),
        _ => None,
    }
}

fn reals(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Subtract => Some(a - b),
        BinaryOp::Multiply => Some(a * b),
        BinaryOp::Divide => Some(a / b),
        _ => None,
    }
}
