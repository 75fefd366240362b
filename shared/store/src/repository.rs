use std::fmt;
use std::str::FromStr;

/// A repository's name, written `OWNER/NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    owner: String,
    name: String,
}

/// It does not quote the text, which may be an address with a token in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a repository is written OWNER/NAME, with letters, digits, `-`, `_` and `.` only")]
pub struct BadRepository;

impl Repository {
    pub fn owner(&self) -> &str {
        &self.owner
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A REST route below this repository.
    pub(crate) fn route<'a>(&'a self, rest: &[&'a str]) -> Vec<&'a str> {
        [&["repos", &self.owner, &self.name], rest].concat()
    }
}

impl FromStr for Repository {
    type Err = BadRepository;

    fn from_str(text: &str) -> Result<Self, BadRepository> {
        let is_name = |part: &str| {
            (1..=100).contains(&part.len())
                && !matches!(part, "." | "..")
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        let (owner, name) = text.split_once('/').ok_or(BadRepository)?;
        // No repository's name ends so, but its address for cloning does.
        let name = name.strip_suffix(".git").unwrap_or(name);
        if is_name(owner) && is_name(name) {
            Ok(Self { owner: owner.to_owned(), name: name.to_owned() })
        } else {
            Err(BadRepository)
        }
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.owner, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_two_plain_parts() {
        let read = |text: &str| text.parse::<Repository>().map(|name| name.to_string());
        assert_eq!(read("Owner-1/my_data.v2").unwrap(), "Owner-1/my_data.v2");
        assert_eq!(read("owner/data.git").unwrap(), "owner/data");
        for bad in ["", "data", "a/", "/b", "a/b/c", "a/..", "../b", "a/b?c", "a /b", "a/bé"] {
            assert_eq!(read(bad), Err(BadRepository), "{bad}");
        }
    }
}
