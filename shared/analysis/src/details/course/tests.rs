use super::cycling::{Rider, Road, normalised};
use super::*;

const RIDER: Rider = Rider { mass: 83.0, drag: Drag { cda: 0.32, crr: 0.005 } };

fn road(grade: f64) -> Road {
    Road { grade, air: 1.2, headwind: 0.0 }
}

/// The paper's example has 213.4 W, of which 2.3 go to speeding up.
#[test]
fn power_and_speed_are_those_of_martins_model() {
    let rider = Rider { mass: 90.0, drag: Drag { cda: 0.2565 + 0.0044, crr: 0.0032 } };
    let speed = 471.8 / 56.42;
    let watts =
        rider.resistance(Road { grade: 0.003, air: 1.2234, headwind: 10.91 - speed }).watts(speed);
    assert!((watts + 2.3 / 0.976 - 213.4).abs() < 0.2, "{watts}");
    for (watts, grade, expected) in
        [(200.0, 0.0, 33.57), (200.0, 0.05, 14.63), (250.0, 0.08, 12.31), (0.0, -0.05, 49.56)]
    {
        assert!((RIDER.speed(road(grade), watts) * 3.6 - expected).abs() < 0.02, "{expected}");
    }
}

#[test]
fn hills_cost_a_runner_what_minetti_measured() {
    let factors = [-0.2, -0.1, -0.05, 0.0, 0.05, 0.1, 0.2]
        .map(|grade| round(feedzone_recording::grade::minetti(grade), 3));
    assert_eq!(factors, [0.5, 0.598, 0.763, 1.0, 1.301, 1.658, 2.502]);
    let factor = |rise| round(Piece { metres: 100.0, rise, height: 0.0 }.running_factor(), 2);
    assert_eq!([-18.0, -9.0, -5.0, 5.0].map(factor), [1.0, 0.88, 0.88, 1.3]);
}

#[test]
fn at_equal_normalised_power_the_plan_is_never_slower_than_even_power() {
    for steepness in [0.0, 0.01, 0.03, 0.08, 0.15] {
        let piece = |at: i32| Piece {
            metres: 250.0,
            rise: 250.0 * steepness * (f64::from(at) / 9.0).sin(),
            height: 0.0,
        };
        let course: Vec<(Piece, Road)> =
            (0..200).map(piece).map(|piece| (piece, piece.into())).collect();
        let plan = RIDER.paced(&course, 220.0, 0.12);
        let gain = 1.0 - plan.iter().map(|it| it.1).sum::<f64>() / RIDER.seconds(&course, 220.0);
        assert!((normalised(&plan) - 220.0).abs() < 0.1 && gain > -1e-9, "{steepness}");
        assert!(steepness != 0.03 || gain > 0.002, "{gain}");
    }
}

/// Prints the figures of `docs/development/evidence.md` with `--ignored --nocapture`.
#[test]
#[ignore = "needs ../shared"]
fn a_fit_to_half_of_a_real_ride_gives_the_time_of_the_other() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/real/studies/rides");
    let files = std::fs::read_dir(folder).unwrap();
    let mut errors = Vec::new();
    for file in files {
        let ride = covered(
            &feedzone_recording::route::streams(&std::fs::read(file.unwrap().path()).unwrap())
                .unwrap(),
        );
        let (first, second) = ride.split_at(ride.len() / 2);
        let error = |drag: Drag, half: &[Covered], is_even: bool| {
            let seconds: f64 = half.iter().map(|it| it.seconds).sum();
            let mean = half.iter().map(|it| it.watts.unwrap() * it.seconds).sum::<f64>() / seconds;
            let watts = |it: &Covered| if is_even { mean } else { it.watts.unwrap().max(20.0) };
            let time = half.iter().map(|it| {
                it.piece.metres / Rider { mass: 83.0, drag }.speed(it.piece.into(), watts(it))
            });
            round((time.sum::<f64>() / seconds - 1.0) * 100.0, 1)
        };
        for (fitted, left_out) in [(first, second), (second, first)] {
            let drag = Drag::fit(fitted, 83.0).unwrap();
            errors.push(
                [(Drag::ROAD, false), (drag, false), (drag, true)]
                    .map(|(drag, even)| error(drag, left_out, even)),
            );
        }
    }
    let [default, fitted, even] = [0, 1, 2].map(|at| {
        let each = || errors.iter().map(|found| found[at].abs());
        (round(each().sum::<f64>() / errors.len() as f64, 1), each().fold(0.0, f64::max))
    });
    println!(
        "mean and worst: default {default:?}, fitted {fitted:?}, at even power {even:?}; {errors:?}"
    );
    assert!(errors.len() == 8 && fitted.0 <= 4.0 && fitted.0 < default.0, "{errors:?}");
}
