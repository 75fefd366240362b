//! From nothing, or from a Section 11 repository, to a running sync. Safe to repeat.

use feedzone_model::Timezone;
use feedzone_store::{Change, ContentId, Files, GitHub, GitHubError, Repository, Store};

use super::share::Addresses;
use super::workflows::{self, ActionAddress, Workflow};
use crate::settings::SettingsFile;
use crate::state::contents::StoreContents;
use crate::state::{old_workflow, paths};
use crate::{Failure, Job, command, sync};

const DEFAULT_NAME: &str = "training-data";
const TOKEN_REMEDY: &str = "Give GITHUB_TOKEN a classic personal access token with the scopes `repo` and `workflow` \
                            (GitHub: Settings, Developer settings). Then run this again: what is done already is kept.";

/// What `init` would do. Making it changes nothing.
pub struct Plan {
    /// `None` when the store is a folder, which needs only a sync.
    target: Option<Target>,
    without: Option<Without>,
}

/// The athlete has chosen to do without Intervals.icu.
pub struct Without {
    pub timezone: Option<String>,
}

struct Target {
    repository: Repository,
    exists: bool,
    existing: Files,
    /// Each with its new text.
    workflows: Vec<(Workflow, String)>,
}

pub struct Done {
    /// What was done, a line each.
    pub steps: Vec<String>,
    pub report: sync::Report,
    pub addresses: Addresses,
    /// What the athlete's sources can and cannot do, a line each.
    pub capabilities: Vec<String>,
}

/// With no store named, it is the token's owner's `training-data`.
pub async fn assume_default_repository(job: &mut Job) -> Result<(), Failure> {
    if !job.sources.names_a_store()? {
        let login = job.github()?.login().await.map_err(refused("say whose token this is"))?;
        job.sources.flags.github_repo = Some(format!("{login}/{DEFAULT_NAME}"));
    }
    Ok(())
}

/// The athlete's time zone. Fails if there is no source to sync from.
async fn check_source(job: &Job, without: Option<&Without>) -> Result<Option<Timezone>, Failure> {
    let missing = match job.intervals() {
        Ok(service) => {
            let profile = service.profile().await;
            let profile = profile.map_err(|error| Failure::intervals("the athlete", &error))?;
            return Ok(profile.timezone.as_deref().and_then(Timezone::named));
        }
        Err(wrong) if job.sources.has_intervals_key() => return Err(wrong),
        Err(missing) => missing,
    };
    if let Some(name) = without.and_then(|it| it.timezone.as_deref()) {
        return Timezone::named(name).map(Some).ok_or_else(|| {
            let cause = format!("--timezone is `{name:.40}`, which is no time zone");
            Failure::settings(cause, "Give one such as Europe/Paris or America/Denver.")
        });
    }
    let stored =
        async { StoreContents::read(job, job.store()?.as_ref(), paths::LATEST).await }.await;
    match (stored, without) {
        (Ok(stored), _) => {
            if without.is_none() {
                crate::sources::intervals::client(job, &stored)?;
            }
            Ok(job.sources.settings(&stored.settings)?.timezone)
        }
        (Err(_), Some(_)) => Ok(None),
        (Err(_), None) => Err(crate::sources::intervals::no_source(missing)),
    }
}

pub async fn plan(
    job: &mut Job,
    action: Option<&ActionAddress>,
    without: Option<Without>,
) -> Result<Plan, Failure> {
    job.show("Checking the key");
    let timezone = check_source(job, without.as_ref()).await?;
    assume_default_repository(job).await?;
    let Some(repository) = job.repository()? else { return Ok(Plan { target: None, without }) };
    let exists =
        job.github()?.facts(&repository).await.map_err(refused("show the repository"))?.is_some();
    let existing =
        if exists { existing_workflows(job, job.store()?.as_ref()).await? } else { Files::new() };
    let with_text = |workflow: Workflow| {
        let action = action.ok_or_else(|| {
            Failure::settings(
                "This build of feedzone does not know where its GitHub Action is published",
                "Add --action OWNER/REPO@REF: the GitHub repository that you got feedzone from, and a \
                 release's tag, a branch or a commit of it.",
            )
        })?;
        let text = workflow.text(action, timezone.as_ref());
        Ok((workflow, text))
    };
    let workflows =
        workflows::needed(&existing).into_iter().map(with_text).collect::<Result<_, Failure>>()?;
    Ok(Plan { target: Some(Target { repository, exists, existing, workflows }), without })
}

/// Fails, before a secret is stored, on whatever would stop the first sync.
async fn existing_workflows(job: &Job, store: &dyn Store) -> Result<Files, Failure> {
    let stored = StoreContents::read(job, store, paths::LATEST).await?;
    stored.refuse_public(store, &job.sources.settings(&stored.settings)?)?;
    crate::state::owner::check_key(job, store, &stored).await?;
    old_workflow::read_all(store, &stored.listed).await
}

