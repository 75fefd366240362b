//! The last seven days before a race, each sized by its load.

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::stage::Race;
use feedzone_model::DateExt;

use super::days::Days;
use crate::compose::Order;
use crate::library::{self, Kind, Template};
use crate::preferences::Sport;
use crate::{Session, Situation};

/// Fitness, and with it each day's limit, falls to about this share from one day of race week to the next.
const FADING: f64 = 0.987;

/// `share` is how much of each day's limit is used.
pub(super) fn sessions(days: &Days, share: f64) -> Vec<Session> {
    // The week's other days are planned after these, and their easy time counts too.
    let mut limits = days.limits.clone();
    limits.expected_minutes = days.free_minutes().min(days.budget(0.5)) / 2;
    let mut new: Vec<Session> = Vec::new();
    for date in days.free().filter(|date| days.stage(*date).phase == Phase::RaceWeek) {
        let (Some(race), Some(limit)) = (days.stage(date).race, days.limits.most_load.get(&date))
        else {
            continue;
        };
        let limit = limit * FADING.powi(date.days_since(days.situation.today()).clamp(0, 7) as i32);
        let options =
            days.situation.race_week_sessions(race, date, days.room(date), (limit, share));
        let is_allowed = |session: &Session| {
            limits.allows(&days.with(&[&new[..], std::slice::from_ref(session)].concat()))
        };
        let chosen = options.into_iter().find(is_allowed);
        new.extend(chosen);
    }
    new
}

impl Situation<'_> {
    /// What suits the day, the best first, each as long as the minutes and a share of the limit
    /// on its load allow. Frequency is to stay, so its shortest form may use the whole limit.
    pub(crate) fn race_week_sessions(
        &self,
        race: Race,
        date: NaiveDate,
        minutes: u32,
        (limit, share): (f64, f64),
    ) -> Vec<Session> {
        let sports = self.sports();
        let days_out = race.date.days_since(date);
        // A triathlete's race has one sport on the calendar, and all three keep turning over.
        let sport = match (sports.len(), days_out) {
            (3, 6 | 3) => Sport::Swim,
            (3, 4 | 1) => Sport::Run,
            (3, _) => Sport::Bike,
            _ => race
                .family
                .and_then(Sport::of)
                .filter(|sport| *sport != Sport::Gym)
                .unwrap_or(sports[0]),
        };
        let of_kind =
            |kind| library::of_kind(sport, kind).filter(|template| template.slot.is_none());
        let special: Option<&Template> = match days_out {
            7 => of_kind(Kind::RacePace).next(),
            5 => of_kind(Kind::Opener).next(),
            2 => of_kind(Kind::Opener).last(),
            _ => None,
        };
        let special = special.filter(|_| !self.must_be_easy(date));
        let steady = of_kind(Kind::Endurance).next().filter(|_| !matches!(days_out, 1 | 6));
        let sized = |template: &'static Template| {
            let lengths = (template.minutes[0]..=template.minutes[1].min(minutes))
                .rev()
                .filter(|each| each % 5 == 0);
            let sessions =
                lengths.filter_map(|minutes| Order::new(template, date, minutes).compose(self));
            let mut shortest = None;
            for session in sessions.filter(|session| session.load <= Some(limit)) {
                if session.load <= Some(limit * share) {
                    return Some(session);
                }
                shortest = Some(session);
            }
            shortest
        };
        [special, steady, of_kind(Kind::Recovery).next()]
            .into_iter()
            .flatten()
            .filter_map(sized)
            .collect()
    }
}
