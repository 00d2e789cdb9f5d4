//! The one query: all that Crivo needs to know of a declaration.

use prova_messages::Diagnostic;
use pulso_semantics::body::ExprKind;
use pulso_semantics::{Db, Decl, has_errors, header_references};

use crate::context::DeclContext;
use crate::{RULES, rules};

#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Summary<'db> {
    /// With ranges relative to the declaration.
    pub findings: Box<[Diagnostic]>,
    /// The declarations and imports that it names, with repeats.
    pub uses: Vec<Decl<'db>>,
    pub assigned_globals: Box<[Decl<'db>]>,
    /// It can itself decide a test's outcome.
    pub checks: bool,
    pub has_errors: bool,
}

#[salsa::tracked]
pub(crate) fn summary<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Summary<'db> {
    let has_errors = has_errors(db, decl);
    let cx = DeclContext::new(db, decl);
    if !has_errors {
        RULES.iter().filter_map(|rule| rule.in_declaration).for_each(|check| check(&cx));
    }
    let mut uses = Vec::with_capacity(cx.references.len());
    for reference in header_references(db, decl).iter().chain(cx.references) {
        uses.extend(reference.target.decl());
        uses.extend(reference.import);
    }
    let assigned_global = |target| match cx.expr(target).kind {
        ExprKind::Global(global) => Some(global),
        _ => None,
    };
    Summary {
        uses,
        assigned_globals: cx.assignment_targets().into_iter().filter_map(assigned_global).collect(),
        checks: rules::test_without_assertion::checks(&cx),
        has_errors,
        findings: cx.findings.take().into(),
    }
}
