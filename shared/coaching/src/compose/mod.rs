//! From a template to one athlete's workout: as much of its main set as the time and the week allow.

mod from_calendar;
mod main_set;
mod saved;
mod steps;

use chrono::NaiveDate;
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::racing::fuel;
use feedzone_analysis::wording::span;

use crate::library::{Kind, Template};
use crate::preferences::Sport;
use crate::{Session, Situation};
pub(crate) use from_calendar::{easier_version, shorter_version, under_todays_threshold};
use main_set::MainSet;
use steps::{Block, Level, Step, Writer};

/// Less easy riding than this is not worth a step of its own.
const LEAST_FILLER: u32 = 300;
const BY_EFFORT: &str = " Until you have a threshold, go by effort: when it is easy you can talk in \
    sentences, and when it is hard only in words.";
/// Seconds of walking before the first jog of a run/walk.
const FIRST_WALK: u32 = 180;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub(crate) template: &'static Template,
    pub(crate) date: NaiveDate,
    pub(crate) minutes: u32,
    /// The most minutes in zone 3 and above.
    pub(crate) work: f64,
    /// It may be harder than the last of its kind, if the workout memory says so.
    pub(crate) may_step_up: bool,
}

impl Order {
    pub(crate) fn new(template: &'static Template, date: NaiveDate, minutes: u32) -> Self {
        Self { template, date, minutes, work: f64::INFINITY, may_step_up: true }
    }

    /// Never longer than ordered. `None` if the template cannot be made that short or that light,
    /// or the athlete cannot measure it.
    pub(crate) fn compose(self, situation: &Situation) -> Option<Session> {
        let template = self.template;
        let minutes = Some(self.minutes.min(template.minutes[1]))
            .filter(|fit| *fit >= template.minutes[0])?;
        let writer = Writer::of(situation, template);
        let session = self.of_length(situation, &writer, minutes)?;
        let load = template.load_an_hour.map(|load| (f64::from(minutes) / 60.0 * load).round());
        Some(Session {
            load: load.or(session.load),
            summary: template.summary.clone().or(session.summary.clone()),
            ..session
        })
    }

    fn of_length(self, situation: &Situation, writer: &Writer, minutes: u32) -> Option<Session> {
        let template = self.template;
        if let Some(text) = &template.text {
            return Some(Session { minutes, ..self.session(situation, writer, text)? });
        }
        if !situation.can_follow(template) {
            return None;
        }
        if template.recurring {
            let step = Step::timed("", Level::Planned(None), minutes * 60);
            return self.session(situation, writer, &writer.text(&[Block::of(step)]));
        }
        if template.sport == Sport::Run && template.step.is_some() {
            return self.run_walk(situation, writer, minutes * 60);
        }
        if template.work.is_empty() {
            let level = if template.kind == Kind::Recovery { Level::Rest } else { Level::Easy };
            let text = writer.text(&steady(writer, level, minutes * 60));
            let summary = Some(format!("steady at {}", writer.worded(level)));
            return Some(Session { summary, ..self.session(situation, writer, &text)? });
        }
        // Short of time, the cool-down gives way first, then the warm-up, then a rep.
        MainSet::sizes(situation, writer, &self).into_iter().find_map(|set| {
            let trims = [(false, false), (true, false), (true, true)].into_iter();
            let mut versions =
                trims.filter_map(|trim| self.around(writer, &set, minutes * 60, trim));
            let mut session = self.session(situation, writer, &writer.text(&versions.next()?))?;
            // Efforts without a target are hard time too.
            session.zones[2] += set.seconds_by_effort();
            (session.minutes_from(3) <= self.work).then(|| Session {
                summary: Some(set.worded(writer)),
                progression: set.progression.clone(),
                steps_up: set.steps_up,
                ..session
            })
        })
    }

    /// A walk, then as many jogs as the time holds.
    fn run_walk(&self, situation: &Situation, writer: &Writer, seconds: u32) -> Option<Session> {
        let (jog, rest) = (self.template.work.first()?.seconds, self.template.rest);
        let walk = |seconds| Step::timed("Walk", Level::Planned(None), seconds);
        let reps =
            Some(seconds.checked_sub(FIRST_WALK)? / (jog + rest)).filter(|reps| *reps > 0)?;
        let left = seconds - FIRST_WALK - reps * (jog + rest);
        let set = Block::repeated(
            "Main set",
            reps,
            vec![Step::timed("Jog", Level::Planned(None), jog), walk(rest)],
        );
        let mut blocks = vec![Block::titled("Warmup", walk(FIRST_WALK)), set];
        blocks.extend((left > 0).then(|| Block::titled("Cooldown", walk(left))));
        let summary = format!(
            "{reps} x {} of slow jogging, {} of walking between",
            span(jog.into()),
            span(rest.into())
        );
        Some(Session {
            summary: Some(summary),
            ..self.session(situation, writer, &writer.text(&blocks))?
        })
    }

