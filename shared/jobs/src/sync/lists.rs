//! The four requests of every run: profile, activities, wellness and calendar.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use chrono::{NaiveDate, TimeDelta};
use feedzone_analysis::Source;
use feedzone_model::{Activity, Athlete, DateExt, Event, Profile, Wellness, Window};
use feedzone_services::intervals::IntervalsError;
use feedzone_store::ContentId;

use super::staleness::Staleness;
use super::{Run, hidden};
use crate::Failure;
use crate::athlete::cache;
use crate::athlete::reach::Reach;
use crate::state::contents::StoreContents;
use crate::state::owner;

/// How long a list must stay empty before we believe that its records were all deleted.
const DOUBT: TimeDelta = TimeDelta::hours(24);

/// The four answers, any of which may be a failure.
pub(super) struct Lists {
    reach: Reach,
    pub(super) profile: Result<Profile, IntervalsError>,
    /// Whom the key leads to, if the profile arrived.
    pub(super) athlete_id: Option<String>,
    activities: Result<Vec<Activity>, IntervalsError>,
    wellness: Result<Vec<Wellness>, IntervalsError>,
    events: Result<Vec<Event>, IntervalsError>,
}

impl Lists {
    /// Fails when the key is refused or is another athlete's, or nothing at all arrives.
    pub(super) async fn fetch(
        run: &Run<'_>,
        stored: &StoreContents,
        reach: Reach,
    ) -> Result<Self, Failure> {
        let Some(service) = &run.intervals else {
            let profile = Ok(run.settings.own_profile.clone());
            let (activities, wellness, events) = (Ok(Vec::new()), Ok(Vec::new()), Ok(Vec::new()));
            return Ok(Self { reach, profile, athlete_id: None, activities, wellness, events });
        };
        let (profile, activities, wellness, events) = tokio::join!(
            service.profile_and_id(),
            service.activities(reach.records),
            service.wellness(reach.records),
            service.events(reach.events),
        );
        let errors = [
            profile.as_ref().err(),
            activities.as_ref().err(),
            wellness.as_ref().err(),
            events.as_ref().err(),
        ];
        let refusal = errors.into_iter().flatten().find(|error| error.is_refusal());
        if let Some(error) = refusal.or(errors[0].filter(|_| errors.iter().all(Option::is_some))) {
            return Err(Failure::intervals("the athlete", error));
        }
        if let Ok((profile, id)) = &profile {
            owner::check(run.store, &stored.state, &stored.settings, profile, id).await?;
        }
        let athlete_id = profile.as_ref().ok().map(|(_, id)| id.clone());
        let profile = profile.map(|(profile, _)| profile);
        Ok(Self { reach, profile, athlete_id, activities, wellness, events })
    }

    /// These are of another account than the last sync's, so nothing that is cached holds.
    pub(super) fn is_switch(&self, stored: &StoreContents) -> bool {
        self.athlete_id.as_ref().and_then(|id| owner::is_another(&stored.state, id)) == Some(true)
    }

    /// Of the athlete within this reach, just as the service sent them, if all four lists arrived.
    pub(super) fn records_id(&self, reach: Reach) -> Result<Option<ContentId>, Failure> {
        self.as_sent(reach).map(|athlete| reach.id_of(&athlete)).transpose()
    }

    fn as_sent(&self, reach: Reach) -> Option<Athlete> {
        fn within<T: Record + Clone>(all: &[T], days: Window) -> Vec<T> {
            all.iter().filter(|record| days.contains(record.date())).cloned().collect()
        }
        let Self {
            profile: Ok(profile),
            activities: Ok(activities),
            wellness: Ok(wellness),
            events: Ok(events),
            ..
        } = self
        else {
            return None;
        };
        let (activities, wellness) =
            (within(activities, reach.records), within(wellness, reach.records));
        Some(Athlete::new(profile.clone(), activities, wellness, within(events, reach.events)))
    }

    /// Merges the answers into what is cached. Where one failed, what is cached stands, marked stale;
    /// with nothing cached, the run fails. If anything was cached, it also gives the first day of each
    /// month that may have changed.
    pub(super) fn merge(
        self,
        cached: Option<Athlete>,
        today: NaiveDate,
        run: &Run<'_>,
        stale: &mut Staleness,
    ) -> Result<(Athlete, Option<BTreeSet<NaiveDate>>), Failure> {
        // What is kept of hidden records must not pass to another account.
        let cached = cached.filter(|it| cache::is_same_account(it, self.profile.as_ref().ok()));
        let mut merger =
            Merger { holds: cached.is_some(), today, run, stale, touched: BTreeSet::new() };
        let (profile, activities, wellness, events) = cached.unwrap_or_default().into_parts();
        let (asked, kept) = (self.reach, Reach::full(today));
        let athlete = Athlete::new(
            merger.accept(Source::Athlete, "the athlete", self.profile)?.unwrap_or(profile),
            merger.list(self.activities, activities, asked.records, kept.records)?,
            merger.list(self.wellness, wellness, asked.records, kept.records)?,
            merger.list(self.events, events, asked.events, kept.events)?,
        );
        Ok((athlete, merger.holds.then_some(merger.touched)))
    }
}

