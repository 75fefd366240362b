//! What the athlete's sources can and cannot do. A line goes when the data that it misses arrives.

use feedzone_analysis::Inputs;
use feedzone_model::{Activity, DateExt, Family, Provenance, Window};

/// As long as fitness takes to build.
const DAYS: i64 = 42;
const UNNAMED: &str = "Intervals.icu";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub text: String,
    pub remedy: &'static str,
}

/// Where the numbers come from, unless all are from Intervals.icu and none from a Garmin.
pub fn source(inputs: &Inputs) -> Option<&'static str> {
    let athlete = inputs.athlete;
    let recent = athlete.activities_in(Window::ending(inputs.today, DAYS));
    let has_garmin = athlete.reads_garmin || recent.iter().any(Activity::is_from_garmin);
    let Provenance { without_intervals, imported, .. } = athlete.provenance;
    Some(match (without_intervals, imported, has_garmin) {
        (true, _, true) => {
            "Source: Garmin, and the athlete's own files. feedzone works out load, zones and fitness."
        }
        (true, _, false) => {
            "Source: the athlete's own files and check-ins. feedzone works out load, zones and fitness."
        }
        (false, true, true) => {
            "Source: Intervals.icu and Garmin. feedzone works out the load of imported activities."
        }
        (false, true, false) => {
            "Source: Intervals.icu, plus imported activities, whose load feedzone works out."
        }
        (false, false, true) => "Source: Intervals.icu, with data from Garmin.",
        (false, false, false) => return None,
    })
}

/// Whose terms hide these activities, as far as their rows tell.
pub fn hider<'a>(activities: impl IntoIterator<Item = &'a Activity>) -> &'static str {
    let hidden = activities.into_iter().filter(|it| it.is_stub() || it.is_hidden_now.is_some());
    let mut names = hidden.map(|it| match () {
        () if it.is_from_strava() => "Strava",
        () if it.is_from_garmin() => "Garmin",
        () => UNNAMED,
    });
    names.next().filter(|first| names.all(|other| other == *first)).unwrap_or(UNNAMED)
}

/// What brings back the activities that this source hides.
pub fn remedy_for(hider: &str) -> &'static str {
    match hider {
        "Strava" => {
            "Connect the device that records them to Intervals.icu directly, or import their files."
        }
        "Garmin" => "Add the secret GARMIN_KEY, and feedzone reads Garmin itself.",
        _ => "Import their files. For a Garmin, add the secret GARMIN_KEY instead.",
    }
}

/// What Intervals.icu no longer passes on, with what to do. Strava's rows are named day by day.
fn hidden(inputs: &Inputs, window: Window) -> Vec<Limit> {
    let athlete = inputs.athlete;
    let is_hidden = |it: &&Activity| {
        !it.is_from_strava()
            && (it.is_stub() || (it.is_hidden_now.is_some() && !athlete.reads_garmin))
    };
    let rows: Vec<&Activity> = athlete.activities_in(window).iter().filter(is_hidden).collect();
    let (hider, mut limits) = (hider(rows.iter().copied()), Vec::new());
    if !rows.is_empty() {
        let remedy = if athlete.reads_garmin && hider == "Garmin" {
            "Their recordings arrive over the next runs."
        } else {
            remedy_for(hider)
        };
        limits.push(Limit { text: format!("{hider} hides activities: what was stored stays, and new ones count as load alone. {remedy}"), remedy });
    }
    if !athlete.reads_garmin
        && athlete.wellness_in(window).iter().any(|day| day.is_hidden_now.is_some())
    {
        let remedy = "If they are a Garmin's, add the secret GARMIN_KEY.";
        limits.push(Limit {
            text: format!(
                "Intervals.icu hides nights that it used to show: what was stored stays. {remedy}"
            ),
            remedy,
        });
    }
    limits
}

