//! The morning's check-in, and today's options.

use feedzone_analysis::today::Concern;
use feedzone_coaching::Situation;
use feedzone_coaching::checkin::{CheckIn, Light};
use feedzone_coaching::preferences::{Detail, Preferences, Tone};
use feedzone_coaching::today::{Advice, TodayPlan};

use super::described;
use crate::words::{self, duration, number};

/// Always four lines.
pub fn checkin(checkin: &CheckIn, preferences: &Preferences) -> Vec<String> {
    let reading = |name: &str, value: Option<f64>, unit: &str, baseline: Option<f64>| {
        let usual = baseline.map(|usual| format!(" (baseline {})", number(usual)));
        Some(format!("{name} {}{unit}{}", number(value?), usual.unwrap_or_default()))
    };
    let measured = words::listed([
        reading("HRV", checkin.hrv, " ms", checkin.hrv_baseline),
        checkin.hrv_status.as_ref().map(|status| format!("HRV status {status}")),
        reading("resting HR", checkin.resting_hr, " bpm", checkin.resting_hr_baseline),
        checkin.sleep_minutes.map(|minutes| format!("sleep {}", duration(minutes * 60.0))),
        reading("Body Battery", checkin.body_battery, "", None),
        checkin.by_whoop.then(|| "WHOOP's recovery".to_owned()),
    ]);
    let answers = checkin.answers;
    let said = [("energy", answers.energy), ("soreness", answers.soreness), ("mood", answers.mood)]
        .map(|(name, rating)| Some(format!("{name} {}/5", rating?)));
    let state = words::listed([checkin.form.map(words::form)].into_iter().chain(said));
    let or = |text: String, nothing: &str| if text.is_empty() { nothing.to_owned() } else { text };
    vec![
        format!("{}: {}.", words::day(checkin.date), verdict(checkin)),
        format!("Measured: {}.", or(measured, "nothing yet this morning")),
        format!("At the start of the day: {}.", or(state, "no form and no answers")),
        format!("Verdict: {}. {}", checkin.recommendation(), advice(checkin, preferences.tone)),
    ]
}

/// `yellow (HRV is low)`.
fn verdict(checkin: &CheckIn) -> String {
    let concerns = words::listed(checkin.concerns.iter().map(|each| Some(each.to_string())));
    match checkin.light {
        light if concerns.is_empty() => light.to_string(),
        light @ (Light::Green | Light::Unknown) => format!("{light} (but {concerns})"),
        light => format!("{light} ({concerns})"),
    }
}

fn advice(checkin: &CheckIn, tone: Tone) -> &'static str {
    match (checkin.light, tone) {
        _ if checkin.concerns.contains(&Concern::AwaitsDoctor) => {
            "Do not train until you have told me \"the doctor has cleared me\"."
        }
        _ if checkin.concerns.contains(&Concern::Unwell) => {
            "Rest until it has passed, and never train with a fever."
        }
        (Light::Red, _) if checkin.concerns.contains(&Concern::JustRaced) => "Rest from your race.",
        (Light::Green, Tone::Plain) => "Train as planned.",
        (Light::Green, Tone::Warm) => "You are in good shape for today. Enjoy it.",
        (Light::Green, Tone::Blunt) => "Nothing is in the way. Do the work.",
        (Light::Yellow, Tone::Plain) => "Train, but shorter or easier.",
        (Light::Yellow, Tone::Warm) => "Be kind to yourself: a lighter day now pays off later.",
        (Light::Yellow, Tone::Blunt) => "Back off today. Pushing would only cost you.",
        (Light::Red, Tone::Plain) => "Rest, or keep it very short and easy.",
        (Light::Red, Tone::Warm) => "Your body is asking for rest, and rest is training too.",
        (Light::Red, Tone::Blunt) => "Do not train. Rest.",
        (Light::Unknown, _) => {
            "There is too little to judge by: rate your energy, soreness and mood."
        }
    }
}

pub fn today(plan: &TodayPlan, preferences: &Preferences) -> Vec<String> {
    let mut lines = checkin(&plan.checkin, preferences);
    // The check-in's advice is for a day whose training still lies ahead.
    let is_behind = plan.activities_before > 0 && plan.checkin.light <= Light::Green;
    let is_free = plan.advice == Advice::DayOff && plan.checkin.light <= Light::Green;
    lines.truncate(if preferences.detail == Detail::Brief {
        1
    } else {
        4 - usize::from(is_behind || plan.advice == Advice::Race || is_free)
    });
    let (heading, labels) = match (plan.advice, plan.options.len()) {
        (Advice::Choose, 1) => ("Only one workout fits today:", ["", ""]),
        (Advice::Choose, _) => ("Do one of these, not both:", ["A. ", "B. "]),
        (Advice::Keep, _) => ("Keep the plan:", ["", ""]),
        (Advice::Ease, _) => ("Take the easier version:", ["Planned: ", "Easier:  "]),
        (Advice::Rest, 0) => ("Rest today.", ["", ""]),
        (Advice::Rest, _) => ("Rest today. If you must move, no more than this:", ["", ""]),
        (Advice::DayOff, _) => ("No training today.", ["", ""]),
        (Advice::Race, _) if plan.checkin.light == Light::Yellow => {
            ("It is race day. Start only if you feel well, and hold back.", ["", ""])
        }
        (Advice::Race, _) => {
            ("It is race day. Only illness or injury argues against starting.", ["", ""])
        }
        (Advice::Done, _) => ("Today's training is done.", ["", ""]),
    };
    lines.extend([String::new(), heading.to_owned()]);
    for (session, label) in plan.options.iter().zip(labels) {
        lines.extend(described(&format!("  {label}"), session, preferences));
    }
    if preferences.detail > Detail::Brief || plan.options.is_empty() {
        lines.extend(plan.reasons.iter().cloned());
    }
    lines
}

/// What the brief says of the coach's day, beside the calendar's workouts.
pub(crate) fn in_brief(situation: &Situation) -> Option<String> {
    situation.log.day(situation.today())?.checkin.as_ref()?;
    // The stored one does not know what has arrived since.
    let checkin = &CheckIn::of(situation, Default::default(), None);
    let plan =
        feedzone_coaching::today::current(situation).filter(|plan| plan.date == checkin.date);
    let advice = plan.map(|plan| {
        let advice = match plan.advice {
            Advice::Choose => "do one of the options, not both",
            Advice::Keep | Advice::Race => "keep the plan",
            Advice::Ease => "take the easier version",
            Advice::Rest if plan.options.is_empty() => "rest",
            Advice::Rest => "rest, or only very easy",
            Advice::DayOff => "no training today",
            Advice::Done => "no more training today",
        };
        let new = plan.options.iter().filter(|option| option.is_new()).map(|option| {
            let summary = option.summary.as_ref().map(|summary| format!(": {summary}"));
            words::clipped(
                &format!("{}{}", super::title(option), summary.unwrap_or_default()),
                (170, 200),
            )
        });
        let new = new.map(|option| format!("\n  Option {option}.")).collect::<String>();
        format!(" Advice: {advice}.{new}")
    });
    Some(format!("Coach's check-in: {}.{}", verdict(checkin), advice.unwrap_or_default()))
}
