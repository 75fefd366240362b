//! `doctor`'s checks that planned workouts can reach the athlete's watch.

use feedzone_services::intervals::Delivery;

use super::doctor::{Check, Status};

pub(super) fn examine(delivery: &Delivery) -> Vec<Check> {
    let account = delivery.inactivity().map(|state| Check {
        subject: "Account",
        status: Status::Problem,
        finding: format!(
            "Intervals.icu has marked it {state}, so it may pass nothing from or to your watch"
        ),
        remedy: Some("Sign in at intervals.icu, then run this again.".to_owned()),
    });
    let (status, finding, remedy) = match delivery.destinations().join(", ") {
        names if names.is_empty() => (
            Status::Note,
            "Intervals.icu uploads planned workouts to no device".to_owned(),
            Some("In its settings, connect your watch's service and tick \"Upload planned workouts\" there.".to_owned()),
        ),
        names => (Status::Ok, format!("Uploading planned workouts is on for {names}, seven days ahead"), None),
    };
    account.into_iter().chain([Check { subject: "Watch", status, finding, remedy }]).collect()
}
