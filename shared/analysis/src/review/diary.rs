//! A run of days, looked up once for all the digests that lie within it.

use feedzone_model::Window;

use crate::Inputs;
use crate::training::agenda::AgendaDay;
use crate::training::days::{Day, Span};

/// Both lists are oldest first.
pub struct Diary<'a> {
    agenda: Vec<AgendaDay<'a>>,
    /// Up to today.
    days: Vec<Day<'a>>,
}

impl<'a> Diary<'a> {
    pub fn of(inputs: &Inputs<'a>, dates: Window) -> Self {
        let past = Window::new(dates.first, dates.last.min(inputs.today));
        Self { agenda: AgendaDay::all(inputs, dates), days: Day::all(past, inputs) }
    }

    pub fn agenda(&self) -> &[AgendaDay<'a>] {
        &self.agenda
    }

    pub(super) fn within(&self, dates: Window) -> (&[AgendaDay<'a>], Span<'_>) {
        (
            dates.part_of(&self.agenda, |day| day.date),
            Span(dates.part_of(&self.days, |day| day.date)),
        )
    }
}
