//! Findings about the services that the athlete signs in to.

use chrono::NaiveDate;

use super::{Finding, Level, day};

pub const NEW_GARMIN_KEY: &str = "Make a key in Garmin Connect on the web (Settings, Personal API Key) \
    and put it in the secret GARMIN_KEY. Then run `feedzone connect garmin --expires YYYY-MM-DD`, or \
    start the workflow with the command `connect garmin` and that day in `details`.";

pub fn ended_sign_in(service: &str, how_to_connect: &str) -> Finding {
    Finding::new(
        Level::Alarm,
        format!("Reconnect {service}"),
        &[format!("{service} no longer accepts the stored sign-in, so feedzone cannot reach it.")],
        "feedzone renews a sign-in by itself. One ends when you withdraw it, when the service's answer to a \
         renewal is lost, or after 7 days with a Google app that is still in testing.",
        how_to_connect,
    )
}

pub fn refused_garmin_key() -> Finding {
    Finding::new(
        Level::Alarm,
        "Garmin refuses your key",
        &["Garmin refused the key, so its readings are no longer renewed.".to_owned()],
        "Garmin ends a key on the day that was chosen when it was made.",
        NEW_GARMIN_KEY,
    )
}

pub fn expiring_garmin_key(last_day: NaiveDate) -> Finding {
    Finding::new(
        Level::Warning,
        "Your Garmin key expires soon",
        &[format!("The key expires on {}.", day(last_day))],
        "After that, HRV status, Body Battery and training effect stop arriving.",
        NEW_GARMIN_KEY,
    )
}