impl Plan {
    /// The files that would be overwritten, each with its old and new text. They need a yes.
    pub fn replacements(&self) -> Vec<(&str, String, &str)> {
        let Some(Target { existing, workflows, .. }) = &self.target else { return Vec::new() };
        let old = |path: &String| {
            existing.get(path).map(|bytes| feedzone_model::text::decode(bytes).into_owned())
        };
        workflows
            .iter()
            .filter_map(|(workflow, new)| {
                Some((workflow.path.as_str(), old(&workflow.path)?, new.as_str()))
            })
            .collect()
    }

    pub async fn carry_out(self, job: &Job) -> Result<Done, Failure> {
        let store = job.store()?;
        let mut steps = match self.target {
            Some(target) => target.set_up(job, &job.github()?, store.as_ref()).await?,
            None => Vec::new(),
        };
        if let Some(Without { timezone }) = self.without {
            steps.extend(do_without(store.as_ref(), timezone.as_deref()).await?);
        }
        let report = command::sync(job, &sync::Request::default()).await?;
        let addresses =
            Addresses::of(&StoreContents::read(job, store.as_ref(), paths::LATEST).await?.state);
        let (source, limits) = super::capabilities(job, store.as_ref()).await?;
        let limits = limits.into_iter().map(|limit| format!("{} {}", limit.text, limit.remedy));
        let capabilities = source.map(str::to_owned).into_iter().chain(limits).collect();
        Ok(Done { steps, report, addresses, capabilities })
    }
}

/// Notes it in the settings, and says so unless it stood there.
async fn do_without(store: &dyn Store, timezone: Option<&str>) -> Result<Option<String>, Failure> {
    let name = SettingsFile::NAME;
    let old = store.read(&[name], &[]).await?.files.remove(name);
    let text = old.as_deref().unwrap_or(sync::starter_files::SETTINGS.as_bytes());
    let change = Change {
        message: "Do without Intervals.icu".into(),
        expect: [(name.to_owned(), old.as_deref().map(ContentId::of))].into(),
        writes: vec![(name.to_owned(), Some(SettingsFile::doing_without(text, timezone)?))],
        ..Change::default()
    };
    let is_new = store.commit(&change).await? == feedzone_store::Committed::Written;
    Ok(is_new
        .then(|| format!("{name} now does without Intervals.icu. Put your [thresholds] there.")))
}

impl Target {
    /// The secrets come first, so that no workflow ever runs without them.
    async fn set_up(
        self,
        job: &Job,
        github: &GitHub,
        store: &dyn Store,
    ) -> Result<Vec<String>, Failure> {
        let (repository, mut steps) = (&self.repository, Vec::new());
        job.show("Setting up the repository");
        if !self.exists {
            let login = github.login().await.map_err(refused("say whose token this is"))?;
            if !login.eq_ignore_ascii_case(repository.owner()) {
                return Err(Failure::settings(
                    format!("{repository} was not found, and the token's owner is {login}"),
                    "Check the name. A repository of an organisation must be created on GitHub first, as a private one.",
                ));
            }
            github.create_repository(repository).await.map_err(refused("create the repository"))?;
            steps.push(format!("Created the private repository {repository}."));
        }

        let secrets = job.sources.workflow_secrets()?;
        if !secrets.is_empty() {
            github.set_secrets(repository, &secrets).await.map_err(refused("store the secrets"))?;
            steps.push(format!(
                "Stored as secrets: {}.",
                secrets.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
            ));
        }

        let mut change =
            Change { message: "Run feedzone on a schedule".into(), ..Change::default() };
        for (Workflow { path, replaces, .. }, text) in self.workflows {
            steps.push(replaces.map_or_else(
                || format!("Added {path}."),
                |script| format!("{path} now runs feedzone, not {script}."),
            ));
            change
                .expect
                .insert(path.clone(), self.existing.get(&path).map(|bytes| ContentId::of(bytes)));
            change.writes.push((path, Some(text.into_bytes())));
        }
        if !change.writes.is_empty() {
            let unwritten = |error| {
                Failure::run(format!("The workflow could not be written: {error}"), TOKEN_REMEDY)
            };
            store.commit(&change).await.map_err(unwritten)?;
        }
        Ok(steps)
    }
}

fn refused(what: &'static str) -> impl Fn(GitHubError) -> Failure {
    move |error| {
        let cause = format!("GitHub did not {what}: {error}");
        if error.is_refusal() || error.is_not_found() {
            Failure::settings(cause, TOKEN_REMEDY)
        } else {
            Failure::run(cause, "Run this again: what is done already is kept.")
        }
    }
}
