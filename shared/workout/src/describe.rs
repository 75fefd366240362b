//! A workout in words, for previews. Time is in `min`, since `m` reads as metres.

use feedzone_model::format::{self, minutes_and_seconds};
use feedzone_model::units::{METRES_PER_MILE, METRES_PER_YARD};

use crate::tree::Kind;
use crate::{
    Amount, Block, Context, Estimate, Intensity, Length, LengthUnit, PaceUnit, Scale, Step, Target,
    Workout,
};

impl Workout {
    /// A line for each step or repeat: `4 x (4 min at 286 W, 4 min at 128 W)`. A target that the
    /// athlete's settings cannot turn into watts, beats or pace stays as written. Cues are the
    /// writer's own text, unescaped.
    pub fn describe(&self, context: &Context) -> Vec<String> {
        self.blocks.iter().filter_map(|block| describe_block(block, context)).collect()
    }
}

impl Estimate {
    /// `1 h 2 min, 12.4 km, load 68`, without what is not known.
    pub fn describe(&self, context: &Context) -> Option<String> {
        let distance = |metres: f64| match context.pace_unit() {
            PaceUnit::Kilometre => format!("{:.1} km", metres / 1000.0),
            PaceUnit::Mile => format!("{:.1} mi", metres / METRES_PER_MILE),
            PaceUnit::Yards100 => format!("{:.0} yd", metres / METRES_PER_YARD),
            _ => format!("{metres:.0} m"),
        };
        let mut parts = vec![describe_time(self.moving_time?)];
        parts.extend(self.distance.map(distance));
        parts.extend(self.load.map(|load| format!("load {load}")));
        Some(parts.join(", "))
    }
}

fn describe_block(block: &Block, context: &Context) -> Option<String> {
    let steps: Vec<_> = block.steps().iter().map(|step| describe_step(step, context)).collect();
    let steps = steps.join(", ");
    Some(match block {
        Block::Prose(_) => return None,
        Block::Warmup(step) if step.cue.is_empty() => titled("Warm-up", steps),
        Block::Cooldown(step) if step.cue.is_empty() => titled("Cool-down", steps),
        Block::Repeat(repeat) => {
            let title = repeat.label.lines().last().unwrap_or_default();
            titled(title, format!("{} x ({steps})", repeat.times))
        }
        _ => steps,
    })
}

fn titled(title: &str, text: String) -> String {
    match title.trim_matches([' ', ':', '#', '*']) {
        "" => text,
        title => format!("{title}: {text}"),
    }
}

fn describe_step(step: &Step, context: &Context) -> String {
    let mut text = describe_length(step.length);
    for (index, target) in step.targets.iter().enumerate() {
        let ramp = step.ramp && Some(*target) == step.effort();
        let link = match (ramp, index) {
            (true, _) => "from",
            (false, 0) => "at",
            (false, _) => "and",
        };
        text += &format!(" {link} {}", describe_target(*target, ramp, context));
    }
    let notes = [
        (step.intensity == Some(Intensity::Rest), " rest"),
        (step.freeride, " free ride"),
        (step.max_effort, " all out"),
        (step.press_lap, " until the lap button"),
    ];
    text.extend(notes.into_iter().filter_map(|(set, note)| set.then_some(note)));
    if step.added_rest > 0 {
        text += &format!(" plus {}", describe_time(step.added_rest));
    }
    titled(step.shown_cue(), text)
}

pub(crate) fn describe_time(seconds: u32) -> String {
    format::duration(seconds.into())
}

pub(crate) fn describe_length(length: Length) -> String {
    match length {
        Length::Seconds(seconds) => describe_time(seconds),
        Length::Distance(amount, LengthUnit::Metres) => format!("{amount} m"),
        Length::Distance(amount, LengthUnit::Kilometres) => format!("{amount} km"),
        Length::Distance(amount, LengthUnit::Miles) => format!("{amount} mi"),
        Length::Distance(amount, LengthUnit::Yards) => format!("{amount} yd"),
    }
}

pub(crate) fn describe_target(target: Target, ramp: bool, context: &Context) -> String {
    let Some(amount) = context
        .resolve(target)
        .filter(|amount| target.scale.kind() != Kind::Pace || amount.sorted().0 > 0.0)
    else {
        return as_written(target, ramp);
    };
    let per = context.pace_unit();
    let (amount, unit) = match target.scale.kind() {
        Kind::Power => (amount, " W".to_owned()),
        Kind::HeartRate => (amount, " bpm".to_owned()),
        Kind::Cadence => (amount, " rpm".to_owned()),
        Kind::Pace => (amount.map(|speed| per.metres() / speed), format!("/{}", per.label())),
    };
    let show = |value: f64| match target.scale.kind() {
        Kind::Pace => minutes_and_seconds(value),
        _ => value.round().to_string(),
    };
    let (low, high) = amount.sorted();
    match amount {
        Amount::Value(value) => format!("{}{unit}", show(value)),
        Amount::Range(start, end) if ramp => format!("{} to {}{unit}", show(start), show(end)),
        Amount::Range(..) => format!("{}-{}{unit}", show(low), show(high)),
    }
}

fn as_written(target: Target, ramp: bool) -> String {
    let number = target.amount.written(|value| value.to_string());
    let text = match target.scale {
        Scale::PercentFtp => format!("{number}% of FTP"),
        Scale::PercentMaxHr => format!("{number}% of max HR"),
        Scale::PercentLthr => format!("{number}% of LTHR"),
        Scale::PercentPace => format!("{number}% of threshold pace"),
        Scale::PowerZone => format!("{target} power"),
        Scale::PercentBestPower(seconds) => {
            format!("{number}% of best power for {}", describe_time(seconds))
        }
        _ => target.to_string(),
    };
    if ramp { text.replacen('-', " to ", 1) } else { text }
}
