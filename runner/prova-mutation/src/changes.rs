//! The changes that are tried on one declaration. Each is a mistake that a person could make.
//!
//! Every survivor costs a reader's time, so a change is left out where another already asks the
//! same question of the tests.

use pulso_semantics::{Db, Decl, Ty, body};
use pulso_syntax::ast::{self, BinaryOp, Condition, Expr, Stmt};
use pulso_syntax::{AstNode, LiteralValue, Node, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::TextRange;

use crate::Kind;

/// Its range is relative to the declaration.
pub(crate) struct Change {
    pub(crate) range: TextRange,
    pub(crate) replacement: String,
    pub(crate) kind: Kind,
}

pub(crate) fn changes<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Change> {
    // A conversion comes after what it converts, so this keeps the type that the place asks for.
    let types = body(db, decl).exprs.iter().map(|expr| (expr.range, &expr.ty)).collect();
    let mut finder = Finder { types, settled: FxHashSet::default(), changes: Vec::new() };
    let syntax = decl.syntax(db);
    let function = ast::Function::cast(syntax);
    // A parameter's default is a declaration of its own.
    let root = function.and_then(ast::Function::body).map_or(syntax, ast::Block::node);
    if let Some(function) = function {
        finder.function(function);
    }
    finder.walk(root);
    finder.changes
}

struct Finder<'db> {
    types: FxHashMap<TextRange, &'db Ty<'db>>,
    /// What fixing a condition already asks about: its negation, and the only statement of its `se`.
    settled: FxHashSet<TextRange>,
    changes: Vec<Change>,
}

impl<'db> Finder<'db> {
    fn add(&mut self, kind: Kind, range: TextRange, replacement: impl Into<String>) {
        self.changes.push(Change { range, replacement: replacement.into(), kind });
    }

    fn ty(&self, expr: Expr) -> Option<&'db Ty<'db>> {
        self.types.get(&expr.without_parentheses().range()).copied()
    }

