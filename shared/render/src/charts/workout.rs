//! One key workout over its last sessions: what was asked, what was done, and what comes next.

use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::workouts::execution::Outcome;
use feedzone_analysis::workouts::key_workouts::{KeyWorkout, Session};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::format::day_and_month;

use super::Drawing;
use super::panel::{AXIS, Panel};
use super::sheet::{Mark, Sheet};
use crate::words::{self, Wording};

const MOST_SESSIONS: usize = 12;

type Means<'a> = Vec<(Session<'a>, f64)>;

/// The measure and, oldest first, each session's mean. Indoors and outdoors are not compared, and
/// a higher heart rate is no progress.
fn comparable(workout: &KeyWorkout) -> Option<(&KeyWorkout, Measure, Means<'_>)> {
    let last = workout.history().next()?;
    let measure = Some(last.output_measure()).filter(|measure| *measure != Measure::HeartRate)?;
    let alike =
        workout.known_sessions().filter(|each| each.execution.indoor == last.execution.indoor);
    let mut sessions: Vec<_> = alike
        .filter_map(|each| Some((each, each.work.total.mean.get(measure)?)))
        .take(MOST_SESSIONS)
        .collect();
    sessions.reverse();
    (sessions.len() > 1).then_some((workout, measure, sessions))
}

/// Of the kinds that were done more than once, the one done last.
pub(super) fn draw(inputs: &Inputs, assessment: &Assessment) -> Option<Drawing> {
    let (workout, measure, sessions) = assessment.key_workouts.iter().find_map(comparable)?;
    let (&(first, then), &(last, now)) = (sessions.first()?, sessions.last()?);
    let wording = Wording::of(&inputs.athlete.profile, Some(&last.execution.sport));
    // A pace is drawn as negative seconds, so that faster is higher and the grid is round.
    let height =
        |value: f64| if measure == Measure::Pace { -wording.pace_metres() / value } else { value };
    let target = |session: &Session| {
        let goal = session
            .work
            .set
            .rep
            .goal
            .filter(|goal| session.work.was_planned && goal.measure == measure);
        goal.map(|goal| goal.middle())
    };
    let next = Some(&workout.next).filter(|next| next.measure == measure);

    let title =
        format!("Key workout: {}, {} reps", workout.system, wording.rep_length(&last.work.set));
    let sport = words::sport(Some(&last.execution.sport), last.execution.indoor);
    let subtitle = match measure {
        Measure::Pace => format!("Mean pace {} of the reps, {sport}", wording.unit(measure)),
        _ => format!("Mean watts of the reps, {sport}"),
    };
    let mut sheet = Sheet::new(&title, &subtitle);
    let is_off = |session: &Session| {
        !matches!(
            session.execution.outcome,
            Outcome::OnTarget | Outcome::NoPlan | Outcome::NotJudged
        )
    };
    let legend = [
        Some((Mark::Dot, "blue", "Done")),
        sessions.iter().any(|(each, _)| is_off(each)).then_some((
            Mark::Dot,
            "blue ring",
            "Off target",
        )),
        sessions.iter().find_map(|(each, _)| target(each)).map(|_| (Mark::Line, "grey", "Target")),
        next.map(|_| (Mark::Block, "red", "Next")),
    ];
    sheet.legend(
        legend.into_iter().flatten().map(|(mark, class, name)| (mark, class, name.to_owned())),
    );
    let done = |session: Session, mean: f64| {
        let (date, count) =
            (words::dated(session.execution.date, inputs.today), session.work.reps.len());
        format!(
            "{date}: {count} x {} at {}.",
            wording.rep_length(&session.work.set),
            wording.value(measure, mean)
        )
    };
    let coming = format!("Next: {} ({}).", wording.set(&workout.next.set), workout.next.decision);
    sheet.notes([Some(done(last, now)), Some(coming.clone())]);

    let values = sessions.iter().flat_map(|(each, mean)| [Some(*mean), target(each)]).flatten();
    let heights: Vec<f64> = values.chain(next.map(|next| next.value)).map(height).collect();
    // Without some room, a watt would look like a leap.
    let room = heights.iter().flat_map(|height| [height * 0.98, height * 1.02]);
    let places = (sessions.len() + usize::from(next.is_some())) as f64;
    let panel =
        Panel::new((sheet.top + 14.0, sheet.bottom - AXIS - 2.0), (-0.5, places - 0.5), room);
    panel.grid(&mut sheet, |level| wording.bare(measure, height(level)));
    let spots: Vec<_> = (0..)
        .zip(&sessions)
        .map(|(place, (_, mean))| panel.at(place.into(), height(*mean)))
        .collect();
    sheet.line("blue rule", &spots);
    for (place, ((session, _), (x, y))) in sessions.iter().zip(spots).enumerate() {
        if let Some(level) = target(session).map(|target| panel.y(height(target))) {
            sheet.line("grey", &[(x - 8.0, level), (x + 8.0, level)]);
        }
        sheet.dot(if is_off(session) { "blue ring" } else { "blue" }, (x, y), 3.5);
        if (sessions.len() - 1 - place).is_multiple_of(sessions.len().div_ceil(5)) {
            panel.tick(&mut sheet, place as f64, &day_and_month(session.execution.date));
        }
    }
    if let Some(next) = next {
        let (x, y) = panel.at(places - 1.0, height(next.value));
        sheet.block("red", (x - 4.5, y - 4.5), (x + 4.5, y + 4.5));
        sheet.text(
            (x, y - 9.0),
            "middle",
            "small bold halo red",
            &wording.bare(measure, next.value),
        );
    }
    Some(sheet.finish(&format!("{} {} {coming}", done(first, then), done(last, now))))
}
