//! Whoever has the read token, and what is open to them.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use chrono::TimeDelta;
use feedzone_http::Secret;
use feedzone_jobs::command::link;
use feedzone_jobs::settings::READ_TOKEN;
use feedzone_jobs::write::remote::Proposal;
use feedzone_jobs::{Failure, Job, SharedFiles};
use feedzone_render::brief::Sections;

use crate::address::Address;
use crate::tokens::{Holder, Tokens};
use crate::{Site, worker};

const STALE_AFTER: TimeDelta = TimeDelta::hours(24);

pub(crate) struct Reader {
    pub(crate) job: Arc<Job>,
    pub(crate) shared: SharedFiles,
    /// `/t/<read token>` as a whole address, where the site's own is known.
    pub(crate) home: Option<String>,
    pub(crate) address: Address,
    pub(crate) write_token: Option<Secret>,
}

/// All that a reader learns of a request that was not served.
pub(crate) type Refusal = (StatusCode, &'static str);

/// A wrong token, a file that is not shared and an unknown path look alike.
pub(crate) const NOT_FOUND: Refusal = (StatusCode::NOT_FOUND, "Not found.\n");

/// A failure can name the store or quote a service, so it goes to the log alone.
pub(crate) fn unavailable(failure: Failure) -> Refusal {
    tracing::warn!("{failure}. {}", failure.remedy);
    (
        StatusCode::SERVICE_UNAVAILABLE,
        "feedzone could not do this just now. Try again; if it goes on, its log says why.\n",
    )
}

impl FromRequestParts<Arc<dyn Site>> for Reader {
    type Rejection = Refusal;

    async fn from_request_parts(
        request: &mut Parts,
        site: &Arc<dyn Site>,
    ) -> Result<Self, Refusal> {
        let holder = Self::holder(request, site.as_ref()).await?;
        Self::open(request, holder).await.map_err(unavailable)?.ok_or(NOT_FOUND)
    }
}

/// `path` starts with `/t/`.
pub(crate) fn token_in(path: &str) -> &str {
    path.split('/').nth(2).unwrap_or_default()
}

impl Reader {
    pub(crate) async fn holder(request: &Parts, site: &dyn Site) -> Result<Holder, Refusal> {
        let (job, token) = (site.job().await.map_err(unavailable)?, token_in(request.uri.path()));
        Tokens::holder(job, READ_TOKEN, token).await.map_err(unavailable)?.ok_or(NOT_FOUND)
    }

    /// `None` if sharing is off.
    pub(crate) async fn open(request: &Parts, holder: Holder) -> Result<Option<Self>, Failure> {
        let address = Address::of(request, holder.job.config().public_url()?);
        let token = token_in(request.uri.path());
        let home = address.base.as_ref().map(|base| format!("{base}/t/{token}"));
        let reader = Self::local(holder.job).await?;
        Ok(reader.map(|reader| Self { home, address, write_token: holder.write_token, ..reader }))
    }

    /// A program on the athlete's own machine. `None` if sharing is off.
    pub(crate) async fn local(job: Job) -> Result<Option<Self>, Failure> {
        let shared = SharedFiles::open(&job).await?;
        Ok(shared.map(|shared| Self {
            job: Arc::new(job),
            shared,
            home: None,
            address: Address::default(),
            write_token: None,
        }))
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.shared.published_at.is_some_and(|published| self.shared.now - published > STALE_AFTER)
    }

    /// Without this site's addresses.
    pub(crate) async fn brief(&self) -> Result<Option<Sections>, Refusal> {
        Ok(self.shared.brief().await.map_err(unavailable)?.map(|brief| brief.sections))
    }

    /// With `keep`, the plan is stored if it can be approved here.
    pub(crate) async fn propose(&self, request: String, keep: bool) -> Result<Proposal, Refusal> {
        let (job, keep) = (self.job.clone(), keep && self.write_token.is_some());
        worker::run(async move || link::propose(&job, &request, keep).await)
            .await
            .map_err(unavailable)
    }
}
