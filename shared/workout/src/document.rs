//! Steps in the shape of Intervals.icu's `workout_doc.steps`, to compare and never to send.

use std::ops::Not;

use serde::{Serialize, Serializer};

use crate::tree::Kind;
use crate::{Amount, Block, Context, Intensity, Scale, Step, Workout};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DocumentStep {
    text: Option<String>,
    reps: Option<u32>,
    duration: u64,
    distance: Option<Number>,
    #[serde(skip_serializing_if = "Not::not")]
    warmup: bool,
    #[serde(skip_serializing_if = "Not::not")]
    cooldown: bool,
    #[serde(skip_serializing_if = "Not::not")]
    ramp: bool,
    #[serde(skip_serializing_if = "Not::not")]
    freeride: bool,
    #[serde(skip_serializing_if = "Not::not")]
    maxeffort: bool,
    #[serde(skip_serializing_if = "Not::not")]
    until_lap_press: bool,
    intensity: Option<&'static str>,
    power: Option<DocumentTarget>,
    hr: Option<DocumentTarget>,
    pace: Option<DocumentTarget>,
    cadence: Option<DocumentTarget>,
    steps: Option<Vec<DocumentStep>>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
struct DocumentTarget {
    value: Option<Number>,
    start: Option<Number>,
    end: Option<Number>,
    units: String,
    target: Option<String>,
}

/// Written without a fraction when it has none.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i64 {
            whole if whole as f64 == self.0 => serializer.serialize_i64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

impl Workout {
    /// The steps as Intervals.icu will store them.
    pub fn document(&self, context: &Context) -> Vec<DocumentStep> {
        self.blocks.iter().filter_map(|block| document_block(block, context)).collect()
    }

    /// The steps as a calendar entry has them, for a calendar that reads no workout text itself.
    pub fn event_steps(&self, context: &Context) -> Vec<feedzone_model::Step> {
        self.document(context).into_iter().map(Into::into).collect()
    }
}

impl From<DocumentStep> for feedzone_model::Step {
    fn from(step: DocumentStep) -> Self {
        Self {
            steps: step.steps.map(|steps| steps.into_iter().map(Self::from).collect()),
            reps: step.reps.map(f64::from),
            duration: Some(step.duration as f64),
            distance: step.distance.map(|metres| metres.0),
            ramp: step.ramp.then_some(true),
            warmup: step.warmup.then_some(true),
            cooldown: step.cooldown.then_some(true),
            power: step.power.map(Into::into),
            hr: step.hr.map(Into::into),
            pace: step.pace.map(Into::into),
            ..Self::default()
        }
    }
}

impl From<DocumentTarget> for feedzone_model::Target {
    fn from(target: DocumentTarget) -> Self {
        let [value, start, end] = [target.value, target.start, target.end].map(|it| Some(it?.0));
        Self { value, start, end, units: Some(target.units.into()) }
    }
}

fn document_block(block: &Block, context: &Context) -> Option<DocumentStep> {
    let document = |step| document_step(step, context);
    Some(match block {
        Block::Prose(_) => return None,
        Block::Step(step) => document(step),
        Block::Warmup(step) => DocumentStep { warmup: true, ..document(step) },
        Block::Cooldown(step) => DocumentStep { cooldown: true, ..document(step) },
        Block::Repeat(repeat) => {
            let steps: Vec<_> = repeat.steps.iter().map(document).collect();
            let seconds: u64 = steps.iter().map(|step| step.duration).sum();
            let metres: f64 = repeat.steps.iter().filter_map(|step| step.length.metres()).sum();
            DocumentStep {
                text: Some(escaped(&repeat.heading())),
                reps: Some(repeat.times),
                duration: seconds.saturating_mul(repeat.times.into()),
                distance: Some(Number(metres * f64::from(repeat.times))),
                steps: Some(steps),
                ..DocumentStep::default()
            }
        }
    })
}

fn document_step(step: &Step, context: &Context) -> DocumentStep {
    DocumentStep {
        text: Some(escaped(step.shown_cue())).filter(|text| !text.is_empty()),
        duration: step.seconds(context).into(),
        distance: step.length.metres().map(Number),
        ramp: step.ramp,
        freeride: step.freeride,
        maxeffort: step.max_effort,
        until_lap_press: step.press_lap,
        intensity: step.intensity.map(Intensity::name),
        power: document_target(step, Kind::Power, context),
        hr: document_target(step, Kind::HeartRate, context),
        pace: document_target(step, Kind::Pace, context),
        cadence: document_target(step, Kind::Cadence, context),
        ..DocumentStep::default()
    }
}

fn document_target(step: &Step, kind: Kind, context: &Context) -> Option<DocumentTarget> {
    let target = step.target(kind)?;
    let (value, start, end) = match target.amount {
        Amount::Value(value) => (Some(Number(value)), None, None),
        Amount::Range(start, end) => (None, Some(Number(start)), Some(Number(end))),
    };
    let units = match target.scale {
        Scale::PercentFtp => "%ftp",
        Scale::Watts => "w",
        Scale::PowerZone => "power_zone",
        Scale::PercentMaxHr => "%hr",
        Scale::PercentLthr => "%lthr",
        Scale::HrZone => "hr_zone",
        Scale::PercentPace => "%pace",
        Scale::PaceZone => "pace_zone",
        Scale::Pace(unit) => &format!("secs/{}", unit.unwrap_or(context.pace_unit()).label()),
        Scale::Rpm => "rpm",
        // Our own names: those that Intervals.icu stores are not known.
        Scale::PercentBestPower(_) => "%mmp",
        Scale::CustomZone => "custom_zone",
    };
    let averaging = step.power_averaging.filter(|_| kind == Kind::Power);
    let target = averaging.map(|seconds| format!("{seconds}s"));
    Some(DocumentTarget { value, start, end, units: units.to_owned(), target })
}

fn escaped(text: &str) -> String {
    text.replace('<', "&lt;")
}
