//! An athlete's records, units and calendar, free of any service's field names.
//!
//! Invariant: no network, clock or environment. Measurements are metric (metres, seconds, m/s,
//! kilograms, °C), and a missing one is `None`, never 0.
//!
//! These types are also the format of the caches in the store: a new field must be optional, and none is renamed.

mod activity;
mod athlete;
mod busy;
mod calendar;
pub mod columns;
mod curve;
mod entry;
mod event;
pub mod format;
mod heart_rate;
mod labels;
mod library;
mod month;
mod operation;
mod profile;
mod sport;
pub mod text;
mod thresholds;
mod typed_date;
pub mod units;
mod weather;
mod wellness;

pub use activity::{Activity, Interval, Streams, TrainingEffect, ZoneTime};
pub use athlete::{Athlete, Provenance, pairing};
pub use busy::Busy;
pub use calendar::{DateExt, LocalTime, Timezone, Window, parse_date};
pub use curve::{BestEffort, Curve, CurveChange, Curves, SportCurves};
pub use entry::{Entry, Fields};
pub use event::{
    ALTERNATIVE_SUFFIX, Attachment, CALENDAR_DAYS_BACK, Category, Event, OWN_PREFIX, Step, Target,
};
pub use library::*;
pub use month::MonthFile;
pub use operation::{ActivityName, ChatMessage, Datum, Field, Operation, Record, Values};
pub use profile::{Profile, SportSettings};
/// For the short words of which records hold thousands: it keeps them without an allocation.
pub use smol_str::SmolStr;
pub use sport::{Family, is_indoor};
pub use thresholds::{HR_ZONES, OPEN_ZONE, PACE_ZONES, POWER_ZONES, Thresholds};
pub use typed_date::{DateError, parse_typed_date};
pub use units::{DistanceUnit, HeightUnit, RainUnit, TemperatureUnit, Units, WeightUnit, WindUnit};
pub use weather::{Place, WeatherHour};
pub use wellness::{HrvStatus, PowerModel, Wellness};
