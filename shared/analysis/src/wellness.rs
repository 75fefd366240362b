//! wellness
