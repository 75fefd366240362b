//! A workout as text, in the forms that Intervals.icu is known to read.

use std::fmt::{self, Display, Formatter};

use feedzone_model::format::{self, compact_duration, minutes_and_seconds};

use crate::{Block, Length, LengthUnit, Repeat, Scale, Step, Target, Workout};

impl Display for Workout {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut previous = None;
        for block in &self.blocks {
            match (previous.replace(block), block) {
                (None, _) => {}
                (Some(Block::Step(_) | Block::Warmup(_) | Block::Cooldown(_)), Block::Step(_)) => {
                    writeln!(out)?;
                }
                _ => write!(out, "\n\n")?,
            }
            write!(out, "{block}")?;
        }
        Ok(())
    }
}

impl Display for Block {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(step) => write!(out, "{step}"),
            Self::Warmup(step) => write!(out, "Warmup\n{step}"),
            Self::Cooldown(step) => write!(out, "Cooldown\n{step}"),
            Self::Prose(text) => write!(out, "{text}"),
            Self::Repeat(repeat) => {
                write!(out, "{}", repeat.heading())?;
                repeat.steps.iter().try_for_each(|step| write!(out, "\n{step}"))
            }
        }
    }
}

impl Repeat {
    pub(crate) fn heading(&self) -> String {
        let space = if self.label.is_empty() || self.label.ends_with('\n') { "" } else { " " };
        format!("{}{space}{}x", self.label, self.times)
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("-")?;
        self.cue.split_whitespace().try_for_each(|word| write!(out, " {word}"))?;
        write!(out, " {}", self.length)?;
        let flag = |is_set: bool, word| if is_set { word } else { "" };
        out.write_str(flag(self.ramp, " ramp"))?;
        self.targets.iter().try_for_each(|target| write!(out, " {target}"))?;
        out.write_str(flag(self.freeride, " freeride"))?;
        out.write_str(flag(self.max_effort, " MaxEffort"))?;
        out.write_str(flag(self.press_lap, " press lap"))?;
        self.power_averaging.iter().try_for_each(|seconds| write!(out, " power={seconds}s"))?;
        self.intensity.iter().try_for_each(|it| write!(out, " intensity={}", it.name()))?;
        match self.added_rest {
            0 => Ok(()),
            seconds => write!(out, " {} rest", Length::Seconds(seconds)),
        }
    }
}

impl Display for Length {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Seconds(seconds) => write!(out, "{}", compact_duration(seconds.into())),
            Self::Distance(amount, LengthUnit::Metres) => write!(out, "{amount}mtr"),
            Self::Distance(amount, LengthUnit::Kilometres) => write!(out, "{amount}km"),
            Self::Distance(amount, LengthUnit::Miles) => write!(out, "{amount}mi"),
            Self::Distance(amount, LengthUnit::Yards) => write!(out, "{amount}yrd"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let number = self.amount.written(format::number);
        let zone = || self.amount.written(|zone| format!("Z{zone}"));
        match self.scale {
            Scale::PercentFtp => write!(out, "{number}%"),
            Scale::Watts => write!(out, "{number}w"),
            Scale::PowerZone => write!(out, "{}", zone()),
            Scale::PercentBestPower(time) => write!(out, "{number}% MMP {}", Length::Seconds(time)),
            Scale::CustomZone => write!(out, "{}", zone().replace('Z', "CZ")),
            Scale::PercentMaxHr => write!(out, "{number}% HR"),
            Scale::PercentLthr => write!(out, "{number}% LTHR"),
            Scale::HrZone => write!(out, "{} HR", zone()),
            Scale::PercentPace => write!(out, "{number}% Pace"),
            Scale::PaceZone => write!(out, "{} Pace", zone()),
            Scale::Pace(None) => write!(out, "{} Pace", self.amount.written(minutes_and_seconds)),
            Scale::Pace(Some(unit)) => {
                write!(out, "{}/{} Pace", self.amount.written(minutes_and_seconds), unit.label())
            }
            Scale::Rpm => write!(out, "{number}rpm"),
        }
    }
}
