//! Since when each kind of anomaly has held. This is part of the state, so that an issue needs no
//! commit of its own and a run with no news can still put the issues right.

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_model::format;
use feedzone_render::anomalies::{Finding, Kind, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const SETTLING_TIME: TimeDelta = TimeDelta::hours(24);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Episodes(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Entry {
    Known(Episode),
    /// An episode of a kind that a later version added.
    Unknown(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Episode {
    kind: Kind,
    began_at: DateTime<Utc>,
    /// When it was first measured as clear, unless it has fired since.
    clear_since: Option<DateTime<Utc>>,
    /// What was found when it last fired.
    finding: Finding,
}

impl Episodes {
    pub(crate) fn after(&self, verdicts: Vec<(Kind, Verdict)>, now: DateTime<Utc>) -> Self {
        let judged = |entry: &&Entry| matches!(entry, Entry::Known(held) if verdicts.iter().any(|(kind, _)| *kind == held.kind));
        let mut entries: Vec<Entry> =
            self.0.iter().filter(|entry| !judged(entry)).cloned().collect();
        for (kind, verdict) in verdicts {
            let held = self.known().find(|episode| episode.kind == kind).cloned();
            let next = match verdict {
                Verdict::Firing(finding) => Some(Episode {
                    kind,
                    began_at: held
                        .filter(|held| {
                            finding.causes.iter().all(|cause| held.finding.causes.contains(cause))
                        })
                        .map_or(now, |held| held.began_at),
                    clear_since: None,
                    finding,
                }),
                Verdict::Clear => held
                    .map(|held| Episode { clear_since: held.clear_since.or(Some(now)), ..held })
                    .filter(|held| kind.is_training_alert() && !held.has_settled(now)),
                Verdict::Unknown => held,
            };
            entries.extend(next.map(Entry::Known));
        }
        Self(entries)
    }

    /// Whether an episode would end if it were measured as clear now.
    pub(crate) fn may_end(&self, now: DateTime<Utc>) -> bool {
        self.known().any(|episode| episode.has_settled(now))
    }

    pub(crate) fn concerns(&self) -> impl Iterator<Item = Concern> {
        self.known().map(|episode| {
            let mut finding = episode.finding.clone();
            if let Some(time) = episode.clear_since {
                let since = format::utc_moment(time);
                finding.body.insert_str(
                    0,
                    &format!(
                        "**Back to normal since {since}.** This closes if that holds for a day.\n\n"
                    ),
                );
            }
            Concern {
                kind: episode.kind,
                episode: episode.began_at.timestamp().to_string(),
                finding,
            }
        })
    }

    fn known(&self) -> impl Iterator<Item = &Episode> {
        self.0.iter().filter_map(|entry| match entry {
            Entry::Known(episode) => Some(episode),
            Entry::Unknown(_) => None,
        })
    }
}

impl Episode {
    fn has_settled(&self, now: DateTime<Utc>) -> bool {
        self.clear_since.is_some_and(|since| now - since >= SETTLING_TIME)
    }
}

/// Something that should have an open issue now.
#[derive(Clone, Debug)]
pub(crate) struct Concern {
    pub(crate) kind: Kind,
    /// Tells this episode from earlier ones of its kind. One word.
    pub(crate) episode: String,
    pub(crate) finding: Finding,
}
