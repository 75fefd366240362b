//! Keeps `[block]` in the settings in step with the blocks that the athlete approves and undoes.

use std::collections::BTreeMap;

use chrono::{NaiveDate, TimeDelta};
use feedzone_analysis::inputs::DeclaredBlock;
use feedzone_coaching::block::BlockPlan;
use feedzone_coaching::log::Entry;
use serde::{Deserialize, Serialize};

use super::state::{CoachState, PendingLogEntries};
use crate::settings::{self, SettingsFile};
use crate::{Failure, Job};

/// A block of the coach's, with what an undo of its write must put back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ApprovedBlock {
    /// The id of the plan or request that wrote its note.
    write: String,
    plan: BlockPlan,
    plan_before: Option<BlockPlan>,
    waited_before: bool,
    declared_before: Option<DeclaredBlock>,
    is_undone: bool,
}

impl ApprovedBlock {
    pub(super) fn last_day(&self) -> NaiveDate {
        self.plan.days().last
    }
}

fn declared(job: &Job, settings: &[u8]) -> Result<Option<DeclaredBlock>, Failure> {
    Ok(job.sources.settings(&SettingsFile::parse(settings)?)?.options.block)
}

impl CoachState {
    /// If `memory` has a block, it waits to be declared, and what it replaces is kept.
    pub(super) fn note_block(
        &mut self,
        job: &Job,
        (before, settings): (&Self, &[u8]),
        memory: &PendingLogEntries,
    ) -> Result<(), Failure> {
        for entry in &memory.entries {
            let Entry::Block(plan) = entry else { continue };
            self.block_waits = true;
            // Of two runs that race to remember one write, the first has seen what it replaces.
            let is_awaited = |write: &String| before.awaiting.contains_key(write);
            let Some(write) = memory.write.clone().filter(is_awaited) else { continue };
            self.blocks.retain(|block| block.write != write);
            self.blocks.push(ApprovedBlock {
                write,
                plan: (**plan).clone(),
                plan_before: before.log.block.clone(),
                waited_before: before.block_waits,
                declared_before: declared(job, settings)?,
                is_undone: false,
            });
        }
        Ok(())
    }

    /// Takes back the blocks whose writes are `undone`, and restores those whose undo was undone.
    pub(crate) fn follow_undo(&mut self, undone: &BTreeMap<String, bool>) {
        for block in self.blocks.iter_mut().rev() {
            if !block.is_undone && undone.get(&block.write) == Some(&true) {
                block.is_undone = true;
                if self.log.block.as_ref() == Some(&block.plan) {
                    (self.log.block, self.block_waits) =
                        (block.plan_before.clone(), block.waited_before);
                }
            }
        }
        for block in &mut self.blocks {
            if block.is_undone && undone.get(&block.write) == Some(&false) {
                block.is_undone = false;
                (self.log.block, self.block_waits) = (Some(block.plan.clone()), true);
            }
        }
    }

    /// The settings file, if its block has to change: back, for a block that was undone since
    /// `before`, or to the one that waits, unless the one that is there still has days to run.
    pub(super) fn settings_with_block(
        &mut self,
        job: &Job,
        before: &Self,
        settings: &[u8],
    ) -> Result<Option<Vec<u8>>, Failure> {
        let mut text = settings.to_vec();
        let is_newly_undone = |it: &&ApprovedBlock| it.is_undone && !before.blocks.contains(it);
        for block in self.blocks.iter().rev().filter(is_newly_undone) {
            // One that the athlete has edited since is their own.
            if declared(job, &text)? == Some(block.plan.declared()) {
                text = match &block.declared_before {
                    Some(earlier) => settings::with_block(&text, earlier)?,
                    None => settings::without_block(&text)?,
                };
            }
        }
        if let Some(block) = self.log.block.as_ref().filter(|_| self.block_waits) {
            let (block, tomorrow) = (block.declared(), (job.now + TimeDelta::days(1)).date_naive());
            let is_running = declared(job, &text)?.is_some_and(|old| {
                old.start < block.start
                    && (old.repeat || tomorrow < old.start + TimeDelta::weeks(old.weeks))
            });
            if !is_running || tomorrow >= block.start {
                self.block_waits = false;
                text = settings::with_block(&text, &block)?;
            }
        }
        Ok((text != settings).then_some(text))
    }
}
