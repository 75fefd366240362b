//! The block, and the four-week review of each sport.

use feedzone_analysis::review::{
    BlockAdvice, BlockOutcome, BlockReview, SportReview, ThresholdVerdict,
};
use feedzone_analysis::training::capability::{EstimatedWatts, MarkerEstimate};
use feedzone_analysis::training::projection::ProjectedDay;
use feedzone_analysis::workouts::key_workouts::{KeyWorkout, Session};
use feedzone_coaching::Situation;
use feedzone_model::units::METRES_PER_YARD;
use feedzone_model::{DateExt, Family, Window};
use serde::Serialize;

use super::figures::{
    Figures, Flag, Moves, Text, bpm, change, dates, fine_percent, signed_decimal, watts,
};
use super::status::Status;
use super::week::{Shift, anchor_length};
use crate::brief::{Brief, outlook};
use crate::progression;
use crate::words::{self, Wording, decimal, duration};
use crate::workouts::threshold;

const MOST_KINDS: usize = 6;
const MOST_RACES: usize = 4;
const MOST_WEEKS_AHEAD: usize = 12;
const MOST_FTP_CHANGES: usize = 12;

#[derive(Serialize)]
pub(super) struct Block {
    /// False if the last four finished weeks stand in for a block.
    is_current: bool,
    outcome: BlockOutcome,
    advice: Option<BlockAdvice>,
    whole: Figures,
    earlier: Figures,
    weeks: Vec<Week>,
    ftp_changes: Vec<String>,
    estimated_ftp: Text,
    watts_per_kilo: Text,
    workouts: Vec<Kind>,
    best_powers: Vec<Shift>,
    /// Above 0 when short efforts gained more than long ones.
    rotation: Text,
    sustained: Vec<Sustained>,
    dfa_thresholds: Vec<DfaThresholds>,
    moves: Moves,
    flags: Vec<Flag>,
    review_dates: String,
    review: Vec<Sport>,
    /// At the end of each week that the plan reaches into.
    projection: Vec<Projected>,
    races: Vec<String>,
    next_start: Text,
    next_weeks: Option<i64>,
    next_time: Text,
    status: Status,
}

#[derive(Serialize)]
struct Week {
    figures: Figures,
    is_over: bool,
    phase: Text,
}

#[derive(Serialize)]
struct Projected {
    day: String,
    fitness: String,
    fatigue: String,
    form: String,
}

#[derive(Serialize)]
struct Kind {
    name: String,
    first: Text,
    last: String,
    change: Text,
    next_target: String,
}

#[derive(Serialize)]
struct Sustained {
    length: String,
    best: String,
    by_ftp: Text,
    by_critical_power: Text,
}

#[derive(Serialize)]
struct DfaThresholds {
    sport: &'static str,
    aerobic: Text,
    anaerobic: Text,
}

#[derive(Serialize)]
struct Sport {
    name: &'static str,
    done: String,
    kept: Text,
    reps_on_target: Text,
    efficiency: Text,
    efficiency_change: Text,
    decoupling: Text,
    earlier_decoupling: Text,
    threshold: Text,
    estimate: Text,
    /// Of the workouts that test the threshold. Missing for 0.
    short: Option<usize>,
    on_target: Option<usize>,
    over: Option<usize>,
    verdict: ThresholdVerdict,
}

/// `outdoor FTP 280 to 288 W on Tue 5 May`, oldest first.
pub(super) fn ftp_changes(facts: &Brief, dates: Window) -> Vec<String> {
    let mut changes = Vec::new();
    for series in feedzone_analysis::inputs::ftp::Series::BOTH {
        let mut entries = facts.assessment.ftp_log.entries(series);
        entries.sort_by_key(|(date, _)| *date);
        for pair in
            entries.windows(2).filter(|pair| dates.contains(pair[1].0) && pair[0].1 != pair[1].1)
        {
            let ((_, from), (date, to)) = (pair[0], pair[1]);
            let day = words::dated(date, facts.inputs.today);
            changes.push((
                date,
                format!("{series} FTP {} to {} on {day}", words::number(from), watts(to)),
            ));
        }
    }
    changes.sort();
    let older = changes.len().saturating_sub(MOST_FTP_CHANGES);
    changes.into_iter().skip(older).map(|(_, text)| text).collect()
}

