//! From one race to another: Riegel up to the half marathon, and Vickers and Vertosick (2016) beyond.

use feedzone_model::units::METRES_PER_MILE;

pub use crate::inputs::prediction::Prediction;

/// Riegel's: time grows with distance to this power.
pub const FATIGUE_EXPONENT: f64 = 1.06;
pub const MARATHON: f64 = 42_195.0;
const HALF: f64 = MARATHON / 2.0;
/// For a runner who gives none.
pub const USUAL_WEEKLY_KM: f64 = 48.0;
/// The study has few runners beyond this.
const MOST_WEEKLY_KM: f64 = 160.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Performance {
    pub metres: f64,
    pub seconds: f64,
}

impl Performance {
    /// Threshold pace is that of an hour's race.
    pub fn of_threshold(speed: f64) -> Self {
        Self { metres: speed * 3600.0, seconds: 3600.0 }
    }

    /// Metres a second, in a race of an hour.
    pub fn threshold_speed(self) -> f64 {
        self.metres * (3600.0 / self.seconds).powf(1.0 / FATIGUE_EXPONENT) / 3600.0
    }

    /// Daniels and Gilbert's fitness number.
    pub fn vdot(self) -> f64 {
        let (speed, minutes) = (self.metres / self.seconds * 60.0, self.seconds / 60.0);
        let cost = -4.60 + 0.182_258 * speed + 0.000_104 * speed * speed;
        cost / (0.8
            + 0.189_439_3 * (-0.012_778 * minutes).exp()
            + 0.298_955_8 * (-0.193_260_5 * minutes).exp())
    }

    fn by_riegel(self, metres: f64, exponent: f64) -> f64 {
        self.seconds * (metres / self.metres).powf(exponent)
    }

    /// On a flat course in mild weather. `None` beyond the marathon, where no formula holds.
    pub fn predict(self, metres: f64, weekly_km: Option<f64>) -> Option<Prediction> {
        if metres.max(self.metres) > MARATHON * 1.05 {
            return None;
        }
        let miles =
            weekly_km.unwrap_or(USUAL_WEEKLY_KM).min(MOST_WEEKLY_KM) * 1000.0 / METRES_PER_MILE;
        let (base, slope) = (0.160_186_17 + 0.064_238_26 * miles / 10.0, 0.830_762_02);
        // How far from the half marathon to the marathon a distance is.
        let beyond_half = |metres: f64| (metres / HALF).log2().clamp(0.0, 1.0);
        let plain = self.by_riegel(metres, FATIGUE_EXPONENT);
        let (weight, factor) = match beyond_half(metres) - beyond_half(self.metres) {
            more if more >= 0.0 => {
                let marathon =
                    MARATHON / (base + slope * MARATHON / self.by_riegel(MARATHON, 1.07));
                (more, marathon / self.by_riegel(MARATHON, FATIGUE_EXPONENT))
            }
            less => {
                let speed = ((MARATHON / self.by_riegel(MARATHON, FATIGUE_EXPONENT) - base)
                    / slope)
                    .max(0.5);
                (
                    -less,
                    Self { metres: MARATHON, seconds: MARATHON / speed }.by_riegel(metres, 1.07)
                        / plain,
                )
            }
        };
        Some(Prediction::around(
            plain * factor.powf(weight),
            range(self.metres, metres, weekly_km.is_some()),
        ))
    }
}

/// The 10th and 90th percentiles of result over prediction among Vickers and Vertosick's runners.
fn range(from: f64, to: f64, has_weekly_km: bool) -> [f64; 2] {
    let rank =
        |metres: f64| [7100.0, 14_500.0, 30_000.0].iter().filter(|top| metres > **top).count();
    let [low, high] = match (rank(from.min(to)), rank(from.max(to))) {
        // No runner there gave two races of one length, so this one is our own.
        (short, long) if short == long => return [0.96, 1.05],
        (0, 1) => [0.94, 1.10],
        (0, 2) => [0.96, 1.12],
        (1, 2) => [0.95, 1.10],
        (2, _) if has_weekly_km => [0.95, 1.08],
        (2, _) => [0.92, 1.075],
        (1, _) if has_weekly_km => [0.93, 1.095],
        _ if has_weekly_km => [0.935, 1.11],
        _ => [0.90, 1.09],
    };
    if rank(from) == 3 {
        return [[0.895, 1.09], [0.91, 1.09], [0.925, 1.06]][rank(to)];
    }
    if to > from { [low, high] } else { [1.0 / high, 1.0 / low] }
}
