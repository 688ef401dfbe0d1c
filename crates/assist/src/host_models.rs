//! Which of an agent's models a request goes to.

use serde::Deserialize;

use crate::error::AssistError;

/// What the agent has. Names are `provider/model`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct HostModels {
    pub current: Option<String>,
    /// Those that it has credentials for, each with its price for a million tokens of output.
    pub available: Vec<(String, f64)>,
}

impl HostModels {
    /// The models to try, in order. The model in the settings falls back to the current one. A
    /// model that the person chose for this request has no fallback.
    pub fn attempts(
        &self,
        chosen: Option<&str>,
        usual: Option<&str>,
    ) -> Result<Vec<String>, AssistError> {
        if let Some(name) = chosen {
            let missing = || AssistError::NoSuchHostModel(name.to_owned());
            return Ok(vec![self.find(name).ok_or_else(missing)?]);
        }
        let mut attempts: Vec<String> = usual
            .and_then(|name| self.find(name))
            .into_iter()
            .chain(self.current.clone())
            .collect();
        attempts.dedup();
        if attempts.is_empty() {
            let cheapest = self.available.iter().min_by(|a, b| a.1.total_cmp(&b.1));
            attempts.push(cheapest.ok_or(AssistError::NoHostModel)?.0.clone());
        }
        Ok(attempts)
    }

    /// Every name, with the one that a request would go to first.
    pub fn names(&self, usual: Option<&str>) -> Vec<String> {
        let first = self.attempts(None, usual).unwrap_or_default();
        let others = self.available.iter().map(|(name, _)| name).filter(|it| !first.contains(it));
        first.iter().chain(others).cloned().collect()
    }

    /// By its whole name, or without its provider where that leaves no doubt.
    fn find(&self, wanted: &str) -> Option<String> {
        let names = || self.available.iter().map(|(name, _)| name);
        let is_short = |name: &&String| name.split_once('/').is_some_and(|(_, it)| it == wanted);
        let short: Vec<&String> = names().filter(is_short).collect();
        let only = short.first().copied().filter(|_| short.len() == 1);
        names().chain(&self.current).find(|name| *name == wanted).or(only).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::HostModels;

    #[test]
    fn the_settings_come_first_then_the_current_model_then_the_cheapest() {
        let available = [("a/big", 15.0), ("a/small", 1.0), ("b/big", 9.0)];
        let available = available.map(|(name, price)| (name.to_owned(), price)).into();
        let mut pi = HostModels { current: Some("a/big".into()), available };
        assert_eq!(pi.attempts(None, Some("b/big")).unwrap(), ["b/big", "a/big"]);
        assert_eq!(pi.attempts(None, Some("a/big")).unwrap(), ["a/big"]);
        assert_eq!(pi.attempts(None, Some("gone/x")).unwrap(), ["a/big"]);
        assert_eq!(pi.attempts(Some("small"), Some("b/big")).unwrap(), ["a/small"]);
        assert!(pi.attempts(Some("big"), None).is_err());
        pi.current = None;
        assert_eq!(pi.names(None), ["a/small", "a/big", "b/big"]);
        assert!(HostModels::default().attempts(None, None).is_err());
    }
}
