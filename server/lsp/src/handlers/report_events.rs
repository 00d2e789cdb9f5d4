//! `prova/reportEvents`: the client hands on the events of a debugged run, which then count as
//! those of any other.

use prova_ide::runs::ForeignRun;

use crate::protocol::TestEvents;
use crate::refresh::attempt;
use crate::runs::{Channel, is_last};
use crate::server::Server;

pub fn handle(server: &Server, TestEvents { run_id, root, mut events }: TestEvents) {
    let mut foreign = server.runs.foreign.lock();
    // Only a change on disk can overtake this, since edits come on the same thread.
    let channel = loop {
        let view = server.view();
        let Ok(project) = view.project_at(Some(&root)).cloned() else { return };
        let adopted = attempt(&project, &view, |snapshot| {
            let new = || ForeignRun::new(&snapshot.analysis);
            let run = foreign.entry(run_id.clone()).or_insert_with(new);
            events.iter_mut().for_each(|event| run.adopt(&snapshot.analysis, event));
        });
        if adopted.is_ok() {
            break Channel { run_id, project, view };
        }
    };
    if let Some(mut run) = foreign.remove(&channel.run_id) {
        server.report(&channel, &mut run.recorder, &events);
        foreign.extend((!is_last(&events)).then_some((channel.run_id, run)));
    }
}
