//! The block that the athlete's weekly load shows.

use crate::Inputs;
use crate::numbers::total;
use crate::training::agenda::Period;

/// How many weeks back, and ahead, an easy week is looked for.
const SEARCH_WEEKS: i64 = 12;
/// A week is easy at this share of the mean load of the three before it.
const EASY_SHARE: f64 = 0.8;
/// Three weeks of load, then an easy one.
const USUAL_WEEKS: i64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct InferredBlock {
    /// From 1.
    pub(super) week: i64,
    /// Up to the easy week: the calendar's, or else the one after three weeks of load, or else the next.
    pub(super) weeks: i64,
    /// The calendar has that light week.
    pub(super) is_planned: bool,
}

impl InferredBlock {
    /// The easy week moves on each week that it is passed over.
    pub(super) fn is_overdue(self) -> bool {
        !self.is_planned && self.weeks > USUAL_WEEKS
    }

    /// A block begins after an easy week.
    pub(super) fn find(inputs: &Inputs) -> Option<Self> {
        let first_day = inputs.athlete.activities().last()?.date();
        let oldest = -SEARCH_WEEKS - 3;
        let weeks: Vec<Period> =
            (oldest..=SEARCH_WEEKS).map(|offset| Period::week(inputs, offset)).collect();
        let with_three_before = |offset: i64| weeks.windows(4).nth((offset - 3 - oldest) as usize);
        let is_easy = |offset: &i64| {
            with_three_before(*offset)
                .is_some_and(|weeks| weeks[0].dates.last >= first_day && ends_easy(weeks))
        };

        let has_plan = |offset: i64| {
            with_three_before(offset).is_some_and(|weeks| weeks[3].all.planned.count > 0)
        };
        let ahead = |offset: &i64| {
            with_three_before(*offset)
                .is_some_and(|weeks| is_planned_out(weeks, has_plan(offset + 1)))
        };
        let planned = (0..=SEARCH_WEEKS).take_while(ahead).find(is_easy);
        // Easy weeks in a row, as in a taper, all end the same block.
        let mut behind =
            (-SEARCH_WEEKS..0).rev().skip_while(|offset| planned == Some(0) && is_easy(offset));
        let first = behind.find(is_easy)? + 1;
        let due = first + USUAL_WEEKS - 1;
        let last = planned.unwrap_or(if due > 0 || (due == 0 && !ahead(&0)) { due } else { 1 });
        // After a break there is no block until training resumes.
        with_three_before(0)
            .filter(|weeks| weeks[2..].iter().any(|week| week.all.done.count > 0))?;
        Some(Self { week: 1 - first, weeks: last - first + 1, is_planned: planned.is_some() })
    }
}

/// The last week's figure, and the mean of those before it.
fn last_and_usual(weeks: &[Period], figure: impl Fn(&Period) -> f64) -> Option<(f64, f64)> {
    let (last, before) = weeks.split_last()?;
    Some((figure(last), crate::numbers::mean(before.iter().map(&figure))?))
}

fn ends_easy(weeks: &[Period]) -> bool {
    let load = |week: &Period| total([week.all.done.load, week.all.left.load]);
    last_and_usual(weeks, load).is_some_and(|(load, usual)| load <= usual * EASY_SHARE)
}

/// A week of which only a part is on the calendar would pass for an easy one. More is forgiven
/// when the plan goes on after it.
fn is_planned_out(weeks: &[Period], plan_goes_on: bool) -> bool {
    let share = if plan_goes_on { 0.4 } else { 0.6 };
    let sessions = |week: &Period| (week.all.done.count + week.all.left.count) as f64;
    weeks.last().is_some_and(|week| week.all.planned.load.is_some())
        && last_and_usual(weeks, sessions)
            .is_some_and(|(sessions, usual)| sessions >= usual * share)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Case;

    /// Three rides a week with these loads. Today is Thursday 21 May, in the first planned week.
    fn athlete(done: &[u32], planned: &[u32]) -> Case {
        let mut case = Case::new();
        for (week, load) in (-(done.len() as i64)..).zip(done.iter().chain(planned)) {
            for day in [0, 1, 2].map(|day| week * 7 + day) {
                let fields = json!({"load": load});
                case = if week < 0 { case.activity(day, fields) } else { case.event(day, fields) };
            }
        }
        case
    }

    #[track_caller]
    fn check(case: &Case, expected: Option<&str>) {
        let text = case.run(InferredBlock::find).map(|block| {
            let overdue = if block.is_overdue() { ", overdue" } else { "" };
            let basis = if block.is_planned { "planned" } else { "suggested" };
            format!("{} of {}, {basis}{overdue}", block.week, block.weeks)
        });
        assert_eq!(text.as_deref(), expected);
    }

    #[test]
    fn a_block_runs_from_one_easy_week_to_the_next() {
        let done = [100, 100, 100, 60, 100];
        check(&athlete(&done, &[105, 65]), Some("2 of 3, planned"));
        check(&athlete(&done, &[]), Some("2 of 4, suggested"));
        let overdue = [100, 100, 100, 60, 100, 100, 100, 100];
        check(&athlete(&overdue, &[100]), Some("5 of 6, suggested, overdue"));
        check(&athlete(&[100; 16], &[]), None);
        check(&athlete(&[100, 60], &[]), None);
    }
}
