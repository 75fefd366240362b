//! `feedzone predict`.

use std::path::Path;
use std::process::ExitCode;

use feedzone_analysis::details::course::Piece;
use feedzone_analysis::details::course::cycling::{Drag, Rider};
use feedzone_analysis::details::route::Route;
use feedzone_analysis::inputs::prediction::Prediction;
use feedzone_analysis::racing::{ride_prediction, run_prediction};
use feedzone_analysis::training::ability::running::{MARATHON, USUAL_WEEKLY_KM};
use feedzone_analysis::training::ability::{RUN_METRES, Runner};
use feedzone_analysis::wording::decimal;
use feedzone_jobs::settings::Flags;
use feedzone_jobs::{Failure, predictions};
use feedzone_model::format::race_time;
use feedzone_render::race::{distance_name, predicted};
use serde::Serialize;
use serde_json::json;

use crate::arguments::predict::{Predict, predictable};
use crate::terminal;

#[derive(Serialize)]
struct Answer {
    name: String,
    metres: f64,
    #[serde(flatten)]
    time: Prediction,
    basis: String,
}

pub(super) async fn run(arguments: Predict, flags: Flags) -> super::Outcome {
    let course = arguments.course.as_deref().map(course).transpose()?;
    let length =
        course.as_ref().map(|pieces| pieces.iter().map(|it| it.metres).sum::<f64>().round());
    let answers = match (&course, length, arguments.watts.zip(arguments.mass)) {
        (Some(course), Some(metres), Some((watts, mass))) => {
            let drag = Drag {
                cda: arguments.cda.unwrap_or(Drag::ROAD.cda),
                crr: arguments.crr.unwrap_or(Drag::ROAD.crr),
            };
            vec![Answer {
                name: format!("{} km", decimal(metres / 1000.0, 1)),
                metres,
                time: ride_prediction(course, Rider { mass, drag }, watts),
                basis: format!(
                    "Moving time, alone and in still air, at an even {watts} W with {mass} kg, CdA {} and Crr {}.",
                    drag.cda, drag.crr
                ),
            }]
        }
        _ => {
            let length = length.map(predictable).transpose().map_err(|cause| {
                Failure::settings(
                    format!("That route cannot be predicted as a run: {cause}"),
                    "For a ride, add --watts and --mass.",
                )
            })?;
            let wanted = length.or(arguments.to).map_or(RUN_METRES[1..].to_vec(), |it| vec![it]);
            let (predict, basis): (Box<dyn Fn(f64) -> Option<Prediction>>, String) = match arguments
                .from
            {
                Some(result) => {
                    let matters =
                        wanted.iter().chain([&result.metres]).any(|it| *it > MARATHON * 0.51);
                    let weekly = match arguments.weekly_km {
                        _ if !matters => String::new(),
                        Some(km) => format!(", and {km} km of running a week"),
                        None => format!(
                            ", and an assumed {USUAL_WEEKLY_KM} km of running a week (--weekly-km)"
                        ),
                    };
                    let basis = format!(
                        "From {} km in {}{weekly}.",
                        decimal(result.metres / 1000.0, 1),
                        race_time(result.seconds)
                    );
                    (Box::new(move |metres| result.predict(metres, arguments.weekly_km)), basis)
                }
                None => {
                    let stored =
                        predictions::read(&super::job(arguments.store.over(flags)).await?).await?;
                    if wanted.len() > 1 {
                        return print(&stored, &stored.lines, arguments.json);
                    }
                    let (runner, basis): (Runner, String) = stored.runner.ok_or_else(|| {
                        Failure::run(
                            "Your training has too little to predict a run from",
                            "Give a result: --from \"10k 47:30\".",
                        )
                    })?;
                    (Box::new(move |metres| runner.predict(metres)), basis)
                }
            };
            let answer = |metres: f64| {
                let time = run_prediction(course.as_deref().unwrap_or_default(), predict(metres)?);
                Some(Answer { name: distance_name(metres), metres, time, basis: basis.clone() })
            };
            wanted.into_iter().filter_map(answer).collect()
        }
    };
    let times = answers.iter().map(|it| format!("{}: {}", it.name, predicted(it.time)));
    let lines: Vec<String> = times.chain(answers.first().map(|it| it.basis.clone())).collect();
    match &answers[..] {
        [only] => print(only, &lines, arguments.json),
        all => print(&json!({"distances": all}), &lines, arguments.json),
    }
}

fn print(result: &impl Serialize, lines: &[String], json: bool) -> super::Outcome {
    if json {
        super::print_json(result)?;
    } else {
        terminal::print_lines(lines);
    }
    Ok(ExitCode::SUCCESS)
}

fn course(path: &Path) -> Result<Vec<Piece>, Failure> {
    match super::route::read(path)? {
        Route::Measured { pieces, .. } if !pieces.is_empty() => Ok(pieces),
        Route::NoElevation { distance_km } if distance_km > 0.0 => {
            tracing::warn!(
                "{} has no elevation, so it is taken as flat. Export it again with heights",
                path.display()
            );
            Ok(Piece::flat(distance_km * 1000.0))
        }
        _ => Err(Failure::run(
            format!("{} is too short to be a course", path.display()),
            "Export the whole route.",
        )),
    }
}
