//! The predictions for the athlete of a store, as of its last sync.

use feedzone_analysis::inputs::prediction::Prediction;
use feedzone_analysis::training::ability::{Critical, RUN_METRES, Runner};
use feedzone_render::race;
use serde::Serialize;

use crate::athlete::Snapshot;
use crate::{Failure, Job};

#[derive(Serialize)]
pub struct Predictions {
    races: Vec<Predicted>,
    /// On a flat course in mild weather.
    distances: Vec<Predicted>,
    vdot: Option<f64>,
    critical_speed: Option<Critical>,
    critical_power: Option<Critical>,
    #[serde(skip)]
    pub runner: Option<(Runner, String)>,
    #[serde(skip)]
    pub lines: Vec<String>,
}

#[derive(Serialize)]
struct Predicted {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<chrono::NaiveDate>,
    metres: Option<f64>,
    #[serde(flatten)]
    time: Option<Prediction>,
    basis: String,
}

/// It asks nothing of Intervals.icu, and so needs no key.
pub async fn read(job: &Job) -> Result<Predictions, Failure> {
    let store = job.store().map_err(|failure| {
        let remedy = format!(
            "Give a result, such as --from \"half 1:45:00\", or name your store. {}",
            failure.remedy
        );
        Failure::settings("There is no store with your training to predict from", remedy)
    })?;
    let snapshot = Snapshot::read(job, store.as_ref()).await?.ok_or_else(|| {
        Failure::run(
            format!("{} has no training to predict from", store.location()),
            "Run `feedzone sync` on a private store first, or give a result: --from \"half 1:45:00\".",
        )
    })?;
    let (inputs, assessment) = (&snapshot.inputs(), snapshot.assessment());
    let ability = &assessment.ability;
    let runner = ability.runner.map(|runner| (runner, race::runner_basis(inputs, runner)));
    let races = race::coming(inputs, assessment).iter().map(|plan| Predicted {
        name: plan.race.kind.to_string(),
        date: Some(plan.race.date),
        metres: plan.race.metres,
        time: plan.prediction,
        basis: race::basis(inputs, assessment, plan).join(" "),
    });
    let distances = runner.iter().flat_map(|(runner, basis)| {
        RUN_METRES[1..].iter().filter(|metres| runner.is_trained_for(**metres)).map(|metres| {
            Predicted {
                name: race::distance_name(*metres),
                date: None,
                metres: Some(*metres),
                time: runner.predict(*metres),
                basis: basis.clone(),
            }
        })
    });
    Ok(Predictions {
        races: races.collect(),
        distances: distances.collect(),
        vdot: ability.runner.map(|it| (it.performance.vdot() * 10.0).round() / 10.0),
        critical_speed: ability.critical_speed,
        critical_power: ability.critical_power,
        runner,
        lines: race::predictions(inputs, assessment),
    })
}