    fn around(
        &self,
        writer: &Writer,
        set: &MainSet,
        seconds: u32,
        (short_cool_down, short_warm_up): (bool, bool),
    ) -> Option<Vec<Block>> {
        let template = self.template;
        if short_warm_up && template.kind.is_above_threshold() {
            return None;
        }
        let needs_priming = template.kind.is_hard() && !template.easy_first;
        let warm_up = match (needs_priming, short_warm_up) {
            (true, false) => primed(writer, template),
            (_, is_short) => {
                vec![Block::titled("Warmup", writer.rising(if is_short { 420 } else { 600 }))]
            }
        };
        let cool_down = writer.lasting("", Level::Rest, if short_cool_down { 300 } else { 600 });
        let (main, cool_down) = (set.blocks(writer), vec![Block::titled("Cooldown", cool_down)]);
        let used = [&warm_up, &main, &cool_down].into_iter().flatten().map(Block::seconds).sum();
        let spare = seconds.checked_sub(used)?;
        let (filler, cool_down) = if spare >= LEAST_FILLER {
            (vec![Block::of(writer.lasting("Easy", Level::Easy, spare))], cool_down)
        } else {
            let longer = writer.lasting("", Level::Rest, cool_down[0].seconds() + spare);
            (Vec::new(), vec![Block::titled("Cooldown", longer)])
        };
        let middle = if template.easy_first { [filler, main] } else { [main, filler] };
        Some([warm_up, middle.concat(), cool_down].concat())
    }

    fn session(&self, situation: &Situation, writer: &Writer, steps: &str) -> Option<Session> {
        let template = self.template;
        let place = (self.date, template.sport.activity_type(), writer.indoor);
        let has_bare_shares = writer.threshold().is_none() && steps.contains('%');
        let purpose = template.purpose.clone() + if has_bare_shares { BY_EFFORT } else { "" };
        let session = situation.workout(place, &template.name, &purpose, steps)?;
        Some(Session {
            kind: template.kind,
            threshold: writer.threshold(),
            session_template: Some(template.id.clone()),
            ..session
        })
    }
}

impl Situation<'_> {
    /// A workout whose text has its purpose, the fuel of a long one, and its steps.
    fn workout(
        &self,
        place: (NaiveDate, &str, bool),
        name: &str,
        purpose: &str,
        steps: &str,
    ) -> Option<Session> {
        let written = |words: &str| {
            let text = format!("{words}\n\n{steps}");
            Session::written(&self.inputs.athlete.profile, place, name, text.trim_start()).ok()
        };
        let session = written(purpose)?;
        let race =
            self.main_race(session.date).and_then(|race| self.assessment.race_plan(race.date));
        let size = (session.date, session.family(), f64::from(session.minutes) * 60.0);
        match fuel::for_session(self.inputs, size, race) {
            Some(fuel) => written(&format!("{purpose} {fuel}")),
            None => Some(session),
        }
    }

    /// Heart rate is too slow for short efforts.
    pub(crate) fn can_follow(&self, template: &Template) -> bool {
        !template.needs_power || Writer::of(self, template).measure != Measure::HeartRate
    }
}

/// A few short efforts, so that the first rep is no shock.
fn primed(writer: &Writer, template: &Template) -> Vec<Block> {
    let rest = |seconds| writer.lasting("", Level::Rest, seconds);
    let primers = match writer.sport {
        Sport::Bike if template.kind.is_above_threshold() => {
            (2, Step::timed("Brisk", Level::At(95.0), 45), 75)
        }
        Sport::Bike => (2, Step::timed("Brisk", Level::At(82.0), 60), 60),
        Sport::Run if writer.measure != Measure::HeartRate => {
            (3, Step::timed("Stride", Level::At(102.0), 20), 40)
        }
        _ => return vec![Block::titled("Warmup", writer.rising(600))],
    };
    let (times, effort, pause) = primers;
    let primers = Block::repeated("Primers", times, vec![effort, rest(pause)]);
    vec![Block::titled("Warmup", writer.rising(600)), primers, Block::of(rest(60))]
}

fn steady(writer: &Writer, level: Level, seconds: u32) -> Vec<Block> {
    let ends = if writer.sport == Sport::Bike && seconds >= 3600 { 600 } else { 300 };
    if level == Level::Rest || seconds < 1800 {
        return vec![Block::of(writer.lasting("Easy", level, seconds))];
    }
    vec![
        Block::titled("Warmup", writer.rising(ends)),
        Block::of(writer.lasting("Easy", level, seconds - ends - 300)),
        Block::titled("Cooldown", writer.lasting("", Level::Rest, 300)),
    ]
}

#[cfg(test)]
mod tests;
