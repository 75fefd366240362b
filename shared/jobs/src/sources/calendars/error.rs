//! A failed request, to whichever calendar.

use feedzone_services::ServiceError;
use feedzone_services::intervals::IntervalsError;

use crate::Failure;
use crate::settings::Service;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum CalendarError {
    #[error(transparent)]
    Intervals(#[from] IntervalsError),
    #[error("{1}")]
    Outside(Service, ServiceError),
    #[error(
        "thresholds, wellness and activities are kept at Intervals.icu, and INTERVALS_KEY is not set"
    )]
    NeedsIntervals,
    /// The plan is kept in the store.
    #[error("{0}")]
    Store(crate::Failure),
}

impl CalendarError {
    pub(crate) fn service(&self) -> &'static str {
        match self {
            Self::Outside(service, _) => service.name(),
            Self::Store(_) => super::own::NAME,
            _ => super::INTERVALS,
        }
    }

    /// Intervals.icu does not have the record that was named.
    pub(crate) fn is_gone(&self) -> bool {
        matches!(self, Self::Intervals(error) if error.is_gone())
    }

    /// The request is known not to have been carried out.
    pub(crate) fn is_refusal(&self) -> bool {
        let status = match self {
            Self::Intervals(error) => error.status(),
            Self::Store(_) => None,
            Self::NeedsIntervals | Self::Outside(_, ServiceError::NotSent { .. }) => return true,
            Self::Outside(_, error) => error.status(),
        };
        matches!(status, Some(400 | 401 | 403 | 404 | 409 | 410 | 412 | 422))
    }

    /// For a job that was reading the plan.
    pub(crate) fn unread(self) -> Failure {
        let cause = match &self {
            Self::Outside(_, ServiceError::NotSent { cause, .. }) => cause.clone(),
            _ => format!("The plan at {} could not be read: {self}", self.service()),
        };
        Failure::run(cause, self.remedy().unwrap_or_default())
    }

    /// What the athlete can do, if it will not pass by itself.
    pub(crate) fn remedy(&self) -> Option<String> {
        match self {
            Self::Intervals(error) => error.is_gone().then(|| "Check the id.".to_owned()),
            Self::Store(failure) => Some(failure.remedy.clone()),
            Self::NeedsIntervals => {
                Some("Without it, thresholds go under [thresholds] in feedzone.toml.".to_owned())
            }
            Self::Outside(service, error) if error.is_gone() => Some(format!(
                "If you deleted feedzone's calendar, connecting again makes a new one. {}",
                service.how_to_connect()
            )),
            Self::Outside(service, error) => Some(service.failure(error.clone()).remedy),
        }
    }
}
