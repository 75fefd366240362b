//! Clients of outside services. A service's field names stay in here: callers see the model.

pub mod intervals;
