//! Whether to train today, why, and what.

use feedzone_analysis::Assessment;
use feedzone_analysis::body::health::{Marker, MarkerCategory, SourceStatus};
use feedzone_analysis::today::readiness::{Signal, Status};
use feedzone_analysis::today::{Easier, Verdict, has_recovery_data, is_unwell, usual_sleep};
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_model::{Event, Wellness, Window};

use super::{Brief, Section};
use crate::words::{self, decimal, duration, number, signed};
use crate::workouts::Planned;

/// So many of the day's workouts have their steps, and so many are named.
const IN_FULL: usize = 3;
const NAMED: usize = 6;
const NOT_RECEIVED: &str = "not received yet";
const NOT_MEASURED: &str = "not measured";
/// After so many days without a reading, none is waited for.
const AWAITED_DAYS: i64 = 42;

pub(super) fn section(brief: &Brief) -> Section {
    let assessment = brief.assessment;
    let mut section = Section::titled(format!("TODAY, {}", words::day(brief.inputs.today)));
    health(brief).into_iter().for_each(|line| section.keep(line));
    section.keep(format!("Verdict: {}. {}", Verdict::of(assessment), reason(assessment)));
    recovery(brief).into_iter().for_each(|(Ok(line) | Err(line))| section.keep(line));

    let mut planned = AgendaDay::on(brief.inputs, brief.inputs.today).planned;
    planned.sort_by_key(|(_, progress)| *progress == Progress::Done);
    for (at, (event, progress)) in planned.iter().take(NAMED).enumerate() {
        section.keep(workout(brief, event, *progress, at < IN_FULL));
    }
    section.keep(match planned.len() {
        0 => Some("No workout is planned.".to_owned()),
        count => (count > NAMED).then(|| format!("More workouts, not listed: {}.", count - NAMED)),
    });
    section.keep(brief.coach.and_then(|(_, log)| crate::coach::in_brief(log, brief.inputs.today)));
    section
}

pub(crate) fn health(brief: &Brief) -> Vec<String> {
    let health = &brief.assessment.health;
    let marked = |markers: &[Marker], advice: &str| {
        [(MarkerCategory::Sick, "Illness"), (MarkerCategory::Injured, "Injury")].map(
            |(category, name)| {
                let marker = markers
                    .iter()
                    .filter(|marker| marker.category == category)
                    .max_by_key(|marker| marker.end_date)?;
                let dates = words::days(Window::new(marker.start_date, marker.end_date));
                Some(format!("{name} is marked {dates}.{advice}"))
            },
        )
    };
    let recent = if health.current.is_empty() { &health.recent[..] } else { &[] };
    let rating = health.wellness_injury.as_ref().map(|injury| {
        let word = if injury.value >= 3.0 { "an injury" } else { "a niggle" };
        format!("The athlete noted {word} on {}.", words::day(injury.date))
    });
    let unchecked = (health.source_status == SourceStatus::Partial)
        .then(|| "The calendar could not be read: ask about illness and injury.".to_owned());
    let lines = [
        marked(&health.current, ""),
        marked(recent, " Ask how recovery is going before advising full training."),
        [rating, unchecked],
    ];
    lines.into_iter().flatten().flatten().collect()
}

pub(crate) fn reason(assessment: &Assessment) -> String {
    let decision = &assessment.readiness;
    let signals = [Status::Red, Status::Amber].map(|status| decision.signals.with(status)).concat();
    let told = assessment.check_in.iter().flat_map(|it| it.concerns.clone());
    let concerns = signals.into_iter().map(|signal| concern(assessment, signal)).chain(told);
    let concerns = words::listed(concerns.map(Some));
    let is_unwell = is_unwell(assessment);
    let finding = match Verdict::of(assessment) {
        Verdict::Go if concerns.is_empty() => {
            "Train as planned: nothing measured speaks against it.".to_owned()
        }
        Verdict::Go => format!("Train as planned, but note: {concerns}."),
        Verdict::Modify if is_unwell => format!("At most an easier session: {concerns}."),
        Verdict::Modify => format!("Train, but more easily: {concerns}."),
        Verdict::Skip => format!("Rest: {concerns}."),
        Verdict::Unknown if is_unwell => "Not cleared to train.".to_owned(),
        Verdict::Unknown => "Ask how the athlete feels.".to_owned(),
    };
    let additions = [
        (
            is_unwell,
            "Illness or injury outranks the numbers: ask how bad it is first. No training with a fever.",
        ),
        (
            !has_recovery_data(assessment),
            match assessment.check_in {
                Some(_) => "This goes by the check-in and load alone.",
                None => "There is no recovery data to judge by.",
            },
        ),
        (decision.race_day, "It is race day: only illness or injury argues against starting."),
    ];
    let additions = additions.into_iter().filter_map(|(applies, text)| applies.then_some(text));
    [finding.as_str()].into_iter().chain(additions).collect::<Vec<_>>().join(" ")
}

