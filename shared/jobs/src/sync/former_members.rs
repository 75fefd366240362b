//! Withdraws what was shared of athletes who have left a club. Their folders stay.

use std::collections::BTreeMap;

use feedzone_documents::json;
use feedzone_render::anomalies::{self, Kind};
use feedzone_store::{ContentId, Files, Gist, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::alarm;
use crate::settings::Member;
use crate::sharing::{self, drive};
use crate::state::accounts::Accounts;
use crate::state::contents::StoreContents;
use crate::state::episodes::Concern;
use crate::state::paths::{MEMBERS, STATE};
use crate::state::{self, FORMAT, State};
use crate::{Failure, Job};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Roster {
    format: u32,
    /// By folder. A former member stays here until nothing of theirs is shared.
    names: BTreeMap<String, String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Roster {
    fn parse(files: &Files) -> Result<Self, Failure> {
        state::read_or_default(files, MEMBERS, "Delete it: the next sync writes it again.")
    }
}

/// It never fails a sync: the next one tries again.
pub(super) async fn withdraw_all(job: &Job, store: &dyn Store, stored: &StoreContents) {
    let members = &stored.settings.athletes;
    let is_or_was_a_club = !members.is_empty() || stored.listed.contains_key(MEMBERS);
    if is_or_was_a_club
        && job.member.is_none()
        && !stored.public
        && let Err(failure) = update_roster(job, store, members).await
    {
        tracing::warn!("Former members were not looked for: {}", failure.with_remedy());
    }
}

async fn update_roster(job: &Job, store: &dyn Store, members: &[Member]) -> Result<(), Failure> {
    let view = store.read(&[MEMBERS], &[Member::FOLDER]).await?;
    let before = Roster::parse(&view.files)?.names;
    let mut names = before.clone();
    if !view.files.contains_key(MEMBERS) {
        // Before the first roster, only their folders tell who has left.
        let named = |path: &String| Some((path.clone(), path.rsplit_once('/')?.1.to_owned()));
        names.extend(view.folders.iter().filter_map(named));
    }
    names.extend(members.iter().map(|member| (member.prefix(), member.name.clone())));
    // Some file systems take two spellings for one folder.
    let is_listed = |folder| members.iter().any(|it| it.prefix().eq_ignore_ascii_case(folder));
    for (folder, name) in &names.clone() {
        let Some(former) = Member::former(name, folder).filter(|_| !is_listed(folder)) else {
            continue;
        };
        match withdraw(&job.for_member(&former), &former).await {
            Ok(true) => drop(names.remove(folder)),
            Ok(false) => {}
            Err(failure) => tracing::warn!(
                "What is shared of the former member {name} was not withdrawn: {}",
                failure.with_remedy()
            ),
        }
    }
    if names != before {
        let updated = state::update(store, &[MEMBERS], "List the club's members", |files| {
            let roster = Roster { format: FORMAT, names: names.clone(), ..Roster::parse(files)? };
            Ok((state::one_file(MEMBERS, json::to_bytes(&roster)?), ()))
        });
        updated.await?;
    }
    Ok(())
}

/// Tells whether nothing of theirs is shared any more. A gist that stays up opens an issue.
async fn withdraw(job: &Job, former: &Member) -> Result<bool, Failure> {
    let store = job.store()?;
    let store = store.as_ref();
    let is_out_of_drive = drive::reconcile((job, store), &Accounts::read(store).await?, None).await;
    let Some(gist) = state_in(&store.read(&[STATE], &[]).await?.files)?.gist else {
        return Ok(is_out_of_drive);
    };
    let (is_gone, name) = (delete(job, &gist).await?, &former.name);
    let mut concerns = Vec::new();
    if is_gone {
        tracing::warn!("{name} has left the club, and their gist is deleted");
    } else {
        let token = format!("FEEDZONE_GIST_TOKEN_{}", former.suffix());
        tracing::warn!(
            "{name} has left the club, but their gist can still be read. Have them delete it on \
             GitHub, or set {token} again and sync"
        );
        concerns.push(Concern {
            kind: Kind::GistToken,
            episode: format!("{:.6}", ContentId::of(gist.url_of("").as_bytes()).to_string()),
            finding: anomalies::former_members_gist(&token),
        });
    }
    alarm::deliver((job, store), &concerns, |kind| kind == Kind::GistToken, (None, None)).await?;
    if is_gone {
        let forgotten = state::update(store, &[STATE], "Forget the gist", |files| {
            let state = State { gist: None, gist_extent: None, ..state_in(files)? };
            Ok((state::one_file(STATE, json::to_bytes(&state)?), ()))
        });
        forgotten.await?;
    }
    Ok(is_gone && is_out_of_drive)
}

fn state_in(files: &Files) -> Result<State, Failure> {
    files.get(STATE).map_or_else(|| Ok(State::default()), |bytes| State::parse(bytes))
}

/// Tells whether the gist is gone, which its owner may have seen to.
async fn delete(job: &Job, gist: &Gist) -> Result<bool, Failure> {
    let is_deleted = match job.gists()? {
        Some(gists) => gists.delete(gist).await.is_ok(),
        None => false,
    };
    Ok(is_deleted || sharing::is_gone(job, gist).await)
}
