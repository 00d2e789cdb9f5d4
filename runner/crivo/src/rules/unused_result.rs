//! A value that is computed and dropped, by code that does nothing else.

use prova_messages::messages;
use pulso_semantics::body::{BinaryOp, Expr, ExprId, ExprKind};
use pulso_semantics::{DeclKind, Ty};
use pulso_syntax::TextRange;

use crate::context::DeclContext;
use crate::purity::is_pure_call;

rule! {
    name: "unused-result",
    pt: "Esta expressão só calcula um valor, e ele é jogado fora. Métodos como `ordenada` e \
         `aparar` devolvem um valor novo, sem mudar o original. Chamadas que têm algum efeito, \
         como `remover`, são aceitas, e também o que está em `tente`, `assert_erro` ou \
         `medida`.",
    en: "This expression only computes a value, which is thrown away. Methods such as `ordenada` \
         and `aparar` return a new value and leave the original alone. Calls that have an effect, \
         such as `remover`, are accepted, and so is what stands in `tente`, `assert_erro` or \
         `medida`.",
    wrong: "funcao principal() {\n  seja notas = [7, 5]\n  notas.ordenada()\n  imprimir(notas)\n}\n",
    right: "funcao principal() {\n  seja notas = [7, 5]\n  imprimir(notas.ordenada())\n}\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    dropped() {
        pt: "o resultado desta expressão não é usado",
        en: "the result of this expression is not used",
    }
    keep_it() {
        pt: "guarde-o em uma variável, ou escreva `seja _ = …` se for de propósito",
        en: "keep it in a variable, or write `seja _ = …` if this is on purpose",
    }
    meant_to_assign() { pt: "`==` compara; para atribuir, use `=`", en: "`==` compares; to assign, use `=`" }
    arrow_does_not_assign() {
        pt: "`x <- 2` pergunta se `x` é menor que `-2`; para atribuir, use `=`",
        en: "`x <- 2` asks whether `x` is less than `-2`; to assign, use `=`",
    }
    meant_to_assert() {
        pt: "para conferir uma comparação, ponha-a em `assert(…)`",
        en: "to check a comparison, put it in `assert(…)`",
    }
    declare_the_result() {
        pt: "para devolvê-lo, declare o tipo do resultado com `->` depois dos parâmetros",
        en: "to return it, declare the result's type with `->` after the parameters",
    }
}

fn check(cx: &DeclContext<'_>) {
    if cx.kind == DeclKind::Benchmark {
        return;
    }
    let mut tried: Option<Vec<TextRange>> = None;
    for (block, expr) in (0..).map(ExprId).zip(cx.exprs) {
        let ExprKind::Block { statements, tail } = &expr.kind else { continue };
        for &id in statements {
            let statement = cx.expr(id);
            // What follows is another rule's finding.
            if statement.ty == Ty::Never {
                break;
            }
            if matches!(statement.ty, Ty::Unit | Ty::Error) || !only_computes(cx, statement) {
                continue;
            }
            let tried = tried.get_or_insert_with(|| tried_ranges(cx));
            let inside = tried.partition_point(|range| range.start() <= statement.range.start());
            if tried[..inside].last().is_some_and(|range| range.contains_range(statement.range)) {
                continue;
            }
            let is_last =
                tail.is_none() && statements.last() == Some(&id) && cx.root == Some(block);
            let hint = match (cx.kind, &statement.kind) {
                (_, ExprKind::Binary { op: BinaryOp::Less, .. })
                    if cx.text()[statement.range].contains("<-") =>
                {
                    arrow_does_not_assign()
                }
                (DeclKind::Function, _) if is_last => declare_the_result(),
                (DeclKind::Test | DeclKind::Property, ExprKind::Binary { .. })
                    if statement.ty == Ty::Bool =>
                {
                    meant_to_assert()
                }
                (_, ExprKind::Binary { op: BinaryOp::Equal, .. }) => meant_to_assign(),
                _ => keep_it(),
            };
            cx.report(finding(statement.range, dropped()).with_hint(hint));
        }
    }
}

fn only_computes<'db>(cx: &DeclContext<'db>, expr: &Expr<'db>) -> bool {
    use ExprKind::*;
    match &expr.kind {
        // These decide whether their right side runs, which may be the point.
        Binary { op: BinaryOp::And | BinaryOp::Or, right, .. } => {
            only_computes(cx, cx.expr(*right))
        }
        Literal(_) | Interpolation(_) | List(_) | Map(_) | Tuple(_) | Range { .. } => true,
        Local(_) | Global(_) | Function(_) | Closure(_) | Field { .. } | Index { .. } => true,
        Unary { .. } | Binary { .. } => true,
        Call(call) => is_pure_call(cx.db, cx.exprs, call),
        _ => false,
    }
}

/// The outermost bodies of `tente` and actions of `assert_erro`, in order. There a value may be
/// computed to see whether that fails.
fn tried_ranges(cx: &DeclContext<'_>) -> Vec<TextRange> {
    let body = |expr: &Expr<'_>| match expr.kind {
        ExprKind::Try { body, .. } => Some(cx.expr(body).range),
        _ => None,
    };
    let mut ranges: Vec<_> = cx.exprs.iter().filter_map(body).collect();
    let actions = cx.calls_of(&["assert_erro"]).filter_map(|it| it.call.arg(0));
    ranges.extend(actions.map(|action| cx.expr(action).range));
    ranges.sort_by_key(|range| range.start());
    ranges.dedup_by(|inner, outer| outer.contains_range(*inner));
    ranges
}
