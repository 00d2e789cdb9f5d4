//! `assert(a == b)` and `assert(a != b)`.

use std::cell::LazyCell;

use prova_messages::{Edit, Fix, messages};
use pulso_semantics::body::{BinaryOp, ExprKind};
use pulso_semantics::{Ty, scope, visible_group_bindings};
use pulso_syntax::{TextRange, ast};

use crate::context::{DeclContext, LibraryCall};
use crate::values::may_hold_nan;

rule! {
    name: "prefer-assert-eq",
    pt: "Quando `assert_eq` falha, mostra o esperado, o recebido e onde eles diferem, e \
         `prova accept` pode atualizá-lo. `assert_ne` é o seu par para `!=`.",
    en: "When `assert_eq` fails, it shows the expected value, the received one and where they \
         differ, and `prova accept` can update it. `assert_ne` is its pair for `!=`.",
    wrong: "teste \"máximo\" { assert(max(1, 2) == 2) }\n",
    right: "teste \"máximo\" { assert_eq(max(1, 2), 2) }\n",
    has_safe_fix: true,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    says_more(assertion) {
        pt: "`{assertion}` diz mais do que `assert` quando falha",
        en: "`{assertion}` says more than `assert` when it fails",
    }
    use_it(assertion) { pt: "Usar `{assertion}`", en: "Use `{assertion}`" }
}

fn check(cx: &DeclContext<'_>) {
    let is_shadowed = LazyCell::new(|| may_shadow_an_assertion(cx));
    for assert in cx.calls_of(&["assert"]) {
        let Some(condition) = assert.call.arg(0).map(|id| cx.expr(id)) else { continue };
        let (better, left) = match condition.kind {
            ExprKind::Binary { op: BinaryOp::Equal, left, .. } => ("assert_eq", left),
            ExprKind::Binary { op: BinaryOp::NotEqual, left, .. } => ("assert_ne", left),
            _ => continue,
        };
        let ty = &cx.exprs[left.index()].ty;
        // Two reals want `assert_perto`, which is another rule's advice.
        if *ty == Ty::Real {
            continue;
        }
        // Assertions take `NaN` as equal to itself, and `==` does not.
        let is_safe = !may_hold_nan(cx.db, ty);
        let fix = edits(cx, assert, better)
            .filter(|_| !*is_shadowed)
            .map(|edits| Fix { is_safe, ..Fix::safe(use_it(better), edits) });
        cx.report(finding(assert.expr.range, says_more(better)).with_fix(fix));
    }
}

fn may_shadow_an_assertion(cx: &DeclContext<'_>) -> bool {
    let (db, names) = (cx.db, ["assert_eq", "assert_ne"]);
    let in_groups = visible_group_bindings(db, cx.decl).into_iter().map(|it| it.name(db));
    names.iter().any(|name| scope(db, cx.decl.file(db)).get(name).is_some())
        || cx.locals.iter().map(|it| &it.name).chain(in_groups).any(|it| names.contains(&&**it))
}

fn edits<'db>(cx: &DeclContext<'db>, assert: LibraryCall<'db>, better: &str) -> Option<[Edit; 2]> {
    let call = cx.call_syntax(assert.expr)?;
    let argument = call.args().next().filter(|argument| argument.name().is_none())?;
    let ast::Expr::Binary(comparison) = argument.value()? else { return None };
    let operator = comparison.op_token()?.range();
    let up_to_operator = TextRange::new(comparison.left()?.range().end(), operator.end());
    let has_comment = cx.text()[up_to_operator].contains('/');
    let space = if cx.text()[usize::from(operator.end())..].starts_with(char::is_whitespace) {
        ""
    } else {
        " "
    };
    Some([
        Edit::replace(call.callee()?.range(), better),
        Edit::replace(if has_comment { operator } else { up_to_operator }, format!(",{space}")),
    ])
}
