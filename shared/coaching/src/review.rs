//! A finished workout against its plan and against the last like it, and what to ask about it.

use feedzone_analysis::workouts::execution::{Execution, Outcome};
use feedzone_analysis::workouts::key_workouts::{KeyWorkout, Session as EarlierSession};
use feedzone_model::{Activity, DateExt, Event, Window, labels};

use crate::{Situation, hard};

const MOST_QUESTIONS: usize = 2;
/// How many days back the last workout is looked for.
const LOOK_BACK: i64 = 14;

labels!(
    /// The most telling first.
    Question {
        Stopped = "You did not finish the reps. Was it the legs, the breathing, or the time?",
        FellShort = "The reps fell short of their target. Did it feel too hard, or was something else in the way?",
        CutShort = "It was shorter than planned. Was that time, or how you felt?",
        HeartRate = "Your heart rate was clearly higher than last time at the same output. Were you hot, short of sleep, or coming down with something?",
        Effort = "It took clearly more effort than last time. Are you carrying fatigue?",
        TooHard = "An easy day became a hard one. Was that the terrain, the group, or a choice?",
        WentOver = "The reps were harder than their target. Did the target feel too easy?",
        Drift = "Your heart rate drifted up a lot. Did you eat and drink enough?",
        FeltPoor = "You rated it as feeling poor. Is anything sore, or are you getting ill?",
    }
);

pub struct Review<'a> {
    pub activity: &'a Activity,
    pub plan: Option<&'a Event>,
    /// Its blocks, if its intervals are known.
    pub execution: Option<&'a Execution>,
    /// Its kind in the workout memory.
    pub workout: Option<&'a KeyWorkout>,
    /// The sessions of that kind before it, newest first.
    pub earlier: Vec<EarlierSession<'a>>,
    pub questions: Vec<Question>,
}

/// The activity with this id, or else the main one of the last day with training.
pub fn activity<'a>(situation: &Situation<'a>, id: Option<&str>) -> Option<&'a Activity> {
    let athlete = situation.inputs.athlete;
    if id.is_some() {
        return athlete.activities().iter().find(|done| done.id.as_deref() == id);
    }
    let recent =
        athlete.activities_in(Window::new(situation.today().plus(-LOOK_BACK), situation.today()));
    let readable = || recent.iter().filter(|done| !done.is_stub());
    let last = readable().next()?.date();
    readable()
        .filter(|done| done.date() == last)
        .max_by_key(|done| done.load.or(done.moving_time).map(|size| size as u64))
}

impl<'a> Review<'a> {
    pub fn of(situation: &Situation<'a>, activity: &'a Activity) -> Self {
        let assessment = situation.assessment;
        let is_it = |execution: &&Execution| Some(&execution.activity_id) == activity.id.as_ref();
        let workout = assessment
            .key_workouts
            .iter()
            .find(|workout| workout.sessions.iter().any(|each| is_it(&each)));
        let execution = assessment.execution_of(activity);
        let history = workout.into_iter().flat_map(KeyWorkout::history);
        let earlier =
            history.filter(|each| each.execution.start < activity.start).take(3).collect();
        let plan = situation.inputs.athlete.plan_of(activity);
        let mut review =
            Self { activity, plan, execution, workout, earlier, questions: Vec::new() };
        review.questions = review.questions(situation);
        review
    }

    fn questions(&self, situation: &Situation) -> Vec<Question> {
        let activity = self.activity;
        let work = self.execution.and_then(|execution| execution.work.as_ref());
        let adherence = situation.assessment.adherence(activity, self.plan);
        let outcome = adherence.outcome.filter(|_| work.is_some()).map(Outcome::by_effort);
        // Only at about the same output do heart rate and effort compare.
        let alike = work.zip(self.earlier.first()).filter(|(work, last)| {
            let measure = last.output_measure();
            work.total
                .mean
                .get(measure)
                .zip(last.work.total.mean.get(measure))
                .is_some_and(|(now, then)| now <= then * 1.02)
        });
        let rose = |now: Option<f64>, then: Option<f64>, by: f64| {
            now.zip(then).is_some_and(|(now, then)| now >= then + by)
        };
        let plan = self.plan.filter(|plan| !plan.is_race());

        let was_to_be_easy =
            plan.is_some_and(|plan| !hard::is_hard_plan(&situation.inputs.athlete.profile, plan));
        let is_heavier = activity
            .load
            .zip(plan.and_then(|plan| plan.load))
            .is_some_and(|(done, planned)| done > planned * 1.2);
        let findings = [
            (outcome == Some(Outcome::NotFinished), Question::Stopped),
            (outcome == Some(Outcome::Under), Question::FellShort),
            (work.is_none() && adherence.outcome == Some(Outcome::NotFinished), Question::CutShort),
            (
                alike.is_some_and(|(work, last)| {
                    rose(work.total.mean.bpm, last.work.total.mean.bpm, 6.0)
                }),
                Question::HeartRate,
            ),
            (
                alike.is_some_and(|(_, last)| rose(activity.rpe, last.execution.effort, 2.0)),
                Question::Effort,
            ),
            (
                was_to_be_easy
                    && is_heavier
                    && hard::is_hard_activity(situation.inputs, activity, None) == Some(true),
                Question::TooHard,
            ),
            (outcome == Some(Outcome::Over), Question::WentOver),
            (
                work.is_none()
                    && activity.moving_time >= Some(3600.0)
                    && activity.decoupling > Some(10.0),
                Question::Drift,
            ),
            (activity.feel >= Some(4.0), Question::FeltPoor),
        ];
        findings
            .into_iter()
            .filter_map(|(applies, question)| applies.then_some(question))
            .take(MOST_QUESTIONS)
            .collect()
    }
}
