//! The project as it was at a git revision, with its own data and scripts.

use prova_exec::Plan;
use prova_messages::Message;
use prova_project::{Checkout, Mode, Project, Revision, Selected, Selector, Settings};

pub struct Baseline {
    project: Project,
    pub commit: String,
    _checkout: Checkout,
}

impl Baseline {
    pub fn of(project: &Project, revision: &str) -> Result<Self, Message> {
        let revision = Revision::find(project.root(), revision)?;
        let checkout = revision.check_out(project.root())?;
        let commit = revision.commit().to_owned();
        Ok(Self { project: Project::new(&checkout.root), commit, _checkout: checkout })
    }

    /// A plan of the benchmark with the id of `case`, if there was one. Both sides get today's
    /// settings, so that only the code differs.
    pub(crate) fn plan(&self, case: &Selected, settings: &Settings) -> Option<Plan> {
        let file = self.project.file(&self.project.root().join(&**case.catalog.id()));
        let mut found = self.project.select_benchmarks(file, &[Selector::Id(case.id.to_string())]);
        found.retain(|it| it.id == case.id);
        (!found.is_empty()).then(|| self.project.plan(&found, settings, Mode::Normal))
    }
}
