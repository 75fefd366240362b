//! A workout as the files that watches, head units and trainer apps load.

mod fit;
mod zwo;

pub use fit::fit;
pub use zwo::zwo;

use crate::describe::describe_target;
use crate::{Amount, Context, Intensity, Length, Scale, Step, Target};

/// The last power zone runs to 999% of FTP, which no trainer should be told to hold half of.
const WIDEST_ZONE: f64 = 1.4;

/// The target in watts, beats a minute, metres a second or rpm, if the settings allow.
fn resolved(target: Target, context: &Context) -> Option<Amount> {
    let amount = context.resolve(target)?;
    if target.scale != Scale::PowerZone {
        return Some(amount);
    }
    let last_zone = Target { amount: Amount::Value(target.amount.sorted().1), ..target };
    let ceiling = context.resolve(last_zone)?.sorted().0 * WIDEST_ZONE;
    Some(amount.map(|watts| watts.min(ceiling)))
}

/// The step, then the rest that its line ends with, which a device can show as one.
fn with_its_rest(step: &Step) -> impl Iterator<Item = Step> {
    let rest = (step.added_rest > 0).then(|| Step {
        intensity: Some(Intensity::Rest),
        ..Step::new(Length::Seconds(step.added_rest))
    });
    [Step { added_rest: 0, ..step.clone() }].into_iter().chain(rest)
}

/// How hard the step is, for where a file cannot hold that as a target.
fn effort_in_words(step: &Step, context: &Context) -> Option<String> {
    let all_out = || step.max_effort.then(|| "All out".to_owned());
    step.effort().map(|target| describe_target(target, step.ramp, context)).or_else(all_out)
}

/// One line of at most this many bytes, without the characters that XML or a device cannot hold.
fn plain(text: &str, most_bytes: usize) -> String {
    let is_unfit =
        |letter: char| letter.is_control() || ('\u{fffd}'..='\u{ffff}').contains(&letter);
    let text = text.replace(is_unfit, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    text.get(..text.floor_char_boundary(most_bytes)).unwrap_or_default().trim_end().to_owned()
}
