//! `feedzone serve` and `feedzone mcp`.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;

use async_trait::async_trait;
use feedzone_api::Site;
use feedzone_jobs::settings::{ConfigSources, Flags, READ_TOKEN};
use feedzone_jobs::{Connections, Failure, Job};
use tokio::net::TcpListener;

use crate::terminal;

/// The settings that this process was started with.
struct Local {
    sources: ConfigSources,
    connections: Connections,
}

#[async_trait]
impl Site for Local {
    async fn job(&self) -> Result<Job, Failure> {
        Job::new(self.sources.clone(), self.connections.renewed())?.selected().await
    }
}

fn site(flags: Flags) -> Result<Arc<dyn Site>, Failure> {
    Ok(Arc::new(Local { sources: super::sources(flags)?, connections: super::connections() }))
}

pub(super) async fn http(listen: SocketAddr, flags: Flags) -> super::Outcome {
    let site = site(flags)?;
    let router = feedzone_api::router(site.clone()).await?;
    // A store that cannot be read is better told now than at the first request.
    site.job().await?.athletes().await?;
    let refused = |error| {
        Failure::settings(
            format!("Cannot listen on {listen}: {error}"),
            "Choose another address or port with --listen.",
        )
    };
    let listener = TcpListener::bind(listen).await.map_err(refused)?;
    let address = listener.local_addr().map_err(refused)?;
    if !address.ip().is_loopback() {
        tracing::warn!(
            "Other machines can reach {address}, and plain http shows the tokens to the network. Put an https proxy in front"
        );
    }
    terminal::print(format!(
        "Listening on http://{address}\nYour page is http://{address}/t/<{READ_TOKEN}>/\n"
    ));
    axum::serve(listener, router).await.map_err(refused)?;
    Ok(ExitCode::SUCCESS)
}

pub(super) async fn mcp(flags: Flags) -> super::Outcome {
    feedzone_api::mcp_on_stdio(site(flags)?).await.map(|()| ExitCode::SUCCESS)
}
