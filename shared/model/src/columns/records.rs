//! The columns of each kind of record. A field that is in neither list does not compile.

use serde::de::{IgnoredAny, MapAccess};
use serde::ser::SerializeMap;

use super::{Column, Record, write_column};
use crate::{Activity, Event, Interval, Wellness};

macro_rules! columns {
    ($record:ident { $($field:ident,)* } $(without { $($unstored:ident),* })?) => {
        impl Record for $record {
            fn write<M: SerializeMap>(records: &[Self], map: &mut M) -> Result<(), M::Error> {
                let blank @ Self { $($field: _,)* $($($unstored: _,)*)? } = &Self::default();
                $(write_column((records, blank), (stringify!($field), |it| &it.$field), map)?;)*
                Ok(())
            }

            fn read<'de, M: MapAccess<'de>>(
                records: &mut [Self],
                name: &str,
                map: &mut M,
            ) -> Result<(), M::Error> {
                match name {
                    $(stringify!($field) => {
                        map.next_value_seed(Column { records, field: |it| &mut it.$field })
                    })*
                    _ => map.next_value().map(|IgnoredAny| ()),
                }
            }
        }
    };
}

columns! { Activity {
    id, start, sport, name, description, source, trainer, sub_type, race, paired_event_id,
    workout_shift, revision, chat_id, stream_types, interval_summary, is_hidden_now, ignores_power,
    ignores_hr, ftp, lthr, threshold_pace, power_zones, hr_zones, weight, elapsed_time, moving_time,
    distance, elevation_gain, load, intensity, average_watts, normalized_watts, average_hr, max_hr,
    average_cadence, average_speed, max_speed, joules, calories, carbs_used, carbs_ingested,
    variability_index, decoupling, efficiency_factor, hr_recovery, feel, rpe, training_effect,
    power_zone_times, hr_zone_times, pace_zone_times, gap_zone_times, device_temp, min_device_temp,
    max_device_temp, has_weather, average_air_temp, min_air_temp, max_air_temp, average_feels_like,
    min_feels_like, max_feels_like, average_wind_speed, average_wind_gust, prevailing_wind_deg,
    headwind_percent, tailwind_percent, average_clouds, max_rain, max_snow,
} }

columns! { Interval {
    kind, group, name, elapsed_time, moving_time, start_time, end_time, distance, average_speed,
    average_watts, max_watts, average_hr, max_hr, min_hr, average_cadence, zone, zone_min_watts,
    zone_max_watts, w_bal_start, w_bal_end, load,
} }

columns! { Wellness {
    date, ctl, atl, ramp_rate, atl_load, power_models, vo2max, weight, resting_hr, hrv, hrv_sdnn,
    sleep_secs, sleep_quality, sleep_score, average_sleeping_hr, fatigue, soreness, stress, mood,
    motivation, injury, hydration, spo2, blood_glucose, systolic, diastolic, baevsky_si, lactate,
    respiration, body_fat, abdomen, steps, hydration_volume, kcal_consumed, carbohydrates, protein,
    fat, menstrual_phase, menstrual_phase_predicted, readiness, hrv_status, body_battery,
    is_hidden_now,
} }

columns! { Event {
    id, start, end, category, sport, name, description, indoor, moving_time, distance, load,
    intensity, paired_activity_id, steps, steps_duration, has_empty_steps, updated, attachments,
    push_errors, external_id,
} without { spare } }
