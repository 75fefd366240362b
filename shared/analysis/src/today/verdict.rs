//! The one answer to "should I train today?", from recovery, illness, ratings, the check-in and
//! wearables. It is the morning's: today's own training never changes it.
//!
//! One sign makes the day easier. Rest takes illness, a very poor rating, or low recovery together
//! with a second sign. Each sign can only make the answer stricter.

use feedzone_model::{DateExt, Family, HrvStatus, Wellness, labels};
use serde::Deserialize;

use crate::Inputs;
use crate::body::mornings::{CLEARLY_OFF, Level, Morning, Reading};
use crate::body::normal_range::HALF_WIDTH;
use crate::body::{health, sleep};
use crate::inputs::{Answers, WhoopBand};
use crate::racing;
use crate::season::event::{self, Race};
use crate::training::projection::Levels;
use crate::wording::list;
use Recommendation::{Go, Modify, Skip, Unknown};

/// Under this Body Battery the night has not restored the athlete.
const LOW_BATTERY: f64 = 30.0;
/// Form under the first is worth a word, and under the second more than hard training explains.
const LOW_FORM: f64 = -20.0;
pub const DEEP_FORM: f64 = -30.0;
pub const ONCE_CLEARED: &str = "Once one has, tell the coach \"the doctor has cleared me\".";

labels!(
    /// From the softest answer to the strictest. `unknown` when there is nothing to judge by.
    #[derive(Deserialize)]
    Recommendation { Unknown = "unknown", Go = "go", Modify = "modify", Skip = "skip" }
);

labels!(#[derive(Deserialize)] Concern {
    Unwell = "illness or injury is marked",
    AwaitsDoctor = "a doctor has to clear you first",
    Returning = "you are just back from illness or injury",
    Injury = "you are training around an injury",
    JustRaced = "you have just raced",
    AfterRace = "you are still recovering from your race, so nothing hard",
    Hrv = "HRV is low",
    RestingHr = "resting HR is high",
    Recovery = "HRV and resting HR together show poor recovery",
    Sleep = "sleep was short",
    /// Only in check-ins that were stored by earlier versions.
    LoadJump = "load has risen fast",
    Form = "form is low",
    Wearable = "your wearable shows poor recovery",
    Energy = "energy is low",
    Soreness = "you are sore",
    Mood = "mood is low",
    Heat = "it will be too hot to race hard",
});

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub recommendation: Recommendation,
    /// Why it is `modify` or `skip`.
    pub causes: Vec<Concern>,
    /// What is worth knowing, and changes nothing.
    pub notes: Vec<Concern>,
    /// It is `modify`, and the intensity may stay if the volume is cut.
    pub keeps_intensity: bool,
    /// The sports that soreness or an injury rules out today.
    pub spared: Vec<Family>,
    /// At the start of the day.
    pub form: Option<f64>,
    /// Some device has reported on last night.
    pub is_measured: bool,
    pub is_race_day: bool,
    /// An alert is printed beside it. The alerts rest on the verdict, so this is set after them.
    pub has_warnings: bool,
}

/// What one source of evidence asks for. `Go` only notes its concerns.
struct Sign {
    asks: Recommendation,
    concerns: Vec<Concern>,
}

impl Sign {
    fn new(asks: Recommendation, concerns: impl IntoIterator<Item = Concern>) -> Self {
        Self { asks, concerns: concerns.into_iter().collect() }
    }

    fn clear() -> Self {
        Self::new(Go, [])
    }
}

