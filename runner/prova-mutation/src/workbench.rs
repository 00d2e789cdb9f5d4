//! Where a worker puts one mutant after another.

use std::sync::Arc;

use prova_exec::SourceFile;
use prova_project::{Project, Selected, Texts};
use pulso_semantics::{Decl, has_errors, syntax_diagnostics};

use crate::Mutant;
use crate::excerpt::Excerpt;
use crate::mutant::Address;
use crate::targets::declaration_at;
use crate::trial::Witness;

pub(crate) struct Workbench {
    /// It keeps what it has compiled from one mutant to the next.
    pub(crate) project: Project,
    /// With no mutant, to find what an excerpt needs.
    original: Project,
    mutated: Option<Mutated>,
}

/// The file that holds the present mutant.
struct Mutated {
    /// Its true text.
    source: Arc<SourceFile>,
    excerpt: Excerpt,
    /// The declaration and the witnesses that the excerpt is for.
    purpose: (Address, Vec<usize>),
}

impl Workbench {
    pub(crate) fn new(texts: &Texts) -> Self {
        Self { project: texts.open(), original: texts.open(), mutated: None }
    }

    /// Puts `mutant` in the last one's place, to be judged by those of `witnesses` at `covering`.
    pub(crate) fn mutate(&mut self, mutant: &Mutant, witnesses: &[Witness], covering: &[usize]) {
        let (source, address) = (&mutant.span.source, mutant.declaration.1);
        if let Some(other) = self.mutated.take_if(|it| it.source.path() != source.path()) {
            self.project.set_overlay(other.source.path(), other.source.text().clone());
        }
        self.mutated.take_if(|it| it.purpose.0 != address || it.purpose.1 != covering);
        let mutated = self.mutated.get_or_insert_with(|| {
            let cases = covering.iter().map(|&index| &witnesses[index].case);
            let excerpt = Excerpt::of(&self.original, mutant, cases);
            Mutated { source: source.clone(), excerpt, purpose: (address, covering.to_vec()) }
        });
        self.project.set_overlay(source.path(), mutated.excerpt.text_with(mutant));
    }

    /// The declaration that holds the mutant, unless it no longer compiles.
    pub(crate) fn compiled(&self) -> Option<Decl<'_>> {
        let Mutated { source, excerpt, purpose: (address, _) } = self.mutated.as_ref()?;
        let (db, file) = (self.project.db(), self.project.file(source.path()));
        let decl = declaration_at(db, file, excerpt.address(*address))?;
        let is_here = |start| decl.range(db).contains_inclusive(start);
        let parses = !syntax_diagnostics(db, file).iter().any(|it| is_here(it.range.start()));
        (parses && !has_errors(db, decl)).then_some(decl)
    }

    /// `case` as it stands here. No mutant adds or removes a test.
    pub(crate) fn case(&self, case: &Selected) -> Selected {
        let path = case.catalog.source.path();
        let mutated = self.mutated.as_ref().filter(|it| it.source.path() == path);
        let item = mutated.map_or(case.item, |it| it.excerpt.item(case.item));
        let catalog = self.project.catalog(self.project.file(path)).clone();
        Selected { catalog, item, ..case.clone() }
    }
}