/// Nothing for an athlete whose records are all from Intervals.icu and have HRV.
pub fn limits(inputs: &Inputs) -> Vec<Limit> {
    let (athlete, window) = (inputs.athlete, Window::ending(inputs.today, DAYS));
    let (mut limits, is_alone) = (hidden(inputs, window), athlete.provenance.without_intervals);
    let mut lacks = |is_so: bool, text: &str, remedy| {
        limits.extend(is_so.then(|| Limit { text: text.to_owned(), remedy }));
    };
    let days = athlete.wellness_in(window);
    let has_other_signs = days.iter().any(|it| it.valid_resting_hr().or(it.sleep_secs).is_some());
    lacks(
        days.iter().all(|day| day.valid_hrv().is_none()),
        if has_other_signs {
            "No HRV: readiness rests on sleep or resting HR, how the athlete feels, and load."
        } else {
            "No HRV: readiness is subjective plus load."
        },
        "Connect Garmin or WHOOP, or give --energy, --soreness and --mood at the check-in.",
    );

    let recent = athlete.activities_in(window);
    let own = || recent.iter().filter(|activity| activity.is_imported());
    let is_ride = |activity: &&Activity| activity.family() == Family::Cycling;
    let has_power = |activity: &Activity| activity.normalized_watts.is_some();
    let thresholds = "Set it under [thresholds] in feedzone.toml. Earlier activities follow.";
    let thresholds = if is_alone { thresholds } else { "Set it in Intervals.icu's settings." };
    lacks(
        is_alone && recent.is_empty() && !athlete.reads_garmin,
        "No activity in 6 weeks: none arrives by itself.",
        "Upload files to inbox/, run `feedzone import`, or log one with `coach checkin --minutes N --effort 1-10`.",
    );
    lacks(
        is_alone && !recent.is_empty() && !recent.iter().any(has_power),
        "No power: load is from heart rate, pace or effort, and there is no power curve.",
        "Files with power bring both.",
    );
    lacks(
        own().filter(is_ride).any(|ride| has_power(ride) && ride.ftp.is_none()),
        "No FTP is set: power gives no load or zones.",
        thresholds,
    );
    lacks(
        own().any(|it| it.average_hr.is_some() && it.hr_zones.is_none()),
        "No threshold HR (lthr) is set: there are no heart-rate zones.",
        thresholds,
    );
    for (family, text, remedy) in [
        (
            Family::Run,
            "No threshold pace for running (run_pace) is set: pace gives no load.",
            r#"Tell the coach yours, as in "my run threshold pace is 5:00/km". Earlier runs follow."#,
        ),
        (
            Family::Swim,
            "No threshold pace for swimming (swim_pace) is set: pace gives no load.",
            r#"Tell the coach yours, as in "my swim threshold pace is 2:00/100m". Earlier swims follow."#,
        ),
    ] {
        let needs_it = |it: &Activity| {
            it.load.is_none() && it.threshold_pace.is_none() && it.distance > Some(0.0)
        };
        lacks(own().any(|it| it.family() == family && needs_it(it)), text, remedy);
    }
    let unloaded = own().filter(|activity| activity.load.is_none()).count();
    lacks(
        unloaded > 0,
        &format!(
            "No load for {unloaded} of the last 6 weeks' activities: fitness and fatigue read low."
        ),
        "Each needs power, heart rate or pace, with its threshold, or else an effort.",
    );
    let unreceived = athlete.unreceived.iter().filter(|date| window.contains(**date)).count();
    lacks(
        is_alone && unreceived > 0,
        &format!(
            "Not imported: {unreceived} of Garmin's workouts of the last 6 weeks, so load and fitness read low."
        ),
        "Their recordings arrive over the next runs. One that was typed in at Garmin has none: tell the coach of it.",
    );
    let first = athlete.activities().last().map(Activity::date);
    lacks(
        is_alone && first.is_some_and(|first| inputs.today.days_since(first) < DAYS),
        "Under 6 weeks of history: fitness and form read low, and load ratios high.",
        "Import earlier activities.",
    );
    lacks(
        athlete.provenance.without_calendar,
        "No calendar is connected: the plan is kept here and in plan.ics.",
        "Subscribe to plan.ics, or connect Google or Outlook.",
    );
    lacks(
        is_alone,
        "Workouts do not reach a watch.",
        "That takes Intervals.icu: set INTERVALS_KEY.",
    );
    limits
}