    fn walk(&mut self, root: Node) {
        let mut wording = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if let Some(expr) = Expr::cast(node) {
                wording.extend(error_message(expr));
                self.expr(expr);
            } else if let Some(arm) = ast::MatchArm::cast(node) {
                self.condition(arm.guard().map(Condition::Expr), &["verdadeiro", "falso"]);
            } else if let Some(nested) = ast::Function::cast(node) {
                self.function(nested);
            }
            pending.extend(node.children().rev().filter(|child| !wording.contains(&child.range())));
        }
    }

    fn expr(&mut self, expr: Expr) -> Option<()> {
        match expr {
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Assign(assign) => self.assignment(assign)?,
            Expr::Unary(unary) if !self.settled.contains(&unary.range()) => {
                self.add(Kind::Operator, unary.range(), unary.operand()?.node().text());
            }
            Expr::Literal(literal) if !self.settled.contains(&literal.range()) => {
                self.add(Kind::Constant, literal.range(), other_constant(literal.value()?)?);
            }
            Expr::Text(text) => {
                let is_empty = text.constant().is_some_and(|it| it.is_empty());
                self.add(Kind::Constant, text.range(), if is_empty { r#""?""# } else { r#""""# });
            }
            Expr::If(branch) => self.branch(branch),
            Expr::While(repeat) => self.condition(repeat.condition(), &["falso"]),
            Expr::Return(exit) => self.result(exit.value()?)?,
            Expr::Block(block) => self.statements(block),
            _ => {}
        }
        Some(())
    }

    fn binary(&mut self, binary: ast::BinaryExpr) -> Option<()> {
        use BinaryOp::*;
        let (op, token) = (binary.op()?, binary.op_token()?.range());
        let (boundary, operator) = match op {
            Add if matches!(self.ty(binary.left()?), Some(Ty::Text | Ty::List(_))) => {
                let (left, right) = (binary.left()?.node().text(), binary.right()?.node().text());
                self.add(Kind::Operator, binary.range(), format!("{right} + {left}"));
                return Some(());
            }
            Add => (None, Some("-")),
            Subtract => (None, Some("+")),
            Multiply | Remainder => (None, Some("/")),
            Divide => (None, Some("*")),
            ShiftLeft => (None, Some(">>")),
            ShiftRight => (None, Some("<<")),
            BitAnd => (None, Some("|")),
            BitOr | BitXor => (None, Some("&")),
            And => (None, Some("||")),
            Or => (None, Some("&&")),
            Equal => (None, Some("!=")),
            NotEqual => (None, Some("==")),
            Less => (Some("<="), Some(">=")),
            LessOrEqual => (Some("<"), Some(">")),
            Greater => (Some(">="), Some("<=")),
            GreaterOrEqual => (Some(">"), Some("<")),
            Range => (Some("..="), None),
            RangeInclusive => (Some(".."), None),
            Coalesce => (None, None),
        };
        if let Some(boundary) = boundary {
            self.add(Kind::Boundary, token, boundary);
        }
        let is_redundant = op.is_comparison() && self.settled.contains(&binary.range());
        self.add(Kind::Operator, token, operator.filter(|_| !is_redundant)?);
        Some(())
    }

    fn assignment(&mut self, assign: ast::AssignExpr) -> Option<()> {
        let other = match assign.op()? {
            BinaryOp::Add if matches!(self.ty(assign.target()?), Some(Ty::Text | Ty::List(_))) => {
                "="
            }
            BinaryOp::Add => "-=",
            BinaryOp::Subtract => "+=",
            BinaryOp::Divide => "*=",
            _ => "/=",
        };
        self.add(Kind::Operator, assign.op_token().map(Token::range)?, other);
        Some(())
    }

    fn branch(&mut self, branch: ast::IfExpr) {
        // To remove the only statement of a `se` is to make its condition false.
        let only = branch.then_block().filter(|_| branch.else_branch().is_none());
        let is_removable = |block: ast::Block| block.statements().count() == 1;
        if matches!(branch.condition(), Some(Condition::Expr(_))) {
            self.settled.extend(only.filter(|&it| is_removable(it)).map(ast::Block::range));
        }
        self.condition(branch.condition(), &["verdadeiro", "falso"]);
    }

    fn condition(&mut self, condition: Option<Condition>, constants: &[&str]) {
        let Some(Condition::Expr(condition)) = condition else { return };
        self.settled.insert(condition.without_parentheses().range());
        constants.iter().for_each(|&it| self.add(Kind::Condition, condition.range(), it));
    }

    fn statements(&mut self, block: ast::Block) {
        if self.settled.contains(&block.range()) {
            return;
        }
        let last = block.statements().next_back();
        for statement in block.statements() {
            let Stmt::Expr(expr) = statement else { continue };
            let is_removable = match expr {
                Expr::Assign(_) | Expr::Break(_) | Expr::Continue(_) => true,
                Expr::Return(exit) => exit.value().is_none(),
                // The last one may be the block's value.
                Expr::Call(_) => Some(statement) != last || matches!(self.ty(expr), Some(Ty::Unit)),
                _ => false,
            };
            if is_removable {
                self.add(Kind::Statement, expr.range(), "");
            }
        }
    }

    fn function(&mut self, function: ast::Function) -> Option<()> {
        function.return_type()?;
        self.result(Expr::Block(function.body()?))
    }

    /// Replaces each expression whose value `expr` can have with the emptiest of its type.
    fn result(&mut self, expr: Expr) -> Option<()> {
        let replacements: &[&str] = match expr.without_parentheses() {
            Expr::Block(block) => {
                return self.result(Expr::cast(block.statements().next_back()?.node())?);
            }
            Expr::If(branch) => {
                self.result(Expr::Block(branch.then_block()?));
                return self.result(branch.else_branch()?);
            }
            Expr::Match(choice) => {
                choice.arms().filter_map(ast::MatchArm::body).for_each(|arm| _ = self.result(arm));
                return Some(());
            }
            Expr::Literal(_) | Expr::Text(_) | Expr::Return(_) => &[],
            Expr::While(_) | Expr::Try(_) => &[],
            _ => match self.ty(expr)? {
                Ty::Int => &["0"],
                Ty::Real => &["0.0"],
                Ty::Bool => &["verdadeiro", "falso"],
                Ty::Text => &[r#""""#],
                Ty::List(_) => &["[]"],
                Ty::Map(_) => &["[:]"],
                Ty::Set(_) => &["conjunto()"],
                Ty::Range => &["0..0"],
                Ty::Optional(_) => &["nulo"],
                _ => &[],
            },
        };
        if replacements.len() > 1 {
            self.settled.insert(expr.without_parentheses().range());
        }
        replacements.iter().for_each(|&it| self.add(Kind::Result, expr.range(), it));
        Some(())
    }
}

fn other_constant(value: LiteralValue) -> Option<String> {
    match value {
        LiteralValue::Integer(n) => Some(n.checked_add(1)?.to_string()),
        LiteralValue::Real(x) => Some(format!("{:?}", if x + 1.0 == x { 0.0 } else { x + 1.0 })),
        LiteralValue::Bool(is_true) => Some(if is_true { "falso" } else { "verdadeiro" }.into()),
        LiteralValue::Null => None,
    }
}

/// The message that a call gives `falhar`. A test that spelled each one out would only be brittle.
fn error_message(expr: Expr) -> Option<TextRange> {
    let Expr::Call(call) = expr else { return None };
    let Expr::Name(callee) = call.callee()? else { return None };
    let message = call.args().next().filter(|first| first.name().is_none())?;
    (callee.name()?.text() == "falhar").then(|| message.range())
}
