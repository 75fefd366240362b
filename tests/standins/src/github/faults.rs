use super::Logged;

#[derive(Clone, Debug)]
pub enum Fault {
    /// This status, and nothing is applied.
    Status(u16),
    /// 403 with `Retry-After`, and nothing is applied.
    RateLimit { seconds: u64 },
    /// 307 to this address, and nothing is applied.
    Redirect(String),
    /// The request is applied, then the connection breaks.
    Drop,
    /// Someone else commits this file just before the request.
    Race { path: &'static str, text: String },
    /// Someone else commits this file just after the request.
    Follow { path: &'static str, text: String },
}

/// Which requests a fault strikes: by default the first that fits.
#[derive(Clone, Debug)]
pub struct Target {
    /// `None` stands for any write.
    part: Option<&'static str>,
    skip: usize,
    times: usize,
}

impl Target {
    /// Requests whose `METHOD /path` holds this text.
    pub fn matching(part: &'static str) -> Self {
        Self { part: Some(part), ..Self::writes() }
    }

    pub fn writes() -> Self {
        Self { part: None, skip: 0, times: 1 }
    }

    /// Lets this many pass first.
    pub fn after(self, skip: usize) -> Self {
        Self { skip, ..self }
    }

    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    fn strikes(&mut self, request: &Logged) -> bool {
        let line = format!("{} {}", request.method, request.path);
        if self.times == 0 || !self.part.map_or(request.is_write, |part| line.contains(part)) {
            return false;
        }
        let strikes = self.skip == 0;
        *(if strikes { &mut self.times } else { &mut self.skip }) -= 1;
        strikes
    }
}

#[derive(Default)]
pub(super) struct Faults {
    armed: Vec<(Fault, Target)>,
    struck: usize,
}

impl Faults {
    pub(super) fn add(&mut self, fault: Fault, target: Target) {
        self.armed.push((fault, target));
    }

    pub(super) fn struck(&self) -> usize {
        self.struck
    }

    pub(super) fn striking(&mut self, request: &Logged) -> Vec<Fault> {
        let striking: Vec<_> = (self.armed.iter_mut())
            .filter_map(|(fault, target)| target.strikes(request).then(|| fault.clone()))
            .collect();
        self.struck += striking.len();
        striking
    }
}
