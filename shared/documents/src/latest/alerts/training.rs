//! Alerts on the training itself, and on races.

use feedzone_analysis::season::races::{Bounds, RaceWeek, Taper};
use feedzone_analysis::training::capability::{TidComparison, TidDrift};
use feedzone_analysis::training::load::{
    ACWR_CAUTION, Load, MONOTONY_ALARM, MONOTONY_WARNING, STRAIN_ALARM,
};

use super::Severity::{Alarm, Info, Warning};
use super::{Alert, Metric};

const ACWR_ALARM: f64 = 1.35;

pub(super) fn acwr(load: &Load) -> Option<Alert> {
    let acwr = load.acwr?;
    let (severity, limit, addition) = match acwr {
        ACWR_ALARM.. => {
            (Alarm, ACWR_ALARM, "The acwr signal has the start-of-day value.".to_owned())
        }
        ACWR_CAUTION.. => (Warning, ACWR_CAUTION, format!("The alarm level is {ACWR_ALARM}.")),
        _ => return None,
    };
    let context = format!(
        "ACWR is {acwr}, at or over {limit}. It looks back and includes today's load. By itself it \
        is neither a verdict on injury risk (Impellizzeri et al. 2020) nor a readiness decision, and \
        it must not decide a later session today or tomorrow's. {addition}"
    );
    Some(Alert::new(Metric::Acwr, severity, acwr, limit.to_string().as_str(), context))
}

pub(super) fn monotony(load: &Load) -> Option<Alert> {
    let value = load.effective_monotony?;
    let (severity, limit, advice) = match value {
        MONOTONY_ALARM.. => {
            (Alarm, MONOTONY_ALARM, "That risks overuse: vary the load from day to day.".to_owned())
        }
        MONOTONY_WARNING.. => {
            (Warning, MONOTONY_WARNING, format!("That is nearing the limit of {MONOTONY_ALARM}."))
        }
        _ => return None,
    };
    let (severity, advice) =
        deload(load).map_or((severity, advice), |explanation| (Info, explanation));
    let context =
        format!("Monotony is {value}. {advice}{}", mixed_sports(load).unwrap_or_default());
    Some(Alert::new(Metric::Monotony, severity, value, limit, context))
}

/// Light days are all alike, so a light week's monotony is harmless.
fn deload(load: &Load) -> Option<String> {
    let (week, usual) = (load.tss_7d_total, load.tss_28d_total / 4.0);
    load.light_week().map(|shortfall| {
        format!(
            "That is a side effect of a light week and needs no action: the 7-day load of {week:.0} \
            is {shortfall:.0}% under the weekly average of {usual:.0}."
        )
    })
}

fn mixed_sports(load: &Load) -> Option<String> {
    let (sport, own, total) =
        (load.primary_sport?.name(), load.primary_sport_monotony?, load.monotony?);
    (load.multi_sport_detected && own < total).then(|| {
        format!(
            " It is {own} for {sport} alone; the total of {total} is inflated by mixing sports."
        )
    })
}

pub(super) fn strain(load: &Load) -> Option<Alert> {
    let strain = load.strain.filter(|strain| *strain > STRAIN_ALARM)?;
    let context = format!("Strain is {strain}, over {STRAIN_ALARM}. Consider less load.");
    Some(Alert::new(Metric::Strain, Alarm, strain, STRAIN_ALARM, context))
}

pub(super) fn distribution(comparison: &TidComparison) -> Option<Alert> {
    match comparison.drift? {
        TidDrift::AcuteDepolarization => {
            let (week, month) = (comparison.pi_7d?, comparison.pi_28d?);
            let context = format!(
                "The polarization index is {week} over 7 days, against {month} over 28. Work at \
                middle intensity is displacing the polarized pattern."
            );
            Some(Alert::new(
                Metric::TidDistribution,
                Warning,
                week,
                "7d PI < 2.0, 28d PI >= 2.0",
                context,
            ))
        }
        TidDrift::Shifting => {
            let (week, month) = (comparison.classification_7d?, comparison.classification_28d?);
            let context =
                format!("The intensity distribution is {week} over 7 days, but {month} over 28.");
            let limit = "7d/28d classification mismatch";
            Some(Alert::new(Metric::TidDistribution, Warning, week.as_str(), limit, context))
        }
        TidDrift::Consistent => None,
    }
}

pub(super) fn taper(taper: &Taper) -> Alert {
    let days = taper.days_until as f64;
    Alert::new(Metric::RaceTaper, Info, days, "RACE_A within 8-14 days", taper.message.clone())
}

pub(super) fn race_week(week: &RaceWeek) -> Alert {
    let today = &week.today;
    let load = match today.load_target_tss {
        Bounds { min: Some(min), max: Some(max) } => format!("{min}-{max} TSS"),
        _ => "no load target, as fitness is unknown".to_owned(),
    };
    let context = format!(
        "{} for {}. Today: {}; {load}; {}.",
        week.current_day, week.event_name, today.label, today.zones
    );
    let limit = format!("{} within 7 days", week.event_category);
    Alert::new(Metric::RaceWeek, Info, week.days_until_event as f64, limit.as_str(), context)
}

pub(super) fn race_form(week: &RaceWeek) -> Option<Alert> {
    let (form, Bounds { min, max }) = (week.projected_race_day_tsb?, week.tsb_target_range);
    (form < min as f64).then(|| {
        let context = format!(
            "Projected race-day TSB is {form:.1}, under the target of {min} to {max}. Consider more rest."
        );
        Alert::new(Metric::RaceWeekTsb, Warning, form, format!("TSB target {min}-{max}").as_str(), context)
    })
}
