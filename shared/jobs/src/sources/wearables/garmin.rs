//! Garmin's readings, laid under the athlete's own records.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use feedzone_model::{Activity, TrainingEffect, Wellness, Window};
use feedzone_services::garmin::{Garmin, refuses_the_key};
use serde::{Deserialize, Serialize};

use crate::settings::Service;
use crate::sources::accounts;
use crate::state::accounts::Accounts;
use crate::{ErrorKind, Failure, Job};

/// Two records of one activity start within this of each other.
const SAME_START: TimeDelta = TimeDelta::minutes(2);
/// Training effect is for reviews, which look no further back.
const EFFECT_DAYS: i64 = 42;

/// Both lists are oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Readings {
    pub(crate) days: Vec<Wellness>,
    effects: Vec<(NaiveDateTime, TrainingEffect)>,
}

impl Readings {
    /// `None`, and no request, without a key.
    pub(crate) async fn fetch(
        job: &Job,
        accounts: &Accounts,
        window: Window,
    ) -> Option<Result<Self, Failure>> {
        Some(match accounts::garmin_key(job, accounts).transpose()? {
            Ok(key) => Self::fetch_with(job, key, window).await,
            Err(failure) => Err(failure),
        })
    }

    pub(crate) async fn fetch_with(
        job: &Job,
        key: feedzone_http::Secret,
        window: Window,
    ) -> Result<Self, Failure> {
        let base = job.sources.service_base(Service::Garmin)?;
        let garmin = Garmin::new(job.connections.downloads(), base, key);
        let first = Window::ending(window.last, EFFECT_DAYS).first.max(window.first);
        let read = async {
            let days = garmin.days(window).await?;
            Ok(Self { days, effects: garmin.effects(Window { first, ..window }).await? })
        };
        read.await.map_err(|error| {
            if !refuses_the_key(&error) {
                return Service::Garmin.failure(error);
            }
            job.connections.tokens.note_refusal(Service::Garmin);
            Failure {
                cause: "Garmin refuses your key: it has expired, or is mistyped".to_owned(),
                remedy: feedzone_render::anomalies::NEW_GARMIN_KEY.to_owned(),
                kind: ErrorKind::Settings,
            }
        })
    }

    /// With what was fetched for the window in place of what was held of it.
    pub(crate) fn replace(&mut self, window: Window, fetched: Self) {
        self.days.retain(|day| !window.contains(day.date));
        self.days.extend(fetched.days);
        self.days.sort_by_key(|day| day.date);
        self.effects.retain(|(start, _)| !window.contains(start.date()));
        self.effects.extend(fetched.effects);
        self.effects.sort_by_key(|(start, _)| *start);
    }

    pub(crate) fn within(&self, window: Window) -> Self {
        let mut part = self.clone();
        part.days.retain(|day| window.contains(day.date));
        part.effects.retain(|(start, _)| window.contains(start.date()));
        part
    }

    /// The day of each workout that Garmin has more than these. They are counted by day, since a
    /// logged workout has no time.
    pub(crate) fn beyond(&self, activities: &[Activity]) -> Vec<NaiveDate> {
        let dates: Vec<NaiveDate> = self.effects.iter().map(|(start, _)| start.date()).collect();
        let held = |date: NaiveDate| activities.iter().filter(|it| it.date() == date).count();
        let days = dates.chunk_by(|a, b| a == b);
        days.flat_map(|day| day.iter().skip(held(day[0]))).copied().collect()
    }

    /// A value that the athlete's records have already stays. `wellness` is oldest first.
    pub(crate) fn fill(&self, activities: &mut [Activity], wellness: &mut Vec<Wellness>) {
        for day in &self.days {
            match wellness.binary_search_by_key(&day.date, |own| own.date) {
                Ok(at) => wellness[at].fill_from(day),
                Err(at) => wellness.insert(at, day.clone()),
            }
        }
        for (start, effect) in &self.effects {
            let of_day = activities.iter_mut().filter(|activity| activity.date() == start.date());
            let gaps = of_day.filter_map(|it| Some(((it.start.clock()? - *start).abs(), it)));
            let nearest = gaps.filter(|(gap, _)| *gap <= SAME_START).min_by_key(|(gap, _)| *gap);
            if let Some((_, activity)) = nearest {
                activity.training_effect = Some(*effect);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn an_effect_joins_the_one_activity_that_started_with_it() {
        let effects = json!({"effects": [
            ["2026-03-09T08:00:50", {"aerobic": 2.8}], ["2026-03-09T17:00:00", {"aerobic": 4.0}],
        ]});
        let starts = ["07:59:00", "08:01:00", "17:05:00"]
            .map(|time| json!({"start": format!("2026-03-09T{time}")}));
        let mut activities: Vec<Activity> = from_value(json!(starts)).unwrap();
        from_value::<Readings>(effects).unwrap().fill(&mut activities, &mut Vec::new());
        let joined = activities.iter().map(|it| it.training_effect.map(|effect| effect.aerobic));
        assert_eq!(joined.collect::<Vec<_>>(), [None, Some(2.8), None]);
    }
}
