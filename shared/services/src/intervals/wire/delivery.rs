use serde::Deserialize;

/// What decides whether a planned workout gets from the calendar to a device.
#[derive(Debug, Deserialize)]
pub struct Delivery {
    status: Option<String>,
    icu_garmin_upload_workouts: Option<bool>,
    coros_upload_workouts: Option<bool>,
    huawei_upload_workouts: Option<bool>,
    suunto_upload_workouts: Option<bool>,
    wahoo_upload_workouts: Option<bool>,
    zepp_upload_workouts: Option<bool>,
    zwift_upload_workouts: Option<bool>,
}

impl Delivery {
    /// The services that planned workouts are uploaded to.
    pub fn destinations(&self) -> Vec<&'static str> {
        let switches = [
            ("Garmin", self.icu_garmin_upload_workouts),
            ("Coros", self.coros_upload_workouts),
            ("Huawei", self.huawei_upload_workouts),
            ("Suunto", self.suunto_upload_workouts),
            ("Wahoo", self.wahoo_upload_workouts),
            ("Zepp", self.zepp_upload_workouts),
            ("Zwift", self.zwift_upload_workouts),
        ];
        switches
            .into_iter()
            .filter(|(_, is_on)| *is_on == Some(true))
            .map(|(name, _)| name)
            .collect()
    }

    /// `dormant` or `archived`.
    pub fn inactivity(&self) -> Option<&'static str> {
        match self.status.as_deref()? {
            "DORMANT" => Some("dormant"),
            "ARCHIVED" => Some("archived"),
            _ => None,
        }
    }
}
