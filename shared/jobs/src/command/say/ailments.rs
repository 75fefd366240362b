//! The days that soreness, injury and illness mark, and that a recovery gives back.

use chrono::NaiveDate;
use feedzone_analysis::today::ONCE_CLEARED;
use feedzone_coaching::log::{Entry, Hurts, Log, Trouble};
use feedzone_coaching::preferences;
use feedzone_model::{DateExt, Window, format};
use feedzone_render::words;
use feedzone_sentences::{Ailment, Intent, MOST_DAYS, Sport};

use super::planned;
use super::turn::Turn;
use crate::coach::{Reason, cleared, ended};

/// Stands for a part of the body, where a doctor has forbidden a sport.
const DOCTORS_ORDER: &str = "doctor's order";

const SEE_A_DOCTOR: &str = "Stop training, and get medical advice today. If it is happening now, or is severe, call \
    your emergency number.";
const HAVE_IT_SEEN: &str = "Stop training, and have that seen by a doctor, unless one has already.";
const UNTIL_CLEARED: &str = "I plan nothing until a doctor has cleared you.";
const IN_PREGNANCY: &str =
    "My plans and verdicts are not made for pregnancy, which also changes HRV and heart rate.";
const ASK_A_MIDWIFE: &str = "Agree your training with your midwife or doctor. Nothing was changed; to stop my plans, say \
    \"turn the loop off\".";
const PARTLY_CLEARED: &str = "I cannot read that as a clearance for all training from today, so do only what your doctor allows. \
    Nothing was changed.";
pub(super) const IN_DOUBT: &str = "If you have chest pain, trouble with your heart or breathing, a hot and swollen calf or brown \
    urine, have fainted or may have broken something: stop training, and get medical advice today. If it is severe, call your emergency number.";
pub(super) const WITH_A_FEVER: &str = "Never train with a fever.";
pub(super) const ON_AN_ORDER: &str = "Do only what your doctor or physio allows. For me to follow an order, say it as in \"the \
    doctor says no running for 6 weeks\".";
const WHEN_TO_ASK: &str =
    "Have it seen if it is swollen, hurts at rest or when you hop, or lasts a week.";
const IF_LIFTED: &str = "If your doctor lifts that, say \"the doctor has cleared me\".";

impl Turn<'_, '_> {
    /// It says what each is understood as.
    pub(super) fn ailments(&mut self, intents: &[Intent]) -> Vec<Entry> {
        let (mut ailments, mut hurts, mut healed) = (Vec::new(), Hurts::new(), Vec::new());
        let mut orders = Vec::new();
        for intent in intents {
            match intent {
                Intent::Forbidden(sport, last) => orders.push((planned(*sport), *last)),
                Intent::Ailing(ailment, last) => ailments.push((*ailment, *last)),
                Intent::Hurts(part, sports) => hurts
                    .entry(part.clone())
                    .or_default()
                    .extend(sports.iter().copied().map(planned)),
                Intent::Healed(part) => healed.push(part.as_str()),
                Intent::PartlyCleared => {
                    self.understood(PARTLY_CLEARED);
                    let is_stopped = self.stored.coach_log.stopped_since().is_some();
                    self.add(is_stopped.then(|| format!("{UNTIL_CLEARED} {ONCE_CLEARED}")));
                }
                Intent::Pregnant => {
                    self.understood(IN_PREGNANCY);
                    self.add([ASK_A_MIDWIFE.to_owned()]);
                }
                _ => {}
            }
        }
        // Of "I am ill, and ache all over", the illness says it all. Of two injuries, the longer counts.
        ailments.sort_by_key(|ailment| std::cmp::Reverse(*ailment));
        ailments.dedup_by(|lighter, graver| {
            lighter.0 != Ailment::Injured || graver.0 == Ailment::Injured
        });
        let is_stop = ailments.first().is_some_and(|(ailment, _)| *ailment >= Ailment::Broken);
        let (log, mut entries) = (self.stored.coach_log.clone(), Vec::new());
        for intent in intents.iter().filter(|_| !is_stop) {
            if let Intent::Recovered(from) = intent {
                entries.extend(self.recover(&log.clone().with(&entries), *from, &healed));
            }
        }
        for ailment in ailments {
            entries.extend(self.ail(&log.clone().with(&entries), ailment, &hurts, &orders));
        }
        entries
    }

