//! The morning's light: what was measured, start-of-day form, and what the athlete says.

use chrono::NaiveDate;
use feedzone_analysis::today::readiness::{Adjustment, Recommendation, Signal, Status};
use feedzone_analysis::today::{CheckedIn, has_recovery_data};
use feedzone_analysis::{Inputs, assess};
use feedzone_model::{Athlete, HrvStatus, labels};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Situation;

/// Under this Body Battery the night has not restored the athlete.
const LOW_BATTERY: f64 = 30.0;

labels!(
    /// From the softest answer to the strictest.
    #[derive(Deserialize)]
    Light { Unknown = "unknown", Green = "green", Yellow = "yellow", Red = "red" }
);

labels!(#[derive(Deserialize)] Concern {
    Unwell = "illness or injury is marked",
    Hrv = "HRV is low",
    RestingHr = "resting HR is high",
    Sleep = "sleep was short",
    Recovery = "HRV and resting HR together show poor recovery",
    LoadJump = "load has risen fast",
    Form = "form is low",
    Wearable = "your wearable shows poor recovery",
    Energy = "energy is low",
    Soreness = "you are sore",
    Mood = "mood is low",
});

/// Each from 1 to 5, where 5 is the most: the best energy and mood, and the worst soreness.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Answers {
    pub energy: Option<u8>,
    pub soreness: Option<u8>,
    pub mood: Option<u8>,
}

/// What was not measured is left out. Of WHOOP's values only the light remains.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckIn {
    pub date: NaiveDate,
    pub light: Light,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<Concern>,
    pub hrv: Option<f64>,
    pub hrv_baseline: Option<f64>,
    pub resting_hr: Option<f64>,
    pub resting_hr_baseline: Option<f64>,
    pub sleep_minutes: Option<f64>,
    pub body_battery: Option<f64>,
    pub hrv_status: Option<String>,
    /// WHOOP's recovery was part of the verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_whoop: bool,
    /// At the start of the day.
    pub form: Option<f64>,
    #[serde(flatten)]
    pub answers: Answers,
    /// On a yellow day, the intensity may stay if the volume is cut.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_intensity: bool,
}

impl Answers {
    /// These, and where they say nothing, the others.
    pub fn or(self, others: Self) -> Self {
        Self {
            energy: self.energy.or(others.energy),
            soreness: self.soreness.or(others.soreness),
            mood: self.mood.or(others.mood),
        }
    }

    fn judged(self) -> (Light, Vec<Concern>) {
        let Self { energy, soreness, mood } = self;
        let findings = [
            (energy, Concern::Energy),
            (soreness.map(|sore| 6_u8.saturating_sub(sore)), Concern::Soreness),
            (mood, Concern::Mood),
        ];
        let poor = findings.iter().filter(|(rating, _)| rating.is_some_and(|rating| rating <= 2));
        let concerns: Vec<Concern> = poor.map(|(_, concern)| *concern).collect();
        let light = match concerns[..] {
            _ if energy == Some(1) || soreness == Some(5) || concerns.len() == 3 => Light::Red,
            [] | [Concern::Mood] if mood != Some(1) => {
                if self == Self::default() {
                    Light::Unknown
                } else {
                    Light::Green
                }
            }
            _ => Light::Yellow,
        };
        (light, concerns)
    }
}

impl Light {
    /// By WHOOP's own bands.
    pub fn of_whoop(recovery: f64) -> Self {
        match recovery {
            ..34.0 => Self::Red,
            ..67.0 => Self::Yellow,
            _ => Self::Green,
        }
    }
}

