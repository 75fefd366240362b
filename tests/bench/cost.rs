//! What a process has cost: time, CPU and peak memory.

use std::fmt;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::rig::Rig;

/// A child's peak memory starts from its parent's, and this process holds the athletes. So a
/// small one starts the program.
const LAUNCHER: &str = "
import os, sys, time
began = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, used = os.wait4(child, 0)
print([time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss])
sys.exit(status != 0)";

/// The id is the one that `clock_getcpuclockid` gives. `/proc` counts only in steps of 10 ms.
const CPU_CLOCK: &str = "import sys, time; print(time.clock_gettime(~int(sys.argv[1]) << 3 | 2))";

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) kilobytes: f64,
}

/// A command in the rig's folder, with its variables and its clock.
pub(crate) fn command(rig: &Rig, program: &Path) -> Command {
    let (model, mut command) = (rig.command(&[]), Command::new(program));
    command.env_clear().envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(rig.path("")).stdin(Stdio::null());
    command
}

impl Cost {
    /// Runs the program to its end. A failure gives what it printed.
    pub(crate) fn of_run(rig: &Rig, program: &Path, arguments: &[&str]) -> Result<Self, String> {
        let mut launcher = command(rig, Path::new("python3"));
        launcher.args(["-S", "-c", LAUNCHER]).arg(program).args(arguments);
        let output = launcher.output().expect("the benchmark needs python3");
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
        let [seconds, cpu_seconds, kilobytes] = serde_json::from_slice(&output.stdout).unwrap();
        Ok(Self { seconds, cpu_seconds, kilobytes })
    }

    /// As the action runs it.
    pub(crate) fn of_event(
        rig: &mut Rig,
        program: &Path,
        (event, payload): (&str, Value),
    ) -> Result<Self, String> {
        rig.set_event(event, payload);
        Self::of_run(rig, program, &["dispatch"])
    }

    /// Of a process that is still running: the time since `began`, and all that it has used.
    pub(crate) fn so_far(process: u32, began: Instant) -> Self {
        let seconds = began.elapsed().as_secs_f64();
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        let clock =
            Command::new("python3").args(["-S", "-c", CPU_CLOCK, &process.to_string()]).output();
        let cpu_seconds = serde_json::from_slice(&clock.unwrap().stdout).unwrap();
        Self { seconds, cpu_seconds, kilobytes: peak.parse().unwrap() }
    }

    pub(crate) fn median(costs: &[Self]) -> Self {
        let median = |figure: fn(&Self) -> f64| {
            let mut figures: Vec<f64> = costs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Self {
            seconds: median(|it| it.seconds),
            cpu_seconds: median(|it| it.cpu_seconds),
            kilobytes: median(|it| it.kilobytes),
        }
    }

    pub(crate) const UNITS: &str = "ms / ms of CPU / MB";
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { seconds, cpu_seconds, kilobytes } = self;
        write!(out, "{:.0} / {:.0} / {:.0}", seconds * 1e3, cpu_seconds * 1e3, kilobytes / 1024.0)
    }
}

/// Starts a Markdown table.
pub(crate) fn print_head(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
