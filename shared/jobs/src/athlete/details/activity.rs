//! What is cached of one activity, and what must be asked for.

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_analysis::details::course::Pacing;
use feedzone_analysis::details::course::cycling::BIKE;
use feedzone_analysis::details::dfa::Dfa;
use feedzone_analysis::details::power::PowerDetail;
use feedzone_analysis::details::terrain::{self, ActivityTerrain};
use feedzone_analysis::details::{self, ActivityDetail};
use feedzone_documents::latest::activities;
use feedzone_documents::plan_match::PowerRequest;
use feedzone_model::{Activity, Athlete, Family, Interval, Streams};
use feedzone_recording::Trace;
use feedzone_services::intervals::{IntervalsError, StreamKinds};
use serde::{Deserialize, Serialize};

const SHORTEST_PAUSE: TimeDelta = TimeDelta::minutes(15);
const LONGEST_PAUSE: TimeDelta = TimeDelta::hours(24);

type Answer<T> = Result<T, IntervalsError>;

/// Each `*_from` is the state of the activity when that part last arrived. A failed request leaves
/// it as it was, so the next run asks again.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CachedActivity {
    pub(crate) detail: ActivityDetail,
    intervals_from: Option<Revision>,
    /// Set while the service may not have analysed the activity yet.
    intervals_again_at: Option<DateTime<Utc>>,
    terrain_from: Option<Revision>,
    dfa_from: Option<Revision>,
    power_from: Option<Revision>,
    messages_from: Option<Revision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Revision {
    of_activity: Option<String>,
    /// The athlete can set these without a change of the activity's own revision.
    #[serde(skip_serializing_if = "Option::is_none")]
    ignores_power: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ignores_hr: Option<bool>,
}

fn revision(row: &Activity) -> Option<Revision> {
    let Activity { ignores_power, ignores_hr, .. } = *row;
    Some(Revision { of_activity: row.revision.clone(), ignores_power, ignores_hr })
}

pub(crate) struct Measurements {
    pub(crate) terrain: Option<ActivityTerrain>,
    pub(crate) pacing: Option<Pacing>,
    pub(crate) dfa: Option<Dfa>,
    pub(crate) power: Option<PowerDetail>,
}

impl Measurements {
    /// `mass` is of rider and bike.
    pub(crate) fn of(
        streams: &Streams,
        kinds: StreamKinds,
        power: Option<PowerRequest>,
        mass: Option<f64>,
    ) -> Self {
        Self {
            terrain: kinds.track.then(|| ActivityTerrain::measure(streams)),
            pacing: kinds.track.then(|| Pacing::measure(streams, mass)).flatten(),
            dfa: kinds.dfa.then(|| Dfa::measure(streams)).flatten(),
            power: power.map(|request| request.measure(streams)),
        }
    }
}

/// Of rider and bike, on a ride.
pub(crate) fn mass(athlete: &Athlete, row: &Activity) -> Option<f64> {
    let rider = row.weight.or(athlete.profile.weight).filter(|_| row.family() == Family::Cycling);
    rider.map(|kg| kg + BIKE)
}

fn shows_dfa(row: &Activity, today: NaiveDate) -> bool {
    details::has_details(row, today) && row.has_stream("dfa_a1")
}

fn has_chat(row: &Activity, today: NaiveDate) -> bool {
    activities::shows_messages(row, today) && row.chat_id.is_some()
}

impl CachedActivity {
    pub(crate) fn with_laps(row: &Activity, intervals: Vec<Interval>) -> Self {
        let detail = ActivityDetail { intervals, ..ActivityDetail::default() };
        Self { detail, intervals_from: revision(row), ..Self::default() }
    }

    /// Measures an import's trace as a fetched recording is measured.
    pub(crate) fn measure(
        &mut self,
        (athlete, row): (&Athlete, &Activity),
        trace: &Trace,
        power: Option<PowerRequest>,
        today: NaiveDate,
    ) {
        let Some(kinds) = self.needs_streams(row, today, power.as_ref()) else { return };
        let mut measured = Measurements::of(&trace.streams(), kinds, power, mass(athlete, row));
        // A trace's positions are made up.
        measured.terrain.iter_mut().for_each(ActivityTerrain::redact);
        self.keep(row, kinds, measured);
    }

