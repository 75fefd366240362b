//! How much is trained at each stage of the season.

use chrono::Datelike;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::stage::Stage;

/// Shares of a full week's hours.
const FIRST_WEEK: f64 = 0.94;
const EASY_WEEK: f64 = 0.65;
const PEAK: f64 = 0.9;
pub(crate) const TAPER: f64 = 0.7;
const RECOVERY: f64 = 0.55;

/// The share of a full week's hours that a week of such days has.
pub(crate) fn share_of_full_week(stage: &Stage) -> f64 {
    let Stage { week, weeks, .. } = *stage;
    match stage.phase {
        Phase::Recovery => RECOVERY,
        Phase::Taper | Phase::RaceWeek => TAPER,
        _ if stage.is_easy_week => EASY_WEEK,
        Phase::Peak => PEAK,
        _ if weeks <= 2 => 1.0,
        _ => FIRST_WEEK + (1.0 - FIRST_WEEK) * (week - 1) as f64 / (weeks - 2) as f64,
    }
}

/// Changes from block to block, and with it the choice of workouts.
pub(crate) fn block_number(stage: &Stage) -> usize {
    (i64::from(stage.block_start.num_days_from_ce()) / (7 * stage.weeks)) as usize
}