impl Verdict {
    pub fn judge(inputs: &Inputs, morning: &Morning) -> Self {
        let (today, record) = (inputs.today, inputs.athlete.wellness_on(inputs.today));
        let form = Levels::on_morning_of(inputs, today).map(|levels| levels.form);
        let is_race_day =
            inputs.athlete.events_in(inputs.last(1)).iter().any(|event| event.is_race());

        let (mut recovery, slept, worn) =
            (recovery(morning), sleep_sign(inputs), wearables(inputs, record));
        let is_measured = morning.is_measured() || slept.asks != Unknown || worn.asks != Unknown;
        let (tired, felt) = (form_sign(form), feelings(inputs, record));
        // A reading that is only worth a word counts once a short night or low form agrees with it.
        if !recovery.concerns.is_empty() && slept.concerns.len() + tired.concerns.len() > 0 {
            recovery.asks = recovery.asks.max(Modify);
        }
        // A wearable's score is made of HRV and heart rate, so it is no second sign.
        let has_second_sign = [&slept, &tired, &felt].iter().any(|sign| sign.asks >= Modify);
        let is_compounded = recovery.asks >= Modify && has_second_sign;
        let mut signs = [recovery, slept, tired, worn, felt];
        // Readings that are still off after an illness are not nerves.
        let is_still_ill = signs[0].asks >= Modify && health::is_returning(inputs, today);
        if is_race_day && is_still_ill {
            signs[0].asks = Skip;
        } else if is_race_day {
            // Nerves and the taper move every reading. Only how the athlete is stops a start.
            let [measured @ .., felt] = &mut signs;
            for sign in measured {
                sign.asks = if sign.asks == Skip { Modify } else { sign.asks.min(Go) };
            }
            felt.asks = felt.asks.min(Modify);
        }
        let signs: Vec<Sign> =
            [illness(inputs), after_race(inputs, is_race_day), heat(inputs, is_race_day)]
                .into_iter()
                .chain(signs)
                .collect();
        let strictest = signs.iter().map(|sign| sign.asks).max().unwrap_or(Unknown);
        let recommendation = if is_compounded && !is_race_day { Skip } else { strictest };
        let concerns = |decide: bool| -> Vec<Concern> {
            let signs = signs.iter().filter(|sign| (sign.asks >= Modify) == decide);
            signs.flat_map(|sign| sign.concerns.clone()).collect()
        };
        let causes = concerns(true);
        let is_injured = causes.contains(&Concern::Injury);
        let mut spared = if is_injured { spared_by_injury(inputs) } else { Vec::new() };
        if causes.contains(&Concern::Soreness) {
            spared.push(Family::Run);
        }
        Self {
            spared,
            recommendation,
            keeps_intensity: causes == [Concern::Form]
                || (causes == [Concern::Sleep] && !sleep::is_deprived(inputs)),
            notes: concerns(false),
            causes,
            form,
            is_measured,
            is_race_day,
            has_warnings: false,
        }
    }

    pub fn is_unwell(&self) -> bool {
        self.causes.contains(&Concern::Unwell) || self.causes.contains(&Concern::AwaitsDoctor)
    }

    /// HRV or resting heart rate is among the causes.
    pub fn is_unrecovered(&self) -> bool {
        let is_heart =
            |cause| matches!(cause, &Concern::Hrv | &Concern::RestingHr | &Concern::Recovery);
        self.causes.iter().any(is_heart)
    }

    pub fn allows_intensity(&self) -> bool {
        (self.recommendation <= Go || self.keeps_intensity)
            && !self.notes.contains(&Concern::AfterRace)
    }

