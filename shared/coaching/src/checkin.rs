//! The morning's check-in: the verdict, with the readings and the answers that it rests on.

use feedzone_analysis::Inputs;
use feedzone_analysis::body::normal_range::Signal;
use feedzone_analysis::body::sleep;
use feedzone_analysis::inputs::{Answers, SelfReport, WhoopBand};
use feedzone_analysis::today::Verdict;

use crate::Situation;
pub use crate::records::checkin::{CheckIn, Light};

impl CheckIn {
    /// Today's verdict once these answers, and WHOOP's band, are added to those of earlier in the day.
    pub fn of(situation: &Situation, answers: Answers, whoop: Option<WhoopBand>) -> Self {
        let earlier = situation.inputs.self_report;
        let (answers, whoop) = (answers.or(earlier.answers), whoop.or(earlier.whoop));
        let self_report = &SelfReport { answers, whoop, ..earlier.clone() };
        let inputs = &Inputs { self_report, ..*situation.inputs };
        let morning = situation.assessment.mornings.today();
        let verdict = Verdict::judge(inputs, morning);
        let [(hrv, hrv_baseline), (resting_hr, resting_hr_baseline)] =
            [Signal::Hrv, Signal::RestingHr].map(|signal| {
                let reading = morning.own_reading(signal);
                let baseline = reading.and_then(|reading| Some(reading.range?.baseline().round()));
                (reading.map(|reading| (reading.value * 10.0).round() / 10.0), baseline)
            });
        let record = inputs.athlete.wellness_on(inputs.today);
        let status = record.and_then(|day| day.hrv_status);
        Self {
            date: inputs.today,
            light: verdict.recommendation.into(),
            concerns: verdict.concerns(),
            hrv,
            hrv_baseline,
            resting_hr,
            resting_hr_baseline,
            sleep_minutes: sleep::last_night(inputs)
                .map(|seconds| feedzone_model::format::whole_minutes(seconds) / 60.0),
            body_battery: record.and_then(|day| day.body_battery),
            hrv_status: status.map(|status| format!("{status:?}").to_lowercase()),
            by_whoop: whoop.is_some(),
            whoop_band: whoop,
            form: verdict.form.map(f64::round_ties_even),
            answers,
            keeps_intensity: verdict.keeps_intensity,
        }
    }
}
