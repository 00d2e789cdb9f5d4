//! `prova/setLive`. It answers when live mode is ready for the first edit.

use std::sync::Arc;

use tower_lsp::jsonrpc::Result;

use crate::protocol::SetLiveParams;
use crate::server::Server;

pub async fn handle(server: &Arc<Server>, params: SetLiveParams) -> Result<()> {
    let SetLiveParams { enabled, selection } = params;
    let view = server.view();
    let project = view.project_at(selection.root.as_ref())?;
    if enabled {
        project.settings_for(None)?;
    }
    server.set_live(project, enabled.then_some(selection));
    let ready = server.work(|worker| {
        worker.server.finish_starting_live();
        Ok(())
    });
    ready.await
}