    /// Without the parts that no document shows for this row any more.
    pub(crate) fn still_shown(mut self, row: &Activity, today: NaiveDate) -> Self {
        if !details::has_details(row, today) {
            (self.detail.intervals, self.intervals_from, self.intervals_again_at) =
                (Vec::new(), None, None);
        }
        if !terrain::needs_streams(row) {
            (self.detail.terrain, self.detail.pacing, self.terrain_from) = (None, None, None);
        }
        if !shows_dfa(row, today) {
            (self.detail.dfa, self.dfa_from) = (None, None);
        }
        let has_lost_power = row.stream_types.is_some() && !row.has_stream("watts");
        if has_lost_power || !details::window(today).contains(row.date()) {
            (self.detail.power, self.power_from) = (None, None);
        }
        if !has_chat(row, today) {
            (self.detail.messages, self.detail.messages_unavailable, self.messages_from) =
                (Vec::new(), false, None);
        }
        self
    }

    pub(crate) fn expire(&mut self) {
        (self.intervals_from, self.terrain_from, self.dfa_from) = (None, None, None);
        self.power_from = None;
    }

    pub(crate) fn current_intervals(&self, row: &Activity) -> Option<&[Interval]> {
        let is_final = row.is_hidden_now.is_some() && !self.detail.intervals.is_empty();
        (is_final || self.intervals_from == revision(row)).then_some(&self.detail.intervals)
    }

    pub(crate) fn retry_at(&self) -> Option<DateTime<Utc>> {
        self.intervals_again_at
    }

    pub(crate) fn needs_intervals(
        &self,
        row: &Activity,
        today: NaiveDate,
        now: DateTime<Utc>,
        daily: bool,
    ) -> bool {
        let waited = self.intervals_again_at.is_some_and(|time| daily || time <= now);
        details::has_details(row, today) && (waited || self.intervals_from != revision(row))
    }

    pub(crate) fn needs_streams(
        &self,
        row: &Activity,
        today: NaiveDate,
        power: Option<&PowerRequest>,
    ) -> Option<StreamKinds> {
        let track = terrain::needs_streams(row) && self.terrain_from != revision(row);
        let dfa = shows_dfa(row, today) && self.dfa_from != revision(row);
        let cached = self.detail.power.as_ref().filter(|_| self.power_from == revision(row));
        let power = power
            .is_some_and(|request| !cached.is_some_and(|cached| request.is_answered_by(cached)));
        (track || dfa || power).then_some(StreamKinds { track, dfa, power })
    }

    /// Nothing in the row tells of a further message, so a chat is also read when that is `due`.
    pub(crate) fn needs_messages(&self, row: &Activity, today: NaiveDate, due: bool) -> bool {
        has_chat(row, today)
            && (due || self.detail.messages_unavailable || self.messages_from != revision(row))
    }

    pub(crate) fn take_intervals(
        &mut self,
        row: &Activity,
        answer: Answer<Vec<Interval>>,
        now: DateTime<Utc>,
    ) -> Answer<()> {
        match answer {
            Ok(intervals) => {
                self.intervals_again_at = intervals.is_empty().then(|| now + pause(row, now));
                self.detail.intervals =
                    intervals.into_iter().map(|it| it.without_ignored(row)).collect();
            }
            Err(error) if error.is_gone() => {
                (self.detail.intervals, self.intervals_again_at) = (Vec::new(), None)
            }
            Err(error) => return Err(error),
        }
        self.intervals_from = revision(row);
        Ok(())
    }

    pub(crate) fn take_measurements(
        &mut self,
        row: &Activity,
        kinds: StreamKinds,
        answer: Answer<Measurements>,
    ) -> Answer<()> {
        answer.map(|measured| self.keep(row, kinds, measured))
    }

    fn keep(&mut self, row: &Activity, kinds: StreamKinds, measured: Measurements) {
        let Measurements { terrain, pacing, dfa, power } = measured;
        if kinds.power {
            (self.detail.power, self.power_from) = (power, revision(row));
        }
        if kinds.track {
            (self.detail.terrain, self.terrain_from) = (terrain, revision(row));
            self.detail.pacing = pacing;
        }
        if kinds.dfa {
            (self.detail.dfa, self.dfa_from) = (dfa, revision(row));
        }
    }

    pub(crate) fn take_messages(
        &mut self,
        row: &Activity,
        answer: Answer<Vec<String>>,
    ) -> Answer<()> {
        self.detail.messages_unavailable = answer.is_err();
        (self.detail.messages, self.messages_from) = (answer?, revision(row));
        Ok(())
    }
}

/// As long again as the activity has been without intervals, so the pauses double.
fn pause(row: &Activity, now: DateTime<Utc>) -> TimeDelta {
    let uploaded = row.revision.as_deref().and_then(|time| DateTime::parse_from_rfc3339(time).ok());
    uploaded.map_or(LONGEST_PAUSE, |time| now - time.to_utc()).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}
