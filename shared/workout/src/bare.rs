//! What a workout is apart from its words: its steps and its pool.

use crate::parse::of_pool;
use crate::{Block, Length, Repeat, Workout};

impl Workout {
    /// One length of the pool that the text names.
    pub(crate) fn pool(&self) -> Option<Length> {
        self.blocks.iter().find_map(|block| match block {
            Block::Prose(text) | Block::Repeat(Repeat { label: text, .. }) => {
                text.lines().find_map(of_pool)
            }
            _ => None,
        })
    }

    /// The steps and the pool alone, without prose, cues and the titles of repeats.
    pub fn without_words(mut self) -> Self {
        let pool = self.pool().map(|length| {
            Block::Prose(format!("Pool length: {length}").replace("mtr", "m").replace("yrd", "y"))
        });
        self.blocks.retain(|block| !block.steps().is_empty());
        for block in &mut self.blocks {
            match block {
                Block::Step(step) | Block::Warmup(step) | Block::Cooldown(step) => step.cue.clear(),
                Block::Repeat(repeat) => {
                    repeat.label.clear();
                    repeat.steps.iter_mut().for_each(|step| step.cue.clear());
                }
                Block::Prose(_) => {}
            }
        }
        self.blocks.splice(..0, pool);
        self
    }
}
