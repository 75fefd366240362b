//! What a model answers, and the sessions that come of it.

use chrono::NaiveDate;
use feedzone_coaching::preferences::Sport;
use feedzone_coaching::{Session, Situation};
use feedzone_model::{Family, parse_date};
use feedzone_render::words::clipped;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::numbers::Numbers;
use crate::free_text::steps_only;

const MOST_SESSIONS: usize = 21;
const SHORTEST_MINUTES: u32 = 10;
const LONGEST_TEXT: usize = 3000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Proposal {
    /// None leaves the rule-based ones.
    pub(super) sessions: Vec<Proposed>,
    /// Of a block, from 1.
    pub(super) draft: usize,
    pub(super) words: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Proposed {
    date: String,
    /// From 1. 0 is the model's own workout, in the fields below.
    candidate: usize,
    sport: String,
    name: String,
    text: String,
}

/// What a model chooses from, and what its own workouts are measured by.
pub(super) struct Choice<'a> {
    pub(super) situation: &'a Situation<'a>,
    pub(super) candidates: &'a [Session],
    /// How many times as long as the longest candidate of its sport an own workout may be.
    pub(super) stretch: f64,
    /// No word of the model's may then reach the calendar, which is shared.
    pub(super) saw_private: bool,
}

impl Proposal {
    /// Servers that enforce no schema put fences or a sentence around the object.
    pub(super) fn read(answer: &str) -> Result<Self, Vec<String>> {
        let object = answer.find('{').zip(answer.rfind('}'));
        let object = object.and_then(|(start, end)| answer.get(start..=end)).unwrap_or(answer);
        let proposal: Self = serde_json::from_str(object)
            .map_err(|error| vec![format!("It is not the JSON object asked for: {error}")])?;
        if proposal.sessions.len() > MOST_SESSIONS {
            return Err(vec![format!("It has more than {MOST_SESSIONS} sessions")]);
        }
        Ok(proposal)
    }

    /// In the subset that both services enforce: every key required, and no bounds.
    pub(super) fn schema(keys: &[&str]) -> Value {
        let object = |properties: Value| {
            let required: Vec<_> =
                properties.as_object().into_iter().flat_map(|it| it.keys()).collect();
            json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
        };
        let (text, whole) = (json!({"type": "string"}), json!({"type": "integer"}));
        let session =
            json!({"date": text, "candidate": whole, "sport": text, "name": text, "text": text});
        let all = json!({"sessions": {"type": "array", "items": object(session)}, "draft": whole, "words": text});
        object(keys.iter().map(|key| (*key, all[key].clone())).collect())
    }
}

impl Choice<'_> {
    /// All on `day`, if that is given. Fails with everything that is wrong with them.
    pub(super) fn sessions(
        &self,
        proposal: &Proposal,
        day: Option<NaiveDate>,
    ) -> Result<Vec<Session>, Vec<String>> {
        let (mut sessions, mut objections) = (Vec::new(), Vec::new());
        for (at, proposed) in proposal.sessions.iter().enumerate() {
            match self.session(proposed, day) {
                Ok(session) => sessions.push(session),
                Err(objection) => objections.push(format!("Session {}: {objection}", at + 1)),
            }
        }
        sessions.sort_by_key(|session| session.date);
        if objections.is_empty() { Ok(sessions) } else { Err(objections) }
    }

    fn session(&self, proposed: &Proposed, day: Option<NaiveDate>) -> Result<Session, String> {
        let date =
            day.or_else(|| parse_date(&proposed.date)).ok_or("its date is not YYYY-MM-DD")?;
        match proposed.candidate.checked_sub(1).map(|at| self.candidates.get(at)) {
            Some(Some(candidate)) => {
                let mut session = candidate.clone();
                session.date = date;
                Ok(session)
            }
            Some(None) => Err(format!("there is no candidate {}", proposed.candidate)),
            None => self.own(proposed, date),
        }
    }

    fn own(&self, proposed: &Proposed, date: NaiveDate) -> Result<Session, String> {
        let (sport, kind) = match proposed.sport.trim().to_lowercase().as_str() {
            "ride" | "bike" => (Sport::Bike, "Ride"),
            "run" => (Sport::Run, "Run"),
            "swim" => (Sport::Swim, "Swim"),
            _ => return Err("its sport must be Ride, Run or Swim".to_owned()),
        };
        let alike = self.candidates.iter().filter(|each| each.family() == Family::of(Some(kind)));
        let longest = alike.max_by_key(|each| each.minutes);
        let longest =
            longest.ok_or_else(|| format!("no candidate is a {kind}, so it cannot be"))?;
        if proposed.text.len() > LONGEST_TEXT {
            return Err("its text is too long".to_owned());
        }
        let profile = &self.situation.inputs.athlete.profile;
        let written = |text: &str| {
            Session::written(profile, (date, kind, longest.indoor), "", text).map_err(|problems| {
                problems.iter().take(5).map(ToString::to_string).collect::<Vec<_>>().join(" ")
            })
        };
        // Nothing checks what notes and cues say.
        let text = steps_only(Some(&written(&proposed.text)?.text), Some(kind), profile)
            .ok_or("its text has no steps")?;
        let mut session = written(&text)?;
        let most = (f64::from(longest.minutes) * self.stretch) as u32;
        if !(SHORTEST_MINUTES..=most).contains(&session.minutes) {
            return Err(format!(
                "it lasts {} min, and must last from {SHORTEST_MINUTES} to {most}",
                session.minutes
            ));
        }
        let known = Numbers::of(&[text, format!("{} min", session.minutes)]);
        session.name = Some(clipped(&proposed.name, (60, 240)))
            .filter(|name| !self.saw_private && !name.is_empty() && known.cover(name))
            .unwrap_or_else(|| format!("Coach's {} ({sport})", session.kind));
        let steps = session.text.lines().filter(|line| !line.is_empty());
        session.summary = Some(clipped(&steps.collect::<Vec<_>>().join(" "), (240, 400)));
        Ok(session)
    }
}