    /// What to do and why, in a sentence or two.
    pub fn reason(&self) -> String {
        let (causes, notes) = (list(&self.causes), list(&self.notes));
        let finding = match self.recommendation {
            // The morning's signs say nothing of whether the plan is a good one.
            Go if self.notes.is_empty() => "This morning's signs allow training.".into(),
            Go => format!("This morning's signs allow training, but note: {notes}."),
            Modify if self.is_race_day => {
                format!("Start only if you feel well, and hold back: {causes}.")
            }
            Modify => format!("Train, but more easily: {causes}."),
            Skip if self.is_race_day => format!("Do not start the race: {causes}."),
            Skip => format!("Rest: {causes}."),
            Unknown => "Ask how the athlete feels.".to_owned(),
        };
        let additions = [
            (
                self.causes.contains(&Concern::Unwell),
                "Illness or injury outranks the numbers. No training with a fever.",
            ),
            (self.causes.contains(&Concern::AwaitsDoctor), ONCE_CLEARED),
            (
                self.recommendation == Go && self.has_warnings && !self.is_race_day,
                "The warnings still apply.",
            ),
            (self.recommendation == Unknown, "There is no recovery data to judge by."),
            (
                self.recommendation == Go && !self.is_measured,
                "This goes by how the athlete feels alone.",
            ),
            (
                self.is_race_day && self.recommendation <= Go,
                "It is race day: only illness or injury argues against starting.",
            ),
        ];
        let additions = additions.into_iter().filter_map(|(applies, text)| applies.then_some(text));
        [finding.as_str()].into_iter().chain(additions).collect::<Vec<_>>().join(" ")
    }

    /// The causes, then the notes.
    pub fn concerns(&self) -> Vec<Concern> {
        [&self.causes[..], &self.notes].concat()
    }
}

fn illness(inputs: &Inputs) -> Sign {
    let (said, today) = (inputs.self_report, inputs.today);
    if said.awaits_doctor {
        return Sign::new(Skip, [Concern::AwaitsDoctor]);
    }
    if health::is_unwell(inputs, today) {
        return Sign::new(Skip, [Concern::Unwell]);
    }
    let concerns = [
        health::is_returning(inputs, today).then_some(Concern::Returning),
        said.injured.contains(&today).then_some(Concern::Injury),
    ];
    let asks = match concerns {
        [None, None] => Unknown,
        [_, Some(_)] if rules_out_the_race(inputs) => Skip,
        _ => Modify,
    };
    Sign::new(asks, concerns.into_iter().flatten())
}

/// Unless the athlete has named another sport, it is running.
fn spared_by_injury(inputs: &Inputs) -> Vec<Family> {
    let named = &inputs.self_report.spared;
    if named.is_empty() { vec![Family::Run] } else { named.clone() }
}

/// Whether today has a race with a sport that the injury rules out.
fn rules_out_the_race(inputs: &Inputs) -> bool {
    let races = event::all(inputs.athlete, &inputs.planning.goals, inputs.today);
    let mut sports = races.iter().filter(|race| race.date == inputs.today).flat_map(Race::families);
    sports.any(|sport| spared_by_injury(inputs).contains(&sport))
}

fn heat(inputs: &Inputs, is_race_day: bool) -> Sign {
    match is_race_day && racing::is_too_hot(inputs, inputs.today) {
        true => Sign::new(Modify, [Concern::Heat]),
        false => Sign::new(Unknown, []),
    }
}

/// A race's days off are rest, whatever the night says. Without any, the next day is easier.
fn after_race(inputs: &Inputs, is_race_day: bool) -> Sign {
    let races = event::all(inputs.athlete, &inputs.planning.goals, inputs.today);
    let sign = |race: &Race| match inputs.today.days_since(race.date) {
        days if days < 1 || days > race.easy_days() || is_race_day => None,
        days if days <= race.days_off() => Some(Sign::new(Skip, [Concern::JustRaced])),
        1 => Some(Sign::new(Modify, [Concern::JustRaced])),
        _ => Some(Sign::new(Unknown, [Concern::AfterRace])),
    };
    races.iter().filter_map(sign).max_by_key(|sign| sign.asks).unwrap_or(Sign::new(Unknown, []))
}

