//! Planned workouts in words, with their targets worked out.

use feedzone_analysis::prescription::targets::{Goal, Measure, Scale};
use feedzone_analysis::prescription::{PlannedStep, Prescription, Set};
use feedzone_coaching::calendar::Seal;
use feedzone_model::{Category, Event, Profile};

use crate::words::{self, Wording, number, span};

/// A longer outline names only its sets, and only so many of those.
const MOST_PARTS: usize = 6;

/// One entry of the calendar, as its athlete reads it.
pub struct Planned<'a> {
    event: &'a Event,
    scale: Scale,
    wording: Wording,
    prescription: Prescription,
}

impl<'a> Planned<'a> {
    pub fn of(event: &'a Event, profile: &Profile) -> Self {
        let scale = Scale::for_event(profile, event);
        let prescription = Prescription::of(event, &scale);
        Self { event, scale, wording: Wording::of(profile, event.sport.as_deref()), prescription }
    }

    /// `"VO2 max" (indoor ride)`, `"City marathon" (A race, run)`.
    pub fn title(&self) -> String {
        let race = match self.event.category {
            Some(Category::RaceA) => "A race, ",
            Some(Category::RaceB) => "B race, ",
            Some(Category::RaceC) => "C race, ",
            _ => "",
        };
        let sport = words::sport(self.event.sport.as_deref(), self.event.indoor == Some(true));
        format!("{} ({race}{sport})", words::quoted(self.event.name.as_deref()))
    }

    pub fn size(&self) -> Option<String> {
        words::time_and_load(self.event.moving_time, self.event.load)
    }

    /// `with` the main set or the longest step, or `at` the target of the only one.
    pub fn main_part(&self) -> Option<String> {
        if let [only] = self.prescription.steps[..] {
            return Some(format!("at {}", self.wording.goal(only.goal?)));
        }
        let steady = || self.prescription.longest_step().filter(|step| step.goal.is_some());
        let set = self.prescription.main_set().map(|set| self.wording.set(&set));
        Some(format!("with {}", set.or_else(|| steady().map(|step| self.wording.step(&step)))?))
    }

    /// From the warm-up to the cool-down, with the threshold that the main target is a share of.
    pub fn outline(&self) -> Option<String> {
        Some(self.parts(MOST_PARTS).join("; ")).filter(|text| !text.is_empty())
    }

    /// Each step or set in its order. Of more than `most`, only the main ones.
    pub(crate) fn parts(&self, most: usize) -> Vec<String> {
        if let Some(blocks) = self.as_written().filter(|blocks| blocks.len() <= most) {
            return blocks;
        }
        let (before, after) = self.prescription.around_the_reps();
        let (sets, main) = (self.prescription.sets(), self.prescription.main_set());
        // A repeat ends on a recovery, which its set has named already.
        let after = match (after.split_first(), sets.last()) {
            (Some((first, rest)), Some(set)) if set.rest == Some(first.seconds) => rest,
            _ => after,
        };
        let longest = self.prescription.longest_step().filter(|_| main.is_none());
        let step = |step: &PlannedStep| {
            self.wording.step(step) + &self.share(step.goal.filter(|_| Some(*step) == longest))
        };
        let set = |set: &Set| self.set(set, Some(*set) == main);
        if before.len() + sets.len() + after.len() <= most {
            before
                .iter()
                .map(step)
                .chain(sets.iter().map(set))
                .chain(after.iter().map(step))
                .collect()
        } else {
            let shown = sets.iter().take(most).map(set).chain(longest.iter().map(step));
            shown.chain(["other steps are not listed".to_owned()]).collect()
        }
    }

    /// The blocks of the workout's text, where only its words tell the steps apart, as in a run/walk.
    pub(crate) fn as_written(&self) -> Option<Vec<String>> {
        let steps = &self.prescription.steps;
        let has_no_targets = steps.len() > 1 && steps.iter().all(|step| step.goal.is_none());
        let text = self
            .event
            .description
            .as_deref()
            .filter(|_| has_no_targets && Seal::of(self.event).is_some())?;
        let block = |block: &str| {
            let steps: Vec<String> =
                block.lines().filter_map(|line| line.strip_prefix("- ")).map(spelled_out).collect();
            let count = block.lines().next()?.rsplit(' ').next()?.strip_suffix('x');
            let count =
                count.and_then(|it| it.parse::<u32>().ok()).map(|it| format!("{it} times: "));
            (!steps.is_empty()).then(|| count.unwrap_or_default() + &steps.join(", then "))
        };
        let mut blocks: Vec<String> = text.split("\n\n").filter_map(block).collect();
        let purpose = text.lines().next().filter(|line| line.ends_with('.'));
        blocks.last()?;
        blocks.extend(purpose.map(|it| it.trim_end_matches('.').to_owned()));
        Some(blocks)
    }

    fn set(&self, set: &Set, is_main: bool) -> String {
        let share = self.share(set.rep.goal.filter(|_| is_main));
        let rest = set.rest.map(|rest| format!(", {} recoveries", span(rest)));
        format!("{}{share}{}", self.wording.set(set), rest.unwrap_or_default())
    }

    /// ` (114% of indoor FTP 276 W)`.
    fn share(&self, goal: Option<Goal>) -> String {
        let share = |goal: Goal| {
            let percent = |value| self.scale.percent(goal.measure, value).map(number);
            let (low, high) = (percent(goal.low())?, percent(goal.high())?);
            let percent = if low == high { low } else { format!("{low}-{high}") };
            Some(format!(
                " ({percent}% of {})",
                threshold(&self.scale, self.wording, goal.measure)?
            ))
        };
        goal.and_then(share).unwrap_or_default()
    }
}

/// `indoor FTP 276 W`, `threshold pace 4:15 /km`, `threshold HR 165 bpm`.
pub fn threshold(scale: &Scale, wording: Wording, measure: Measure) -> Option<String> {
    let name = match measure {
        Measure::Power if scale.is_indoor_ftp() => "indoor FTP",
        Measure::Power => "FTP",
        Measure::Pace => "threshold pace",
        Measure::HeartRate => "threshold HR",
    };
    Some(format!("{name} {}", wording.value(measure, scale.threshold(measure)?)))
}

/// `Walk 1m30s` as `Walk 1 min 30 s`, since `3m` reads as metres.
fn spelled_out(step: &str) -> String {
    let word = |word: &str| {
        let is_time = word.starts_with(|it: char| it.is_ascii_digit())
            && word.chars().all(|it| it.is_ascii_digit() || "hms".contains(it));
        let spelled = || word.replace('s', " s").replace('m', " min ").replace('h', " h ");
        if is_time { spelled().trim().to_owned() } else { word.to_owned() }
    };
    step.split(' ').map(word).collect::<Vec<_>>().join(" ")
}
