//! Which of a race's route files belongs to which leg, and the weather along it.

use chrono::NaiveDate;
use feedzone_model::{Event, Family, Window};

use super::{Gap, Heat};
use crate::Inputs;
use crate::details::course::Piece;
use crate::details::course::cycling::Road;
use crate::details::forecast::Forecast;
use crate::details::route::Route;

const MOST_LAPS: f64 = 40.0;
/// A lap ends within so many metres of the height at which it began.
const LOOP_GAP: f64 = 15.0;
/// The wind at a rider's height, as a share of the forecast's.
const NEAR_THE_GROUND: f64 = 0.6;

pub(super) struct Courses<'a> {
    files: Vec<File<'a>>,
}

struct File<'a> {
    route: &'a Route,
    /// Where each leg has an entry of its own.
    family: Option<Family>,
    forecast: Option<&'a Forecast>,
}

pub(super) struct Course {
    pub(super) pieces: Vec<Piece>,
    /// Each piece's, in metres a second. Empty without a forecast.
    pub(super) headwinds: Vec<f64>,
    /// Metres from the start to each one's foot and top, and its height.
    pub(super) climbs: Vec<[f64; 3]>,
}

impl Course {
    pub(super) fn metres(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.metres).sum()
    }

    pub(super) fn roads(&self) -> Vec<(Piece, Road)> {
        let headwinds = self.headwinds.iter().copied().chain(std::iter::repeat(0.0));
        let road =
            |(piece, headwind): (&Piece, f64)| (*piece, Road { headwind, ..Road::from(*piece) });
        self.pieces.iter().zip(headwinds).map(road).collect()
    }
}

impl<'a> Courses<'a> {
    pub(super) fn on(inputs: &Inputs<'a>, date: NaiveDate) -> Self {
        let day = inputs.athlete.events_in(Window::new(date, date));
        let entries: Vec<&Event> = day.iter().filter(|event| event.is_race()).collect();
        let (details, has_several) = (inputs.details, entries.len() > 1);
        let files = entries.into_iter().flat_map(|event| {
            event.attachments.iter().filter_map(move |file| {
                Some(File {
                    route: details.routes.get(&file.id)?,
                    family: has_several.then(|| event.family()),
                    forecast: details.forecasts.iter().find(|it| it.is_for(event, &file.id)),
                })
            })
        });
        Self { files: files.collect() }
    }

    pub(super) fn heat(&self) -> Option<Heat> {
        self.files.iter().find_map(|file| file.forecast?.temperatures()).map(Heat)
    }

    /// The route of about this length, or else one whose laps make it.
    pub(super) fn take(
        &mut self,
        (family, metres): (Family, Option<f64>),
        gaps: &mut Vec<Gap>,
    ) -> Option<Course> {
        let fitting = self.files.iter().enumerate().filter_map(|(at, file)| {
            let is_its_own = family != Family::Swim && file.family.is_none_or(|own| own == family);
            Some((file.laps(family, metres).filter(|_| is_its_own)?, at))
        });
        let (laps, at) = fitting.min()?;
        let File { route: Route::Measured { pieces, terrain, .. }, forecast, .. } =
            self.files.remove(at)
        else {
            return None;
        };
        gaps.extend((laps > 1).then_some(Gap::Laps(family, laps)));
        let lap: f64 = pieces.iter().map(|piece| piece.metres).sum();
        // A running course is measured more exactly than any file.
        let scale =
            metres.filter(|_| family == Family::Run).map_or(1.0, |it| it / lap / laps as f64);
        let middles = pieces.iter().scan(0.0, |covered, piece| {
            *covered += piece.metres;
            Some(*covered - piece.metres / 2.0)
        });
        let headwinds =
            middles.map(|at| Some(forecast?.headwind_at(at / 1000.0)? * NEAR_THE_GROUND));
        let climbs = (0..laps).flat_map(|before| {
            terrain.climbs().map(move |climb| {
                let foot = before as f64 * lap + climb.position_km * 1000.0;
                [
                    foot * scale,
                    (foot + climb.distance_km * 1000.0) * scale,
                    climb.elevation_m as f64,
                ]
            })
        });
        let scaled = pieces.iter().map(|piece| Piece { metres: piece.metres * scale, ..*piece });
        Some(Course {
            pieces: scaled.collect::<Vec<_>>().repeat(laps),
            headwinds: headwinds.collect::<Option<Vec<_>>>().unwrap_or_default().repeat(laps),
            climbs: climbs.collect(),
        })
    }

    /// Says why each file that no leg took is of no use.
    pub(super) fn name_unused(&self, gaps: &mut Vec<Gap>) {
        let files = self.files.iter().filter(|file| file.family != Some(Family::Swim));
        gaps.extend(files.take(3).map(|file| match file.route {
            Route::Measured { pieces, .. } if !pieces.is_empty() => {
                Gap::OtherLength(pieces.iter().map(|piece| piece.metres).sum())
            }
            Route::NoElevation { .. } => Gap::NoElevation,
            _ => Gap::UnreadableRoute,
        }));
        gaps.dedup();
    }
}

impl File<'_> {
    fn laps(&self, family: Family, metres: Option<f64>) -> Option<usize> {
        let Route::Measured { pieces, .. } = self.route else { return None };
        let length = pieces.iter().map(|piece| piece.metres).reduce(|a, b| a + b)?;
        let ratio = metres.unwrap_or(length) / length;
        let is_loop = pieces.iter().map(|piece| piece.rise).sum::<f64>().abs() <= LOOP_GAP;
        let laps = if is_loop { ratio.round().clamp(1.0, MOST_LAPS) } else { 1.0 };
        let tolerance = match (family, laps > 1.0) {
            (_, true) => 0.025,
            (Family::Run, _) => 0.05,
            _ => 0.12,
        };
        ((ratio / laps - 1.0).abs() <= tolerance).then_some(laps as usize)
    }
}
