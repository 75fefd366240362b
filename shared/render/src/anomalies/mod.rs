//! What deserves the athlete's attention, and how to say it. Rules only find; the sync decides
//! when an issue opens and closes.

mod connection;
mod sign_ins;
mod training;

use feedzone_analysis::today::alerts;
use feedzone_analysis::wording::list;
use feedzone_analysis::{Assessment, Inputs, Source};
use serde::de::Error;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::words::day;
pub use connection::{
    expiring_token, former_members_gist, new_address, outage, refused_gist_token, refused_key,
};
pub use sign_ins::{NEW_GARMIN_KEY, ended_sign_in, expiring_garmin_key, refused_garmin_key};

/// One issue at a time is open for each kind. These are also the names that `mute` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "snake_case")]
pub enum Kind {
    Health,
    Device,
    Watch,
    Source,
    IntervalsKey,
    GistToken,
    NewAddress,
    GithubToken,
    Whoop,
    Garmin,
    Google,
    Outlook,
    #[serde(untagged)]
    Training(alerts::Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Warning,
    Alarm,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub level: Level,
    /// Never holds the athlete's own text.
    pub title: String,
    /// Markdown: what was seen, against what, and what to do.
    pub body: String,
    /// What it rests on, where a new cause makes a new episode.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Firing(Finding),
    Clear,
    /// It could not be measured, which changes nothing.
    Unknown,
}

/// The verdict on each kind that the athlete's data can tell.
pub fn judge(inputs: &Inputs, assessment: &Assessment) -> Vec<(Kind, Verdict)> {
    let others = [
        (Kind::Health, training::health(inputs, assessment)),
        (Kind::Device, connection::silent_device(inputs)),
        (Kind::Watch, connection::undelivered_workouts(inputs)),
        (Kind::Source, connection::failing_sources(inputs)),
    ];
    training::alerts(inputs, assessment).into_iter().chain(others).collect()
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// The derived error would not name the word that is wrong.
impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::deserialize(StrDeserializer::<D::Error>::new(&name)).map_err(|_| {
            D::Error::custom(format!(
                "`{name:.40}` is no kind of issue. Those on training are {}, and every issue names its own",
                list(&alerts::Kind::all())
            ))
        })
    }
}

impl Kind {
    /// A number near its limit comes and goes, so these stay open for a day after they clear.
    pub fn is_training_alert(self) -> bool {
        matches!(self, Self::Training(_))
    }
}

impl Finding {
    fn new(
        level: Level,
        title: impl Into<String>,
        seen: &[String],
        usual: &str,
        advice: &str,
    ) -> Self {
        let seen: String = seen.iter().map(|line| format!("- {line}\n")).collect();
        let body = format!(
            "**What was seen**\n\n{seen}\n**Against**\n\n{usual}\n\n**What to do**\n\n{advice}"
        );
        Self { level, title: title.into(), body, causes: Vec::new() }
    }
}

impl Verdict {
    /// For a rule that found nothing.
    fn clear_if(measured: bool) -> Self {
        if measured { Self::Clear } else { Self::Unknown }
    }
}

fn is_fresh(inputs: &Inputs, source: Source) -> bool {
    inputs.stale.iter().all(|stale| stale.source != source)
}
