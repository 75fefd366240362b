//! Thresholds and easy ranges of the sports that the athlete does, their usual week, next test and bests.

use feedzone_analysis::inputs::ftp::Series;
use feedzone_analysis::prescription::targets::{Measure, Scale};
use feedzone_analysis::training::agenda::{Period, UsualWeek};
use feedzone_coaching::Source;
use feedzone_coaching::season::SeasonPlan;
use feedzone_model::{DateExt, Family, Window};

use super::{Brief, Section};
use crate::words::{self, Wording, number, total_duration};
use crate::workouts::threshold;

pub(super) fn section(brief: &Brief) -> Section {
    let inputs = brief.inputs;
    let mut section = Section::titled("SETTINGS");
    let practised =
        Period::of(inputs, Window::new(inputs.today.plus(-42), inputs.today.plus(14))).sports;
    for family in brief.assessment.thresholds.sports.keys() {
        if practised.is_empty() || practised.contains_key(family) {
            sport(brief, *family)
                .into_iter()
                .for_each(|line| section.add(words::family(*family), line));
        }
    }
    section.keep(UsualWeek::of(inputs).map(|week| {
        let (dates, time, days) =
            (words::days(week.dates), total_duration(week.seconds), number(week.days));
        format!("Usual week (mean of {dates}): {time} on {days} days.")
    }));
    if let Some(season) = brief.season {
        section.add("the next test", next_test(brief, season));
    }
    section.add("bests", crate::race::bests_line(&brief.assessment.ability));
    section
}

fn next_test(brief: &Brief, season: &SeasonPlan) -> String {
    let found = season.weeks.iter().find_map(|week| Some((week.start, week.test.as_ref()?)));
    let Some((start, test)) = found else {
        return "Next test: none in the season as it stands.".to_owned();
    };
    let dated = |date| words::dated(date, brief.inputs.today);
    let when = match test.source {
        Source::New => format!("in the week from {}, once the coach plans it", dated(start)),
        _ => format!("on {}", dated(test.date)),
    };
    let sport = words::sport(Some(&test.sport), test.indoor);
    format!("Next test: {} ({sport}) {when}.", words::quoted(Some(&test.name)))
}

fn sport(brief: &Brief, family: Family) -> Option<String> {
    let (profile, name) = (&brief.inputs.athlete.profile, family.main_type()?);
    let wording = Wording::of(profile, Some(name));
    let [outdoor, indoor] = [false, true].map(|indoor| Scale::of(profile, Some(name), indoor));
    let scales = Measure::for_family(family).iter().flat_map(|measure| {
        let indoors = (*measure == Measure::Power && indoor != outdoor).then_some(&indoor);
        [Some(&outdoor), indoors].into_iter().flatten().map(|scale| (scale, *measure))
    });
    let mut parts: Vec<String> = scales
        .filter_map(|(scale, measure)| {
            let since = (family == Family::Cycling && measure == Measure::Power)
                .then(|| ftp_date(brief, scale));
            let easy = scale.easy(measure).map(|range| format!("easy {}", wording.goal(range)));
            Some(words::listed([
                Some(threshold(scale, wording, measure)? + &since.unwrap_or_default()),
                easy,
            ]))
        })
        .collect();
    parts.extend(outdoor.max_hr().map(|max| format!("HR max setting {} bpm", number(max))));
    let estimate = brief.assessment.thresholds.eftp;
    let estimate = estimate
        .filter(|_| family == Family::Cycling && indoor.threshold(Measure::Power).is_none());
    parts.extend(estimate.map(|watts| format!("no FTP is set, estimated {} W", number(watts))));
    (!parts.is_empty()).then(|| format!("{}: {}.", words::family(family), parts.join("; ")))
}

/// The first entry of the log is only the day on which logging began.
fn ftp_date(brief: &Brief, scale: &Scale) -> String {
    let series = if scale.is_indoor_ftp() { Series::Indoor } else { Series::Outdoor };
    match brief.assessment.ftp_log.last_change(series) {
        Some(date) => format!(" (changed {})", words::dated(date, brief.inputs.today)),
        None => " (date unknown)".to_owned(),
    }
}
