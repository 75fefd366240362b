//! Distances on the globe.

const EARTH_RADIUS: f64 = 6_371_000.0;

/// The haversine formula, for positions as latitude and longitude.
pub(crate) fn metres_between(from: (f64, f64), to: (f64, f64)) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let narrowing = from.0.to_radians().cos() * to.0.to_radians().cos();
    // Between antipodes, rounding can take it past 1.
    let arc = (haversine(to.0 - from.0) + narrowing * haversine(to.1 - from.1)).clamp(0.0, 1.0);
    2.0 * EARTH_RADIUS * arc.sqrt().atan2((1.0 - arc).sqrt())
}