fn recovery(morning: &Morning) -> Sign {
    let signals = [(morning.hrv, Concern::Hrv), (morning.resting_hr, Concern::RestingHr)];
    let named = |is_off: &dyn Fn(Reading) -> bool| -> Vec<Concern> {
        let off = signals.iter().filter(|(reading, _)| reading.is_some_and(is_off));
        off.map(|(_, concern)| *concern).collect()
    };
    let is_outside = |reading: Reading| reading.deviation.max(reading.week) >= HALF_WIDTH;
    match morning.level {
        Level::Poor => Sign::new(Skip, [Concern::Recovery]),
        Level::Low => Sign::new(Modify, named(&is_outside)),
        Level::Normal if morning.is_measured() => {
            Sign::new(Go, named(&|reading| reading.deviation >= CLEARLY_OFF))
        }
        Level::Normal => Sign::new(Unknown, []),
    }
}

fn sleep_sign(inputs: &Inputs) -> Sign {
    match sleep::last_night(inputs) {
        None => Sign::new(Unknown, []),
        Some(..sleep::VERY_SHORT_NIGHT) => Sign::new(Modify, [Concern::Sleep]),
        Some(..sleep::SHORT_NIGHT) => Sign::new(Go, [Concern::Sleep]),
        Some(_) => Sign::clear(),
    }
}

/// Good form is no evidence of recovery, so it never makes a `Go`.
fn form_sign(form: Option<f64>) -> Sign {
    match form.map(f64::round_ties_even) {
        Some(..DEEP_FORM) => Sign::new(Modify, [Concern::Form]),
        Some(..LOW_FORM) => Sign::new(Unknown, [Concern::Form]),
        _ => Sign::new(Unknown, []),
    }
}

fn wearables(inputs: &Inputs, record: Option<&Wellness>) -> Sign {
    let (battery, status) =
        record.map(|day| (day.body_battery, day.hrv_status)).unwrap_or_default();
    let asks = [
        battery.map(|level| if level < LOW_BATTERY { Modify } else { Go }),
        status.map(|status| match status {
            HrvStatus::Low | HrvStatus::Poor => Modify,
            HrvStatus::Balanced | HrvStatus::Unbalanced => Go,
        }),
        inputs.self_report.whoop.map(|band| match band {
            WhoopBand::Green => Go,
            WhoopBand::Yellow => Modify,
            WhoopBand::Red => Skip,
        }),
    ];
    let asks = asks.into_iter().flatten().max().unwrap_or(Unknown);
    Sign::new(asks, (asks >= Modify).then_some(Concern::Wearable))
}

/// Of the check-in's answers and the day's ratings in the wellness record, the worse.
fn feelings(inputs: &Inputs, record: Option<&Wellness>) -> Sign {
    // The record rates from 1, the best, to 4.
    let rated = |read: fn(&Wellness) -> Option<f64>, scale: [u8; 4]| {
        scale.get((read(record?)?.round().min(4.0) as usize).checked_sub(1)?).copied()
    };
    let said = inputs.self_report.answers;
    let lower = |one: Option<u8>, other| one.into_iter().chain(other).min();
    let answers = Answers {
        energy: lower(said.energy, rated(|day| day.fatigue, [4, 3, 2, 1])),
        soreness: said.soreness.max(rated(|day| day.soreness, [1, 3, 4, 5])),
        mood: lower(said.mood, rated(|day| day.mood, [5, 4, 3, 2])),
    };
    let Answers { energy, soreness, mood } = answers;
    let findings = [
        (energy.is_some_and(|energy| energy <= 2), Concern::Energy),
        (soreness >= Some(4) || inputs.self_report.sore.contains(&inputs.today), Concern::Soreness),
        (mood.is_some_and(|mood| mood <= 2), Concern::Mood),
    ];
    let concerns: Vec<Concern> =
        findings.into_iter().filter_map(|(holds, concern)| holds.then_some(concern)).collect();
    let asks = match concerns[..] {
        _ if energy == Some(1) || soreness == Some(5) || concerns.len() == 3 => Skip,
        [] if answers.is_empty() => Unknown,
        [] | [Concern::Mood] if mood != Some(1) => Go,
        _ => Modify,
    };
    Sign::new(asks, concerns)
}

#[cfg(test)]
mod tests;
