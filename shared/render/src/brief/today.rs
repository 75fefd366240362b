//! Whether to train today, why, and what.

use feedzone_analysis::body::health::{INJURED, Marker, MarkerCategory, SourceStatus};
use feedzone_analysis::today::{Easier, Recommendation};
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_coaching::hard::is_hard_plan;
use feedzone_coaching::today::{self, Advice};
use feedzone_model::{Event, Family, Window};

use super::{Brief, Line, Role, Section};
use crate::words::{self, Wording};
use crate::workouts::Planned;

/// So many of the day's workouts have their steps, and so many are named.
const IN_FULL: usize = 3;
const NAMED: usize = 6;
pub(super) fn section(brief: &Brief) -> Section {
    let verdict = &brief.assessment.verdict;
    let mut section = Section::titled(format!("TODAY, {}", words::day(brief.inputs.today)));
    section
        .keep_lines(health(brief).into_iter().map(|text| Line { text, role: Some(Role::Health) }));
    section.keep_lines([Line::verdict(Some(verdict.recommendation), verdict.reason())]);
    super::recovery::lines(brief).into_iter().for_each(|(Ok(line) | Err(line))| section.keep(line));

    let mut planned = AgendaDay::on(brief.inputs, brief.inputs.today).planned;
    planned.sort_by_key(|(_, progress)| *progress == Progress::Done);
    for (at, (event, progress)) in planned.iter().take(NAMED).enumerate() {
        section.keep(workout(brief, event, *progress, at < IN_FULL));
    }
    section.keep(match planned.len() {
        0 => Some("No workout is planned.".to_owned()),
        count => (count > NAMED).then(|| format!("More workouts, not listed: {}.", count - NAMED)),
    });
    section.keep(brief.situation().and_then(|situation| crate::coach::in_brief(&situation)));
    section
}

pub(crate) fn health(brief: &Brief) -> Vec<String> {
    let health = &brief.assessment.health;
    if brief.inputs.self_report.awaits_doctor {
        return vec!["The athlete reported a warning sign or a serious injury. Advise no training until a doctor has cleared them.".to_owned()];
    }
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
        let word = if injury.value >= INJURED { "an injury" } else { "a niggle" };
        let is_standing = injury.value >= INJURED && injury.days_old > 0;
        let ask = if is_standing {
            " It counts for a week, or until they rate it again: ask how it is."
        } else {
            ""
        };
        format!("The athlete noted {word} on {}.{ask}", words::day(injury.date))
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

fn workout(brief: &Brief, event: &Event, progress: Progress, in_full: bool) -> String {
    let planned = Planned::of(event, &brief.inputs.athlete.profile);
    let is_done = progress == Progress::Done;
    let is_done =
        is_done || (event.is_race() && crate::race::is_over(brief.inputs, brief.assessment));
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
    let (verdict, profile) = (&brief.assessment.verdict, &brief.inputs.athlete.profile);
    if verdict.spared.contains(&event.family()) && verdict.recommendation != Recommendation::Skip {
        let others = [(Family::Cycling, "ride"), (Family::Swim, "swim")].into_iter();
        let others = others.filter(|(family, _)| !verdict.spared.contains(family));
        let others = others.map(|(_, name)| name).reduce(|_, _| "ride or swim").unwrap_or("walk");
        let sport = words::sport(event.family().main_type(), false);
        return format!("Instead: no {sport}. Rest, or an easy {others} if that does not hurt");
    }
    if let Some(choice) =
        coachs_choice(brief, event).filter(|_| verdict.recommendation != Recommendation::Skip)
    {
        return format!("Instead: {choice}");
    }
    let easier = Easier::than(event, profile, verdict.into());
    let is_run_walk =
        event.family() == Family::Run && Planned::of(event, profile).as_written().is_some();
    let easier = easier.map(|easier| match easier {
        Easier::Endurance { seconds, .. } if is_run_walk => {
            format!("the first {} of it", words::duration(seconds))
        }
        _ => easier.describe(Wording::of(profile, event.sport.as_deref())),
    });
    match (verdict.recommendation, easier.as_deref()) {
        (Recommendation::Skip, _) => "Instead: rest".to_owned(),
        (recommendation, easier)
            if recommendation == Recommendation::Modify
                || (!verdict.allows_intensity() && is_hard_plan(profile, event)) =>
        {
            format!("Instead: {}", easier.unwrap_or("keep it short and easy"))
        }
        (_, easier) => {
            format!("If feeling flat: {}", easier.unwrap_or("keep it short and easy, or rest"))
        }
    }
}

/// What the coach's plan for today offers in the workout's place. It may know more than the verdict,
/// such as the time that the athlete has, and the brief must not name a second easier workout.
fn coachs_choice(brief: &Brief, event: &Event) -> Option<String> {
    let Brief { inputs, assessment, .. } = *brief;
    let situation = brief.situation()?;
    let plan = today::current(&situation).filter(|plan| plan.date == inputs.today)?;
    match (plan.advice, &plan.options[..]) {
        (Advice::Ease, [planned, easier]) if planned.stands_for(event) => {
            let summary = easier.summary.as_deref()?;
            // The version that the verdict asks for is worded as the brief would word it.
            let is_for_time = easier.session_template.is_some() || plan.checkin.allows_hard();
            Some(match is_for_time {
                true => {
                    format!("{}, {summary}", words::duration(f64::from(easier.minutes) * 60.0))
                }
                false => summary.to_owned(),
            })
        }
        (Advice::Choose, _) if assessment.verdict.recommendation == Recommendation::Modify => {
            Some("no more than one of the coach's options, which are already easier".to_owned())
        }
        _ => None,
    }
}
