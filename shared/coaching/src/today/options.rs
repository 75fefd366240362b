//! The sessions from which a free day's two options are chosen.

use chrono::Datelike;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::prescription::REDUCED_VOLUME;
use feedzone_model::{DateExt, format};

use super::{APART, Ask, Offer, differ};
use crate::checkin::Light;
use crate::compose::Order;
use crate::library::{self, Kind, Slot};
use crate::preferences::{Push, Sport};
use crate::rules::MOST_HARD_SHARE;
use crate::volume::share_of_full_week;
use crate::{Session, habits};

impl Offer<'_> {
    pub(super) fn two_options(&mut self, ask: Ask) -> Vec<Session> {
        let mut candidates = self.candidates(ask).into_iter();
        let Some(first) = candidates.next() else { return Vec::new() };
        let second = candidates.find(|second| differ(&first, second));
        let (date, log) = (self.plan.date, self.situation.log);
        if ask.minutes.is_none() && habits::prefers_shorter(log, date.weekday()) {
            self.plan.reasons.push(format!(
                "You mostly take the shorter option on {}s, so both are shorter.",
                format::weekday(date)
            ));
        }
        self.plan.reasons.extend(self.reason_for(&first));
        [Some(first), second].into_iter().flatten().collect()
    }

    fn reason_for(&self, first: &Session) -> Option<String> {
        let margins = self.limits.margins(&self.others);
        let is_beside_hard = self
            .others
            .iter()
            .any(|each| each.kind.is_hard() && each.date.days_since(self.plan.date).abs() == 1);
        Some(match self.plan.phase {
            Phase::RaceWeek => "It is race week: keep moving, and arrive fresh.".to_owned(),
            Phase::Recovery => "These are days of recovery, so both are easy.".to_owned(),
            _ if self.situation.has_trained_today() => {
                "You have trained today already, so more is optional, and easy.".to_owned()
            }
            _ if first.kind.is_hard() => {
                format!("The week has room for a hard day: it has {} so far.", margins.hard_days)
            }
            _ if self.limits.is_beginning => "Your first weeks are all easy.".to_owned(),
            _ if !self.plan.checkin.allows_hard() => return None,
            _ if self.limits.easy_only.contains(&self.plan.date) => {
                "You are coming back from soreness or illness, so both are easy.".to_owned()
            }
            _ if is_beside_hard => "A hard day lies beside this one, so it is easy.".to_owned(),
            _ if margins.hard_days >= self.limits.most_hard_days => {
                "The week has its hard days, so this one is easy.".to_owned()
            }
            _ => return None,
        })
    }

    /// Every session that today allows, the best first.
    pub fn candidates(&self, ask: Ask) -> Vec<Session> {
        let (situation, date) = (&self.situation, self.plan.date);
        let (stage, most) = (situation.stage(date), self.room().min(self.minutes_left()));
        let sports = self.sports_by_need();
        if let Some(race) = stage.race.filter(|_| stage.phase == Phase::RaceWeek) {
            return self.in_race_week(&sports, race.date.days_since(date), most);
        }
        let minutes =
            |usual: f64| ask.minutes.unwrap_or_else(|| self.usual_minutes(usual)).min(most) / 5 * 5;
        let usual = |sport: Sport| if sport == Sport::Bike { 70.0 } else { 45.0 };
        let hard =
            sports.iter().filter(|sport| **sport != Sport::Swim || sports.len() == 1).take(2);
        let hard: Vec<Session> = hard
            .flat_map(|sport| {
                self.hard(
                    *sport,
                    minutes(usual(*sport) * 1.1).max(45.min(most)).min(self.longest(*sport)),
                )
            })
            .collect();
        let has_long =
            self.others.iter().any(|each| self.limits.week.contains(each.date) && each.is_long());
        let wants_long = date.weekday().number_from_monday() > 5
            && !has_long
            && !situation.has_trained_today()
            && !self.limits.easy_only.contains(&date)
            && self.plan.checkin.allows_hard();
        let long = sports
            .iter()
            .find(|sport| **sport != Sport::Swim)
            .filter(|_| wants_long)
            .and_then(|sport| self.easy(*sport, Kind::Long, minutes(usual(*sport) * 2.1)));
        let easy = |kind: Kind, less: u32| {
            sports.iter().filter_map(move |sport| {
                let minutes = minutes(usual(*sport)).min(self.longest(*sport)).saturating_sub(less);
                let minutes = if kind == Kind::Recovery {
                    minutes.clamp(APART.min(most), 40)
                } else {
                    minutes
                };
                self.easy(*sport, kind, minutes)
            })
        };
        let steady: Vec<Session> = easy(Kind::Endurance, 0).collect();
        let (hard_first, hard_later) = hard.split_at(hard.len().min(1));
        // Without word on recovery, a hard workout is only the second choice.
        let lead = if self.plan.checkin.light == Light::Green {
            [hard_first, &steady]
        } else {
            [&steady[..steady.len().min(1)], hard_first]
        };
        let gentler = easy(Kind::Recovery, APART)
            .chain(easy(Kind::Endurance, APART))
            .chain(easy(Kind::Technique, 0));
        let all = long
            .into_iter()
            .chain(lead.concat())
            .chain(steady.clone())
            .chain(gentler)
            .chain(hard_later.iter().cloned());
        let mut candidates: Vec<Session> = Vec::new();
        for session in all.filter(|session| self.allows(session)) {
            if !candidates.contains(&session) {
                candidates.push(session);
            }
        }
        candidates
    }

    fn longest(&self, sport: Sport) -> u32 {
        self.limits.history.session_limit(sport, self.plan.date) / 5 * 5
    }

    /// Short ones: a little race pace five days out, an opener two days out, and otherwise easy.
    fn in_race_week(&self, sports: &[Sport], days_out: i64, most: u32) -> Vec<Session> {
        let (situation, date) = (&self.situation, self.plan.date);
        let share = self.volume.of_week(&situation.stage(date)) / 4.0;
        let minutes =
            if days_out == 1 { 20 } else { (share as u32 / 5 * 5).clamp(20, 60) }.min(most);
        let kind = match days_out {
            _ if self.limits.easy_only.contains(&date) || self.limits.is_beginning => None,
            5 => Some(Kind::RacePace),
            2 => Some(Kind::Opener),
            _ => None,
        };
        let sharp = kind.zip(sports.first()).and_then(|(kind, sport)| {
            let template =
                library::of_kind(*sport, kind).filter(|it| it.is_for_race_week()).last()?;
            Order::new(template, date, minutes.max(template.minutes[0]).min(most))
                .compose(situation)
        });
        let easy = [(Kind::Endurance, minutes), (Kind::Recovery, minutes.min(20))].into_iter();
        let easy = easy.flat_map(|(kind, minutes)| {
            sports.iter().filter_map(move |sport| self.easy(*sport, kind, minutes))
        });
        sharp.into_iter().chain(easy).filter(|session| self.allows(session)).collect()
    }

    /// A session's length in a week of about seven hours, scaled to this athlete and this day.
    fn usual_minutes(&self, usual: f64) -> u32 {
        let (situation, date) = (&self.situation, self.plan.date);
        let full_week = f64::from(self.volume.level);
        let hours = (full_week / if usual >= 70.0 { 480.0 } else { 300.0 }).clamp(0.7, 1.4);
        let factors = [
            (true, share_of_full_week(&situation.stage(date))),
            (
                self.plan.checkin.light == Light::Yellow || situation.must_be_easy(date),
                REDUCED_VOLUME,
            ),
            (habits::prefers_shorter(situation.log, date.weekday()), habits::SHORTER),
        ];
        let factor: f64 =
            factors.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product();
        ((usual * hours * factor) as u32).max(30)
    }

    /// The sport that has waited longest comes first.
    fn sports_by_need(&self) -> Vec<Sport> {
        let mut sports = self.sports();
        let recent = self.situation.inputs.athlete.activities_in(self.situation.inputs.last(14));
        let last = |sport: &Sport| {
            recent
                .iter()
                .find(|done| Sport::of(done.family()) == Some(*sport))
                .map(|done| done.date())
        };
        sports.sort_by_key(last);
        sports
    }

    fn hard(&self, sport: Sport, minutes: u32) -> Vec<Session> {
        let (situation, date) = (&self.situation, self.plan.date);
        let margins = self.limits.margins(&self.others);
        let most = if situation.preferences.push == Push::Gentle { 1 } else { 2 };
        if !self.plan.checkin.allows_hard()
            || margins.hard_days >= most
            || situation.has_trained_today()
            || (sport == Sport::Run
                && self.limits.history.run_walk(self.limits.week.first).is_some())
        {
            return Vec::new();
        }
        let stage = situation.stage(date);
        let week = f64::from(self.limits.expected_minutes.max(margins.minutes + minutes));
        let share = if stage.is_easy_week { 0.4 } else { 0.55 };
        let work = (week * MOST_HARD_SHARE * share).max(15.0);
        let slots = if margins.hard_days == 0 && !stage.is_easy_week {
            [Slot::First, Slot::Second]
        } else {
            [Slot::Second, Slot::First]
        };
        let of_slot = |slot| {
            let templates = situation.hard_templates(sport, slot, &stage).into_iter();
            let orders = templates.flat_map(|template| {
                [1.0, 0.6]
                    .map(|cut| Order { work: work * cut, ..Order::new(template, date, minutes) })
            });
            orders.filter_map(|order| order.compose(situation)).find(|session| self.allows(session))
        };
        slots.into_iter().filter_map(of_slot).collect()
    }
}
