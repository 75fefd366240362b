//! saved_workouts