impl Block {
    pub(super) fn of(facts: &Brief) -> Self {
        let Brief { inputs, assessment, .. } = facts;
        let (review, assessment) = (BlockReview::of(inputs, assessment), assessment);
        let able = &assessment.capability;
        let easy_week = assessment.block.easy_week.filter(|_| review.is_current);
        let week = |digest: &feedzone_analysis::review::Digest| Week {
            figures: Figures::of(facts, digest),
            is_over: digest.period.dates.last < inputs.today,
            phase: assessment
                .phase_of_week(digest.period.dates.first)
                .map(|phase| phase.to_string()),
        };
        let efforts = able
            .sustainability_profile
            .cycling
            .iter()
            .flat_map(|each| each.anchors.iter().flatten());
        let sustained = efforts.filter_map(|(key, effort)| {
            let model = effort.modelled.as_ref();
            Some(Sustained {
                length: anchor_length(key)?,
                best: watts(effort.actual_watts?),
                by_ftp: model.and_then(|model| model.coggan_watts).map(whole_watts),
                by_critical_power: model.and_then(|model| model.cp_model_watts).map(whole_watts),
            })
        });
        let dfa = able.dfa_a1_profile.iter().flat_map(|profile| &profile.trailing_by_sport);
        let dfa = dfa.filter(|(_, found)| found.validated).map(|(family, found)| DfaThresholds {
            sport: words::family(*family),
            aerobic: found.lt1_estimate.as_ref().and_then(marker),
            anaerobic: found.lt2_estimate.as_ref().and_then(marker),
        });
        let kind = |(kind, first, last): &(&KeyWorkout, _, _)| Kind::of(facts, kind, *first, *last);
        Self {
            is_current: review.is_current,
            outcome: review.outcome,
            advice: review.advice,
            whole: Figures::of(facts, &review.whole),
            earlier: Figures::of(facts, &review.earlier),
            weeks: review.weeks.iter().map(week).collect(),
            ftp_changes: ftp_changes(facts, review.whole.period.dates),
            estimated_ftp: (review.estimated_ftp[0].zip(review.estimated_ftp[1]))
                .map(|(from, to)| format!("{} to {}", words::number(from), watts(to))),
            watts_per_kilo: (assessment.weight.as_ref())
                .and_then(|weight| Some(format!("{} W/kg", decimal(weight.wkg_current?, 2)))),
            workouts: review.workouts.iter().take(MOST_KINDS).map(kind).collect(),
            best_powers: Shift::of_power(facts, 0.0),
            rotation: able.power_curve_delta.rotation_index.map(|index| signed_decimal(index, 1)),
            sustained: sustained.collect(),
            dfa_thresholds: dfa.collect(),
            moves: Moves::of(&review.earlier, &review.whole),
            flags: Flag::all(facts, &review.whole),
            review_dates: dates(facts, SportReview::dates(inputs)),
            review: SportReview::all(inputs, assessment)
                .iter()
                .map(|each| Sport::of(facts, each))
                .collect(),
            projection: Projected::all(facts),
            races: (assessment.projection.races.iter().take(MOST_RACES))
                .map(|race| outlook::race(facts, race))
                .collect(),
            next_start: easy_week.map(|days| words::dated(days.last.plus(1), inputs.today)),
            next_weeks: easy_week.and_then(|days| {
                let next = assessment.season.stage(inputs, days.last.plus(1));
                let last = assessment.season.stage(inputs, days.last.plus(next.weeks * 7 - 3));
                last.is_easy_week.then_some(next.weeks)
            }),
            next_time: facts.coach.filter(|_| review.whole.period.all.done.count > 0).map(
                |(preferences, log)| {
                    let minutes =
                        Situation { inputs, assessment, preferences, log }.weekly_minutes();
                    duration(f64::from(minutes) * 60.0)
                },
            ),
            status: Status::of(facts),
        }
    }
}