    /// Only the words that name a doctor end a stop, and a healed calf ends nothing else.
    fn recover(&mut self, log: &Log, from: Option<Ailment>, healed: &[&str]) -> Vec<Entry> {
        let today = self.context().today;
        let is_marked =
            |wanted| log.days.range(today..).any(|(_, day)| day.trouble == Some(wanted));
        // "I am well again" answers the illness. Whether an injury has healed too must be said apart.
        let from = from
            .or((is_marked(Trouble::Ill) && is_marked(Trouble::Injured)).then_some(Ailment::Ill));
        let (mut entries, sentence) = match from {
            Some(Ailment::Alarming | Ailment::Broken) if log.stopped_since() == Some(today) => (
                cleared(log, today),
                "A doctor has cleared you. Today is still a rest day, and the first days back are easy.",
            ),
            Some(Ailment::Alarming | Ailment::Broken) if log.stopped_since().is_some() => {
                (cleared(log, today), "A doctor has cleared you. The first days back are easy.")
            }
            Some(Ailment::Sore | Ailment::Injured) => {
                (without(log, today, healed), "That no longer hurts.")
            }
            Some(Ailment::Ill) => {
                (ended(log, today, |it| it == Trouble::Ill), "Your illness is over.")
            }
            _ => (Reason::Recovered.marks(log, today, None), "You are well again."),
        };
        let (order, is_cleared) = (order_ends(log, today), from == Some(Ailment::Alarming));
        if !is_cleared {
            keep_order(log, today, &mut entries);
        }
        let after = log.clone().with(&entries);
        if after.stopped_since().is_some() {
            self.understood(format!(
                "I am glad that you feel better. {UNTIL_CLEARED} {ONCE_CLEARED}"
            ));
            return entries;
        }
        if let Some(last) = order.filter(|_| !is_cleared) {
            self.understood(format!(
                "I am glad that you feel better. Your doctor's order stands until {}.",
                format::day(last)
            ));
            self.add([IF_LIFTED.to_owned()]);
            return entries;
        }
        if let Some(last) = order.filter(|_| order_ends(&after, today).is_none()) {
            self.understood(format!(
                "A doctor has cleared you, which lifts the order that stood until {}.",
                format::day(last)
            ));
            self.add(["If that order still holds, say \"undo\".".to_owned()]);
            return entries;
        }
        self.understood(if entries.is_empty() {
            "Good. That is not marked for today, so nothing was changed."
        } else {
            sentence
        });
        let left = after.day(today).into_iter().flat_map(|day| day.hurts.keys());
        let mut left = words::listed(left.map(|part| (!part.is_empty()).then(|| part.clone())));
        if left.is_empty() && after.trouble(today) == Some(Trouble::Injured) {
            left = "injury".to_owned();
        }
        self.add((!left.is_empty()).then(|| {
            format!("I still go by your {left}. If all is over, say \"I am well again\".")
        }));
        entries
    }