fn concern(assessment: &Assessment, signal: Signal) -> String {
    let signals = &assessment.readiness.signals;
    match (signal, signals.acwr.value) {
        (Signal::Acwr, Some(ratio)) => {
            format!("the 7-day load was {} times the 4-week mean this morning", decimal(ratio, 2))
        }
        (Signal::Acwr, None) => "load has risen fast".to_owned(),
        (Signal::Hrv, _) => "HRV is low".to_owned(),
        (Signal::Rhr, _) => "resting HR is high".to_owned(),
        (Signal::Sleep, _) => "sleep was short".to_owned(),
        (Signal::Ri, _) => "HRV and resting HR together show poor recovery".to_owned(),
        (Signal::Tsb, _) => "form is low".to_owned(),
    }
}

/// HRV, resting HR and sleep: each its reading, or else why there is none.
pub(crate) fn recovery(brief: &Brief) -> [Result<String, String>; 3] {
    let signals = &brief.assessment.readiness.signals;
    let (hrv, rhr, sleep) = (&signals.hrv, &signals.rhr, &signals.sleep);
    let reading = |value: Option<f64>, unit: &str, baseline: Option<f64>, judged: String| {
        let against = baseline.map_or_else(
            || "no baseline yet".to_owned(),
            |baseline| format!("{judged} (7-day baseline {} {unit})", number(baseline)),
        );
        value.map(|value| format!("{} {unit}, {against}", number(value)))
    };
    let percent = hrv.delta_pct.map(|change| format!(", {}%", signed(change))).unwrap_or_default();
    let hrv = match hrv.reason {
        Some(_) => Some("not usable: the device records SDNN, not rMSSD".to_owned()),
        None => reading(hrv.value, "ms", hrv.baseline_7d, judged(hrv.status, "low") + &percent),
    };
    let rhr = reading(rhr.value, "bpm", rhr.baseline_7d, judged(rhr.status, "high"));
    let slept = |record: &Wellness| record.sleep_secs.filter(|_| sleep.hours.is_some());
    let night =
        brief.inputs.athlete.wellness_on(brief.inputs.today).and_then(slept).map(|seconds| {
            let usual = usual_sleep(brief.inputs)
                .map(|usual| format!(" (4-week mean {})", duration(usual)));
            let quality = sleep
                .quality
                .and_then(words::sleep_quality)
                .map(|word| format!(", quality {word}"));
            let [usual, quality] = [usual, quality].map(Option::unwrap_or_default);
            format!("{}, {}{usual}{quality}", duration(seconds), judged(sleep.status, "short"))
        });
    let days = brief.inputs.athlete.wellness_in(Window::ending(brief.inputs.today, AWAITED_DAYS));
    let line = |name: &str, today: Option<String>, of: fn(&Wellness) -> Option<f64>| {
        let absent =
            if days.iter().any(|day| of(day).is_some()) { NOT_RECEIVED } else { NOT_MEASURED };
        today.map(|text| format!("{name} {text}.")).ok_or_else(|| format!("{name} {absent}."))
    };
    [
        line("HRV", hrv, Wellness::valid_hrv),
        line("Resting HR", rhr, Wellness::valid_resting_hr),
        line("Sleep", night, |day| day.sleep_secs),
    ]
}

fn judged(status: Status, fault: &str) -> String {
    match status {
        Status::Green => "normal".to_owned(),
        Status::Amber => fault.to_owned(),
        Status::Red => format!("very {fault}"),
        Status::Unavailable => "not judged".to_owned(),
    }
}

fn workout(brief: &Brief, event: &Event, progress: Progress, in_full: bool) -> String {
    let planned = Planned::of(event, &brief.inputs.athlete.profile);
    let is_done = progress == Progress::Done;
    let mut text =
        format!("Workout {}: {}.", planned.title(), if is_done { "done" } else { "to do" });
    let steps =
        planned.outline().filter(|_| in_full).map(|steps| words::clipped(&steps, (400, 400)));
    let plan: Vec<String> = [planned.size(), steps].into_iter().flatten().collect();
    if !plan.is_empty() {
        text += &format!(" Planned {}.", plan.join(": "));
    }
    if let Some(forecast) = crate::forecast::line(brief.inputs, event).filter(|_| in_full) {
        text += &format!("\n  {forecast}");
    }
    if is_done || !in_full || event.is_race() {
        return text;
    }
    format!("{text}\n  {}.", instead(brief, event))
}

pub(crate) fn instead(brief: &Brief, event: &Event) -> String {
    let (assessment, planned) =
        (brief.assessment, Planned::of(event, &brief.inputs.athlete.profile));
    let easier =
        Easier::than(event, brief.inputs, assessment).map(|easier| planned.easier(&easier));
    match Verdict::of(assessment) {
        Verdict::Skip => "Instead: rest".to_owned(),
        _ if is_unwell(assessment) => {
            "Instead: rest, unless the athlete says that it is mild".to_owned()
        }
        Verdict::Modify => {
            format!("Instead: {}", easier.as_deref().unwrap_or("keep it short and easy"))
        }
        _ => format!(
            "If feeling flat: {}",
            easier.as_deref().unwrap_or("keep it short and easy, or rest")
        ),
    }
}
