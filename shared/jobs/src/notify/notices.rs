//! Anomalies as messages, where there is no repository for issues. A message cannot be updated, so
//! one goes out when an episode begins, when it worsens, and when it is over.

use feedzone_documents::json;
use feedzone_render::anomalies::{Kind, Level};
use feedzone_store::{Change, ContentId, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::state::episodes::Concern;
use crate::state::paths::NOTICES;
use crate::state::{self, FORMAT};
use crate::{Failure, Notifier};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Sent {
    format: u32,
    open: Vec<Notice>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Notice {
    kind: Kind,
    worst: Level,
    title: String,
    #[serde(default)]
    episode: String,
}

/// A message is noted once it is sent: a run that dies in between repeats it, and none is lost.
pub(crate) async fn notify(
    (notifier, store): (&dyn Notifier, &dyn Store),
    athlete: Option<&str>,
    concerns: &[Concern],
    measured: impl Fn(Kind) -> bool,
) -> Result<(), Failure> {
    let bytes = store.read(&[NOTICES], &[]).await?.files.remove(NOTICES);
    let remedy = "Delete it: what is open now is then reported once more.";
    let mut sent: Sent = bytes
        .as_deref()
        .map(|bytes| state::read(NOTICES, bytes, remedy))
        .transpose()?
        .unwrap_or_default();
    let before = sent.open.clone();
    let whose = athlete.map(|name| format!(" ({name})")).unwrap_or_default();
    let sending = async {
        for Concern { kind, finding, episode } in concerns {
            let was_told = |notice: &Notice| {
                notice.kind == *kind
                    && notice.worst >= finding.level
                    && (*kind != Kind::NewAddress || notice.episode == *episode)
            };
            if !sent.open.iter().any(was_told) {
                notifier
                    .notify(
                        &format!("feedzone{whose} {:?}: {}", finding.level, finding.title),
                        &finding.body.replace("**", ""),
                    )
                    .await?;
                sent.open.retain(|notice| notice.kind != *kind);
                sent.open.push(Notice {
                    kind: *kind,
                    worst: finding.level,
                    title: finding.title.clone(),
                    episode: episode.clone(),
                });
            }
        }
        for over in before.iter().filter(|notice| {
            measured(notice.kind) && concerns.iter().all(|concern| concern.kind != notice.kind)
        }) {
            // A new address stays in use, so there is no end to report.
            if over.kind != Kind::NewAddress {
                let subject = format!("feedzone{whose} Over: {}", over.title);
                notifier.notify(&subject, "This is over, or muted.").await?;
            }
            sent.open.retain(|notice| notice != over);
        }
        Ok(())
    };
    let outcome = sending.await;
    if sent.open != before {
        let change = Change {
            message: "Note the anomalies that were reported".into(),
            expect: [(NOTICES.to_owned(), bytes.map(|bytes| ContentId::of(&bytes)))].into(),
            writes: vec![(
                NOTICES.to_owned(),
                Some(json::to_bytes(&Sent { format: FORMAT, ..sent })?),
            )],
            ..Change::default()
        };
        store.commit(&change).await?;
    }
    outcome
}