    fn ail(
        &mut self,
        log: &Log,
        (ailment, last): (Ailment, Option<NaiveDate>),
        hurts: &Hurts,
        orders: &[(preferences::Sport, NaiveDate)],
    ) -> Vec<Entry> {
        let today = self.context().today;
        let said = match ailment {
            Ailment::Sore => Reason::Sore,
            Ailment::Injured => Reason::Injured,
            Ailment::Ill => Reason::Ill,
            Ailment::Alarming | Ailment::Broken => {
                self.understood(if ailment == Ailment::Broken {
                    HAVE_IT_SEEN
                } else {
                    SEE_A_DOCTOR
                });
                self.understood(UNTIL_CLEARED);
                let first = log.stopped_since().unwrap_or(today);
                return vec![Entry::Trouble(first, Some(Trouble::Stopped))];
            }
        };
        let Some((trouble, usual)) = said.trouble() else { return Vec::new() };
        let days = last.map_or(usual.into(), |last| last.days_since(today) + 1).clamp(1, MOST_DAYS);
        let last = today.plus(days - 1);
        self.understood(format!("You are {trouble}, from today until {}.", format::day(last)));
        let when_to_ask = (said == Reason::Injured).then(|| WHEN_TO_ASK.to_owned());
        self.add(match said == Reason::Injured && !orders.is_empty() {
            true => vec![IF_LIFTED.to_owned()],
            false => [format!(
                "Say \"I am well again\" if it passes sooner, or \"still {trouble}\" if it lasts."
            )]
            .into_iter()
            .chain(when_to_ask)
            .collect(),
        });
        // Soreness rules out running. One that rules out another sport is planned as an injury.
        let names_a_sport = hurts.values().any(|sports| !sports.is_empty());
        let reason = if said == Reason::Sore && names_a_sport { Reason::Injured } else { said };
        let mut entries = reason.marks(log, today, Some(days as u32));
        if said == Reason::Ill {
            return entries;
        }
        // A second part adds to the first, and "still injured" prolongs it.
        let is_named = !hurts.is_empty() || !orders.is_empty();
        let of_day = |date| {
            let day = log.day(date).filter(|day| day.trouble.is_some());
            let unnamed = day.filter(|day| {
                day.hurts.is_empty() && day.trouble == Some(Trouble::Injured) && is_named
            });
            let mut all = day.map(|day| day.hurts.clone()).unwrap_or_default();
            all.extend(unnamed.map(|_| Default::default()));
            all
        };
        for date in Window::new(today, last).dates() {
            let mut all = of_day(if is_named { date } else { today });
            for (part, sports) in hurts {
                all.entry(part.clone()).or_default().extend(sports);
            }
            for (sport, _) in orders.iter().filter(|(_, last)| date <= *last) {
                all.entry(DOCTORS_ORDER.to_owned()).or_default().insert(*sport);
            }
            entries.extend((!all.is_empty()).then_some(Entry::Hurts(date, all)));
        }
        let spared = log.clone().with(&entries).self_report(today).spared;
        let sports = [Sport::Run, Sport::Ride, Sport::Swim, Sport::Gym].map(planned);
        let names = words::listed(
            sports.map(|it| spared.contains(&it.family()).then(|| format!("no {}", it.session()))),
        );
        if !names.is_empty() {
            self.understood(format!("That means {names}."));
        }
        for (sport, end) in orders.iter().filter(|(_, end)| *end < last) {
            self.understood(format!(
                "The order of no {} ends on {}.",
                sport.session(),
                format::day(*end)
            ));
        }
        entries
    }
}

/// Only a doctor ends a doctor's order, so it is added again where `entries` would.
fn keep_order(log: &Log, today: NaiveDate, entries: &mut Vec<Entry>) {
    let after = log.clone().with(entries);
    for (date, day) in log.days.range(today..) {
        let Some(sports) = day.hurts.get(DOCTORS_ORDER) else { continue };
        let mut hurts = after.day(*date).map(|day| day.hurts.clone()).unwrap_or_default();
        if hurts.insert(DOCTORS_ORDER.to_owned(), sports.clone()).is_none() {
            let trouble = after.trouble(*date).or(Some(Trouble::Injured));
            entries.extend([Entry::Trouble(*date, trouble), Entry::Hurts(*date, hurts)]);
        }
    }
}

/// The last day of a doctor's order that still stands.
fn order_ends(log: &Log, today: NaiveDate) -> Option<NaiveDate> {
    let mut days = log.days.range(today..);
    days.rfind(|(_, day)| day.hurts.contains_key(DOCTORS_ORDER)).map(|(date, _)| *date)
}

/// Ends the soreness and injury of each day on which no other part than these hurts.
fn without(log: &Log, today: NaiveDate, healed: &[&str]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (date, day) in log.days.range(today..) {
        let mut left = day.hurts.clone();
        let is_about_another = healed.iter().all(|part| !left.contains_key(*part));
        left.retain(|part, _| {
            let is_meant = healed.contains(&part.as_str()) || (part.is_empty() && is_about_another);
            !healed.is_empty() && !is_meant
        });
        if left.is_empty() && matches!(day.trouble, Some(Trouble::Sore | Trouble::Injured)) {
            entries.push(Entry::Trouble(*date, None));
        } else if left != day.hurts {
            entries.push(Entry::Hurts(*date, left));
        }
    }
    entries
}