impl CheckIn {
    /// The strictest of the measurements, the wearable and the answers decides. Answers that were
    /// logged earlier in the day still count.
    pub fn of(situation: &Situation, answers: Answers, whoop: Option<Light>) -> Self {
        let (inputs, date) = (situation.inputs, situation.today());
        let morning =
            before_training(inputs).map(|athlete| assess(&Inputs { athlete: &athlete, ..*inputs }));
        let assessment = morning.as_ref().unwrap_or(situation.assessment);
        let (decision, record) = (&assessment.readiness, inputs.athlete.wellness_on(date));
        let earlier = situation.log.day(date).and_then(|day| day.checkin.as_ref());
        let answers = answers.or(earlier.map(|earlier| earlier.answers).unwrap_or_default());
        // The service rates from 1, the best, to 4.
        let rated = |rating: Option<f64>, scale: [u8; 4]| {
            scale.get((rating?.round() as usize).checked_sub(1)?).copied()
        };
        let (felt, feelings) = (answers.or(Answers {
            energy: record.and_then(|day| rated(day.fatigue, [4, 3, 2, 1])),
            soreness: record.and_then(|day| rated(day.soreness, [1, 3, 4, 5])),
            mood: record.and_then(|day| rated(day.mood, [5, 4, 3, 2])),
        }))
        .judged();

        let measured = match decision.recommendation {
            Recommendation::Skip => Light::Red,
            Recommendation::Modify => Light::Yellow,
            Recommendation::Go if has_recovery_data(assessment) => Light::Green,
            Recommendation::Go => Light::Unknown,
        };
        // WHOOP is asked only until it has scored the day, so its light is carried over.
        let carried = earlier.filter(|earlier| earlier.by_whoop).map(|earlier| {
            if earlier.concerns.contains(&Concern::Wearable) { earlier.light } else { Light::Green }
        });
        let (battery, status) =
            record.map(|day| (day.body_battery, day.hrv_status)).unwrap_or_default();
        let is_drained = battery.is_some_and(|level| level < LOW_BATTERY)
            || matches!(status, Some(HrvStatus::Low | HrvStatus::Poor));
        let garmin = if is_drained { Light::Yellow } else { Light::Unknown };
        let worn = whoop.or(carried).unwrap_or(Light::Unknown).max(garmin);
        let is_ill = situation.is_ill(date);
        let signals =
            [Status::Red, Status::Amber].map(|status| decision.signals.with(status)).concat();
        let concerns = (is_ill.then_some(Concern::Unwell).into_iter())
            .chain(signals.into_iter().map(Concern::from))
            .chain((worn >= Light::Yellow).then_some(Concern::Wearable))
            .chain(feelings);
        let cuts =
            decision.modification.as_ref().map(|modify| modify.suggested_adjustments.intensity);
        let signals = &decision.signals;
        Self {
            date,
            light: if is_ill { Light::Red } else { measured.max(worn).max(felt) },
            concerns: concerns.collect(),
            hrv: signals.hrv.value,
            hrv_baseline: signals.hrv.value.and(signals.hrv.baseline_7d),
            resting_hr: signals.rhr.value,
            resting_hr_baseline: signals.rhr.value.and(signals.rhr.baseline_7d),
            sleep_minutes: signals
                .sleep
                .hours
                .and(record)
                .and_then(|day| day.sleep_secs)
                .map(|seconds| (seconds / 60.0).round()),
            body_battery: battery,
            hrv_status: status.map(|status| format!("{status:?}").to_lowercase()),
            by_whoop: whoop.or(carried).is_some(),
            form: assessment.fitness.tsb.map(f64::round_ties_even),
            answers,
            keeps_intensity: cuts == Some(Adjustment::Preserve) && worn.max(felt) < Light::Yellow,
        }
    }

    /// `None` if it adds nothing to readiness. An illness is left out: it may be taken back.
    pub(crate) fn beyond_readiness(&self) -> Option<CheckedIn> {
        use Concern::{Energy, Mood, Soreness, Unwell, Wearable};
        let own =
            self.concerns.iter().filter(|it| matches!(it, Wearable | Energy | Soreness | Mood));
        let concerns: Vec<String> = own.map(ToString::to_string).collect();
        let worn = if self.concerns.contains(&Wearable) { Light::Yellow } else { Light::Green };
        let light = match self.concerns.contains(&Unwell) {
            false if !concerns.is_empty() => self.light,
            _ if concerns.is_empty() && !self.by_whoop && self.answers == Answers::default() => {
                return None;
            }
            _ => self.answers.judged().0.max(worn),
        };
        let recommendation = match light {
            Light::Red => Recommendation::Skip,
            Light::Yellow => Recommendation::Modify,
            Light::Green | Light::Unknown => Recommendation::Go,
        };
        Some(CheckedIn::new(recommendation, concerns))
    }

    pub(crate) fn allows_hard(&self) -> bool {
        self.light <= Light::Green
    }

    /// The night's recovery has arrived.
    pub fn is_measured(&self) -> bool {
        self.by_whoop || self.hrv.or(self.sleep_minutes).is_some()
    }
}

/// The athlete as they were this morning, if they have trained since.
fn before_training(inputs: &Inputs) -> Option<Athlete> {
    inputs.athlete.activities_in(inputs.last(1)).first()?;
    let (profile, mut activities, mut wellness, events) = inputs.athlete.clone().into_parts();
    activities.retain(|activity| activity.date() < inputs.today);
    for day in wellness.iter_mut().filter(|day| day.date == inputs.today) {
        (day.ctl, day.atl, day.atl_load) = (None, None, None);
    }
    Some(Athlete::new(profile, activities, wellness, events))
}

impl From<Signal> for Concern {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::Hrv => Self::Hrv,
            Signal::Rhr => Self::RestingHr,
            Signal::Sleep => Self::Sleep,
            Signal::Acwr => Self::LoadJump,
            Signal::Ri => Self::Recovery,
            Signal::Tsb => Self::Form,
        }
    }
}
