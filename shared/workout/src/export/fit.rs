//! A FIT workout file, after Garmin's FIT profile.

use std::io::Cursor;

use embedded_io_adapters::std::FromStd;
use feedzone_model::Family;
use rustyfit::Encoder;
use rustyfit::profile::mesgdef::{self, FileId, WorkoutStep};
use rustyfit::profile::typedef::{
    self, DateTime, DisplayMeasure, Manufacturer, MessageIndex, Sport, SubSport, WktStepDuration,
    WktStepTarget,
};
use rustyfit::proto::{FIT, Message};

use super::{effort_in_words, plain, resolved, with_its_rest};
use crate::tree::Kind;
use crate::{Block, Context, Intensity, Length, LengthUnit, Scale, Step, Target, Workout};

/// A message's index has twelve bits.
const MOST_STEPS: usize = 0xfff;
const NAME_BYTES: usize = 63;
const NOTE_BYTES: usize = 199;
/// Lower values are percentages of the device's own FTP and maximum heart rate.
const WATTS_OFFSET: f64 = 1000.0;
const BPM_OFFSET: f64 = 100.0;

/// `made` is in seconds since 1970. With `serial` it is the identity by which a device tells files
/// apart. `None` if the workout has no step, or more than the format can hold.
pub fn fit(
    workout: &Workout,
    name: &str,
    context: &Context,
    (made, serial): (i64, u32),
) -> Option<Vec<u8>> {
    let steps = steps(workout, context);
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        return None;
    }
    let id = FileId {
        r#type: typedef::File::WORKOUT,
        manufacturer: Manufacturer::DEVELOPMENT,
        product: 0,
        serial_number: serial.max(1),
        time_created: DateTime::from_unix_timestamp(made),
        ..FileId::new()
    };
    let (sport, sub_sport) = sport(context);
    let mut header = mesgdef::Workout {
        sport,
        sub_sport,
        wkt_name: plain(name, NAME_BYTES).into(),
        num_valid_steps: steps.len() as u16,
        ..mesgdef::Workout::new()
    };
    let usual_pool = context.pool_length.map(|metres| Length::Distance(metres, LengthUnit::Metres));
    if let Some(pool) = workout.pool().or(usual_pool).filter(|_| context.is_pool()) {
        header.pool_length = (pool.metres()? * 100.0).round() as u16;
        header.pool_length_unit = match pool {
            Length::Distance(_, LengthUnit::Yards) => DisplayMeasure::STATUTE,
            _ => DisplayMeasure::METRIC,
        };
    }
    let steps = (0..).zip(steps).map(|(index, step)| {
        Message::from(WorkoutStep { message_index: MessageIndex(index), ..step })
    });
    let messages = [id.into(), header.into()].into_iter().chain(steps).collect();
    let mut file = FromStd::new(Cursor::new(Vec::new()));
    Encoder::new().encode(&mut file, &mut FIT { messages, ..FIT::default() }).ok()?;
    Some(file.into_inner().into_inner())
}

fn sport(context: &Context) -> (Sport, SubSport) {
    match context.family() {
        Family::Cycling => (Sport::CYCLING, SubSport::GENERIC),
        Family::Run => (Sport::RUNNING, SubSport::GENERIC),
        Family::Swim if context.is_pool() => (Sport::SWIMMING, SubSport::LAP_SWIMMING),
        Family::Swim => (Sport::SWIMMING, SubSport::OPEN_WATER),
        Family::Walk => (Sport::WALKING, SubSport::GENERIC),
        Family::Ski => (Sport::CROSS_COUNTRY_SKIING, SubSport::GENERIC),
        Family::Rowing => (Sport::ROWING, SubSport::GENERIC),
        Family::Strength => (Sport::TRAINING, SubSport::STRENGTH_TRAINING),
        Family::Other => (Sport::GENERIC, SubSport::GENERIC),
    }
}

/// A repeat is a step of its own after its last, which points back to its first.
fn steps(workout: &Workout, context: &Context) -> Vec<WorkoutStep> {
    let mut steps = Vec::new();
    for block in workout.blocks.iter().filter(|block| block.times() > 0) {
        let first = steps.len();
        let role = match block {
            Block::Warmup(_) => Intensity::Warmup,
            Block::Cooldown(_) => Intensity::Cooldown,
            _ => Intensity::Active,
        };
        steps.extend(
            block.steps().iter().flat_map(with_its_rest).map(|it| step(&it, role, context)),
        );
        steps.extend((block.times() > 1).then(|| WorkoutStep {
            duration_type: WktStepDuration::REPEAT_UNTIL_STEPS_CMPLT,
            duration_value: first as u32,
            target_type: WktStepTarget::OPEN,
            target_value: block.times(),
            ..WorkoutStep::new()
        }));
    }
    steps
}

