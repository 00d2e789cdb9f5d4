//! Crivo, the linter: code that compiles but is probably not what its author meant.
//!
//! Most rules look at one declaration, and their findings are kept in one query for each, so a
//! keystroke lints only the declaration that it is in. The rules about a whole file read those
//! summaries and no body. A declaration with compile errors gets no findings.

mod context;
mod purity;
mod rules;
mod silence;
mod summary;
mod values;

use prova_messages::{Code, Diagnostic, Severity};
use pulso_semantics::{Db, File};

use context::{DeclContext, FileContext};
pub use rules::RULES;
pub use silence::silencing_fix;

pub struct Rule {
    /// Its stable name, its reason and its example.
    pub code: Code,
    /// Whether some of its findings carry a fix that `prova check --fix` applies.
    pub has_safe_fix: bool,
    in_declaration: Option<fn(&DeclContext<'_>)>,
    in_file: Option<fn(&mut FileContext<'_>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    Allow,
    #[default]
    Warn,
    /// Reported as an error, which still blocks no test.
    Deny,
}

pub fn rule(name: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code.name == name)
}

/// The findings in `file`, in source order. `level_of` is asked with a rule's name.
pub fn lint(db: &dyn Db, file: File, level_of: impl Fn(&str) -> Level) -> Vec<Diagnostic> {
    if file.is_library(db) {
        return Vec::new();
    }
    let is_on = |name: &str| level_of(name) != Level::Allow;
    let mut cx = FileContext::new(db, file);
    for rule in RULES.iter().filter(|rule| is_on(rule.code.name)) {
        rule.in_file.inspect(|check| check(&mut cx));
    }
    silence::apply(&mut cx, is_on);

    let mut findings = cx.findings;
    findings.retain_mut(|finding| {
        let level = level_of(finding.code.name);
        finding.severity = if level == Level::Deny { Severity::Error } else { Severity::Warning };
        level != Level::Allow
    });
    findings.sort_by_key(|finding| finding.range.start());
    findings
}
