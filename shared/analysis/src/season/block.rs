//! Which week of which block it is: as the athlete declared, or as their weekly load shows.

use chrono::NaiveDate;
use feedzone_model::{DateExt, Window, labels};

use crate::Inputs;
use crate::inputs::DeclaredBlock;
use crate::numbers::total;
use crate::training::agenda::Period;

/// How many weeks back, and ahead, an easy week is looked for.
const SEARCH_WEEKS: i64 = 12;
/// A week is easy at this share of the mean load of the three before it.
const EASY_SHARE: f64 = 0.8;
/// Three weeks of load, then an easy one.
const USUAL_WEEKS: i64 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub basis: BlockBasis,
    pub name: Option<String>,
    pub start: NaiveDate,
    /// From 1.
    pub week: i64,
    /// The easy week included. To tell the athlete, use [`Block::length`].
    pub weeks: i64,
    /// The block's last week, which may be this one.
    pub easy_week: Window,
    pub easy_week_basis: EasyWeekBasis,
}

labels!(BlockBasis { Declared = "declared", Inferred = "inferred" });
labels!(EasyWeekBasis {
    Declared = "declared",
    /// The calendar has a light week there.
    Planned = "planned",
    /// The calendar shows none, so it follows three weeks of load, or comes next if that has passed.
    Suggested = "suggested",
});

impl Block {
    /// In weeks. Unknown once a suggested easy week has been passed over: the suggestion then
    /// moves on each week, and says nothing of how long the block was meant to be.
    pub fn length(&self) -> Option<i64> {
        let is_overdue =
            self.easy_week_basis == EasyWeekBasis::Suggested && self.weeks > USUAL_WEEKS;
        (!is_overdue).then_some(self.weeks)
    }

    /// A declared block counts only while it lasts.
    pub fn of(inputs: &Inputs) -> Option<Self> {
        let declared =
            inputs.options.block.as_ref().and_then(|block| Self::declared(block, inputs.today));
        declared.or_else(|| Self::inferred(inputs))
    }

    fn declared(block: &DeclaredBlock, today: NaiveDate) -> Option<Self> {
        let (elapsed, length) = (today.days_since(block.start), block.weeks.checked_mul(7)?);
        if elapsed < 0 || (elapsed >= length && !block.repeat) {
            return None;
        }
        let into = elapsed.checked_rem(length)?;
        let start = today.plus(-into);
        Some(Self {
            basis: BlockBasis::Declared,
            name: block.name.clone(),
            start,
            week: into / 7 + 1,
            weeks: block.weeks,
            easy_week: Window::ending(start.plus(length - 1), 7),
            easy_week_basis: EasyWeekBasis::Declared,
        })
    }

    /// A block begins after an easy week.
    fn inferred(inputs: &Inputs) -> Option<Self> {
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
        let week_start = |offset: i64| inputs.training_week().first.plus(offset * 7);
        // After a break there is no block until training resumes.
        with_three_before(0)
            .filter(|weeks| weeks[2..].iter().any(|week| week.all.done.count > 0))?;
        Some(Self {
            basis: BlockBasis::Inferred,
            name: None,
            start: week_start(first),
            week: 1 - first,
            weeks: last - first + 1,
            easy_week: Window::new(week_start(last), week_start(last).plus(6)),
            easy_week_basis: planned.map_or(EasyWeekBasis::Suggested, |_| EasyWeekBasis::Planned),
        })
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
        let text = case.run(Block::of).map(|block| {
            let weeks = block.length().map_or("?".to_owned(), |weeks| weeks.to_string());
            let Block { basis, start, week, easy_week, easy_week_basis, .. } = block;
            format!(
                "{week} of {weeks} from {start} {basis}, easy {} {easy_week_basis}",
                easy_week.first
            )
        });
        assert_eq!(text.as_deref(), expected);
    }

    #[test]
    fn a_block_runs_from_one_easy_week_to_the_next() {
        let done = [100, 100, 100, 60, 100];
        check(
            &athlete(&done, &[105, 65]),
            Some("2 of 3 from 2026-05-11 inferred, easy 2026-05-25 planned"),
        );
        check(
            &athlete(&done, &[]),
            Some("2 of 4 from 2026-05-11 inferred, easy 2026-06-01 suggested"),
        );
        let overdue = [100, 100, 100, 60, 100, 100, 100, 100];
        check(
            &athlete(&overdue, &[100]),
            Some("5 of ? from 2026-04-20 inferred, easy 2026-05-25 suggested"),
        );
        check(&athlete(&[100; 16], &[]), None);
        check(&athlete(&[100, 60], &[]), None);
    }

    #[test]
    fn a_declared_block_counts_while_it_lasts() {
        let declared = |start: &str, repeat| {
            let mut case = Case::new();
            case.options.block =
                Some(DeclaredBlock { start: start.parse().unwrap(), weeks: 4, name: None, repeat });
            case
        };
        check(
            &declared("2026-04-27", false),
            Some("4 of 4 from 2026-04-27 declared, easy 2026-05-18 declared"),
        );
        check(
            &declared("2026-04-20", true),
            Some("1 of 4 from 2026-05-18 declared, easy 2026-06-08 declared"),
        );
        check(&declared("2026-04-20", false), None);
        check(&declared("2026-05-25", true), None);
    }
}
