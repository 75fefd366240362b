//! Whether a finished week was a safe step up, by the limits that the coach plans to.

use feedzone_model::Window;

use crate::Situation;
use crate::growth::History;
use crate::preferences::Sport;

/// A limit is in minutes, without races and walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The four weeks before it have no training, or some of unknown length.
    Unknown,
    Safe {
        limit: u32,
    },
    /// In one sport, or else in all together.
    TooBig {
        sport: Option<Sport>,
        limit: u32,
    },
}

impl Step {
    pub fn of(situation: &Situation, week: Window) -> Self {
        let history = History::of(situation);
        let limit = |sports: &[Sport]| {
            let has_basis = history.biggest_week(week.first, 4, sports) > 0;
            history.week_limit(week.first, sports).filter(|_| has_basis)
        };
        let too_big = |sport: Option<Sport>| {
            let limit = limit(sport.as_slice())?;
            let done = history.week_sizes(week.last.succ_opt()?, 1, sport.as_slice()).next()?;
            (done > limit).then_some(Self::TooBig { sport, limit })
        };
        (too_big(None).or_else(|| too_big(Some(Sport::Run))))
            .or_else(|| limit(&[]).map(|limit| Self::Safe { limit }))
            .unwrap_or(Self::Unknown)
    }
}