trait Record: Sized + PartialEq {
    type Id: Eq + Hash;
    const SOURCE: Source;
    const LIST: &str;
    fn date(&self) -> NaiveDate;
    fn id(&self) -> Option<Self::Id>;
    /// Whether an athlete lists a record of this date before those of these days.
    fn goes_before(date: NaiveDate, days: Window) -> bool {
        date < days.first
    }
    /// Puts back into what was `sent` what the service has hidden since it was `cached`.
    fn keep_hidden(_sent: &mut Vec<Self>, _cached: &[Self], _asked: Window) {}
}

impl Record for Activity {
    type Id = String;
    const SOURCE: Source = Source::Activities;
    const LIST: &str = "the activities";
    fn date(&self) -> NaiveDate {
        self.start.date()
    }
    fn id(&self) -> Option<String> {
        self.id.clone()
    }
    fn goes_before(date: NaiveDate, days: Window) -> bool {
        date > days.last
    }
    fn keep_hidden(sent: &mut Vec<Self>, cached: &[Self], _: Window) {
        hidden::keep_activities(sent, cached);
    }
}

impl Record for Wellness {
    type Id = NaiveDate;
    const SOURCE: Source = Source::Wellness;
    const LIST: &str = "the wellness days";
    fn date(&self) -> NaiveDate {
        self.date
    }
    fn id(&self) -> Option<NaiveDate> {
        Some(self.date)
    }
    fn keep_hidden(sent: &mut Vec<Self>, cached: &[Self], asked: Window) {
        hidden::keep_wellness(sent, cached, asked);
    }
}

impl Record for Event {
    type Id = i64;
    const SOURCE: Source = Source::Events;
    const LIST: &str = "the calendar";
    fn date(&self) -> NaiveDate {
        self.start.date()
    }
    fn id(&self) -> Option<i64> {
        self.id
    }
}

struct Merger<'a, 'b> {
    holds: bool,
    today: NaiveDate,
    run: &'a Run<'a>,
    stale: &'a mut Staleness<'b>,
    touched: BTreeSet<NaiveDate>,
}

impl Merger<'_, '_> {
    fn accept<T>(
        &mut self,
        source: Source,
        what: &str,
        answer: Result<T, IntervalsError>,
    ) -> Result<Option<T>, Failure> {
        match answer {
            Err(error) if !self.holds => Err(Failure::intervals(what, &error)),
            answer => Ok(self.stale.note(source, what, answer)),
        }
    }

    fn list<T: Record>(
        &mut self,
        answer: Result<Vec<T>, IntervalsError>,
        mut cached: Vec<T>,
        asked: Window,
        kept: Window,
    ) -> Result<Vec<T>, Failure> {
        let answer = answer.and_then(|sent| self.believe(sent, &cached, asked));
        let month = |record: &T| record.date().start_of_month();
        let mut records = match self.accept(T::SOURCE, T::LIST, answer)? {
            Some(mut sent) => {
                T::keep_hidden(&mut sent, &cached, asked);
                // A record whose date was changed may be cached under its old one.
                let places: HashMap<T::Id, usize> = sent
                    .iter()
                    .zip(0..)
                    .filter_map(|(record, at)| Some((record.id()?, at)))
                    .collect();
                let mut is_known = vec![false; sent.len()];
                cached.retain(|record| {
                    let place = record.id().and_then(|id| places.get(&id).copied());
                    let is_replaced = place.is_some() || asked.contains(record.date());
                    match place.filter(|at| sent[*at] == *record) {
                        Some(at) => is_known[at] = true,
                        None => self.touched.extend(is_replaced.then(|| month(record))),
                    }
                    !is_replaced
                });
                let new = sent.iter().zip(is_known).filter(|(_, is_known)| !is_known);
                self.touched.extend(new.map(|(record, _)| month(record)));
                // The longer list keeps its memory, and its order.
                if sent.len() < cached.len() {
                    let at = cached.partition_point(|record| T::goes_before(record.date(), asked));
                    cached.splice(at..at, sent);
                    cached
                } else {
                    sent.append(&mut cached);
                    sent
                }
            }
            None => cached,
        };
        let too_far = records.extract_if(.., |record| !kept.contains(record.date()));
        self.touched.extend(too_far.map(|record| month(&record)));
        Ok(records)
    }

    /// People rarely delete all of their past at once, but a service in trouble may send `[]`.
    fn believe<T: Record>(
        &self,
        sent: Vec<T>,
        cached: &[T],
        asked: Window,
    ) -> Result<Vec<T>, IntervalsError> {
        let past = Window::new(asked.first, self.today.plus(-1));
        let vanished = sent.is_empty()
            && cached.iter().filter(|record| past.contains(record.date())).count() > 1;
        let for_long =
            self.stale.since(T::SOURCE).is_some_and(|since| self.run.job.now - since >= DOUBT);
        if vanished && !for_long {
            return Err(IntervalsError::Shape("the list is suddenly empty".into()));
        }
        Ok(sent)
    }
}
