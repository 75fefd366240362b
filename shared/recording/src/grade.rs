//! What a slope costs a runner.

/// Nobody descends as fast as its cost in energy would allow.
const EASIEST_SLOPE: f64 = 0.88;
/// The steepest grade that was measured.
const STEEPEST: f64 = 0.45;

/// The energy of running at this grade over that on the flat (Minetti and others 2002).
pub fn minetti(grade: f64) -> f64 {
    [155.4, -30.4, -43.3, 46.3, 19.5, 3.6].iter().fold(0.0, |sum, factor| sum * grade + factor)
        / 3.6
}

/// Pace at this grade over pace on the flat, at equal effort. Steep descents are no faster than
/// the flat.
pub fn running_factor(grade: f64) -> f64 {
    let grade = grade.clamp(-STEEPEST, STEEPEST);
    let braking = ((-grade - 0.09) / 0.09 * (1.0 - EASIEST_SLOPE)).max(0.0);
    minetti(grade).max(EASIEST_SLOPE + braking)
}