fn step(step: &Step, role: Intensity, context: &Context) -> WorkoutStep {
    let mut message = WorkoutStep::new();
    (message.duration_type, message.duration_value) = match (step.length, step.length.metres()) {
        _ if step.press_lap => (WktStepDuration::OPEN, 0),
        (Length::Seconds(seconds), _) => (WktStepDuration::TIME, seconds.saturating_mul(1000)),
        (_, metres) => {
            (WktStepDuration::DISTANCE, (metres.unwrap_or_default() * 100.0).round() as u32)
        }
    };
    message.intensity = match step.intensity.unwrap_or(role) {
        Intensity::Warmup => typedef::Intensity::WARMUP,
        Intensity::Active => typedef::Intensity::ACTIVE,
        Intensity::Rest => typedef::Intensity::REST,
        Intensity::Cooldown => typedef::Intensity::COOLDOWN,
    };
    // A trainer holds whatever power it is given.
    let is_free = |target: &Target| step.freeride && target.scale.kind() == Kind::Power;
    let kinds = Kind::EFFORTS.into_iter().chain([Kind::Cadence]);
    let targets = kinds.filter_map(|kind| step.target(kind)).filter(|target| !is_free(target));
    let mut aims = targets.filter_map(|target| Aim::of(target, context));
    (message.target_type, message.target_value) = (WktStepTarget::OPEN, 0);
    if let Some(Aim { kind, zone, low, high }) = aims.next() {
        (message.target_type, message.target_value) = (kind, zone);
        (message.custom_target_value_low, message.custom_target_value_high) = (low, high);
    }
    if let Some(Aim { kind, zone, low, high }) = aims.next() {
        (message.secondary_target_type, message.secondary_target_value) = (kind, zone);
        message.secondary_custom_target_value_low = low;
        message.secondary_custom_target_value_high = high;
    }
    message.wkt_step_name = plain(step.shown_cue(), NAME_BYTES).into();
    // The format has no ramp, and a watch shows no pace in a pool.
    let is_held = step.effort().is_some_and(|it| !is_free(&it) && Aim::of(it, context).is_some());
    if !is_held || step.ramp || context.is_pool() {
        message.notes =
            plain(&effort_in_words(step, context).unwrap_or_default(), NOTE_BYTES).into();
    }
    message
}

/// A target as the format has it: one of the device's zones, or with zone 0 a range.
struct Aim {
    kind: WktStepTarget,
    zone: u32,
    low: u32,
    high: u32,
}

impl Aim {
    /// In watts or beats wherever the thresholds are known, as the device may have other ones.
    fn of(target: Target, context: &Context) -> Option<Self> {
        // One number becomes a range that can be kept to. The margins are Intervals.icu's defaults.
        let (kind, margin, factor, offset) = match target.scale.kind() {
            Kind::Power => (WktStepTarget::POWER, 0.025, 1.0, WATTS_OFFSET),
            Kind::HeartRate => (WktStepTarget::HEART_RATE, 0.015, 1.0, BPM_OFFSET),
            Kind::Pace => (WktStepTarget::SPEED, 0.025, 1000.0, 0.0),
            Kind::Cadence => (WktStepTarget::CADENCE, 0.025, 1.0, 0.0),
        };
        let range = |(low, high): (f64, f64), offset: f64, most: f64| {
            let margin = if low == high { margin * low } else { 0.0 };
            let [low, high] = [low - margin, high + margin]
                .map(|end| ((end * factor).round() + offset).min(most) as u32);
            Self { kind, zone: 0, low, high }
        };
        let written = target.amount.sorted();
        Some(match (resolved(target, context), target.scale) {
            (Some(amount), _) => range(amount.sorted(), offset, f64::MAX),
            (None, Scale::PercentFtp) => range(written, 0.0, WATTS_OFFSET),
            (None, Scale::PercentMaxHr) => range(written, 0.0, BPM_OFFSET),
            (None, Scale::PowerZone) => Self { kind, zone: written.0 as u32, low: 0, high: 0 },
            // A device has five heart rate zones.
            (None, Scale::HrZone) => {
                Self { kind, zone: written.0.min(5.0) as u32, low: 0, high: 0 }
            }
            (None, _) => return None,
        })
    }
}
