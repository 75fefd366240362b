//! One unknown type fails a whole request for streams.

use axum::http::Uri;
use feedzone_demo::Account;

/// Any other is known only to an activity that lists it.
const STANDARD: &str = "time watts heartrate cadence distance altitude latlng velocity_smooth";

pub(super) fn asks_for_unknown_type(account: &Account, uri: &Uri) -> bool {
    let of_activity = uri.path().trim_end_matches(".json").strip_prefix("/api/v1/activity/");
    let Some(id) = of_activity.and_then(|rest| rest.strip_suffix("/streams")) else { return false };
    let Some(row) = account.activities.iter().find(|row| row["id"] == id) else { return false };
    let listed = || row["stream_types"].as_array().into_iter().flatten();
    let is_known =
        |name: &str| STANDARD.split(' ').any(|it| it == name) || listed().any(|it| it == name);
    let mut query = uri.query().unwrap_or_default().split('&');
    let types = query.find_map(|pair| pair.strip_prefix("types="));
    types.is_some_and(|types| !types.replace("%2C", ",").split(',').all(is_known))
}