impl Projected {
    fn all(facts: &Brief) -> Vec<Self> {
        let (inputs, projection) = (facts.inputs, &facts.assessment.projection);
        let ends_a_planned_week = |day: &&ProjectedDay| {
            let first = day.date.start_of_week(inputs.options.week_start);
            day.date == first.plus(6) && projection.plan_ends >= Some(first.max(inputs.today))
        };
        let row = |day: &ProjectedDay| Self {
            day: words::dated(day.date, inputs.today),
            fitness: words::number(day.levels.fitness),
            fatigue: words::number(day.levels.fatigue),
            form: words::signed(day.levels.form),
        };
        projection.days.iter().filter(ends_a_planned_week).take(MOST_WEEKS_AHEAD).map(row).collect()
    }
}

fn whole_watts(value: i64) -> String {
    watts(value as f64)
}

fn marker(estimate: &MarkerEstimate) -> Text {
    let (outdoors, indoors, anywhere) = match estimate.watts {
        EstimatedWatts::ByPlace { watts_outdoor, watts_indoor, .. } => {
            (watts_outdoor, watts_indoor, None)
        }
        EstimatedWatts::Pooled { watts, .. } => (None, None, watts),
    };
    let text = words::listed([
        anywhere.map(whole_watts),
        outdoors.map(|value| whole_watts(value) + " outdoors"),
        indoors.map(|value| whole_watts(value) + " indoors"),
        estimate.hr.map(|value| bpm(value as f64)),
    ]);
    (!text.is_empty()).then_some(text)
}

impl Kind {
    fn of(facts: &Brief, kind: &KeyWorkout, first: Session, last: Session) -> Self {
        let wording = Wording::of(&facts.inputs.athlete.profile, Some(&last.execution.sport));
        let text = |Session { execution, work }: Session| {
            let planned = work.was_planned.then(|| format!("planned {}", wording.set(&work.set)));
            let done = work.mean().map(|mean| match work.was_planned {
                true => format!("done at {}", wording.value(work.measure, mean)),
                false => format!(
                    "done {} at {}",
                    wording.structure(&work.set),
                    wording.value(work.measure, mean)
                ),
            });
            let facts = words::listed([planned, done, Some(execution.outcome.to_string())]);
            format!("{}: {facts}", words::day(execution.date))
        };
        let has_two = first.execution.activity_id != last.execution.activity_id;
        Self {
            name: format!(
                "{} {}, {} reps",
                words::family(kind.family),
                kind.system,
                wording.rep_length(&last.work.set)
            ),
            first: has_two.then(|| text(first)),
            last: text(last),
            change: progression::changes(last, first, wording).filter(|_| has_two),
            next_target: format!(
                "{} ({})",
                progression::target(&kind.next, wording),
                kind.next.decision
            ),
        }
    }
}

impl Sport {
    fn of(facts: &Brief, review: &SportReview) -> Self {
        let wording = Wording::of(&facts.inputs.athlete.profile, review.family.main_type());
        let share = |(part, whole): (usize, usize)| format!("{part} of {whole}");
        let [short, on_target, over] = review.workouts.map(|count| (count > 0).then_some(count));
        Self {
            name: words::family(review.family),
            done: words::totals(review.tally.done),
            kept: review.tally.kept().map(share),
            reps_on_target: review.reps.map(share),
            efficiency: review.efficiency[1].map(|value| match review.family {
                Family::Cycling => format!("{} W per bpm", decimal(value, 2)),
                _ => match facts.inputs.units().distance {
                    feedzone_model::DistanceUnit::Metric => {
                        format!("{} metres a heartbeat", decimal(value, 2))
                    }
                    feedzone_model::DistanceUnit::Imperial => {
                        format!("{} yards a heartbeat", decimal(value / METRES_PER_YARD, 2))
                    }
                },
            }),
            efficiency_change: review.efficiency_change().map(change),
            decoupling: review.decoupling[1].map(super::figures::durability),
            earlier_decoupling: review.decoupling[0].map(fine_percent),
            threshold: threshold(&review.scale, wording, review.measure),
            estimate: review.estimate.map(watts),
            short,
            on_target,
            over,
            verdict: review.verdict,
        }
    }
}
